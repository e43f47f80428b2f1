"""What a reader says about one card."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height × width × 3, in OpenCV's blue, green, red order."""

Point = tuple[float, float]
"""Fractions of the picture's width and height, from its top left."""

Region = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the picture."""

WHOLE: Region = (0.0, 0.0, 1.0, 1.0)
BACK = "back"
COVERED = "part of it is covered"
UNLIKE = "It does not look quite like any card that I know."
STRANGE = "It is only a little like any card that I know."


@dataclass(frozen=True)
class Card:
    """A card found in a picture."""

    shows: tuple[str, ...]
    """One label, or a 3×3 card's nine cells in reading order from `corners[0]`."""
    centre: Point
    sure: bool
    corners: tuple[Point, ...] = ()
    """The four corners, clockwise from the one nearest the picture's top left."""
    doubt: str = ""
    """Why it is unsure, in a player's words."""
    alternatives: tuple[tuple[str, ...], ...] = ()
    """What else an unsure card may show, likeliest first."""
    covered: bool = False
    """It is unsure because too much of it is hidden, so spreading it out would help."""

    @property
    def face_down(self) -> bool:
        return self.shows == (BACK,)

    @property
    def unfamiliar(self) -> bool:
        """It is not just torn between the deck's cards, so it may be a packet or a lid."""
        return self.doubt in (UNLIKE, STRANGE)


def holds(region: Region, point: Point) -> bool:
    (left, top, right, bottom), (x, y) = region, point
    return left <= x <= right and top <= y <= bottom
