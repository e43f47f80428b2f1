"""Outlines for shapes that are only partly a card's: bitten by a thumb, or run into a cloth."""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces import quads
from vision.faces.outlines import SHORTEST_SIDE, distinct
from vision.faces.quads import Floats

MOST_SHAPES = 40
"""The largest are tried, so that a busy cloth cannot slow the search without limit."""
STRAIGHT = 0.025
"""How far a side may wander and still be one line, as a share of its shape's size."""
MOST_LEAN = math.radians(22)
"""How far from square to the longest side another side may be."""
LEAST_STRAIGHT = 0.5
"""The share of the outline that its four longest sides must make up."""

Side = tuple[complex, complex]
"""Its start, and the step to its end."""


def ragged_quads(shapes: Sequence[MatLike]) -> Floats:
    """For each shape, the outline through its longest side in each of four directions."""
    found = []
    for shape in sorted(shapes, key=cv2.contourArea, reverse=True)[:MOST_SHAPES]:
        size = math.sqrt(cv2.contourArea(shape))
        sides = _four_sides(shape, size) if size > 1.5 * SHORTEST_SIDE else []
        if len(sides) == 4:
            corners = [_meeting(sides[index - 1], sides[index]) for index in range(4)]
            outline = sum(abs(corners[index - 1] - corners[index]) for index in range(4))
            if sum(abs(step) for _, step in sides) > LEAST_STRAIGHT * outline:
                found.append(np.array([(at.real, at.imag) for at in corners], np.float32))
    guesses = quads.stack(found)
    return distinct(guesses[quads.card_shaped(guesses, SHORTEST_SIDE)])


def _four_sides(shape: MatLike, size: float) -> list[Side]:
    polygon = cv2.approxPolyDP(shape, max(1.5, STRAIGHT * size), True)
    points = [complex(x, y) for x, y in polygon.reshape(-1, 2).tolist()]
    steps = [
        (start, end - start) for start, end in zip(points, points[1:] + points[:1], strict=True)
    ]
    steps.sort(key=lambda side: -abs(side[1]))
    longest: dict[int, Side] = {}
    for start, step in steps:
        turn = cmath.phase(step * steps[0][1].conjugate())
        quarter = round(turn / (math.pi / 2))
        if step and abs(turn - quarter * math.pi / 2) < MOST_LEAN:
            longest.setdefault(quarter % 4, (start, step))
    return [longest[quarter] for quarter in sorted(longest)]


def _meeting(a: Side, b: Side) -> complex:
    (start, step), (other, other_step) = a, b
    along = ((other - start).conjugate() * other_step).imag / (step.conjugate() * other_step).imag
    return start + along * step
