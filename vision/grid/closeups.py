"""A second look at one place: at full size, brightened, and with its edges sharpened."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.cells import Cells, colours_at, find_cells, pyramid
from vision.grid.evidence import Sighting

BRIGHT, MOST_GAIN = 230, 4.0
"""The level that the brightest parts are raised to, and the most that they are multiplied by."""
GRAIN, GAP, SHARPENING = 1 / 20, 1 / 7, 1.5
"""Pitches of detail that are noise, and that are gaps, and how much the gaps are deepened."""
LARGEST_PITCH = 36
"""Pixels. A larger card is shrunk, which is quicker and averages its noise."""


@dataclass(frozen=True)
class CloseUp:
    levels: list[Picture]
    cells: Cells
    corner: complex
    zoom: float
    gain: float

    def in_picture(self, found: Sighting) -> Sighting:
        """A card of the close-up, with its place and colours as the whole picture has them."""
        corner = self.corner + (1 / self.zoom - 1) * (0.5 + 0.5j)
        back = np.array(
            [[1 / self.zoom, 0, corner.real], [0, 1 / self.zoom, corner.imag], [0, 0, 1]]
        )
        return replace(
            found,
            to_picture=back @ found.to_picture,
            pitch=found.pitch / self.zoom,
            white_stock=None if found.white_stock is None else found.white_stock / self.gain,
            patch=np.asarray(cv2.convertScaleAbs(found.patch, alpha=1 / self.gain), np.uint8),
            colours=found.colours / self.gain,
            floors=found.floors / self.gain,
        )


def close_up(picture: Picture, spot: complex, pitch: float, reach: float) -> CloseUp:
    """What lies within `reach` pitches of `spot`."""
    half = int(reach * pitch)
    left, top = max(0, int(spot.real) - half), max(0, int(spot.imag) - half)
    part = picture[top:, left:][: 2 * half, : 2 * half]
    zoom = min(1, LARGEST_PITCH / pitch)
    small = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    gain = float(np.clip(BRIGHT / (np.quantile(small[::4, ::4], 0.997) + 1), 1, MOST_GAIN))
    bright = np.asarray(cv2.convertScaleAbs(small, alpha=gain), np.uint8)
    fine, coarse = (cv2.GaussianBlur(bright, (0, 0), zoom * pitch * by) for by in (GRAIN, GAP))
    sharp = np.asarray(cv2.addWeighted(fine, 1 + SHARPENING, coarse, -SHARPENING, 0), np.uint8)
    cells = find_cells(pyramid(sharp))
    cells = replace(cells, colour=colours_at(bright, cells.centre))
    return CloseUp(pyramid(bright), cells, complex(left, top), zoom, gain)
