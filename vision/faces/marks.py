"""Describe a card as a mark on plain stock, pale or dark."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.card import Picture
from vision.faces.look import (
    CORE,
    MARGIN,
    Look,
    Style,
    above,
    centred_shape,
    hue_and_purity,
    least_and_most,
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
FAINTEST_INK = 14
"""Of 255. A thin outline in dim light takes about 30 from the stock, and noise about 8."""
INK_CUT = 0.3
"""Of the strongest ink. Anything weaker is a smudge or a shadow."""
SOLID_SHARE = 0.04
"""A mark is solid if this share of the card lies well inside its ink."""
RIM = 0.13
"""Share of the card's side. Print whose middle lies this near a side is no part of the mark."""
CORNER = 0.25
"""Likewise near two sides, where cards have pips."""
LEAST_EXTENT = 0.2
"""A mark spans at least this share of the card's length or width."""

# Each pair runs from what real cards show to what makes a card untrustworthy by itself.
OFF_CENTRE = (0.05, 0.15)
"""How far the mark is from the middle, as a share of the card's side."""
STRAY_INK = (0.05, 0.14)
"""The share of the card that is ink but no part of the mark."""
RIVAL_INK = (0.25, 0.6)
"""Ink that stands clear beside a side, over the mark's own. A neighbouring card's mark does."""
INKED_RIM = (0.4, 0.65)
"""The share of a ring inside the card's edge that the mark fills. A panel fills most of it."""
GAP = (0.1, 0.17)
"""The widest gap across a mark, as a share of the card's side. Two touching cards leave more."""
MIXED_INK = (0.1, 0.35)
"""The share of a mark's colour that cancels out, as it does in a picture."""
GRAIN = (0.04, 0.14)
"""The unevenness of the bare stock over the strength of the ink. Wood and cloth have more."""
WEAK_INK = (0.18, 0.07, 0.7)
"""The share of the light that the strongest ink takes. Glare alone never costs a card its trust."""
TIDY = 0.25
"""A mark with a greater flaw is looked at again, in case a shadow was taken for ink."""
DEEPEST_SHADE = 0.33
"""Unless it is solid and takes more of the light than this."""
HOPELESS = 2.0
"""A flaw in the stock beyond which the mark is not worth describing."""
GROUND_CONTRAST = 24
"""Levels. An emblem differs from its ground by at least this."""
PALE_GROUND = 0.6
"""Of white's whiteness. A paler ground is stock."""

_SPECK = np.ones((3, 3), np.uint8)
_THICK = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class _Mark:
    mask: MatLike
    extent: float
    flaw: float


def mark_look(patch: Picture, aspect: float, light: Floats) -> Look | None:
    """The look of a mark that is darker than its stock, if there is one."""
    face = cv2.GaussianBlur(_inside_border(patch), (3, 3), 0.6)
    stock = unprinted(face)
    stock_flaw = stock_oddness(stock, light)
    if stock_flaw > HOPELESS:
        return None
    look = _printed_on(stock, face, aspect, stock_flaw)
    if look is None or look.depth > DEEPEST_SHADE or not TIDY < look.flaw < HOPELESS * 1.5:
        return look
    for closer in shadowed(face, stock):
        second = _printed_on(closer, face, aspect, stock_flaw)
        if second and second.flaw <= min(look.flaw, 1) and second.extent > 0.5 * look.extent:
            return second
    return look


def _printed_on(stock: MatLike, face: MatLike, aspect: float, stock_flaw: float) -> Look | None:
    absorbed = cv2.bitwise_not(cv2.divide(face, stock, scale=255))
    ink = least_and_most(absorbed)[1]
    floor = level_at(ink, 0.25)
    peak = level_at(ink, 0.985) - floor
    if peak < FAINTEST_INK:
        return None
    inked = above(ink, floor + max(FAINTEST_INK * 0.75, INK_CUT * peak))
    mark = _central(inked)
    if mark is None:
        return None
    # Cameras smear colour further than they smear shade, so the mark's fringe counts too.
    fringed = cv2.dilate(mark.mask, _SPECK)
    bare = np.array(cv2.mean(absorbed, cv2.bitwise_not(cv2.dilate(inked, _THICK))))
    hue, purity = hue_and_purity(tuple((cv2.mean(absorbed, fringed) - bare) / 255))
    shade = cv2.convertScaleAbs(cv2.bitwise_and(ink, mark.mask), alpha=255 / (0.7 * peak + floor))
    flaw = math.hypot(
        mark.flaw,
        stock_flaw,
        ramp(_mixed(absorbed, mark.mask), *MIXED_INK),
        ramp(max(bare.max(), floor) / peak, *GRAIN),
        ramp(peak / 255, *WEAK_INK),
    )
    return Look(
        Style.MARK,
        hue,
        purity,
        centred_shape(shade),
        aspect,
        flaw,
        depth=_depth(ink, mark.mask),
        extent=mark.extent,
        fill=_fill(mark.mask),
        cover=share_of(mark.mask),
    )


