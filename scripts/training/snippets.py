"""Seeded four-second snippets of melody, as written and as badly sung, in the form that the index's network reads.

Sources/WhistleMelody/Index/SnippetNetwork.swift makes the same inputs, and must change with this.
"""

from dataclasses import dataclass

import numpy as np
from composing import MAJOR_SCALE, Chance, Signal
from numpy.typing import NDArray

NOTES: int = 24
SAMPLES: int = 40
SAMPLE_SECONDS: float = 0.1
INPUTS: int = 3 * SAMPLES
# By the size of a move in the scale, and by the degree that it lands on.
MOVE_ODDS: Signal = np.array([0.7, 1, 0.4, 0.15, 0.06, 0.04, 0.005, 0.025])
DEGREE_ODDS: Signal = np.array([1.5, 1, 1.3, 0.8, 1.5, 0.8, 0.6])
FIGURES: Signal = np.array([[1, 1], [1.5, 0.5], [2, 1], [2, 2], [0.5, 0.5], [1, 2], [3, 1], [1, 1], [2, 2]])


@dataclass
class Snippets:
    """A row for each snippet, and a column for each note."""

    pitches: Signal
    seconds: Signal
    # 1 where a note is heard to begin, and 0 where it runs on from the one before.
    onsets: Signal

    def part(self, rows: slice) -> "Snippets":
        return Snippets(self.pitches[rows], self.seconds[rows], self.onsets[rows])


def sometimes(chance: Chance, count: int, most: float) -> Signal:
    """A mask over notes. Each snippet has its own rate, up to `most`."""
    return (chance.random((count, NOTES)) < chance.uniform(0, most, (count, 1))).astype(np.float64)


