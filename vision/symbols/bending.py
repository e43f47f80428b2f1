"""Taking the bend out of a face. A card that has been shuffled for years does not lie flat.

No homography lays a flat example over it, so its pips miss their places by their own width.
"""

from functools import cache

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import Floats
from vision.symbols.alignment import STIFFNESS, window

STEPS = 4
FURTHEST = 0.2
"""The most that each term may move a pixel, where the face runs from −1 to 1."""
_STRAIGHT = 3  # The first terms, which bend nothing. They are left to the next alignment.


def flattened(pixels: Picture, seen: Floats, laid: Floats) -> Picture:
    """`pixels`, bent in the way that makes their `seen` layer most like an example `laid` on it."""
    terms, weights = _terms(len(seen)), window(len(seen))
    bend, target = np.zeros((2, len(terms)), np.float32), cv2.normalize(laid * weights, None)
    for _ in range(STEPS):
        moved = _bent(seen, bend)
        size = cv2.norm(moved * weights) + 1e-3
        ways = [terms * cv2.Sobel(moved, -1, *way, ksize=1) for way in ((1, 0), (0, 1))]
        slopes = (np.array(ways) * weights).reshape(bend.size, -1) * (len(seen) / 4 / size)
        normal = slopes @ slopes.T
        normal += np.eye(bend.size) * (STIFFNESS * np.trace(normal) / bend.size + 1e-3)
        step = np.linalg.solve(normal, slopes @ (target - moved * weights / size).ravel())
        bend = (bend + step.reshape(bend.shape)).clip(-FURTHEST, FURTHEST)
    bend[:, :_STRAIGHT] = 0
    return np.asarray(_bent(pixels, bend), np.uint8)


def _bent(layer: cv2.typing.MatLike, bend: Floats) -> cv2.typing.MatLike:
    terms = _terms(len(layer))
    across, down = (terms[1:3] + np.tensordot(bend, terms, 1) + 1) * len(layer) / 2 - 0.5
    return cv2.remap(layer, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@cache
def _terms(side: int) -> Floats:
    """Legendre's polynomials, so that a bend neither shifts nor stretches the face as a whole."""
    y, x = (np.mgrid[:side, :side] * 2 + 1) / side - 1
    bows = [term for way in (x, y) for term in (way**2 - 1 / 3, way**3 - 0.6 * way)]
    return np.array([np.ones_like(x), x, y, x * y, *bows], np.float32)
