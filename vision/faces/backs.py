"""Face-down cards of a deck whose back has not been taught."""

from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces import quads
from vision.faces.cloth import is_check
from vision.faces.edges import Outline, overlap, snap
from vision.faces.outlines import SHORTEST_SIDE
from vision.faces.search import PERFECT, Search
from vision.faces.view import View

LEAST_SUPPORT, UNTIDY_SUPPORT = 0.85, 0.7
"""The share of a back's outline that must be seen: alone, and among a crowd of piles."""
HEAP_FILL = 0.68
"""The share of its box that an untidy pile fills."""
FAINTEST_SIDE = 0.2
"""Some of every side is seen, or all of three. The bare table between two piles has less."""
CROWD = 5
"""So many things of one size are piles of cards, not mugs."""
SQUARE = 1.42
"""The aspect that a tilt and an untidy pile give a square. A longer thing may be a phone."""
SIZE_RATIO = 2.0
"""Its area is within this ratio of a card that has been read, if any has."""
MOST_OF_PICTURE = 0.25
"""It covers less than this share of the picture. A larger thing is a mat or a board."""


def unknown_backs(view: View, search: Search, cards: Sequence[Outline]) -> list[Outline]:
    """The square things that show no face. `cards` are those already read."""
    shaped = [
        outline
        for outline in search.outlines
        + snap(view, search.blanks, UNTIDY_SUPPORT)
        + _heaps(search.busy)
        if outline.support > UNTIDY_SUPPORT - 0.01
        and outline.area < MOST_OF_PICTURE * view.whole_area
        and (outline.seen[0] > FAINTEST_SIDE or outline.seen[1] >= PERFECT)
        and _is_square(outline)
    ]
    things: list[Outline] = []
    for outline in sorted(
        shaped, key=lambda one: (one.support < LEAST_SUPPORT, -one.area * one.support**6)
    ):
        clear = not any(overlap(outline, other) > 0.3 for other in (*cards, *things))
        if clear and not is_check(view, outline.quad):
            things.append(outline)
    crowd = [thing for thing in things if _peers(thing.area, things) >= CROWD]
    known = [*cards, *crowd]
    return [
        thing
        for thing in things
        if thing in crowd
        or (thing.support >= LEAST_SUPPORT and (not known or _peers(thing.area, known)))
    ]


def is_odd_size(outline: Outline, backs: Sequence[Outline]) -> bool:
    """Whether there is a crowd of piles, and the outline is the size of few of them."""
    return len(backs) >= CROWD and _peers(outline.area, backs) < len(backs) / 3


def _heaps(blobs: Sequence[MatLike]) -> list[Outline]:
    """Boxes round compact patterned areas. An untidy pile of such backs has no straight side."""
    boxes = quads.stack([np.asarray(cv2.boxPoints(cv2.minAreaRect(blob))) for blob in blobs])
    filled = np.array([cv2.contourArea(blob) for blob in blobs]) > HEAP_FILL * quads.areas(boxes)
    kept = boxes[filled & quads.card_shaped(boxes, 1.5 * SHORTEST_SIDE)]
    return [Outline(box, (UNTIDY_SUPPORT,) * 4) for box in kept]


def _is_square(outline: Outline) -> bool:
    short, long = sorted(quads.size(outline.quad))
    return long < SQUARE * short


def _peers(area: float, others: Sequence[Outline]) -> int:
    return sum(1 / SIZE_RATIO < area / other.area < SIZE_RATIO for other in others)
