"""Telling cards from the cloths, tiles, keys and flowers that also fit a lattice."""

from dataclasses import dataclass

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.cells import colours_at, in_view
from vision.grid.lattice import OUTWARDS, PLACES, Lattices, project
from vision.grid.palette import DARKEST
from vision.grid.patch import BESIDE, WHITISH, Looks, chroma, difference, tolerance
from vision.grid.stock import BORDERED, DEEP_GAP, Stocks

MARKED, MAX_MARKED = 0.3, 4
"""The share of a cell that makes a mark, and the marked cells beyond which they are keys."""
OBLONG = 0.16
"""(long − short) / (long + short) of a lattice. A square tilted by 35° has 0.1."""
INK = 35
"""Levels of colour, in neither its cells nor the stock, that make a gap some card's mark."""
ONE_WAY = 5
"""Bold gaps, and missing ones, that mean a lattice is parted in one direction only."""
COLOURFUL = 0.22
"""Saturation that one of a card's cells must reach, since any clutter has a few grey squares."""
VIVID = 0.4
"""The mean saturation that cells with no gaps need, to be told from a cloth."""
ONE_HUE = 0.9
"""How well the hues of a patch of cloth agree, where 1 is perfectly."""
GINGHAM_FILL = 0.63
"""Pitches. The dark checks of gingham fill half of theirs, with the paler checks as gaps."""
MOST_CELLS = 7
"""Cells that must be seen by their outlines on a face with no colour, one hue or no gaps."""
DARK_STOCK = 0.6
"""Black stock is at most this bright beside white cells, even when blurred."""
BLACK_STOCK = 0.4
"""Gaps this dark beside their cells are stock. Gingham's half-dyed checks are paler."""
REPEATS, BOLD_REPEATS = 5, 8
"""Of the twelve places beside a repeating pattern, how many must carry it on to make a cloth."""
NOISE = 6
"""Levels by which two pixels of one colour may differ, however faint the pattern."""
RAGGED = 0.16
"""The share by which petals differ in size, or twice that in place. Printed cells differ less."""
EDGED = 6
"""Of the twelve places beside a card, how many must differ from its stock to show its edge."""

_OPPOSITE = np.array([(0, 3, 6, 0, 1, 2), (2, 5, 8, 6, 7, 8)])
_RING = np.outer(OUTWARDS, [2 - 1j, 2, 2 + 1j])
_BEYOND = np.append(_RING, _RING + np.outer(OUTWARDS, [0.5j, 0.5j, -0.5j]))
"""The twelve places beside a card, then a gap next to each."""
_TWO_BACK = np.abs((_RING - _RING[:, 1:2]).reshape(-1, 1) - PLACES).argmin(axis=1)


@dataclass(frozen=True)
class Signs:
    """What speaks for and against each lattice."""

    clutter: Flags
    colourful: Flags
    """Its seen cells are colourful on the whole."""
    varied: Flags
    """They are also of several hues."""
    edged: Flags
    """What lies round it is not its stock."""


def read_signs(picture: Picture, lattices: Lattices, looks: Looks, stocks: Stocks) -> Signs:
    seen = lattices.seen
    most = seen.sum(axis=1) >= MOST_CELLS
    tints = _tints(looks, stocks)
    saturation = (np.abs(tints) * seen).sum(axis=1) / seen.sum(axis=1)
    hues = np.abs((tints * seen).sum(axis=1)) / seen.sum(axis=1) < ONE_HUE * saturation
    # Pale and dark checks lie either side of the checks between them, which pass for stock.
    in_line = np.abs((tints**2).sum(axis=1)) > ONE_HUE * (np.abs(tints) ** 2).sum(axis=1)
    needed = np.where(most & hues & ~in_line, COLOURFUL / 2, COLOURFUL)[:, None]
    any_colour = ((np.abs(tints) > needed) & (seen | stocks.dark[:, None])).any(axis=1)
    usual = np.sort(looks.colours.max(axis=0))[:, 4]
    white_on_black = most & (stocks.colour.max(axis=0) < DARK_STOCK * usual)
    spots = project(lattices.to_picture, _BEYOND)
    beyond = np.moveaxis(colours_at(picture, spots), -1, 0)

    clutter = ~(any_colour | white_on_black)
    # Cards that touch carry one another's pattern on by chance, so bold ones get more leeway.
    repeats = np.where(stocks.dark & hues, BOLD_REPEATS, REPEATS)
    share_in_view = np.maximum(in_view(picture, spots).mean(axis=1), 0.5)
    clutter |= _repeats(beyond, seen, looks) >= repeats * share_in_view
    clutter |= stocks.gapless & ~(most & hues & (saturation > VIVID))
    clutter |= _other_cards(lattices, looks, stocks, np.abs(tints) < WHITISH)
    checked = (lattices.fill < GINGHAM_FILL) | stocks.white & (stocks.border < BORDERED)
    on_black = stocks.dark & (stocks.colour.max(axis=0) < BLACK_STOCK * usual)
    clutter |= checked & ~on_black & (in_line | ~hues)
    stock = stocks.colour[..., None]
    edged = (difference(beyond[..., :12], stock) > tolerance(stock)).sum(axis=1) >= EDGED
    ragged = (lattices.variety > RAGGED) | (lattices.strain > RAGGED / 2)
    clutter |= ragged & ~edged & (seen.sum(axis=1) < MOST_CELLS - 1)
    return Signs(clutter, saturation > COLOURFUL, hues & (saturation > COLOURFUL), edged)


