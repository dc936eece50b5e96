"""Loads a server with wrk, beside Datasette and nginx. Usage: server.py PROGRAM"""

import json
import os
import resource
import selectors
import socket
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from harness import Program, main
from load import free_port, get, rates, resident_megabytes, running
from synthetic import fill_library


def feed(base: str, database: Path, token: str) -> None:
    port = free_port()
    with running(port, Path(sys.executable).parent / "datasette", database, "--port", port):
        options = "_size=50&_sort_desc=seq&_shape=objects&_nocount=1&_nofacet=1&_nosuggest=1"
        peer = f"http://127.0.0.1:{port}/whistle/whistle.json?{options}"
        first = f"{base}/whistles"
        last = f"{first}?after=newest-down.51.51"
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


def streams(port: int, server: int, count: int, program: Program, whistle: str) -> None:
    """Every other stream is a member's, with five to each member."""
    tokens = [program.run("users", "add", f"listener{number}").output.strip() for number in range(count // 10)]
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack, selectors.DefaultSelector() as waiting:
        for number in range(count):
            login = f"Authorization: Bearer {tokens[number // 10]}\r\n" if number % 2 else ""
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=30))
            stream.sendall(f"GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\n{login}\r\n".encode())
            if not stream.recv(4096).startswith(b"HTTP/1.1 200"):
                sys.exit("a stream was refused")
            waiting.register(stream, selectors.EVENT_READ)
        time.sleep(20)  # Past a heartbeat.
        resident = resident_megabytes(server)
        program.run("edit", whistle, "--title", "Changed")
        began = time.monotonic()
        while waiting.get_map() and time.monotonic() - began < 30:
            for key, _ in waiting.select(1):
                if b"Changed" in os.read(key.fd, 4096):
                    waiting.unregister(key.fileobj)
        print(
            f"{count} idle streams, half of them members': {resident:.0f} MB; a change reached {count - len(waiting.get_map())} "
            f"of them in {time.monotonic() - began:.2f} s"
        )


def serve(program: Program, whistles: int, listeners: int) -> None:
    print(f"{whistles} whistles")
    whistle, port = fill_library(program, whistles), free_port()
    token = program.run("users", "add", "reader").output.strip()
    with running(port, *program.command("serve", "--listen", f"127.0.0.1:{port}")) as server:
        base = f"http://127.0.0.1:{port}/api/v1"
        feed(base, program.database, token)
        audio(f"{base}/whistles/{whistle}/audio", program.home)
        print(f"memory after that load: {resident_megabytes(server):.0f} MB")
        streams(port, server, listeners, program, whistle)


def usual(program: Program) -> None:
    serve(program, 100_000, 5000)


def tenfold(program: Program) -> None:
    """The streams go a tenth the other way, since 50,000 are more than a server takes."""
    serve(program, 1_000_000, 500)


if __name__ == "__main__":
    os.environ["PATH"] += ":/usr/sbin"
    main(usual, tenfold)
