"""Guess the outline of the card round each mark, from edges too faint or broken to trace.

The picture is sampled along rays from the mark, at radii that grow by a fixed ratio. In those
terms every straight line is the same curve, shifted, so a few additions score them all at once.
Summing along a line brings out an edge that is lost in the noise of any one ray.
"""

import math
from collections.abc import Sequence

import numpy as np

from vision.faces import quads
from vision.faces.outlines import SHORTEST_SIDE, distinct
from vision.faces.prints import Mark
from vision.faces.quads import Floats
from vision.faces.view import View

RAYS, STEPS = 72, 64
NEAREST, FURTHEST = 0.25, 2.2
"""The radii sampled, in mark lengths. A small mark's card has its sides within the second."""
FAN = 5
"""A line is scored on this many rays to either side of the one square to it."""
CLEARANCE = 1.5
"""Pixels beyond the mark at which the card's edge may start."""
FULL_STEP = 6
"""Levels. A larger change counts no more, so that a faint straight edge beats a bold curved one."""
STRONG_STEP = 20
"""Levels. A change that neither noise nor a soft shadow makes."""
SEEN, CERTAIN = 0.45, 0.75
"""Scores at which a line is taken for a side, and above which the nearer line is preferred."""
LOPSIDED = 1.3
"""Opposite sides whose distances from the mark differ by this ratio are not both its card's."""

_TURNS = np.arange(RAYS) * 2 * np.pi / RAYS
_WAYS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1).astype(np.float32)
_RADII = np.geomspace(NEAREST, FURTHEST, STEPS, dtype=np.float32)
_SHIFTS = [
    round(-math.log(math.cos(_TURNS[ray])) / math.log(_RADII[1] / _RADII[0]))
    for ray in range(-FAN, FAN + 1)
]
_LINES = STEPS - 2 - max(_SHIFTS)
_ROUND = np.arange(-FAN, RAYS + FAN) % RAYS
_SPOTS = (_WAYS[_ROUND, None] * _RADII[:, None]).reshape(-1, 2)
_QUARTER = RAYS // 4


def outlines_round(view: View, marks: Sequence[Mark], aspects: Sequence[float]) -> Floats:
    """The likely rectangles round the marks."""
    if not marks:
        return quads.stack([])
    centres = np.array([mark.centre for mark in marks], np.float32)
    lengths = np.array([mark.length for mark in marks], np.float32)
    extents = np.stack([(mark.hull @ _WAYS.T).max(axis=0) for mark in marks]) - centres @ _WAYS.T
    radii = lengths[:, None] * _RADII[1 : _LINES + 1]
    scores = _line_scores(view, centres, lengths, extents)
    scores *= radii[:, None] > extents[..., None] + CLEARANCE
    nearness = np.linspace(0.15, 0, _LINES, dtype=np.float32)
    best = (np.minimum(scores, CERTAIN) + 0.1 * scores + nearness).argmax(axis=2)
    strengths = np.take_along_axis(scores, best[..., None], axis=2)[..., 0]
    distances = np.take_along_axis(radii, best, axis=1)
    ways = _square_ways(strengths)
    seen = np.take_along_axis(strengths, ways, axis=1) >= SEEN
    reach = np.where(seen, np.take_along_axis(distances, ways, axis=1), 0).tolist()
    spans = np.take_along_axis(extents, ways, axis=1).tolist()
    layouts = [_layouts(*sides, aspects) for sides in zip(reach, spans, strict=True)]
    owners = np.repeat(np.arange(len(marks)), [len(some) for some in layouts])
    far = np.array([layout for some in layouts for layout in some], np.float32).reshape(-1, 4, 1)
    guesses = centres[owners, None] + _corners(_WAYS[ways[owners]], far)
    return distinct(guesses[quads.card_shaped(guesses, SHORTEST_SIDE)])


def _line_scores(view: View, centres: Floats, lengths: Floats, extents: Floats) -> Floats:
    """From 0 to 1, for each mark, direction and distance."""
    spots = np.stack(
        [_SPOTS * length + centre for centre, length in zip(centres, lengths, strict=True)]
    )
    shade = view.sample(spots - np.float32(0.5), view.lightness).reshape(len(spots), -1, STEPS)
    steps = shade[..., 2:] - shade[..., :-2]
    change = np.clip(steps, -FULL_STEP, FULL_STEP).astype(np.int8)
    # What lies beyond a strong edge is probably the table's pattern, so it counts half.
    leaves = (extents[:, _ROUND] + 2 * CLEARANCE) / lengths[:, None]
    strong = (np.abs(steps) > STRONG_STEP) & (leaves[..., None] < _RADII[:-2])
    change[..., 3:] >>= np.maximum.accumulate(strong, axis=2)[..., :-3]
    total = np.zeros((len(spots), RAYS, _LINES), np.int8)
    for ray, shift in enumerate(_SHIFTS):
        total += change[:, ray : ray + RAYS, shift : shift + _LINES]
    return np.asarray(np.abs(total) / np.float32(FULL_STEP * len(_SHIFTS)))


def _square_ways(strengths: Floats) -> np.ndarray:
    """For each mark, the four directions of the strongest lines that are square to each other."""
    # Perspective turns a side by up to a ray's step from square.
    leans = np.stack([np.roll(strengths, 1, 1) - 0.06, strengths, np.roll(strengths, -1, 1) - 0.06])
    scores = (leans.max(axis=0) ** 2 + leans.mean(axis=0) ** 2).reshape(-1, 4, _QUARTER).sum(axis=1)
    square = scores.argmax(axis=1)[:, None] + _QUARTER * np.arange(4)
    lean = np.take_along_axis(leans.argmax(axis=0), square, axis=1) - 1
    seen = np.take_along_axis(leans.max(axis=0), square, axis=1) >= SEEN
    return np.asarray((square + lean * seen) % RAYS)


def _layouts(reach: list[float], spans: list[float], aspects: Sequence[float]) -> list[list[float]]:
    """Distances to all four sides. An unseen side mirrors its opposite, as marks are central."""
    halves = [[far for far in reach[axis::2] if far] for axis in (0, 1)]
    if sum(map(len, halves)) < 2:
        return []
    even = [len(seen) == 2 and max(seen) < LOPSIDED * min(seen) for seen in halves]
    layouts = [reach] if all(even) else []
    if all(halves) and not layouts:
        layouts += [[pick(halves[0]), pick(halves[1])] * 2 for pick in (min, max)]
    known = int((even[1], len(halves[1])) > (even[0], len(halves[0])))
    half = sum(halves[known]) / 2 if even[known] else min(halves[known])
    for other in sorted({half * aspect**power for aspect in aspects for power in (1, -1)}):
        if other > max(spans[1 - known :: 2]):
            layouts.append(([other, half] if known else [half, other]) * 2)
    return layouts


def _corners(normals: Floats, far: Floats) -> Floats:
    """Where each side meets the next, given their directions and distances from the centre."""
    after = normals[:, quads.NEXT]
    meeting = (far * after - far[:, quads.NEXT] * normals)[..., ::-1] * np.array(
        [1, -1], np.float32
    )
    return np.asarray(meeting / quads.cross(normals, after)[..., None])
