"""The reader for decks of 3×3 cards."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from vision.card import BACK, COVERED, Card, Picture, Region
from vision.deck import Deck
from vision.deck_file import all_examples
from vision.grid import lamp
from vision.grid.arrays import Reals
from vision.grid.examples import swatches_of
from vision.grid.lattice import TURNED, first_corner
from vision.grid.locator import MAYBE_HIDDEN
from vision.grid.namer import Namer
from vision.grid.naming import Naming
from vision.grid.network import ColourNetwork, Weights
from vision.grid.palette import Palette, Swatches
from vision.grid.patch import Cells, measure
from vision.grid.red_or_orange import by_contrast
from vision.grid.search import Grid, Search
from vision.labels import CELLS, COLOURS

SURE = 0.9
"""The chance of being right from which a reading is sure."""
MOST_STRAY = 0.6
"""The chance of a cell that is no colour of the deck's, beyond which a reading is unsure."""
ODD_CELL = "one of its cells is not a colour that I know"
LOGO = "one of its cells may be white, with a logo on it"
MAYBE_A_LOGO = 0.2
"""The chance of a logo from which a cell is sure only as white, lest its ink be read."""
WHITE = COLOURS.index("white")
LIKELY = 0.01
"""The chance from which another reading is offered."""
MAX_ALTERNATIVES = 3
REMEMBERED = 8
"""Sure cards whose colours tell the deck's inks and the light to a search of one region."""
SAME_LAMP = 0.12
"""The share by which the picture's usual colour may change before they are forgotten."""
ALIKE = 0.09
"""The share by which two taught colours must differ in some channel to be told apart."""
NOISE_FLOOR = 40
"""Levels added first, since dark channels differ by large shares through noise alone."""


