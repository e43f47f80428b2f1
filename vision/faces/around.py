"""Guess outlines from what is printed, for cards whose own outline is faint or broken.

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
from vision.faces.quads import Floats, Quad
from vision.faces.view import View

MOST_MARKS = 60
"""The largest are tried, so that a busy cloth cannot slow the search without limit."""
SMALLEST_MARK = 0.6 * SHORTEST_SIDE
"""Pixels along its longer side."""
HALO = 3.0
"""Pixels outside a mark at which its stock is sampled."""
PLAIN_STOCK = 0.13
"""Most of the stock round a mark is within this share of its middling whiteness."""
DIMMEST_STOCK = 0.3
"""Of the picture's white."""
SAME_CARD = 0.8
"""Marks of a size whose centres are nearer than this share of their length are on one card."""
RAYS, RAY_STEPS = 72, 64
RAY_REACH = 4.2
"""Mark radii. A small mark's card has its corners this far away."""
FAINTEST_STEP = 3.5
"""Levels. The least change along a ray that is taken for the card's edge."""
FEWEST_RAYS = 6
"""A side is seen if this many rays end on it. A whole short side stops about twelve."""
BARE_MARGIN = 1.4
"""A card's width over its mark's, where no side can be seen."""

_TURNS = np.arange(RAYS) * 2 * np.pi / RAYS
_WAYS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1).astype(np.float32)
_FEW_WAYS = _WAYS[::3]
_QUARTER = RAYS // 4


@dataclass(frozen=True, eq=False)
class Mark:
    """Something printed, or several such things side by side."""

    points: Floats
    centre: Floats
    length: float

    @classmethod
    def of(cls, contour: MatLike) -> "Mark":
        hull = cv2.convexHull(contour).reshape(-1, 2).astype(np.float32)
        centre, size, _ = cv2.minAreaRect(hull)
        return cls(hull, np.array(centre, np.float32), max(size))


