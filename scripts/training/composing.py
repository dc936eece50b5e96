"""Seeded ten-second songs, as notes: a key, a tempo, chords and melodies over them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.floating[Any]]
Chance = np.random.Generator

SECONDS: int = 10
RATE: int = 10_000
# Pitches are given this many times a second, until a mix picks the network's frames out of them.
PITCH_RATE: int = 200
MAJOR_SCALE: list[int] = [0, 2, 4, 5, 7, 9, 11]


@dataclass
class Note:
    start: float
    length: float
    pitch: int


@dataclass
class Song:
    key: int
    beat: float
    # The degree of the scale on which each bar's chord stands.
    chords: list[int]

    def pitch(self, degree: int) -> int:
        return self.key + 12 * (degree // 7) + MAJOR_SCALE[degree % 7]

    def degree(self, pitch: float) -> int:
        return round((pitch - self.key) * 7 / 12)

    def chord_at(self, seconds: float) -> int:
        return self.chords[int(seconds / self.beat / 4)]

    def chord_pitches(self, seconds: float, lowest: int, count: int, steps: list[int]) -> list[int]:
        classes: set[int] = {self.pitch(self.chord_at(seconds) + step) % 12 for step in steps}
        return [pitch for pitch in range(lowest, 128) if pitch % 12 in classes][:count]


def song(number: int) -> Song:
    """Songs whose numbers are twelve apart share a key, so that their parts can be swapped."""
    chance: Chance = np.random.default_rng([1, number])
    chords: list[int] = [int(degree) for degree in chance.choice([0, 0, 1, 2, 3, 3, 4, 4, 5, 5], 12)]
    return Song(number % 12, 60 / chance.uniform(62, 170), chords)


def melody(of: Song, middle: float, chance: Chance) -> list[Note]:
    """Phrases that move mostly by step, keep near `middle`, and lean towards the chord."""
    notes: list[Note] = []
    pulse: float = of.beat / 2 if of.beat < 0.6 or chance.random() < 0.5 else of.beat / 4
    home: int = of.degree(middle)
    degree: int = home + int(chance.integers(-3, 4))
    time: float = pulse * int(chance.integers(0, 6))
    while time < SECONDS - 0.5:
        count: int = int(chance.integers(3, 13))
        for index in range(count):
            length: float = pulse * chance.choice([2, 3, 4, 6, 8] if index == count - 1 else [1, 1, 1, 1, 2, 2, 3, 4])
            if time + length > SECONDS - 0.2:
                return notes
            degree += int(chance.choice([0, 0, 0, 1, 1, 1, -1, -1, -1, -1, 2, -2, 2, -2, 3, -3, 4, -4, 5, 7, -7]))
            degree = int(np.clip(degree, home - 5, home + 5))
            if length > pulse and (degree - of.chord_at(time)) % 7 not in (0, 2, 4):
                degree -= 1
            accidental: int = -1 if chance.random() < 0.04 else 0
            held: float = 1 if chance.random() < 0.8 else chance.uniform(0.55, 0.9)
            notes.append(Note(time, length * held, of.pitch(degree) + accidental))
            time += length
        time += pulse * int(chance.choice([1, 2, 2, 3, 4, 6, 8, 14]))
    return notes


def sung_melody(number: int) -> list[Note]:
    chance: Chance = np.random.default_rng([2, number])
    return melody(song(number), chance.triangular(46, 60, 76), chance)
