"""The stock that cells are printed on, and what it says of cells whose outlines were not found."""

from dataclasses import dataclass

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals
from vision.grid.lattice import OUTWARDS, PLACES
from vision.grid.patch import (
    BESIDE,
    INNER_SIDES,
    WHITISH,
    Looks,
    chroma,
    crossings,
    difference,
    seams,
    tolerance,
)

MIN_GAP = 0.03
"""The share by which a gap is darker or paler than the cells beside it."""
DEEP_GAP = 0.3
"""The same for a bold black gap, which only glare or something on top could hide."""
GAPS_SHOWN = 0.7
"""The share of a dark card's gaps that must show. On white stock, half as many do."""
MAX_STOCK_SATURATION = 0.65
"""Of white stock under the warmest lamp."""
INKED = 0.8
"""A cell with less than this share of the stock's brightness is plainly not bare."""
MISSING_GAP = 0.3
"""A line of gaps this faint beside the card's others is where two borderless cards meet."""
EVEN = 0.25
"""The share of an even cell that may be of another colour."""
BLANK_SHADING = 1.3
"""Tolerances by which a white cell may be darker than its white stock."""
BLANK_TINT = 0.9
"""Tolerances by which its tint may differ. Pale skin differs by more."""
AS_BRIGHT, SMEARED_TINT = 0.25, 1.8
"""Tolerances within which a cell is as bright as its stock, and its tint may then differ."""
SAME_INK, INKED_SIDES = 0.6, 2
"""Tolerances within which two cells are of one ink, and the sides that must then show an edge."""
SKIN_GREEN = 0.4
"""Skin has more green than this, as a share of its red. Red ink has less."""
WALL = 0.4
"""Tolerances of colour that make a gap. Dark blue on black in dim light is about this."""
FENCE = 0.5
"""How far from the stock's colour towards a cell's a thin, blurred gap may stay."""
WORTH, WORTH_SEAMED = 0.8, 0.1
"""Of a cell that is bare or has a gap all round, and of a bare one with an edge across it."""
BORDERED = 9
"""Of its twelve outer sides, how many must meet stock for a card to have a border."""
SURROUNDED = 5
"""Of twelve places round a card, how many must match a cell for it to need no outer edge."""

_LUMA = np.array([0.114, 0.587, 0.299])
_TOUCHES = np.eye(9)[BESIDE].sum(axis=0)
"""Gap × cell."""
_GAP_AT = np.abs((PLACES + OUTWARDS[:, None] / 2)[..., None] - PLACES[BESIDE].mean(axis=0)).argmin(
    axis=2
)
"""Side × cell: which gap an inner side faces."""


@dataclass(frozen=True)
class Stocks:
    """One for each lattice. The checks of a cloth have no gaps, so are neither white nor dark."""

    colour: Reals
    white: Flags
    dark: Flags
    border: Indices
    """How many of the twelve outer sides have the stock beyond them."""
    shown: Flags
    """Which gaps are plain to see."""
    dazzled: Flags
    """A highlight has wiped out a pale cell's gaps, so the cell may be of any colour."""
    split: Flags
    """One whole line of gaps is missing."""

    @property
    def gapless(self) -> Flags:
        return ~(self.white | self.dark)


