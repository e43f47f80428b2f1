"""The band that is printed round a card. The finder may follow its inner edge."""

from dataclasses import replace

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.lengths import NOISE_FLOOR
from vision.finding.outline import Floats, Outline
from vision.finding.overlaps import shared

OUTWARDS = np.arange(0.03, 0.19, 0.01, dtype=np.float32)
"""Card widths from an outline: from clear of its own edge's blur, to beyond the widest border."""
PLAIN, OTHER = 0.1, 0.16
"""The most that a border's colour strays, and the least that the table's differs from it."""
NARROWEST = 2
"""Steps of `OUTWARDS`."""
FEWEST_SIDES = 2
"""Free ones, on which it lies beyond the outline. Along one, it may be a stripe of the cloth."""

_SIDES = np.eye(4, dtype=np.float32)
_ALONG = np.linspace(0.15, 0.85, 12, dtype=np.float32)[:, None, None]


def ring(picture: Picture, outline: Outline, outwards: float) -> Floats:
    """Place × side × channel, so many card widths out. Beyond the picture is black."""
    corners = _grown(outline, outwards) - np.float32(0.5)
    across, down = cv2.split(corners + _ALONG * (np.roll(corners, -1, axis=0) - corners))
    colours = cv2.remap(picture, across, down, cv2.INTER_LINEAR)
    return np.asarray(colours, np.float32)


def with_borders(picture: Picture, outlines: list[Outline]) -> list[Outline]:
    """The table between close cards is just like a border, so only their free sides can tell."""

    def is_free(one: Outline, side: Floats) -> bool:
        reach = Outline(_grown(one, OUTWARDS[-1] * side))
        return not any(shared(reach, other) for other in outlines if other is not one)

    return [_with_border(picture, one, [is_free(one, side) for side in _SIDES]) for one in outlines]


def _with_border(picture: Picture, outline: Outline, free: list[bool]) -> Outline:
    """Grown over a band of one colour, on each side that does not hold that band already."""
    depths = [-OUTWARDS[0], *OUTWARDS]
    rings = np.array([ring(picture, outline, each) for each in depths]) + NOISE_FLOOR
    # A shadow has the table's colour, so the level counts for nothing.
    tints = rings / rings.max(axis=3, keepdims=True)
    for colour in np.median(tints[1], axis=0):
        strays = abs(tints - colour).max(axis=3)
        held, *plain = np.percentile(strays, 80, axis=1) < PLAIN
        ends = strays[1:].mean(axis=1).max(axis=0) > OTHER
        beyond = np.all(plain[:NARROWEST], axis=0) & ends
        if (beyond | held).all() and beyond[free].sum() >= FEWEST_SIDES:
            widths = OUTWARDS[np.argmin(plain, axis=0)]
            growth = np.minimum(widths, np.median(widths[beyond & free])) * beyond
            return replace(outline, corners=_grown(outline, growth))
    return outline


def _grown(outline: Outline, outwards: float | Floats) -> Floats:
    """By so many card widths: all round, or on each side."""
    sides = np.roll(outline.corners, -1, axis=0) - outline.corners
    ways = sides / np.hypot(*sides.T)[:, None]
    reach = np.full(4, outwards)[:, None] * outline.width
    moves = np.roll(ways, 1, axis=0) * reach - ways * np.roll(reach, 1, axis=0)
    return np.asarray(outline.corners + moves, np.float32)
