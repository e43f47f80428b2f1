"""Pick a card's mark out of all the ink on it, and measure it."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces.look import (
    ramp,
    share_of,
)

SOLID_SHARE = 0.04
"""A mark is solid if this share of the card lies well inside its ink."""
RIM = 0.13
"""Share of the card's side. Print whose middle lies this near a side is no part of the mark."""
CORNER = 0.25
"""Likewise near two sides, where cards have pips."""
SMALLEST_DOT, LONGEST_DOT = 8, 1.7
"""Pixels across, and length over width. Anything else is no dot, and is not measured."""
LEAST_EXTENT = 0.2
"""A mark spans at least this share of the card's length or width."""

# Each pair runs from what real cards show to what makes a card untrustworthy by itself.
OFF_CENTRE = (0.05, 0.15)
"""How far the mark is from the middle, as a share of the card's side."""
STRAY_INK = (0.05, 0.14)
"""The share of the card that is ink but no part of the mark."""
RIVAL_INK = (0.25, 0.6)
"""Ink that stands clear beside a side, over the mark's own. A neighbouring card's mark does."""
INKED_RIM = (0.4, 0.65)
"""The share of a ring inside the card's edge that the mark fills. A panel fills most of it."""
GAP = (0.1, 0.17)
"""The widest gap across a mark, as a share of the card's side. Two touching cards leave more."""

SPECK = np.ones((3, 3), np.uint8)
THICK = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class Print:
    """The ink that makes up a mark."""

    mask: MatLike
    extent: float
    flaw: float


def central(inked: MatLike) -> Print | None:
    """The ink that belongs to the mark, without specks, corner pips and things at the rim."""
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(inked)
    height, width = inked.shape
    keep = np.zeros(256, np.uint8)
    stray, rival, boxes = 0, 0, []
    for piece, (x, y, wide, high, area) in enumerate(stats[1 : min(count, 256)].tolist(), 1):
        inward = [0.5 - abs((x + wide / 2) / width - 0.5), 0.5 - abs((y + high / 2) / height - 0.5)]
        if min(inward) < RIM or max(inward) < CORNER or area < 6:
            stray += area
            if min(x, y, width - x - wide, height - y - high) > 1 and max(inward) >= CORNER:
                rival += area
        else:
            keep[piece] = 255
            boxes.append((x / width, y / height, (x + wide) / width, (y + high) / height))
    if not boxes:
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
    extent = max(right - left, bottom - top)
    if extent < LEAST_EXTENT:
        return None
    off_centre = max(abs(left + right - 1), abs(top + bottom - 1)) / 2
    mask = cv2.LUT(pieces.astype(np.uint8), keep)
    flaw = math.hypot(
        ramp(off_centre, *OFF_CENTRE),
        ramp(stray / inked.size, *STRAY_INK),
        ramp(rival / cv2.countNonZero(mask), *RIVAL_INK),
        ramp(_at_rim(mask), *INKED_RIM),
        ramp(max(_gap(lefts, rights), _gap(tops, bottoms)), *GAP),
    )
    return Print(mask, extent, flaw)


def _gap(starts: tuple[float, ...], ends: tuple[float, ...]) -> float:
    reached, widest = min(starts), 0.0
    for start, end in sorted(zip(starts, ends, strict=True)):
        reached, widest = max(reached, end), max(widest, start - reached)
    return widest


def _at_rim(mask: MatLike) -> float:
    outer, inner = mask[3:-3, 3:-3], mask[6:-6, 6:-6]
    return (cv2.countNonZero(outer) - cv2.countNonZero(inner)) / (outer.size - inner.size)


def unroundness(mask: MatLike) -> float:
    """How far the largest piece strays from an ellipse, as a share of its radius."""
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    short, long = sorted(cv2.boundingRect(outline)[2:])
    if short < SMALLEST_DOT or long > LONGEST_DOT * short:
        return 1.0
    outline = outline[::2].copy()
    centre, axes, degrees = cv2.fitEllipse(outline)
    x, y = (outline.reshape(-1, 2) - centre).T
    turned = (x + 1j * y) * cmath.rect(1, -math.radians(degrees))
    radii = np.sort(np.hypot(turned.real / max(axes[0], 1), turned.imag / max(axes[1], 1)))
    return 2 * float(radii[-len(radii) // 10] - radii[len(radii) // 10])


def depth_of(ink: MatLike, mask: MatLike) -> float:
    """The strength of the ink well inside a solid mark, or 0 for lines."""
    middle = cv2.erode(mask, THICK)
    return cv2.mean(ink, middle)[0] / 255 if share_of(middle) > SOLID_SHARE else 0.0
