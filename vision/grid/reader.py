"""The reader for decks of 3×3 cards."""

import math
from itertools import combinations

import numpy as np

from vision.card import BACK, Card, Picture, Region
from vision.deck import Deck
from vision.grid.backs import Backs
from vision.grid.evidence import Sighting
from vision.grid.examples import colours_of
from vision.grid.lattice import CORNERS, TURNED, first_corner, project
from vision.grid.namer import Named, Namer
from vision.grid.naming import Naming
from vision.grid.network import Weights, trained
from vision.grid.palette import Palette, Swatches, usual_palette, widened
from vision.grid.search import search

SURE = 0.9
"""The chance of being right from which a reading is sure."""
MOST_STRAY = 0.6
"""The chance of a cell that is no colour of the deck's, beyond which a reading is unsure."""
ODD_CELL = "one of its cells is not a colour that I know"
LIKELY = 0.01
"""The chance from which another reading is offered."""
MAX_ALTERNATIVES = 3
REMEMBERED = 8
"""Sure cards whose colours tell the table's light to a search of one region."""
ALIKE = 0.09
"""The share by which two taught colours must differ in some channel to be told apart."""
NOISE_FLOOR = 40
"""Levels added first, since dark channels differ by large shares through noise alone."""


class GridReader:
    """Finds 3×3 cards and names their cells. `palette` and `network` replace the fitted ones."""

    def __init__(
        self, deck: Deck, palette: Palette | None = None, network: Weights | None = None
    ) -> None:
        usual = palette or usual_palette()
        faces = [example for example in deck.examples if example.shows != (BACK,)]
        words = dict.fromkeys(word for example in faces for word in example.shows)
        self._palette = widened(usual, [word for word in words if word not in usual.names])
        names = self._palette.names
        self._taught = [
            Swatches(colours_of(example), np.array([names.index(word) for word in example.shows]))
            for example in faces
        ]
        self._namer = Namer(self._palette, network or trained(), self._taught)
        self._backs = Backs(deck)
        self._table: list[tuple[complex, Swatches]] = []

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        """The top cards. A whole picture is read by itself; a region, with the last cards seen."""
        height, width = picture.shape[:2]
        left, top, right, bottom = np.clip(region or (0, 0, 1, 1), 0, 1) * ((width, height) * 2)
        origin = complex(int(left), int(top))
        part = picture[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]
        self._table = [
            (at, swatches)
            for at, swatches in self._table
            if region and not (left <= at.real <= right and top <= at.imag <= bottom)
        ]
        sightings = search(part) if part.size else []
        named = self._name(sightings, origin) if sightings else {}
        cards = [self._card(*pair, origin, (width, height)) for pair in named.items()]
        cards = self._backs.added_to(cards, picture, region)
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

    def _name(self, sightings: list[Sighting], origin: complex) -> dict[Sighting, Naming]:
        """Name the plain cards, then the others beside those that are sure so far."""
        named: dict[Sighting, Naming] = {}
        self._note(self._namer.plain(sightings), origin, named)
        waiting = [one for one in sightings if one not in named]
        while waiting:
            results = self._namer.weigh(waiting, [card for _, card in self._table])
            if not self._note(results, origin, named):
                break
            waiting = [one for one in waiting if not (one.doubt or _is_sure(named[one]))]
        return named

    def _note(
        self, results: dict[Sighting, Named], origin: complex, named: dict[Sighting, Naming]
    ) -> bool:
        """Add them to `named`, and the sure ones to the table. Whether any was sure."""
        named |= {one: naming for one, (naming, _) in results.items()}
        sure = [
            (one.middle + origin, Swatches(colours, np.array(naming.options[0])))
            for one, (naming, colours) in results.items()
            if _is_sure(naming) and not one.doubt
        ]
        self._table = (self._table + sure)[-REMEMBERED:]
        return bool(sure)

    def _card(
        self, sighting: Sighting, naming: Naming, origin: complex, size: tuple[int, int]
    ) -> Card:
        spots = project(sighting.to_picture, np.append(CORNERS * 1.5, 0)) + origin + (0.5 + 0.5j)
        first = first_corner(spots[:4])
        *corners, centre = [(z.real / size[0], z.imag / size[1]) for z in spots.tolist()]
        order = TURNED[first].tolist()
        shows, *others = [
            tuple(self._palette.names[option[cell]] for cell in order)
            for option, chance in zip(naming.options, naming.chances, strict=True)
            if chance >= LIKELY
        ]
        doubt = sighting.doubt
        if not (doubt or _is_sure(naming)):
            doubt = ODD_CELL if naming.stray > MOST_STRAY else _muddle(shows, others)
        return Card(
            shows,
            centre,
            not doubt,
            tuple(corners[first:] + corners[:first]),
            doubt,
            tuple(others[:MAX_ALTERNATIVES]) if doubt else (),
        )


def _is_sure(naming: Naming) -> bool:
    return naming.chances[0] >= SURE and naming.stray <= MOST_STRAY


def _muddle(shows: tuple[str, ...], others: list[tuple[str, ...]]) -> str:
    for other in others[:1]:
        for said, rival in zip(shows, other, strict=True):
            if said != rival:
                return f"the {said} could be {rival}"
    return "its colours are unclear"
