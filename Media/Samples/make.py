#!/usr/bin/env python3
"""Writes the synthetic sample whistles beside this script. Needs ffmpeg."""

import math
import random
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

RATE = 16000
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


@dataclass(frozen=True)
class Sample:
    file: str
    beats_per_minute: int
    notes: str  # Each is NAME or NAME:BEATS, such as F#6:0.5.
    genre: str
    encoding: str


SAMPLES = [
    Sample(
        "ode-to-joy.wav",
        132,
        "E6 E6 F6 G6 G6 F6 E6 D6 C6 C6 D6 E6 E6:1.5 D6:0.5 D6:2",
        "Classical",
        "-c:a pcm_s16le",
    ),
    Sample(
        "greensleeves.flac",
        160,
        "A5 C6:2 D6 E6:1.5 F6:0.5 E6 D6:2 B5 G5:1.5 A5:0.5 B5 C6:2 A5 A5:1.5 G#5:0.5 A5 B5:2 G#5 E5:2",
        "Folk",
        "-c:a flac",
    ),
    Sample(
        "frere-jacques.mp3",
        128,
        "D6 E6 F#6 D6 D6 E6 F#6 D6 F#6 G6 A6:2 F#6 G6 A6:2 A6:0.5 B6:0.5 A6:0.5 G6:0.5 F#6 D6",
        "Folk",
        "-c:a libmp3lame -b:a 32k",
    ),
    Sample(
        "when-the-saints.m4a",
        200,
        "C6 E6 F6 G6:5 C6 E6 F6 G6:5 C6 E6 F6 G6:2 E6:2 C6:2 E6:2 D6:4",
        "Jazz",
        "-c:a aac -b:a 32k",
    ),
    Sample(
        "amazing-grace.opus",
        108,
        "D6 G6:2 B6:0.5 G6:0.5 B6:2 A6 G6:2 E6 D6:2 D6 G6:2 B6:0.5 G6:0.5 B6:2 A6 D7:3",
        "Soul",
        "-c:a libopus -b:a 24k",
    ),
]


def midi_number(name: str) -> int:
    return 12 * (int(name[-1]) + 1) + SEMITONES[name[0]] + name.count("#")


def whistle(sample: Sample) -> bytes:
    """A near-pure tone that slides into each note, a little out of tune and time, with vibrato and breath."""
    chance = random.Random(sample.file)
    values: list[int] = []
    phase = 0.0
    pitch = float(midi_number(sample.notes.split()[0].partition(":")[0]))
    for note in sample.notes.split():
        name, _, beats = note.partition(":")
        seconds = float(beats or 1) * 60 / sample.beats_per_minute * chance.uniform(0.96, 1.04)
        target, level = midi_number(name) + chance.gauss(0, 0.12), chance.uniform(0.35, 0.6)
        for index in range(round(seconds * RATE)):
            time = index / RATE
            pitch += (target - pitch) / (0.015 * RATE)
            vibrato = 0.18 * min(1.0, time / 0.4) * math.sin(math.tau * 5.5 * time)
            phase += math.tau * 440 * 2 ** ((pitch + vibrato - 69) / 12) / RATE
            swell = max(0.0, min(1.0, time / 0.04, (seconds - 0.03 - time) / 0.08)) * math.exp(-0.5 * time)
            tone = math.sin(phase) + 0.02 * math.sin(2 * phase) + chance.gauss(0, 0.01)
            values.append(round(32767 * level * swell * tone))
    return struct.pack(f"<{len(values)}h", *values)


def main() -> None:
    for sample in SAMPLES:
        command = f"ffmpeg -v error -y -f s16le -ar {RATE} -ac 1 -i - {sample.encoding}".split()
        command += ["-metadata", f"genre={sample.genre}", "-metadata", "comment=Synthetic whistle"]
        command += ["-fflags", "+bitexact", "-flags", "+bitexact", str(Path(__file__).with_name(sample.file))]
        subprocess.run(command, input=whistle(sample), check=True)


if __name__ == "__main__":
    main()
