"""Measures how well hums, excerpts and words find records. Usage: accuracy_of_records.py PROGRAM [PART...]

WHISTLE_ACCURACY_DATA names a folder that docs/internals/accuracy.md describes.
"""

import lzma
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import sounds
from crowd import write_crowd
from harness import Program, Row, main
from judging import DATA, Question, ask, count_false_alarms, judge, name_of
from sounds import RATE, Sound

SONGS: Path = DATA / "songs"
PRODUCED: list[Path] = sorted((SONGS / "produced").iterdir())
RECORDS: dict[str, Path] = {f"song{number}": next(folder.glob("audio.*")) for number, folder in enumerate(PRODUCED)}
CHARTS: dict[str, Path] = {f"song{number}": folder / "song.txt" for number, folder in enumerate(PRODUCED)}
KARAOKE: dict[str, Path] = {file.stem: file for file in sorted((SONGS / "karaoke/mixes").iterdir())}
TALK: str = "Could you turn that down a little? I was trying to tell you what the neighbours said about the fence."


def learn(program: Program, book: str, files: dict[str, Path]) -> dict[str, str]:
    """Returns the ID of each tune. The files are given these names, which a match then has as its source."""
    (program.home / book).mkdir()
    for name, file in files.items():
        (program.home / book / name).with_suffix(file.suffix).symlink_to(file)
    return {
        Path(tune["source"]).stem: tune["id"]
        for tune in program.rows("tunes", "add", program.home / book, "--book", book)
    }


def hums(program: Program) -> None:
    chance: np.random.Generator = np.random.default_rng(1)
    learn(program, "records", RECORDS | KARAOKE)
    synthetic: list[Question] = []
    for song, chart in learn(program, "charts", CHARTS).items():
        notes: list[dict[str, float]] = program.rows("tunes", "show", chart)[0]["notes"]
        phrase_starts: list[int] = [
            index
            for index in range(1, len(notes) - 12)
            if notes[index]["start"] - notes[index - 1]["start"] - notes[index - 1]["length"] > 0.3
            and notes[index + 11]["start"] - notes[index]["start"] < 8
        ]
        for start in chance.choice(phrase_starts, 10):
            clip: Path = program.home / f"{len(synthetic)}.wav"
            synthetic.append(Question(sounds.write(clip, sounds.hummed(notes[start : start + 60], chance)), {song}))
    sung: list[Question] = []
    for line in (SONGS / "karaoke/expected.tsv").read_text().splitlines():
        name, *takes = line.split()
        sung.append(Question(next(SONGS.glob(f"karaoke/sung/{name}.*")), set(takes), own=name.rsplit("_", 1)[0]))

    judge("Synthetic hums", program, synthetic, "--book", "records")
    judge("Synthetic hums, against the charts", program, synthetic, "--book", "charts")
    # A line's own take is searched too, and then passed over. That leaves the ranks true, but not the certainties.
    judge("Karaoke lines", program, sung, "--book", "records")
    others: Path = program.home / "others.tunebook"
    others.write_bytes(lzma.decompress((SONGS / "others.tunebook.xz").read_bytes()))
    program.run("tunes", "add", others, "--book", "records")
    judge("Karaoke lines, among the other records too", program, sung, "--book", "records")


