"""Times whole commands on synthetic input. Usage: commands.py PROGRAM [memory|memos|peer|scale]..."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import librosa
import numpy as np
from numpy.typing import NDArray

RATE = 16000
BEAT = 0.25
LETTERS = "CDEFGABcdefgab"
SEMITONES = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21, 23]

Tune = list[tuple[int, int]]  # Scale degree and length in beats.


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


@dataclass
class Program:
    path: Path
    home: Path

    def run(self, *arguments: object) -> Run:
        folders = {f"XDG_{name.upper()}_HOME": str(self.home / name) for name in ("data", "cache", "config")}
        command = ["/usr/bin/time", "-f", "%M", str(self.path), *map(str, arguments)]
        began = time.monotonic()
        done = subprocess.run(
            command, env={"PATH": os.environ["PATH"]} | folders, capture_output=True, text=True, check=True
        )
        return Run(time.monotonic() - began, int(done.stderr.split()[-1]) / 1000, done.stdout)


def tune(number: int) -> Tune:
    """About twenty seconds of a random walk."""
    chance, degree, notes = random.Random(number), 7, []
    for _ in range(45):
        degree = min(13, max(0, degree + chance.choice([-3, -2, -1, -1, 0, 1, 1, 2, 3])))
        notes.append((degree, chance.choice([1, 1, 2, 2, 3])))
    return notes


def pitches(notes: Tune, rate: float) -> NDArray[np.float64]:
    return np.concatenate([np.full(round(beats * BEAT * rate), float(SEMITONES[degree])) for degree, beats in notes])


def write_book(path: Path, count: int) -> Path:
    with path.open("w") as book:
        for number in range(count):
            music = "".join(f"{LETTERS[degree]}{beats}" for degree, beats in tune(number))
            book.write(f"X:{number}\nT:{number}\nL:1/8\nQ:1/8={round(60 / BEAT)}\nK:C\n{music}\n\n")
    return path


def write_sound(path: Path, notes: Tune, lowest_hertz: float) -> Path:
    phase = 2 * np.pi * np.cumsum(lowest_hertz * 2 ** (pitches(notes, RATE) / 12)) / RATE
    sound = np.sin(phase) + 0.4 * np.sin(2 * phase) + np.random.default_rng(1).normal(0, 0.03, len(phase))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 15000).astype("<i2").tobytes())
    return path


def write_query(path: Path, number: int) -> Path:
    """About eight seconds from the middle of a tune, hummed."""
    return write_sound(path, tune(number)[10:28], 140)


def identify(program: Program, count: int) -> tuple[list[Run], list[Path]]:
    """Five queries against a new book, after one that builds the index."""
    added = program.run("tunes", "add", write_book(program.home / "book.abc", count), "--book", "walks")
    queries = [write_query(program.home / f"{number}.wav", number) for number in range(5)]
    first = program.run("identify", queries[0])
    runs = [program.run("identify", query, "--json") for query in queries]
    right = sum(json.loads(run.output)["matches"][0]["title"] == str(number) for number, run in enumerate(runs))
    print(
        f"{count} tunes: add {added.seconds:.1f} s, {added.megabytes:.0f} MB; first identify {first.seconds:.2f} s; "
        f"then {statistics.median(run.seconds for run in runs) * 1000:.0f} ms, "
        f"{max(run.megabytes for run in runs):.0f} MB, {right} of 5 right"
    )
    return runs, queries


def librosa_identify(query: Path, references: list[NDArray[np.float64]]) -> int:
    """pYIN over the range of voices and whistles, then subsequence DTW at five transpositions."""
    sound, rate = librosa.load(query, sr=None)
    hertz, voiced, _ = librosa.pyin(sound, fmin=70, fmax=4000, sr=rate, frame_length=1024, hop_length=400)
    sung = librosa.hz_to_midi(hertz[voiced])[::4]
    sung -= sung.mean()

    def cost(line: NDArray[np.float64], reference: NDArray[np.float64]) -> float:
        steps = np.array([[1, 1], [1, 2], [2, 1]])
        table = librosa.sequence.dtw(line, reference, step_sizes_sigma=steps, subseq=True, backtrack=False)
        return float(table[-1].min())

    costs = [min(cost(sung + shift, reference) for shift in range(-2, 3)) for reference in references]
    return int(np.argmin(costs))


def peer(program: Program) -> None:
    runs, queries = identify(program, 2000)
    references = [line - line.mean() for line in (pitches(tune(number), 10) for number in range(2000))]
    librosa_identify(queries[0], references[:2])  # Compiles its kernels, which is not counted.
    times, right = [], 0
    for number, query in enumerate(queries):
        began = time.monotonic()
        right += librosa_identify(query, references) == number
        times.append(time.monotonic() - began)
    theirs, ours = statistics.median(times), statistics.median(run.seconds for run in runs)
    print(f"librosa: {theirs:.2f} s, {right} of 5 right; whistle is {theirs / ours:.0f} times faster")


def scale(program: Program) -> None:
    for count in (20_000, 200_000):
        home = program.home / str(count)
        home.mkdir()
        identify(Program(program.path, home), count)


def memos(program: Program) -> None:
    folder = program.home / "memos"
    folder.mkdir()
    for number in range(1000, 5999):
        write_sound(folder / f"{number}.wav", tune(number)[:22], 800)
    hour = [note for number in range(178) for note in tune(number)]
    write_sound(folder / "hour.wav", hour, 800)
    imported = program.run("import", folder)
    query, expected = (
        write_query(program.home / "query.wav", 120),
        BEAT * sum(beats for _, beats in hour[: 120 * 45 + 10]),
    )
    runs = [program.run("identify", query, "--clips", "--json") for _ in range(6)][1:]
    best = json.loads(runs[0].output)["matches"][0]
    print(
        f"5000 memos: import {imported.seconds:.1f} s, {imported.megabytes:.0f} MB; identify "
        f"{statistics.median(run.seconds for run in runs) * 1000:.0f} ms, {runs[0].megabytes:.0f} MB; a phrase at "
        f"{expected:.1f} s of hour.wav was placed at {best['offsetSeconds']:.1f} s of {best['source']}"
    )


def memory(program: Program) -> None:
    hour, sample = program.home / "hour.wav", Path(__file__).parent.parent / "Media/Samples/ode-to-joy.wav"
    options = ["-t", "3600", "-ar", "44100", "-ac", "2"]
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "-1", "-i", sample, *options, hour], check=True)
    runs = {"upload": program.run("upload", hour)}
    for name in ("flac", "mp3"):
        runs[f"convert to {name}"] = program.run("convert", hour, hour.with_suffix(f".{name}"), "--rate", 48000)
    for name, run in runs.items():
        print(f"one hour of stereo WAV, {name}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    parts: dict[str, Callable[[Program], None]] = {"memory": memory, "memos": memos, "peer": peer, "scale": scale}
    for part in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](Program(Path(sys.argv[1]), Path(folder)))
