"""A small network that moves a rough outline on to a card's cells, and says what lies on each.

`python -m vision.training.locator` trains it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.encoding import CELL, edges_of, folded, roots_of
from vision.finding.networks import chances, load_network
from vision.finding.outline import Floats
from vision.grid.arrays import Reals
from vision.grid.lattice import (
    CORNERS,
    PLACES,
    lattice_in,
    middle_of,
    pitch_of,
    posed,
    project,
    straighten,
)

TRAINED = Path(__file__).with_name("locator.onnx")
CROP, CROP_PITCH = 40, 9
"""Pixels across the network's input, and from cell to cell in it."""
MAP = CROP // CELL
"""Places across its output maps."""
CHANNELS = 3 * CELL**2
EDGE_GAIN, EDGE_SHARE = 12, 0.4
STOCKS = DARK, WHITE, GAPLESS = range(3)
"""What lies between a card's cells."""
USUAL_EDGE = 1.65
"""Pitches from a card's middle to its edge, with a border of the usual width."""
LOOKS = 3
"""The most times that a card is cut out afresh, each time more squarely."""
SETTLED = 0.5
"""Pitches. After a shorter move the cells were seen squarely enough, and one look will do."""
HIDDEN, MAYBE_HIDDEN = 0.23, 0.025
"""The chance that something lies on a cell, from which it counts as hidden, and is checked."""
REGULAR = 0.72
"""How plainly rows and columns must show, out of 1, for a closer look at what seems no card."""

_CELL_CORNERS = 1.5 * np.c_[CORNERS.real, CORNERS.imag]
_SPOTS = np.append(PLACES, 1.5 * CORNERS)
_TO_MAP = posed((MAP - 1) * (0.5 + 0.5j), CROP_PITCH * MAP / CROP)


@dataclass(frozen=True, eq=False)
class Located:
    """Nine cells in a picture. Arrays have a chance for each cell."""

    lattice: Reals
    doubt: float
    """The chance that this is no 3×3 card, plus the chance that the lattice is off its cells."""
    promising: bool
    """There may be a 3×3 card here or close by."""
    fill: float
    """A cell's side, in pitches."""
    stock: int
    hidden: Reals
    """A finger, another card or anything else lies on the cell."""
    logo: Reals
    """The cell is white, with something printed on it."""

    @cached_property
    def flaws(self) -> float:
        """Its doubt, and more for each hidden cell, since the top card of a stack has none."""
        return self.doubt + 0.1 * float(sum(self.hidden.tolist()))

    @cached_property
    def most_hidden(self) -> float:
        return float(max(self.hidden.tolist()))

    @cached_property
    def spots(self) -> list[complex]:
        """The pixels of its nine cells' middles, and then of their four outer corners."""
        return list(project(self.lattice, _SPOTS).tolist())

    @cached_property
    def pitch(self) -> float:
        return pitch_of(self.lattice)

    @cached_property
    def stretch(self) -> float:
        """How many times longer a square of it looks one way than the other."""
        first, second, third, fourth = self.spots[-4:]
        across, down = second - first + third - fourth, third - second + fourth - first
        even, odd = abs(across - 1j * down), abs(across + 1j * down)
        return (even + odd) / (abs(even - odd) + 1e-9)

    @cached_property
    def middle(self) -> complex:
        return middle_of(self.lattice)


def lattice_within(edge: Reals) -> Reals:
    """A first guess at the cells of the card whose outer edge has these corners."""
    return lattice_in(edge - 0.5, USUAL_EDGE)


def as_crops(crops: Picture) -> Floats:
    """The root of each level beside its crop's mean, which shows dark cells and bright alike."""
    planes = np.empty((2, len(crops), 3 * CELL, CELL, MAP, MAP), np.uint8)
    for number, roots in enumerate(map(roots_of, crops)):
        planes[0, number], planes[1, number] = folded(roots), folded(edges_of(roots, EDGE_GAIN))
    levels, edges = planes.reshape(2, len(crops), -1).astype(np.float32)
    levels /= levels.mean(axis=1, keepdims=True) + 8
    levels += edges * (EDGE_SHARE / 128) - (1 + EDGE_SHARE)
    return np.asarray(levels.reshape(-1, CHANNELS, MAP, MAP))


class Locator:
    def __init__(self) -> None:
        self._network = load_network(TRAINED)

    def locate(self, picture: Picture, guess: Reals) -> Located:
        """The top card near a guessed lattice, which may be a whole cell off."""
        return self.locate_all(picture, [guess])[0]

    def locate_all(
        self, picture: Picture, guesses: Sequence[Reals], looks: int = LOOKS
    ) -> list[Located]:
        """The same for each guess. The network is quicker with several crops at once."""
        seen = self._look(picture, guesses)
        moving = [one for one, moved in seen if moved >= SETTLED and one.promising and looks > 1]
        if not moving:
            return [one for one, _ in seen]
        again = self.locate_all(picture, [one.lattice for one in moving], looks - 1)
        better = dict(zip(moving, again, strict=True))
        return [better.get(one, one) for one, _ in seen]

    def _look(self, picture: Picture, guesses: Sequence[Reals]) -> list[tuple[Located, float]]:
        """With each answer, the pitches by which a corner has moved."""
        if not guesses:
            return []
        crops = np.array([straighten(picture, guess, CROP, CROP_PITCH) for guess in guesses])
        self._network.setInput(as_crops(crops))
        outputs = self._network.forward(["answers", "maps"])
        answers, maps = (np.asarray(each, np.float32) for each in outputs)
        corners = _CELL_CORNERS + answers[:, 1:9].reshape(-1, 4, 2)
        moves = np.array([lattice_in(each, 1.5) for each in corners])
        flags = chances(_at_cells(maps[:, :2], moves))
        rows = zip(answers.tolist(), chances(answers).tolist(), guesses @ moves, strict=True)
        seen = []
        for (raw, said, lattice), own, (hidden, logo) in zip(rows, maps, flags, strict=True):
            promising = said[0] > 0.5 or _regularity(own) > REGULAR
            doubt, fill, stock = 1 - said[0] + said[10], 0.8 + raw[9] / 4, raw[11:]
            found = Located(lattice, doubt, promising, fill, stock.index(max(stock)), hidden, logo)
            seen.append((found, max(map(abs, raw[1:9]))))
        return seen


def _at_cells(maps: Reals, moves: Reals) -> Floats:
    """Crop × map × cell. The crops' maps are read as one tall picture."""
    spots = project(_TO_MAP @ moves, PLACES)
    across = spots.real.clip(0, MAP - 1).astype(np.float32)
    down = (spots.imag.clip(0, MAP - 1) + MAP * np.arange(len(maps))[:, None]).astype(np.float32)
    tall = np.ascontiguousarray(maps.transpose(0, 2, 3, 1)).reshape(-1, MAP, maps.shape[1])
    return np.asarray(cv2.remap(tall, across, down, cv2.INTER_LINEAR), np.float32).swapaxes(1, 2)


def _regularity(maps: Reals) -> float:
    """The last four maps are waves across and down, which are strong only over cells."""
    return float(np.hypot(maps[4::2, 2:-2, 2:-2], maps[5::2, 2:-2, 2:-2]).mean(axis=(1, 2)).min())
