"""A small neural network that names the usual six colours.

Each cell and each label is a node. Cells compare themselves with one another and with what is
known of each label, a few times over. `python -m vision.training.colours` trains it.
"""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vision.finding.networks import load_network
from vision.grid.arrays import Flags, Reals
from vision.grid.lattice import PLACES
from vision.grid.palette import DARKEST, Swatches
from vision.labels import CELLS, COLOURS

TRAINED = Path(__file__).with_name("network.npz")
EXPORTED = TRAINED.with_suffix(".onnx")
INPUTS = ("cells", "labels", "pairs", "matches")
ROUNDS = 4
STRAY = len(COLOURS)
"""The label of a cell that is none of the colours: a finger, the table, or the card's edge."""
Weights = Mapping[str, Any]

_APART = np.abs(PLACES[:, None] - PLACES).astype(np.float32)
_CONTRAST = np.array([1.5, 1.5, 1.5, 4, 4, 4, 3, 3, 3], np.float32)
"""Scales the differences between two colours to about one."""


@dataclass(frozen=True)
class Clues:
    """What is known of some cards, one to a row. A colour that is not known is all zeros."""

    colours: Reals
    """Card × cell × channel."""
    sheen: Reals
    floors: Reals
    stock: Reals
    """The colour of white stock."""
    known: Reals
    """Card × label × 2 × channel: as it was taught, and as it looks on the table's other cards."""


def typical(cards: Sequence[Swatches]) -> Reals:
    """Each label's middle colour on these cards."""
    found = np.zeros((len(COLOURS), 3))
    if cards:
        colours = np.concatenate([card.colours for card in cards])
        labels = np.concatenate([card.labels for card in cards])
        for label in np.unique(labels[labels < len(COLOURS)]):
            found[label] = np.median(colours[labels == label], axis=0)
    return found


@functools.cache
def trained(path: Path = TRAINED) -> Weights:
    with np.load(path) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


def log_chances(weights: Weights, clues: Clues) -> Reals:
    """Card × cell × label."""
    found: Reals = forward(np, weights, *inputs(clues))
    return found


class ColourNetwork:
    """The shipped network, run by OpenCV. Other `weights` are run by NumPy, at half the speed."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights
        self._shipped = load_network(EXPORTED)

    def log_chances(self, clues: Clues) -> Reals:
        if self._weights:
            return log_chances(self._weights, clues)
        for name, values in zip(INPUTS, inputs(clues), strict=True):
            self._shipped.setInput(np.ascontiguousarray(values), name)
        return self._shipped.forward()


def _described(colours: Reals) -> Reals:
    """Log levels, levels beside the brightest, and the tint as x, y and length."""
    lifted = colours.astype(np.float32) + DARKEST
    shares = lifted / lifted.max(axis=-1, keepdims=True)
    blue, green, red = shares[..., :1], shares[..., 1:2], shares[..., 2:]
    x, y = red - (green + blue) / 2, 0.866 * (green - blue)
    return np.concatenate([np.log(lifted / 128), shares, x, y, np.hypot(x, y)], axis=-1)


def _contrasts(first: Reals, second: Reals) -> Reals:
    """How described colours differ, with the turn from one hue to the other."""
    apart = (first - second) * _CONTRAST
    turn = 5 * (first[..., 6:7] * second[..., 7:8] - first[..., 7:8] * second[..., 6:7])
    tint = np.abs(apart[..., 3:4]) + np.abs(apart[..., 4:5]) + np.abs(apart[..., 5:6])
    level = np.abs(apart[..., :1] + apart[..., 1:2] + apart[..., 2:3])
    return np.concatenate([apart, turn, 1 / (0.4 + tint), 1 / (0.4 + tint + level)], axis=-1)


def inputs(clues: Clues) -> tuple[Reals, Reals, Reals, Reals]:
    """Features of each cell, each label, each pair of cells, and each cell beside each label."""
    cards = len(clues.colours)
    own, known, stock = map(_described, (clues.colours, clues.known, clues.stock[:, None]))
    is_known: Flags = clues.known.max(axis=-1, keepdims=True) > 0
    brightest = own[..., :3].max(axis=1, keepdims=True)
    cells = [
        own,
        own[..., :3] - brightest,
        own[..., 6:8] / (own[..., 8:] + 0.05),
        clues.colours > 248,
        4 * clues.sheen[..., None],
        clues.floors[..., None] / 80,
        _contrasts(own, stock) * (clues.stock.max(axis=1) > 0)[:, None, None],
    ]
    labels = [
        np.broadcast_to(np.eye(len(COLOURS)), (cards, len(COLOURS), len(COLOURS))),
        (known * is_known).reshape(cards, len(COLOURS), -1),
        is_known.reshape(cards, len(COLOURS), -1),
    ]
    pairs = [
        _contrasts(own[:, :, None], own[:, None]),
        np.broadcast_to(_APART[..., None], (cards, CELLS, CELLS, 1)),
    ]
    matches = _contrasts(own[:, :, None, None], known[:, None]) * is_known[:, None]
    return (
        np.concatenate(cells, axis=-1, dtype=np.float32),
        np.concatenate(labels, axis=-1, dtype=np.float32),
        np.concatenate(pairs, axis=-1, dtype=np.float32),
        matches.reshape(cards, CELLS, len(COLOURS), -1),
    )


def forward(xp: Any, weights: Weights, cells: Any, labels: Any, pairs: Any, matches: Any) -> Any:
    """`xp` is NumPy, JAX's copy of it in training, or PyTorch to write the ONNX file."""

    def dense(name: str, values: Any) -> Any:
        return values @ weights[name][1:] + weights[name][0]

    def relu(values: Any) -> Any:
        return values.relu() if hasattr(values, "relu") else xp.maximum(values, 0)

    def met(name: str, edges: Any, cell: Any, other: Any) -> Any:
        mine, theirs = dense(f"{name} own", cell), dense(f"{name} other", other)
        return relu(edges + mine[:, :, None] + theirs[:, None])

    def step(name: str, *parts: Any) -> Any:
        hidden = relu(dense(name, xp.concatenate(parts, axis=-1)))
        return parts[0] + dense(f"{name} out", hidden)

    cell, label = step("cell", dense("cells", cells)), dense("labels", labels)
    pair, match = dense("pairs", pairs), dense("matches", matches)
    for turn in range(ROUNDS):
        peers = met(f"peers {turn}", pair, cell, cell).sum(axis=2) / 3
        fits = met(f"fits {turn}", match, cell, label)
        cell = step(f"cell {turn}", cell, peers, fits.sum(axis=2) / 3)
        label = label + dense(f"label {turn}", fits.sum(axis=1) / 3)
    scores = dense("score", met("verdict", match, cell, label))[..., 0] + dense("guess", cell)
    scores = xp.concatenate([scores, dense("stray", cell)], axis=-1)
    scores = scores - xp.amax(scores, axis=-1, keepdims=True)
    return scores - xp.log(xp.exp(scores).sum(axis=-1, keepdims=True))