def _other_cards(lattices: Lattices, looks: Looks, stocks: Stocks, pale: Flags) -> Flags:
    """Keys, or another game's cards in rows: pale, oblong or marked, or parted one way only."""
    (middle, across, down) = project(lattices.to_picture, np.array([0, 1, 1j])).T
    across, down = across - middle, down - middle
    squash = np.abs(across + 1j * down) / np.abs(across - 1j * down)
    mostly_pale = pale.sum(axis=1) >= MOST_CELLS - 1
    flags: Flags = (squash > OBLONG) & (mostly_pale | (lattices.seen.sum(axis=1) <= 4))
    flags |= (looks.uneven > MARKED).sum(axis=1) > MAX_MARKED
    flags |= mostly_pale & ((looks.logo | (looks.uneven > MARKED / 2)).sum(axis=1) >= MAX_MARKED)
    values = looks.colours.max(axis=0)
    gap = looks.gaps.max(axis=0) / (values[:, BESIDE].min(axis=1) + 1)
    bold, missing = (gap < 1 - 2 * DEEP_GAP).sum(axis=1), (gap > 1 - DEEP_GAP / 2).sum(axis=1)
    all_bright = values.min(axis=1) > 2 * stocks.colour.max(axis=0)
    flags |= all_bright & (np.minimum(bold, missing) >= ONE_WAY)
    added = chroma(looks.gaps) - chroma(looks.colours)[:, BESIDE].max(axis=1)
    inked = np.minimum(added, difference(looks.gaps, stocks.colour[..., None])) > INK
    flags |= mostly_pale & (inked.sum(axis=1) >= 3)
    return flags


def _tints(looks: Looks, stocks: Stocks) -> Spots:
    """Each cell's hue as an angle and its saturation as a length, beside white stock if any."""
    stock = stocks.colour[..., None] + 1
    levels = looks.colours * np.where(stocks.white[:, None], stock.max(axis=0) / stock, 1)
    blue, green, red = levels / (levels.max(axis=0) + DARKEST)
    tints: Spots = red - (green + blue) / 2 + 0.5j * np.sqrt(3) * (green - blue)
    return tints


def _repeats(beyond: Reals, seen: Flags, looks: Looks) -> Indices:
    """If the cells repeat, in how many places they go on doing so outside, as a cloth's do."""
    contrast = difference(looks.colours, looks.gaps.mean(axis=2, keepdims=True))
    slack = np.minimum(1.5 * tolerance(looks.colours), contrast / 2 + NOISE)
    first, second = (looks.colours[..., side] for side in _OPPOSITE)
    repeating: Flags = (difference(first, second) >= slack[:, _OPPOSITE[0]]).sum(axis=1) <= 2
    cells, gaps, twins = beyond[..., :12], beyond[..., 12:], looks.colours[..., _TWO_BACK]
    carried = (difference(cells, twins) < slack[:, _TWO_BACK]) & seen[:, _TWO_BACK]
    carried &= difference(cells, gaps) > contrast[:, _TWO_BACK] / 3
    places: Indices = carried.sum(axis=1) * repeating
    return places
