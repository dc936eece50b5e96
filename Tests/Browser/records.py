"""Synthetic records, and a way to tell whether a sound is part of one."""

import math
import random
import subprocess
from array import array
from operator import mul

RATE = 16000
RAW = ["-f", "f32le", "-ar", RATE, "-ac", 1]


def ffmpeg(*arguments, given=None):
    command = ["ffmpeg", "-v", "error", *map(str, arguments)]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def save(samples, path, *options):
    ffmpeg(*RAW, "-i", "-", *options, path, given=samples.tobytes())
    return path


def song(seed, seconds=48):
    """A melody that never repeats, over two plucked parts."""
    chance = random.Random(seed)
    samples = array("f", bytes(4 * seconds * RATE))
    for lowest, loudness, decay in ((67, 0.25, 1), (52, 0.18, 6), (84, 0.1, 12)):
        start = 0
        while start < len(samples):
            length = min(chance.choice([4000, 6000, 8000]), len(samples) - start)
            step = 2 * math.pi * 440 * 2 ** ((lowest + chance.randrange(12) - 69) / 12) / RATE
            for index in range(length):
                level = loudness * min(1, index / 80, (length - index) / 80) * math.exp(-decay * index / RATE)
                samples[start + index] += level * (math.sin(step * index) + 0.4 * math.sin(2 * step * index))
            start += length
    return samples


def noise(seconds):
    chance = random.Random(0)
    return array("f", (chance.uniform(-0.02, 0.02) for _ in range(seconds * RATE)))


def decode(sound):
    return array("f", ffmpeg("-i", "-", *RAW, "-", given=sound))


def likeness(heard, record, start):
    """The correlation of a second of what was heard with the record from `start`, give or take a tenth of a second."""
    probe = heard[RATE : 2 * RATE : 7]
    middle = round((start + 1) * RATE)
    parts = (record[first : first + RATE : 7] for first in range(middle - RATE // 10, middle + RATE // 10))
    return max(sum(map(mul, probe, part)) / math.hypot(*probe) / math.hypot(*part) for part in parts)
