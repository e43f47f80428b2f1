"""Laying a card's print exactly over where it now shows. A reader's corners stray on a pile."""

import cv2
import numpy as np

from vision.card import Picture
from vision.tracking.geometry import Corners, grown

SAME_PRINT = 0.9
"""The correlation from which the two are one print."""
INNER = 0.8
"""Of an outline. The rest may be the rims of other cards."""

_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)


def followed(before: Picture, upright: Corners, now: Picture, near: Corners) -> Corners | None:
    """Where the square of `before` has slid and turned to, if its print is `near` there `now`."""
    (left, top), _, (right, bottom), _ = grown(upright, INNER).astype(int).tolist()
    own = upright - np.array([left, top], np.float32)
    start, end = (one.astype(float) @ (1, 1j) for one in (own, near))
    turn = np.exp(1j * np.angle(np.vdot(start - start.mean(), end - end.mean())))
    shift = end.mean() - turn * start.mean()
    guess = [(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag)]
    face, table = (
        one.mean(axis=2, dtype=np.float32) for one in (before[top:bottom, left:right], now)
    )
    try:
        likeness, move = cv2.findTransformECC(
            face, table, np.array(guess, np.float32), cv2.MOTION_EUCLIDEAN, _STOP
        )
    except cv2.error:  # OpenCV's way to say that they are not alike, or are blank.
        return None
    moved = np.asarray(cv2.transform(own[None], move)[0], np.float32)
    return moved if likeness > SAME_PRINT else None
