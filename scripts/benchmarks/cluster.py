"""Loads two servers on a million synthetic whistles, beside pgbench. Usage: scripts/common/cluster run cluster.py PROGRAM"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from harness import SAMPLE
from load import DIRECT, free_port, rates, resident_megabytes, running
from synthetic import stored_melody, write_query

WHISTLES = int(os.environ.get("WHISTLES", "1000000"))
DATABASE = os.environ["WHISTLE_TEST_POSTGRES"]
TOOLS = max(Path("/usr/lib/postgresql").glob("*/bin"))

# Copies of the one real whistle, with other words, owners and asset rows. A tenth are solved.
MULTIPLY = """
SET session_replication_role = replica;
CREATE TEMPORARY TABLE notes (n BIGINT, notes BYTEA);
COPY notes FROM STDIN;
{melodies}
\\.
CREATE TEMPORARY VIEW made AS SELECT n, notes, substr(md5(n::text), 1, 12) AS id, md5(n::text) || md5((-n)::text) AS hash
    FROM notes;
CREATE TEMPORARY TABLE first AS SELECT * FROM whistle w JOIN asset a ON a.hash = w.asset WHERE seq = 1;
INSERT INTO asset SELECT m.hash, bytes, format, frames, sample_rate, channels, waveform, 0, tracker_version
    FROM made m, first;
INSERT INTO asset_melody (asset, stamp, notes, contour) SELECT hash, n, notes, '' FROM made;
INSERT INTO whistle (seq, id, owner, asset, title, title_key, comment, genre, visibility, fields, revision, created_at,
        milliseconds, file_name_key, tags)
    SELECT n, m.id, 3 + n % 4000, m.hash, 'From the radio, number ' || n, 'from the radio, number ' || n,
        'It was in an advert, I think, some time in the nineties.', genre, 'public', '{{}}', 1, created_at + n,
        milliseconds, '', '{{}}' FROM made m, first;
SELECT setval('whistle_seq_seq', max(n)) FROM made;
INSERT INTO whistle_words SELECT n, n || ' advert an from i in it nineties number radio some the think time was' FROM made;
INSERT INTO suggestion (id, whistle, title, title_key, state, created_at)
    SELECT id, n, 'Song ' || n, 'song' || n, 'accepted', 0 FROM made WHERE n % 10 = 0;
INSERT INTO change (kind, record, whistle, owner, visibility_after, made_at)
    SELECT 'whistle', id, id, 3 + n % 4000, 'public', 0 FROM made;
