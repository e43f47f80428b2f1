"""Knowing where cards may have been tossed in a heap, which the first network outlines as one."""

from collections.abc import Callable

from vision.finding.encoding import CARD_WIDTH, WIDEST
from vision.finding.outline import Floats, Outline
from vision.finding.overlaps import UNDER, shared

HEAP_ZOOM = WIDEST / CARD_WIDTH
"""The edge of one card on another is thin, so a heap is shown as large as the network allows."""
ALL_ROUND = 0.9
"""The share of its edges that a lone card shows, and that hardly any outline on a heap does."""
MOST_HEAPS = 8
TOUCHING = 0.1


def may_be_heaps(
    rough: list[Outline], exact: list[Outline], hand_at: Callable[[Floats], Floats]
) -> list[Outline]:
    """The rough outlines that led to no plain card, though no hand is in the way."""
    plain = [one for one in exact if one.edges >= ALL_ROUND]
    doubted = [
        one
        for one in rough
        if not any(shared(one, card) > UNDER * one.area for card in plain)
        and hand_at((one.centre + one.corners) / 2).max() < 0.5
    ]
    return doubted[:MOST_HEAPS]


def is_of(card: Outline, heap: Outline) -> bool:
    return shared(card, heap) > TOUCHING * heap.area
