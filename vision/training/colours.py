"""Trains the network that names colours: `python -m vision.training.colours`.

It sees only made-up cards, whose inks come from the real homes that the palette is fitted to.
`--without` leaves out a source's homes, to measure on its photos. The weights are saved for NumPy,
and `python -m vision.training.colours_onnx` alone writes them again as the ONNX file.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax

from vision.grid.arrays import Reals
from vision.grid.network import ROUNDS, STRAY, TRAINED, forward, inputs
from vision.training.colour_samples import Dealer
from vision.training.colours_onnx import export
from vision.training.homes import homes

BATCH, STEPS, RATE = 256, 60_000, 0.006
NODE, EDGE, HIDDEN = 48, 24, 96


def dealer(without: list[str], seed: int = 0) -> Dealer:
    """A source with many homes is drawn more often, but not in proportion."""
    known = [home for home in homes() if home.source not in without and home.colours() is not None]
    sizes = Counter(home.source for home in known)
    shares = np.array([sizes[home.source] ** -0.5 for home in known])
    return Dealer(np.array([home.colours() for home in known]), shares / shares.sum(), seed, BATCH)


def first_weights(sample: tuple[Reals, ...]) -> dict[str, Reals]:
    """The first row of each layer is its bias."""
    cells, labels, pairs, matches = (part.shape[-1] for part in sample)
    shapes = {
        "cells": (cells, NODE),
        "labels": (labels, NODE),
        "pairs": (pairs, EDGE),
        "matches": (matches, EDGE),
        "cell": (NODE, HIDDEN),
        "cell out": (HIDDEN, NODE),
        "verdict own": (NODE, EDGE),
        "verdict other": (NODE, EDGE),
        "score": (EDGE, 1),
        "guess": (NODE, STRAY),
        "stray": (NODE, 1),
    }
    for turn in range(ROUNDS):
        for name in ("peers", "fits"):
            shapes |= {f"{name} {turn} {end}": (NODE, EDGE) for end in ("own", "other")}
        shapes[f"cell {turn}"] = (NODE + 2 * EDGE, HIDDEN)
        shapes[f"cell {turn} out"] = (HIDDEN, NODE)
        shapes[f"label {turn}"] = (EDGE, NODE)
    rng = np.random.default_rng(0)
    return {
        name: rng.normal(0, 0.5 / ins**0.5, (1 + ins, outs)).astype(np.float32)
        for name, (ins, outs) in shapes.items()
    }


def train(cards: Dealer, steps: int) -> dict[str, Reals]:
    weights = first_weights(inputs(cards.deal()[0]))
    rate = optax.linear_onecycle_schedule(steps, RATE, 0.02, 0.95, 25, 100)
    optimiser = optax.contrib.muon(rate, weight_decay=0.01)
    state = optimiser.init(weights)

    def loss_of(weights: Any, features: Any, labels: Any) -> Any:
        chances = forward(jax.numpy, weights, *features)
        return -(chances * jax.nn.one_hot(labels, STRAY + 1)).sum(axis=-1).mean()

    def improve(weights: Any, state: Any, features: Any, labels: Any) -> Any:
        loss, slopes = jax.value_and_grad(loss_of)(weights, features, labels)
        updates, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, updates), state, loss

    losses, compiled = [], jax.jit(improve)
    for step in range(1, steps + 1):
        clues, labels = cards.deal()
        weights, state, loss = compiled(weights, state, inputs(clues), labels)
        losses.append(float(loss))
        if step % 250 == 0:
            print(f"{step:6} of {steps}: loss {np.mean(losses[-250:]):.4f}", flush=True)
    return {name: np.asarray(layer, np.float16) for name, layer in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", nargs="*", default=[], metavar="SOURCE")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--out", type=Path, default=TRAINED)
    options = parser.parse_args()
    np.savez(options.out, allow_pickle=False, **train(dealer(options.without), options.steps))
    if options.out == TRAINED:
        export()
    print(f"Wrote {options.out}")


if __name__ == "__main__":
    main()
