"""Guessing where 3×3 lattices lie, from one cell's shape and its nearest neighbour.

Distances on a lattice are in pitches, from one cell to the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.cells import Cells, colours_at, flatten, tilt
from vision.grid.lattice import OUTWARDS, PLACES, distance_out

SIZE_RATIO = 1.5
"""How much one card's cells may differ in size, with tilt, blur and a round middle cell."""
MIN_PITCH, USUAL_PITCH, MAX_PITCH = 0.92, 1.25, 1.8
"""Cell sizes, from no gap at all to gaps nearly as wide as the cells. Gingham has 2."""
REACH = 4.5
"""Cell sizes within which the rest of a cell's card lies."""
SNAP = 0.3
"""Pitches that a cell may lie off a guessed lattice."""
ASKEW = 0.45
"""How far a leap over a place may disagree with its cells' sides: about 14° for sharp squares."""
ROUNDISH = 0.45
"""Squareness that pixels alone give a small disc, so it says nothing of how its card lies."""
SAME_SHAPE = 0.2
"""How much two cells of one card may differ in squash, plus half their difference in size."""
MIN_STEP, MIN_SPARSE_STEP = 11.5, 15.5
"""Pixels. A finer lattice is too small to read, or with so few cells to tell from clutter."""
TWIN_COLOUR = 50
"""Levels, summed over the channels, within which two cells are of one colour."""
CLOTH_TWINS = 4
"""Twins two pitches away that mark a cloth. On a card there are three at most."""
MIN_CELLS, MIN_CELLS_ON_DARK = 2, 3
"""White cells on white stock have no edges, so a card may show very few."""
PLENTY = 6
"""Cells that make a guess worth keeping beside a fuller one, which may straddle two cards."""
GAP_DEPTH = 0.04
"""The share by which a gap is darker or paler than both its cells, in a few noisy pixels."""
LEAPS = np.array([1, 1 + 1j, 2, 2 + 1j, 2 - 1j])
"""The places at which a cell's nearest neighbour may lie."""

_PROBES = np.multiply.outer(OUTWARDS, np.add.outer([0.1, 0.5, 0.8], [-0.12j, 0, 0.12j])).ravel()
"""On each side of a cell: three pixels in it, three in the gap, and three in the next cell."""
_LEAPS = LEAPS.astype(np.complex64)[:, None]
_AROUND = np.array([x + 1j * y for y in range(-2, 3) for x in range(-2, 3)])
_WINDOWS = np.abs(PLACES[:, None, None] + PLACES[:, None] - _AROUND).argmin(axis=2)
"""The nine ways of laying a card over a cell, as places in `_AROUND`."""
_TWO_AWAY = np.flatnonzero((_AROUND.real % 2 == 0) & (_AROUND.imag % 2 == 0) & (_AROUND != 0))


@dataclass(frozen=True)
class Guesses:
    """One to a row, likeliest first. Most cards are guessed once from each of their cells."""

    members: Indices
    """The cell at each of the nine places, or -1."""
    support: Indices
    """How many places hold a cell."""
    middle: Spots
    axes: Spots
    """The steps across and down, in pixels."""
    handicap: Reals
    """Quality to be taken off, for what the guess leaves unexplained."""

    def _columns(self) -> tuple[Reals, ...]:
        return self.members, self.support, self.middle, self.axes, self.handicap

    def only(self, which: Flags | Indices) -> "Guesses":
        return Guesses(*(column[which] for column in self._columns()))

    @classmethod
    def joined(cls, parts: Sequence["Guesses"]) -> "Guesses":
        return cls(*map(np.concatenate, zip(*(part._columns() for part in parts), strict=True)))


def guess_lattices(picture: Picture, cells: Cells, seeds: Indices) -> Guesses:
    crowded = cells.crowded
    row, near = _neighbours(cells, seeds)
    seed = seeds[row]
    offset = flatten(cells.centre[near] - cells.centre[seed], cells.squash[seed])
    step = _steps(cells, seed, near, offset, row)
    places = offset / step[row]
    whole = np.round(places)
    error = np.abs(places - whole)
    on = np.flatnonzero((error < SNAP) & (distance_out(whole) <= 2))
    on = on[np.argsort(-error[on])]  # Of two cells at one place, the nearer is written last.
    around = np.full((len(seeds), len(_AROUND)), -1)
    around[row[on], (whole.imag[on] * 5 + whole.real[on] + 12).astype(np.intp)] = near[on]

    axes = tilt(step[:, None] * (1, 1j), cells.squash[seeds, None])
    members = around[:, _WINDOWS]
    support = np.count_nonzero(members >= 0, axis=2)
    most = support.max(axis=1)
    gaps, on_white = _gaps(picture, cells.centre[seeds], axes)
    alike = _alike(cells, seeds, around)
    # The more cells a card shows, the more of them have gaps between. A cloth has none.
    needed = 1 + ((most > PLENTY) | (most <= MIN_CELLS_ON_DARK)) + crowded[seeds]
    hopeful = (gaps >= needed) | (on_white >= 3) & (most < PLENTY) & ~crowded[seeds]
    hopeful &= _twins(cells, seeds, around) < CLOTH_TWINS
    fewest = np.where(on_white == 4, MIN_CELLS, MIN_CELLS_ON_DARK)
    hopeful &= (most >= PLENTY) | (alike >= np.maximum(fewest, most - 1))
    hopeful &= np.abs(step) > np.where(most > MIN_CELLS_ON_DARK, MIN_STEP, MIN_SPARSE_STEP)
    enough = np.maximum(fewest, np.minimum(most - (most > 4), PLENTY))
    which, window = np.nonzero((support >= enough[:, None]) & hopeful[:, None])
    # From a card's middle cell, errors in the guessed axes matter least.
    rank = np.abs(PLACES[window]) / 2 - support[which, window] + 9 * crowded[seeds[which]]
    order = np.argsort(rank, kind="stable")
    which, window = which[order], window[order]
    shift = axes[which, 0] * PLACES[window].real + axes[which, 1] * PLACES[window].imag
    middle = cells.centre[seeds[which]] + shift
    return Guesses(
        members[which, window], support[which, window], middle, axes[which], np.zeros(len(which))
    )


