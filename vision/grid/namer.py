"""Naming cards by two opinions: the network's, and where it hesitates the palette's too."""

from collections.abc import Sequence

import numpy as np

from vision.grid.arrays import Reals
from vision.grid.naming import Naming, name_cells
from vision.grid.network import STRAY, Clues, ColourNetwork, typical
from vision.grid.palette import Palette, Swatches, learn
from vision.grid.patch import Cells
from vision.grid.red_or_orange import WARM, chance_of_other, warily
from vision.labels import CELLS, COLOURS

PLAIN = 0.995
"""The network's chance from which no second opinion is sought."""
PALETTE_SAY, NETWORK_SAY = 0.5, 0.65
"""The power of each one's chances. They sum to over one, as the two err on different cards."""
UNTHOUGHT = 0.002
"""The palette's chance for a reading that it did not think of."""
STRAY_LEAN = (-2.0, 1.5)
"""Nats for a cell's being a finger or the table, as the locator goes from sure to torn."""
RUNNERS_UP = 3
"""How many of the network's next choices are weighed."""
PLAINLY_NOT = 0.001
"""Its chance that a lone red is orange, or the reverse, below which none is sought either."""


class Namer:
    def __init__(
        self, palette: Palette, network: ColourNetwork, taught: Sequence[Swatches]
    ) -> None:
        self._palette, self._network = palette, network
        self._belief = learn(palette, palette.prior, taught)
        self._taught = typical(taught)
        self._usual_colours = len(palette.names) == len(COLOURS)

    def plain(self, cards: Sequence[Cells]) -> dict[Cells, Naming]:
        """Those that the network can name with no help from the other cards."""
        if not self._usual_colours:
            return {}
        return _plain(cards, self._ask_network(cards, []), self._knows_warm([]))

    def weigh(self, cards: Sequence[Cells], table: Sequence[Swatches]) -> dict[Cells, Naming]:
        """Name every card, beside the others on its table."""
        if not self._usual_colours:
            return dict(zip(cards, self._ask_palette(cards, table), strict=True))
        logs, settled = self._ask_network(cards, table), self._knows_warm(table)
        named = _plain(cards, logs, settled)
        rest = {card: own for card, own in zip(cards, logs, strict=True) if card not in named}
        opinions = self._ask_palette(list(rest), table) if rest else []
        for (card, own), naming in zip(rest.items(), opinions, strict=True):
            agreed = _agreed(naming, own)
            named[card] = agreed if settled else warily(agreed, naming, own)
        return named

    def _knows_warm(self, table: Sequence[Swatches]) -> bool:
        """Whether this deck's red or orange has been taught, or seen for certain."""
        return bool(self._taught[WARM].any()) or any({*WARM} & {*card.labels} for card in table)

    def _ask_palette(self, cards: Sequence[Cells], table: Sequence[Swatches]) -> list[Naming]:
        colours, sheen = np.array([c.colours for c in cards]), np.array([c.sheen for c in cards])
        return name_cells(self._palette, learn(self._palette, self._belief, table), colours, sheen)

    def _ask_network(self, cards: Sequence[Cells], table: Sequence[Swatches]) -> Reals:
        known = np.stack([self._taught, typical(table)], axis=1)
        clues = Clues(
            np.array([card.colours for card in cards]),
            np.array([card.sheen for card in cards]),
            np.array([card.floors for card in cards]),
            np.array([card.white_stock for card in cards]),
            np.broadcast_to(known, (len(cards), *known.shape)),
        )
        logs = self._network.log_chances(clues)
        logs[..., STRAY] += np.interp([card.hidden for card in cards], (0, 0.5), STRAY_LEAN)
        return logs - np.logaddexp.reduce(logs, axis=2, keepdims=True)


def _plain(cards: Sequence[Cells], logs: Reals, settled: bool) -> dict[Cells, Naming]:
    readings, chances = logs.argmax(axis=2).tolist(), np.exp(logs.max(axis=2).sum(axis=1)).tolist()
    plain = [
        row for row, chance in enumerate(chances) if chance >= PLAIN and STRAY not in readings[row]
    ]
    settled = settled or any({*WARM} <= {*readings[row]} for row in plain)
    return {
        cards[row]: Naming((tuple(readings[row]),), (chances[row],))
        for row in plain
        if settled or chance_of_other(readings[row], logs[row]) < PLAINLY_NOT
    }


def _agreed(naming: Naming, logs: Reals) -> Naming:
    stray, logs = float(np.exp(logs[:, STRAY].max())), logs[:, :STRAY]
    chances = dict(zip(naming.options, naming.chances, strict=True))
    options = list(dict.fromkeys([*_choices(logs), *naming.options]))
    scores = PALETTE_SAY * np.log([chances.get(option, 0) + UNTHOUGHT for option in options])
    scores -= NETWORK_SAY * _regrets(logs, np.array(options))
    weights = np.exp(scores - scores.max())
    shares = (weights / weights.sum()).tolist()
    return Naming.ranked(dict(zip(options, shares, strict=True)), stray)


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
