"""Times `identify`, beside librosa and as the library grows. Usage: identify.py PROGRAM"""

import json
import statistics
import time
from pathlib import Path

import librosa
import numpy as np
from harness import Program, Run, main
from numpy.typing import NDArray
from synthetic import BEAT, pitches, tune, write_book, write_sound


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
        identify(program.afresh(str(count)), count)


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


if __name__ == "__main__":
    main(peer, scale, memos)
