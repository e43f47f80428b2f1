"""Lattices suggested by the cards already seen, where the first guesses left something open."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.cells import Cells, flatten, tilt
from vision.grid.evidence import FEW_CELLS, Sighting
from vision.grid.guesses import (
    LEAPS,
    MIN_CELLS,
    MIN_CELLS_ON_DARK,
    ROUNDISH,
    SIZE_RATIO,
    SNAP,
    TWIN_COLOUR,
    Guesses,
)
from vision.grid.lattice import OUTWARDS, PLACES, distance_out, project
from vision.grid.patch import difference, tolerance
from vision.grid.stacks import BENT

SIZE_COST = 0.5
"""Pitches out of place that are as bad as a cell of twice the size."""
SAME_SIZE = 0.15
"""The share by which a card's pitch may differ from what its cells and its neighbour suggest."""
SAME_TILT = 0.12
"""How far a cell's squash may be from its neighbour card's. Petals point every way."""
MAX_SEEDS = 16
MAX_TWINS = 10
"""Cells of one colour nearby, many found twice, beyond which they are a cloth's."""
LEAP_COST = 0.05
"""For each pitch to the other cell, as a far one fits by chance more often."""
CLEAR = 2.5
"""Pitches from a known card's middle beyond which another may lie beside it."""
DROPPED_COST = 0.6
"""Quality for each cell that a card gives up by moving on to places that hold none."""

_WINDOWS = (PLACES[:, None] + PLACES).ravel()
_NEXT_DOOR = (np.outer([3.0, 3.4], OUTWARDS).reshape(-1, 1) + PLACES).ravel()
_NEW_PLACES = distance_out(_WINDOWS).reshape(9, 9) > 1


def shifted(cells: Cells, usable: Flags, sighting: Sighting) -> Guesses:
    """The card again, and moved one place each way, as part of it may be another card."""
    places = project(sighting.to_picture, _WINDOWS).reshape(-1, 9)
    usable = usable & ~_bare(cells, sighting)
    guesses = _laid_on(cells, usable, places, np.full(len(places), sighting.fill * sighting.pitch))
    fewest = MIN_CELLS_ON_DARK if sighting.white_stock is None else MIN_CELLS
    barren = ~(_NEW_PLACES & (guesses.members >= 0)).any(axis=1)
    barren &= sighting.strain < BENT  # The cells that bend a card are likely not its own.
    dropped = barren * np.maximum(sighting.seen - guesses.support, 0) * (PLACES != 0)
    return replace(guesses, handicap=DROPPED_COST * dropped).only(guesses.support >= fewest)


def next_door(cells: Cells, sighting: Sighting) -> Guesses:
    """Cards that touch this one squarely, as in a tidy row, with no border or a thin one."""
    places = project(sighting.to_picture, _NEXT_DOOR).reshape(-1, 9)
    size = np.full(len(places), sighting.fill * sighting.pitch)
    guesses = _laid_on(cells, ~cells.crowded, places, size)
    return guesses.only(guesses.support > FEW_CELLS)


def shaped_like_theirs(cells: Cells, loose: Indices, cards: Sequence[Sighting]) -> Indices:
    """The loose cells that have the size, tilt and corners of the nearest card's."""
    pitch, squash, own = _as_the_nearest(cells, loose, cards)
    alike = np.abs(own / pitch - 1) < 2 * SAME_SIZE
    alike &= np.abs(cells.squash[loose] - squash) < SAME_TILT
    chosen: Indices = loose[alike & _possible(cells, cards[0])[loose]]
    return chosen


def _as_the_nearest(
    cells: Cells, loose: Indices, cards: Sequence[Sighting]
) -> tuple[Reals, Spots, Reals]:
    """The pitch and tilt of the card nearest each cell, and the pitch that its size suggests."""
    middles = np.array([card.middle for card in cards])
    nearest = np.abs(cells.centre[loose, None] - middles).argmin(axis=1)
    across, down = np.array([card.axes for card in cards])[nearest].T
    squash = np.array([card.squash for card in cards])[nearest]
    own = cells.size[loose] / np.array([card.fill for card in cards])[nearest]
    return np.abs(across - 1j * down) / 2, squash, own


def _possible(cells: Cells, card: Sighting) -> Flags:
    square: Flags = np.abs(cells.squareness) > _squareness(cells, card) - ROUNDISH
    return square & ~_bare(cells, card)


