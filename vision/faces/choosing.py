"""Of many overlapping readings, choose one for each top card."""

import math
from collections.abc import Sequence

from vision.faces.edges import Outline, overlap
from vision.faces.search import NEAR, PERFECT, WHOLE, Reading

SAME_CARD = 0.45
"""Outlines that share this much of the smaller cannot both be top cards."""
PART = 0.82
"""An outline with less than this share of another's area may be only a part of that card."""
OFF_MIDDLE = 0.18
"""A quarter of a card is this far from its middle at least, as a share of its side."""
MOST_PARTS = 7
"""Something more than this many times larger is a mat that the card lies on."""
SIZE_RATIO, CLEAR_SIZE_RATIO = 1.7, 2.3
"""A card's area is within this ratio of some clear cards'. A clear one may stray further."""
FEWEST_PEERS = 2
"""Clear cards needed before another clear one can be called the odd one out."""


def choose(readings: Sequence[Reading], outlines: Sequence[Outline]) -> list[Reading]:
    """The top cards, likeliest first. `outlines` are all those seen, read or not."""
    ranked = sorted(
        (one for one in readings if one.plausible and not _is_corner(one, outlines)),
        key=lambda one: one.cost,
    )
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


def _is_corner(reading: Reading, outlines: Sequence[Outline]) -> bool:
    """Whether it borrows its only good sides from something larger, such as a back with dots."""
    outline = reading.outline
    # Cards known by colour alone are often laid touching, with one seam too faint to see.
    weak = outline.seen[0] < PERFECT if reading.match.by_shape else outline.seen[1] < WHOLE
    return weak and any(
        2 < other.area / outline.area < MOST_PARTS
        and other.support > max(WHOLE, outline.support)
        and math.dist(outline.centre, other.centre) > OFF_MIDDLE * other.area**0.5
        and outline.share_in(other) > 0.85
        for other in outlines
    )


def _is_part(part: Reading, whole: Reading) -> bool:
    """Whether an outline holds only some of the print on a card with edges as good as its own."""
    if whole.settled and whole.match.by_shape and part.outline.area < whole.outline.area / 4:
        return part.outline.share_in(whole.outline) > 0.85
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
