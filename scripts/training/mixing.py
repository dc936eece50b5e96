"""Mixes stems into short records, no two alike, with the pitches that the network should find in them."""

from pathlib import Path

import numpy as np
import soxr
from composing import PITCH_RATE, RATE, SECONDS, Chance, Signal
from network import HOP, features
from scipy.fft import irfft, rfft, rfftfreq

FRAMES: int = 128
SAMPLES: int = FRAMES * HOP
# Room for the echo.
PADDED: int = 40_960
OCTAVES: Signal = np.log2(np.maximum(rfftfreq(PADDED, 1 / RATE), 30) / 40)


def decibels(level: float) -> float:
    return float(10 ** (level / 20))


def equaliser(chance: Chance, depth: float) -> Signal:
    gains = np.interp(OCTAVES, np.linspace(0, 7, 11), chance.normal(0, depth, 11)) + chance.normal(0, 1.2) * OCTAVES
    return np.exp(gains * 0.115).astype(np.float32)[:, None]


def room(chance: Chance) -> Signal:
    """The response of a direct sound, a reverberation and perhaps a delay."""
    times = np.arange(8000)[:, None] / RATE
    tail = (
        chance.normal(size=(8000, 2)) * np.exp(-times / chance.uniform(0.04, 0.3)) * (times > chance.uniform(0, 0.06))
    )
    response: Signal = (tail / np.linalg.norm(tail[:, 0]) * decibels(chance.uniform(-26, -3))).astype(np.float32)
    response[0] += 1 + chance.normal(0, 0.08) * np.array([1, -1])
    if chance.random() < 0.2:
        response[chance.integers(800, 4500)] += chance.uniform(0, 0.3, 2)
    spectrum: Signal = rfft(response, PADDED, axis=0)
    return spectrum


def shaped(sound: Signal, response: Signal) -> Signal:
    result: Signal = irfft(rfft(sound, PADDED, axis=0) * response, axis=0)[:SAMPLES]
    return result * np.float32(sound.std() / (result.std() + 1e-9))


class Studio:
    def __init__(self, folder: Path) -> None:
        self.stems: dict[str, Signal] = {file.stem: np.load(file) for file in folder.glob("*.npy")}

    def example(self, chance: Chance) -> tuple[Signal, Signal]:
        """A mix's features, and each frame's sung and played pitch."""
        count: int = len(self.stems["band"])
        song: int = int(chance.integers(count))
        semitones: float = chance.uniform(-2, 2)
        speed: float = 2 ** (semitones / 12)
        length: int = int(SAMPLES * speed) + 10
        start: int = int(chance.integers(SECONDS * RATE - length))

        def in_the_same_key() -> int:
            return song if chance.random() < 0.3 else (song + 12 * int(chance.integers(count))) % count

        def stem(name: str, number: int) -> Signal:
            samples: Signal = self.stems[name][number, start : start + length].astype(np.float32).reshape(length, -1)
            resampled: Signal = soxr.resample(samples, RATE * speed, RATE, "LQ")[:SAMPLES]
            return resampled

        def pitch(name: str, number: int) -> Signal:
            places = (start + (np.arange(FRAMES) + 0.5) * HOP * speed) * PITCH_RATE / RATE
            found: Signal = self.stems[name][number, places.astype(int)].astype(np.float32)
            return np.where(found > 0, found + semitones, 0)

        pitches: Signal = np.zeros((FRAMES, 2), np.float32)
        mix: Signal = stem("band", in_the_same_key())
        if chance.random() < 0.3:
            mix = mix + stem("band", in_the_same_key())[:, ::-1] * decibels(chance.uniform(-8, 0))
        if chance.random() < 0.15:
            mix = np.tanh(mix * chance.uniform(0.5, 2)) * 1.4
        mix = shaped(mix, equaliser(chance, 4)) * decibels(-50 if chance.random() < 0.05 else chance.uniform(-7, 8))
        if chance.random() < 0.88:
            spread: Signal = (1 + chance.uniform(-0.8, 0.8) * np.array([1, -1])).astype(np.float32)
            voices: Signal = stem("lead", song) + stem("second", song) * spread * chance.uniform(0.3, 1)
            mix += shaped(voices, room(chance) * equaliser(chance, 4.5))
            pitches[:, 0] = pitch("sung-pitch", song)
        if chance.random() < 0.4:
            soloist: int = in_the_same_key()
            spread = (1 + chance.normal(0, 0.3) * np.array([1, -1])).astype(np.float32)
            loudness: float = decibels(chance.uniform(-9, 2) if pitches.any() else chance.uniform(-3, 6))
            mix += shaped(stem("solo", soloist) * spread, room(chance) * equaliser(chance, 3)) * loudness
            pitches[:, 1] = pitch("solo-pitch", soloist)
        mix += chance.normal(size=mix.shape).astype(np.float32) * decibels(chance.uniform(-60, -14))
        width: float = 0 if chance.random() < 0.5 else chance.uniform(0.4, 1.4)
        middle: Signal = mix.mean(axis=1, keepdims=True)
        return features((middle + width * (mix - middle)) * decibels(chance.uniform(-45, -15))), pitches
