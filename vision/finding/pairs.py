"""Parting two cards that were outlined as one, since one lies squarely across half of the other."""

from collections.abc import Iterator
from dataclasses import replace

from vision.finding.outline import Outline

TOO_LONG = 1.2
"""Of a card's own side. An outline that runs further may hold a second card."""
LONGEST = 2.0
"""And from which the two do not overlap."""


def ends_of(outline: Outline, width: float, shape: float) -> Iterator[tuple[Outline, Outline]]:
    """Each way in which it may be two cards of that size: the upper, and the covered one."""
    for first in (0, 1):
        across, along = outline.size[first], outline.size[1 - first]
        side_by_side = across > width * (1 + shape) / 2
        share = width * (1 if side_by_side else shape) / along
        if 1 / LONGEST < share < 1 / TOO_LONG:
            one, other = outline.span(first, 0, share), outline.span(first, 1 - share, 1)
            yield one, replace(other, covered=True)
            yield other, replace(one, covered=True)
