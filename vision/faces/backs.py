"""Face-down cards of a deck whose back has not been taught."""

import math
from collections.abc import Sequence

from vision.faces import quads
from vision.faces.edges import Outline, snap
from vision.faces.outlines import stand_alone
from vision.faces.search import Search, overlap
from vision.faces.view import View

LEAST_SUPPORT = 0.7
"""The share of a back's outline that must be seen. An untidy pile hides some."""
ASPECT_SLACK = 0.27
"""Natural logarithm of its aspect over the deck's: a tilt of 35°, and a little untidiness."""
SIZE_RATIO = 2.0
"""Its area is within this ratio of a card that has been read, if any has."""
MOST_OF_PICTURE = 0.25
"""Otherwise it covers less than this share of the picture. A larger thing is a mat or a board."""


def unknown_backs(
    view: View, search: Search, cards: Sequence[Outline], aspects: Sequence[float]
) -> list[Outline]:
    """The card-shaped things that show no face. `cards` are those already read."""
    blanks = snap(view, search.blanks[stand_alone(view, search.blanks)], LEAST_SUPPORT)
    shaped = [
        outline
        for outline in search.outlines + blanks
        if outline.support >= LEAST_SUPPORT
        and _has_aspect(outline, aspects)
        and _has_size(outline, cards, view)
    ]
    backs: list[Outline] = []
    for outline in sorted(shaped, key=lambda one: -one.area * one.support**2):
        if not any(overlap(outline, other) > 0.3 for other in (*cards, *backs)):
            backs.append(outline)
    usual = max((back.area for back in backs), key=lambda area: _peers(area, backs), default=0.0)
    return [back for back in backs if cards or back.area > usual / SIZE_RATIO]


def _has_aspect(outline: Outline, aspects: Sequence[float]) -> bool:
    short, long = sorted(quads.size(outline.quad))
    return any(abs(math.log(long / short / aspect)) < ASPECT_SLACK for aspect in aspects)


def _has_size(outline: Outline, cards: Sequence[Outline], view: View) -> bool:
    if cards:
        return _peers(outline.area, cards) > 0
    return outline.area < MOST_OF_PICTURE * view.whole_area


def _peers(area: float, others: Sequence[Outline]) -> int:
    return sum(1 / SIZE_RATIO < area / other.area < SIZE_RATIO for other in others)
