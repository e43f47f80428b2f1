"""Move guessed outlines on to the edges near them, and say how much of each side is there."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.faces import quads
from vision.faces.outlines import SHORTEST_SIDE
from vision.faces.quads import PREVIOUS, Floats, Quad
from vision.faces.view import View

STATIONS = 12
"""Places along each side where the edge is looked for."""
ALONG = np.linspace(0.12, 0.88, STATIONS, dtype=np.float32)
"""Where they are, as shares of the side. The ends are left out, since corners are rounded."""
REACH = 4
"""Steps to either side of the guess."""
STEP_SHARE = 0.016
"""One step, as a share of the card's size."""
LEAST_STEP = 0.7
"""Pixels. Finer steps only interpolate."""
CLEAR_EDGE = 16.0
"""Levels across two steps. Such an edge counts whichever side is lighter."""
FAINT_EDGE = 3.0
"""Levels. Such an edge counts if it runs the same way as the rest of its side."""
OVER_GRAIN = 2.5
"""An edge is this many times the calmer changes near it, or else it is only a table's grain."""
ONLY_MIDDLE = 0.4
"""What is left of a side that is seen at neither end. It may be the flank of a mark or a mug."""
FULL_EDGE = 60.0
"""Levels. A stronger edge pulls no harder, so that a bold pattern cannot drag a side away."""


def _lines() -> tuple[Floats, np.ndarray, Floats]:
    """Each line that a side may move to: its ends, its step at each station, and their mask."""
    shifts = range(-REACH, REACH + 1)
    ends = np.array([(a, b) for a in shifts for b in shifts], np.float32)
    steps = np.rint(ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * ALONG).astype(int) + REACH
    mask = np.eye(2 * REACH + 1, dtype=np.float32)[steps].reshape(len(ends), -1)
    # Of two equal edges, the one nearer the guess wins.
    return ends, steps, (mask * (1 - 0.025 * np.abs(ends).sum(axis=1, keepdims=True))).T


LINE_ENDS, LINE_STEPS, LINE_MASKS = _lines()
NEIGHBOURS = sum(np.eye(STATIONS, k=shift, dtype=np.float32) for shift in (-1, 0, 1))
NEIGHBOURS /= np.sum(NEIGHBOURS, axis=0)
"""Averages each station with those beside it."""
OFFSETS = np.arange(-REACH - 1, REACH + 2, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Outline:
    """Where a card may lie."""

    quad: Quad
    seen: tuple[float, ...]
    """The share of each side along which there is an edge, least first."""

    @cached_property
    def support(self) -> float:
        return sum(self.seen) / 4

    @cached_property
    def area(self) -> float:
        return float(cv2.contourArea(self.quad))

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.quad.sum(axis=0) / 4, np.float32)

    def share_in(self, other: "Outline") -> float:
        """How much of this outline lies within the other."""
        (x, y), (other_x, other_y) = self.centre.tolist(), other.centre.tolist()
        if (x - other_x) ** 2 + (y - other_y) ** 2 > 1.5 * (self.area + other.area):
            return 0.0
        return quads.shared_area(self.quad, other.quad) / self.area


def overlap(a: Outline, b: Outline) -> float:
    """The share of the smaller outline that lies in the larger."""
    return a.share_in(b) if a.area < b.area else b.share_in(a)


def snap(view: View, guesses: Floats, least_support: float) -> list[Outline]:
    """The guesses that are card-shaped and well seen once each side lies on its best edge."""
    guesses = guesses[~view.cuts(guesses)]
    if not len(guesses):
        return []
    vectors = quads.sides(guesses)
    steps = np.maximum(LEAST_STEP, STEP_SHARE * np.sqrt(quads.areas(guesses)))
    outward = vectors[..., ::-1] * np.array([1, -1], np.float32)
    outward *= (steps[:, None] / quads.lengths(vectors))[..., None]
    slopes = _slopes(view, guesses, vectors, outward)
    strength = np.abs(slopes)
    strongest = np.maximum(np.maximum(strength[..., 0], strength[..., 1]), strength[..., 2])
    pull = np.sqrt(np.minimum(strongest, FULL_EDGE))
    best = (pull.reshape(len(pull), -1) @ LINE_MASKS).argmax(axis=1)
    on_line = slopes[np.arange(len(best))[:, None], np.arange(STATIONS), LINE_STEPS[best]]
    seen = np.sort(_seen(on_line, _grain(strongest)).reshape(-1, 4), axis=1)
    ends = LINE_ENDS[best].reshape(-1, 4, 2)
    starts = guesses + outward * ends[..., :1]
    moved = _corners(starts, vectors + outward * (ends[..., 1:] - ends[..., :1]))
    kept = np.flatnonzero(
        quads.card_shaped(moved, SHORTEST_SIDE) & (seen.mean(axis=1) >= least_support)
    )
    return [Outline(moved[index], tuple(seen[index].tolist())) for index in kept]


def _slopes(view: View, guesses: Floats, vectors: Floats, outward: Floats) -> Floats:
    """The change of colour across each side: side × station × step × channel."""
    along = np.repeat(ALONG, len(OFFSETS))
    basis = np.stack([np.ones_like(along), along, np.tile(OFFSETS, STATIONS)], axis=1)
    frames = np.stack([guesses, vectors, outward], axis=2).reshape(-1, 3, 2)
    colours = view.sample(basis @ frames).reshape(-1, STATIONS, len(OFFSETS), 3)
    return colours[:, :, 2:] - colours[:, :, :-2]


def _grain(strongest: Floats) -> Floats:
    """The lower quartile of the changes about each side, which its edges do not raise."""
    changes = strongest.reshape(len(strongest), -1)
    rank = changes.shape[1] // 4
    return np.partition(changes, rank, axis=1)[:, rank : rank + 1]


def _seen(slopes: Floats, grain: Floats) -> Floats:
    usual = np.clip(slopes, -CLEAR_EDGE, CLEAR_EDGE).sum(axis=1, keepdims=True)
    usual /= np.abs(usual).sum(axis=2, keepdims=True) + 1e-6
    least = np.clip(OVER_GRAIN * grain, FAINT_EDGE, CLEAR_EDGE)
    along = (slopes * usual).sum(axis=2)
    faint = np.minimum(along, 2 * least) @ NEIGHBOURS > least
    clear = np.abs(slopes).max(axis=2) > np.clip(3 * OVER_GRAIN * grain, CLEAR_EDGE, 2 * CLEAR_EDGE)
    at_an_end = (clear | (along > least))[:, [0, -1]].any(axis=1)
    share: Floats = (faint | clear).mean(axis=1) * np.where(at_an_end, 1, ONLY_MIDDLE)
    return share


def _corners(starts: Floats, vectors: Floats) -> Floats:
    """Where each side meets the one before it."""
    before = vectors[:, PREVIOUS]
    along = quads.cross(starts[:, PREVIOUS] - starts, before) / quads.cross(vectors, before)
    return starts + vectors * along[..., None]
