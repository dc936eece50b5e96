"""What crowds and impatient visitors cost everyone else, at one size and ten times it. Usage: strain.py PROGRAM"""

import json
import select
import socket
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPConnection
from itertools import count
from typing import Any

from harness import Program, main
from load import free_port, resident_megabytes, running
from synthetic import tune, write_sound

SCALES = (1, 10)


@dataclass
class Site:
    program: Program
    port: int
    process: int
    numbers: Iterator[int] = field(default_factory=count)

    def send(self, method: str, path: str, token: str = "", body: object = None, key: str = "") -> tuple[int, bytes]:
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | ({"Idempotency-Key": key} if key else {})
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body if isinstance(body, bytes | None) else json.dumps(body), headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def call(self, method: str, path: str, token: str = "", body: object = None) -> Any:
        status, reply = self.send(method, f"/api/v1{path}", token, body)
        if status >= 300:
            sys.exit(f"{method} {path} gave {status}: {reply[:300]!r}")
        return json.loads(reply) if reply[:1] in b"{[" else reply

    def person(self, name: str = "") -> str:
        return str(self.call("POST", "/signup", body={"name": name or f"person{next(self.numbers)}"})["token"])

    def clip(self, repeats: int = 1) -> bytes:
        """A new one each time, of about twenty seconds for each repeat."""
        return write_sound(self.program.home / "clip.wav", tune(next(self.numbers)) * repeats, 220).read_bytes()

    def upload(self, token: str, audio: bytes, query: str = "") -> str:
        return str(self.call("POST", f"/whistles?{query}", token, audio)["whistle"]["id"])

    def guess(self, token: str, whistle: str) -> str:
        return str(
            self.call("POST", f"/whistles/{whistle}/suggestions", token, {"title": f"Song {next(self.numbers)}"})["id"]
        )

    def begin(self, line: str, body: bytes = b"", length: int = 0, token: str = "") -> socket.socket:
        """Sends a request, up to any refusal, and reads nothing."""
        client = socket.create_connection(("127.0.0.1", self.port), timeout=5)
        login = f"Authorization: Bearer {token}\r\n" if token else ""
        head = f"{line} HTTP/1.1\r\nHost: localhost\r\n{login}Content-Length: {length or len(body)}\r\n\r\n"
        with suppress(ConnectionError):
            client.sendall(head.encode())
            rest = memoryview(body)
            while rest and not select.select([client], [client], [], 5)[0]:
                rest = rest[client.send(rest[:65536]) :]
        return client

    def rows(self, table: str) -> int:
        with closing(sqlite3.connect(self.program.database)) as connection:
            return int(connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


@contextmanager
def served(program: Program, scale: int, quota: str = "1GB") -> Iterator[Site]:
    program, port = program.afresh(str(scale)), free_port()
    for key, value in {"requests": 0, "writes": 0, "logins": 0, "quota": quota}.items():
        program.run("config", "set", f"server.{key}", value)
    with running(port, *program.command("serve", "--listen", f"127.0.0.1:{port}")) as process:
        yield Site(program, port, process)


def milliseconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return (time.monotonic() - began) * 1000


def mixed(program: Program) -> None:
    """Each request is timed on a quiet server, and again just after visitors have asked for much and left."""
    for scale in SCALES:
        with served(program, scale) as site:
            ada, bo, long = site.person(), site.person(), site.clip(24)
            times: dict[tuple[str, bool], list[float]] = {}

            def abandon(site: Site = site, long: bytes = long, heavy: str = "", scale: int = scale) -> None:
                queries = ["", *(f"?format={name}" for name in ("mp3", "flac", "wav", "ogg", "opus", "aiff"))]
                clients = [site.begin("POST /api/v1/identify/recording", long) for _ in range(12 * scale)]
                clients += [site.begin(f"HEAD /api/v1/whistles/{heavy}/audio{query}") for query in queries * scale]
                time.sleep(0.05)  # So that the work has begun.
                for client in clients:
                    client.close()

            for _ in range(5):
                for is_loaded in (False, True):
                    whistle = site.upload(ada, site.clip())
                    for name, work in {
                        "first play": partial(site.call, "GET", f"/whistles/{whistle}/audio"),
                        "guess": partial(site.guess, bo, whistle),
                        "upload": partial(site.upload, bo, site.clip()),
                    }.items():
                        if is_loaded:
                            unheard = long[:-4] + next(site.numbers).to_bytes(4)
                            abandon(heavy=site.upload(ada, unheard, "identify=false"))
                        times.setdefault((name, is_loaded), []).append(milliseconds(work))
                        time.sleep(0.5)
        for name in ("first play", "guess", "upload"):
            quiet, loaded = (statistics.median(times[name, is_loaded]) for is_loaded in (False, True))
            print(
                f"{name}: {quiet:.0f} ms; after {7 * scale} abandoned conversions and {12 * scale} identifies, "
                f"{loaded:.0f} ms ({loaded / quiet:.1f} times), and at worst {max(times[name, True]):.0f} ms"
            )


def guesses(program: Program) -> None:
    with served(program, 1) as site:
        whistle = site.upload(site.person(), site.clip())
        times = [milliseconds(partial(site.guess, site.person(), whistle)) for _ in range(2000)]
    for number in (20, 200, 2000):
        print(f"guess {number}, each by another person: {statistics.median(times[number - 9 : number]):.0f} ms")


def followers(program: Program) -> None:
    with served(program, 1) as site:
        ada = site.person()
        for total in (0, 2000, 20_000):
            for _ in range(total - site.rows("follow WHERE genre IS NOT NULL")):
                site.call("POST", "/follows", site.person(), {"genre": "jazz"})
            times = [milliseconds(partial(site.upload, ada, site.clip(), "genre=jazz")) for _ in range(5)]
            print(f"an upload to a genre with {total} followers: {statistics.median(times):.0f} ms")


def members(program: Program) -> None:
    for scale in SCALES:
        with served(program, scale) as site:
            ada, began = site.person(), time.monotonic()
            site.call("POST", "/channels", ada, {"name": "choir", "isPrivate": True})
            for number in range(200 * scale):
                token = site.person(f"singer{number}")
                site.call("PUT", "/me/findable", token, {"findable": True})
                site.call("PUT", f"/channels/choir/members/singer{number}", ada, {})
                site.call("PUT", "/channels/choir/membership", token, {})
            seconds = time.monotonic() - began
            print(f"filling a private channel with {200 * scale}: {site.rows('change')} change rows, {seconds:.0f} s")


def accepts(program: Program) -> None:
    for scale in SCALES:
        with served(program, scale) as site, ThreadPoolExecutor(4) as pool:
            ada, bo = site.person(), site.person()
            whistles = [site.upload(ada, site.clip(), "identify=false") for _ in range(100 * scale)]
            batch = [{"request": "AcceptSuggestion", "body": {"id": site.guess(bo, whistle)}} for whistle in whistles]
            comment = partial(site.call, "POST", f"/whistles/{whistles[0]}/comments", bo, {"text": "Thanks"})
            sent = [pool.submit(site.call, "POST", "/batch", ada, batch[start::4]) for start in range(4)]
            time.sleep(0.01)
            times = [milliseconds(comment) for _ in range(50)]
            for reply in sent:
                reply.result()
            print(f"a comment beside four batches of {25 * scale} accepts: at worst {max(times):.0f} ms")


def comments(program: Program) -> None:
    for scale in SCALES:
        with served(program, scale) as site, ExitStack() as readers:
            ada = site.person()
            whistle = site.upload(ada, site.clip())
            for _ in range(280 * scale):
                site.call("POST", f"/whistles/{whistle}/comments", ada, {"text": '"' * 10_000})
            size = len(site.send("GET", f"/w/{whistle}")[1]) / 1e6
            for _ in range(30 * scale):
                readers.enter_context(site.begin(f"GET /w/{whistle}"))
            time.sleep(5)
            memory = resident_megabytes(site.process)
            print(f"{280 * scale} long comments: a page of {size:.1f} MB; {30 * scale} slow readers, {memory:.0f} MB")


def bodies(program: Program) -> None:
    for scale in SCALES:
        with served(program, scale) as site, ExitStack() as senders:
            for _ in range(6 * scale):
                senders.enter_context(site.begin("POST /api/v1/identify/recording", bytes(99_000_000), 99_000_001))
            staged = sum(file.stat().st_size for file in program.home.rglob("staging/*/*")) / 1e6
            memory = resident_megabytes(site.process)
            print(f"{6 * scale} unfinished bodies of 99 MB: {staged:.0f} MB staged, {memory:.0f} MB of memory")


def edits(program: Program) -> None:
    for scale in SCALES:
        with served(program, scale, quota="20MB") as site:
            ada, audio = site.person(), site.clip()
            ids = [site.upload(ada, audio, "identify=false") for _ in range(10)]
            fields = {f"field{number}": "." * 9900 for number in range(90)}
            site.call("POST", "/bulk/edit", ada, {"ids": ids, "changes": {"fields": fields}})
            statuses = [
                site.send("POST", "/api/v1/bulk/edit", ada, {"ids": ids, "changes": {"title": f"{n}"}}, f"{n}")[0]
                for n in range(3 * scale)
            ]
        size = site.program.database.stat().st_size / 1e6
        print(f"{statuses.count(200)} of {3 * scale} bulk edits of 9 MB under a quota of 20 MB: {size:.0f} MB")


if __name__ == "__main__":
    main(mixed, guesses, followers, members, accepts, comments, bodies, edits)
