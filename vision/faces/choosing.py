"""Of many overlapping readings, choose one for each top card."""

from collections.abc import Sequence

from vision.faces.edges import overlap
from vision.faces.search import NEAR, WHOLE, Reading

SAME_CARD = 0.45
"""Outlines that share this much of the smaller cannot both be top cards."""
PART = 0.75
"""An outline with less than this share of another's area may be only a part of that card."""
SIZE_RATIO, CLEAR_SIZE_RATIO = 1.7, 2.3
"""A card's area is within this ratio of some clear cards'. A clear one may stray further."""
FEWEST_PEERS = 2
"""Clear cards needed before another clear one can be called the odd one out."""


def choose(readings: Sequence[Reading]) -> list[Reading]:
    """The top cards, likeliest first."""
    ranked = sorted((one for one in readings if one.plausible), key=lambda one: one.cost)
    clear = _best_of_each([one for one in ranked if one.settled])
    return _best_of_each([one for one in ranked if _is_card_sized(one, clear)])


def _best_of_each(ranked: list[Reading]) -> list[Reading]:
    wholes = [one for one in ranked if one.cost < NEAR and one.outline.support >= WHOLE]
    kept: list[Reading] = []
    for reading in ranked:
        if any(overlap(reading.outline, other.outline) > SAME_CARD for other in kept):
            continue
        if not any(_is_part(reading, whole) for whole in wholes):
            kept.append(reading)
    return kept


def _is_part(part: Reading, whole: Reading) -> bool:
    """Whether an outline holds only some of the print on a card with edges as good as its own."""
    return (
        part.outline.area < PART * whole.outline.area
        and part.match.label == whole.match.label
        and part.outline.support <= whole.outline.support + 0.05
        and part.cost > whole.cost - NEAR / 2
        and part.outline.share_in(whole.outline) > 0.85
    )


def _is_card_sized(reading: Reading, clear: list[Reading]) -> bool:
    """Whether it is as large as the clear cards in its style, if there are any to go by."""
    if reading.settled and reading.match.by_shape:
        return True
    ratios = [
        reading.outline.area / other.outline.area
        for other in clear
        if other is not reading and other.match.look.style is reading.match.look.style
    ]
    if len(ratios) < (FEWEST_PEERS if reading.settled else 1):
        return True
    limit = CLEAR_SIZE_RATIO if reading.outline.support >= WHOLE else SIZE_RATIO
    return sum(1 / limit < ratio < limit for ratio in ratios) > len(ratios) / 6
