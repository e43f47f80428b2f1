"""Knowing the gap between two cards, whose sides and the wood's grain make four good edges."""

from itertools import product

import numpy as np

from vision.card import Picture
from vision.finding.lengths import NOISE_FLOOR
from vision.finding.outline import Outline, grid_over, straighten

GRAIN = 0.22
"""The most that bare table strays from its usual colour, as a share of its level."""
STRIP = (14, 24)
"""Pixels across and along it. Fewer would blur away a thin mark."""

_PLACES = grid_over(np.array([-0.3, 0.18, 0.5, 0.82, 1.3])).reshape(5, 5, 4)
_THROUGH, _BESIDE = _PLACES[[0, 0, 4, 4], [1, 3, 3, 1]], _PLACES[2, [0, 4]]


def without_gaps(picture: Picture, outlines: list[Outline]) -> list[Outline]:
    """The table runs in at one end of a gap, and out at the other.

    So it seems to with a faint card of the table's own colour. None is dropped, then, unless one
    lies between two cards of another colour.
    """
    plain, proven = set(), False
    for outline, first in product(outlines, (0, 1)):
        corners = np.roll(outline.corners, first, axis=0)
        strip = straighten(picture, _THROUGH @ corners, STRIP)
        usual = np.median(strip, axis=(0, 1))
        grain = GRAIN * (usual.max() + NOISE_FLOOR)
        if abs(strip - usual).max() < grain:
            plain.add(outline)
            beside = [one for at in _BESIDE @ corners for one in outlines if one.holds(at)]
            apart = [np.median(abs(one.middle(picture, 16) - usual).max(axis=2)) for one in beside]
            proven |= len(apart) > 1 and min(apart) > grain / 2
    return [one for one in outlines if not (proven and one in plain)]
