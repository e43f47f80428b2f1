"""Searching a picture for 3×3 cards, and settling which of them lie on top."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals
from vision.grid.cells import Cells, find_cells, pyramid
from vision.grid.evidence import Sighting, examine
from vision.grid.lattice import SIZE_RATIO, distance_out, fit_lattices, guess_lattices
from vision.grid.patch import brightest, chroma

UNCLEAR_EDGE = "it is not clear where the card ends"

BATCH = 160
"""Seeds tried at once. Another batch follows only if this one found a card."""
PATIENCE = 14
"""Fruitless lattices in a batch after which it is dropped, so clutter cannot slow the search."""
CROWD = 40
"""Cells of one size and colour beyond which they are likelier a cloth than cards."""
MIN_PITCH = 9
"""Pixels. Smaller cells take on their neighbours' colours."""
OVERLAP = 1.42
"""Pitches from a card's middle within which no other card's cells can lie."""
CLEAR_LEAD = 0.25
"""Quality by which a sighting must beat another over the same cells to be sure."""
ALIGNED = 0.15
"""Pitches within which a cell beside a card carries its pattern on."""
CARRIES_ON, ENDLESS = 4, 6
"""Such cells that make a card unsure, and that make it tiles or keys."""

CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


def search(picture: Picture) -> list[Sighting]:
    levels = pyramid(picture)
    cells = find_cells(levels)
    crowd = _crowds(cells)
    vivid = (chroma(cells.colour) + 15) / (brightest(cells.colour) + 40)
    queue = np.argsort(-vivid / np.maximum(1, crowd / CROWD) ** 2, kind="stable")
    tried = np.zeros(len(queue), bool)
    sightings: list[Sighting] = []
    while len(queue):
        found = _try_seeds(levels, cells, queue[:BATCH], tried)
        if not found and not (crowd[queue[BATCH : BATCH + 1]] <= CROWD).any():
            break
        sightings += found
        queue = queue[BATCH:][~tried[queue[BATCH:]]]
    return _on_top(sightings, cells, crowd > CROWD)


def _crowds(cells: Cells) -> Indices:
    """For each cell, how many have about its size and colour."""
    shade = (cells.colour / (brightest(cells.colour)[:, None] + 20) * 4).astype(np.intp)
    kind = shade @ np.array([1, 4, 16]) + 64 * np.round(np.log2(cells.size) * 1.5).astype(np.intp)
    crowd: Indices = np.bincount(kind)[kind]
    return crowd


def _try_seeds(
    levels: Sequence[Picture], cells: Cells, seeds: Indices, tried: Flags
) -> list[Sighting]:
    found: list[Sighting] = []
    failures = 0
    for guess in guess_lattices(cells, seeds):
        if tried[guess.seed]:
            continue
        before = len(found)
        for lattice in fit_lattices(cells, guess):
            sighting = examine(levels, lattice) if lattice.pitch >= MIN_PITCH else None
            if sighting:
                found.append(sighting)
            if sighting and not sighting.doubt:
                tried[lattice.members] = True
        # The seed's copies from other levels would only repeat the same guess.
        tried[guess.near[np.abs(guess.places) < ALIGNED]] = True
        failures += len(found) == before
        if failures >= PATIENCE:
            break
    return found


def _on_top(sightings: list[Sighting], cells: Cells, crowded: Flags) -> list[Sighting]:
    """Drop sightings that lie under better ones, and doubt those that have a close rival."""
    beside = {one: _carrying_on(one, cells, crowded) for one in sightings}
    outlines = {one: _outline(one) for one in sightings}
    kept: list[Sighting] = []
    beaten: list[tuple[Sighting, Sighting]] = []
    # Among touching cards, a true card has fewer neighbours than a lattice that straddles two.
    for one in sorted(sightings, key=lambda one: 0.3 * len(beside[one]) - one.quality):
        winner = next((top for top in kept if _overlap(outlines[one], outlines[top])), None)
        if winner is None:
            kept.append(one)
        else:
            beaten.append((one, winner))

    def unclaimed(spots: Reals) -> int:
        return sum(
            all(cv2.pointPolygonTest(outlines[top], (z.real, z.imag), False) < 0 for top in kept)
            for z in spots.tolist()
        )

    rivalled = {
        winner
        for loser, winner in beaten
        if loser.quality > winner.quality - CLEAR_LEAD and unclaimed(loser.lattice.project(CORNERS))
    }
    strays = {one: unclaimed(beside[one]) for one in kept}
    return [
        replace(one, doubt=one.doubt or UNCLEAR_EDGE)
        if one in rivalled or strays[one] >= CARRIES_ON
        else one
        for one in kept
        if strays[one] < ENDLESS
    ]


def _carrying_on(sighting: Sighting, cells: Cells, crowded: Flags) -> Reals:
    """The places just outside a card where another cell like its own lies, in pixels."""
    lattice = sighting.lattice
    size = lattice.fill * lattice.pitch
    middle = complex(*lattice.to_picture[:2, 2])
    near = np.abs(cells.centre - middle) < 3.5 * lattice.pitch
    near &= (cells.size < size * SIZE_RATIO) & (cells.size > size / SIZE_RATIO)
    if not crowded[lattice.members].all():
        near &= ~crowded
    places = lattice.locate(cells.centre[near])
    whole = np.round(places)
    on = (np.abs(places - whole) < ALIGNED) & (distance_out(whole) == 2)
    return lattice.project(np.array(list(set(whole[on].tolist())), complex))


def _outline(sighting: Sighting) -> Reals:
    return (
        sighting.lattice.project(CORNERS * OVERLAP)
        .astype(np.complex64)
        .view(np.float32)
        .reshape(4, 2)
    )


def _overlap(first: Reals, second: Reals) -> bool:
    return cv2.intersectConvexConvex(first, second)[0] > 0


def first_corner(corners: Reals) -> int:
    """Which of four corners, in pixels, is nearest the picture's top left."""
    return int(np.abs(corners).argmin())


def turned(corner: int) -> Indices:
    """The nine cells in reading order from one of `CORNERS`."""
    return np.rot90(np.arange(9).reshape(3, 3), corner).ravel()
