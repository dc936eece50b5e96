"""Times a server's work that must not slow as its cache and books grow, and its zips. Usage: growth.py PROGRAM"""

import hashlib
import random
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from harness import Program, main
from load import free_port, get, running
from synthetic import tune, write_sound

ENTRY_BYTES = 4000


@contextmanager
def served(program: Program) -> Iterator[str]:
    port = free_port()
    program.run("config", "set", "server.writes", 0)
    with running(port, *program.command("serve", "--listen", f"127.0.0.1:{port}")):
        yield f"http://127.0.0.1:{port}"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def post(program: Program, count: int, notes: int) -> list[str]:
    clips = [write_sound(program.home / f"{number}.wav", tune(number, notes), 800) for number in range(count)]
    return [whistle["id"] for whistle in program.rows("upload", *clips, "--no-identify")]


def compare(work: str, usual: float, tenfold: float) -> None:
    print(f"{work}: {1000 * usual:.2f} ms, and with ten times as many {1000 * tenfold:.2f} ms ({tenfold / usual:.2f})")


def cache(program: Program) -> None:
    """The cache is full, and the mean counts every eviction."""
    means: list[float] = []
    for entries in (5000, 50_000):
        library = program.afresh(str(entries))
        for number in range(entries):
            name = hashlib.sha256(str(number).encode()).hexdigest()
            entry = library.home / f".cache/whistle/audio/{name[:2]}/{name[:24]}-{name[24:48]}.wav"
            entry.parent.mkdir(parents=True, exist_ok=True)
            entry.write_bytes(bytes(ENTRY_BYTES))
        library.run("config", "set", "cache.limit", f"{entries * ENTRY_BYTES // 1000}KB")
        whistles = post(library, 300, notes=3)
        with served(library) as base:
            times = [seconds(get, f"{base}/api/v1/whistles/{whistle}/audio?format=flac") for whistle in whistles]
        means.append(sum(times) / len(times))
    compare("a miss among 5,000 entries", *means)


def titles(program: Program) -> None:
    """Each title is three of 20,000 invented words, and each search is the start of one of them."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdghklmnprst", k=chance.randint(4, 8))) for _ in range(20_000)]
    with ExitStack() as servers:
        addresses: list[str] = []
        for songs in (10_000, 100_000):
            library = program.afresh(str(songs))
            book = library.home / "book.abc"
            book.write_text(
                "".join(f"X:{n}\nT:{' '.join(chance.sample(words, 3))}\nK:C\nCDEFGABc\n\n" for n in range(songs))
            )
            library.run("tunes", "add", book)
            whistle = post(library, 1, notes=9)[0]
            # So that the server has no index to build meanwhile.
            library.run("identify", whistle)
            addresses.append(f"{servers.enter_context(served(library))}/api/v1/whistles/{whistle}/titles?search=")
        for letters in (2, 4, 8):
            rounds = [[seconds(get, address + word[:letters]) for address in addresses] for word in words[:200]]
            compare(f"completing up to {letters} letters among 10,000 songs", *map(median, zip(*rounds)))


def zips(program: Program) -> None:
    whistles = post(program, 50, notes=400)
    token = program.run("users", "token", program.rows("whoami")[0]["name"]).output.strip()

    def fetch(*arguments: object) -> None:
        login = ["-H", f"Authorization: Bearer {token}"]
        command = ["curl", "-fsS", "--noproxy", "*", *login, *map(str, arguments)]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    def read(files: list[Path]) -> None:
        for file in files:
            hashlib.sha256(file.read_bytes())

    with served(program) as base:
        whole, saved = f"{base}/mine/download?all=1", program.home / "whistles.zip"
        fetch(whole, "-o", saved)
        if zipfile.ZipFile(saved).testzip() or len(zipfile.ZipFile(saved).namelist()) != len(whistles):
            sys.exit("the zip is not whole")
        originals = [f"{base}/api/v1/whistles/{whistle}/original" for whistle in whistles]
        files = list(program.home.glob("*.wav"))
        rounds = [(seconds(fetch, whole), seconds(fetch, *originals), seconds(read, files)) for _ in range(7)]
    ours, one_by_one, reading = map(median, zip(*rounds))
    print(
        f"a zip of {saved.stat().st_size / 1e6:.0f} MB: {ours:.2f} s; {ours / one_by_one:.2f} times downloading its "
        f"files one by one, and {ours / reading:.2f} times reading and hashing them"
    )


if __name__ == "__main__":
    main(cache, titles, zips)
