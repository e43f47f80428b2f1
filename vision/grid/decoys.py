"""Things that lie three by three and are no card: another game's cards in rows, keys and tiles."""

import numpy as np

from vision.card import Picture
from vision.finding import Outline
from vision.grid.arrays import Reals
from vision.grid.lattice import PLACES, WAYS, middle_of, pixels_at, posed, project
from vision.grid.layout import CHECKS, CLEAN, NO_CARD
from vision.grid.locator import HIDDEN, WHITE, Located, Locator
from vision.grid.patch import Cells, differ
from vision.grid.seams import cells_beside
from vision.labels import CELLS

MARKED = 0.15
"""The share of a cell in other colours that makes a mark."""
FAINTLY_MARKED = 0.025
"""The same for a thin outline, which shows only where every cell is white."""
MOSTLY = 6
"""Cells."""
ON_A_BACK, SLANTED = (1.8, 4), 1.12
"""A back's width in those of a face pictured on it, and the least that such a face is stretched."""

_TWO_APART = np.array([(0, 3, 6, 0, 1, 2), (2, 5, 8, 6, 7, 8)])
_MIDDLE_ROWS = np.outer(WAYS, (-1j, 0, 1j))


def is_decoy(card: Located, cells: Cells, picture: Picture, locator: Locator) -> bool:
    # On white stock, marks more likely mean that the lattice is off its cells.
    printed = card.stock != WHITE and is_marked(card, cells)
    return printed or _is_tiling(card, cells, picture, locator)


def is_pictured_on(card: Located, back: Outline) -> bool:
    """A cube that is drawn on a back shows its faces aslant. A card lying on a tile does not."""
    least, most = ON_A_BACK
    if not (least < back.width / (3 * card.pitch) < most and back.holds(_pixel(card.middle))):
        return False
    own, its = _sides(np.array([*map(_pixel, card.spots[CELLS:])])), _sides(back.corners)
    return bool(min(card.stretch, np.linalg.cond(own @ np.linalg.pinv(its))) > SLANTED)


def _pixel(spot: complex) -> tuple[float, float]:
    return spot.real, spot.imag


def _sides(corners: Reals) -> Reals:
    """Two rows: the way along its first and third sides, and along the other two."""
    return np.asarray(corners[[1, 2]] - corners[[0, 1]] + corners[[2, 3]] - corners[[3, 0]])


def is_marked(card: Located, cells: Cells) -> bool:
    """Marks on most cells, or on two outer cells of a face that is nearly all white."""
    if cells.pale == CELLS and np.count_nonzero(cells.uneven > FAINTLY_MARKED) >= 3:
        return True
    marked = (cells.uneven > MARKED) & (card.hidden < HIDDEN)
    if cells.pale >= MOSTLY:
        return bool(np.count_nonzero((marked | (cells.logo > 0.5))[PLACES != 0]) >= 2)
    return bool(np.count_nonzero(marked & (cells.logo < 0.5)) >= 5)


def _sides_that_go_on(card: Located, picture: Picture) -> int:
    """Beyond a side of some checks lies their middle row again, which is of two colours."""
    beyond, within = (
        pixels_at(picture, project(card.lattice, row.ravel())).reshape(3, 4, 3).astype(np.float32)
        for row in (_MIDDLE_ROWS + 2 * WAYS[:, None], _MIDDLE_ROWS)
    )
    checked = differ(within[..., 0], within[..., 1])
    return int(np.count_nonzero(checked & ~differ(beyond, within).any(axis=1)))


def _is_tiling(card: Located, cells: Cells, picture: Picture, locator: Locator) -> bool:
    """Cells that repeat, as tiles and checks do, and make as good a card one place along."""
    # Gingham that passes for a doubtful, pale card may have a fold, or a real card's corner on it.
    unlike = np.count_nonzero(differ(*cells.colours[_TWO_APART].transpose(0, 2, 1)))
    if unlike > (1 if card.doubt < CHECKS or card.stock != WHITE else 3):
        return False
    if len(cells_beside(card, picture)) > 1 or _sides_that_go_on(card, picture) > 1:
        return True
    for way in WAYS:
        guess = card.lattice @ posed(way, 1)
        found = locator.locate(picture, guess)
        as_good = found.doubt < NO_CARD if card.doubt < CLEAN else found.promising
        if as_good and abs(found.middle - middle_of(guess)) < card.pitch / 2:
            return True
    return False
