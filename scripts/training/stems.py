"""Renders the singers, bands and soloists that training mixes. Usage: stems.py FOLDER voices|instruments"""

import sys
from pathlib import Path

import numpy as np
import playing
import singing

SONGS: int = 960
SONGS_AT_ONCE: int = 120


def render_voices(folder: Path) -> None:
    speakers: list[singing.Speaker] = singing.speakers()
    vocals = [[part.astype(np.float16) for part in singing.vocal(number, speakers)] for number in range(SONGS)]
    for name, parts in zip(["lead", "second", "sung-pitch"], zip(*vocals)):
        np.save(folder / name, np.stack(parts))


def render_instruments(folder: Path) -> None:
    for name, arrange in [("band", playing.band), ("solo", playing.solo)]:
        batches = [range(first, first + SONGS_AT_ONCE) for first in range(0, SONGS, SONGS_AT_ONCE)]
        sounds = [
            playing.play(list(map(arrange, batch)), seed).astype(np.float16) for seed, batch in enumerate(batches)
        ]
        np.save(folder / name, np.concatenate(sounds))
    np.save(folder / "solo-pitch", np.stack([playing.pitch_of(playing.solo(number)[0]) for number in range(SONGS)]))


if __name__ == "__main__":
    {"voices": render_voices, "instruments": render_instruments}[sys.argv[2]](Path(sys.argv[1]))
