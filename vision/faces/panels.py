"""Describe a card as a panel of colour, with or without a white border."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.card import Picture
from vision.channels import least_and_most
from vision.faces.look import (
    CORE,
    MARGIN,
    Look,
    Style,
    above,
    hue_and_purity,
    level_at,
    ramp,
    ridge,
    shape_of,
    share_of,
)
from vision.faces.quads import Floats

WHITE = 200
"""The level that the card's white is brought to, leaving room for what is brighter."""
WHITE_BAND = (0.88, 0.97)
"""A card's white is the mean of its pixels between these ranks. Those above may be glare."""
DIMMEST_WHITE, MOST_TINT = 0.3, 0.64
"""Against the picture's white, a card's own is no darker and has no weaker channel than this."""
GREYEST_INK = 0.72
"""Lowest channel over highest. A pixel with less is coloured, not a tinted shadow."""
PALEST_INK = 0.88
"""The same where too much light has washed the ink out."""
BLACK = 0.42
"""Of white. A shadow leaves more than this, and glossy black ink less."""
BLACK_CHROMA = 0.14
"""Of white. Black has less between its channels, and a dark blue has more."""
BORDER_LINES = range(MARGIN - 4, MARGIN + 12)
"""Where a white border may end: outside the outline if that is the panel's, or else inside."""
WHOLE_BORDER = 0.8
"""The share of a line that is white where a border runs along it."""
LEAST_BORDER = 0.62
"""Less white than this round a panel is the flank of a large emblem, and no border."""
LEAST_INK = 0.35
"""The share of a panel that is ink. A large white oval leaves about half."""
MIXED_INK = (0.15, 0.38)
"""The share of a panel's colour that cancels out: on a real card, and where it loses trust."""
SEAM = (0.3, 0.5)
"""And for the share of a thin line across it that is white, as where two cards touch."""
INKED_EDGE = (0.68, 0.42)
"""Likewise for the share of its outline that is ink. A large dot inks less than half."""
INKED_WITHIN = (0.3, 0.12)
"""And for a ring further in, which is bare if the ink is only a border."""


def panel_look(patch: Picture, aspect: float, light: Floats) -> Look | None:
    """The look of a card that is mostly ink, if it is. `light` is the picture's white."""
    balanced = cv2.transform(patch, np.diag(WHITE / _white(patch, light)))
    least, most = least_and_most(balanced)
    lit = above(most, BLACK * WHITE)
    white = _unprinted(least, most, lit)
    box, border = _panel(white)
    ink = cv2.bitwise_not(white[box])
    if share_of(ink) < LEAST_INK:
        return None
    mean = cv2.mean(balanced[box], ink)[:3]
    hue, _ = hue_and_purity(tuple(1 - level / WHITE for level in mean))
    chroma = cv2.subtract(most[box], least[box])
    # Judged against the panel's own brightest channel, so that a shadow leaves it the same.
    purity = (max(mean) - min(mean)) / max(max(mean), BLACK * WHITE)
    black = cv2.bitwise_not(cv2.bitwise_or(lit[box], above(chroma, BLACK_CHROMA * WHITE)))
    dark = cv2.countNonZero(black) / cv2.countNonZero(ink)
    each = cv2.mean(chroma, ink)[0]
    mixed = (each - (max(mean) - min(mean))) / (each + 10) * max(0.0, 1 - 3 * dark)
    floor = cv2.mean(least[box], ink)[0]
    shade = cv2.convertScaleAbs(np.maximum(least[box] - floor, 0), alpha=255 / (0.8 * WHITE))
    flaw = math.hypot(
        ramp(max(ridge(white[box], axis) for axis in (0, 1)) / 255, *SEAM),
        ramp(mixed, *MIXED_INK),
        ramp(_ring(ink, 1), *INKED_EDGE),
        ramp(_ring(ink, 8), *INKED_WITHIN),
    )
    extent = min(ink.shape) / CORE
    return Look(
        Style.PANEL,
        hue,
        purity,
        shape_of(shade),
        aspect,
        flaw,
        dark,
        border,
        depth=1 - min(1.0, max(mean) / WHITE),
        extent=extent,
        cover=1 - share_of(ink[6:-6, 6:-6]),
    )


def _unprinted(least: MatLike, most: MatLike, lit: MatLike) -> MatLike:
    """What is white: far paler than the ink, or else grey, as white is in a shadow."""
    floor = level_at(least[2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN], 0.2)
    greyest = min(PALEST_INK, max(GREYEST_INK, (1 + floor / WHITE) / 2))
    grey = cv2.compare(least, cv2.convertScaleAbs(most, alpha=greyest), cv2.CMP_GE)
    return cv2.bitwise_or(
        above(least, min(PALEST_INK * WHITE, (floor + WHITE) / 2)), cv2.bitwise_and(grey, lit)
    )


def _ring(mask: MatLike, inset: int) -> float:
    """The share that is set of the pixels this far from a mask's edge."""
    outer = mask[inset:-inset, inset:-inset]
    inner = outer[1:-1, 1:-1]
    return (cv2.countNonZero(outer) - cv2.countNonZero(inner)) / (outer.size - inner.size)


def _white(patch: Picture, light: Floats) -> Floats:
    """The card's own white, or the picture's if the card has none."""
    near = patch[MARGIN // 2 : -MARGIN // 2, MARGIN // 2 : -MARGIN // 2]
    whiteness = least_and_most(near)[0]
    low, high = (level_at(whiteness, rank) for rank in WHITE_BAND)
    own = np.array(cv2.mean(near, cv2.inRange(whiteness, (low,), (high,)))[:3], np.float32) + 1
    relative = own / light
    return own if relative.min() > max(DIMMEST_WHITE, MOST_TINT * relative.max()) else light


def _panel(white: MatLike) -> tuple[tuple[slice, slice], float]:
    """The rows and columns of the panel, and how much of a white border it has."""
    span = slice(MARGIN + CORE // 8, -MARGIN - CORE // 8)
    rows = (white[:, span].mean(axis=1) / 255).tolist()
    columns = (white[span].mean(axis=0) / 255).tolist()
    starts, borders = zip(
        *map(_panel_start, (rows, rows[::-1], columns, columns[::-1])), strict=True
    )
    border = sum(borders) / 4
    if border < LEAST_BORDER:
        return (slice(MARGIN + 1, -MARGIN - 1),) * 2, 0.0
    top, bottom, left, right = starts
    return (slice(top, -bottom), slice(left, -right)), border


def _panel_start(white: list[float]) -> tuple[int, float]:
    """The first line inside the border, and the share of the border that is there."""
    best = max(white[line] for line in BORDER_LINES)
    if best < 0.5:
        return MARGIN + 1, best
    return 2 + max(line for line in BORDER_LINES if white[line] >= WHOLE_BORDER * best), best
