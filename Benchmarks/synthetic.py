"""Tunes, sounds and libraries to measure with."""

import json
import random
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

Tune = list[tuple[int, int]]  # Scale degree and length in beats.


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


def write_sound(path: Path, notes: Tune, lowest_hertz: float, rate: int = 16000) -> Path:
    phase = 2 * np.pi * np.cumsum(lowest_hertz * 2 ** (pitches(notes, rate) / 12)) / rate
    sound = np.sin(phase) + 0.4 * np.sin(2 * phase) + np.random.default_rng(1).normal(0, 0.03, len(phase))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((sound * 15000).astype("<i2").tobytes())
    return path


def fill_library(program: Program, count: int) -> str:
    """Copies one whistle's row, with other words, owners and assets. Returns the ID of the first, which alone has audio.

    Each comment has "advert" and six of 5,000 words, of which "word1x" is the commonest. Each title has its number.
    """
    first = str(json.loads(program.run("upload", SAMPLE, "--no-identify", "--json").output)["id"])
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
