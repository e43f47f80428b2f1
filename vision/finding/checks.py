"""Knowing the checks of a cloth, which have edges and corners just as blank tiles do."""

import cv2
import numpy as np

from vision.finding.networks import Pyramid
from vision.finding.outline import Outline, grid_over

PIXELS = 16
"""Across a card, at least. Shrinking takes the noise out of a dim picture."""
BLANK, EVEN = 0.5, 0.45
"""Of the faintest step between checks: the most that one's colour strays, and those round it."""
LEAST_CHECKS = 2
"""A card amid others can pass for a check by chance, but hardly two."""
SAME_COLOUR, FAINTEST_PRINT = 1.2, 0.3
"""How near another blank is to the cloth's colours: in steps, and at most in log levels."""
ASKEW = 0.2
"""The sine of the angle beyond which a side does not run with the cloth."""

_STEPS = np.array([-0.6, -0.25, *np.linspace(0.2, 0.8, 7), 1.25, 1.6])
_GRID = grid_over(_STEPS)
_OUT = abs(_STEPS - 0.5) > 0.5
_KINDS = np.add.outer(2 * _OUT, _OUT).ravel()
"""Of each place: 0 within the outline, 1 and 2 beyond its sides, and 3 beyond its corners."""
_MEANS = np.array([(kind == _KINDS) / (kind == _KINDS).sum() for kind in range(4)], np.float32)


def without_checks(outlines: list[Outline], pyramid: Pyramid, width: float) -> list[Outline]:
    """A plain check is blank, amid blanks that alternate both ways."""
    if len(outlines) < LEAST_CHECKS:
        return outlines
    picture, zoom = pyramid.at_least(PIXELS / width)
    corners = np.array([one.corners for one in outlines]) - pyramid.origin
    across, down = cv2.split(_GRID @ corners * np.float32(zoom) - np.float32(0.5))
    seen = cv2.remap(picture, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    levels = np.log(seen + np.float32(20))
    # A shadow changes the three channels alike.
    levels -= 0.75 * levels.mean(axis=2, keepdims=True)
    usual = _MEANS @ levels
    step = np.linalg.norm(usual[:, [0, 0, 3, 3]] - usual[:, [1, 2, 1, 2]], axis=2).min(axis=1)
    strays = np.linalg.norm(levels - usual[:, _KINDS], axis=2) / (step[:, None] + 1e-6)
    blank = strays[:, _KINDS == 0].max(axis=1) < BLANK
    checks = blank & ((strays.clip(0, 1) @ _MEANS[1:].T).max(axis=1) < EVEN)
    if len(plain := np.flatnonzero(checks)) < LEAST_CHECKS:
        return outlines
    # A check beside a card or a fold is known by the colours and heading of the nearest plain one.
    spots = np.array([one.spot for one in outlines])
    near = plain[abs(spots[:, None] - spots[plain]).argmin(axis=1)]
    apart = np.linalg.norm(levels[:, None, _KINDS == 0] - usual[near][:, :, None], axis=3)
    alike = apart.max(axis=2).min(axis=1) < np.minimum(SAME_COLOUR * step[near], FAINTEST_PRINT)
    sides = (corners[:, 1:3] - corners[:, :2]) @ np.array([1, 1j])
    askew = abs(np.sin(np.angle(sides[:, :, None] / sides[near, None]))).min(axis=2).max(axis=1)
    checks |= alike & (askew < ASKEW)
    return [one for one, check in zip(outlines, checks, strict=True) if not check]
