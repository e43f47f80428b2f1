"""Knowing a mat with a few cards on it, which is just like a large card with a few marks."""

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.lengths import NOISE_FLOOR, PLAIN_SCORE
from vision.finding.outline import Outline, straighten

LEAST_EDGES, PALER = 0.8, 1.15
"""Of a card on a mat. A boxy mark on a card is seldom so many times paler than the stock."""
STEP, MOST_PRINT = 0.25, 0.05
"""The change of level that shows print, and the share of a bare mat that may show it."""
_SIDE = 32


def is_a_mat(picture: Picture, mat: Outline, held: list[Outline], card: Outline) -> bool:
    """Whether `card` lies well within it, and it is bare but for what is `held`."""
    inner = mat.posed(mat.spot, 0.8, 0)
    clear = all(map(mat.holds, card.posed(card.spot, 1.15, 0).corners))
    if not clear or card.score < PLAIN_SCORE or card.edges < LEAST_EDGES:
        return False
    surface, face = (straighten(picture, one.corners, (_SIDE, _SIDE)) for one in (inner, card))
    warp = cv2.getPerspectiveTransform(inner.corners, Outline.of_box(_SIDE, _SIDE).corners)
    hidden = np.zeros((_SIDE, _SIDE), np.uint8)
    for corners in cv2.perspectiveTransform(np.array([one.corners for one in held]), warp):
        cv2.fillConvexPoly(hidden, corners.astype(np.int32), 1)
    bare = cv2.dilate(hidden, np.ones((5, 5), np.uint8)) == 0
    steps = cv2.morphologyEx(surface, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    printed = steps > STEP * (surface.max(axis=2) + float(NOISE_FLOOR))
    if printed[bare].sum() >= MOST_PRINT * bare.sum():
        return False
    return bool(np.percentile(face.mean(axis=2), 85) > PALER * surface[bare].mean())