def like_the_others(cells: Cells, loose: Indices, cards: Sequence[Sighting]) -> Guesses | None:
    """Lattices through loose cells, with the size and tilt of the nearest of `cards`."""
    seeds = shaped_like_theirs(cells, loose, cards)[:MAX_SEEDS]
    if not len(seeds):
        return None
    pitch, squash, own = _as_the_nearest(cells, seeds, cards)
    pitch = np.cbrt(pitch**2 * own)
    near = np.abs(cells.centre - cells.centre[seeds, None]) < 3 * pitch[:, None]
    near &= np.abs(np.log(cells.size / cells.size[seeds, None])) < np.log(SIZE_RATIO)
    twins = np.abs(cells.colour - cells.colour[seeds, None]).sum(axis=2) < TWIN_COLOUR
    usable = (near & (np.abs(cells.squash - squash[:, None]) < SAME_TILT)).any(axis=0)
    usable &= _possible(cells, cards[0])
    if np.count_nonzero(usable) < MIN_CELLS_ON_DARK:
        return None
    step = _steps(cells, seeds, np.flatnonzero(usable), pitch, squash)
    fit = np.flatnonzero(np.isfinite(step) & ((near & twins).sum(axis=1) <= MAX_TWINS))
    places = cells.centre[seeds[fit], None] + tilt(step[fit, None] * _WINDOWS, squash[fit, None])
    size = np.repeat(cells.size[seeds[fit]], 9)
    guesses = _laid_on(cells, usable, places.reshape(-1, 9), size)
    middles = np.array([card.middle for card in cards])
    free = np.abs(guesses.middle[:, None] - middles).min(axis=1) > CLEAR * np.repeat(pitch[fit], 9)
    order = np.argsort(-guesses.support, kind="stable")
    return guesses.only(order[(free & (guesses.support >= MIN_CELLS_ON_DARK))[order]])


def _steps(cells: Cells, seeds: Indices, others: Indices, pitch: Reals, squash: Spots) -> Spots:
    """For each seed, the step of about `pitch` that best reaches another cell, or else NaN."""
    offset = flatten(cells.centre[others] - cells.centre[seeds, None], squash[:, None])
    steps = offset[..., None] / LEAPS
    error = np.abs(np.abs(steps) / pitch[:, None, None] - 1)
    heading = np.square(np.square(steps / np.maximum(np.abs(steps), 1)))
    agreement = (heading * cells.squareness[seeds, None, None].conj()).real
    cost = np.where(error < SAME_SIZE, error + LEAP_COST * np.abs(LEAPS) - agreement / 8, np.inf)
    row, best = np.arange(len(seeds)), cost.reshape(len(seeds), -1).argmin(axis=1)
    found: Spots = np.where(error < SAME_SIZE, steps, np.nan).reshape(len(seeds), -1)[row, best]
    return found


def _squareness(cells: Cells, card: Sighting) -> float:
    """How square a card's own cells are."""
    own = np.abs(cells.centre - card.middle) < 1.5 * card.pitch
    return float(np.median(np.abs(cells.squareness[own]))) if own.any() else 0


def _bare(cells: Cells, card: Sighting) -> Flags:
    """Patches of white stock that its neighbours hem in. They are larger than cells, and askew."""
    if card.white_stock is None:
        return np.zeros(len(cells.size), bool)
    stock = card.white_stock[:, None]
    bare: Flags = difference(cells.colour.T, stock) < tolerance(stock)
    return bare


def _laid_on(cells: Cells, usable: Flags, places: Spots, size: Spots) -> Guesses:
    """Guesses with these nine places each, in pixels, taking the cells of `size` that lie there."""
    axes = np.stack([places[:, 5] - places[:, 3], places[:, 7] - places[:, 1]], axis=1) / 2
    pitch = np.abs(axes).mean(axis=1)[:, None, None]
    ratio = cells.size[usable] / size[:, None, None]
    off = np.abs(places[..., None] - cells.centre[usable]) / pitch
    fits = (off < SNAP) & (ratio < SIZE_RATIO) & (ratio > 1 / SIZE_RATIO)
    members = np.full(places.shape, -1)
    if usable.any():
        best = np.where(fits, off + SIZE_COST * np.abs(np.log2(ratio)), np.inf).argmin(axis=2)
        members = np.where(fits.any(axis=2), np.flatnonzero(usable)[best], -1)
    return Guesses(members, (members >= 0).sum(axis=1), places[:, 4], axes, np.zeros(len(places)))
