"""Synthetic singers: synthetic speech, cut into syllables, which the WORLD vocoder stretches and tunes to a melody."""

import io
import subprocess
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyworld
import soundfile
import soxr
from composing import PITCH_RATE, RATE, SECONDS, Chance, Note, Signal, song, sung_melody
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks, lfilter

VOCODER_RATE: int = 16_000
FRAMES: int = SECONDS * PITCH_RATE
# Each was trained on recordings in the public domain.
PIPER_VOICES: dict[str, int] = {
    "en/en_US/john/medium/en_US-john-medium": 45,
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium": 35,
    "en/en_GB/cori/high/en_GB-cori-high": 16,
}
ESPEAK_VOICES: list[str] = ["en-us+m3", "cmn+f2", "es+m1", "de+f4"]
WORDS: str = """
    love you me my the a and night day oh yeah baby heart go now know never all away time way down light fire
    home alone dream feel real see be free cry why high sky rain again world girl boy run sun one more door
    before how low slow show blue true do to new moon soon stay say play hold cold old young long song wrong
    la na ah ooh woah hey remember forever together morning falling calling river over under water inside
    tomorrow yesterday little every nothing something just can't will we are is in on of with your her chance
"""


@dataclass
class Speaker:
    envelopes: Signal
    breathiness: Signal
    is_voiced: Signal
    # The first, loudest and last frame of each.
    syllables: list[tuple[int, int, int]]


def speakers() -> list[Speaker]:
    chance: Chance = np.random.default_rng(3)

    def sentences(count: int) -> str:
        return ". ".join(" ".join(chance.choice(WORDS.split(), 9)) for _ in range(count))

    found: list[Speaker] = []
    for name, count in PIPER_VOICES.items():
        hf_hub_download("rhasspy/piper-voices", f"{name}.onnx.json")
        voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{name}.onnx"))
        # Without noise, the same words give the same speech.
        manner = SynthesisConfig(length_scale=1.25, noise_scale=0, noise_w_scale=0)
        speech: Signal = np.concatenate([part.audio_float_array for part in voice.synthesize(sentences(count), manner)])
        found += [analyse(speech, voice.config.sample_rate)] * 4
    for name in ESPEAK_VOICES:
        command: list[str] = ["espeak-ng", "-v", name, "-s", "140", "--stdout", sentences(8)]
        found.append(analyse(*soundfile.read(io.BytesIO(subprocess.check_output(command)))))
    return found


def analyse(speech: Signal, rate: int) -> Speaker:
    samples = soxr.resample(speech, rate, VOCODER_RATE).astype(np.float64)
    pitch, envelopes, breathiness = pyworld.wav2world(samples, VOCODER_RATE)
    level: Signal = gaussian_filter1d(10 * np.log10(envelopes[:, 10:200].sum(axis=1) + 1e-9), 3)
    peaks: list[int] = [peak for peak in find_peaks(level, prominence=3, distance=20)[0] if pitch[peak] > 0]
    peaks = [peak for peak in peaks if level[peak] > np.quantile(level, 0.9) - 15 and breathiness[peak, 40] < 0.5]
    dips: list[int] = [left + int(level[left:right].argmin()) for left, right in pairwise(peaks)]
    syllables = [(max(a, peak - 28), peak, min(b, peak + 32)) for a, peak, b in zip(dips, peaks[1:], dips[1:])]
    return Speaker(envelopes, breathiness, (pitch > 0) & (breathiness[:, 20] < 0.9), syllables)


def wander(chance: Chance, frames: float) -> Signal:
    """Noise of about unit size that changes over this many frames."""
    noise: Signal = gaussian_filter1d(chance.normal(size=FRAMES), frames)
    return noise / np.float32(noise.std())


def spans(notes: list[Note], chance: Chance) -> list[tuple[int, int]]:
    lateness: Signal = wander(chance, 30) * chance.uniform(1, 5)

    def frame(seconds: float) -> int:
        return int(np.clip(seconds * PITCH_RATE + lateness[int(seconds * PITCH_RATE)], 0, FRAMES - 1))

    return [(frame(note.start), frame(note.start + note.length)) for note in notes]


def intonation(notes: list[Note], places: list[tuple[int, int]], chance: Chance) -> tuple[Signal, Signal]:
    """The pitch that a listener hears, and the one that sounds, which also has vibrato and tremor."""
    steps: Signal = np.full(FRAMES, notes[0].pitch, np.float32)
    vibrato: Signal = np.zeros(FRAMES, np.float32)
    looseness: float = chance.uniform(0.15, 1)
    depth: float = chance.choice([0, 0.15, 0.3, 0.5, 0.9])
    for note, (start, end) in zip(notes, places):
        frames = np.arange(end - start)
        steps[max(0, start - 4) :] = note.pitch + chance.normal(0, 0.3 * looseness)
        if chance.random() < 0.5 * looseness:
            steps[start:end] -= chance.uniform(0.5, 3) * np.exp(-frames / chance.uniform(5, 22))
        if chance.random() < 0.3 * looseness:
            steps[start:end] -= chance.uniform(-1, 3) * np.exp(-frames[::-1] / chance.uniform(4, 14))
        vibrato[start:end] = depth * np.clip((frames - chance.uniform(0, 60)) / 50, 0, 1)
    # A voice moves to a note like a damped spring, and may overshoot.
    decay: float = chance.uniform(0.72, 0.88)
    poles: list[float] = [1, -2 * decay * np.cos(chance.uniform(0.1, 0.25)), decay**2]
    heard: Signal = lfilter([sum(poles)], poles, steps - steps[0]) + steps[0] + 0.18 * looseness * wander(chance, 25)
    phase: Signal = np.cumsum(chance.uniform(4.5, 6.8) + 0.4 * wander(chance, 40)) * 2 * np.pi / PITCH_RATE
    tremor: Signal = looseness * (0.12 * wander(chance, 5) + 0.06 * wander(chance, 1.5))
    return heard, heard + gaussian_filter1d(vibrato, 4) * np.sin(phase) + tremor


