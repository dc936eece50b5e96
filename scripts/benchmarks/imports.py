"""Times imports, beside beets, ffmpeg and the least that any import must do. Usage: imports.py PROGRAM"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import soundfile
from harness import SAMPLE, Program, Run, main, timed
from synthetic import tune, write_sound

ROUNDS = 3
PLACEHOLDER = "number-000000"


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)


def write_clips(folder: Path, count: int, endings: list[str]) -> list[Path]:
    """Ten seconds of mono at 44.1 kHz, twenty to a folder. Twenty tunes recur, each time under another title tag."""
    encoded = []
    for number in range(20):
        sound = write_sound(folder.with_name("sound.wav"), tune(number), 800, rate=44100)
        for ending in endings:
            clip = folder.with_name(f"clip.{ending}")
            ffmpeg("-y", "-i", sound, "-t", 10, "-metadata", f"title={PLACEHOLDER}", clip)
            encoded.append((ending, clip.read_bytes()))
    paths = []
    for number in range(count):
        ending, content = encoded[number % len(encoded)]
        paths.append(folder / str(number // 20) / f"{number}.{ending}")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(content.replace(PLACEHOLDER.encode(), f"number-{number:06}".encode()))
    os.sync()
    return paths


def on_all_cores(work: Callable[[Path], object], files: list[Path]) -> float:
    began = time.monotonic()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(work, files))
    os.sync()
    return time.monotonic() - began


def discard(folder: Path) -> None:
    shutil.rmtree(folder)
    os.sync()


def import_twice(program: Program, folder: Path, count: int) -> tuple[Run, Run]:
    fresh = program.afresh("library")
    first, again = (fresh.run("import", folder, "--json") for _ in range(2))
    for run, outcome in ((first, "imported"), (again, "duplicate")):
        if [json.loads(line)["outcome"] for line in run.output.splitlines()] != [outcome] * count:
            sys.exit(f"not every file was {outcome}")
    discard(fresh.home)
    return first, again


def beets(home: Path, folder: Path, count: int) -> float:
    home.mkdir()
    (home / "config.yaml").write_text(
        f"directory: {home}/music\nlibrary: {home}/library.db\nplugins: []\n"
        "import: {copy: yes, write: no, quiet: yes, duplicate_action: keep}\n"
    )
    run = timed("env", f"BEETSDIR={home}", Path(sys.executable).with_name("beet"), "import", "-A", folder)
    if sum(path.is_file() for path in (home / "music").rglob("*")) != count:
        sys.exit("beets did not copy every file")
    discard(home)
    return run.seconds


def floor(target: Path, files: list[Path]) -> float:
    """Copy, hash and decode, with one sync at the end."""

    def take(path: Path) -> None:
        content = path.read_bytes()
        (target / hashlib.sha256(content).hexdigest()).write_bytes(content)
        soundfile.read(path, dtype="float32")

    target.mkdir()
    seconds = on_all_cores(take, files)
    discard(target)
    return seconds


def report(runs: list[tuple[Run, Run]], count: int, noun: str) -> float:
    first, again = (median(run.seconds for run in column) for column in zip(*runs))
    print(
        f"{count} {noun}: {first:.1f} s, {count / first:.0f} a second, {max(run.megabytes for run, _ in runs):.0f} MB; "
        f"again {again:.2f} s, which is {first / again:.1f} times faster, "
        f"with {median(run.megabytes_from_disk for _, run in runs):.0f} MB read from the disk"
    )
    return float(first)


def beside(
    program: Program, count: int, endings: list[str], peers: dict[str, Callable[[Path, list[Path]], float]]
) -> None:
    folder, noun = program.home / "clips", "/".join(endings)
    files = write_clips(folder, count, endings)
    runs, times = [], []
    for _ in range(ROUNDS):
        runs.append(import_twice(program, folder, count))
        times.append([peer(folder, files) for peer in peers.values()])
    ours = report(runs, count, noun)
    for name, theirs in zip(peers, map(median, zip(*times))):
        print(f"{name}: {theirs:.1f} s, {count / theirs:.0f} a second; whistle goes at {theirs / ours:.2f} times that")
    write_clips(folder, 10 * count, endings)
    report([import_twice(program, folder, 10 * count)], 10 * count, noun)


def clips(program: Program) -> None:
    peers: dict[str, Callable[[Path, list[Path]], float]] = {
        "beet import -A": lambda folder, files: beets(program.home / "beets", folder, len(files)),
        "copy, hash and decode": lambda _, files: floor(program.home / "floor", files),
    }
    beside(program, 2000, ["wav", "flac", "mp3"], peers)


def memos(program: Program) -> None:
    def decode(path: Path) -> None:
        ffmpeg("-i", path, "-f", "f32le", "-")

    beside(program, 500, ["m4a"], {"one ffmpeg a file, only decoding": lambda _, files: on_all_cores(decode, files)})


def hour(program: Program) -> None:
    path = program.home / "hour.wav"
    ffmpeg("-stream_loop", -1, "-i", SAMPLE, "-t", 3600, "-ar", 44100, "-ac", 2, path)
    runs = {"upload": program.run("upload", path)}
    for name in ("flac", "mp3"):
        runs[f"convert to {name}"] = program.run("convert", path, path.with_suffix(f".{name}"), "--rate", 48000)
    for name, run in runs.items():
        print(f"one hour of stereo WAV, {name}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    main(clips, memos, hour)
