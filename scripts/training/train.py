"""Trains the network on one core, and writes its weights. Usage: train.py STEMS WEIGHTS"""

import sys
from pathlib import Path

import numpy as np
import torch
from composing import Chance
from mixing import Studio
from network import LOWEST_PITCH, PITCHES, Network
from torch import Tensor

STEPS: int = 4_000
BATCH: int = 6
# How much the voice and the solo instrument count.
IMPORTANCE: Tensor = torch.tensor([1, 0.25])


def targets(pitches: Tensor) -> Tensor:
    """The chance of each pitch, and last of none, that the network should give."""
    bands: Tensor = ((pitches - LOWEST_PITCH) * 3 + 1).clamp(0, PITCHES - 1)
    near: Tensor = torch.softmax(-((torch.arange(PITCHES)[:, None] - bands[:, :, None]) ** 2), dim=2)
    is_sounding: Tensor = (pitches > 0)[:, :, None]
    return torch.cat([near * is_sounding, ~is_sounding], dim=2)


def train(studio: Studio, weights: Path) -> None:
    torch.manual_seed(8)
    torch.set_num_threads(1)
    chance: Chance = np.random.default_rng(8)
    network: Network = Network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 6e-3, total_steps=STEPS, pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    losses: list[list[float]] = []
    for step in range(1, STEPS + 1):
        bands, pitches = (
            torch.from_numpy(np.stack(part)) for part in zip(*(studio.example(chance) for _ in range(BATCH)))
        )
        with torch.autocast("cpu", torch.bfloat16):
            odds: Tensor = network(bands)
        loss: Tensor = -(odds.float().log_softmax(dim=2) * targets(pitches)).sum(dim=2).mean(dim=(0, 1))
        optimiser.zero_grad()
        (loss * IMPORTANCE).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        losses.append(loss.tolist())
        if step % 100 == 0:
            print(f"step {step} of {STEPS}: loss {np.mean(losses[-100:], axis=0).round(3)}", flush=True)
            weights.write_text(network.eval().text())
            network.train()


if __name__ == "__main__":
    train(Studio(Path(sys.argv[1])), Path(sys.argv[2]))
