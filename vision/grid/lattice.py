"""Fitting 3×3 lattices to cells, many at once. Distances are in pitches, from cell to cell."""

from dataclasses import dataclass

import numpy as np

from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.cells import Cells

MAX_MISFIT = 0.13
"""Pitches. A cell further than this from its place belongs to something else."""
STEADY, BENDING, FLAT = 0.03, 1.5, 12.0
"""A fit's pull towards the guessed axes, and its weak and strong pulls against perspective."""

PLACES = np.array([x + 1j * y for y in (-1, 0, 1) for x in (-1, 0, 1)])
"""The nine cells in reading order, from the card's middle."""
CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
"""The corner cells, clockwise."""
OUTWARDS = np.array([1, 1j, -1, -1j])

_BASIS = np.stack([PLACES.real, PLACES.imag, np.ones(9)], axis=1)


@dataclass(frozen=True)
class Lattices:
    """Sets of nine places that may be cards, one to a row."""

    to_picture: Reals
    """Homographies from pitches, with the card's middle at zero, to pixels."""
    seen: Flags
    """Which places hold a cell."""
    pitch: Reals
    """Pixels."""
    fill: Reals
    """A cell's side, in pitches."""
    variety: Reals
    """How far the oddest cell's side is from that, as a share of it."""
    misfit: Reals
    """How far the worst cell lies from its place, in pitches."""
    strain: Reals
    """The same with little perspective. It is larger for a lattice across two cards."""


def distance_out(places: Spots) -> Reals:
    """Pitches from the middle to the square ring that each place is on."""
    out: Reals = np.maximum(np.abs(places.real), np.abs(places.imag))
    return out


def project(homographies: Reals, spots: Spots) -> Spots:
    """Put a row of spots through one homography, or through each of many."""
    x, y, depth = np.moveaxis(homographies @ [spots.real, spots.imag, np.ones(len(spots))], -2, 0)
    moved: Spots = (x + 1j * y) / depth
    return moved


def first_corner(corners: Spots) -> int:
    """Which of four corners, in pixels, is nearest the picture's top left."""
    return int(np.abs(corners).argmin())


TURNED = np.array([np.rot90(np.arange(9).reshape(3, 3), corner).ravel() for corner in range(4)])
"""The nine cells in reading order from each of `CORNERS`."""


def fit_lattices(cells: Cells, members: Indices, middle: Spots, axes: Spots) -> Lattices:
    scale = np.sqrt(np.abs((axes[:, 0].conj() * axes[:, 1]).imag))[:, None]
    spots = (cells.centre[members] - middle[:, None]) / scale
    seen = members >= 0
    # Free perspective would bend to take in another card's cell, so strays are found without it.
    _, strain = _fit(spots, seen, axes / scale, FLAT)
    seen &= strain < np.maximum(MAX_MISFIT, strain.max(axis=1, keepdims=True))
    fitted, misfit = _fit(spots, seen, axes / scale, BENDING)
    pitch = scale[:, 0] * np.sqrt(np.abs(np.linalg.det(fitted)))
    fitted[:, :2] *= scale[..., None]
    fitted[:, 0] += middle.real[:, None] * fitted[:, 2]
    fitted[:, 1] += middle.imag[:, None] * fitted[:, 2]
    sizes = cells.size[members] / pitch[:, None]
    fill = (sizes * seen).sum(axis=1) / seen.sum(axis=1)
    variety = (np.abs(sizes / fill[:, None] - 1) * seen).max(axis=1)
    return Lattices(fitted, seen, pitch, fill, variety, misfit.max(axis=1), strain.max(axis=1))


def _fit(spots: Spots, seen: Flags, axes: Spots, flatness: float) -> tuple[Reals, Reals]:
    """Homographies by least squares, and how far each leaves each cell from its place."""
    count = len(spots)
    pull = np.array([STEADY, STEADY, 1e-6, STEADY, STEADY, 1e-6, flatness, flatness])
    rows = np.empty((count, 9, 8), complex)
    rows[..., :3], rows[..., 3:6] = _BASIS, _BASIS * 1j
    rows[..., 6:] = _BASIS[:, :2] * -spots[..., None]
    expected = np.zeros((count, 8, 1))
    expected[:, :2, 0], expected[:, 3:5, 0] = axes.real, axes.imag
    adjoint = (rows.conj() * seen[..., None]).swapaxes(1, 2)
    solved = np.linalg.solve(
        (adjoint @ rows).real + np.diag(pull),
        (adjoint @ spots[..., None]).real + pull[:, None] * expected,
    )
    fitted = np.ones((count, 9))
    fitted[:, :8] = solved[..., 0]
    return fitted.reshape(count, 3, 3), np.abs((rows @ solved)[..., 0] - spots) * seen
