"""Fitting 3×3 lattices to cells. Distances on a lattice are in pitches, from cell to cell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.cells import Cells, flatten, tilt

SIZE_RATIO = 1.35
"""How much one card's cells may differ in size, with tilt, blur and a round middle cell."""
MIN_PITCH, MAX_PITCH = 0.92, 1.75
"""Cell sizes, from no gap at all to gaps three quarters as wide as the cells."""
REACH = 5
"""Cell sizes within which the rest of a cell's card must lie."""
ROUGH_SNAP, SNAP = 0.3, 0.2
"""Pitches that a cell may lie off a guessed lattice, and off a fitted one."""
CORNERED = 0.4
"""Squareness above which a cell's sides show which way its card lies."""
TWIN_COLOUR = 30
"""Levels out of 255 within which two cells are of one colour."""
CLOTH_TWINS = 5
"""Twins two pitches away that mark a cloth. On a card there are three at most."""
MIN_CELLS = 2
"""White cells on white stock have no edges, so a card may show very few."""

PLACES = np.array([x + 1j * y for y in (-1, 0, 1) for x in (-1, 0, 1)])
"""The nine cells in reading order, from the card's middle."""
_LEAPS = np.array([1, 1 + 1j, 2, 2 + 1j, 2 - 1j, 2 + 2j], np.complex64)
_AROUND = np.array([x + 1j * y for y in range(-2, 3) for x in range(-2, 3)])
_OFFSETS = _AROUND[:, None] - PLACES
_WINDOWS = (np.maximum(abs(_OFFSETS.real), abs(_OFFSETS.imag)) <= 1).astype(np.float32)
_EVEN = (_AROUND.real % 2 == 0) & (_AROUND.imag % 2 == 0) & (_AROUND != 0)


@dataclass(frozen=True)
class Guess:
    """A lattice through one cell, from its shape and its nearest neighbour."""

    seed: int
    near: Indices
    """Cells of the seed's size that are within reach."""
    places: Spots
    """Where those lie on the lattice."""
    across: complex
    down: complex


@dataclass(frozen=True)
class Lattice:
    """Nine places that may be a card."""

    to_picture: Reals
    """The homography from pitches, with the card's middle at zero, to pixels."""
    members: Indices
    seen: Flags
    """Which of the nine places hold a cell."""
    pitch: float
    """Pixels."""
    fill: float
    """A cell's side, in pitches."""
    misfit: float
    """How far the worst cell lies from its place, in pitches."""

    def project(self, places: Spots) -> Spots:
        return _apply(self.to_picture, places)

    def locate(self, pixels: Spots) -> Spots:
        return _apply(np.linalg.inv(self.to_picture), pixels)


def distance_out(places: Spots) -> Reals:
    """Pitches from the middle to the square ring that each place is on."""
    out: Reals = np.maximum(np.abs(places.real), np.abs(places.imag))
    return out


def guess_lattices(cells: Cells, seeds: Indices) -> Iterator[Guess]:
    """A guess for each seed that has neighbours and is no part of a cloth, likeliest first."""
    size = cells.size[seeds, None]
    close = np.abs(cells.centre.real - cells.centre.real[seeds, None]) < REACH * size
    close &= np.abs(cells.centre.imag - cells.centre.imag[seeds, None]) < REACH * size
    close &= (cells.size < size * SIZE_RATIO) & (cells.size > size / SIZE_RATIO)
    row, near = np.divmod(np.flatnonzero(close), len(cells.size))
    seed = seeds[row]
    starts = np.searchsorted(row, np.arange(len(seeds) + 1))
    offset = flatten(cells.centre[near] - cells.centre[seed], cells.squash[seed])
    step = _steps(cells, seed, near, offset, starts[:-1], row)
    places = offset / step[row]

    whole = np.round(places)
    on = (np.abs(places - whole) < ROUGH_SNAP) & (distance_out(whole) <= 2)
    slot = (whole.imag[on] * 5 + whole.real[on] + 12).astype(np.intp)
    held = np.zeros((len(seeds), len(_AROUND)), np.float32)
    held[row[on], slot] = 1
    twin = np.abs(cells.colour[near[on]] - cells.colour[seed[on]]).sum(axis=1) < 2 * TWIN_COLOUR
    twins = np.zeros_like(held)
    twins[row[on][twin], slot[twin]] = 1
    support = (held @ _WINDOWS).max(axis=1)
    hopeful = np.flatnonzero((support >= MIN_CELLS) & (twins @ _EVEN < CLOTH_TWINS))
    across, down = tilt(step, cells.squash[seeds]), tilt(step * 1j, cells.squash[seeds])
    for index in hopeful[np.argsort(-support[hopeful], kind="stable")]:
        own = slice(starts[index], starts[index + 1])
        yield Guess(seeds[index], near[own], places[own], across[index], down[index])


