"""Trains the index's network to map a snippet and its sung copy to nearby codes. Usage: train_index.py WEIGHTS"""

import base64
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from composing import Chance, Signal
from snippets import INPUTS, pairs

WIDTHS: list[int] = [INPUTS, 256, 128, 32]
CELLS: int = 4096
STEPS: int = 3000
BATCH: int = 768
TEMPERATURE: float = 0.08


def unit(vectors: Signal) -> Signal:
    scaled: Signal = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled


def forward(layers: list[Signal], batch: Signal) -> list[Signal]:
    """The input and each layer's output. A layer's last row is its biases."""
    values: list[Signal] = [batch]
    for layer in layers:
        output: Signal = values[-1] @ layer[:-1] + layer[-1]
        values.append(output if layer is layers[-1] else np.maximum(output, 0))
    return values


def gradients(layers: list[Signal], references: Signal, queries: Signal) -> tuple[float, list[Signal]]:
    """Of the cross-entropy of picking each query's own reference out of the batch."""
    values: list[Signal] = forward(layers, np.concatenate([references, queries]))
    codes: Signal = unit(values[-1])
    chances: Signal = np.exp(codes[BATCH:] @ codes[:BATCH].T / TEMPERATURE)
    chances /= chances.sum(axis=1, keepdims=True)
    loss: float = float(-np.log(chances.diagonal()).mean())
    chances[np.diag_indices(BATCH)] -= 1
    slope: Signal = np.concatenate([chances.T @ codes[BATCH:], chances @ codes[:BATCH]])
    slope -= codes * (slope * codes).sum(axis=1, keepdims=True)
    slope /= np.linalg.norm(values[-1], axis=1, keepdims=True)
    slopes: list[Signal] = []
    for layer, read in zip(layers[::-1], values[-2::-1]):
        slopes.insert(0, np.vstack([read.T @ slope, slope.sum(axis=0)]))
        slope = slope @ layer[:-1].T * (read > 0)
    return loss, slopes


def train(chance: Chance) -> list[Signal]:
    """By Adam, with a rate that falls to nothing."""
    layers: list[Signal] = [
        chance.normal(0, (1 / before) ** 0.5, (before + 1, after)).astype(np.float32)
        for before, after in pairwise(WIDTHS)
    ]
    means: list[Signal] = [np.zeros_like(layer) for layer in layers]
    squares: list[Signal] = [np.zeros_like(layer) for layer in layers]
    for step in range(1, STEPS + 1):
        loss, slopes = gradients(layers, *pairs(chance, BATCH, tempos=4))
        rate: float = 6e-3 * min(step / 200, 1 - step / STEPS)
        for layer, slope, mean, square in zip(layers, slopes, means, squares):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-8) + 0.05 * layer)
        if step % 500 == 0:
            print(f"step {step} of {STEPS}: loss {loss:.3f}", flush=True)
    return layers


def centres(layers: list[Signal], chance: Chance) -> Signal:
    """Spherical k-means on fresh references, as one more layer: a code's cell is its largest output."""

    def sample(count: int) -> Signal:
        return unit(forward(layers, pairs(chance, count, tempos=count)[0])[-1])

    found: Signal = sample(CELLS)
    for _ in range(10):
        sums: Signal = found.copy()
        for _ in range(20):
            codes: Signal = sample(CELLS)
            np.add.at(sums, (codes @ found.T).argmax(axis=1), codes)
        found = unit(sums)
    return np.vstack([found.T, np.zeros(CELLS, np.float32)])


def text(layers: list[Signal]) -> str:
    """A line for each layer: its width, its scale, and its rows as signed bytes in base 64."""
    lines: list[str] = []
    for layer in layers:
        scale: float = float(abs(layer).max() / 127)
        rows: str = base64.b64encode(np.round(layer / scale).astype(np.int8).tobytes()).decode()
        lines.append(f"{layer.shape[1]} {scale:.6g} {rows}\n")
    return "".join(lines)


if __name__ == "__main__":
    seeded: Chance = np.random.default_rng(9)
    network: list[Signal] = train(seeded)
    Path(sys.argv[1]).write_text(text([*network, centres(network, seeded)]))