class GridReader:
    """Finds 3×3 cards and names their cells. `palette` and `network` replace the fitted ones."""

    def __init__(
        self, deck: Deck, palette: Palette | None = None, network: Weights | None = None
    ) -> None:
        examples = all_examples(deck)
        faces = [example for example in examples if example.shows != (BACK,)]
        faces, self._taught_gains = lamp.balanced(faces)
        self._palette, self._taught = swatches_of(faces, palette)
        self._namer = Namer(self._palette, ColourNetwork(network), self._taught)
        self._search = Search([example for example in examples if example.shows == (BACK,)])
        self.finder = self._search.finder
        self._table: list[tuple[complex, Swatches]] = []
        self._light, self._gains = np.zeros(3), self._taught_gains

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        """The top cards. A whole picture is read by itself; a region, with the last cards seen."""
        height, width = picture.shape[:2]
        grids, cards = self._search.find(picture, region)
        light = np.log(np.median(picture[::32, ::32], axis=(0, 1)) + NOISE_FLOOR)
        if region is None or abs(light - self._light).max() > SAME_LAMP:
            self._table, self._light, self._gains = [], light, self._taught_gains
        # Cards that have gone still show the deck's inks, but none may vouch for itself.
        self._table = [
            (at, swatches)
            for at, swatches in self._table
            if all(abs(one.place.middle - at) > one.place.pitch for one in grids)
        ]
        if grids:
            before, named = self._table, self._name_in_balance(picture, grids)
            if self._rebalance(before, named):
                named = self._name_in_balance(picture, grids)
            cards += [self._card(*pair, (width, height)) for pair in named.items()]
        return sorted(cards, key=lambda card: card.centre[::-1])

    def confusable(self) -> list[tuple[str, str]]:
        """Pairs of taught colours that lie closer than the cells of one colour do."""
        if not self._taught:
            return []
        logs = np.log(np.concatenate([card.colours for card in self._taught]) + NOISE_FLOOR)
        labels = np.concatenate([card.labels for card in self._taught])
        usual = {label: np.median(logs[labels == label], axis=0) for label in set(labels.tolist())}
        return [
            (self._palette.names[first], self._palette.names[second])
            for first, second in combinations(sorted(usual), 2)
            if np.abs(usual[first] - usual[second]).max() < ALIKE
        ]

    def _name_in_balance(self, picture: Picture, grids: list[Grid]) -> dict[Grid, Naming]:
        if self._gains is not lamp.NO_GAINS:
            cells = measure(picture, [grid.place for grid in grids], self._gains)
            grids = [replace(grid, cells=own) for grid, own in zip(grids, cells, strict=True)]
        named = self._name({grid.cells: grid for grid in grids})
        return {grid: named[grid.cells] for grid in grids}

    def _rebalance(self, table: list[tuple[complex, Swatches]], named: dict[Grid, Naming]) -> bool:
        """Whether the white cells call for other gains. If so, the table goes back to `table`."""
        known = (card.colours[card.labels == WHITE] for _, card in table)
        whites = np.concatenate([*known, *(_plainly_white(*pair) for pair in named.items())])
        gains = lamp.gains_for(whites / self._gains, self._gains)
        if gains is self._gains:
            return False
        change, self._gains = gains / self._gains, gains
        self._table = [(at, Swatches(card.colours * change, card.labels)) for at, card in table]
        return True

    def _name(self, grids: dict[Cells, Grid]) -> dict[Cells, Naming]:
        """Name the plain cards, then the others beside those that are sure so far."""
        named: dict[Cells, Naming] = {}

        def note(results: dict[Cells, Naming]) -> bool:
            """Keep them, and add the sure ones to the table. Whether any was sure."""
            named.update(results)
            sure = [
                (grids[one].place.middle, Swatches(one.colours, np.array(naming.options[0])))
                for one, naming in results.items()
                if _is_sure(naming) and not grids[one].doubt
            ]
            self._table = (self._table + sure)[-REMEMBERED:]
            return bool(sure)

        note(self._namer.plain(list(grids)))
        waiting = [one for one in grids if one not in named]
        while waiting:
            table = [card for _, card in self._table]
            results = self._namer.weigh(waiting, table)
            clear = {one: result for one, result in results.items() if not grids[one].doubt}
            if not (note(results) or note(by_contrast(clear))):
                break
            waiting = [one for one in clear if not _is_sure(named[one])]
        return named

    def _card(self, grid: Grid, naming: Naming, size: tuple[int, int]) -> Card:
        spots = [spot + (0.5 + 0.5j) for spot in (*grid.place.spots[CELLS:], grid.place.middle)]
        first = first_corner(spots[:4])
        *corners, centre = [(z.real / size[0], z.imag / size[1]) for z in spots]
        order = TURNED[first].tolist()
        shows, *others = [
            tuple(self._palette.names[option[cell]] for cell in order)
            for option, chance in zip(naming.options, naming.chances, strict=True)
            if chance >= LIKELY
        ]
        doubt = grid.doubt
        logos = zip(naming.options[0], grid.cells.logo.tolist(), strict=True)
        if not doubt and any(logo > MAYBE_A_LOGO and label != WHITE for label, logo in logos):
            doubt = LOGO
        if not doubt and naming.stray > MOST_STRAY:
            doubt = COVERED if grid.place.most_hidden > MAYBE_HIDDEN else ODD_CELL
        if not (doubt or _is_sure(naming)):
            doubt = _muddle(shows, others)
        return Card(
            shows,
            centre,
            not doubt,
            tuple(corners[first:] + corners[:first]),
            doubt,
            tuple(others[:MAX_ALTERNATIVES]) if doubt else (),
            doubt == COVERED,
        )


def _is_sure(naming: Naming) -> bool:
    return naming.chances[0] >= SURE and naming.stray <= MOST_STRAY


def _plainly_white(grid: Grid, naming: Naming) -> Reals:
    """A finger or a dazzled red that set the gains would then look white for certain."""
    likely = np.array(naming.options)[np.array(naming.chances) >= LIKELY]
    clear = not grid.doubt and naming.stray <= MOST_STRAY
    return np.asarray(grid.cells.colours[(likely == WHITE).all(axis=0) & clear])


def _muddle(shows: tuple[str, ...], others: list[tuple[str, ...]]) -> str:
    for other in others[:1]:
        for said, rival in zip(shows, other, strict=True):
            if said != rival:
                return f"the {said} could be {rival}"
    return "its colours are unclear"