def _steps(
    cells: Cells, seed: Indices, near: Indices, offset: Spots, starts: Indices, row: Indices
) -> Spots:
    """For each seed, the step to the next cell that best explains one of its neighbours."""
    size = (cells.size[seed] + cells.size[near]) / 2
    squareness = (cells.squareness[seed] + cells.squareness[near]) / 2
    length = np.abs(offset) + 1e-6
    pitch = (length / size) / np.abs(_LEAPS)[:, None]
    heading = np.square(np.square(offset / length)) * squareness.conj()
    askew = np.abs(squareness) - (heading * ((_LEAPS.conj() / abs(_LEAPS)) ** 4)[:, None]).real
    cost = pitch + 2 * askew + np.abs(cells.size[seed] - cells.size[near]) / size
    cost += 0.45 * np.abs(_LEAPS)[:, None]
    cost[(pitch < MIN_PITCH) | (pitch > MAX_PITCH) | (askew > CORNERED)] = np.inf
    least = cost.min(axis=0)
    best = np.flatnonzero(np.isfinite(least) & (least == np.minimum.reduceat(least, starts)[row]))
    # A seed with no neighbour keeps a step so short that nothing else lies on its lattice.
    step = np.full(len(starts), 1e-3, np.complex64)
    step[row[best]] = offset[best] / _LEAPS[cost[:, best].argmin(axis=0)]
    return step


def fit_lattices(cells: Cells, guess: Guess) -> list[Lattice]:
    """The ways of laying 3×3 places over the seed that take in the most cells."""
    origin = complex(cells.centre[guess.seed])
    pitch = abs((guess.across.conjugate() * guess.down).imag) ** 0.5
    pixels = (cells.centre[guess.near] - origin) / pitch
    axes = np.array([guess.across, guess.down]) / pitch
    whole = np.round(guess.places)
    on = (np.abs(guess.places - whole) < ROUGH_SNAP) & (distance_out(whole) <= 2)
    places = _apply(np.linalg.inv(_homography(whole[on], pixels[on], axes)), pixels)
    whole = np.round(places)
    on = np.abs(places - whole) < SNAP
    holds = (whole == _AROUND[:, None]) & on
    support = holds.any(axis=1) @ _WINDOWS
    enough = max(MIN_CELLS, support.max() - (3 < support.max() < 9))
    lattices = []
    for middle in PLACES[support >= enough]:
        inside = on & (distance_out(whole - middle) <= 1)
        own = whole[inside] - middle
        fitted = _homography(own, pixels[inside], axes)
        misfit = float(np.abs(_apply(fitted, own) - pixels[inside]).max())
        own_pitch = pitch * abs(np.linalg.det(fitted)) ** 0.5
        members = guess.near[inside]
        lattices.append(
            Lattice(
                np.array([[pitch, 0, origin.real], [0, pitch, origin.imag], [0, 0, 1]]) @ fitted,
                members,
                (own == PLACES[:, None]).any(axis=1),
                own_pitch,
                float(cells.size[members].sum()) / len(members) / own_pitch,
                misfit,
            )
        )
    return lattices


_STIFFNESS = np.array([0.02, 0.02, 0, 0.02, 0.02, 0, 1.5, 1.5])
"""The pull towards the guessed axes and no perspective, which decides when cells are few."""


def _homography(places: Spots, pixels: Spots, axes: Spots) -> Reals:
    rows = np.zeros((len(places), 8), complex)
    rows[:, 0], rows[:, 1], rows[:, 2] = places.real, places.imag, 1
    rows[:, 3:6] = rows[:, :3] * 1j
    rows[:, 6:] = rows[:, :2] * -pixels[:, None]
    expected = np.array([*axes.real, 0, *axes.imag, 0, 0, 0])
    adjoint = rows.conj().T
    normal = (adjoint @ rows).real + np.diag(_STIFFNESS + 1e-9)
    solved = np.linalg.solve(normal, (adjoint @ pixels).real + _STIFFNESS * expected)
    return np.append(solved, 1).reshape(3, 3)


def _apply(homography: Reals, spots: Spots) -> Spots:
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    x, y = spots.real, spots.imag
    moved: Spots = (complex(a, d) * x + complex(b, e) * y + complex(c, f)) / (g * x + h * y + i)
    return moved
