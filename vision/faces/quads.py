"""Four-cornered outlines, in pixels. Functions named in the plural take a stack of them."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Quad = Floats
"""Four corners, clockwise on the screen."""

NEXT = np.array([1, 2, 3, 0])
PREVIOUS = np.array([3, 0, 1, 2])

MAX_CORNER_COSINE = 0.5
"""Corners of 60° to 120° cover a camera tilted 35°, and leave out a printed diamond."""
MAX_ASPECT = 2.5
"""Long side over short. A bridge card is 1.56, and tilt stretches that by up to a half."""
MAX_TAPER = 1.5
"""A side over the one opposite. Perspective gives up to 1.3 on a card that fills the picture."""


def stack(quads: list[Quad]) -> Floats:
    """Clockwise quads in one array, which may be empty."""
    stacked = np.array(quads, np.float32).reshape(-1, 4, 2)
    anticlockwise = areas(stacked) < 0
    stacked[anticlockwise] = stacked[anticlockwise, ::-1]
    return stacked


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def lengths(vectors: Floats) -> Floats:
    found: Floats = np.hypot(vectors[..., 0], vectors[..., 1])
    return found


def areas(quads: Floats) -> Floats:
    return cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]) / np.float32(2)


def sides(quads: Floats) -> Floats:
    """The vector from each corner to the next."""
    return quads[..., NEXT, :] - quads


def card_shaped(quads: Floats, shortest: float) -> NDArray[np.bool_]:
    """Which of them could be a rectangle seen from above, with no side under `shortest`."""
    vectors = sides(quads)
    reach = lengths(vectors) + 1e-6
    units = vectors / reach[..., None]
    skew = np.abs((units * units[:, NEXT]).sum(axis=2)).max(axis=1)
    taper = (reach / reach[:, [2, 3, 0, 1]]).max(axis=1)
    aspect = (reach[:, 0] + reach[:, 2]) / (reach[:, 1] + reach[:, 3])
    shaped: NDArray[np.bool_] = (
        (skew < MAX_CORNER_COSINE)
        & (taper < MAX_TAPER)
        & (np.maximum(aspect, 1 / aspect) < MAX_ASPECT)
        & (reach.min(axis=1) >= shortest)
        & (areas(quads) > 0)
    )
    return shaped


def size(quad: Quad) -> tuple[float, float]:
    """The mean length of the first and third sides, then of the other two."""
    top, right, bottom, left = lengths(sides(quad)).tolist()
    return (top + bottom) / 2, (right + left) / 2


def upright(quad: Quad) -> Quad:
    """The same outline, starting along a short side."""
    width, height = size(quad)
    return quad[NEXT] if width > height else quad


def grown(quad: Quad, factor: float) -> Quad:
    centre = quad.mean(axis=0)
    bigger: Quad = centre + (quad - centre) * np.float32(factor)
    return bigger


def shared_area(a: Quad, b: Quad) -> float:
    return float(cv2.intersectConvexConvex(a, b)[0])


def holds(quad: Quad, point: Floats) -> bool:
    return cv2.pointPolygonTest(quad, (float(point[0]), float(point[1])), False) >= 0


def weights(spots: list[tuple[float, float]]) -> Floats:
    """A matrix that turns corners into points, given as shares of the first and last sides."""
    return np.array(
        [[(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v] for u, v in spots], np.float32
    )
