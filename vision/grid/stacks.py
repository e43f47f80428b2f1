"""Settling which of the sightings are cards that lie on top."""

from dataclasses import replace

import cv2
import numpy as np

from vision.grid.arrays import Flags, Reals, Spots
from vision.grid.cells import Cells
from vision.grid.clutter import MOST_CELLS
from vision.grid.evidence import FEW_CELLS, UNCLEAR_EDGE, Sighting
from vision.grid.guesses import SIZE_RATIO
from vision.grid.lattice import CORNERS, project
from vision.grid.packing import best_packing

OVERLAP = 1.3
"""Pitches from a card's middle within which no other card's cells can lie."""
CLEAR_LEAD = 0.5
"""Quality by which a sighting must beat another over the same cells to be sure."""
ALIGNED = 0.15
"""Pitches within which a cell beside a card carries its pattern on."""
NEIGHBOUR_COST = 0.04
"""The share of its value lost for each such cell, as a lattice across two cards has more."""
CHANCE_QUALITY = 5.2
"""Quality that scraps of a stack reach by chance. Two such must not outweigh the card on top."""
SETTLED, STRAY_COST = 8.2, 0.3
"""Quality from which a card is not worth fitting again, and what each cell beside it adds."""
BENT = 0.08
"""Pitches by which a cell is out of place, at the least, when it is a neighbouring card's."""
OUTSIZE = 1.5
"""Times the pitch of the largest other card. Tilt alone does not make such a difference."""
ASKEW = 0.08
"""How far the squash of two cards on one table may differ."""
CARRIES_ON, ENDLESS = 2, 6
"""Aligned cells, on no other card, that make a faint card unsure, and a rivalled one patchwork."""

_RING = np.array([x + 1j * y for x in range(-2, 3) for y in range(-2, 3) if 2 in (abs(x), abs(y))])


class Table:
    """Every sighting so far, and the ones that lie on top."""

    def __init__(self, cells: Cells) -> None:
        self.top: list[Sighting] = []
        self.sightings: list[Sighting] = []
        self._cells = cells
        self._beside: list[Spots] = []
        self._polygons: list[Reals] = []
        self._clashes: list[int] = []

    def add(self, sightings: list[Sighting]) -> None:
        if not sightings:
            return
        homographies = np.array([one.to_picture for one in sightings])
        rings, outlines = project(homographies, _RING), project(homographies, CORNERS * OVERLAP)
        polygons = np.stack([outlines.real, outlines.imag], axis=2).astype(np.float32)
        for one, ring, polygon in zip(sightings, rings, polygons, strict=True):
            near = kindred(one, self._cells)
            apart = np.abs(ring[:, None] - self._cells.centre[near])
            self._beside.append(ring[(apart < ALIGNED * one.pitch).any(axis=1)])
            self._note_overlaps(polygon)
            self.sightings.append(one)
        self.top = _on_top(self.sightings, self._beside, self._polygons, self._clashes)

    def unsettled(self) -> list[Sighting]:
        """The top cards that are flawed, have one beside them, or are in doubt."""
        beside = {one.middle: len(by) for one, by in zip(self.sightings, self._beside, strict=True)}
        return [
            one
            for one in self.top
            if one.doubt
            or beside[one.middle] >= CARRIES_ON
            or one.quality - STRAY_COST * beside[one.middle] < SETTLED
        ]

    def _note_overlaps(self, polygon: Reals) -> None:
        clashes = 0
        for other, outline in enumerate(self._polygons):
            if cv2.intersectConvexConvex(polygon, outline)[0] > 0:
                clashes |= 1 << other
                self._clashes[other] |= 1 << len(self._polygons)
        self._polygons.append(polygon)
        self._clashes.append(clashes)


