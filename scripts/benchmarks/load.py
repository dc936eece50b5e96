"""Starts servers on loopback, and loads them with wrk."""

import re
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


def resident_megabytes(process: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1000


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
