"""Find what is printed, for cards whose own outline is faint or broken.

That is the case on a white table, on a pile, and where cards touch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces.outlines import SHORTEST_SIDE, fit_quads
from vision.faces.quads import Floats
from vision.faces.view import View

MOST_CONTOURS = 400
MOST_MARKS = 120
MOST_PATCHES = 200
"""The largest of each are tried, so that a busy cloth cannot slow the search without limit."""
SMALLEST_MARK = 0.6 * SHORTEST_SIDE
"""Pixels along its longer side."""
THINNEST_MARK = 0.2
"""Its width over its length. Anything thinner is a scratch, or a piece of a card's edge."""
HALO = 3.0
"""Pixels outside a mark at which its stock is sampled."""
PLAIN_STOCK = 0.1
"""Of its whiteness. Two in three steps round a mark change less, even across a shadow."""
PLAIN_DARK = 5.0
"""Levels. The same on dark stock."""
DIMMEST_STOCK = 0.35
"""Of the picture's white."""
SAME_CARD = 0.8
"""Marks of a size whose centres are nearer than this share of their length are on one card."""
SAME_SIZE = 0.7
"""The least ratio of their lengths, and of their widths."""
CONCAVE = 0.85
"""What an oval leaves of a panel fills less than this share of its hull. A check fills more."""
SAME_PANEL = 1.0
"""Two such pieces have their centres within this share of their length."""
SAME_TINT = 0.06
"""And each channel's share of their colour differs by less than this."""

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


def marks_on_stock(
    view: View, contours: Sequence[MatLike], shortest: float = 0, on_dark: bool = True
) -> list[Mark]:
    """The marks, and rows of like marks, that have plain stock round them. Largest first."""
    boldest = sorted(contours, key=lambda one: -cv2.contourArea(one) * _solidity(one) ** 4)
    singles = [
        mark
        for mark in map(Mark.of, boldest[:MOST_CONTOURS])
        if mark.length >= max(SMALLEST_MARK, shortest) and mark.width > THINNEST_MARK * mark.length
    ]
    if not singles:
        return []
    marks = sorted(_rows(singles) + singles, key=lambda mark: -mark.length * mark.width)
    halos = view.sample(_halos(marks), view.whiteness)
    middle = np.sort(halos, axis=1)[:, 12]
    steps = np.sort(np.abs(halos - np.roll(halos, 1, axis=1)), axis=1)[:, 16]
    plain = steps < np.maximum(PLAIN_STOCK * middle, PLAIN_DARK)
    if not on_dark:
        plain &= middle > DIMMEST_STOCK * view.white_level
    kept = [marks[index] for index in np.flatnonzero(plain)]
    return _distinct(_whole(kept))[:MOST_MARKS]


def _halos(marks: list[Mark]) -> Floats:
    """Points just outside each mark: half beyond its corners, and half beside its sides."""
    centres = np.array([mark.centre for mark in marks], np.float32)[:, None]
    furthest = np.stack([mark.hull[(mark.hull @ _WAYS).argmax(axis=0)] for mark in marks]) - centres
    extents = (furthest * _WAYS.T).sum(axis=2)
    radii = (extents[:, None] / np.maximum(_WAYS.T[::2] @ _WAYS, 1e-3)).min(axis=2)
    furthest[:, ::2] = radii[..., None] * _WAYS.T[::2]
    halos: Floats = centres + furthest + _WAYS.T * np.float32(HALO)
    return halos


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


def joined_patches(view: View, patches: Sequence[MatLike]) -> Floats:
    """Outlines round like patches, for a panel that a white oval or band cuts in pieces."""
    largest = sorted(patches, key=cv2.contourArea, reverse=True)[:MOST_CONTOURS]
    pieces = [patch for patch in largest if _solidity(patch) < CONCAVE][:MOST_PATCHES]
    return fit_quads(list(_pairs(view, pieces)) if len(pieces) > 1 else [])


def _solidity(contour: MatLike) -> float:
    return cv2.contourArea(contour) / cv2.contourArea(cv2.convexHull(contour))


def _pairs(view: View, pieces: list[MatLike]) -> Iterator[MatLike]:
    marks = [Mark.of(piece) for piece in pieces]
    apart, _ = _comparisons(marks)
    alike = (apart > SAME_SIZE * apart.T) & (SAME_SIZE * apart < apart.T)
    rims = np.stack([piece[np.arange(16) * len(piece) // 16, 0] for piece in pieces])
    colours = view.sample(rims.astype(np.float32)).mean(axis=1) + 1
    tints = colours / colours.sum(axis=1, keepdims=True)
    for a, b in np.argwhere(np.triu(alike & (apart > 0.15) & (apart < SAME_PANEL), 1)):
        if np.abs(tints[a] - tints[b]).max() < SAME_TINT:
            yield cv2.convexHull(np.concatenate([pieces[a], pieces[b]]))
