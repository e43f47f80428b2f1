"""Weighing whether each lattice is a whole card, part of one, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Reals, Spots
from vision.grid.cells import colours_at
from vision.grid.lattice import CORNERS, MAX_MISFIT, OUTWARDS, PLACES, Lattices, project
from vision.grid.palette import DARKEST
from vision.grid.patch import BESIDE, Looks, difference, look_at, straighten, tolerance
from vision.grid.stock import WORTH, Stocks, find_stocks, unseen_cells

COVERED = "part of it is covered"
UNCLEAR_EDGE = "it is not clear where the card ends"

MIN_PITCH = 12
"""Pixels. Smaller cells take on their neighbours' colours."""
EDGE_OF_FRAME = 0.15
"""Pitches by which a cell's middle must be inside the picture."""
MARKED, MAX_MARKED = 0.3, 4
"""The share of a cell that makes a mark, and the marked cells beyond which they are keys."""
MAX_HIDDEN = 2
"""Cells that may be hidden on a card that is still reported, as unsure."""
MAX_FILL = 1.12
"""Pitches. Cells cannot overlap, but their sizes are only roughly known."""
ONE_HUE = 0.9
"""How well the hues of a patch of cloth agree, where 1 is perfectly."""
EDGED = 6
"""Of the twelve places beside a card, how many must differ from its stock to show its edge."""
FEW_CELLS, MOST_CELLS = 4, 7
"""Cells that must be seen before another may be hidden: with several hues, and with one."""
COLOURFUL = 0.22
"""Saturation that one of a card's cells must reach, since any clutter has a few grey squares."""
VIVID = 0.4
"""The mean saturation that cells with no gaps need, to be told from a cloth."""
MAX_SEAMS = 3.4
"""Worth that a card's bare cells may lose to edges across them. Five bad ones lose more."""
DARK_STOCK = 0.6
"""Black stock is at most this bright beside white cells, even when blurred."""
STRAIN_COST = 6
"""Quality for each pitch that the worst cell is out of place."""
MISSING_GAP_COST = 0.2
"""Quality for each gap that does not show between two cells that do."""
REPEATS = 5
"""Of the twelve places beside a repeating pattern, how many must carry it on to make a cloth."""

_OPPOSITE = np.array([(0, 3, 6, 0, 1, 2), (2, 5, 8, 6, 7, 8)])
_RING = np.outer(OUTWARDS, [2 - 1j, 2, 2 + 1j])
_BEYOND = np.append(_RING, _RING + np.outer(OUTWARDS, [0.5j, 0.5j, -0.5j]))
"""The twelve places beside a card, then a gap next to each."""
_TWO_BACK = np.abs((_RING - _RING[:, 1:2]).reshape(-1, 1) - PLACES).argmin(axis=1)


@dataclass(frozen=True, eq=False)
class Sighting:
    """A lattice that looks like a card."""

    to_picture: Reals
    """The homography from pitches, with the card's middle at zero, to pixels."""
    pitch: float
    fill: float
    seen: int
    """How many cells were found by their outlines."""
    patch: Picture
    colours: Reals
    """Cell × channel."""
    sheen: Reals
    quality: float
    """About 9 for a perfect card. It settles which of two overlapping sightings is on top."""
    split: bool
    """A line of its gaps is missing."""
    doubt: str

    @property
    def middle(self) -> complex:
        return complex(self.to_picture[0, 2], self.to_picture[1, 2])


