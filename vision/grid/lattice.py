"""The geometry of a card's nine cells. Distances are in pitches, from one cell to the next.

A lattice is a homography from pitches, with the card's middle at zero, to the picture's pixels.
"""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import shrunk
from vision.grid.arrays import Reals, Spots

PLACES = np.array([x + 1j * y for y in (-1, 0, 1) for x in (-1, 0, 1)])
"""The nine cells in reading order, from the card's middle."""
CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
"""The corner cells, clockwise."""
WAYS = np.array([1, 1j, -1, -1j])
"""Right, down, left and up."""
TURNED = np.array([np.rot90(np.arange(9).reshape(3, 3), corner).ravel() for corner in range(4)])
"""The nine cells in reading order from each of `CORNERS`."""

_SQUARE = np.c_[CORNERS.real, CORNERS.imag].astype(np.float32)


def distance_out(places: Spots) -> Reals:
    """Pitches from the middle to the square ring that each place is on."""
    out: Reals = np.maximum(np.abs(places.real), np.abs(places.imag))
    return out


def project(homographies: Reals, spots: Spots) -> Spots:
    """Put a row of spots through one homography, or through each of many."""
    mapped = homographies @ np.array([spots.real, spots.imag, np.ones(len(spots))])
    moved: Spots = (mapped[..., 0, :] + 1j * mapped[..., 1, :]) / mapped[..., 2, :]
    return moved


def pixels_at(picture: Picture, spots: Spots) -> Picture:
    """Channel × spot. One beyond the picture takes the colour of its edge."""
    height, width = picture.shape[:2]
    x, y = spots.real.clip(0, width - 1), spots.imag.clip(0, height - 1)
    return np.asarray(picture[y.round().astype(int), x.round().astype(int)].T)


def first_corner(corners: Iterable[complex]) -> int:
    """Which of four corners, in pixels, is nearest the picture's top left."""
    return min(enumerate(corners), key=lambda corner: abs(corner[1]))[0]


def lattice_in(corners: Reals, reach: float) -> Reals:
    """The lattice whose square, `reach` pitches out, has these 4 × 2 clockwise corners."""
    return cv2.getPerspectiveTransform(_SQUARE * np.float32(reach), corners.astype(np.float32))


def posed(middle: complex, step: complex) -> Reals:
    """The lattice that has this middle, and this step from one cell to the next in its row."""
    return np.array(
        [[step.real, -step.imag, middle.real], [step.imag, step.real, middle.imag], [0, 0, 1]]
    )


def middle_of(lattice: Reals) -> complex:
    return complex(lattice[0, 2], lattice[1, 2]) / float(lattice[2, 2])


def pitch_of(lattice: Reals) -> float:
    """Pixels from cell to cell, at the card's middle."""
    return math.sqrt(abs(cv2.determinant(lattice) / float(lattice[2, 2]) ** 3))


def straighten(picture: Picture, lattice: Reals, side: int, pitch: int) -> Picture:
    """A square of `side` pixels about the card's middle, with `pitch` pixels from cell to cell."""
    # A large card is sampled finely and then averaged, or its thin gaps would fall between pixels.
    shrinking = pitch_of(lattice) / pitch
    fine = 1 if shrinking < 1.6 else 2 if shrinking < 4.5 else 4
    middle = (1 - side * fine) / 2
    large = cv2.warpPerspective(
        picture,
        lattice @ np.array([[1, 0, middle], [0, 1, middle], [0, 0, pitch * fine]]),
        (side * fine, side * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return shrunk(large, (side, side))
