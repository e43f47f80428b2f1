"""Settling which of the sightings are cards that lie on top."""

from dataclasses import replace

import cv2
import numpy as np

from vision.grid.arrays import Flags, Reals, Spots
from vision.grid.cells import Cells
from vision.grid.evidence import UNCLEAR_EDGE, Sighting
from vision.grid.guesses import SIZE_RATIO
from vision.grid.lattice import CORNERS, project

OVERLAP = 1.3
"""Pitches from a card's middle within which no other card's cells can lie."""
CLEAR_LEAD = 0.5
"""Quality by which a sighting must beat another over the same cells to be sure."""
ALIGNED = 0.15
"""Pitches within which a cell beside a card carries its pattern on."""
NEIGHBOUR_COST = 0.15
"""Quality for each such cell, as a lattice that straddles touching cards has more than either."""
CARRIES_ON, ENDLESS = 2, 6
"""Such cells, on no other card, that make a split card unsure, and a rivalled one patchwork."""

_RING = np.array([x + 1j * y for x in range(-2, 3) for y in range(-2, 3) if 2 in (abs(x), abs(y))])


class Table:
    """Every sighting so far, and the ones that lie on top."""

    def __init__(self, cells: Cells, crowded: Flags) -> None:
        self.top: list[Sighting] = []
        self._cells, self._crowded = cells, crowded
        self._sightings: list[Sighting] = []
        self._beside: list[Spots] = []

    def add(self, sightings: list[Sighting]) -> None:
        if not sightings:
            return
        rings = project(np.array([one.to_picture for one in sightings]), _RING)
        for one, ring in zip(sightings, rings, strict=True):
            self._sightings.append(one)
            self._beside.append(ring[_holds_cell(ring, one, self._cells, self._crowded)])
        self.top = _on_top(self._sightings, self._beside)


def _on_top(sightings: list[Sighting], beside: list[Spots]) -> list[Sighting]:
    """Drop sightings that lie under better ones, and doubt those that have a close rival."""
    homographies = np.array([one.to_picture for one in sightings])
    outlines = project(homographies, CORNERS * OVERLAP)
    polygons = np.stack([outlines.real, outlines.imag], axis=2).astype(np.float32)
    quality = [one.quality for one in sightings]
    kept: list[int] = []
    rivals: list[tuple[int, int]] = []
    for one in sorted(
        range(len(quality)), key=lambda n: NEIGHBOUR_COST * len(beside[n]) - quality[n]
    ):
        over = [top for top in kept if _overlap(polygons[one], polygons[top])]
        rivals += [(one, top) for top in over if quality[one] > quality[top] - CLEAR_LEAD]
        if not over:
            kept.append(one)

    def unclaimed(spots: Spots) -> int:
        return sum(
            all(cv2.pointPolygonTest(polygons[top], (z.real, z.imag), False) < 0 for top in kept)
            for z in spots.tolist()
        )

    rivalled = {top for one, top in rivals if unclaimed(project(homographies[one], CORNERS))}
    strays = {one: unclaimed(beside[one]) for one in kept}
    return [
        replace(sightings[one], doubt=sightings[one].doubt or UNCLEAR_EDGE)
        if one in rivalled or (sightings[one].split and strays[one] >= CARRIES_ON)
        else sightings[one]
        for one in kept
        if strays[one] < ENDLESS or one not in rivalled
    ]


def _holds_cell(places: Spots, sighting: Sighting, cells: Cells, crowded: Flags) -> Flags:
    """Which places hold a cell like the card's own. A cloth's checks may do so by chance."""
    size = sighting.fill * sighting.pitch
    apart = np.abs(cells.centre - sighting.middle) / sighting.pitch
    near = (apart < 3.5) & (cells.size < size * SIZE_RATIO) & (cells.size > size / SIZE_RATIO)
    if np.count_nonzero(near & ~crowded & (apart < 1.5)) >= 2:
        near &= ~crowded
    flags: Flags = np.any(
        np.abs(places[:, None] - cells.centre[near]) < ALIGNED * sighting.pitch, axis=1
    )
    return flags


def _overlap(first: Reals, second: Reals) -> bool:
    return cv2.intersectConvexConvex(first, second)[0] > 0
