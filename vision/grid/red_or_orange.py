"""One deck's red is another's orange, so a card that shows just one of the two needs more care."""

from collections.abc import Sequence

import numpy as np

from vision.grid.arrays import Reals
from vision.grid.naming import Naming
from vision.grid.palette import features
from vision.grid.patch import Cells
from vision.labels import COLOURS

WARM = ORANGE, RED = [COLOURS.index("orange"), COLOURS.index("red")]
WARINESS = 1.25
"""Times the larger of the two opinions' doubts, since decks vary more than those that were seen."""
TWO_INKS = np.radians(7)
"""The difference in hue that light alone does not make across a table."""
RICH = 0.6
"""The saturation that a cell needs for its hue to be compared. Glare bends a paler one's."""


def _other(reading: Sequence[int]) -> tuple[int, ...]:
    """The reading with red for orange and orange for red."""
    return tuple(ORANGE + RED - label if label in WARM else label for label in reading)


def _is_lone(reading: Sequence[int]) -> bool:
    return (ORANGE in reading) != (RED in reading)


def chance_of_other(reading: Sequence[int], logs: Reals) -> float:
    """The network's chance that a card's warm cells are all the other colour."""
    others = [logs[cell, label] for cell, label in enumerate(_other(reading)) if label in WARM]
    return float(np.exp(min(others))) if others else 0.0


def warily(agreed: Naming, palettes: Naming, logs: Reals) -> Naming:
    """With no red or orange to go by, both opinions guess from the same few decks.

    Their agreement then proves little, so the more doubtful of them counts.
    """
    best = agreed.options[0]
    if not _is_lone(best):
        return agreed
    other, theirs = _other(best), dict(zip(palettes.options, palettes.chances, strict=True))
    doubt = min(WARINESS * max(theirs.get(other, 0), chance_of_other(best, logs)), 0.49)
    chances = dict(zip(agreed.options, agreed.chances, strict=True))
    both = chances[best] + chances.get(other, 0)
    chances[other] = max(chances.get(other, 0), both * doubt)
    chances[best] = both - chances[other]
    return Naming.ranked(chances, agreed.stray)


def by_contrast(cards: dict[Cells, Naming]) -> dict[Cells, Naming]:
    """Two cards that are each in doubt alone settle each other if they show two different inks."""
    hues = {}
    for card, naming in cards.items():
        best = naming.options[0]
        if _is_lone(best) and naming.options[1:2] == (_other(best),):
            warm = features(card.colours[np.isin(best, WARM)], len(COLOURS))[0][:, RED]
            _, hue, saturation = np.median(warm, axis=0)
            if saturation > RICH:
                hues[card] = hue
    if not hues or max(hues.values()) - min(hues.values()) < TWO_INKS:
        return {}
    settled = {}
    for choose, label in ((max, ORANGE), (min, RED)):
        card = choose(hues, key=hues.__getitem__)
        naming = cards[card]
        reading = next(option for option in naming.options if label in option)
        settled[card] = Naming((reading,), (sum(naming.chances[:2]),), naming.stray)
    return settled
