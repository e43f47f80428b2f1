"""The geometry of cards' outlines, in pixels."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Region
from vision.finding.outline import outline_of as outline_of

Corners = NDArray[np.float32]
"""Four corners, clockwise."""

Size = tuple[int, int]


def side(outline: Corners) -> float:
    """The side of a square of the same area."""
    return max(1.0, float(np.sqrt(cv2.contourArea(outline))))


def grown(outline: Corners, scale: float) -> Corners:
    """One outline or a stack of them, each about its own middle."""
    middle = outline.sum(axis=-2, keepdims=True) / 4
    return np.asarray(middle + (outline - middle) * scale, np.float32)


def overlap(one: Corners, other: Corners) -> float:
    """The share of the smaller outline that lies within the larger."""
    area, _ = cv2.intersectConvexConvex(one, other)
    return area / min(side(one), side(other)) ** 2 if area > 0 else 0.0


def from_corner(outline: Corners, first: int) -> Corners:
    return outline[np.arange(first, first + 4) % 4]


def nearest_start(outline: Corners, to: Corners) -> int:
    """Which corner of `outline` answers to the first of `to`, if it has turned the least."""
    spokes, theirs = outline - outline.mean(axis=0), to - to.mean(axis=0)
    return max(range(4), key=lambda first: float((from_corner(spokes, first) * theirs).sum()))


def matched(outline: Corners, to: Corners) -> Corners:
    """`outline` from the answering corner, and as large as `to`.

    A reader may outline a card's edge in one frame and the panel printed on it in the next.
    """
    return grown(from_corner(outline, nearest_start(outline, to)), side(to) / side(outline))


def distance(one: Corners, other: Corners) -> float:
    """How far the corners are apart on average, in sides."""
    return float(np.linalg.norm(one - matched(other, one), axis=1).mean()) / side(one)


def region_of(outline: Corners, size: Size) -> Region:
    fractions = (outline / size).clip(0, 1)
    (left, top), (right, bottom) = fractions.min(axis=0).tolist(), fractions.max(axis=0).tolist()
    return left, top, right, bottom


def meet(one: Region, other: Region) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def hull(regions: Iterable[Region]) -> Region:
    lefts, tops, rights, bottoms = zip(*regions, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def area(region: Region) -> float:
    return (region[2] - region[0]) * (region[3] - region[1])