def _neighbours(cells: Cells, seeds: Indices) -> tuple[Indices, Indices]:
    """Pairs of a place in `seeds` and a cell of that seed's size nearby, itself included."""
    size = cells.size[seeds, None]
    close = (cells.size < size * SIZE_RATIO) & (cells.size > size / SIZE_RATIO)
    close &= cells.crowded <= cells.crowded[seeds, None]  # A card borrows no cells from a cloth.
    for along in (cells.centre.real.copy(), cells.centre.imag.copy()):
        close &= along < along[seeds, None] + REACH * size
        close &= along > along[seeds, None] - REACH * size
    return np.divmod(np.flatnonzero(close), len(cells.size))


def _steps(cells: Cells, seed: Indices, near: Indices, offset: Spots, row: Indices) -> Spots:
    """For each seed, the step to the next place that best explains one of its neighbours."""
    # A seed with no neighbour keeps a step so short that nothing else lies on its lattice.
    step = np.full(row[-1] + 1, 1e-3, np.complex64)
    starts = np.searchsorted(row, np.arange(len(step)))
    apart = 2 * np.abs(offset) / (cells.size[seed] + cells.size[near])
    apart[apart < MIN_PITCH] = np.inf
    handy = np.flatnonzero(apart < 1.5 * np.minimum.reduceat(apart, starts)[row])
    seed, near, offset, row = seed[handy], near[handy], offset[handy], row[handy]

    squareness = (cells.squareness[seed] + cells.squareness[near]) / 2
    squareness *= np.clip(np.abs(squareness) / ROUNDISH - 1, 0, 1)
    pitch = apart[handy] / np.abs(_LEAPS)
    heading = np.square(np.square(offset / np.abs(offset))) * squareness.conj()
    askew = np.abs(squareness) - (heading * (_LEAPS.conj() / np.abs(_LEAPS)) ** 4).real
    cost = np.abs(pitch - USUAL_PITCH) + np.minimum(askew, 1) + 0.6 * np.abs(_LEAPS)
    cost += np.abs(cells.size[near] / cells.size[seed] - 1)
    cost[(pitch < MIN_PITCH) | (pitch > MAX_PITCH) | (askew > ASKEW) & (_LEAPS != 1)] = np.inf
    least = cost.min(axis=0)
    best = np.argsort(-least)[np.count_nonzero(np.isinf(least)) :]
    step[row[best]] = offset[best] / _LEAPS[cost[:, best].argmin(axis=0), 0]
    return step


def _gaps(picture: Picture, centre: Spots, axes: Spots) -> tuple[Indices, Indices]:
    """On how many sides each seed has a plain gap, and on how many it meets white stock."""
    spots = centre[:, None] + axes @ np.array([_PROBES.real, _PROBES.imag])
    greys = (colours_at(picture, spots) @ np.ones(3, np.float32)).reshape(-1, 4, 3, 3).sum(axis=3)
    own, gap, beyond = np.moveaxis(greys, 2, 0)
    darker = gap < np.minimum(own, beyond) * (1 - GAP_DEPTH)
    paler = gap > np.maximum(own, beyond) * (1 + GAP_DEPTH)
    bare = (beyond > own * (1 + 2 * GAP_DEPTH)) & (gap > beyond - (beyond - own) / 5)
    return (darker | paler).sum(axis=1), (paler | bare).sum(axis=1)


def _alike(cells: Cells, seeds: Indices, around: Indices) -> Indices:
    """Cells on each lattice with the seed's shape. A flower's petals each point their own way."""
    unlike = np.abs(cells.squash[around] - cells.squash[seeds, None])
    unlike += np.abs(cells.size[around] / cells.size[seeds, None] - 1) / 2
    count: Indices = ((unlike < SAME_SHAPE) & (around >= 0)).sum(axis=1)
    return count


def _twins(cells: Cells, seeds: Indices, around: Indices) -> Indices:
    peers = around[:, _TWO_AWAY]
    twin = np.abs(cells.colour[peers] - cells.colour[seeds, None]).sum(axis=2) < TWIN_COLOUR
    count: Indices = (twin & (peers >= 0)).sum(axis=1)
    return count
