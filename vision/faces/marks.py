"""Describe a card as a mark on pale, plain stock."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.card import Picture
from vision.channels import least_and_most
from vision.faces.ink import SPECK, THICK, central, depth_of, unroundness
from vision.faces.look import (
    CORE,
    MARGIN,
    Look,
    Style,
    above,
    centred_shape,
    hue_and_purity,
    level_at,
    ramp,
    share_of,
)
from vision.faces.quads import Floats
from vision.faces.stock import shadowed, stock_oddness, unprinted

TRIM = 2
"""Pixels dropped from each side, where the table blurs into the card."""
BORDER_DEPTH = 13
"""Pixels. A dark line along a side is a printed border if it ends within this depth."""
BORDER_SHADE = 0.7
"""Of the stock's whiteness. A border is darker than this along nearly all its length."""
BORDER_LENGTH = 0.8
"""Of the card's side. The end mark of a row of three runs along 0.7 of it."""
FAINTEST_INK = 14
"""Of 255. A thin outline in dim light takes about 30 from the stock, and noise about 8."""
INK_CUT = 0.3
"""Of the strongest ink. Anything weaker is a smudge or a shadow."""

# Each pair runs from what real cards show to what makes a card untrustworthy by itself.
MIXED_INK = (0.1, 0.35)
"""The share of a mark's colour that cancels out, as it does in a picture."""
GRAIN = (0.04, 0.14)
"""The unevenness of the bare stock over the strength of the ink. Wood and cloth have more."""
WEAK_INK = (0.18, 0.07, 0.7)
"""The share of the light that the strongest ink takes. Glare alone never costs a card its trust."""
BURNT, BURNT_INK = 251, (0.5, 0.2, 0.7)
"""The same where the stock is above this level. The camera has clipped it, and bent faint hues."""
TIDY = 0.25
"""A mark with a greater flaw is looked at again, in case a shadow was taken for ink."""
DEEPEST_SHADE = 0.33
"""Unless it is solid and takes more of the light than this."""
HOPELESS = 2.0
"""A flaw in the stock beyond which the mark is not worth describing."""


def mark_look(patch: Picture, aspect: float, light: Floats) -> Look | None:
    """The look of a mark that is darker than its stock, if there is one."""
    face = cv2.GaussianBlur(_inside_border(patch), (3, 3), 0.6)
    stock = unprinted(face)
    stock_flaw = stock_oddness(stock, light)
    if stock_flaw > HOPELESS:
        return None
    burnt = share_of(above(cv2.extractChannel(stock, 1), BURNT)) > 0.5
    look = _printed_on(stock, face, aspect, stock_flaw, burnt)
    tidy = math.hypot(TIDY, BURNT_INK[2] * burnt)
    if look is None or look.depth > DEEPEST_SHADE or not tidy < look.flaw < HOPELESS * 1.5:
        return look
    for closer in shadowed(face, stock):
        second = _printed_on(closer, face, aspect, stock_flaw, burnt)
        if second and second.flaw <= min(look.flaw, 1) and second.extent > 0.5 * look.extent:
            return second
    return look


def _printed_on(
    stock: MatLike, face: MatLike, aspect: float, stock_flaw: float, burnt: bool
) -> Look | None:
    absorbed = cv2.bitwise_not(cv2.divide(face, stock, scale=255))
    ink = least_and_most(absorbed)[1]
    floor = level_at(ink, 0.25)
    peak = level_at(ink, 0.985) - floor
    if peak < FAINTEST_INK:
        return None
    inked = above(ink, floor + max(FAINTEST_INK * 0.75, INK_CUT * peak))
    mark = central(inked)
    if mark is None:
        return None
    # Cameras smear colour further than they smear shade, so the mark's fringe counts too.
    fringed = cv2.dilate(mark.mask, SPECK)
    bare = np.array(cv2.mean(absorbed, cv2.bitwise_not(cv2.dilate(inked, THICK))))
    taken = (cv2.mean(absorbed, fringed) - bare) / 255
    hue, purity = hue_and_purity(tuple(taken))
    # JPEG may keep only a thin line's darkness, which is no colour even on a lamp-lit card.
    purity = min(purity, 2 * hue_and_purity(tuple(taken * cv2.mean(stock) / 255))[1])
    shade = cv2.convertScaleAbs(cv2.bitwise_and(ink, mark.mask), alpha=255 / (0.7 * peak + floor))
    flaw = math.hypot(
        mark.flaw,
        stock_flaw,
        ramp(_mixed(absorbed, mark.mask), *MIXED_INK),
        ramp(max(bare.max(), floor) / peak, *GRAIN),
        ramp(peak / 255, *WEAK_INK),
        ramp(peak / 255, *BURNT_INK) if burnt else 0.0,
    )
    return Look(
        Style.MARK,
        hue,
        purity,
        centred_shape(shade),
        aspect,
        flaw,
        depth=depth_of(ink, mark.mask),
        extent=mark.extent,
        unround=unroundness(mark.mask),
        cover=share_of(mark.mask),
    )


def _inside_border(patch: Picture) -> Picture:
    """The card without its edges, and without any border printed round it."""
    core = patch[MARGIN:-MARGIN, MARGIN:-MARGIN]
    whiteness = least_and_most(core)[0]
    dark = cv2.threshold(
        whiteness, BORDER_SHADE * level_at(whiteness, 0.9), 1, cv2.THRESH_BINARY_INV
    )[1]
    span = slice(2 * TRIM, -2 * TRIM)
    least = BORDER_LENGTH * CORE
    rows = (dark[:, span].sum(axis=1) > least).tolist()
    columns = (dark[span].sum(axis=0) > least).tolist()
    top, bottom, left, right = map(_border_depth, (rows, rows[::-1], columns, columns[::-1]))
    return core[top:-bottom, left:-right]


def _border_depth(dark: list[bool]) -> int:
    if dark[BORDER_DEPTH]:
        return TRIM
    return TRIM + max((line + 1 for line in range(BORDER_DEPTH) if dark[line]), default=0)


def _mixed(absorbed: MatLike, mask: MatLike) -> float:
    """The share of a mark's colour that cancels out: 0 for one ink, or for none."""
    least, most = least_and_most(absorbed)
    each = cv2.mean(cv2.subtract(most, least), mask)[0]
    together = cv2.mean(absorbed, mask)[:3]
    return (each - (max(together) - min(together))) / (each + FAINTEST_INK + 0.2 * min(together))
