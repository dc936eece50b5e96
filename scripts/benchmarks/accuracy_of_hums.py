"""Measures how well hums find written songs and other hums. Usage: accuracy_of_hums.py PROGRAM [PART...]

WHISTLE_ACCURACY_DATA names a folder that docs/internals/accuracy.md describes.
"""

import base64
import json
import random
import subprocess
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np
import sounds
from harness import Program, Row, main
from judging import DATA, Question, ask, count_false_alarms, judge, name_of
from numpy.typing import NDArray
from sounds import RATE, Sound
from synthetic import STORED_NOTE

MELODY: Path = DATA / "melody"
HUMS: list[Question] = [Question(file, {file.stem}) for file in sorted(MELODY.glob("hums/*/*.wav"))]
# Two of the folk songs open as these do.
SONGS_WITH_TWINS: set[str] = {"00008", "00014"}


def remade(program: Program, files: list[Path], make: Callable[[Path], Sound]) -> list[Question]:
    return [
        Question(sounds.write(program.home / f"{number}.wav", make(file)), {file.stem})
        for number, file in enumerate(files)
    ]


def without_its_start(file: Path) -> Sound:
    return sounds.read(file)[int(2.5 * RATE) :]


def exported(program: Program, book: str) -> list[Row]:
    program.run("tunes", "export", book, "-o", program.home / "book", "--force")
    return [json.loads(line) for line in (program.home / "book").read_text().splitlines()]


def notes_in(tune: Row) -> NDArray[np.void]:
    return np.frombuffer(base64.b64decode(tune["notes"]), STORED_NOTE)