def written_pitches(chance: Chance, count: int) -> Signal:
    """A walk that moves mostly by step, keeps near its middle, and leans towards the home chord."""
    moves = np.arange(-7, 8)
    odds = np.tile(MOVE_ODDS[abs(moves)], (count, 1))
    odds[:, moves == 0] *= np.exp(chance.normal(0, 0.8, (count, 1)))
    odds[:, abs(moves) > 1] *= np.exp(chance.normal(0, 0.7, (count, 1)))
    middle = chance.integers(2, 6, (count, 1))
    degree = middle + chance.integers(-3, 4, (count, 1))
    direction = np.zeros((count, 1))
    degrees = []
    for _ in range(NOTES + 2):
        choices = degree + moves
        weights = odds * DEGREE_ODDS[choices % 7] / (1 + ((choices - middle) / 4) ** 4)
        totals = np.cumsum(weights * np.where(moves == direction, 1.5, 1), axis=1)
        direction = (totals < chance.random((count, 1)) * totals[:, -1:]).sum(axis=1, keepdims=True) - 7
        degree = degree + direction
        degrees.append(degree)
    walk = np.hstack(degrees[2:])
    pitches: Signal = 12.0 * (walk // 7) + np.array(MAJOR_SCALE)[walk % 7]
    return pitches


def written_beats(chance: Chance, count: int) -> Signal:
    """Pairs of notes in a few figures, and now and then a long note that ends a phrase."""
    shape: tuple[int, int] = (count, NOTES // 2 + 1)
    usual = chance.choice([0, 0, 0, 0, 0, 0, 0, 1, 2, 3], (count, 1))
    is_varied = chance.random(shape) < chance.uniform(0, 0.9, (count, 1))
    beats = FIGURES[np.where(is_varied, chance.integers(0, len(FIGURES), shape), usual)].reshape(count, -1)
    beats = np.where(chance.random((count, 1)) < 0.5, beats[:, :NOTES], beats[:, 1 : NOTES + 1])
    return np.where(sometimes(chance, count, 0.14), chance.choice([2, 3, 4, 4, 6], (count, NOTES)), beats)


def written(chance: Chance, count: int, tempos: int) -> Snippets:
    """Snippets that share a tempo are harder to tell apart."""
    pulse = chance.choice(np.exp(chance.uniform(np.log(0.17), np.log(0.6), tempos)), (count, 1))
    return Snippets(written_pitches(chance, count), pulse * written_beats(chance, count), np.ones((count, NOTES)))


def sung(tunes: Snippets, chance: Chance, sloppiness: float) -> Snippets:
    """With shrunken intervals, drift, wrong notes, uneven time, merged notes, slides and notes split in two."""
    count: int = len(tunes.pitches)

    def noise(most: float) -> Signal:
        return chance.normal(size=(count, NOTES)) * chance.uniform(0, most, (count, 1)) * sloppiness

    def slips(most: float) -> Signal:
        return sometimes(chance, count, most * sloppiness)

    intervals: Signal = np.diff(tunes.pitches, axis=1, prepend=tunes.pitches[:, :1])
    is_merged: Signal = np.maximum(slips(1.2) * (intervals == 0), slips(0.25) * (abs(intervals) <= 2))
    shrinking: Signal = 1 - sloppiness * chance.uniform(-0.15, 0.45, (count, 1))
    pitches = np.cumsum(intervals * shrinking + noise(0.5), axis=1) + noise(0.7) + 3 * slips(0.08) * noise(2)
    for note in range(1, NOTES):
        pitches[:, note] = np.where(is_merged[:, note] > 0, pitches[:, note - 1], pitches[:, note])
    tempo: Signal = np.exp(sloppiness * chance.uniform(-0.07, 0.07, (count, 1)))
    seconds = tunes.seconds * tempo * np.exp(noise(0.22) + slips(0.3) * (tunes.seconds > 0.7) * noise(0.8))
    is_sliding, is_split = slips(0.3), slips(0.25)
    lead_in = np.minimum(seconds * 0.6, np.where(is_sliding, 0.12, is_split * seconds * chance.random((count, NOTES))))
    lead_pitch = pitches + np.where(is_sliding, -intervals / 2 - chance.uniform(0, 1.5, (count, NOTES)), noise(0.8))

    def interleaved(first: Signal, second: Signal) -> Signal:
        return np.stack([first, second], axis=2).reshape(count, -1)

    return Snippets(
        interleaved(lead_pitch, pitches),
        interleaved(lead_in, seconds - lead_in),
        interleaved(1 - is_merged, np.where(lead_in > 0, 1, 1 - is_merged)),
    )


def inputs(snippets: Snippets, lengths: NDArray[np.int64]) -> Signal:
    """Pitch less its mean, its steps, and onsets. A snippet that ends after `lengths` samples has -1 for later onsets."""
    count: int = len(snippets.pitches)
    rows = np.arange(count)[:, None]
    starts: Signal = (np.cumsum(snippets.seconds, axis=1) - snippets.seconds) / SAMPLE_SECONDS

    def tally(places: Signal, amounts: Signal) -> Signal:
        cells = (rows * (SAMPLES + 1) + np.clip(places, 0, SAMPLES).astype(int)).ravel()
        return np.bincount(cells, amounts.ravel(), count * (SAMPLES + 1)).reshape(count, -1)[:, :SAMPLES].astype(float)

    notes_begun = np.cumsum(tally(np.ceil(starts - 0.5), np.ones_like(starts)), axis=1).astype(int)
    pitches: Signal = snippets.pitches[rows, notes_begun - 1]
    is_heard = np.arange(SAMPLES) < lengths
    mean: Signal = (pitches * is_heard).sum(axis=1, keepdims=True) / lengths
    has_onset = (tally(starts, snippets.onsets) > 0) | (np.arange(SAMPLES) == 0)
    parts = [
        np.clip((pitches - mean) / 3, -4, 4) * is_heard,
        np.clip(np.diff(pitches, axis=1, prepend=pitches[:, :1]) / 2, -1.5, 1.5) * is_heard,
        np.where(is_heard, has_onset, -1),
    ]
    return np.concatenate(parts, axis=1).astype(np.float32)


def pairs(chance: Chance, count: int, tempos: int) -> tuple[Signal, Signal]:
    """References and their queries. Some references are sung too, and some of each are cut short."""
    tunes: Snippets = written(chance, count, tempos)

    def heard(snippets: Snippets, share_cut: float) -> Signal:
        shape: tuple[int, int] = (len(snippets.pitches), 1)
        return inputs(
            snippets, np.where(chance.random(shape) < share_cut, chance.integers(20, SAMPLES, shape), SAMPLES)
        )

    hummed: Signal = heard(sung(tunes.part(slice(count // 4)), chance, 0.8), 0.08)
    scored: Signal = heard(tunes.part(slice(count // 4, None)), 0.08)
    return np.concatenate([hummed, scored]), heard(sung(tunes, chance, 1), 0.2)
