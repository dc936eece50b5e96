"""Times excerpts, words and hums among many records, beside the last release that knew only hums.

Usage: WHISTLE_EARLIER_BIN=PROGRAM excerpts.py PROGRAM [learning|searching]
WHISTLE_BENCHMARK_MUSIC may name a folder of real records, to stand in for the synthetic ones.
"""

import json
import os
import sqlite3
import statistics
import subprocess
from contextlib import closing
from pathlib import Path

from crowd import add_lyrics, lyrics_of, write_band, write_crowd
from harness import Program, Run, main, timed
from synthetic import write_query

ROUNDS = 5
QUERIES = 5
ROOM = "highpass=400,aecho=0.8:0.7:23|61|113:0.5|0.35|0.2"


def with_earlier(program: Program) -> tuple[Program, Program]:
    return program.afresh("now"), Program(Path(os.environ["WHISTLE_EARLIER_BIN"]), program.afresh("earlier").home)


def records(program: Program, count: int) -> list[Path]:
    if folder := os.environ.get("WHISTLE_BENCHMARK_MUSIC"):
        return sorted(Path(folder).iterdir())[:count]
    return [write_band(program.home / f"band{number}.flac", number) for number in range(count)]


def stored_bytes(program: Program) -> int:
    with closing(sqlite3.connect(program.database)) as connection:
        connection.execute("VACUUM")
    return program.database.stat().st_size


def learning(program: Program) -> None:
    files = records(program, 10)
    versions = with_earlier(program)
    for version in versions:
        version.run("genres", "add", "Skiffle")
    empty = [stored_bytes(version) for version in versions]
    seconds = [0.0, 0.0]
    for file in files:
        for index, version in enumerate(versions):
            seconds[index] += timed("taskset", "-c", "0", *version.command("tunes", "add", file)).seconds
    minutes = sum(tune["seconds"] for tune in versions[0].rows("tunes", "list", "--book", "mine")) / 60
    now, earlier = (stored_bytes(version) - before for version, before in zip(versions, empty))
    print(
        f"learning {minutes:.0f} minutes: {60 * minutes / seconds[0]:.0f} times real time, "
        f"{seconds[0] / seconds[1]:.2f} times as long as before, {(now - earlier) / minutes / 1000:.1f} KB more a minute"
    )


def write_excerpt(path: Path, record: Path, speed: float) -> Path:
    """Ten seconds from a small loudspeaker, with echoes and noise."""
    heard = f"[0]aresample=16000,asetrate={16000 * speed},aresample=16000,{ROOM}[music]"
    graph = f"{heard};anoisesrc=r=16000:c=pink:a=0.1:seed=1[noise];[music][noise]amix=duration=first"
    options = ["-filter_complex", graph, "-ac", "1", "-t", "10"]
    subprocess.run(["ffmpeg", "-v", "error", "-ss", "20", "-i", record, *options, path], check=True)
    return path


def questions(folder: Path, files: list[Path]) -> dict[str, list[tuple[list[object], str | None]]]:
    """For each kind, the arguments and the file or title that should be named."""
    numbers = range(QUERIES)
    return {
        "hum": [([write_query(folder / f"hum{n}.wav", n)], str(n)) for n in numbers],
        "unknown hum": [([write_query(folder / f"unknown{n}.wav", 50_000 + n)], None) for n in numbers],
        "excerpt": [([write_excerpt(folder / f"room{n}.wav", files[n], 1)], files[n].name) for n in numbers],
        "sped-up excerpt": [([write_excerpt(folder / f"fast{n}.wav", files[n], 1.17)], files[n].name) for n in numbers],
        "words": [
            (["--words", " ".join([*lyrics_of(n)[40:43], "something", *lyrics_of(n)[44:47]])], str(n)) for n in numbers
        ],
    }


def is_right(run: Run, expected: str | None) -> bool:
    sure = [match for match in json.loads(run.output)["matches"][:1] if match["confident"]]
    return expected in (sure[0]["title"], sure[0]["source"]) if sure else expected is None


def medians(runs: list[Run]) -> tuple[float, float]:
    return statistics.median(run.seconds for run in runs), statistics.median(run.processor_seconds for run in runs)


def among(program: Program, count: int, book: Path, files: list[Path]) -> float:
    """Returns the seconds that an excerpt takes."""
    now, earlier = with_earlier(program)
    crowd = write_crowd(program.home / "crowd.tunebook", book, count)
    asked = questions(program.home, files)
    for version in (now, earlier):
        version.run("tunes", "add", crowd)
    add_lyrics(now.database)
    first = now.run("identify", *asked["hum"][0][0])
    earlier.run("identify", *asked["hum"][0][0])
    print(
        f"{count} records: first identify {first.seconds:.1f} s, {first.megabytes:.0f} MB; indexes {now.index_megabytes:.0f} MB"
    )
    before: list[Run] = []
    runs: dict[str, list[Run]] = {kind: [] for kind in asked}
    for number in [*range(QUERIES)] * ROUNDS:
        before.append(earlier.run("identify", *asked["hum"][number][0], "--json"))
        for kind, each in asked.items():
            runs[kind].append(now.run("identify", *each[number][0], "--json"))
    base_seconds, base_processor = medians(before)
    print(f"  a hum before: {base_seconds * 1000:.0f} ms, {base_processor * 1000:.0f} ms of processor")
    for kind, each in asked.items():
        seconds, processor = medians(runs[kind])
        right = sum(is_right(run, expected) for run, (_, expected) in zip(runs[kind], each))
        print(
            f"  {kind}: {seconds * 1000:.0f} ms, {seconds / base_seconds:.2f} times that hum "
            f"({processor / base_processor:.2f} in processor time), "
            f"{max(run.megabytes for run in runs[kind]):.0f} MB, {right} of {QUERIES} right"
        )
    return medians(runs["excerpt"])[0]


def searching(program: Program) -> None:
    files = records(program, 40)
    program.run("tunes", "add", *files, "--book", "heard")
    book = program.home / "heard.tunebook"
    program.run("tunes", "export", "heard", "-o", book)
    few, many = (among(program.afresh(str(count)), count, book, files) for count in (200, 10_000))
    print(f"an excerpt among 10,000 takes {many / few:.2f} times as long as among 200")


if __name__ == "__main__":
    main(learning, searching)