def scores(program: Program) -> None:
    chance: np.random.Generator = np.random.default_rng(1)

    def noisy(file: Path) -> Sound:
        return sounds.mixed(sounds.read(file), chance.normal(size=10 * RATE), -10)

    def whistled(file: Path) -> Sound:
        sung: Sound = np.repeat(np.loadtxt(file), RATE * 32 // 1000)
        shift: float = chance.uniform(82, 92) - float(np.median(sung[sung > 0]))
        whistle: Sound = sounds.filtered(sounds.tone((sung + shift) * (sung > 0), [0.5, 0.02]), "aecho=1:1:60:0.3")
        return sounds.mixed(whistle, sounds.pink_noise(len(whistle), chance), -15)

    program.run("tunes", "add", MELODY / "tunes", MELODY / "distractors", "--book", "songs")
    program.run("tunes", "add", MELODY / "distractors", "--book", "others")
    files: list[Path] = [hum.clip for hum in HUMS]
    judge("Hummed", program, HUMS, "--book", "songs")
    judge("Without the first 2.5 s", program, remade(program, files, without_its_start), "--book", "songs")
    judge("With noise", program, remade(program, files, noisy), "--book", "songs")
    judge("Whistled", program, remade(program, sorted(MELODY.glob("pitch/*/*.pv")), whistled), "--book", "songs")
    without_twins: list[Question] = [hum for hum in HUMS if not hum.answers & SONGS_WITH_TWINS]
    count_false_alarms("With the song absent", program, without_twins, "--book", "others")


def clips(program: Program) -> None:
    questions: list[Question] = []
    for song in sorted({hum.clip.stem for hum in HUMS}):
        takes: list[Question] = [hum for hum in HUMS if song in hum.answers]
        if len(takes) > 3:
            program.run("upload", *(take.clip for take in takes[:3]), "--title", song, "--no-identify")
            questions += takes[3:]
    judge("Against three other hums", program, questions, "--clips")


def crowded(program: Program) -> None:
    """The real tunes are joined by others from a Markov model, in which each note depends on the last two."""
    # The model must not learn the songs that are asked for, or it would invent copies of them.
    program.run("tunes", "add", MELODY / "distractors", "--book", "songs")
    header, *real = exported(program, "songs")
    songs: int = len(program.rows("tunes", "add", MELODY / "tunes", "--book", "songs"))
    # A step is the change of pitch from the note before, and the note's length.
    steps: list[list[tuple[int, int]]] = [
        list(zip(np.diff(notes["pitch"].astype(int)).tolist(), notes["length"][1:].tolist(), strict=True))
        for notes in map(notes_in, real)
    ]
    following: dict[tuple[tuple[int, int], ...], list[tuple[int, int]]] = {}
    for tune in steps:
        for first, second, third in zip(tune, tune[1:], tune[2:], strict=False):
            following.setdefault((first, second), []).append(third)
    chance: random.Random = random.Random(1)
    with (program.home / "invented.tunebook").open("w") as book:
        print(json.dumps(header), file=book)
        for number in range(100_000 - len(real) - songs):
            invented: list[tuple[int, int]] = chance.choice(steps)[:2]
            while len(invented) < 50:
                invented.append(chance.choice(following.get(tuple(invented[-2:])) or chance.choice(steps)))
            changes, lengths = np.array(invented).T
            notes: NDArray[np.void] = np.zeros(len(invented), STORED_NOTE)
            notes["pitch"] = np.clip(64 * 256 + np.cumsum(changes), 24 * 256, 108 * 256)
            notes["length"], notes["start"] = lengths, np.cumsum(lengths) - lengths
            encoded: str = base64.b64encode(notes.tobytes()).decode()
            print(json.dumps({"title": f"Invented {number}", "source": f"i{number}", "notes": encoded}), file=book)
    program.run("tunes", "add", program.home / "invented.tunebook", "--book", "songs")
    # The first search builds the index.
    ask(program, HUMS[:1], "--book", "songs")
    judge("Among 100,000", program, HUMS, "--book", "songs")
    late: list[Question] = remade(program, [hum.clip for hum in HUMS], without_its_start)
    judge("The same, without the first 2.5 s", program, late, "--book", "songs")


def whistling(program: Program) -> None:
    files: list[Path] = sorted(MELODY.glob("whistles/ebezzam_*"))
    phrases: list[str] = [file.stem.removeprefix("ebezzam_pp")[0] for file in files]
    for file in files:
        program.run("upload", file, "--title", file.stem, "--no-identify")
    right: int = 0
    questions: list[Question] = [Question(file, set(), own=file.stem) for file in files]
    for phrase, matches in zip(phrases, ask(program, questions, "--clips"), strict=True):
        found: list[str] = [name_of(match).removeprefix("ebezzam_pp")[0] for match in matches]
        right += found[: phrases.count(phrase) - 1] == [phrase] * (phrases.count(phrase) - 1)
    print(f"Real whistling: {right} of {len(files)} rank the other takes of their phrase first")


def takes(program: Program) -> None:
    song_of: dict[str, Callable[[Path], str]] = {
        "hums": lambda path: path.stem,
        "students": lambda path: path.parent.name,
    }
    for folder, song in song_of.items():
        library: Program = program.afresh(folder)
        count: int = sum(row["outcome"] == "imported" for row in library.rows("import", MELODY / folder))
        grouped: list[tuple[int, str]] = [
            (row["group"], song(Path(row["origin"]["path"]))) for row in library.rows("takes")
        ]
        with_another: int = sum(size for size in Counter(grouped).values() if size > 1)
        wrong: int = sum(one[0] == other[0] and one[1] != other[1] for one, other in combinations(grouped, 2))
        groups: int = len({group for group, _ in grouped})
        print(f"Takes of {folder}: {with_another} of {count} are grouped, in {groups} groups, with {wrong} wrong pairs")


def abc(program: Program) -> None:
    """abc2midi plays each tune without its chords, and Whistle reads both the tune and that MIDI file."""
    folder: Path = program.home / "abc"
    folder.mkdir()
    texts: list[bytes] = [
        b"X:" + tune
        for file in sorted(MELODY.glob("abc/nottingham/*.abc"))
        for tune in (b"\n" + file.read_bytes()).split(b"\nX:")[1:]
    ]
    for number, text in enumerate(texts):
        written: Path = folder / f"{number}.abc"
        written.write_bytes(text)
        plain: list[str] = ["-NGUI", "-NGRA", "-NFER"]
        subprocess.run(
            ["abc2midi", written, "-o", written.with_suffix(".mid"), *plain], capture_output=True, check=False
        )
    pitches: dict[str, dict[str, list[int]]] = {}
    for ending in ("abc", "mid"):
        # A tune that cannot be read is one that does not agree.
        command: list[object] = program.command("tunes", "add", *folder.glob(f"*.{ending}"), "--book", ending)
        subprocess.run(list(map(str, command)), capture_output=True, check=False)
        tunes: list[Row] = exported(program, ending)[1:]
        pitches[ending] = {Path(tune["source"]).stem: notes_in(tune)["pitch"].tolist() for tune in tunes}
    same: int = sum(pitches["mid"].get(name) == own for name, own in pitches["abc"].items())
    print(f"ABC: {same} of {len(texts)} tunes have the pitches that abc2midi gives")


if __name__ == "__main__":
    main(scores, clips, crowded, whistling, takes, abc)
