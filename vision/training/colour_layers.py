"""The colour network's layers. Each cell and each label is a node.

Cells compare themselves with one another and with what is known of each label, a few times over.
"""

from typing import Any

import numpy as np

from vision.grid.arrays import Reals
from vision.grid.network import Clues, Weights, inputs

ROUNDS = 4


def log_chances(weights: Weights, clues: Clues) -> Reals:
    """Card × cell × label."""
    found: Reals = forward(np, weights, *inputs(clues))
    return found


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
