"""Tunes, sounds and libraries to measure with."""

import os
import random
import shutil
import sqlite3
import wave
from contextlib import closing
from itertools import accumulate
from pathlib import Path

import numpy as np
from harness import SAMPLE, Program
from numpy.typing import NDArray

BEAT = 0.25
LETTERS = "CDEFGABcdefgab"
SEMITONES = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21, 23]

MOVES = [-3, -2, -1, -1, 0, 1, 1, 2, 3]
LENGTHS = [1, 1, 2, 2, 3]
# As the database keeps a note: its pitch in 256ths, and its start and length in milliseconds.
STORED_NOTE = np.dtype([("pitch", "<u2"), ("start", "<u4"), ("length", "<u4")])

Tune = list[tuple[int, int]]  # Scale degree and length in beats.


def tune(number: int, length: int = 45) -> Tune:
    """A random walk, of about twenty seconds for each 45 notes."""
    chance, degree, notes = random.Random(number), 7, []
    for _ in range(length):
        degree = min(13, max(0, degree + chance.choice(MOVES)))
        notes.append((degree, chance.choice(LENGTHS)))
    return notes


def pitches(notes: Tune, rate: float) -> NDArray[np.float64]:
    return np.concatenate([np.full(round(beats * BEAT * rate), float(SEMITONES[degree])) for degree, beats in notes])


def stored_melody(number: int) -> bytes:
    """About ten seconds of a tune, a little out of tune, as the database keeps what was heard in a recording."""
    degrees, beats = np.array(tune(number, 22)).T
    notes = np.zeros(len(beats), STORED_NOTE)
    notes["pitch"] = 256 * (60 + np.array(SEMITONES)[degrees] + 0.3 * np.sin(number + 7 * np.arange(len(beats))))
    notes["length"] = 1000 * BEAT * beats
    notes["start"] = np.cumsum(notes["length"]) - notes["length"]
    return notes.tobytes()


def write_query(path: Path, number: int, first_note: int = 10) -> Path:
    """About eight seconds of a tune, hummed."""
    return write_sound(path, tune(number)[first_note : first_note + 18], 140)


def write_book(path: Path, count: int, length: int = 45) -> Path:
    with path.open("w") as book:
        for number in range(count):
            music = "".join(f"{LETTERS[degree]}{beats}" for degree, beats in tune(number, length))
            book.write(f"X:{number}\nT:{number}\nL:1/8\nQ:1/8={round(60 / BEAT)}\nK:C\n{music}\n\n")
    return path


def write_sound(path: Path, notes: Tune, lowest_hertz: float, rate: int = 16000) -> Path:
    phase = 2 * np.pi * np.cumsum(lowest_hertz * 2 ** (pitches(notes, rate) / 12)) / rate
    sound = np.sin(phase) + 0.4 * np.sin(2 * phase) + np.random.default_rng(1).normal(0, 0.03, len(phase))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((sound * 15000).astype("<i2").tobytes())
    return path


def fill_library(program: Program, count: int) -> str:
    """Returns the ID of the first whistle. A million take minutes, so one run's parts share each size."""
    shared = Program(program.path, Path(os.environ.get("WHISTLE_BENCHMARK_LIBRARIES", program.home)) / f"of-{count}")
    if not shared.home.exists():
        shared.home.mkdir()
        (shared.home / "first").write_text(multiply_whistle(shared, count))
    shutil.copytree(shared.database.parent, program.database.parent)
    return (shared.home / "first").read_text()


def multiply_whistle(program: Program, count: int) -> str:
    """Copies one whistle's row, with other words, owners and assets. Returns the ID of the first, which alone has audio.

    Each comment has "advert" and six of 5,000 words, of which "word1x" is the commonest. Each title has its number.
    """
    first = str(program.rows("upload", SAMPLE, "--no-identify")[0]["id"])
    chance = random.Random(1)
    vocabulary = [f"word{rank}x" for rank in range(1, 5001)]
    weights = list(accumulate(1 / rank for rank in range(1, 5001)))
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA cache_size = -1000000")
        whistle, asset = (
            dict(connection.execute(f"SELECT * FROM {table}").fetchone()) for table in ("whistle", "asset")
        )
        connection.executemany(
            "INSERT INTO person (name, name_key) VALUES (?1, ?1)", [(f"user{n}",) for n in range(500)]
        )
        for number in range(2, count + 1):
            digest, title = chance.randbytes(32).hex(), f"tune number {number:07}"
            comment = " ".join(["advert", *chance.choices(vocabulary, cum_weights=weights, k=6)])
            changes = {
                "seq": number,
                "id": "".join(chance.choices("0123456789abcdefghjkmnpqrstvwxyz", k=12)),
                "owner": chance.randint(2, 501),
                "asset": digest,
                "title": title,
                "title_key": title,
                "comment": comment,
            }
            for table, row in (("asset", asset | {"hash": digest}), ("whistle", whistle | changes)):
                connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values()))
            words = " ".join(sorted(set(f"{title} {comment}".split())))
            connection.execute("INSERT INTO whistle_words (rowid, words) VALUES (?, ?)", (number, words))
    return first


def add_melodies(program: Program) -> None:
    """Gives each whistle that `fill_library` made the tune of its number, and solves every tenth."""
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.execute("PRAGMA cache_size = -1000000")
        connection.create_function("melody", 1, stored_melody)
        connection.execute(
            """INSERT INTO asset_melody (asset, stamp, notes, contour)
            SELECT asset, seq, melody(seq), (SELECT contour FROM asset_melody WHERE seq = 1) FROM whistle WHERE seq > 1"""
        )
        connection.execute(
            """INSERT INTO suggestion (id, whistle, title, title_key, state, created_at)
            SELECT id, seq, 'Song ' || seq, 'song' || seq, 'accepted', 0 FROM whistle WHERE seq % 10 = 0"""
        )