def marks_on_stock(view: View, contours: Sequence[MatLike]) -> list[Mark]:
    """The contours that have plain pale stock all round them, grouped by card, largest first."""
    marks = [mark for mark in map(Mark.of, contours) if mark.length >= SMALLEST_MARK]
    if not marks:
        return []
    halos = np.stack([_halo(mark) for mark in marks])
    whiteness = np.sort(view.sample(halos).min(axis=2), axis=1)
    low, middle, high = whiteness[:, [4, len(_FEW_WAYS) // 2, -4]].T
    plain = (high - low < 2 * PLAIN_STOCK * middle) & (middle > DIMMEST_STOCK * view.white_level)
    kept = sorted((marks[index] for index in np.flatnonzero(plain)), key=lambda m: -m.length)
    return _grouped(kept[:MOST_MARKS])


def _halo(mark: Mark) -> Floats:
    furthest = (mark.points @ _FEW_WAYS.T).argmax(axis=0)
    halo: Floats = mark.points[furthest] + _FEW_WAYS * np.float32(HALO)
    return halo


def _grouped(marks: list[Mark]) -> list[Mark]:
    groups: list[list[Mark]] = []
    for mark in marks:
        near = [group for group in groups if any(_side_by_side(other, mark) for other in group)]
        groups = [group for group in groups if group not in near]
        groups.append([mark, *(other for group in near for other in group)])
    joined = [Mark.of(np.concatenate([mark.points for mark in group])) for group in groups]
    return sorted(joined, key=lambda mark: -mark.length)


def _side_by_side(larger: Mark, smaller: Mark) -> bool:
    share = SAME_CARD if smaller.length > 0.7 * larger.length else SAME_CARD / 2
    return math.dist(larger.centre, smaller.centre) < share * larger.length


def outlines_round(view: View, mark: Mark, aspects: Sequence[float]) -> Floats:
    """Rectangles through the first edges met on the way out from a mark, likeliest first."""
    extents = ((mark.points - mark.centre) @ _WAYS.T).max(axis=0)
    votes, distances = _lines(_ray_ends(view, mark, extents), extents)
    # Perspective turns a side by up to a ray's step from square.
    leans = np.stack([np.roll(votes, 1) - 0.5, votes, np.roll(votes, -1) - 0.5])
    scores = leans.max(axis=0) ** 2 + votes
    first = int(scores.reshape(4, _QUARTER).sum(axis=0).argmax())
    square = first + _QUARTER * np.arange(4)
    ways = (square + leans.argmax(axis=0)[square] - 1) % RAYS
    seen = votes[ways] >= FEWEST_RAYS
    if not seen.any():
        ways = (int((extents + np.roll(extents, RAYS // 2)).argmin()) + square - first) % RAYS
    normals = _WAYS[np.where(seen, ways, np.where(np.roll(seen, 2), square, ways))]
    reach = np.where(seen, distances[ways], np.nan).tolist()
    layouts = _layouts(reach, extents[ways].tolist(), aspects)
    guesses = quads.stack([_rectangle(mark.centre, normals, layout) for layout in layouts])
    return guesses[quads.card_shaped(guesses, SHORTEST_SIDE)]


def _ray_ends(view: View, mark: Mark, extents: Floats) -> Floats:
    """Where each ray that meets an edge does so, from the mark's centre."""
    radii = np.linspace(0, RAY_REACH * extents.max(), RAY_STEPS, dtype=np.float32)
    points = _WAYS[:, None] * radii[:, None]
    shade = cv2.blur(view.sample(points + mark.centre), (2, 1))
    change = np.abs(shade[:, 2:] - shade[:, :-2]).sum(axis=2) / 3
    facing = _WAYS @ _WAYS.T
    leaves = ((extents + HALO / 2 + radii[1]) / np.maximum(facing, 1e-3)).min(axis=1)
    outside = radii[1:-1] > leaves[:, None]
    near = change[outside & (radii[1:-1] < leaves[:, None] + 4 * radii[1])]
    noise = float(np.median(near)) if len(near) else 0.0
    edge = outside[:, :-1] & (change[:, :-1] > max(FAINTEST_STEP, 3.5 * noise))
    edge &= change[:, :-1] >= change[:, 1:]
    ended = np.flatnonzero(edge.any(axis=1))
    ends: Floats = points[ended, edge.argmax(axis=1)[ended] + 1]
    return ends


def _lines(ends: Floats, extents: Floats) -> tuple[Floats, Floats]:
    """For each direction, the most ray ends on one line square to it, and that line's distance."""
    step = RAY_REACH * float(extents.max()) / RAY_STEPS
    reach = _WAYS @ ends.T
    bins = np.where(reach > extents[:, None], np.minimum(reach / step, RAY_STEPS), 0).astype(int)
    flat = (bins + (RAY_STEPS + 1) * np.arange(RAYS)[:, None]).ravel()
    counts = np.bincount(flat, minlength=RAYS * (RAY_STEPS + 1)).reshape(RAYS, -1)[:, 1:]
    pairs = counts[:, 1:] + counts[:, :-1]
    distances = (pairs.argmax(axis=1) + 2) * step
    return pairs.max(axis=1).astype(np.float32), distances.astype(np.float32)


def _layouts(
    reach: list[float], extents: list[float], aspects: Sequence[float]
) -> list[tuple[float, ...]]:
    """Distances to all four sides. An unseen side mirrors its opposite, as marks are central."""
    halves = [[far for far in reach[axis::2] if not math.isnan(far)] for axis in (0, 1)]
    layouts: list[tuple[float, ...]] = []
    if all(len(seen) == 2 and max(seen) < 1.3 * min(seen) for seen in halves):
        return [tuple(reach)]
    if all(halves):
        layouts += [(pick(halves[0]), pick(halves[1])) * 2 for pick in (max, min)]
    known = int(len(halves[1]) > len(halves[0]))
    half = min(halves[known], default=BARE_MARGIN * max(extents[known::2]))
    for other in {half * aspect**power for aspect in aspects for power in (1, -1)}:
        if other > max(extents[1 - known :: 2]):
            layouts.append(((other, half) if known else (half, other)) * 2)
    return layouts


def _rectangle(centre: Floats, normals: Floats, reach: tuple[float, ...]) -> Quad:
    far = np.array(reach, np.float32)[:, None]
    after = normals[quads.NEXT]
    meeting = (far * after - far[quads.NEXT] * normals)[:, ::-1] * np.array([1, -1], np.float32)
    return centre + meeting / quads.cross(normals, after)[:, None]


def joined_patches(patches: Sequence[MatLike]) -> Floats:
    """Outlines round pairs of like patches, for a panel that a white oval or band cuts in two."""
    return fit_quads(list(_pairs(sorted(patches, key=cv2.contourArea)[-MOST_MARKS:])))


def _pairs(patches: Sequence[MatLike]) -> Iterator[MatLike]:
    sized = [(patch, cv2.contourArea(patch), cv2.minEnclosingCircle(patch)) for patch in patches]
    for (a, area, (centre, radius)), (b, other_area, (other, _)) in combinations(sized, 2):
        if other_area < 1.5 * area and 0.3 * radius < math.dist(centre, other) < 1.7 * radius:
            hull = cv2.convexHull(np.concatenate([a, b]))
            if area + other_area > 0.25 * cv2.contourArea(hull):
                yield hull
