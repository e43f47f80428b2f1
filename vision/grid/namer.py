"""Naming cards by two opinions: the network's, and where it hesitates the palette's too."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.grid.arrays import Reals
from vision.grid.evidence import Sighting
from vision.grid.naming import Naming
from vision.grid.network import STRAY, Clues, Weights, log_chances, typical
from vision.grid.palette import Palette, Swatches, learn
from vision.grid.veils import name_cards
from vision.labels import CELLS, COLOURS

PLAIN = 0.995
"""The network's chance from which no second opinion is sought."""
PALETTE_SAY, NETWORK_SAY = 0.5, 0.65
"""The power of each one's chances. They sum to over one, as the two err on different cards."""
UNTHOUGHT = 0.002
"""The palette's chance for a reading that it did not think of."""
STRAY_LEAN = (-2.0, 1.5)
"""Nats for a cell's being a finger or the table, if its outline was found and if it was not."""
RUNNERS_UP = 3
"""How many of the network's next choices are weighed."""

Named = tuple[Naming, Reals]
"""A card's naming, and its colours with any veil of glare taken off."""


class Namer:
    def __init__(self, palette: Palette, weights: Weights, taught: Sequence[Swatches]) -> None:
        self._palette, self._weights = palette, weights
        self._belief = learn(palette, palette.prior, taught)
        self._taught = typical(taught)
        self._usual_colours = len(palette.names) == len(COLOURS)

    def plain(self, cards: Sequence[Sighting]) -> dict[Sighting, Named]:
        """Those that the network can name with no help from the other cards."""
        return _plain(cards, self._ask_network(cards, [])) if self._usual_colours else {}

    def weigh(self, cards: Sequence[Sighting], table: Sequence[Swatches]) -> dict[Sighting, Named]:
        """Name every card, beside the others on its table."""
        if not self._usual_colours:
            return dict(zip(cards, self._ask_palette(cards, table), strict=True))
        logs = self._ask_network(cards, table)
        named = _plain(cards, logs)
        rest = {card: own for card, own in zip(cards, logs, strict=True) if card not in named}
        opinions = self._ask_palette(list(rest), table) if rest else []
        for (card, own), (naming, colours) in zip(rest.items(), opinions, strict=True):
            named[card] = _agreed(naming, own), colours
        return named

    def _ask_palette(self, cards: Sequence[Sighting], table: Sequence[Swatches]) -> list[Named]:
        return name_cards(self._palette, learn(self._palette, self._belief, table), cards)

    def _ask_network(self, cards: Sequence[Sighting], table: Sequence[Swatches]) -> Reals:
        known = np.stack([self._taught, typical(table)], axis=1)
        clues = Clues(
            np.array([card.colours for card in cards]),
            np.array([card.sheen for card in cards]),
            np.array([card.floors for card in cards]),
            np.array([(0, 0, 0) if c.white_stock is None else c.white_stock for c in cards]),
            np.broadcast_to(known, (len(cards), *known.shape)),
        )
        logs = log_chances(self._weights, clues)
        logs[..., STRAY] += np.where([card.outlined for card in cards], *STRAY_LEAN)
        return logs - np.logaddexp.reduce(logs, axis=2, keepdims=True)


def _plain(cards: Sequence[Sighting], logs: Reals) -> dict[Sighting, Named]:
    readings, chances = logs.argmax(axis=2).tolist(), np.exp(logs.max(axis=2).sum(axis=1)).tolist()
    return {
        card: (Naming((tuple(reading),), (chance,), 0), card.colours)
        for card, reading, chance in zip(cards, readings, chances, strict=True)
        if chance >= PLAIN and STRAY not in reading
    }


def _agreed(naming: Naming, logs: Reals) -> Naming:
    stray, logs = float(np.exp(logs[:, STRAY].max())), logs[:, :STRAY]
    chances = dict(zip(naming.options, naming.chances, strict=True))
    options = list(dict.fromkeys([*_choices(logs), *naming.options]))
    scores = PALETTE_SAY * np.log([chances.get(option, 0) + UNTHOUGHT for option in options])
    scores -= NETWORK_SAY * _regrets(logs, np.array(options))
    weights = np.exp(scores - scores.max())
    shares = (weights / weights.sum()).tolist()
    ranked = Naming.ranked(dict(zip(options, shares, strict=True)), naming.evidence)
    return replace(ranked, stray=stray)


def _choices(logs: Reals) -> list[tuple[int, ...]]:
    """The network's best reading, and those with a doubtful cell and its like renamed."""
    best, second = np.argsort(-logs, axis=1)[:, :2].T
    lead = logs[range(CELLS), best] - logs[range(CELLS), second]
    readings = [best]
    for cell in np.argsort(lead)[:RUNNERS_UP]:
        like = (best == best[cell]) & (second == second[cell]) & (np.abs(lead - lead[cell]) < 1)
        readings.append(np.where(like, second, best))
    return [tuple(reading.tolist()) for reading in readings]


def _regrets(logs: Reals, options: Reals) -> Reals:
    """Nats by which the network prefers its own reading. Cells that change alike count once."""
    lost = logs.max(axis=1) - logs[range(CELLS), options]
    change = logs.argmax(axis=1) * len(COLOURS) + options
    regrets: Reals = (lost / (change[:, :, None] == change[:, None]).sum(axis=2)).sum(axis=1)
    return regrets
