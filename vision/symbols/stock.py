"""Where a deck's cards carry their colour, and how the lamp's own is taken out of it."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

import cv2
import numpy as np

from vision.channels import least_and_most
from vision.finding.outline import Floats
from vision.symbols.alignment import window
from vision.symbols.face import Face, closed, palest_of

SIDE = 40
BORDER = 3
"""Pixels. A printed border ends within this depth, and a panel has begun."""
RIM_FADE = 0.3
THIN = 9
"""Pixels. A narrower mark is measured against the stock beside it, which cancels shadows."""
STOCK_TINT, STOCK_SHADE = 0.8, 0.45
"""Against the card's white, bare stock is no more coloured and no darker than this."""
UNTOUCHED = 0.93
"""Of the stock's usual greyness. A large mark reaches the ring, and tints it more."""
LAMP_TINT, CANDLE_TINT = 0.42, 0.22
"""Weakest channel over strongest. Few lamps make white more coloured than the first, and none than
the second."""
SAME_STOCK = 0.4
"""In logarithms, between the colours of two cards' rims."""
GRAIN = 2.5
"""Levels of 255 by which a blank face varies."""
PALER = 1.25
"""Print so much paler than a rim, in any channel, shows that the rim is not white."""

_OUTSIDE = np.flatnonzero(np.hypot(*(np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2)) / SIDE > 0.45)
_INNER = SIDE - 2 * BORDER
_DOWN, _ACROSS = np.mgrid[:_INNER, :_INNER].reshape(2, -1) / (_INNER - 1) - 0.5
_OUTWARDS = np.maximum(abs(_DOWN), abs(_ACROSS))
RING = np.flatnonzero(_OUTWARDS > 0.42)
"""The pixels just inside the border."""
_PLANE = np.stack([np.ones_like(_DOWN), _DOWN, _ACROSS], axis=1).astype(np.float32)


class Layout(Enum):
    """One card cannot tell: an orange one with a black number is a white one under a warm lamp."""

    UNKNOWN = auto()
    BORDERED = auto()
    """Marks or a panel, on a stock that every colour shares."""
    BORDERLESS = auto()
    FRAMED = auto()
    """The colour lies round the edge: of a picture, of a white middle or of pastel stock."""


def layout_by_rims(colours: Sequence[tuple[str, Face]]) -> Layout:
    labels = np.array([label for label, _ in colours])
    if len(set(labels)) < 2:
        return Layout.UNKNOWN
    rims = np.log([_rim(face) for _, face in colours])
    alike = (np.ptp(rims[:, None] - rims, axis=2) < SAME_STOCK) & (labels[:, None] != labels)
    shared = 2 * len(set(labels[alike.any(axis=1)])) > len(set(labels))
    return Layout.BORDERED if shared else Layout.BORDERLESS


@cache
def focus(layout: Layout) -> Floats:
    """How much each pixel of `against_stock` says of a card's colour."""
    if layout is Layout.FRAMED:
        return np.asarray(_OUTWARDS > 0.42, np.float32).reshape(_INNER, _INNER)
    return window(_INNER, RIM_FADE) ** 2  # The table may show, if the outline is a little out.


def against_stock(face: Face, layout: Layout) -> Floats:
    """The share of each channel that the print leaves, inside any border."""
    shares = np.asarray(cv2.transform(face.half, np.diag(1 / _white(face, layout))), np.float32)
    if layout is Layout.FRAMED:
        return np.asarray(cv2.resize(shares, (_INNER, _INNER)), np.float32)
    inner = np.ascontiguousarray(shares[BORDER:-BORDER, BORDER:-BORDER])
    stock = closed(np.asarray(cv2.blur(inner, (2, 2)), np.float32), THIN)
    # The stock round a mark shows how the light changes across the card, in its colour too.
    ring = stock.reshape(-1, 3)[RING]
    evened = ring / np.maximum(_PLANE[RING] @ np.linalg.lstsq(_PLANE[RING], ring)[0], 0.1)
    greyness = evened.min(axis=1) / (evened.max(axis=1) + 1e-6)
    clear = greyness >= UNTOUCHED * np.median(greyness)
    plane = np.linalg.lstsq(_PLANE[RING[clear]], ring[clear])[0]
    bare = plane[0].min() > max(STOCK_TINT**2 * plane[0].max(), STOCK_SHADE)
    light = np.maximum(_PLANE @ plane, 0.1).reshape(stock.shape) if bare else np.ones_like(stock)
    least, most = least_and_most(stock / light)
    unprinted = (least > STOCK_TINT * most) & (most > STOCK_SHADE)
    return np.asarray(inner / cv2.copyTo(stock, unprinted.view(np.uint8), light), np.float32)


def within_frame(face: Face) -> Floats:
    """How much fine print it has, and how much white. A phone's screen has a tinted edge too."""
    middle = face.half[BORDER:-BORDER, BORDER:-BORDER]
    fine = cv2.meanStdDev(middle - cv2.blur(middle, (THIN, THIN)))[1].max() - GRAIN
    return np.array(
        [fine / face.palest.max(), len(_paler_than_frame(face)) - len(RING)], np.float32
    )


def _paler_than_frame(face: Face) -> Floats:
    edge, pixels = np.median(face.half[[1, -2]], axis=(0, 1)), face.half.reshape(-1, 3)
    return pixels[(pixels > UNTOUCHED * edge).all(axis=1) & (pixels > PALER * edge).any(axis=1)]


def _white(face: Face, layout: Layout) -> Floats:
    """The card's stock or border. A pale mark in the middle is a guide only if colourless."""
    brightest, rim = float(face.half[BORDER:-BORDER:3, BORDER:-BORDER:3].max()), _rim(face)
    guides = [(rim, LAMP_TINT), (face.palest, STOCK_TINT)]
    if layout is Layout.FRAMED:
        pale = _paler_than_frame(face)
        guides = [(palest_of(pale), LAMP_TINT)] if len(pale) > len(RING) else []
    elif layout is Layout.BORDERLESS:
        guides[0] = rim, STOCK_TINT
    elif layout is Layout.BORDERED and (face.palest < PALER * rim).all():
        guides[0] = rim, CANDLE_TINT  # Unless the outline has left the border out.
    for white, tint in guides:
        if white.max() > 0.6 * brightest and white.min() > tint * white.max():
            return white
    return np.full(3, brightest + 1, np.float32)


def _rim(face: Face) -> Floats:
    return palest_of(face.half.reshape(-1, 3)[_OUTSIDE])
