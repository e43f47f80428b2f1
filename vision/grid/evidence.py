"""Weighing whether a lattice is a whole card, part of one, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Reals
from vision.grid.lattice import PLACES, Lattice
from vision.grid.patch import (
    INNER_SIDES,
    Look,
    brightest,
    chroma,
    difference,
    look_at,
    seams,
    straighten,
    tolerance,
)

COVERED = "part of it is covered"

MAX_MISFIT = 0.16
"""Pitches. A cell further than this from its place belongs to something else."""
MAX_UNEVEN = 0.25
"""The share of a cell's rim that may be of another colour, as under a small highlight."""
MAX_MARKED = 3
"""Cells that may carry a logo or a highlight. With more, they are keys or pictures."""
WALL = 0.5
"""Tolerances of colour that make a gap. Dark blue on black in dim light is about this."""
MAX_STOCK_CHROMA = 0.62
"""Saturation of white stock under the warmest lamp."""
STOCK_BRIGHTNESS = 0.75
"""White stock is at least this bright beside the brightest of its cells."""
BLANK_SHADING = 1.6
"""Tolerances by which a white cell may differ from its white stock."""
MAX_HIDDEN = 2
"""Cells that may be hidden on a card that is still reported, as unsure."""
MIN_PLAIN_CHROMA = 0.35
"""Saturation that cells need when only a few are seen, since any clutter has a few grey ones."""
FEW_CELLS = 5
EDGE_OF_FRAME = 0.15
"""Pitches by which a cell's middle must be inside the picture."""

_WORTH_CLOSED, _WORTH_BLANK = 0.8, 0.7
"""Of a cell that was not found by its outline, beside one that was."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """A lattice that looks like a card."""

    lattice: Lattice
    patch: Picture
    look: Look
    white_stock: bool
    quality: float
    """About 9 for a perfect card. It settles which of two overlapping sightings is on top."""
    doubt: str


def examine(levels: Sequence[Picture], lattice: Lattice) -> Sighting | None:
    if lattice.misfit > MAX_MISFIT or not _in_frame(lattice, levels[0]):
        return None
    patch = straighten(levels, lattice)
    look = look_at(patch, lattice.fill)
    if np.count_nonzero(look.uneven > MAX_UNEVEN) > MAX_MARKED:
        return None
    white_stock = has_white_stock(look)
    seen = lattice.seen
    quality = float(seen.sum()) - 4 * lattice.misfit
    if seen.all():
        return Sighting(lattice, patch, look, white_stock, quality, "")
    if seen.sum() < FEW_CELLS and not _colourful(look.colours[seen]).any():
        return None

    slack = tolerance(look.colours)
    even = ~seen & (look.rim_uneven <= MAX_UNEVEN)
    walled = look.walls > WALL * slack[:, None]
    blank = even & white_stock & (difference(look.colours, look.stock) < BLANK_SHADING * slack)
    closed = even & ~blank & (walled | ~INNER_SIDES).all(axis=1) & (walled.sum(axis=1) >= 3)
    hidden = np.count_nonzero(~(seen | blank | closed))
    if hidden > MAX_HIDDEN or (hidden and seen.sum() < FEW_CELLS - 1):
        return None
    if seen.sum() + closed.sum() < 3 and hidden:
        return None
    quality += _WORTH_CLOSED * closed.sum()
    if blank.any():
        quality += (_WORTH_BLANK - np.minimum(seams(patch) / slack, 0.6))[blank].sum()
    return Sighting(lattice, patch, look, white_stock, quality, COVERED if hidden else "")


def has_white_stock(look: Look) -> bool:
    value = float(look.stock.max())
    pale = value - float(look.stock.min()) <= MAX_STOCK_CHROMA * value
    return pale and value >= STOCK_BRIGHTNESS * float(np.sort(brightest(look.colours))[-2])


def _colourful(colours: Reals) -> Flags:
    flags: Flags = chroma(colours) > MIN_PLAIN_CHROMA * brightest(colours) + 5
    return flags


def _in_frame(lattice: Lattice, picture: Picture) -> bool:
    height, width = picture.shape[:2]
    corners = lattice.project(PLACES[[0, 2, 6, 8]] * (1 + EDGE_OF_FRAME)).tolist()
    return all(0 <= corner.real < width and 0 <= corner.imag < height for corner in corners)
