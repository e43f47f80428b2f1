"""Knowing a mat with a few cards on it, which is just like a large card with a few marks."""

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.lengths import NOISE_FLOOR, PLAIN_SCORE
from vision.finding.outline import Accept, Outline, straighten
from vision.finding.overlaps import best_apart, clash

MANY, SUITED = 5, 0.25
"""So many things that suit a deck so well are its cards, if only face down, and not one's marks."""
SMALLEST = 1 / 4
"""Of the picture's short side. Anything narrower is more likely a back with a label on it."""
LEAST_EDGES, FAINT_PRINT = 0.8, 0.5
"""A card on a mat shows this share of its edges, and has more than this `print_in`."""
PALER = 1.15
"""Times that a card is paler than its mat. A boxy mark on a card is seldom paler than the stock."""
STEP, MOST_PRINT = 0.25, 0.05
"""The change of level that shows print, and the share of a bare mat that may show it."""
_SIZE = (32, 32)


def may_lie_on(picture: Picture, card: Outline, mat: Outline) -> bool:
    """Whether it is plainly a printed card, and small enough."""
    plain = card.score > PLAIN_SCORE and card.edges > LEAST_EDGES
    return plain and _is_small_on(card, mat) and card.print_in(picture) > FAINT_PRINT


def is_a_mat(
    picture: Picture, mat: Outline, outlines: list[Outline], accept: Accept | None
) -> bool:
    """Whether cards lie within it, as on a mat or in a square of piles."""
    if mat.width < SMALLEST * min(picture.shape[:2]):
        return False
    near = [one for one in outlines if _is_small_on(one, mat)]
    suited = [one for one in near if accept and one.score > PLAIN_SCORE and accept(one) > SUITED]
    if len(best_apart(suited, clash)) >= MANY:
        return True
    # A panel that is printed on a card reaches nearly to its side.
    within = (one for one in near if all(map(mat.holds, one.posed(one.spot, 1.15, 0).corners)))
    cards = [one for one in within if may_lie_on(picture, one, mat)]
    return bool(cards) and _bears(picture, mat, cards, near)


def _is_small_on(card: Outline, mat: Outline) -> bool:
    return 2 * card.width < mat.width and mat.holds(card.centre)


def _bears(picture: Picture, mat: Outline, cards: list[Outline], near: list[Outline]) -> bool:
    """Two cards that are paler than it show that. One may be a logo, unless all else is bare."""
    inner = mat.posed(mat.spot, 0.8, 0).corners
    surface, hidden = straighten(picture, inner, _SIZE), np.zeros(_SIZE, np.uint8)
    warp = cv2.getPerspectiveTransform(inner, Outline.of_box(*_SIZE).corners)
    for corners in cv2.perspectiveTransform(np.array([one.corners for one in near]), warp):
        cv2.fillConvexPoly(hidden, corners.astype(np.int32), 1)
    bare = cv2.dilate(hidden, np.ones((5, 5), np.uint8)) == 0
    if not bare.any():
        return False
    least = PALER * surface[bare].mean()
    paler = [one for one in cards if _palest(picture, one) > least]
    steps = cv2.morphologyEx(surface, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    printed = steps > STEP * (surface.max(axis=2) + float(NOISE_FLOOR))
    return len(best_apart(paler, clash)) > int(printed[bare].mean() > MOST_PRINT)


def _palest(picture: Picture, card: Outline) -> float:
    return float(np.percentile(straighten(picture, card.corners, _SIZE).mean(axis=2), 85))
