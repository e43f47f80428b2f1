"""Choosing how wide a table's cards are, from outlines that may be of pips, cards or mats."""

import math
from collections.abc import Iterator

import numpy as np

from vision.card import Picture
from vision.finding.mats import is_a_mat
from vision.finding.outline import Accept, Outline
from vision.finding.overlaps import SAME_CARD, shared

SCALE_STEP = 1.65
"""Between the card widths that are tried. One scale finds cards over a range of 2.2."""
SMALLEST = 1 / 30
"""The least width tried, as a share of the picture's long side."""
GUESSED_WIDTH = 1 / 12
"""Of the picture's long side: the scale for hands until a card has been seen."""
LEAST_PIXELS = 28
SAME_SIZE = 1.3
"""The ratio within which a card's width agrees with the one that was looked for."""
ON_A_SCREEN = 0.62
"""Of a card's width: the most that its picture on a tablet has, on the near side of a table."""
CONVINCING = 0.6
"""The weight of outlines that shows a scale to be right."""
FUSSINESS = 24
"""The power of a score that counts with no deck to ask. Cards score 0.99, and lookalikes 0.9."""
A_MATS_WEIGHT = 0.03
"""So little that one card a tenth of its width outweighs it."""


def guessed_width(picture: Picture) -> float:
    return max(LEAST_PIXELS, GUESSED_WIDTH * max(picture.shape))


def same_size(one: float, other: float) -> bool:
    return 1 / SAME_SIZE < one / other < SAME_SIZE


def widths_to_try(picture: Picture, widest: int) -> Iterator[float]:
    width = max(LEAST_PIXELS, SMALLEST * max(picture.shape))
    while width < widest * SAME_SIZE:
        yield width
        width *= SCALE_STEP


def likeliest_width(
    picture: Picture, outlines: list[Outline], accept: Accept | None
) -> float | None:
    """The width that the most convincing outlines share.

    Each counts by its width, so that a card outweighs its pips. It counts for less where no edge
    shows, as round a card and the bare table beside it, and for little if it is a mat.
    """
    if not outlines:
        return None
    weights = np.array([one.width * one.edges**2 * (1 - 0.8 * one.covered) for one in outlines])
    mats = [one for one in outlines if is_a_mat(picture, one, outlines, accept)]
    round_one = [any(shared(one, mat) > SAME_CARD * mat.area for mat in mats) for one in outlines]
    weights[round_one] *= A_MATS_WEIGHT
    if accept:
        weights *= [(accept(one) + 1e-3) * one.score**4 for one in outlines]
    else:
        weights *= [one.print_in(picture) ** 2 * one.score**FUSSINESS for one in outlines]
    logs = np.log([one.width for one in outlines])
    alike = (abs(logs[:, None] - logs) < math.log(SAME_SIZE)) * weights
    return _middle_width(outlines, alike[alike.sum(axis=1).argmax()].tolist())


def confirmed_width(outlines: list[Outline], weight: Accept, sought: float | None) -> float | None:
    """How wide they are, if they are cards and about as wide as was sought."""
    weights = [*map(weight, outlines)]
    if not sought or sum(weights) < CONVINCING:
        return None
    width = _middle_width(outlines, weights)
    return width if same_size(width, sought) else None


def _middle_width(outlines: list[Outline], weights: list[float]) -> float:
    """The weighted median, which an outline round two cards does not drag."""
    widths = np.array([one.width for one in outlines])
    order = widths.argsort()
    so_far = np.cumsum(np.take(weights, order))
    return float(widths[order[so_far.searchsorted(so_far[-1] / 2)]])
