"""Tell the squares of a checked cloth from cards."""

import numpy as np

from vision.faces import quads
from vision.faces.quads import Floats
from vision.faces.view import View

RUNS_ON = 0.3
"""A side runs on past a corner if the change across it there is this share of its own."""
LEAST_LINE = 14.0
"""Levels. A smaller change is a table's grain."""

_PAST, _ASIDE = 0.1, 0.05
_ACROSS_LINES = [
    ((along, side - _ASIDE), (along, side + _ASIDE))
    for side in (0, 1)
    for along in (-_PAST, 0.5, 1 + _PAST)
]
_SPOTS = [spot for pair in _ACROSS_LINES for spot in pair]
ACROSS_SIDES = quads.weights(_SPOTS + [(v, u) for u, v in _SPOTS])
"""Pairs of points across each side: before its start, at its middle, and past its end."""


def is_check(view: View, quad: Floats) -> bool:
    """Whether its sides run on past its corners, as a cloth's lines do and a card's do not."""
    pairs = view.sample((ACROSS_SIDES @ quad)[None]).reshape(4, 3, 2, 3)
    changes = np.abs(pairs[:, :, 0] - pairs[:, :, 1]).max(axis=2)
    return bool((changes[:, ::2] > np.maximum(RUNS_ON * changes[:, 1:2], LEAST_LINE)).sum() >= 5)
