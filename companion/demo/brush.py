"""Flat shapes on a card, placed in millimetres from its middle and drawn at any size."""

import math
from collections.abc import Sequence

import numpy as np

from vision.card import Picture

Ink = tuple[int, int, int]
"""Red, green and blue."""
Spot = tuple[float, float]
"""Millimetres right of and below the middle of the card."""

WHITE: Ink = (255, 255, 255)
SLATE: Ink = (36, 38, 46)
"""Nearly neutral, so that no lamp makes a border or a back look like a coloured face."""

SMOOTH_WIDTH = 600
"""Pixels. Smaller cards are drawn this wide and shrunk, which smooths their edges."""


def star(points: int, inner: float) -> list[Spot]:
    """A star of radius 1, point up. With `inner` at the cosine of half a step, a polygon."""
    steps = [(math.pi * n / points, inner if n % 2 else 1.0) for n in range(2 * points)]
    return [(reach * math.sin(turn), -reach * math.cos(turn)) for turn, reach in steps]


def _heart() -> list[Spot]:
    turns = np.linspace(0, 2 * math.pi, 48)
    drop = 13 * np.cos(turns) - 5 * np.cos(2 * turns) - 2 * np.cos(3 * turns) - np.cos(4 * turns)
    return list(zip(np.sin(turns) ** 3, -drop / 16 - 0.15, strict=True))


def _cross(arm: float) -> list[Spot]:
    quarter = [(-arm, -1.0), (arm, -1.0), (arm, -arm)]
    half = [*quarter, *((-y, x) for x, y in quarter)]
    return [*half, *((-x, -y) for x, y in half)]


PIPS: dict[str, list[Spot]] = {
    "red": _heart(),
    "orange": [(0, -1), (0.75, 0), (0, 1), (-0.75, 0)],
    "yellow": star(5, 0.45),
    "green": [(0, -0.9), (1, 0.8), (-1, 0.8)],
    "blue": [(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)],
    "pink": _cross(0.33),
    "purple": _cross(0.33),
}
"""A shape for each colour, for players who cannot tell the colours apart."""


class Brush:
    """One side of a card, being painted."""

    def __init__(self, size_mm: tuple[float, float], width: int, ground: Ink) -> None:
        from PIL import Image, ImageDraw  # A table that draws nothing is smaller without it.

        self._size_mm = size_mm
        self._size = (width, round(width * size_mm[1] / size_mm[0]))
        zoom = max(2, math.ceil(SMOOTH_WIDTH / width))
        self._image = Image.new("RGB", (self._size[0] * zoom, self._size[1] * zoom), ground)
        self._scale = self._image.width / size_mm[0]
        self._draw = ImageDraw.Draw(self._image)

    def box(self, at: Spot, size: Spot, ink: Ink, rounding: float = 0) -> None:
        self._draw.rounded_rectangle(self._bounds(at, size), rounding * self._scale, ink)

    def panel(self, inset: float, ink: Ink) -> None:
        """Fill all but a border."""
        width, height = self._size_mm
        self.box((0, 0), (width - 2 * inset, height - 2 * inset), ink, rounding=2)

    def oval(self, at: Spot, size: Spot, ink: Ink) -> None:
        self._draw.ellipse(self._bounds(at, size), ink)

    def disc(self, at: Spot, diameter: float, ink: Ink) -> None:
        self.oval(at, (diameter, diameter), ink)

    def shape(self, outline: Sequence[Spot], ink: Ink, at: Spot = (0, 0), size: float = 1) -> None:
        points = [self._pixel((at[0] + x * size, at[1] + y * size)) for x, y in outline]
        self._draw.polygon(points, ink)

    def stroke(self, start: Spot, end: Spot, thickness: float, ink: Ink) -> None:
        self._draw.line([self._pixel(start), self._pixel(end)], ink, round(thickness * self._scale))
        self.disc(start, thickness, ink)
        self.disc(end, thickness, ink)

    def text(self, at: Spot, words: str, height: float, ink: Ink) -> None:
        from PIL import ImageFont

        font = ImageFont.load_default(height * self._scale)
        self._draw.text(self._pixel(at), words, ink, font, anchor="mm")

    def picture(self) -> Picture:
        from PIL import Image

        shrunk = self._image.resize(self._size, Image.Resampling.BOX)
        return np.ascontiguousarray(np.asarray(shrunk, dtype=np.uint8)[..., ::-1])

    def _pixel(self, spot: Spot) -> tuple[float, float]:
        return (
            self._image.width / 2 + spot[0] * self._scale,
            self._image.height / 2 + spot[1] * self._scale,
        )

    def _bounds(self, at: Spot, size: Spot) -> tuple[float, float, float, float]:
        (x, y), (width, height) = at, size
        return (
            *self._pixel((x - width / 2, y - height / 2)),
            *self._pixel((x + width / 2, y + height / 2)),
        )
