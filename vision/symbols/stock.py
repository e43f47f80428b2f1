"""Finding a card's white, so that the lamp's colour can be taken out of its ink."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.channels import least_and_most
from vision.finding.outline import Floats
from vision.symbols.face import Face, closed, palest_of

SIDE = 40
BORDER = 3
"""Pixels. A printed border ends within this depth, and a panel has begun."""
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
PALER = 1.25
"""Print so much paler than a rim, in any channel, shows that the rim is not white."""

_OUTSIDE = np.flatnonzero(np.hypot(*(np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2)) / SIDE > 0.45)
_DOWN, _ACROSS = (
    np.mgrid[: SIDE - 2 * BORDER, : SIDE - 2 * BORDER].reshape(2, -1) / (SIDE - 2 * BORDER - 1)
    - 0.5
)
RING = np.flatnonzero(np.maximum(abs(_DOWN), abs(_ACROSS)) > 0.42)
"""The pixels just inside the border."""
_PLANE = np.stack([np.ones_like(_DOWN), _DOWN, _ACROSS], axis=1).astype(np.float32)


def is_bordered(colours: Sequence[tuple[str, Face]]) -> bool | None:
    """Whether a deck's colours share a rim, or each runs to the edge. None if it has but one.

    One card cannot tell: an orange one with a black number is a white one under a warm lamp.
    """
    labels = np.array([label for label, _ in colours])
    if len(set(labels)) < 2:
        return None
    rims = np.log([_rim(face) for _, face in colours])
    alike = (np.ptp(rims[:, None] - rims, axis=2) < SAME_STOCK) & (labels[:, None] != labels)
    return 2 * len(set(labels[alike.any(axis=1)])) > len(set(labels))


def against_stock(face: Face, bordered: bool | None) -> Floats:
    """The share of each channel that the print leaves, inside any border."""
    shares = np.asarray(cv2.transform(face.half, np.diag(1 / _white(face, bordered))), np.float32)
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


def _white(face: Face, bordered: bool | None) -> Floats:
    """The card's stock or border. A pale mark in the middle is a guide only if colourless."""
    brightest, rim = float(face.half[BORDER:-BORDER:3, BORDER:-BORDER:3].max()), _rim(face)
    rim_tint = STOCK_TINT if bordered is False else LAMP_TINT
    # An outline on a white table may have left the border out.
    if bordered and (face.palest < PALER * rim).all():
        rim_tint = CANDLE_TINT
    for white, tint in ((rim, rim_tint), (face.palest, STOCK_TINT)):
        if white.max() > 0.6 * brightest and white.min() > tint * white.max():
            return white
    return np.full(3, brightest + 1, np.float32)


def _rim(face: Face) -> Floats:
    return palest_of(face.half.reshape(-1, 3)[_OUTSIDE])
