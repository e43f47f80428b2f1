"""Finding the top card where cards were tossed in a heap, which the first network takes for one."""

from collections.abc import Callable
from dataclasses import replace

from vision.card import Picture
from vision.finding.boxes import near
from vision.finding.exact import made_exact
from vision.finding.networks import LEAST_IN_VIEW, Networks
from vision.finding.outline import Floats, Outline
from vision.finding.overlaps import UNDER, shared

ALL_ROUND = 0.9
"""The share of its edges that a lone card shows, and that hardly any outline on a heap does."""
LEAST_SCORE, SURELY_ON_TOP = 0.5, 0.95
"""The scores from which a top card is offered, and from which it buries its rivals."""
NARROWEST_TOP = 0.7
"""Of the usual width. A narrower outline is of the strip that shows of a card beneath."""
MOST_HEAPS = 8
"""In one search, which bounds the time spent on a flowered cloth."""
TOUCHING = 0.1
"""Of a heap's outline: the least that its top card has in common with it."""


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


def top_of(networks: Networks, picture: Picture, heap: Outline, width: float) -> Outline | None:
    """The one card that lies whole there, if any does."""
    around = near(picture, [heap], width)
    rough = [
        one for one in networks.tops(around, width) if shared(one, heap) > TOUCHING * heap.area
    ]
    exact = made_exact(networks, around, rough, LEAST_SCORE)
    whole = (one for one in exact if not one.covered and one.width > NARROWEST_TOP * width)
    return max(whole, key=lambda one: one.score, default=None)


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
