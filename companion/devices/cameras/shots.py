"""Frames as cameras deliver them, which cost nothing until they are looked at."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from vision.card import Picture

LONGEST_SIDE = 1920
"""Pixels. A larger frame is shrunk: it would cost time and show no more cards."""

GLANCE = 8
"""A glance is this many times smaller. It is a JPEG's block, whose mean needs no transform."""

_SHRINKING = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}


class Shot(Protocol):
    """`decode` and `glance` give None for a damaged frame."""

    @property
    def at(self) -> float: ...

    def decode(self) -> Picture | None: ...

    def glance(self) -> Picture | None:
        """A small, cheap picture, fit only to compare with another glance."""

    def repeats(self, other: "Shot") -> bool:
        """Whether it is known, at almost no cost, to be the very same picture."""


@dataclass(frozen=True, eq=False)
class JpegShot:
    data: bytes
    size: tuple[int, int]
    at: float

    def decode(self) -> Picture | None:
        shrink = max(n for n in _SHRINKING if n == 1 or max(self.size) / n >= LONGEST_SIDE)
        picture = self._decoded(shrink)
        return None if picture is None else limited(picture)

    def glance(self) -> Picture | None:
        return self._decoded(GLANCE)

    def repeats(self, other: Shot) -> bool:
        return isinstance(other, JpegShot) and self.data == other.data

    def _decoded(self, shrink: int) -> Picture | None:
        picture = cv2.imdecode(np.frombuffer(self.data, np.uint8), _SHRINKING[shrink])
        return None if picture is None else np.asarray(picture, np.uint8)


@dataclass(frozen=True, eq=False)
class YuvShot:
    """Planar 4:2:0 in JPEG's full range, which OpenCV's own I420 conversion would clip."""

    data: bytes | bytearray
    size: tuple[int, int]
    at: float

    def decode(self) -> Picture:
        return limited(self._coloured(self.size))

    def glance(self) -> Picture:
        return self._coloured((self.size[0] // GLANCE, self.size[1] // GLANCE))

    def repeats(self, other: Shot) -> bool:
        return isinstance(other, YuvShot) and self.data == other.data

    def _coloured(self, size: tuple[int, int]) -> Picture:
        width, height = self.size
        values = np.frombuffer(self.data, np.uint8)
        luma = values[: width * height].reshape(height, width)
        blue, red = values[width * height :].reshape(2, height // 2, width // 2)
        planes = [_resized(plane, size) for plane in (luma, red, blue)]
        return np.asarray(cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR), np.uint8)


@dataclass(frozen=True, eq=False)
class PictureShot:
    picture: Picture
    at: float

    def decode(self) -> Picture:
        return limited(self.picture)

    def glance(self) -> Picture:
        height, width = self.picture.shape[:2]
        return _resized(self.picture, (max(1, width // GLANCE), max(1, height // GLANCE)))

    def repeats(self, other: Shot) -> bool:
        return isinstance(other, PictureShot) and self.picture is other.picture


def limited(picture: Picture, longest: int = LONGEST_SIDE) -> Picture:
    """`picture`, shrunk if a side is longer than `longest`."""
    height, width = picture.shape[:2]
    scale = longest / max(width, height)
    if scale >= 1:
        return picture
    return _resized(picture, (max(1, round(width * scale)), max(1, round(height * scale))))


def _resized(picture: Picture, size: tuple[int, int]) -> Picture:
    # Halving is OpenCV's fastest way to average, and what is left needs only interpolation.
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        half = (picture.shape[1] // 2, picture.shape[0] // 2)
        picture = np.asarray(cv2.resize(picture, half), np.uint8)
    return np.asarray(cv2.resize(picture, size), np.uint8)
