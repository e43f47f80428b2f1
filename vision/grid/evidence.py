"""Weighing whether each lattice is a whole card, part of one, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals
from vision.grid.cells import in_view
from vision.grid.clutter import MOST_CELLS, Signs, read_signs
from vision.grid.fingers import fingered
from vision.grid.lattice import CORNERS, MAX_MISFIT, OUTWARDS, TURNED, Lattices, project
from vision.grid.patch import BESIDE, look_at, straighten
from vision.grid.stock import WORTH, Stocks, find_stocks, twinned, unseen_cells, veil_limits

COVERED = "part of it is covered"
GLARE = "glare hides one of its cells"
UNCLEAR_EDGE = "it is not clear where the card ends"

MIN_PITCH = 12
"""Pixels. Smaller cells take on their neighbours' colours."""
MAX_FILL = 1.12
"""Pitches. Cells cannot overlap, but their sizes are only roughly known."""
EDGE_OF_FRAME = 0.15
"""Pitches by which a cell's middle must be inside the picture."""
MAX_HIDDEN = 2
"""Cells that may be hidden on a card that is still reported, as unsure."""
FEW_CELLS = 4
"""Cells of several hues that make a card, whatever its other places hold."""
MAX_SEAMS = 3.4
"""Worth that a card's bare cells may lose to edges across them. Five bad ones lose more."""
LINE_SEAM = 0.3
"""Worth lost by each cell of a bare line that shows an edge running along it."""
STRAIN_COST = 6
"""Flaws for each pitch that the worst cell is out of place."""
FLAW_COST = 1.5
"""Quality for each flaw. A lattice across two cards shows more cells, but is less regular."""
MAX_FLAWS = 1.7
"""Flaws beyond which a card with several unseen cells has something lying on it."""
LEAST_QUALITY = 6.7
"""Of a sure card. A lattice that borrows a line from the table or the next card often has less."""
MISSING_GAP_COST = 0.2
"""Flaws for each gap, up to three, that does not show between two cells that do."""

_OUTER_LINES = TURNED[:, :3]


@dataclass(frozen=True, eq=False)
class Sighting:
    """A lattice that looks like a card."""

    to_picture: Reals
    """The homography from pitches, with the card's middle at zero, to pixels."""
    pitch: float
    fill: float
    outlined: Flags
    """Which cells were found by their outlines."""
    bare: int
    """How many others are plain white stock."""
    white_stock: Reals | None
    """The stock's colour, unless it is dark."""
    patch: Picture
    colours: Reals
    """Cell × channel."""
    sheen: Reals
    floors: Reals
    """For each cell, the most white that a reflection can have added to it."""
    quality: float
    """About 9 for a perfect card. It settles which of two overlapping sightings is on top."""
    strain: float
    split: bool
    """A line of its gaps is missing."""
    doubt: str

    @cached_property
    def seen(self) -> int:
        return int(self.outlined.sum())

    @cached_property
    def axes(self) -> tuple[complex, complex]:
        """The steps across and down at its middle, in pixels."""
        right, below, left, above = project(self.to_picture, OUTWARDS).tolist()
        return (right - left) / 2, (below - above) / 2

    @property
    def squash(self) -> complex:
        """Its tilt, measured as a cell's is."""
        across, down = self.axes
        return (across + 1j * down) / (across - 1j * down).conjugate()

    @property
    def middle(self) -> complex:
        return complex(self.to_picture[0, 2], self.to_picture[1, 2])


