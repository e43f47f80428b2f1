"""Drawn pictures of single-label cards with their right answers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from statistics import median

import cv2
import numpy as np

from companion.demo import Conditions, DrawnTable, Piece
from companion.testing.designs import Design
from companion.testing.shots import Shot, taught_from
from vision.card import BACK, Point
from vision.deck import Deck
from vision.deck_file import load_deck
from vision.finding import Outline
from vision.finding.networks import LEAST_IN_VIEW


def laid_out(design: Design, labels: Sequence[str], conditions: Conditions, seed: int) -> Shot:
    """Cards in loose rows, each turned at random."""
    rng, table = Random(seed), DrawnTable(conditions, seed)
    rows = 2 if len(labels) <= 8 else 3
    columns = math.ceil(len(labels) / rows)
    width = rng.uniform(0.06, 0.1) if rows == 2 else 0.062
    cards = []
    for place, label in enumerate(labels):
        x = 0.5 + (place % columns - (columns - 1) / 2) * min(0.19, 0.62 / columns)
        y = 0.5 + (place // columns - (rows - 1) / 2) * (0.36 if rows == 2 else 0.24)
        centre = (x + rng.uniform(-0.01, 0.01), y + rng.uniform(-0.015, 0.015))
        piece = table.put(design.draw(label, rng), centre, width, rng.uniform(0, 360))
        cards.append((label, table.locate(piece)))
    return Shot(f"{seed} {conditions}", table.frame(), cards, 0.4 * width)


def piled(design: Design, conditions: Conditions, seed: int) -> Shot:
    """Fifteen untidy piles of small cards. Only the top card of each counts."""
    places = [(0.24 + 0.13 * (place % 5), 0.25 + 0.25 * (place // 5)) for place in range(15)]
    return _piles(design, conditions, seed, places, (0.055, 0.07), untidy=1)


def heaped(design: Design, conditions: Conditions, seed: int) -> Shot:
    """Six discard piles, twice as untidy."""
    places = [(x, y) for y in (0.3, 0.7) for x in (0.28, 0.5, 0.72)]
    return _piles(design, conditions, seed, places, (0.06, 0.09), untidy=2)


def _piles(
    design: Design,
    conditions: Conditions,
    seed: int,
    places: list[Point],
    widths: tuple[float, float],
    untidy: float,
) -> Shot:
    rng, table = Random(seed), DrawnTable(conditions, seed)
    width, cards = rng.uniform(*widths), []
    for x, y in places:
        angle, stray = rng.uniform(0, 360), untidy * width
        for label in rng.choices(design.labels, k=rng.randint(2, 4)):
            centre = (x + rng.gauss(0, 0.06 * stray), y + rng.gauss(0, 0.1 * stray))
            piece = table.put(design.draw(label, rng), centre, width, angle + rng.gauss(0, 9))
        cards.append((label, table.locate(piece)))
    return Shot(f"{seed} {conditions}", table.frame(), cards, 0.4 * width)


def tossed(design: Design, conditions: Conditions, seed: int) -> Shot:
    """Six heaps of 3 to 10 cards, any way round. One beneath counts neither way if it shows."""
    rng, table = Random(seed), DrawnTable(conditions, seed)
    width, cards, beneath, seen = rng.uniform(0.06, 0.09), [], [], []
    for y, x in product((0.28, 0.72), (0.25, 0.5, 0.75)):
        heap = []
        for label in rng.choices(design.labels, k=rng.randint(3, 10)):
            centre = (rng.gauss(x, 0.22 * width), rng.gauss(y, 0.39 * width))
            heap.append(table.put(design.draw(label, rng), centre, width, rng.uniform(0, 360)))
        cards.append((label, table.locate(heap[-1])))
        beneath += [table.locate(one) for one in heap[:-1] if _in_view(table, one) > LEAST_IN_VIEW]
        seen.append(Outline(np.multiply(table.corners(heap[-1]), table.size, dtype=np.float32)))
    # As in a real photo's record, the radius is half the width that the camera sees.
    radius = median(one.width for one in seen) / 2 / table.size[0]
    return Shot(f"{seed} {conditions}", table.frame(), cards, radius, beneath)


def _in_view(table: DrawnTable, piece: Piece) -> float:
    above = table.pieces[table.pieces.index(piece) :]
    own, *others = (np.multiply(table.corners(one), table.size).astype(np.int32) for one in above)
    shown = cv2.fillConvexPoly(np.zeros(table.size[::-1], np.uint8), own, 1)
    for other in others:
        cv2.fillConvexPoly(shown, other, 0)
    return float(shown.sum() / cv2.contourArea(own))


def crowded(design: Design, conditions: Conditions, seed: int) -> Shot:
    """Two rows of cards that touch, or cover up to a fifth of their neighbours."""
    rng, table = Random(seed), DrawnTable(conditions, seed)
    width, cards = rng.uniform(0.07, 0.1), []
    for y in (0.33, 0.67):
        pitch, untidy = rng.choice([(1.0, 0), (1.03, 3), (0.92, 6)])
        for place, label in enumerate(rng.choices(design.labels, k=4)):
            centre = (0.5 + (place - 1.5) * pitch * width, y + rng.gauss(0, 0.002 * untidy))
            piece = table.put(design.draw(label, rng), centre, width, rng.gauss(0, untidy))
            cards.append((label, table.locate(piece)))
    return Shot(f"{seed} {conditions}", table.frame(), cards, 0.4 * width)


def board(design: Design, conditions: Conditions, seed: int) -> Shot:
    """A 5×5 square of 60-pixel tiles with small gaps, half of them face down."""
    rng, table = Random(seed), DrawnTable(conditions, seed)
    pitch, cards = rng.uniform(62, 68), []
    for row, column in np.ndindex(5, 5):
        if (row, column) != (2, 2):
            label = rng.choice([BACK, rng.choice(design.labels)])
            centre = (0.5 + (column - 2) * pitch / 1280, 0.5 + (row - 2) * pitch / 720)
            piece = table.put(design.draw(label, rng), centre, 60 / 1280, rng.gauss(0, 2))
            cards.append((label, table.locate(piece)))
    return Shot(f"{seed} {conditions}", table.frame(), cards, 0.018)


def gapped(design: Design, conditions: Conditions, seed: int) -> Shot:
    """Three close rows of square cards, of which a third have been taken."""
    rng, table = Random(seed), DrawnTable(conditions, seed)
    width, cards = rng.uniform(0.055, 0.08), []
    pitch = width * rng.uniform(1.05, 1.35)
    for row, column in np.ndindex(3, 6):
        x = 0.5 + (column - 2.5) * pitch + rng.gauss(0, 0.002)
        y = 0.5 + (row - 1) * pitch * 16 / 9 + rng.gauss(0, 0.003)
        if rng.random() >= 0.35:
            label = rng.choice(design.labels)
            piece = table.put(design.draw(label, rng), (x, y), width, rng.gauss(0, 3))
            cards.append((label, table.locate(piece)))
    return Shot(f"{seed} {conditions}", table.frame(), cards, 0.4 * width)


def hard_shot(design: Design, layout: str, number: int) -> Shot:
    rng = Random(f"table {number}")
    conditions = Conditions.hard(rng)
    if layout == "rows":
        return laid_out(design, rng.choices(design.labels, k=6), conditions, number)
    layouts = {
        "piles": piled,
        "heaps": heaped,
        "tossed": tossed,
        "crowded": crowded,
        "board": board,
    }
    return layouts[layout](design, conditions, number)


def hard_shots(design: Design, layout: str, count: int, seed: int = 0) -> Iterator[Shot]:
    return (hard_shot(design, layout, 1000 * seed + number) for number in range(count))


def deck_for(design: Design, seed: int = 0) -> Deck:
    """The design's built-in deck, or one taught from one picture of a hard table without glare."""
    if design.builtin:
        return load_deck(design.builtin)
    conditions = replace(Conditions.hard(Random(f"lesson {seed}")), glare=0)
    return taught_from([laid_out(design, design.labels, conditions, seed)])
