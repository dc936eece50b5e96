"""Turns folders of real singing, scores and records into the searches that the matcher's constants are fitted on."""

import base64
import json
import lzma
import os
import struct
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Notes = list[dict[str, float]]


@dataclass
class Reference:
    name: str
    notes: Notes


@dataclass
class Query:
    notes: Notes
    # The names of the references that are right for it.
    answers: set[str]
    song: str
    singer: str
    # How the names start of its own singer's references, which are left out.
    own: str | None = None


@dataclass
class Search:
    name: str
    kind: str
    references: list[Reference]
    queries: list[Query]
    # Whether taking away the right references leaves none of the song.
    can_be_absent: bool = True


@dataclass
class Program:
    path: Path
    home: Path

    def run(self, *arguments: object) -> Any:
        command: list[str] = [str(self.path), "--json", *map(str, arguments)]
        environment: dict[str, str] = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        output: str = subprocess.check_output(command, env=environment, cwd=self.home, text=True)
        return json.loads(output.splitlines()[0])

    def hear(self, file: Path) -> Notes:
        notes: Notes = self.run("info", file)["melody"]["notes"]
        return notes

    def book(self, name: str, *paths: Path) -> list[Reference]:
        if paths:
            self.run("tunes", "add", *paths, "--book", name)
        return read_tunebook((self.home / self.run("tunes", "export", name)["path"]).read_text())


def read_tunebook(text: str) -> list[Reference]:
    tunes: list[dict[str, str]] = [json.loads(line) for line in text.splitlines()[1:]]
    return [
        Reference(
            Path(tune["source"]).stem,
            [
                {"pitch": pitch / 256, "start": start / 1000, "length": length / 1000}
                for pitch, start, length in struct.iter_unpack("<HII", base64.b64decode(tune["notes"]))
            ],
        )
        for tune in tunes
    ]


def against_two_hums(name: str, hums: list[Query]) -> Search:
    songs: dict[str, list[Query]] = {hum.song: [other for other in hums if other.song == hum.song] for hum in hums}
    references: list[Reference] = [Reference(song, hum.notes) for song, takes in songs.items() for hum in takes[:2]]
    return Search(name, "hum", references, [hum for takes in songs.values() for hum in takes[2:]])


def searches(program: Program, data: Path, left_out: set[str]) -> list[Search]:
    """docs/internals/accuracy.md describes the folders."""

    def labelled(file: Path, song: str, singer: str) -> Query:
        return Query(program.hear(file), {song}, song, singer)

    hums: list[Query] = [
        labelled(file, file.stem, file.parent.name) for file in sorted(data.glob("melody/hums/*/*.wav"))
    ]
    late: list[Query] = [replace(hum, notes=[note for note in hum.notes if note["start"] >= 2.5]) for hum in hums]
    # The students' hums do not say who sang them, so each project counts as one singer.
    students: list[Query] = [
        labelled(file, file.parent.name, file.parent.name[0]) for file in sorted(data.glob("melody/students/*/*"))
    ]
    sung: list[Query] = []
    for line in (data / "songs/karaoke/expected.tsv").read_text().splitlines():
        name, takes = line.split("\t")
        notes: Notes = program.hear(next(data.glob(f"songs/karaoke/sung/{name}.*")))
        song: str = min(name.rsplit("_", 1)[0], *takes.split())
        singer: str = name.split("_")[0]
        sung.append(Query(notes, set(takes.split()), song, singer, own=singer + "_"))

    tunes: list[Reference] = program.book("tunes", data / "melody/tunes")
    folk: list[Reference] = program.book("folk", data / "melody/distractors")
    folk = [Reference(f"folk {tune.name}", tune.notes) for tune in folk if tune.name not in left_out]
    mixes: list[Reference] = program.book("mixes", data / "songs/karaoke/mixes")
    crowd: list[Reference] = read_tunebook(lzma.decompress((data / "songs/others.tunebook.xz").read_bytes()).decode())
    crowd = [record for record in crowd if record.name not in left_out]
    return [
        Search("hums, 2,046 scores", "score", tunes + folk, hums),
        Search("late hums, 2,046 scores", "score", tunes + folk, late),
        Search("hums, 48 scores", "score", tunes, hums[::2]),
        Search("singing, 589 records", "record", mixes + crowd, sung, can_be_absent=False),
        Search("singing, 29 records", "record", mixes, sung, can_be_absent=False),
        Search("other songs, 560 records", "record", crowd, sung + students[::2]),
        Search("other songs, 29 records", "record", mixes, hums[::3]),
        against_two_hums("hums, two solved hums", hums),
        against_two_hums("first students, two solved hums", [hum for hum in students if hum.song[0] == "b"]),
        against_two_hums("second students, two solved hums", [hum for hum in students if hum.song[0] == "c"]),
    ]
