"""The network that finds a melody in a mix. Sources/WhistleMelody/Records computes the same, and must change with it."""

import numpy as np
import torch
from composing import RATE, Signal
from scipy.fft import rfft
from scipy.ndimage import uniform_filter1d
from torch import Tensor, nn
from torch.nn import functional

HOP: int = 250
WINDOW: int = 640
TRANSFORM: int = 1024
BINS: int = 448
# Bands are a third of a semitone apart. The lowest is an octave below the lowest pitch.
LOWEST_PITCH: int = 38
PITCHES: int = 144
BANDS: int = 246
# How many bands above the lowest each harmonic lies: 1/2, 1, 3/2, 2, 5/2, and the whole numbers from 3 to 13.
HARMONICS: list[int] = [0, 36, 57, 72, 84, 93, 108, 120, 129, 137, 144, 150, 156, 161, 165, 169]
NEARBY_FRAMES: int = 49
STRIDES: list[int] = [1, 2, 4, 8, 16]
FINE_CHANNELS: int = 16
CHANNELS: int = 32


def band_weights(least_width: float) -> Signal:
    centres = 440 * np.exp2((LOWEST_PITCH - 12 + (np.arange(BANDS) - 1) / 3 - 69) / 12) * TRANSFORM / RATE
    weights = np.maximum(0, 1 - abs(np.arange(BINS)[:, None] - centres) / np.maximum(least_width, centres * 0.02))
    normalised: Signal = (weights / weights.sum(axis=0)).astype(np.float32)
    return normalised


NARROW: Signal = band_weights(1)
WIDE: Signal = band_weights(12)
HANN: Signal = ((1 - np.cos(2 * np.pi * (np.arange(WINDOW) + 0.5) / WINDOW)) * 2 / WINDOW).astype(np.float32)


def features(stereo: Signal) -> Signal:
    """For each frame and band: its level, how far it stands above its past and its neighbours, and its width."""
    middle_and_side = np.stack([stereo[:, 0] + stereo[:, 1], stereo[:, 0] - stereo[:, 1]]) / 2
    padded = np.pad(middle_and_side.astype(np.float32), [(0, 0), ((WINDOW - HOP) // 2,) * 2])
    windows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW, axis=1)[:, ::HOP]
    spectra = abs(rfft(windows * HANN, TRANSFORM))[:, :, :BINS]
    middle, side = spectra @ NARROW
    usual = uniform_filter1d(middle, NEARBY_FRAMES, axis=0, mode="nearest")
    floor = 0.004 * usual.max(axis=1, keepdims=True) + 1e-6
    columns = [
        np.log(middle / floor + 1) / 3,
        np.log((middle + floor) / (usual + floor)),
        np.log((middle + floor) / (spectra[0] @ WIDE + floor)),
        2 * side / (middle + side + floor),
    ]
    return np.stack(columns, axis=-1).astype(np.float32)


def layer(inputs: int, outputs: int, frames: int = 1, pitches: int = 1, stride: int = 1) -> nn.Sequential:
    padding: tuple[int, int] = (frames // 2 * stride, pitches // 2)
    convolution = nn.Conv2d(inputs, outputs, (frames, pitches), padding=padding, dilation=(stride, 1), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class Block(nn.Module):
    """Looks at the strongest of all pitches and some frames each way, then a semitone each way."""

    def __init__(self, stride: int) -> None:
        super().__init__()
        self.overall = layer(CHANNELS, CHANNELS)
        self.in_time = layer(CHANNELS, CHANNELS, frames=3, stride=stride)
        self.in_pitch = layer(CHANNELS, CHANNELS, pitches=3)

    def forward(self, state: Tensor) -> Tensor:
        seen: Tensor = torch.relu(self.in_time(state) + self.overall(strongest(state)))
        return torch.relu(state + self.in_pitch(seen))


def strongest(state: Tensor) -> Tensor:
    return functional.max_pool2d(state, (1, state.shape[3]))


class Network(nn.Module):
    """For a voice and for a solo instrument, gives each frame's log odds of every pitch and, last, of none."""

    def __init__(self) -> None:
        super().__init__()
        self.harmonics = layer(4 * len(HARMONICS), FINE_CHANNELS)
        self.movement = layer(FINE_CHANNELS, FINE_CHANNELS, frames=3, pitches=3)
        self.semitones = layer(3 * FINE_CHANNELS, CHANNELS)
        self.register = nn.Parameter(torch.zeros(1, CHANNELS, 1, PITCHES // 3))
        self.blocks = nn.ModuleList(Block(stride) for stride in STRIDES)
        self.pitches = layer(CHANNELS, 6)
        self.silence = layer(CHANNELS, 2)

    def forward(self, bands: Tensor) -> Tensor:
        count, frames = bands.shape[:2]
        bands = functional.pad(bands, (0, 0, 0, HARMONICS[-1] + PITCHES - BANDS))
        stacked: Tensor = torch.cat([bands[:, :, shift : shift + PITCHES] for shift in HARMONICS], dim=3)
        fine: Tensor = torch.relu(self.movement(torch.relu(self.harmonics(stacked.permute(0, 3, 1, 2)))))
        folded: Tensor = fine.permute(0, 2, 3, 1).reshape(count, frames, PITCHES // 3, -1).permute(0, 3, 1, 2)
        state: Tensor = torch.relu(self.semitones(folded) + self.register)
        for block in self.blocks:
            state = block(state)
        pitches: Tensor = self.pitches(state).permute(0, 2, 3, 1).reshape(count, frames, PITCHES, 2)
        return 3 * torch.cat([pitches, self.silence(strongest(state)).permute(0, 2, 3, 1) + 1.5], dim=2)

    def text(self) -> str:
        """A line of numbers for the register, then for each layer's weights and its biases, in the order above."""
        arrays: list[Tensor] = [self.register[0, :, 0].T]
        for module in self.modules():
            if isinstance(module, nn.Sequential):
                fused = nn.utils.fuse_conv_bn_eval(module[0], module[1])
                weights, biases = fused.weight.permute(2, 3, 1, 0), fused.bias + 1.5 * (module is self.silence)
                scale: int = 3 if module in (self.pitches, self.silence) else 1
                # The kernel makes sixteen channels at a time.
                arrays += [functional.pad(scale * array, (0, -len(biases) % 16)) for array in (weights, biases)]
        return "".join(" ".join(f"{value:.4g}" for value in array.flatten().tolist()) + "\n" for array in arrays)