def examine(levels: Sequence[Picture], lattices: Lattices) -> list[Sighting]:
    pairs = zip(lattices.to_picture, lattices.pitch.tolist(), strict=True)
    patches = np.array([straighten(levels, *pair) for pair in pairs])
    looks = look_at(patches, lattices.fill)
    stocks = find_stocks(looks, lattices.seen)
    seen = lattices.seen.sum(axis=1)
    possible = (lattices.misfit <= MAX_MISFIT) & (lattices.pitch >= MIN_PITCH)
    possible &= _in_frame(levels[0], lattices)
    possible &= (looks.uneven > MARKED).sum(axis=1) <= MAX_MARKED
    tints = _tints(looks, stocks)
    strength = (np.abs(tints) * lattices.seen).sum(axis=1)
    varied = np.abs((tints * lattices.seen).sum(axis=1)) < ONE_HUE * strength
    gapless = ~(stocks.white | stocks.dark)
    possible &= ~gapless | varied & (seen >= MOST_CELLS) & (strength > VIVID * seen)
    varied &= strength > COLOURFUL * seen
    possible &= _has_colour(tints, looks, stocks, lattices.seen) & (lattices.fill <= MAX_FILL)
    if not possible.any():
        return []
    beyond = np.moveaxis(colours_at(levels[0], project(lattices.to_picture, _BEYOND)), -1, 0)
    possible &= ~_repeats(beyond, lattices.seen, looks)
    worth, bare = unseen_cells(patches, looks, stocks, ~lattices.seen & possible[:, None])
    hidden = (~lattices.seen & (worth == 0)).sum(axis=1)
    plainly_a_card = (seen >= np.where(varied, FEW_CELLS, MOST_CELLS)) & (
        strength > COLOURFUL * seen
    )
    possible &= hidden <= MAX_HIDDEN * (plainly_a_card & ~gapless)
    # A few marks on bare white are a card only if something shows where that card ends.
    stock = stocks.colour[..., None]
    edged = (difference(beyond[..., :12], stock) > tolerance(stock)).sum(axis=1) >= EDGED
    sparse = (bare.sum(axis=1) > 9 - FEW_CELLS) & ~edged
    possible &= ~sparse | varied & (seen > 2)
    possible &= edged | varied | (seen >= 6) | (bare.sum(axis=1) < 3)
    possible &= (bare * (WORTH - worth)).sum(axis=1) < MAX_SEAMS
    quality = seen + worth.sum(axis=1) - stocks.split - gapless / 2
    missing = ~stocks.shown & lattices.seen[:, BESIDE].all(axis=1)
    quality -= MISSING_GAP_COST * np.minimum(missing.sum(axis=1), 3)
    quality -= STRAIN_COST * lattices.strain + lattices.variety
    return [
        Sighting(
            lattices.to_picture[card],
            float(lattices.pitch[card]),
            float(lattices.fill[card]),
            int(seen[card]),
            patches[card],
            looks.colours[:, card].T,
            looks.sheen[card],
            float(quality[card]),
            bool(stocks.split[card]),
            COVERED if hidden[card] else UNCLEAR_EDGE if sparse[card] else "",
        )
        for card in np.flatnonzero(possible)
    ]


def _tints(looks: Looks, stocks: Stocks) -> Spots:
    """Each cell's hue as an angle and its saturation as a length, beside white stock if any."""
    stock = stocks.colour[..., None] + 1
    levels = looks.colours * np.where(stocks.white[:, None], stock.max(axis=0) / stock, 1)
    blue, green, red = levels / (levels.max(axis=0) + DARKEST)
    tints: Spots = red - (green + blue) / 2 + 0.5j * np.sqrt(3) * (green - blue)
    return tints


def _has_colour(tints: Spots, looks: Looks, stocks: Stocks, seen: Flags) -> Flags:
    """A face with no colour is a card only if it is plainly white cells on black."""
    colourful = np.abs(tints) > COLOURFUL
    usual = np.sort(looks.colours.max(axis=0))[:, 4]
    white_face = (stocks.colour.max(axis=0) < DARK_STOCK * usual) & (seen.sum(axis=1) >= MOST_CELLS)
    flags: Flags = (colourful & (seen | stocks.dark[:, None])).any(axis=1) | white_face
    return flags


def _repeats(beyond: Reals, seen: Flags, looks: Looks) -> Flags:
    """Whether the cells repeat, and go on doing so outside, as tiles and cloths do."""
    slack = 1.5 * tolerance(looks.colours)
    first, second = (looks.colours[..., side] for side in _OPPOSITE)
    repeating: Flags = (difference(first, second) >= slack[:, _OPPOSITE[0]]).sum(axis=1) <= 2
    cells, gaps, twins = beyond[..., :12], beyond[..., 12:], looks.colours[..., _TWO_BACK]
    carried = (difference(cells, twins) < slack[:, _TWO_BACK]) & seen[:, _TWO_BACK]
    carried &= difference(cells, gaps) > difference(twins, looks.gaps.mean(2, keepdims=True)) / 3
    repeating &= carried.sum(axis=1) >= REPEATS
    return repeating


def _in_frame(picture: Picture, lattices: Lattices) -> Flags:
    height, width = picture.shape[:2]
    corners = project(lattices.to_picture, CORNERS * (1 + EDGE_OF_FRAME))
    x, y = corners.real, corners.imag
    return np.all((x >= 0) & (x < width) & (y >= 0) & (y < height), axis=1)
