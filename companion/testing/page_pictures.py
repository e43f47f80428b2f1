"""Phones and a tablet that show Rubik's Battle, cut from the manual's pictures of the page."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision import load_picture
from vision.card import Picture

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PHONE_WIDTH, TABLET_WIDTH = 1.0, 2.9
"""In the widths of a 3×3 card."""
_PHONE_PX, _GAP_PX, _BEZEL_PX = 360, 20, 14


@cache
def phones() -> list[Picture]:
    """A player's colour keys under the last cards, the rules with their examples, and a replay."""
    screens = []
    for name, place in (("referee", 0), ("hosting", 2), ("referee", 2)):
        left = place * (_PHONE_PX + _GAP_PX)
        screens.append(load_picture(IMAGES / f"{name}.png")[:, left : left + _PHONE_PX])
    return [_in_a_case(screen) for screen in screens]


@cache
def tablet() -> Picture:
    screen = cv2.resize(load_picture(IMAGES / "tv.png"), (640, 360), interpolation=cv2.INTER_AREA)
    return _in_a_case(screen)


def _in_a_case(screen: cv2.typing.MatLike) -> Picture:
    bezel = _BEZEL_PX, _BEZEL_PX
    return np.pad(np.asarray(screen, np.uint8), (bezel, bezel, (0, 0)), constant_values=20)
