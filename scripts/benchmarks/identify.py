"""Times `identify`, beside librosa and as the library grows. Usage: identify.py PROGRAM"""

import json
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path

import librosa
import numpy as np
from harness import Program, Run, main
from numpy.typing import NDArray
from synthetic import BEAT, add_melodies, fill_library, pitches, tune, write_book, write_query, write_sound


def summary(runs: list[Run]) -> str:
    return (
        f"{statistics.median(run.seconds for run in runs) * 1000:.0f} ms, "
        f"{statistics.median(run.processor_seconds for run in runs) * 1000:.0f} ms of processor, "
        f"{max(run.megabytes for run in runs):.0f} MB"
    )


def search(program: Program, queries: dict[str, Path]) -> list[Run]:
    """Each query, under the title that it should find, three times, after a search that builds any index."""
    first = program.run("identify", next(iter(queries.values())))
    runs = [program.run("identify", query, "--json") for _ in range(3) for query in queries.values()]
    right = sum(json.loads(run.output)["matches"][0]["title"] == title for title, run in zip(queries, runs))
    print(
        f"  first identify {first.seconds:.1f} s, {first.megabytes:.0f} MB; index {program.index_megabytes:.0f} MB; "
        f"then {summary(runs)}; {right} of {len(queries)} right"
    )
    return runs


def identify(program: Program, count: int, length: int = 45, as_records: bool = False) -> tuple[list[Run], list[Path]]:
    added = program.run("tunes", "add", write_book(program.home / "book.abc", count, length), "--book", "walks")
    print(f"{count} {'records' if as_records else 'tunes'}: add {added.seconds:.1f} s, {added.megabytes:.0f} MB")
    if as_records:
        with closing(sqlite3.connect(program.database)) as connection, connection:
            connection.execute("UPDATE tune SET extractor_version = 1 WHERE source = 'book.abc'")
    queries = {str(number): write_query(program.home / f"{number}.wav", number) for number in range(5)}
    return search(program, queries), list(queries.values())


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


def tunes(program: Program) -> None:
    for count in (2000, 100_000):
        identify(program.afresh(str(count)), count)


def records(program: Program) -> None:
    """Four minutes each. Their notes are written, and only marked as extracted."""
    for count in (200, 10_000):
        identify(program.afresh(str(count)), count, length=540, as_records=True)


def recordings(program: Program) -> None:
    for count in (10_000, 1_000_000):
        library = program.afresh(str(count))
        fill_library(library, count)
        add_melodies(library)
        print(f"{count} recordings")
        queries = {f"Song {n}": write_query(library.home / f"{n}.wav", n, first_note=2) for n in range(10, 60, 10)}
        search(library, queries)
        print(f"  an upload and its match: {summary([library.run('upload', query) for query in queries.values()])}")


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


def takes(program: Program) -> None:
    seconds: list[float] = []
    for count in (1_000, 10_000):
        library: Program = program.afresh(str(count))
        fill_library(library, count)
        add_melodies(library)
        with closing(sqlite3.connect(library.database)) as connection, connection:
            connection.execute("UPDATE whistle SET owner = 1")
        first: Run = library.run("takes")
        seconds.append(first.seconds)
        print(
            f"takes among {count}: {first.seconds:.1f} s, {first.megabytes:.0f} MB; again {library.run('takes').seconds:.1f} s"
        )
    print(f"ten times the memos take {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    main(peer, tunes, records, recordings, memos, takes)
