"""Runs and times the program, each benchmark in a folder of its own."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SAMPLE = Path(__file__).resolve().parents[2] / "Media/Samples/ode-to-joy.wav"
Row = dict[str, Any]


@dataclass
class Run:
    seconds: float
    processor_seconds: float
    megabytes: float
    megabytes_from_disk: float
    output: str


def timed(*command: object) -> Run:
    began = time.monotonic()
    used_before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M %I", *map(str, command)], capture_output=True, text=True, check=False
    )
    seconds = time.monotonic() - began
    processor_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used_before
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    kilobytes, blocks_read = map(int, done.stderr.split()[-2:])
    return Run(seconds, processor_seconds, kilobytes / 1000, blocks_read * 512 / 1e6, done.stdout)


@dataclass
class Program:
    path: Path
    home: Path

    @property
    def database(self) -> Path:
        return self.home / ".local/share/whistle/whistle.sqlite"

    @property
    def index_megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.home.glob(".cache/whistle/indexes/*/*/*")) / 1e6

    def afresh(self, name: str) -> "Program":
        (self.home / name).mkdir()
        return Program(self.path, self.home / name)

    def command(self, *arguments: object) -> list[object]:
        return ["env", "-i", f"PATH={os.environ['PATH']}", f"HOME={self.home}", self.path, *arguments]

    def run(self, *arguments: object) -> Run:
        return timed(*self.command(*arguments))

    def rows(self, *arguments: object) -> list[Row]:
        return [json.loads(line) for line in self.run(*arguments, "--json").output.splitlines()]


def main(*parts: Callable[[Program], None]) -> None:
    """The arguments are the program, and then the names of the parts to run, if not all."""
    for part in parts:
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                part(Program(Path(sys.argv[1]).resolve(), Path(folder)))