def examine(levels: Sequence[Picture], lattices: Lattices, handicap: Reals) -> list[Sighting]:
    pairs = zip(lattices.to_picture, lattices.pitch.tolist(), strict=True)
    patches = np.array([straighten(levels, *pair) for pair in pairs])
    looks = look_at(patches, lattices.fill)
    stocks = find_stocks(looks, lattices.seen)
    seen = lattices.seen.sum(axis=1)
    signs = read_signs(levels[0], lattices, looks, stocks)
    possible = _well_placed(levels[0], lattices) & ~signs.clutter
    # A few cells on white could be petals, so even those that were seen must have gaps all round.
    suspect = ~lattices.seen | (stocks.white & (seen < MOST_CELLS - 1))[:, None]
    twins = twinned(looks.colours, lattices.seen)
    worth, bare = unseen_cells(patches, looks, stocks, suspect & possible[:, None], twins)
    possible &= (suspect & lattices.seen & (worth == 0)).sum(axis=1) <= 1
    hidden = (~lattices.seen & (worth == 0)).sum(axis=1)
    plainly_a_card = signs.colourful & (seen >= np.where(signs.varied, FEW_CELLS, MOST_CELLS))
    plainly_a_card |= signs.varied & stocks.dark & (seen == FEW_CELLS - 1) & (hidden == 1)
    possible &= hidden <= MAX_HIDDEN * (plainly_a_card & ~stocks.gapless)
    sparse, too_sparse = _sparseness(seen, bare, worth, signs)
    flaws = _flaws(lattices, stocks)
    quality = np.maximum(lattices.seen, worth).sum(axis=1) - FLAW_COST * flaws - handicap
    odd = ~lattices.seen & ~bare & possible[:, None] & ~twins
    covered = fingered(levels[0], lattices.to_picture, looks.colours, odd).any(axis=1)
    covered |= (hidden > 0) | (flaws > MAX_FLAWS) & (seen < MOST_CELLS)
    floors = veil_limits(looks, stocks)
    vague = sparse | (quality < LEAST_QUALITY)
    doubts = np.select([covered, stocks.dazzled, vague], [COVERED, GLARE, UNCLEAR_EDGE], "")
    return [
        Sighting(
            lattices.to_picture[card],
            float(lattices.pitch[card]),
            float(lattices.fill[card]),
            lattices.seen[card],
            int((bare[card] & ~lattices.seen[card]).sum()),
            stocks.colour[:, card] if stocks.white[card] else None,
            patches[card],
            looks.colours[:, card].T,
            looks.sheen[card],
            floors[card],
            float(quality[card]),
            float(lattices.strain[card]),
            bool(stocks.split[card]),
            str(doubts[card]),
        )
        for card in np.flatnonzero(possible & ~too_sparse)
    ]


def _well_placed(picture: Picture, lattices: Lattices) -> Flags:
    corners = project(lattices.to_picture, CORNERS * (1 + EDGE_OF_FRAME))
    well: Flags = np.all(in_view(picture, corners), axis=1)
    well &= (lattices.misfit <= MAX_MISFIT) & (lattices.fill <= MAX_FILL)
    well &= lattices.pitch >= MIN_PITCH
    return well


def _sparseness(seen: Indices, bare: Flags, worth: Reals, signs: Signs) -> tuple[Flags, Flags]:
    """A few marks on bare white with no edge in sight are a doubtful card, or none at all."""
    count = bare.sum(axis=1)
    sparse = ~signs.edged & (9 - count < FEW_CELLS)
    too_sparse = sparse & (seen <= 2) | ~signs.edged & ~signs.varied & (count > FEW_CELLS)
    lost = bare * (WORTH - worth)
    # A bare line with an edge along it may be the table, with the card's own line at the far side.
    seamed = (lost[:, _OUTER_LINES].min(axis=2) > LINE_SEAM).any(axis=1)
    return sparse | seamed, too_sparse | (lost.sum(axis=1) >= MAX_SEAMS)


def _flaws(lattices: Lattices, stocks: Stocks) -> Reals:
    """How much less regular each lattice is than a printed card."""
    missing = (~stocks.shown & lattices.seen[:, BESIDE].all(axis=1)).sum(axis=1)
    flaws: Reals = STRAIN_COST * lattices.strain + lattices.variety
    flaws += MISSING_GAP_COST * np.minimum(missing, 3) + stocks.split + stocks.gapless / 2
    return flaws