def emblem_look(patch: Picture, aspect: float, white: Floats) -> Look | None:
    """The look of a mark on a plain ground that is dark or coloured, if there is one."""
    inset = MARGIN + 3 * TRIM
    face = cv2.GaussianBlur(patch[inset:-inset, inset:-inset], (3, 3), 0.6)
    rim = np.concatenate([face[1], face[-2], face[:, 1], face[:, -2]])
    ground = np.sort(rim, axis=0)[len(rim) // 2]
    white = white * max(1.0, level_at(face[..., 1], 0.97) / white[1])
    shade = ground / white
    if shade.min() > PALE_GROUND:
        return None
    contrast = least_and_most(cv2.absdiff(face, np.full_like(face, ground)))[1]
    peak = level_at(contrast, 0.95)
    mark = _central(above(contrast, 0.4 * peak)) if peak >= GROUND_CONTRAST else None
    if mark is None:
        return None
    middle = cv2.erode(mark.mask, _SPECK)
    colour = np.array(cv2.mean(face, middle if cv2.countNonZero(middle) else mark.mask)[:3]) / white
    # With no white on the card, the mark's own brightest channel stands in for it.
    tint = 1 - colour / max(colour.max(), 1e-3)
    return Look(
        Style.EMBLEM,
        hue_and_purity(tuple(tint))[0],
        min(1.0, float(tint.max()) ** 2 * 2),
        centred_shape(cv2.convertScaleAbs(contrast & mark.mask, alpha=255 / (0.7 * peak))),
        aspect,
        mark.flaw,
        dark=max(0.0, 1 - 1.5 * float(shade.max() - shade.min())),
        depth=_depth(np.full_like(contrast, int(255 * tint.max())), mark.mask),
        extent=mark.extent,
    )


def _inside_border(patch: Picture) -> Picture:
    """The card without its edges, and without any border printed round it."""
    core = patch[MARGIN:-MARGIN, MARGIN:-MARGIN]
    whiteness = least_and_most(core)[0]
    dark = cv2.threshold(
        whiteness, BORDER_SHADE * level_at(whiteness, 0.9), 1, cv2.THRESH_BINARY_INV
    )[1]
    span = slice(CORE // 8, -CORE // 8)
    least = 0.85 * CORE * 3 / 4
    rows = (dark[:, span].sum(axis=1) > least).tolist()
    columns = (dark[span].sum(axis=0) > least).tolist()
    top, bottom, left, right = map(_border_depth, (rows, rows[::-1], columns, columns[::-1]))
    return core[top:-bottom, left:-right]


def _border_depth(dark: list[bool]) -> int:
    if dark[BORDER_DEPTH]:
        return TRIM
    return TRIM + max((line + 1 for line in range(BORDER_DEPTH) if dark[line]), default=0)


def _central(inked: MatLike) -> _Mark | None:
    """The ink that belongs to the mark, without specks, corner pips and things at the rim."""
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(inked)
    height, width = inked.shape
    keep = np.zeros(256, np.uint8)
    stray, rival, boxes = 0, 0, []
    for piece, (x, y, wide, high, area) in enumerate(stats[1 : min(count, 256)].tolist(), 1):
        inward = [0.5 - abs((x + wide / 2) / width - 0.5), 0.5 - abs((y + high / 2) / height - 0.5)]
        if min(inward) < RIM or max(inward) < CORNER or area < 6:
            stray += area
            if min(x, y, width - x - wide, height - y - high) > 1 and max(inward) >= CORNER:
                rival += area
        else:
            keep[piece] = 255
            boxes.append((x / width, y / height, (x + wide) / width, (y + high) / height))
    if not boxes:
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
    extent = max(right - left, bottom - top)
    if extent < LEAST_EXTENT:
        return None
    off_centre = max(abs(left + right - 1), abs(top + bottom - 1)) / 2
    mask = cv2.LUT(pieces.astype(np.uint8), keep)
    flaw = math.hypot(
        ramp(off_centre, *OFF_CENTRE),
        ramp(stray / inked.size, *STRAY_INK),
        ramp(rival / cv2.countNonZero(mask), *RIVAL_INK),
        ramp(_at_rim(mask), *INKED_RIM),
        ramp(max(_gap(lefts, rights), _gap(tops, bottoms)), *GAP),
    )
    return _Mark(mask, extent, flaw)


def _gap(starts: tuple[float, ...], ends: tuple[float, ...]) -> float:
    reached, widest = min(starts), 0.0
    for start, end in sorted(zip(starts, ends, strict=True)):
        reached, widest = max(reached, end), max(widest, start - reached)
    return widest


def _at_rim(mask: MatLike) -> float:
    outer, inner = mask[3:-3, 3:-3], mask[6:-6, 6:-6]
    return (cv2.countNonZero(outer) - cv2.countNonZero(inner)) / (outer.size - inner.size)


def _mixed(absorbed: MatLike, mask: MatLike) -> float:
    """The share of a mark's colour that cancels out: 0 for one ink, or for none."""
    least, most = least_and_most(absorbed)
    each = cv2.mean(cv2.subtract(most, least), mask)[0]
    together = cv2.mean(absorbed, mask)[:3]
    return (each - (max(together) - min(together))) / (each + FAINTEST_INK + 0.2 * min(together))


def _fill(mask: MatLike) -> float:
    outline = max(
        cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea
    )
    width, height = cv2.minAreaRect(outline)[1]
    return cv2.contourArea(outline) / max(width * height, 1)


def _depth(ink: MatLike, mask: MatLike) -> float:
    middle = cv2.erode(mask, _THICK)
    return cv2.mean(ink, middle)[0] / 255 if share_of(middle) > SOLID_SHARE else 0.0
