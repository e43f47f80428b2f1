"""Where a card lies in a picture, and cutting it out."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Card, Picture, Point

Floats = NDArray[np.float32]
PRINT_CONTRAST = 0.1
"""The spread of a printed face's levels, as a share of their mean."""


@dataclass(frozen=True, eq=False)
class Outline:
    """The edge of one card or tile, whatever it shows."""

    corners: Floats
    """4 × 2 pixels, clockwise from the corner nearest the picture's top left."""
    score: float = 1.0
    """How sure the finder is that this is a card, from 0 to 1."""
    covered: bool = False
    """Too much of it is under a hand or another card, or out of the picture, to trust a reading."""
    edges: float = 1.0
    """The share of it along which the picture shows an edge."""
    hand: Floats | None = None
    """If a hand lies on it, the chance of one at each place of a square grid over the card."""

    @classmethod
    def of_box(cls, width: int, height: int) -> "Outline":
        return cls(np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32))

    @classmethod
    def of_picture(cls, picture: Picture) -> "Outline":
        return cls.of_box(picture.shape[1], picture.shape[0])

    @cached_property
    def _points(self) -> list[complex]:
        """The corners. Python does sums of four numbers several times quicker than NumPy."""
        return [complex(x, y) for x, y in self.corners.tolist()]

    @cached_property
    def spot(self) -> complex:
        """Its centre, as x + iy."""
        return sum(self._points) / 4

    @cached_property
    def centre(self) -> Floats:
        return np.array([self.spot.real, self.spot.imag], np.float32)

    @cached_property
    def size(self) -> tuple[float, float]:
        """Its length in pixels from the first corner to the second, and from there to the third."""
        a, b, c, d = self._points
        return (abs(a - b) + abs(c - d)) / 2, (abs(b - c) + abs(d - a)) / 2

    @cached_property
    def reach(self) -> float:
        """From its centre to its furthest corner."""
        return max(abs(point - self.spot) for point in self._points)

    @property
    def width(self) -> float:
        """Its short side, in pixels."""
        return min(self.size)

    @cached_property
    def area(self) -> float:
        return float(cv2.contourArea(self.corners))

    def holds(self, pixel: tuple[float, float] | Floats) -> bool:
        return cv2.pointPolygonTest(self.corners, (float(pixel[0]), float(pixel[1])), False) >= 0

    def posed(self, spot: complex, zoom: float, degrees: float) -> "Outline":
        """Its shape about another centre, enlarged and turned."""
        turn = cmath.rect(zoom, math.radians(degrees))
        points = [spot + (point - self.spot) * turn for point in self._points]
        return Outline(clockwise(np.array([(one.real, one.imag) for one in points])), self.score)

    def span(self, side: int, start: float, end: float) -> "Outline":
        """From `start` to `end`, as shares of the way across from its first side or its second."""
        near, far = self.corners[(np.array([(0, 1, 1, 0), (3, 2, 2, 3)]) + side) % 4]
        return Outline(clockwise(near + (far - near) * np.c_[[start, start, end, end]]), self.score)

    def middle(self, picture: Picture, side: int) -> Picture:
        """Its inner two thirds, clear of any border, `side` pixels square."""
        return straighten(picture, (self.centre + 2 * self.corners) / 3, (side, side))

    def print_in(self, picture: Picture) -> float:
        """1 if something is printed on it, and less if it is as plain as a pip or a cell."""
        mean, spread = cv2.meanStdDev(self.middle(picture, 16))
        return float(np.clip(spread.max() / (mean.max() + 10) / PRINT_CONTRAST, 0.2, 1))

    def fractions(self, picture: Picture) -> tuple[Point, ...]:
        """The corners as fractions of the picture."""
        height, width = picture.shape[:2]
        return tuple((x / width, y / height) for x, y in self.corners.tolist())


Accept = Callable[[Outline], float]
"""How well an outline suits the deck, from 0 to 1."""


def outline_of(card: Card, size: Sequence[int]) -> Floats:
    """A card's corners in pixels, in a picture of this width and height."""
    return np.asarray(np.multiply(card.corners, size), np.float32)


def clockwise(corners: Floats) -> Floats:
    """Four corners in any order, put clockwise from the one nearest the top left."""
    points = [complex(x, y) for x, y in corners.tolist()]
    middle = sum(points) / 4
    ring = sorted(points, key=lambda point: cmath.phase(point - middle))
    first = min(range(4), key=lambda place: ring[place].real + ring[place].imag)
    return np.array([(point.real, point.imag) for point in ring[first:] + ring[:first]], np.float32)


def grid_over(steps: NDArray[np.float64]) -> Floats:
    """Each corner's part in each place of a square grid, whose steps run from 0 to 1 on a card."""
    parts = [((1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y) for y in steps for x in steps]
    return np.array(parts, np.float32)


def straighten(picture: Picture, corners: Floats, size: tuple[int, int]) -> Picture:
    """What lies within the corners, `size` pixels wide and high, the first corner at top left."""
    width, height = size
    # Sampling a large card at a few points would alias its print, so several are averaged.
    across, down = Outline(corners).size
    factor = min(4, max(1, round(max(across / width, down / height) - 0.1)))
    large = (width * factor, height * factor)
    half = np.float32(0.5)
    warp = cv2.getPerspectiveTransform(corners - half, Outline.of_box(*large).corners - half)
    card = cv2.warpPerspective(picture, warp, large, borderMode=cv2.BORDER_REPLICATE)
    return shrunk(card, size)


def shrunk(picture: cv2.typing.MatLike, size: tuple[int, int]) -> Picture:
    """Averaged down by a whole factor. OpenCV halves far quicker than it quarters."""
    if picture.shape[1] == 4 * size[0]:
        picture = cv2.resize(picture, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_AREA)
    if picture.shape[1] != size[0]:
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return np.asarray(picture, np.uint8)
