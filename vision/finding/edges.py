"""Moving each side of an outline on to the edge that the picture shows beside it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture
from vision.finding.outline import Floats, Outline

DEPTHS = np.arange(-9, 19) / 80
"""Where an edge is sought, inwards, as shares of the card."""
INWARDS, OUTWARDS = 0.05, 0.035
"""The spread of the network's errors. A faint edge where it says beats a strong one further off."""
STEEPEST = 0.09
SAME_EDGE, FRINGE = 0.03, 0.0105
"""How far apart the lines along one edge may be, and how far from their middle a side may lie."""
FAINTEST, GRAIN = 6.0, 0.14
"""Levels of 255, and a share of the card's strongest edge. A smaller step is noise or grain."""
ALIKE = 0.35
"""Of the step from table to card. Colours that differ by less are the same."""

_PARTS, _SAMPLES = 6, 4
_ALONG = np.linspace(0.1, 0.9, _PARTS * _SAMPLES)
_UNIT = Outline.of_box(1, 1).corners
_STARTS, _WAYS = np.array([0, 1, 1 + 1j, 1j]), np.array([1, 1j, -1, -1j])
_SPOTS = _STARTS[:, None, None] + _WAYS[:, None, None] * np.add.outer(1j * DEPTHS, _ALONG)
_GRID = np.stack([_SPOTS.real, _SPOTS.imag], axis=-1).reshape(-1, len(_ALONG), 2).astype(np.float32)


def _lines() -> tuple[Floats, Floats, Floats]:
    """For each line that is tried: the depths of its ends, the samples on it, and its chance."""
    depths = DEPTHS[1:-1]
    ends = np.array([(a, b) for a in depths for b in depths if abs(a - b) <= STEEPEST])
    along = _ALONG.reshape(_PARTS, -1).mean(axis=1)
    passes = np.outer(ends[:, 0], 1 - along) + np.outer(ends[:, 1], along)
    shares = (1 - abs(passes[:, None] - depths[:, None]) / (DEPTHS[1] - DEPTHS[0])).clip(0) / _PARTS
    likely = 1 / (1 + ((ends / np.where(ends > 0, INWARDS, OUTWARDS)) ** 2).mean(axis=1))
    return ends, shares.reshape(len(ends), -1).T.astype(np.float32), likely


_ENDS, _SHARES, _LIKELY = _lines()
_NEAR = abs(_ENDS[:, None] - _ENDS).max(axis=2) < SAME_EDGE
_ASTRIDE = (DEPTHS.searchsorted(_ENDS.mean(axis=1))[:, None] + (-3, 3)).clip(0, len(DEPTHS) - 1)
"""For each line, the depths just outside it and just inside."""


def _best_lines(power: Floats) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """For each side: how surely each sample is of an edge, how plain each line is, and the best."""
    seen = (power / (power + max(FAINTEST**2, GRAIN**2 * power.mean(axis=2).max()))).reshape(4, -1)
    # That there is an edge at all counts for more than how strong it is.
    plain = (seen * power.reshape(4, -1) ** 0.15) @ _SHARES
    return np.asarray(seen, np.float32), plain, (plain * _LIKELY).argmax(axis=1)


def _beyond_a_gap(sides: cv2.typing.MatLike, lines: NDArray[np.intp]) -> int | None:
    """A side that has the table inside it and a card outside is the next card's edge."""
    colours = sides[np.arange(4)[:, None], _ASTRIDE[lines]].mean(axis=2)
    usual = (colours.sum(axis=0) - colours) / 3
    apart = abs(colours - usual[:, ::-1]).max(axis=(1, 2))
    backwards = apart < ALIKE * abs(usual[:, 0] - usual[:, 1]).max(axis=1) - FAINTEST
    return int(backwards.argmax()) if backwards.any() else None


def snapped(picture: Picture, corners: Floats) -> tuple[Floats, float]:
    """Clockwise corners with their sides moved on to edges, and the share of those that is seen."""
    warp = cv2.getPerspectiveTransform(_UNIT, corners - np.float32(0.5))
    across, down = cv2.split(cv2.perspectiveTransform(_GRID, warp))
    strips = cv2.remap(picture, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    parts = cv2.resize(
        strips.astype(np.float32), (_PARTS, len(strips)), interpolation=cv2.INTER_AREA
    )
    sides = parts.reshape(4, len(DEPTHS), _PARTS, 3)
    steps = sides[:, 2:] - sides[:, :-2]
    power = np.einsum("sdpc,sdpc->sdp", steps, steps) / 3 + 1
    seen, plain, lines = _best_lines(power)
    if (side := _beyond_a_gap(sides, lines)) is not None:
        power[side, _ENDS[lines[side]].mean() + SAME_EDGE > DEPTHS[1:-1]] = 1
        seen, plain, lines = _best_lines(power)
    # That leans towards the first guess, which must not hold the line at the edge's very fringe.
    fits = plain**8 * _NEAR[lines]
    middles = fits @ _ENDS / fits.sum(axis=1, keepdims=True)
    ends = _ENDS[lines].clip(middles - FRINGE, middles + FRINGE)
    first, last = _STARTS + _WAYS * 1j * ends[:, 0], _STARTS + _WAYS * (1 + 1j * ends[:, 1])
    way, before = last - first, [3, 0, 1, 2]
    reach = ((first[before] - first) * way[before].conj()).imag / (way * way[before].conj()).imag
    met = first + reach * way
    points = np.stack([met.real, met.imag], axis=-1)[None]
    moved = np.asarray(cv2.perspectiveTransform(points, warp)[0] + 0.5, np.float32)
    return moved, float((seen * _SHARES[:, lines].T).sum()) / 4
