"""The card under the print: how it would look bare, and whether that is card at all."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces.look import CORE, ramp, ridge
from vision.faces.quads import Floats

CELLS = 9
"""The stock is judged on a grid this many cells across."""
DEEPEST_SHADOW = 0.22
"""Of the stock's own white. Anything darker is not stock."""
MOST_TINT = 0.45
"""Weakest channel over strongest, against the stock's own white. Anything less is not stock."""

# Each pair runs from what real cards show to what makes a card untrustworthy by itself.
OFF_STOCK = (0.1, 0.3)
"""The share of the card that is neither stock nor mark."""
PATCHY = (1.1, 1.9)
"""The rises and falls of brightness once round the rim, as shares of white. A shadow gives one."""
SEAM = (0.025, 0.06)
"""The darkness of a line right across it, as where two cards touch."""
PINK = (0.92, 0.84)
"""Its green over its red and blue. A second lamp makes white yellow or blue, never pink."""
DIM = (0.62, 0.3, 0.8)
"""The stock's whiteness over the picture's. A deep shadow alone never costs a card its trust."""
TINTED = (0.78, 0.48)
"""The stock's weakest channel over its strongest, once the light's colour is taken out."""

_ROW = np.ones((1, CORE), np.uint8)
_SMALL_MARK = np.ones((CORE // 4 - 1, CORE // 4 - 1), np.uint8)
_THIN_LINE = np.ones((7, 7), np.uint8)
_STEP = np.ones((3, 3), np.uint8)
_ENDS = CORE // 8
_GRID = np.arange(CELLS**2).reshape(CELLS, CELLS)
_RIM = np.concatenate([_GRID[0], _GRID[1:, -1], _GRID[-1, -2::-1], _GRID[-2::-1, 0]])


def unprinted(face: MatLike) -> MatLike:
    """How the card would look with no mark on it.

    Ink has lighter stock on all four sides of it. A shadow, a thumb or another card's corner
    runs off the edge on at least one, so it stays in the estimate and is not taken for ink.
    """
    left, right = (cv2.dilate(face, _ROW, anchor=(end, 0)) for end in (0, CORE - 1))
    up, down = (cv2.dilate(face, _ROW.T, anchor=(0, end)) for end in (0, CORE - 1))
    return cv2.min(cv2.min(left, right), cv2.min(up, down))


def shadowed(face: MatLike, stock: MatLike) -> Iterator[MatLike]:
    """Closer estimates, for small marks on a card that shadows or lights of two colours cross.

    The first takes only thin lines for ink. The second takes small marks too, but nothing that is
    joined to the rim, as a narrow band of shadow is.
    """
    yield cv2.morphologyEx(face, cv2.MORPH_CLOSE, _THIN_LINE)
    stock = cv2.min(stock, cv2.morphologyEx(face, cv2.MORPH_CLOSE, _SMALL_MARK))
    for _ in range(CORE // 4):
        stock = cv2.max(face, cv2.erode(stock, _STEP))
    yield stock


def _dark_seam(stock: MatLike) -> float:
    """The depth of a thin dark line that meets two opposite sides, in levels."""
    shade = cv2.bitwise_not(cv2.extractChannel(stock, 1))
    across = min(ridge(shade[:_ENDS], 0), ridge(shade[-_ENDS:], 0))
    return max(across, min(ridge(shade[:, :_ENDS], 1), ridge(shade[:, -_ENDS:], 1)))


def stock_oddness(stock: MatLike, light: Floats) -> float:
    """0 for pale, plain card, and 1 or more for wood, cloth or a picture."""
    cells = cv2.resize(stock[2:-2, 2:-2], (CELLS, CELLS)).reshape(-1, 3).T + np.float32(1)
    whiteness = cells.min(axis=0)
    white = cells[:, whiteness.argsort()[-(CELLS**2) // 3 :]].mean(axis=1)
    own = cells / white[:, None]
    most = own.max(axis=0)
    off = np.count_nonzero((most < DEEPEST_SHADOW) | (own.min(axis=0) < MOST_TINT * most))
    rim = own.sum(axis=0)[_RIM] / 3
    relative = (white / light).tolist()
    blue, green, red = (cells.mean(axis=1) / light).tolist()
    return math.hypot(
        ramp(off / CELLS**2, *OFF_STOCK),
        ramp(float(np.abs(rim[1:] - rim[:-1]).sum()), *PATCHY),
        ramp(_dark_seam(stock) / float(white[1]), *SEAM),
        ramp(green / math.sqrt(red * blue), *PINK),
        ramp(min(relative), *DIM),
        ramp(min(relative) / max(relative), *TINTED),
    )
