"""Reads and writes sound, and spoils it as a room, a loudspeaker or a poor singer would."""

import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

RATE: int = 16000
Sound = NDArray[np.float64]
RAW: list[str] = ["-f", "f64le", "-ac", "1", "-ar", str(RATE)]


def read(file: Path) -> Sound:
    return np.frombuffer(subprocess.check_output(["ffmpeg", "-nostdin", "-v", "quiet", "-i", file, *RAW, "-"]))


def write(file: Path, sound: Sound) -> Path:
    soundfile.write(file, 0.7 * sound / max(np.abs(sound).max(), 1e-9), RATE)
    return file


def filtered(sound: Sound, filters: str) -> Sound:
    command: list[str] = ["ffmpeg", "-v", "error", *RAW, "-i", "-", "-af", filters, *RAW, "-"]
    return np.frombuffer(subprocess.check_output(command, input=sound.tobytes()))


def altered(sound: Sound, pitch: float, tempo: float) -> Sound:
    """Both are ratios. When they are equal, the sound is only played at another speed."""
    stretch: str = "" if pitch == tempo else f",atempo={tempo / pitch}"
    return filtered(sound, f"asetrate={round(RATE * pitch)},aresample={RATE}{stretch}")


def mixed(sound: Sound, other: Sound, decibels: float) -> Sound:
    """With the other sound this much louder than the first."""
    return sound + np.resize(other, len(sound)) * float(sound.std() / other.std() * 10 ** (decibels / 20))


def pink_noise(length: int, chance: np.random.Generator) -> Sound:
    slope: Sound = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 100) ** -0.5
    return np.fft.irfft(slope * (chance.normal(size=len(slope)) + 1j * chance.normal(size=len(slope))), length)


def across_a_room(sound: Sound, chance: np.random.Generator) -> Sound:
    """A loudspeaker with no bass, and an echo as strong as the direct sound that dies away in 0.4 s."""
    tail: Sound = chance.normal(size=RATE * 2 // 5) * np.geomspace(1, 0.001, RATE * 2 // 5)
    size: int = len(sound) + len(tail)
    echo: Sound = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(tail / np.linalg.norm(tail), size), size)
    return filtered(sound + echo[: len(sound)], "highpass=400,highpass=400")


def tone(pitches: Sound, harmonics: list[float]) -> Sound:
    """Takes a MIDI pitch for each sample, with 0 for silence, and the strength of each harmonic."""
    turns: Sound = np.cumsum(440 * 2 ** ((pitches - 69) / 12) / RATE)
    wave: Sound = np.array(harmonics) @ np.sin(2 * np.pi * np.outer(np.arange(1, len(harmonics) + 1), turns))
    return wave * np.convolve(pitches > 0, np.hanning(200) / 100, "same")


def hummed(notes: list[dict[str, float]], chance: np.random.Generator) -> Sound:
    """Up to eight seconds, in a key and at a pace of its own, with each note somewhat out of tune and out of time."""
    key: float = chance.uniform(50, 62) - float(np.median([note["pitch"] for note in notes]))
    pace: float = chance.uniform(0.8, 1.25)
    pieces: list[Sound] = []
    for note, following in pairwise(notes):
        samples_a_second: float = RATE * pace * chance.lognormal(0, 0.15)
        piece: Sound = np.zeros(int((following["start"] - note["start"]) * samples_a_second))
        sounding: int = min(len(piece) - RATE // 40, int((note["length"] + 0.1) * samples_a_second))
        piece[: max(0, sounding)] = note["pitch"] + key + chance.normal(0, 0.4)
        pieces.append(piece)
    sound: Sound = tone(np.concatenate(pieces)[: 8 * RATE], [1, 0.4, 0.2, 0.1])
    return mixed(sound, pink_noise(len(sound), chance), -30)
