"""Notices a JPEG that lost a packet on its way, as a webcam's does on a busy USB bus.

It still decodes, but what follows the loss is shifted and tinted. The decoder then runs out of
data, and leaves the remaining blocks exactly mid-grey.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture

MOST_TORN = 3
"""Frames in a row. A grey that lasts longer is really there."""

_GREY, _NEARLY = 128, 8
_BLOCK = np.ones((1, 12), np.uint8)  # The least that is left blank, less what its edges bleed.


class TearDetector:
    def __init__(self) -> None:
        self._before: Picture | None = None
        self._torn = 0

    def is_torn(self, picture: Picture) -> bool:
        rows = np.ascontiguousarray(picture[-2::-8])  # One of each row of blocks, from the last.
        if self._torn < MOST_TORN and self._is_newly_blank(rows):
            self._torn += 1
            return True
        self._before, self._torn = rows, 0
        return False

    def _is_newly_blank(self, rows: Picture) -> bool:
        blank, before = _flat_grey(rows), self._before
        # A tear leaves the start of the picture whole.
        if before is None or before.shape != rows.shape or blank[-1, 0] or not blank.any():
            return False
        # A grey table has such blocks too, and a hand that moves over it bares a few more.
        new = blank & ~_flat_grey(before, _NEARLY)
        return bool(new.sum() > _flat_grey(before).sum())


def _flat_grey(rows: Picture, within: int = 0) -> NDArray[np.bool_]:
    grey = cv2.inRange(rows, (_GREY - within,) * 3, (_GREY + within,) * 3)
    return np.asarray(cv2.erode(grey, _BLOCK) > 0)
