"""Decodes frames, but not while the table lies still."""

import math

import cv2

from companion.devices.cameras.shots import Shot
from companion.devices.cameras.tears import TearDetector
from vision.card import Picture

CHANGE = 8
"""Levels of 255 in any one pixel of a glance. Each averages 64, so noise stays below it."""

LIVELY = 0.4
"""Seconds for which every frame is decoded after a change, so cards settle on fresh frames."""

REFRESH = 1.0
"""Seconds between decodings of a still table, for changes too fine for a glance."""


class Decoder:
    """Hands back the last picture for as long as a glance shows that it still holds."""

    def __init__(self) -> None:
        self._shot: Shot | None = None
        self._picture: Picture | None = None
        self._glance: Picture | None = None
        self._lively_until = -math.inf
        self._resting = False
        self._tears = TearDetector()

    def picture_of(self, shot: Shot) -> Picture | None:
        """None for a damaged frame."""
        if self._shot and shot.repeats(self._shot):
            return self._picture
        if shot.at < self._lively_until:
            return self._decode(shot)
        glance = shot.glance()
        if glance is None:
            return None
        still = self._glance is not None and _alike(glance, self._glance)
        if still and self._resting and self._shot and shot.at - self._shot.at < REFRESH:
            return self._picture
        self._glance, self._resting = glance, still
        if not still:
            self._lively_until = shot.at + LIVELY
        return self._decode(shot)

    def _decode(self, shot: Shot) -> Picture | None:
        picture = shot.decode()
        if picture is None or self._tears.is_torn(picture):
            return None
        self._shot, self._picture = shot, picture
        return picture


def _alike(first: Picture, second: Picture) -> bool:
    return first.shape == second.shape and cv2.norm(first, second, cv2.NORM_INF) <= CHANGE
