"""Weighing whether a lattice is a whole card, part of one, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Reals
from vision.grid.lattice import PLACES, Lattice
from vision.grid.patch import (
    BESIDE,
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
"""The share of a cell that may be of another colour, as under a small highlight."""
MAX_MARKED = 3
"""Cells that may carry a logo or a highlight. With more, they are keys or pictures."""
WALL = 0.5
"""Tolerances of colour that make a gap. Dark blue on black in dim light is about this."""
FENCE = 0.5
"""How far from the stock's colour towards a cell's a thin, blurred gap may stay."""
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
DARK_STOCK = 0.6
"""Black stock is at most this bright beside white cells, even when blurred."""
FEW_CELLS = 4
"""Cells that must be seen by their outlines before any other may be hidden."""
MIN_GAP = 0.035
"""The share by which a gap is darker or paler than the cells beside it."""
GAPS_SHOWN = 0.7
"""The share of a card's gaps that must show."""
REPEATS = 4
"""Of the twelve places beside a repeating pattern, how many must carry it on to make a cloth."""
EDGE_OF_FRAME = 0.15
"""Pitches by which a cell's middle must be inside the picture."""

_ACROSS = np.array([(0, 3, 6, 0, 1, 2), (2, 5, 8, 6, 7, 8)])
_RING = np.outer([1, 1j, -1, -1j], [2 - 1j, 2, 2 + 1j])
_BEYOND = np.stack([_RING, _RING + np.outer([1, 1j, -1, -1j], [0.5j, 0.5j, -0.5j])]).reshape(2, -1)
"""The twelve places beside a card, and a gap next to each."""
_TWO_BACK = np.abs((_RING - _RING[:, 1:2]).reshape(-1, 1) - PLACES).argmin(axis=1)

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
    seen = lattice.seen
    stock = _stock(look, seen)
    if (
        stock is None
        or np.count_nonzero(look.uneven > MAX_UNEVEN) > MAX_MARKED
        or not (_colourful(look.colours[seen]).any() or _is_white_face(look, seen, stock))
        or _repeats(levels[0], lattice, look)
    ):
        return None
    quality = float(seen.sum()) - 4 * lattice.misfit
    if seen.all():
        return Sighting(lattice, patch, look, stock.white, quality, "")

    even = (look.uneven <= MAX_UNEVEN) | look.logo
    slack = tolerance(look.colours)
    blank = ~seen & even & stock.white & _as_pale(look.colours, stock.colour, slack)
    closed = ~seen & ~blank & _closed(look, even, stock)
    hidden = np.count_nonzero(~(seen | blank | closed))
    if hidden > MAX_HIDDEN or (hidden and seen.sum() < FEW_CELLS):
        return None
    quality += _WORTH_CLOSED * closed.sum()
    if blank.any():
        quality += (_WORTH_BLANK - np.minimum(seams(patch) / slack, 0.6))[blank].sum()
    return Sighting(lattice, patch, look, stock.white, quality, COVERED if hidden else "")


@dataclass(frozen=True)
class _Stock:
    colour: Reals
    white: bool


def _stock(look: Look, seen: Flags) -> _Stock | None:
    """What the cells are printed on, or None if they have no gaps, like the checks of a cloth."""
    greys = look.colours.sum(axis=1)
    between = (greys[BESIDE[:, 0]] + greys[BESIDE[:, 1]]) / 2
    rise = (look.gaps.sum(axis=1) - between) / (between + 30)
    telling = rise[seen[BESIDE].any(axis=1)]
    darker, paler = np.count_nonzero(telling < -MIN_GAP), np.count_nonzero(telling > MIN_GAP)
    order = np.argsort(look.gaps.min(axis=1))
    if darker >= GAPS_SHOWN * len(telling) and darker > 3 * paler:
        return _Stock(look.gaps[order[3:7]].sum(axis=0) / 4, white=False)
    # On white stock, the gaps beside white and yellow cells hardly show.
    if paler >= GAPS_SHOWN * len(telling) / 2 and paler > 3 * darker:
        colour = look.gaps[order[7:11]].sum(axis=0) / 4
        if colour.max() - colour.min() <= MAX_STOCK_CHROMA * colour.max():
            return _Stock(colour, white=True)
    return None


def _as_pale(colours: Reals, stock: Reals, slack: Reals) -> Flags:
    """Thin gaps are tinted by their cells, so the bare stock may be paler than they look."""
    flags: Flags = brightest(stock - colours) < BLANK_SHADING * slack
    return flags & (chroma(colours) < chroma(stock) + slack)


def _closed(look: Look, even: Flags, stock: _Stock) -> Flags:
    """Cells with a gap all round them. A finger or another card would bridge one."""
    steps = difference(look.crossings, look.colours[:, None, None, None]).max(axis=3).min(axis=2)
    walled = steps > WALL * tolerance(look.colours)[:, None]
    from_stock = difference(look.crossings, stock.colour).min(axis=3).max(axis=2)
    allowed = FENCE * difference(look.colours, stock.colour) + tolerance(stock.colour) / 2
    fenced = walled & (from_stock < allowed[:, None])
    # With no border, a cell's outer sides meet the table, which may even be of its colour.
    plain = even & (fenced | ~INNER_SIDES).all(axis=1) & (walled.sum(axis=1) >= 3)
    closed: Flags = plain | fenced.all(axis=1)
    return closed


def _is_white_face(look: Look, seen: Flags, stock: _Stock) -> bool:
    """Dull cells make a card only if nearly all are seen, and they stand out from dark stock."""
    dark_stock = stock.colour.max() < DARK_STOCK * np.sort(brightest(look.colours))[4]
    return bool(dark_stock and seen.sum() >= 7)


def _repeats(picture: Picture, lattice: Lattice, look: Look) -> bool:
    """Whether the cells repeat, and go on doing so outside, as tiles and cloths do."""
    slack = 1.5 * tolerance(look.colours)
    alike = difference(look.colours[_ACROSS[0]], look.colours[_ACROSS[1]]) < slack[_ACROSS[0]]
    if alike.sum() < len(alike) - 2:
        return False
    height, width = picture.shape[:2]
    spots = lattice.project(_BEYOND)
    x, y = (np.nan_to_num(part).astype(np.intp) for part in (spots.real, spots.imag))
    cell, gap = picture[y.clip(0, height - 1), x.clip(0, width - 1)].astype(np.float32)
    carried = (difference(cell, look.colours[_TWO_BACK]) < slack[_TWO_BACK]) & lattice.seen[
        _TWO_BACK
    ]
    carried &= difference(cell, gap) > difference(look.colours[_TWO_BACK], look.gaps.mean(0)) / 3
    return bool(carried.sum() >= REPEATS)


def _colourful(colours: Reals) -> Flags:
    flags: Flags = chroma(colours) > MIN_PLAIN_CHROMA * brightest(colours) + 5
    return flags


def _in_frame(lattice: Lattice, picture: Picture) -> bool:
    height, width = picture.shape[:2]
    corners = lattice.project(PLACES[[0, 2, 6, 8]] * (1 + EDGE_OF_FRAME)).tolist()
    return all(0 <= corner.real < width and 0 <= corner.imag < height for corner in corners)
