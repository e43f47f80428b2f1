"""What a lived-in room does to a camera's frames, from one moment to the next."""

import math
from collections.abc import Callable, Iterator
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.demo.stage import FRAMES_A_SECOND
from vision.card import Card, Picture, Region
from vision.tracking.searching import CardSource

Disturbance = Callable[[Picture, float], Picture]
"""Takes a frame and its time in seconds."""

_DOWN, _ACROSS = np.mgrid[:180, :320] / 320
"""Places in the picture, as shares of its width."""


def leaning(picture: Picture, at: float) -> Picture:
    """Someone moves between a wide lamp and the table, and takes a third of its light."""
    apart = np.hypot(_ACROSS - 0.5 - 0.45 * math.sin(0.9 * at), _DOWN - 0.1)
    return _lit(picture, 1 - 0.35 * _within(apart - 0.25, 1 / 40))


def head(picture: Picture, at: float) -> Picture:
    """A head bobs under a small lamp. Its shadow is deep, bluish and fairly sharp."""
    x, y = 0.5 + 0.4 * math.sin(1.7 * at) * math.cos(0.6 * at), 0.5 + 0.1 * math.sin(2.3 * at)
    apart = np.hypot(_ACROSS - x, 0.7 * (_DOWN - y))
    return _lit(picture, 1 - _within(apart - 0.2, 1 / 110) * (0.42, 0.48, 0.52))


def flicker(picture: Picture, at: float) -> Picture:
    """A cheap lamp and a rolling shutter make bands that crawl up the picture."""
    return _lit(picture, 1 + 0.1 * np.sin(math.tau * (4.8 * _DOWN + 1.3 * at))[..., None])


def wobble(picture: Picture, at: float) -> Picture:
    """The table is slapped every few seconds, and the camera sways until it settles."""
    reach = picture.shape[1] / 400 * math.exp(-3 * (at % 2.3))
    return shifted(picture, reach * math.sin(31 * at), reach * math.cos(23 * at))


def hunting(picture: Picture, at: float) -> Picture:
    """The lens loses its focus for 0.7 s about every three seconds."""
    lost = math.sin(math.pi * max(0, at % 3.1 - 2.4) / 0.7)
    return blurred(picture, lost / 256)


def blurred(picture: Picture, share: float) -> Picture:
    """By a Gaussian whose deviation is that share of the picture's width."""
    spread = share * picture.shape[1]
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), spread), np.uint8) if spread else picture


def exposed(picture: Picture, stops: float) -> Picture:
    """With the light doubled so many times, or halved if that is negative."""
    return np.asarray(cv2.convertScaleAbs(picture, alpha=2 ** (stops / 2.2)), np.uint8)


def shifted(picture: Picture, across: float, down: float) -> Picture:
    matrix = np.c_[np.eye(2), [across, down]]
    moved = cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.uint8)


DISTURBANCES: dict[str, Disturbance] = {
    each.__name__: each for each in (leaning, head, flicker, wobble, hunting)
}


def stalls(seed: int) -> Iterator[bool]:
    """For each frame, whether poor Wi-Fi loses it. A stall comes about every five seconds."""
    rng = Random(f"stalls {seed}")
    while True:
        yield from [False] * round(FRAMES_A_SECOND * (1 + rng.expovariate(1 / 3)))
        yield from [True] * round(FRAMES_A_SECOND * rng.uniform(0.3, 2))


class Overlooking:
    """A reader that never finds certain faces in certain quarters of the picture."""

    def __init__(self, reader: CardSource, one_in: int) -> None:
        self._reader, self._one_in = reader, one_in
        self.finder = getattr(reader, "finder", None)

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        def is_found(card: Card) -> bool:
            quarter = [part > 0.45 for part in card.centre]
            return Random(f"{sorted(card.shows)} {quarter}").randrange(self._one_in) > 0

        return [one for one in self._reader.find(picture, region) if one.face_down or is_found(one)]


def _within(outside: NDArray[np.float64], softness: float) -> NDArray[np.float64]:
    return np.asarray(0.5 - 0.5 * np.tanh(outside / softness / 2))[..., None]


def _lit(picture: Picture, gains: NDArray[np.float64]) -> Picture:
    spread = cv2.resize((gains * np.ones(3)).astype(np.float32), picture.shape[1::-1])
    return np.asarray(cv2.multiply(picture, spread, dtype=cv2.CV_8U), np.uint8)
