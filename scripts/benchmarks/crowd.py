"""Thousands of different records, with notes, peaks and words, made from a few that were really listened to."""

import base64
import json
import random
import sqlite3
import subprocess
from contextlib import closing
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from synthetic import BEAT, SEMITONES, STORED_NOTE, tune

SECONDS = 240
FRAMES_A_SECOND = 40
# A row for each peak: its frame, pitch and strength.
Peaks = NDArray[np.int64]


def write_band(path: Path, seed: int, rate: int = 16000) -> Path:
    """Four minutes of three plucked instruments and a drum, at a tempo and in a key of its own."""
    chance = np.random.default_rng(seed)
    beat, key = int(rate * chance.uniform(0.2, 0.35)), chance.integers(12)
    sound, times = np.zeros(SECONDS * rate + 3 * beat), np.arange(3 * beat) / rate
    harmonics = np.arange(1, 7)[:, None]
    for lowest in (38, 52, 64):
        hertz = 440 * 2 ** ((lowest + key + np.array(SEMITONES[:8]) - 69) / 12)
        plucks = [
            (np.sin(2 * np.pi * each * harmonics * times) * np.exp(-(3 + harmonics) * times) / harmonics).sum(0)
            for each in hertz
        ]
        for start in range(0, SECONDS * rate, beat):
            sound[start : start + 3 * beat] += plucks[chance.integers(8)] * chance.choice([0, 0.7, 1])
    for start in range(0, SECONDS * rate, 2 * beat):
        sound[start : start + beat] += chance.normal(0, 1, beat) * np.exp(-60 * times[:beat])
    samples = (0.7 * sound / np.abs(sound).max()).astype("<f4").tobytes()
    source = ["-f", "f32le", "-ar", str(rate), "-i", "-"]
    subprocess.run(["ffmpeg", "-v", "error", *source, "-ar", "44100", "-ac", "2", path], input=samples, check=True)
    return path


def unpacked(text: str) -> Peaks:
    words = np.frombuffer(base64.b64decode(text), "<u2").astype(np.int64)
    pitches, strengths = words & 1023, words >> 10 & 7
    frames = np.cumsum(np.where(strengths == 0, pitches, words >> 13))
    return np.stack([frames, pitches, strengths], axis=1)[strengths > 0]


def packed(peaks: Peaks) -> str:
    gaps = np.diff(peaks[:, 0], prepend=0)
    words = peaks[:, 1] | peaks[:, 2] << 10 | np.where(gaps > 7, 0, gaps) << 13
    return base64.b64encode(np.insert(words, np.flatnonzero(gaps > 7), gaps[gaps > 7]).astype("<u2").tobytes()).decode()


def spliced(sources: list[Peaks], seed: int) -> Peaks:
    """Two seconds from here and there, each piece at another pitch and half of them backwards."""
    chance, pieces, length = random.Random(seed), [], 2 * FRAMES_A_SECOND
    for place in range(0, SECONDS * FRAMES_A_SECOND, length):
        source = chance.choice(sources)
        start = chance.randrange(max(1, source[-1, 0] - length))
        first, end = np.searchsorted(source[:, 0], [start, start + length])
        piece = source[first:end] + [place - start, chance.choice([-1, 1]) * chance.randint(8, 100), 0]
        if chance.random() < 0.5:
            piece = piece[::-1] * [-1, 1, 1] + [2 * place + length - 1, 0, 0]
        pieces.append(piece)
    peaks: Peaks = np.concatenate(pieces).astype(np.int64)
    peaks[:, 1] %= 1010
    return peaks


def notes_of(number: int) -> str:
    degrees, beats = np.array(tune(number, 540)).T
    notes = np.zeros(len(beats), STORED_NOTE)
    notes["pitch"], notes["length"] = 256 * (60 + np.array(SEMITONES)[degrees]), 1000 * BEAT * beats
    notes["start"] = np.cumsum(notes["length"]) - notes["length"]
    return base64.b64encode(notes.tobytes()).decode()


def write_crowd(path: Path, heard: Path, count: int) -> Path:
    """A tunebook of the records that were heard, and then of others, titled by number, up to the count."""
    header, *lines = heard.read_text().splitlines()
    originals = [json.loads(line) for line in lines]
    sources = [unpacked(original["peaks"]) for original in originals]
    with path.open("w") as book:
        print(header, file=book)
        for number, original in enumerate(originals):
            # The earlier release takes no record that has no notes.
            print(json.dumps(original | {"notes": original["notes"] or notes_of(count + number)}), file=book)
        for number in range(count - len(lines)):
            record = {"title": str(number), "source": "crowd", "extraction": {"fingerprint": str(number), "version": 1}}
            print(
                json.dumps(record | {"notes": notes_of(number), "peaks": packed(spliced(sources, number))}), file=book
            )
    return path


@cache
def vocabulary() -> tuple[list[str], list[float]]:
    """Invented words, of which the short are the commonest, and their running weights by Zipf's law."""
    chance = random.Random(1)
    syllables = [
        start + vowel + end for start in "bdfghlmnrstw" for vowel in "aeiou" for end in ("", "", "n", "r", "t")
    ]
    words = ["".join(chance.choices(syllables, k=1 + (rank > 60) + (rank > 2000))) for rank in range(8000)]
    return words, list(accumulate(1 / rank for rank in range(1, 8001)))


def lyrics_of(number: int) -> list[str]:
    words, weights = vocabulary()
    return random.Random(number).choices(words, cum_weights=weights, k=280)


def add_lyrics(database: Path) -> None:
    """Gives each record of the crowd forty lines, as the database keeps them, since a tunebook cannot."""

    def stored(title: str) -> bytes:
        words = lyrics_of(int(title))
        lines = [" ".join(words[start : start + 7]).encode() for start in range(0, len(words), 7)]
        return b"".join((600 * number).to_bytes(3, "little") + line + b"\n" for number, line in enumerate(lines))

    with closing(sqlite3.connect(database)) as connection, connection:
        connection.create_function("lyrics", 1, stored)
        connection.execute(
            "INSERT INTO tune_lyrics (tune, stamp, content) SELECT seq, seq, lyrics(title) FROM tune WHERE source = 'crowd'"
        )
