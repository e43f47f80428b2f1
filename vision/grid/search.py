"""Searching a picture for 3×3 cards: one sweep, then a close look at whatever it left open."""

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Indices
from vision.grid.cells import CROWD, Cells, find_cells, pyramid
from vision.grid.closeups import close_up
from vision.grid.evidence import Sighting
from vision.grid.guesses import REACH, USUAL_PITCH
from vision.grid.second_guesses import shaped_like_theirs
from vision.grid.stacks import Table
from vision.grid.sweep import claimed, sweep, try_shifts

CLOSER_LOOKS = 3
"""Looks taken at loose cells, and as many at doubtful cards."""
SMALL_CELL, VIVID = 22, 0.4
"""The size in pixels, and the saturation, of a loose cell that earns a look by itself."""
FAINT = 0.28
"""The saturation that it needs if it is shaped like the cells of the cards."""
FEW_LOOSE, MAX_LOOSE = 3, 24
"""Loose cells up to which a lone one earns a look, and beyond which they are a cloth's pattern."""
STACK_REACH = 3.2
"""Pitches from a card's middle within which loose cells belong to the cards under it."""
ROUND_CARD, ROUND_CELLS = 4.5, 5.0
"""Pitches round a doubtful card, and round loose cells, that are searched again."""
CLEAR_OF_CUT = 3.0
"""Pitches inside a close-up's edge that a card must lie, so that its rivals were in view too."""


def search(picture: Picture) -> list[Sighting]:
    """The cards that lie on top."""
    levels = pyramid(picture)
    cells = find_cells(levels)
    table = sweep(levels, cells)
    before = len(table.sightings)
    _look_round_loose_cells(picture, cells, table)
    _look_at_doubts(picture, table)
    if len(table.sightings) > before:
        try_shifts(levels, cells, table)
    return table.top


def search_round(
    picture: Picture, spot: complex, pitch: float, reach: float = ROUND_CELLS
) -> list[Sighting]:
    """The cards of about this pitch that a close look at one spot finds."""
    close = close_up(picture, spot, pitch, reach)
    found = map(close.in_picture, sweep(close.levels, close.cells).top)
    return [one for one in found if abs(one.middle - spot) < (reach - CLEAR_OF_CUT) * pitch]


def _look_at_doubts(picture: Picture, table: Table) -> None:
    for one in [one for one in table.top if one.doubt][:CLOSER_LOOKS]:
        if any(top.doubt and top.middle == one.middle for top in table.top):
            table.add(search_round(picture, one.middle, one.pitch, ROUND_CARD))


def _look_round_loose_cells(picture: Picture, cells: Cells, table: Table) -> None:
    """Cells that no card accounts for may be the few of a card that stand out."""
    loose = _odd_ones(cells, [one for one in table.top if not one.doubt])
    for _ in range(CLOSER_LOOKS):
        loose = loose[~claimed(cells, loose, table.top, STACK_REACH)]
        if not 0 < len(loose) <= MAX_LOOSE:
            return
        centre, size = cells.centre[loose], cells.size[loose]
        apart = np.abs(centre[:, None] - centre) / size
        company = ((apart > 1) & (apart < REACH)).sum(axis=0)
        best = company.argmax()
        if not company[best] and len(loose) > FEW_LOOSE:
            return
        spot = complex(centre[apart[:, best] < REACH].mean())
        table.add(search_round(picture, spot, USUAL_PITCH * float(size[best])))
        loose = loose[apart[:, best] > REACH / 2]


def _odd_ones(cells: Cells, cards: list[Sighting]) -> Indices:
    """Cells like the cards', or small ones if there are no cards, that are not a cloth's."""
    loose = np.flatnonzero((cells.vividness > (FAINT if cards else VIVID)) & ~cells.crowded)
    loose = loose[~claimed(cells, loose, cards, STACK_REACH)]
    if not cards:
        loose = loose[cells.size[loose] < SMALL_CELL]
    elif len(loose):
        loose = shaped_like_theirs(cells, loose, cards)
    if len(loose) > MAX_LOOSE:
        # Shade splits a cloth's checks into several crowds, but they keep their tint.
        loose = loose[np.bincount(cells.tint)[cells.tint[loose]] <= CROWD]
    return loose