def _on_top(
    sightings: list[Sighting], beside: list[Spots], polygons: list[Reals], clashes: list[int]
) -> list[Sighting]:
    """Keep the sightings that together explain most, and doubt those that have a close rival."""
    values = [_value(one, len(by)) for one, by in zip(sightings, beside, strict=True)]
    order = sorted(range(len(values)), key=lambda one: sightings[one].middle.real)
    kept = sorted(best_packing(values, clashes, order))

    def unclaimed(spots: Spots) -> int:
        return sum(
            all(cv2.pointPolygonTest(polygons[top], (z.real, z.imag), False) < 0 for top in kept)
            for z in spots.tolist()
        )

    strays = {one: unclaimed(beside[one]) for one in kept}
    rivalled: set[int] = set()
    for one, rival in enumerate(sightings):
        over = [top for top in kept if clashes[one] >> top & 1]
        close = [top for top in over if _is_close(rival, sightings[top])]
        if len(over) == 1:
            if close and unclaimed(project(rival.to_picture, CORNERS)):
                rivalled.update(close)
        # A lattice across several cards matters only if they leave cells over, or one is a scrap.
        elif any(strays[top] >= CARRIES_ON for top in over) or _outshines(
            rival, [sightings[top] for top in over]
        ):
            rivalled.update(close)
    cards = [sightings[top] for top in kept]
    return [
        replace(sightings[one], doubt=sightings[one].doubt or UNCLEAR_EDGE)
        if one in rivalled
        or _may_straddle(sightings[one], len(beside[one]), strays[one])
        or _is_odd_one_out(sightings[one], cards)
        else sightings[one]
        for one in kept
        if strays[one] < ENDLESS or one not in rivalled
    ]


def _value(card: Sighting, beside: int) -> float:
    """What is gained by believing in a card. Bare stock is little reason to give up another."""
    lead = (card.quality - CHANCE_QUALITY) * min(1, card.seen / FEW_CELLS)
    return max(lead, card.quality / 100) * (1 - NEIGHBOUR_COST * beside)


def _may_straddle(card: Sighting, beside: int, strays: int) -> bool:
    """Whether a card is too faint or bent to be trusted where its pattern carries on."""
    shown = card.seen + card.bare
    if card.strain > BENT and (card.bare >= 3 or (shown <= MOST_CELLS and beside >= CARRIES_ON)):
        return True
    return (card.split or shown < MOST_CELLS) and strays >= CARRIES_ON


def _is_odd_one_out(card: Sighting, cards: list[Sighting]) -> bool:
    """Whether it shows few cells, and dwarfs the plain cards or leans as none of them does."""
    plain = [other for other in cards if other.seen >= MOST_CELLS]
    if card.seen >= MOST_CELLS or len(plain) < 2:
        return False
    outsize = all(card.pitch > OUTSIZE * other.pitch for other in plain)
    return outsize or all(abs(card.squash - other.squash) > ASKEW for other in plain)


def _outshines(rival: Sighting, cards: list[Sighting]) -> bool:
    """Whether it beats each of some cards, one of which shows so little that it may be table."""
    scant = any(card.seen <= FEW_CELLS for card in cards)
    return scant and all(rival.quality > card.quality for card in cards)


def _is_close(rival: Sighting, card: Sighting) -> bool:
    """A rival that shows far fewer cells, for no reason of bare stock, must be closer still."""
    fainter = rival.seen + rival.bare <= card.seen - 2
    return rival.quality > card.quality - CLEAR_LEAD / (1 + fainter)


def kindred(sighting: Sighting, cells: Cells) -> Flags:
    """The cells on or round a card that are like its own. A cloth's checks may be so by chance."""
    size = sighting.fill * sighting.pitch
    apart = np.abs(cells.centre - sighting.middle) / sighting.pitch
    near: Flags = (
        (apart < 3.5) & (cells.size < size * SIZE_RATIO) & (cells.size > size / SIZE_RATIO)
    )
    if np.count_nonzero(near & ~cells.crowded & (apart < 1.5)) >= 2:
        near &= ~cells.crowded
    return near
