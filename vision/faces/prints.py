"""Find what is printed, for cards whose own outline is faint or broken.

That is the case on a white table, on a pile, and where cards touch.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces import quads
from vision.faces.outlines import SHORTEST_SIDE, fit_quads
from vision.faces.quads import Floats
from vision.faces.view import View

MOST_CONTOURS = 400
MOST_MARKS = 100
MOST_PATCHES = 60
"""The largest of each are tried, so that a busy cloth cannot slow the search without limit."""
SMALLEST_MARK = 0.6 * SHORTEST_SIDE
"""Pixels along its longer side."""
THINNEST_MARK = 0.2
"""Its width over its length. Anything thinner is a scratch, or a piece of a card's edge."""
HALO = 2.5
"""Pixels outside a mark at which its stock is sampled."""
PLAIN_STOCK = 0.26
"""Two thirds of the stock round a mark lies in a range this wide, as a share of its whiteness."""
DIMMEST_STOCK = 0.35
"""Of the picture's white."""
SAME_CARD = 0.8
"""Marks of a size whose centres are nearer than this share of their length are on one card."""
SAME_SIZE = 0.7
"""The least ratio of their lengths, and of their widths."""

_TURNS = np.arange(24) * 2 * np.pi / 24
_WAYS = np.stack([np.cos(_TURNS), np.sin(_TURNS)]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Mark:
    """Something printed, or several such things side by side."""

    hull: Floats
    centre: tuple[float, float]
    length: float
    width: float
    parts: tuple["Mark", ...] = ()

    @classmethod
    def of(cls, contour: MatLike, parts: tuple["Mark", ...] = ()) -> "Mark":
        hull = cv2.convexHull(contour).reshape(-1, 2).astype(np.float32)
        (x, y), size, _ = cv2.minAreaRect(hull)
        return cls(hull, (x, y), max(size), min(size), parts)


def marks_on_stock(view: View, contours: Sequence[MatLike], shortest: float = 0) -> list[Mark]:
    """The marks, and rows of like marks, that have plain pale stock round them. Largest first."""
    largest = sorted(contours, key=cv2.contourArea, reverse=True)[:MOST_CONTOURS]
    singles = [
        mark
        for mark in map(Mark.of, largest)
        if mark.length >= max(SMALLEST_MARK, shortest) and mark.width > THINNEST_MARK * mark.length
    ]
    if not singles:
        return []
    marks = sorted(_rows(singles) + singles, key=lambda mark: -mark.length * mark.width)
    furthest = np.stack([mark.hull[(mark.hull @ _WAYS).argmax(axis=0)] for mark in marks])
    halos = np.sort(view.sample(furthest + _WAYS.T * np.float32(HALO), view.whiteness), axis=1)
    low, middle, high = halos[:, [4, 12, -4]].T
    plain = (high - low < PLAIN_STOCK * middle) & (middle > DIMMEST_STOCK * view.white_level)
    kept = [marks[index] for index in np.flatnonzero(plain)]
    return _distinct(_whole(kept))[:MOST_MARKS]


def _whole(marks: list[Mark]) -> list[Mark]:
    """Without the members of rows. Their neighbours' edges would pass for a small card's."""
    members: set[Mark] = set()
    kept = []
    for mark in marks:
        if mark not in members and not (mark.parts and members.issuperset(mark.parts)):
            kept.append(mark)
            members.update(mark.parts)
    return kept


def _comparisons(marks: list[Mark]) -> tuple[Floats, np.ndarray]:
    """For each pair: their distance as a share of the first's length, and if they are of a size."""
    rows = np.array([(*mark.centre, mark.length, mark.width) for mark in marks], np.float32)
    x, y, length, width = np.ascontiguousarray(rows.reshape(-1, 4).T)
    apart = np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2) / length[:, None]
    no_smaller = (length > SAME_SIZE * length[:, None]) & (width > SAME_SIZE * width[:, None])
    return apart, no_smaller & no_smaller.T


def _rows(marks: list[Mark]) -> list[Mark]:
    """Each mark joined with the like marks beside it."""
    apart, alike = _comparisons(marks)
    near = alike & (apart < SAME_CARD)
    beside = np.flatnonzero((near & (apart > SAME_CARD / 4)).any(axis=1))
    rows = {tuple(np.flatnonzero(near[index]).tolist()) for index in beside}
    groups = [tuple(marks[index] for index in row) for row in sorted(rows)]
    return [Mark.of(np.concatenate([mark.hull for mark in group]), group) for group in groups]


def _distinct(marks: list[Mark]) -> list[Mark]:
    """Without those that an earlier one repeats, since several masks show each mark."""
    apart, alike = _comparisons(marks)
    repeated = np.triu(alike & (apart < 0.08), 1).any(axis=0)
    return [marks[index] for index in np.flatnonzero(~repeated)]


def joined_patches(patches: Sequence[MatLike]) -> Floats:
    """Outlines round pairs of like patches, for a panel that a white oval or band cuts in two."""
    guesses = fit_quads(list(_pairs(sorted(patches, key=cv2.contourArea)[-MOST_PATCHES:])))
    return guesses[quads.areas(guesses) > 2 * SHORTEST_SIDE**2]


def _pairs(patches: Sequence[MatLike]) -> Iterator[MatLike]:
    sized = [(patch, cv2.contourArea(patch), cv2.minEnclosingCircle(patch)) for patch in patches]
    for (a, area, (centre, radius)), (b, other_area, (other, _)) in combinations(sized, 2):
        if other_area < 1.5 * area and 0.3 * radius < math.dist(centre, other) < 1.7 * radius:
            hull = cv2.convexHull(np.concatenate([a, b]))
            if area + other_area > 0.25 * cv2.contourArea(hull):
                yield hull
