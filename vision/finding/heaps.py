"""Knowing where cards may have been tossed in a heap, which the first network outlines as one."""

from collections.abc import Callable
from dataclasses import replace

from vision.finding.networks import LEAST_IN_VIEW
from vision.finding.outline import Floats, Outline
from vision.finding.overlaps import UNDER, shared

ALL_ROUND = 0.9
"""The share of its edges that a lone card shows, and that hardly any outline on a heap does."""
SURELY_ON_TOP = 0.95
NARROWEST_TOP = 0.7
"""Of the usual width. A narrower outline is of the strip that shows of a card beneath."""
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


def _is_under(one: Outline, top: Outline) -> bool:
    """It may be of only what shows of a card, so the top card says how large a whole one is."""
    hidden = shared(one, top)
    return hidden > UNDER * top.area or 0 < hidden > one.area - LEAST_IN_VIEW * top.area


def with_tops(outlines: list[Outline], tops: list[Outline]) -> list[Outline]:
    """A top card's edges are fainter than its heap's, so it must not have to compete by them."""
    sure: list[Outline] = []

    def is_under(one: Outline) -> bool:
        return any(_is_under(one, top) for top in sure)

    for top in sorted(tops, key=lambda one: -one.score):
        if top.score > SURELY_ON_TOP and not is_under(top):
            sure.append(top)
    return sure + [
        replace(one, covered=True) if one.edges < ALL_ROUND and is_under(one) else one
        for one in outlines + tops
        if one not in sure
    ]