VACUUM ANALYZE;
CHECKPOINT;
"""


def output(*command: object, text: str = "") -> str:
    return subprocess.run(
        [str(word) for word in command], input=text, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def psql(script: str) -> str:
    return output(TOOLS / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", DATABASE, text=script).strip()


def grow(size: int) -> None:
    """Each new whistle has the tune of its number."""
    numbers = range(int(psql("SELECT max(seq) FROM whistle")) + 1, size + 1)
    psql(MULTIPLY.format(melodies="\n".join(f"{n}\t\\\\x{stored_melody(n).hex()}" for n in numbers)))


def call(url: str, token: str, body: bytes | None = None) -> bytes:
    with DIRECT.open(urllib.request.Request(url, body, {"Authorization": f"Bearer {token}"}), timeout=900) as reply:
        return bytes(reply.read())


def fetch(url: str, token: str, _round: int) -> bytes:
    return call(url, token)


def seconds(work: Callable[[int], object], rounds: int = 3) -> float:
    times = []
    for number in range(rounds):
        start = time.monotonic()
        work(number)
        times.append(time.monotonic() - start)
    return statistics.median(times)


def rate(work: Callable[[int], object], count: int, clients: int = 8) -> float:
    with ThreadPoolExecutor(clients) as pool:
        return count / seconds(lambda _: list(pool.map(work, range(count))), rounds=1)


def pgbench(script: str, home: Path) -> float:
    (home / "bench.sql").write_text(script)
    report = output(TOOLS / "pgbench", "-n", "-M", "prepared", "-c", 8, "-T", 3, "-f", home / "bench.sql", DATABASE)
    return float(re.findall(r"tps = ([\d.]+)", report)[0])


def reads(base: str, first: str, token: str, home: Path) -> None:
    peer = pgbench("SELECT * FROM whistle ORDER BY seq DESC LIMIT 50", home)
    print(f"pgbench, the 50 newest rows of whistle with no joins: {peer:.0f}/s")
    paths = {
        "feed": "whistles",
        "last page": "whistles?after=newest-down.51.51",
        "whistle": f"whistles/{first}",
        "cached audio": f"whistles/{first}/audio",
    }
    for name, figure in rates({f"member's {name}": f"{base}/{path}" for name, path in paths.items()}, token).items():
        print(f"{name}: {figure:.0f}/s; {figure / peer:.2f} of pgbench's")
    for name, query in {"a rare word": f"search={WHISTLES // 2 + 1}", "a word in all": "search=radio"}.items():
        print(f"search for {name}: {1000 * seconds(partial(fetch, f'{base}/whistles?{query}', token)):.0f} ms")


def writes(bases: list[str], token: str, home: Path) -> None:
    psql("CREATE TABLE bench (n BIGSERIAL)")
    peer = pgbench("INSERT INTO bench DEFAULT VALUES", home)
    ids = psql("SELECT id FROM whistle WHERE seq % 10 = 3 LIMIT 1500").split()
    guesses = rate(
        lambda n: call(f"{bases[n % 2]}/whistles/{ids[n]}/suggestions", token, b'{"title": "Air"}'), len(ids)
    )
    print(
        f"pgbench, one insert a commit: {peer:.0f}/s\nguesses, on both servers: {guesses:.0f}/s; {guesses / peer:.2f} of that"
    )
    song = SAMPLE.read_bytes()
    plain = rate(
        lambda n: call(f"{bases[n % 2]}/whistles?identify=false", token, song[:-4] + n.to_bytes(4, "big")), 100
    )
    print(f"uploads with identify=false, on both servers: {plain:.1f}/s")


def matching(program: str, token: str, home: Path, first_song: int) -> None:
    """On a new server, while it builds its index and afterwards."""

    def index_bytes() -> int:
        return sum(file.stat().st_size for file in home.glob("CACHE/whistle/indexes/*/*/recordings/*"))

    songs = range(first_song, first_song + 50, 10)
    hums = [write_query(home / "hum.wav", song, first_note=2).read_bytes() for song in songs]
    output(program, "cache", "clear")
    port, began = free_port(), time.monotonic()
    base = f"http://127.0.0.1:{port}/api/v1"

    def is_named(number: int) -> bool:
        matches = json.loads(call(f"{base}/identify/recording", token, hums[number]))["matches"]
        return bool(matches[0]["title"] == f"Song {songs[number]}")

    with running(port, program, "serve", "--listen", port) as server:
        page = seconds(partial(fetch, f"{base}/whistles", token))
        print(f"  while it builds its index: a page {1000 * page:.0f} ms, identify {seconds(is_named, 1):.1f} s")
        size, grew = 0, time.monotonic()
        while time.monotonic() - grew < 30:
            time.sleep(0.5)
            if index_bytes() != size:
                size, grew = index_bytes(), time.monotonic()
        print(f"  index: {size / 1e6:.0f} MB, after {grew - began:.0f} s")
        right = sum(is_named(number) for number in range(5))
        print(f"  identify: {1000 * seconds(is_named, 5):.0f} ms; {right} of 5 right")
        upload = seconds(lambda number: call(f"{base}/whistles", token, hums[number]), 5)
        print(f"  an upload and its match: {1000 * upload:.0f} ms; {resident_megabytes(server):.0f} MB")


def main(program: str) -> None:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= {f"XDG_{kind}_HOME": str(home / kind) for kind in ("DATA", "CACHE", "CONFIG")}
        os.environ |= {"WHISTLE_DATABASE": DATABASE, "WHISTLE_ASSETS": "s3://whistle/benchmark"}
        os.environ.pop("WHISTLE_LIBRARY", None)
        output(program, "config", "set", "server.writes", 0)
        first = json.loads(output(program, "upload", SAMPLE, "--no-identify", "--json"))["id"]
        token = json.loads(output(program, "users", "add", "member", "--json"))["token"]
        psql("INSERT INTO person (name, name_key) SELECT 'user' || n, 'user' || n FROM generate_series(1, 5000) n")
        for count, first_song in ((10_000, 10), (WHISTLES, 110)):
            grow(count)
            print(f"{count} recordings")
            matching(program, token, home, first_song)
        size = int(psql("SELECT pg_database_size(current_database())"))
        contour = int(psql("SELECT max(length(contour)) FROM asset_melody"))
        print(
            f"{WHISTLES} whistles: {size / WHISTLES:.0f} bytes each in PostgreSQL, and a real one's contour is {contour}"
        )
        ports = [free_port(), free_port()]
        for port in ports:
            stack.enter_context(running(port, program, "serve", "--listen", port))
        bases = [f"http://127.0.0.1:{port}/api/v1" for port in ports]
        reads(bases[0], first, token, home)
        writes(bases, token, home)


if __name__ == "__main__":
    main(sys.argv[1])