def spoiled_excerpts(record: Sound, talk: Sound, chance: np.random.Generator) -> dict[str, tuple[Sound, float]]:
    """Each kind of excerpt, with the time in the record at which it starts."""

    def cut(
        seconds: int, other: Sound | None, decibels: float, pitch: float = 1, tempo: float = 1
    ) -> tuple[Sound, float]:
        length: int = int(seconds * tempo * RATE)
        start: int = int(chance.integers(len(record) - length))
        sound: Sound = record[start : start + length]
        if (pitch, tempo) != (1, 1):
            sound = sounds.altered(sound, pitch, tempo)
        if other is not None:
            sound = sounds.mixed(sounds.across_a_room(sound, chance), other, decibels)
        return sound, start / RATE

    noise: Sound = sounds.pink_noise(11 * RATE, chance)
    speed: float = chance.uniform(0.9, 1.3)
    return {
        "Three clean seconds": cut(3, None, 0),
        "Five seconds, noise 5 dB below": cut(5, noise, -5),
        "Ten seconds, noise 3 dB above": cut(10, noise, 3),
        "Ten seconds, talk 6 dB above": cut(10, talk, 6),
        "Another speed": cut(10, noise, -15, pitch=speed, tempo=speed),
        "Another tempo": cut(10, noise, -15, tempo=chance.uniform(0.8, 1.4)),
        "Another key": cut(10, noise, -15, pitch=2 ** (chance.choice([-3, -2, -1, 1, 2, 3]) / 12)),
    }


def excerpts(program: Program) -> None:
    chance: np.random.Generator = np.random.default_rng(2)
    subprocess.run(["espeak-ng", "-w", program.home / "talk.wav", TALK], check=True)
    talk: Sound = sounds.read(program.home / "talk.wav")
    by_kind: dict[str, list[Question]] = {}
    starts: dict[Path, float] = {}
    for song, file in RECORDS.items():
        record: Sound = sounds.read(file)
        for _ in range(4):
            for kind, (sound, start) in spoiled_excerpts(record, talk, chance).items():
                clip: Path = sounds.write(program.home / f"{len(starts)}.wav", sound)
                by_kind.setdefault(kind, []).append(Question(clip, {song}))
                starts[clip] = start

    learn(program, "records", RECORDS | KARAOKE)
    errors: list[float] = []
    for kind, questions in by_kind.items():
        for question, matches in zip(questions, judge(kind, program, questions, "--book", "records"), strict=True):
            if matches and matches[0]["confident"] and name_of(matches[0]) in question.answers:
                errors.append(abs(matches[0]["offsetSeconds"] - starts[question.clip]))
    print(f"Placed within a second: {np.mean(np.array(errors) < 1):.0%} of those that were named")

    heard: Path = program.home / "records.tunebook"
    program.run("tunes", "export", "records", "-o", heard)
    crowded: Program = program.afresh("crowded")
    crowded.run("tunes", "add", write_crowd(program.home / "crowd.tunebook", heard, 10_000), "--book", "records")
    # The first search builds the index.
    ask(crowded, [Question(next(iter(starts)), set())], "--book", "records")
    for kind, questions in by_kind.items():
        judge(f"Among 10,000. {kind}", crowded, questions, "--book", "records")

    absent: list[str] = list(RECORDS)[::3]
    tunes: list[Row] = program.rows("tunes", "list", "--book", "records")
    program.run("tunes", "remove", *(tune["id"] for tune in tunes if Path(tune["source"]).stem in absent))
    unknown: list[Question] = [
        question for each in by_kind.values() for question in each if question.answers & {*absent}
    ]
    count_false_alarms("With the record absent", program, unknown, "--book", "records")


def words(program: Program) -> None:
    chance: random.Random = random.Random(3)
    learn(program, "charts", CHARTS)
    right: list[bool] = []
    for song, chart in CHARTS.items():
        syllables: list[str] = [
            " " if line.startswith("-") else re.sub(r"^\S+( +\S+){3} ?", "", line)
            for line in chart.read_text(errors="replace").splitlines()
            if line.startswith(("-", ":", "*", "F"))
        ]
        lyric: list[str] = "".join(syllables).replace("~", "").split()
        for start in chance.sample(range(len(lyric) - 7), 4):
            asked: list[str] = lyric[start : start + 7]
            asked[chance.randrange(7)] = "whatever"
            matches: list[Row] = program.rows("identify", f"--words={' '.join(asked)}", "--book", "charts")[0][
                "matches"
            ]
            right.append(bool(matches) and name_of(matches[0]) == song)
    print(f"Seven words: {sum(right)} of {len(right)} put their song first")


if __name__ == "__main__":
    main(hums, excerpts, words)