def hertz(pitch: Signal) -> Signal:
    return 440 * np.exp2((pitch - 69) / 12)


def sing(notes: list[Note], speaker: Speaker, first_syllable: int, chance: Chance) -> tuple[Signal, Signal]:
    """The sound, and its pitch, which is 0 in rests."""
    places: list[tuple[int, int]] = spans(notes, chance)
    heard, sounding = intonation(notes, places, chance)
    syllables: list[tuple[int, int]] = []
    for start, end in places:
        is_slurred: bool = bool(syllables) and start - syllables[-1][1] < 2 and chance.random() < 0.22
        syllables.append((syllables.pop()[0] if is_slurred else start, end))
    source, gain = np.zeros(FRAMES), np.zeros(FRAMES)
    for number, (start, end) in enumerate(syllables):
        first, peak, last = speaker.syllables[(first_syllable + number) % len(speaker.syllables)]
        start = max(0, start - 6)
        # Consonants keep their pace, and the vowel takes the rest.
        vowel: tuple[float, float] = (peak - 0.3 * (peak - first), peak + 0.3 * (last - peak))
        pace: float = min(1, 0.6 * (end - start) / (last - first))
        marks: list[float] = [start, start + (vowel[0] - first) * pace, end - (last - vowel[1]) * pace, end]
        source[start:end] = np.interp(np.arange(start, end), marks, [first, *vowel, last])
        gain[start:end] = 10 ** chance.normal(0, 0.22) / speaker.envelopes[peak].sum() ** 0.85
    frames = source.round().astype(int)
    bins = np.arange(513)
    throat: float = np.exp(chance.normal(0.008 * (notes[0].pitch - 58), 0.08))
    warped = np.minimum(512, (bins / throat).round().astype(int))
    envelopes: Signal = gaussian_filter1d(speaker.envelopes[frames][:, warped], 1.5, axis=0)
    # Singing is brighter than speech, and steadier in loudness.
    brightness: Signal = (1 + bins / 25) ** chance.uniform(-0.6, 1.8)
    power: Signal = envelopes.sum(axis=1) * gain + 1e-9
    gain = gaussian_filter1d(gain * power ** -chance.uniform(0, 0.5), 2) * 10 ** (0.12 * wander(chance, 20))
    is_voiced: Signal = speaker.is_voiced[frames] * (source > 0)
    sound: Signal = pyworld.synthesize(
        (hertz(sounding) * is_voiced).astype(np.float64),
        np.ascontiguousarray(envelopes * brightness * gain[:, None] + 1e-14),
        np.ascontiguousarray(speaker.breathiness[frames] ** chance.uniform(0.55, 1.8)),
        VOCODER_RATE,
    )
    is_heard = gaussian_filter1d(is_voiced.astype(float), 3) > 0.4
    return soxr.resample(sound, VOCODER_RATE, RATE)[: SECONDS * RATE], heard * is_heard


def hum_or_whistle(notes: list[Note], is_whistled: bool, chance: Chance) -> tuple[Signal, Signal]:
    """A whistle sounds two octaves above its pitch, which is how it fits in the network's range."""
    places: list[tuple[int, int]] = spans(notes, chance)
    heard, sounding = intonation(notes, places, chance)
    gain: Signal = np.zeros(FRAMES, np.float32)
    for start, end in places:
        gain[start : end - int(chance.integers(0, 10))] = 10 ** chance.normal(0, 0.15)
    times = np.arange(SECONDS * RATE) * PITCH_RATE / RATE
    frequency = np.interp(times, np.arange(FRAMES), hertz(sounding + 24 * is_whistled))
    phase = np.cumsum(frequency) * 2 * np.pi / RATE
    slope: float = 6 if is_whistled else chance.uniform(1.2, 3)
    tone = sum(np.sin(n * phase) * (n * frequency < RATE / 2) * chance.uniform(0.4, 1) / n**slope for n in range(1, 9))
    return tone * np.interp(times, np.arange(FRAMES), gaussian_filter1d(gain, 3)), heard * (gain > 0)


def level(sound: Signal) -> Signal:
    return sound / np.float32(sound.std() + 1e-9)


def vocal(number: int, among: list[Speaker]) -> tuple[Signal, Signal, Signal]:
    """A song's lead singer, a second one who doubles or harmonises (or silence), and the lead's pitch."""
    chance: Chance = np.random.default_rng([4, number])
    notes: list[Note] = sung_melody(number)
    second: Signal = np.zeros(SECONDS * RATE, np.float32)
    if chance.random() < 0.07:
        sound, pitch = hum_or_whistle(notes, chance.random() < 0.5 and notes[0].pitch > 54, chance)
        return level(sound), second, pitch
    speaker: Speaker = among[chance.integers(len(among))]
    first_syllable: int = int(chance.integers(10_000))
    sound, pitch = sing(notes, speaker, first_syllable, chance)
    if chance.random() < 0.3:
        interval: int = int(chance.choice([0, 0, 0, 2, 2, -2, -3]))
        harmony = [Note(n.start, n.length, song(number).pitch(song(number).degree(n.pitch) + interval)) for n in notes]
        second = level(sing(harmony, speaker, first_syllable, chance)[0]) * np.float32(0.45 if interval else 0.8)
    return level(sound), second, pitch
