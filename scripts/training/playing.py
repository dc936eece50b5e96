"""Synthetic bands and soloists: seeded arrangements, played by FluidSynth."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import mido
import numpy as np
import soundfile
import soxr
from composing import PITCH_RATE, RATE, SECONDS, Chance, Note, Signal, Song, melody, song, sung_melody

SOUND_FONTS: list[str] = ["/usr/share/sounds/sf2/FluidR3_GM.sf2", "/usr/share/sounds/sf3/MuseScore_General_Lite.sf3"]
# General MIDI's numbers.
GUITARS: list[int] = [24, 25, 25, 25, 26, 27, 27, 28, 29, 29, 30, 30, 30, 105]
KEYBOARDS: list[int] = [0, 0, 0, 1, 2, 4, 4, 5, 6, 7, 8, 11, 12, 16, 17, 18, 21, 45, 46, 80, 81]
PADS: list[int] = [16, 18, 19, 20, 44, 48, 48, 49, 49, 50, 51, 52, 61, 62, 88, 89, 90, 92, 95]
SOLOISTS: list[int] = [
    0,
    0,
    0,
    4,
    9,
    11,
    17,
    21,
    22,
    24,
    25,
    26,
    27,
    29,
    30,
    40,
    40,
    41,
    42,
    48,
    56,
    57,
    60,
    64,
    65,
    66,
]
SOLOISTS += [68, 71, 73, 75, 80, 81, 84, 107, 110]
DRUM_CHANNEL: int = 9
# Songs are played one after another, with this long for the echo of each to die.
SLOT_SECONDS: int = SECONDS + 1


@dataclass
class Part:
    program: int
    notes: list[Note]
    volume: float
    pan: float = 0
    is_drums: bool = False
    has_vibrato: bool = False


def pulses(of: Song, beats: float, density: float, chance: Chance) -> list[tuple[float, float]]:
    """The start and length of each stroke of a rhythm that repeats every bar."""
    bar: list[bool] = [step == 0 or chance.random() < density for step in range(int(4 / beats))]
    starts = [step * beats * of.beat for step in range(int(SECONDS / beats / of.beat) + 1) if bar[step % len(bar)]]
    return [(start, end - start) for start, end in zip(starts, [*starts[1:], SECONDS])]


def chords(of: Song, programs: list[int], chance: Chance) -> Part:
    lowest, count = int(chance.integers(40, 66)), int(chance.integers(3, 7))
    steps: list[int] = [[0, 2, 4], [0, 2, 4], [0, 4], [0, 2, 4, 6], [0, 1, 2, 4]][chance.integers(5)]
    is_broken: bool = programs is not PADS and chance.random() < 0.35
    held: float = chance.uniform(1, 3) if is_broken else chance.choice([0.5, 0.95, 0.95, 0.95])
    spread: float = chance.uniform(0.002, 0.015)
    beats: float = 4 if programs is PADS else chance.choice([0.25, 0.5, 0.5] if is_broken else [0.25, 0.5, 0.5, 1, 2])
    notes: list[Note] = []
    for start, length in pulses(of, beats, chance.uniform(0.4, 1.1), chance):
        pitches: list[int] = of.chord_pitches(start, lowest, count, steps)
        if is_broken:
            pitches = [pitches[chance.integers(count)]]
        notes += [Note(start + spread * place, length * held, pitch) for place, pitch in enumerate(pitches)]
    return Part(int(chance.choice(programs)), notes, chance.uniform(60, 110), chance.uniform(-1, 1))


def band(number: int) -> list[Part]:
    chance: Chance = np.random.default_rng([5, number])
    of: Song = song(number)
    families: list[list[int]] = [GUITARS, GUITARS, KEYBOARDS, KEYBOARDS, PADS]
    parts: list[Part] = [chords(of, families[chance.integers(5)], chance) for _ in range(chance.integers(1, 5))]
    if chance.random() < 0.8:
        notes: list[Note] = [
            Note(start, length * 0.9, of.chord_pitches(start, 28, 2, [chance.choice([0, 0, 0, 2, 4])])[start % 3 > 2])
            for start, length in pulses(of, 0.5, chance.random(), chance)
        ]
        parts.append(Part(int(chance.integers(32, 40)), notes, chance.uniform(80, 125)))
    if chance.random() < 0.75:
        drums: list[int] = [36, int(chance.choice([37, 38, 38, 40, 39])), int(chance.choice([42, 42, 46, 51, 54]))]
        drums += [int(drum) for drum in chance.integers(41, 82, chance.integers(0, 3))]
        notes = [
            Note(start, 0.1, drum)
            for drum, density in zip(drums, [0.35, 0.3, 1, 0.2, 0.1])
            for start, _ in pulses(of, chance.choice([0.25, 0.5, 0.5]), density, chance)
        ]
        parts.append(Part(int(chance.choice([0, 8, 16, 24, 25, 32])), notes, chance.uniform(75, 127), is_drums=True))
    if chance.random() < 0.12:
        parts.append(Part(int(chance.choice(KEYBOARDS)), sung_melody(number), chance.uniform(50, 90)))
    return parts


def solo(number: int) -> list[Part]:
    chance: Chance = np.random.default_rng([6, number])
    notes: list[Note] = melody(song(number), chance.uniform(56, 77), chance)
    return [Part(int(chance.choice(SOLOISTS)), notes, 100, has_vibrato=chance.random() < 0.4)]


def pitch_of(part: Part) -> Signal:
    pitch: Signal = np.zeros(SECONDS * PITCH_RATE, np.float32)
    for note in part.notes:
        pitch[int(note.start * PITCH_RATE) + 2 : int((note.start + note.length) * PITCH_RATE) + 2] = note.pitch
    return pitch


def midi_file(songs: list[list[Part]], chance: Chance) -> mido.MidiFile:
    events: list[tuple[float, mido.Message]] = []

    def add(seconds: float, kind: str, **fields: float) -> None:
        events.append((seconds, mido.Message(kind, **{name: int(value) for name, value in fields.items()})))

    for place, parts in enumerate(songs):
        origin: int = place * SLOT_SECONDS
        for index, part in enumerate(parts):
            channel: int = DRUM_CHANNEL if part.is_drums else index
            add(origin, "program_change", channel=channel, program=part.program)
            controls = {1: 60 * part.has_vibrato, 7: part.volume, 10: 64 + 63 * part.pan, 91: chance.uniform(0, 110)}
            for control, value in controls.items():
                add(origin, "control_change", channel=channel, control=control, value=value)
            force: float = chance.uniform(70, 110)
            for note in (note for note in part.notes if note.start < SECONDS - 0.05):
                start: float = origin + note.start + chance.uniform(0.002, 0.012)
                add(start, "note_on", channel=channel, note=note.pitch, velocity=force + chance.uniform(-15, 15))
                add(origin + min(SECONDS, note.start + note.length), "note_off", channel=channel, note=note.pitch)
            add(origin + SECONDS + 0.1, "control_change", channel=channel, control=120, value=0)
    add(len(songs) * SLOT_SECONDS, "note_off", note=0)
    events.sort(key=lambda event: event[0])
    ticks = np.diff([round(seconds * 1000) for seconds, _ in events], prepend=0)
    track = mido.MidiTrack(message.copy(time=int(wait)) for wait, (_, message) in zip(ticks, events))
    return mido.MidiFile(ticks_per_beat=500, tracks=[track])


def play(songs: list[list[Part]], seed: int) -> Signal:
    """Each song's samples, in stereo and at one loudness."""
    with tempfile.TemporaryDirectory() as folder:
        score, sound = Path(folder, "songs.mid"), Path(folder, "songs.wav")
        midi_file(songs, np.random.default_rng([7, seed])).save(score)
        options: list[str] = ["-niq", "-C0", "-r", "22050", "-O", "float", "-F", str(sound)]
        subprocess.run(["fluidsynth", *options, SOUND_FONTS[seed % 2], score], check=True)
        samples, rate = soundfile.read(sound, dtype="float32")
    slots = soxr.resample(samples, rate, RATE)[: len(songs) * SLOT_SECONDS * RATE].reshape(len(songs), -1, 2)
    clips: Signal = slots[:, : SECONDS * RATE]
    clips /= clips.std(axis=(1, 2), keepdims=True) + 1e-9
    return clips
