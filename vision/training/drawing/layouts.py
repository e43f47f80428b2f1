"""Where cards lie: apart, in rows, in piles, fanned out and in heaps."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vision.finding.outline import Floats
from vision.training.drawing.dice import Dice

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)], np.float32)


@dataclass(frozen=True)
class Spot:
    x: float
    y: float
    angle: float

    def corners(self, width: float, height: float) -> Floats:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        turn = np.array([(cos, sin), (-sin, cos)])
        return np.asarray(SQUARE * (width, height) @ turn + (self.x, self.y), np.float32)


Layout = Callable[[Dice, int, float, float], list[Spot]]


def layout(dice: Dice, side: int, width: float, height: float) -> list[Spot]:
    """The cards' places from the lowest to the top, on a table `side` pixels square."""
    kind = dice.random()
    if kind < 0.03:
        return []
    tops = _rows(dice, side, width, height) if kind < 0.45 else _scattered(dice, side, height)
    piled, spots = dice.choice((0, 0, 0, 0, 0.3, 1) if kind < 0.45 else (0, 0, 0.3, 1)), []
    for top in tops:
        if dice.chance(piled):
            slip, twist = width * dice.ratio(0.015, 0.3), dice.ratio(0.02, 0.7)
            spots += [
                Spot(dice.gauss(top.x, slip), dice.gauss(top.y, slip), dice.gauss(top.angle, twist))
                for _ in range(dice.randint(1, 3))
            ]
        spots.append(top)
    return spots


def heaps(dice: Dice, side: int, width: float, height: float) -> list[Spot]:
    """Piles whose cards were tossed, and lie any way round."""
    spots = []
    for at in _scattered(dice, side, 1.6 * height):
        slip, twist = width * dice.uniform(0.08, 0.4), dice.choice((0.2, 0.5, 3, 3, 3))
        spots += [
            Spot(dice.gauss(at.x, slip), dice.gauss(at.y, slip), dice.gauss(at.angle, twist))
            for _ in range(dice.randint(2, 9))
        ]
    return spots


def _rows(dice: Dice, side: int, width: float, height: float) -> list[Spot]:
    gaps = (0, 0, 0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6)
    gap = dice.choice(gaps)
    across = width * (1 + (gap if dice.chance(0.8) else -dice.uniform(0.03, 0.45)))
    down = height + width * (gap if dice.chance(0.6) else dice.choice(gaps))
    untidy, filled = dice.choice((0.003, 0.015, 0.03, 0.08)), dice.choice((1, 1, 0.85, 0.6))
    filled = filled if gap else 1
    columns = dice.randint(2, max(2, int(side / across) + 1))
    rows = dice.randint(1, int(side / down) + 1)
    left, top = (
        dice.gauss(side - (count - 1) * pitch, 50) / 2
        for count, pitch in ((columns, across), (rows, down))
    )
    return [
        Spot(
            dice.gauss(left + column * across, untidy * width / 2),
            dice.gauss(top + row * down, untidy * width / 2),
            dice.gauss(0, untidy),
        )
        for row, column in np.ndindex(rows, columns)
        if dice.chance(filled)
    ]


def runs(dice: Dice, side: int, width: float, height: float) -> list[Spot]:
    """Tiles pushed together side by side, a few at a time."""
    spots, y, slack = [], dice.uniform(0, height), dice.choice((0, 0, 0.02, 0.06))
    while y < side:
        x = dice.uniform(-width, 2 * width)
        while x < side:
            angle, count = dice.gauss(0, 0.05), dice.randint(2, 6)
            for place in range(count):
                x += width * (0.98 + dice.uniform(0, slack))
                down = y + angle * width * (place - count / 2) + dice.gauss(0, 0.5 * slack * width)
                spots.append(Spot(x, down, dice.gauss(angle, slack / 3)))
            x += width * dice.uniform(0.3, 1.5)
        y += height * dice.uniform(1.15, 1.7)
    return spots


def board(dice: Dice, side: int, width: float, height: float) -> list[Spot]:
    """A block of tiles, with a little of the table showing between them."""
    gap, untidy = width * dice.uniform(0.05, 0.3), dice.choice((0, 0.01, 0.03))
    columns, rows = dice.randint(3, 6), dice.randint(3, 6)
    left, top = (dice.uniform(-width, side / 3) for _ in "xy")
    return [
        Spot(left + column * (width + gap), top + row * (height + gap), dice.gauss(0, untidy))
        for row, column in np.ndindex(rows, columns)
        if dice.chance(0.95)
    ]


def _scattered(dice: Dice, side: int, height: float) -> list[Spot]:
    apart = height * dice.choice((0.5, 0.8, 1, 1.2, 1.4))
    spots: list[Spot] = []
    for _ in range(dice.choice((2, 8, 14, 20))):
        x, y = (dice.uniform(0.05, 0.95) * side for _ in "xy")
        if all(math.hypot(x - other.x, y - other.y) > apart for other in spots):
            spots.append(Spot(x, y, dice.uniform(0, math.tau)))
    return spots
