"""Loads a server of 100,000 synthetic whistles with wrk, beside Datasette and nginx. Usage: server.py PROGRAM"""

import json
import os
import random
import re
import resource
import selectors
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

WHISTLES = 100_000
STREAMS = 5000
SAMPLE = Path(__file__).resolve().parent.parent / "Media/Samples/ode-to-joy.wav"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url: str) -> bytes:
    with DIRECT.open(url, timeout=30) as reply:
        return bytes(reply.read())


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(port: int, *command: object) -> Iterator[int]:
    """Yields the process's ID once it accepts connections."""
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield process.pid
    finally:
        process.terminate()
        process.wait()


def rates(urls: dict[str, str], token: str = "") -> dict[str, float]:
    """Requests a second: the median of three rounds, in each of which every URL has its turn. A name that starts
    with "member" sends the token."""
    rounds: dict[str, list[float]] = {name: [] for name in urls}
    for _ in range(3):
        for name, url in urls.items():
            login = ["-H", f"Authorization: Bearer {token}"] if name.startswith("member") else []
            report = subprocess.run(
                ["wrk", "-t1", "-c32", "-d3s", *login, url], capture_output=True, text=True, check=True
            ).stdout
            if "Non-2xx" in report or "Socket errors" in report:
                sys.exit(f"{name} failed under load:\n{report}")
            rounds[name].append(float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0]))
    return {name: statistics.median(figures) for name, figures in rounds.items()}


def multiply(database: Path) -> None:
    """Copies the one whistle's row, with other words, owners and asset rows. Only the first has audio on disk."""
    chance = random.Random(1)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.row_factory = sqlite3.Row
        whistle, asset = (
            dict(connection.execute(f"SELECT * FROM {table}").fetchone()) for table in ("whistle", "asset")
        )
        connection.executemany(
            "INSERT INTO person (name, name_key) VALUES (?1, ?1)", [(f"user{n}",) for n in range(500)]
        )
        for number in range(2, WHISTLES + 1):
            digest = chance.randbytes(32).hex()
            changes = {
                "seq": number,
                "id": "".join(chance.choices("0123456789abcdefghjkmnpqrstvwxyz", k=12)),
                "owner": chance.randint(2, 501),
                "asset": digest,
                "title": f"A tune from the radio, number {number}",
                "comment": "It was in an advert, I think, some time in the nineties.",
            }
            for table, row in (("asset", asset | {"hash": digest}), ("whistle", whistle | changes)):
                connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values()))


def feed(base: str, database: Path, token: str) -> None:
    port = free_port()
    with running(port, Path(sys.executable).parent / "datasette", database, "--port", port):
        options = "_size=50&_sort_desc=seq&_shape=objects&_nocount=1&_nofacet=1&_nosuggest=1"
        peer = f"http://127.0.0.1:{port}/whistle/whistle.json?{options}"
        first = f"{base}/whistles"
        last = f"{first}?after=" + json.loads(get(first))["next"].replace(str(WHISTLES - 49), "51")
        ours, theirs, end = json.loads(get(first))["items"], json.loads(get(peer))["rows"], json.loads(get(last))
        if [row["id"] for row in ours] != [row["id"] for row in theirs] or len(end["items"]) != 50 or end["next"]:
            sys.exit("the pages are not the ones meant")
        query = (
            f"http://127.0.0.1:{port}/whistle.json?sql=select+*+from+whistle+order+by+seq+desc+limit+50&_shape=array"
        )
        pages = {"first": first, "last": last, "member's first": first, "member's last": last}
        rate = rates(pages | {"table": peer, "SQL": query}, token)
    print(f"Datasette: {rate['table']:.0f}/s from its table view, {rate['SQL']:.0f}/s from its SQL endpoint")
    for page in pages:
        ratios = " and ".join(f"{rate[page] / rate[view]:.1f}" for view in ("table", "SQL"))
        print(f"feed, {page} page: {rate[page]:.0f}/s; {ratios} times those")


def audio(url: str, home: Path) -> None:
    port, rendition = free_port(), home / "rendition.mp3"
    rendition.write_bytes(get(url))
    home.chmod(0o755)
    folders = " ".join(f"{kind}_temp_path {home};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (home / "nginx.conf").write_text(
        f"daemon off; worker_processes auto; pid {home}/pid; events {{}} "
        f"http {{ {folders} access_log /dev/null; sendfile on; tcp_nopush on; keepalive_requests 1000000; "
        f"server {{ listen 127.0.0.1:{port}; root {home}; }} }}"
    )
    with running(port, "nginx", "-e", "stderr", "-c", home / "nginx.conf"):
        rate = rates({"whistle": url, "nginx": f"http://127.0.0.1:{port}/rendition.mp3"})
    print(
        f"audio ({rendition.stat().st_size // 1000} KB): {rate['whistle']:.0f}/s, nginx {rate['nginx']:.0f}/s; "
        f"{rate['whistle'] / rate['nginx']:.2f} of nginx"
    )


def streams(port: int, server: int, edit: list[str]) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack, selectors.DefaultSelector() as waiting:
        for _ in range(STREAMS):
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=30))
            stream.sendall(b"GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
            if not stream.recv(4096).startswith(b"HTTP/1.1 200"):
                sys.exit("a stream was refused")
            waiting.register(stream, selectors.EVENT_READ)
        time.sleep(20)  # Past a heartbeat.
        resident = int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server}/status").read_text())[0])
        subprocess.run(edit, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        began = time.monotonic()
        while waiting.get_map() and time.monotonic() - began < 30:
            for key, _ in waiting.select(1):
                if b"Changed" in os.read(key.fd, 4096):
                    waiting.unregister(key.fileobj)
        print(
            f"{STREAMS} idle streams: {resident / 1000:.0f} MB; a change reached {STREAMS - len(waiting.get_map())} "
            f"of them in {time.monotonic() - began:.2f} s"
        )


def main(program: str, home: Path) -> None:
    os.environ |= {f"XDG_{name.upper()}_HOME": str(home / name) for name in ("data", "cache", "config")}
    os.environ |= {"WHISTLE_LIBRARY": str(home / "library"), "PATH": os.environ["PATH"] + ":/usr/sbin"}
    upload = subprocess.run([program, "upload", SAMPLE, "--no-identify", "--json"], capture_output=True, check=True)
    whistle, database, port = json.loads(upload.stdout)["id"], home / "library/whistle.sqlite", free_port()
    multiply(database)
    token = subprocess.run([program, "users", "add", "reader"], capture_output=True, text=True, check=True).stdout
    with running(port, program, "serve", "--listen", f"127.0.0.1:{port}") as server:
        base = f"http://127.0.0.1:{port}/api/v1"
        feed(base, database, token.strip())
        audio(f"{base}/whistles/{whistle}/audio", home)
        streams(port, server, [program, "edit", whistle, "--title", "Changed"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