def find_stocks(looks: Looks, seen: Flags) -> Stocks:
    greys = looks.colours.sum(axis=0)
    between = (greys[:, BESIDE[0]] + greys[:, BESIDE[1]]) / 2
    rise = (looks.gaps.sum(axis=0) - between) / (between + 30)
    telling = seen[:, BESIDE[0]] | seen[:, BESIDE[1]]
    needed = GAPS_SHOWN * telling.sum(axis=1)
    darker, paler = ((telling & (sign * rise > MIN_GAP)).sum(axis=1) for sign in (-1, 1))
    dark = (darker >= needed) & (darker > 2 * paler)
    white = (paler >= needed / 2) & (paler > 2 * darker)
    # Thin gaps are tinted by their cells, and a white card's border is not.
    around = np.concatenate([looks.gaps, looks.outside], axis=2)
    colour = np.where(white, _ranked(around, slice(15, 21)), _ranked(looks.gaps, slice(2, 6)))
    white &= chroma(colour) <= MAX_STOCK_SATURATION * colour.max(axis=0)
    # Between two cells that are both darker than white stock, the gap must show.
    inked = (
        np.maximum(greys[:, BESIDE[0]], greys[:, BESIDE[1]]) < INKED * colour.sum(axis=0)[:, None]
    )
    white &= (inked & (rise > MIN_GAP)).sum(axis=1) >= GAPS_SHOWN * inked.sum(axis=1)
    # A gap can be only as deep as its cells differ from the stock.
    depth = rise / np.maximum(np.abs(colour.sum(axis=0)[:, None] - between) / (between + 30), 0.1)
    depth *= np.where(white, 1, -1)[:, None]
    faint = MISSING_GAP * np.sort(depth)[:, 6:7]
    split = dark & (depth.reshape(-1, 4, 3).sum(axis=2) < 3 * faint).any(axis=1)
    pale = chroma(looks.colours) < WHITISH * looks.colours.max(axis=0)
    wiped = pale & ((rise > -MIN_GAP) @ _TOUCHES >= 2)
    dazzled = wiped.any(axis=1) & ((rise < -DEEP_GAP).sum(axis=1) >= len(_TOUCHES) // 2)
    shown = (depth > faint) & (np.abs(rise) > MIN_GAP)
    border = difference(looks.outside, colour[..., None]) < 1.5 * tolerance(colour)[:, None]
    return Stocks(colour, white, dark, border.sum(axis=1), shown, dazzled, split)


def _ranked(colours: Reals, ranks: slice) -> Reals:
    """For each lattice, the mean of the colours at these ranks from darkest to palest."""
    chosen = np.argsort(colours.min(axis=0))[:, ranks]
    mean: Reals = colours[:, np.arange(len(chosen))[:, None], chosen].mean(axis=2)
    return mean


def veil_limits(looks: Looks, stocks: Stocks) -> Reals:
    """The darkest level at each cell. Black gaps show it locally, and white stock only overall."""
    own = looks.colours.min(axis=0)
    gaps = np.where(_TOUCHES > 0, looks.gaps.min(axis=0)[..., None], np.inf).min(axis=1)
    overall = own.min(axis=1, keepdims=True)
    limits: Reals = np.where(stocks.dark[:, None], np.minimum(own, gaps), overall)
    return limits


def _like_stock(colour: Reals, stock: Reals) -> Flags:
    slack = tolerance(colour)
    tint = chroma(colour * (stock.sum(axis=0) / (colour.sum(axis=0) + 1)) - stock) / slack
    alike: Flags = ((stock - colour).max(axis=0) < BLANK_SHADING * slack) & (tint < BLANK_TINT)
    # JPEG smears colour across thin gaps but keeps their brightness, which no skin reaches.
    alike |= (_LUMA @ (stock - colour) < AS_BRIGHT * slack) & (tint < SMEARED_TINT)
    return alike


def twinned(colours: Reals, seen: Flags) -> Flags:
    """Which cells have just the colour of a seen one, as a table or a finger seldom would."""
    own = colours[..., None]
    twins = seen[:, None] & (difference(colours[:, :, None], own) < SAME_INK * tolerance(own))
    # A palm may itself be seen as a cell, and then its fingers are twins beside it.
    blue, green, red = own
    skin = (red >= np.maximum(blue, green)) & (green > SKIN_GREEN * red)
    found: Flags = (twins & ~(skin & (np.abs(PLACES - PLACES[:, None]) < 2))).any(axis=2)
    return found


def unseen_cells(
    patches: Picture, looks: Looks, stocks: Stocks, unseen: Flags, twins: Flags
) -> tuple[Reals, Flags]:
    """What each unseen cell is worth beside a seen one (nothing if hidden), and which are bare."""
    worth, bare = np.zeros(unseen.shape), np.zeros(unseen.shape, bool)
    card, cell = np.nonzero(unseen)
    if not len(card):
        return worth, bare
    colour, stock = looks.colours[:, card, cell], stocks.colour[:, card]
    slack = tolerance(colour)
    logo = looks.logo[card, cell]
    even = (looks.uneven[card, cell] <= EVEN) | logo
    blank = even & stocks.white[card] & _like_stock(colour, stock)
    seam = seams(patches, card, cell) / slack * ~logo

    walks = crossings(patches, card, cell)
    walled: Flags = (
        difference(walks, colour[:, None, None, None]).max(axis=0).min(axis=0) > WALL * slack
    )
    from_stock = difference(walks, stock[:, None, None, None]).min(axis=0).max(axis=0)
    fenced = walled & (from_stock < FENCE * difference(colour, stock) + tolerance(stock) / 4)
    # A cell may be of the border's or the table's colour. A finger is there on one side only,
    # and a whole line of such cells is likelier the table itself.
    grid = unseen.reshape(-1, 3, 3)
    lost_line = (grid.sum(axis=2)[card, cell // 3] == 3) | (grid.sum(axis=1)[card, cell % 3] == 3)
    lenient = stocks.dark[card] & ~lost_line
    like = difference(looks.outside[:, card], colour[..., None]) < 1.5 * slack[:, None]
    bordered = stocks.white | (stocks.border >= BORDERED)
    outer = np.where(bordered[card], fenced, walled) | (like.sum(axis=1) >= SURROUNDED) & lenient
    inner = fenced | stocks.shown[card, _GAP_AT[:, cell]] & (walled | lenient)
    plain = even & np.where(INNER_SIDES[cell].T, inner, outer).all(axis=0)
    closed = plain | fenced.all(axis=0)
    inked = even & lenient & twins[card, cell]
    closed |= inked & ((walled | inner & INNER_SIDES[cell].T).sum(axis=0) >= INKED_SIDES)
    worth[card, cell] = np.maximum(blank * np.maximum(WORTH - seam, WORTH_SEAMED), closed * WORTH)
    bare[card, cell] = blank
    return worth, bare
