"""A card's corners as the numbers that the finder's first network should answer."""

import numpy as np

from vision.finding.encoding import CARD_WIDTH, CELL, UNIT_SQUARE, Complex
from vision.finding.outline import Floats


def parallelograms(corners: Floats) -> tuple[Complex, Complex, Complex]:
    """The nearest centre, turn and stretch to each of N × 4 corners. See `corners_from`."""
    points = corners[..., 0] + 1j * corners[..., 1]
    return points.mean(axis=-1), points @ UNIT_SQUARE.conj() / 2, points @ UNIT_SQUARE / 2


def shape_numbers(offset: Complex, turn: Complex, stretch: Complex) -> Floats:
    """Seven numbers for a parallelogram, which are the same whichever corner is called first."""
    size = np.abs(turn)
    pairs = (offset / CELL, (turn / size) ** 4, 4 * stretch * turn / size**2)
    parts = [part for pair in pairs for part in (pair.real, pair.imag)]
    return np.stack([*parts, 4 * np.log(size / CARD_WIDTH)]).astype(np.float32)
