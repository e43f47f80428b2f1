"""Mending an outline that stops at a line printed across its card, such as a horizon.

The corner network seldom leaves such a line, but it keeps the true outline if it starts near it.
"""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import Floats, Outline
from vision.finding.overlaps import shared

Lengthen = Callable[[Outline, list[Outline]], list[Outline]]
"""From a short outline and some starts, the longer outlines that the finder settles on."""

SHAPES = (1.0, 1.3, 1.6, 1.9, 2.3)
"""Length over width, from a tile's to a tarot's under a leaning camera."""
LONGER = 1.14
"""The least ratio of areas that is more than a border's worth."""
SAME_WIDTH = 1.25
WITHIN = 0.8
"""The share of a short outline that its whole card holds."""
PLAIN_SCORE, LEAST_EDGES = 0.9, 0.7
"""With no deck to ask: a whole card's least score and share of edges."""
A_CORNER = 0.01
"""The share of the next card that is in reach if only their corners meet."""
MANY = 3
"""Among so many other cards, it takes two long ones to vouch for joining two outlines."""
BESIDE = 0.05
"""Card widths from a side at which the card and the table are compared."""
LEAST_STEP, FAINTEST_SIDE = 0.05, 0.25
"""Between those two, along what is added: as a share of their level, and of the usual step."""
RUNS_ON = 3
"""And the least ratio of that step to the one in line with it, past both corners."""
GAP = 0.3
"""Of the step from table to card: the most that a gap between two cards differs from the table."""
NOISE_FLOOR = 40
"""Added to that level, since dark colours differ by large shares through noise alone."""

_ALONG = np.linspace(0.03, 0.97, 32, dtype=np.float32)[:, None]
_PAST = np.linspace((-0.11, 1.11), (-0.4, 1.4), 8, dtype=np.float32).T[..., None]
_ACROSS = np.outer((-1, 1), (0.6, 1, 1.4)).reshape(-1, 1, 1).astype(np.float32) * BESIDE


def longer_starts(outline: Outline, width: float, shapes: Sequence[float]) -> Iterator[Outline]:
    """Where its card would lie if it had one of these shapes, and one end or both were missed."""
    for first in (0, 1):
        across, along = outline.size[first], outline.size[1 - first]
        for growth in (shape * across / along for shape in shapes):
            if growth > LONGER and 1 / SAME_WIDTH < across / width < SAME_WIDTH:
                for start in (0, (1 - growth) / 2, 1 - growth):
                    yield outline.span(first, start, start + growth)


def completes(whole: Outline, part: Outline) -> bool:
    return whole.area > LONGER * part.area and shared(whole, part) > WITHIN * part.area


def made_whole(
    picture: Picture, outlines: list[Outline], width: float, lengthened: Lengthen
) -> list[Outline]:
    """The outlines, each replaced by a longer one if the picture and the others bear that out."""
    plain = [one for one in outlines if one.score >= PLAIN_SCORE]

    def longest(part: Outline) -> Outline:
        apart = [one for one in plain if not shared(one, part)]
        starts = longer_starts(part, width, SHAPES)
        free = [one for one in starts if not _crosses(one, apart, 1 - WITHIN)]
        wholes = [one for one in lengthened(part, free) if _is_borne_out(picture, one, part, plain)]
        # It may have met another printed line, so size counts a little, and it is tried again.
        best = max(wholes, key=lambda one: one.area**0.3 * one.edges * one.score, default=None)
        return longest(best) if best else part

    for part in plain:
        if part in outlines and not part.covered and (whole := longest(part)) is not part:
            rest = [one for one in outlines if not completes(whole, one)]
            if _agrees(whole, len(outlines) - len(rest), [one for one in plain if one in rest]):
                outlines = [whole, *rest]
    return outlines


def _crosses(whole: Outline, found: list[Outline], share: float) -> bool:
    """Whether it takes in more than this share of another outline, and yet not all of it."""
    return any(share * one.area < shared(whole, one) <= WITHIN * one.area for one in found)


def _agrees(whole: Outline, parts: int, others: list[Outline]) -> bool:
    """A cloth's checks may carry on a card's sides, but then it outgrows every other card."""
    as_large = sum(LONGER * one.area > whole.area for one in others)
    # Two halves of a card look like two tiles that touch, and one long thing may be a phone.
    return as_large > (len(others) >= MANY) if parts > 1 else as_large > 0 or not others


def _is_borne_out(picture: Picture, whole: Outline, part: Outline, found: list[Outline]) -> bool:
    if whole.covered or whole.score < PLAIN_SCORE or whole.edges < LEAST_EDGES:
        return False
    # The next card's edge would pass for its end, and so would the picture's.
    reach = whole.posed(whole.spot, 1 + 2 * BESIDE, 0)
    inside = all(map(Outline.of_picture(picture).holds, reach.corners))
    free = inside and not _crosses(reach, found, A_CORNER)
    return free and stands_out(picture, whole, part) and not _spans_a_gap(picture, whole, part)


def _spans_a_gap(picture: Picture, whole: Outline, part: Outline) -> bool:
    """Whether the table itself runs through it, along an end of `part`."""
    sides = [_beside(picture, part, side, _ALONG) for side in range(4)]
    for side, (points, outside, inside) in enumerate(sides):
        depth = cv2.pointPolygonTest(whole.corners, points.mean(axis=0).tolist(), True)
        if depth > BESIDE * part.width:
            flanks = [sides[(side + turn) % 4][1] for turn in (1, 3)]
            table = np.median(flanks, axis=(0, 1))
            if _step(outside, table).max() < GAP * np.median(_step(inside, table)):
                return True
    return False


def stands_out(picture: Picture, whole: Outline, part: Outline) -> bool:
    """Whether each side shows as a card's does, wherever it lies beyond `part`."""
    steps = [_steps(picture, whole, side, _ALONG) for side in range(4)]
    least = max(LEAST_STEP, FAINTEST_SIDE * np.median([step for _, step in steps]))
    for side, (points, step) in enumerate(steps):
        depths = np.array([cv2.pointPolygonTest(part.corners, at, True) for at in points.tolist()])
        added = step[depths < -BESIDE * part.width]
        # A card's edge stops at its corners, and the line between a cloth's checks runs on.
        beyond = (np.median(_steps(picture, whole, side, way)[1]) for way in _PAST)
        if len(added) > 1 and np.median(added) < max(least, RUNS_ON * min(beyond)):
            return False
    return True


def _steps(picture: Picture, outline: Outline, side: int, at: Floats) -> tuple[Floats, Floats]:
    """Points along a side, and the change of colour across it at each."""
    points, outside, inside = _beside(picture, outline, side, at)
    return points, _step(outside, inside)


def _step(one: Floats, other: Floats) -> Floats:
    """Between colours, as a share of their level."""
    levels = np.maximum(one, other).max(axis=1) + NOISE_FLOOR
    return np.asarray(abs(one - other).max(axis=1) / levels, np.float32)


def _beside(picture: Picture, outline: Outline, side: int, at: Floats) -> tuple[Floats, ...]:
    """Points along a side, and the colours just outside and inside each."""
    start, end = outline.corners[side - 1], outline.corners[side]
    points, way = start + at * (end - start), (end - start) / np.hypot(*(end - start))
    inwards = np.array([-way[1], way[0]], np.float32) * np.float32(outline.width)
    across, down = cv2.split(points + _ACROSS * inwards)
    samples = cv2.remap(picture, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return points, *samples.reshape(2, -1, len(points), 3).mean(axis=1, dtype=np.float32)
