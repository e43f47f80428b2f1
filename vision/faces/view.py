"""A picture made ready for searching: small for finding outlines, large for sampling cards."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from vision.card import Picture, Point, Region
from vision.faces import quads
from vision.faces.quads import Floats, Quad

SEARCH_SIDES = (640, 960)
"""Pixels. A picture is searched at half size, but with its long side within these bounds."""
REGION_MARGIN = 0.03
"""Share of the long side searched beyond a region, to see all round a card that fills it."""
CUT_SLACK = 2.0
"""Pixels. An outline this near to where the picture was cut is of something that goes on."""
WHITE_SAMPLES = 100
"""Pixels sampled along the long side to find the light's colour."""
WHITE_SHARE = 0.01
"""The whitest hundredth of a table with cards on it is card."""
MAX_GAIN = 6.0
"""Brightening a picture more than this only brings up its noise."""
MAX_BALANCE = 1.7
"""The most that one channel is raised over another. More would whiten a bare wooden table."""
SEARCH_WHITE = 220
"""The level that white is brought up to, so that one set of thresholds serves any exposure."""

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


class View:
    """The part of a picture that is searched. Outlines are in the pixels of `small`."""

    def __init__(self, picture: Picture, region: Region | None = None) -> None:
        height, width = picture.shape[:2]
        longest = max(height, width)
        self._whole = np.array([width, height], np.float32)
        self.white = white_of(picture)
        """The colour of white card under this light."""
        left, top, right, bottom = _bounds(region, width, height)
        self._origin = np.array([left, top], np.float32)
        self._levels = [picture[top:bottom, left:right]]
        searched = min(longest, max(SEARCH_SIDES[0], min(SEARCH_SIDES[1], longest / 2)))
        self._shrink = longest / searched
        self.whole_area = width * height / self._shrink**2
        """Of the whole picture, in the pixels of `small`."""
        gains = np.clip(SEARCH_WHITE / self.white, 1, MAX_GAIN)
        gains = np.minimum(gains, MAX_BALANCE * gains.min())
        self.small: Picture = np.asarray(cv2.transform(self._shrunk(), np.diag(gains)))
        blue, green, red = cv2.split(self.small)
        self.whiteness: Picture = np.asarray(cv2.min(cv2.min(blue, green), red))
        """The least of the three channels: high on white, low on any ink."""
        self.brightness = cv2.max(cv2.max(blue, green), red)
        """The greatest of them."""
        lightness = cv2.addWeighted(self.whiteness, 0.5, self.brightness, 0.5, 0)
        self.lightness = cv2.blur(lightness, (2, 2), anchor=(0, 0))
        """Softened, and so half a pixel up and left. Any ink stands out on white or black."""
        self.white_level = float((gains * self.white).min())
        """White card's value in `whiteness`."""
        cut = np.array([[left > 0, top > 0], [right < width, bottom < height]])
        ends = np.array([(0, 0), self.small.shape[1::-1]]) - 0.5
        inward = np.array([[1.0], [-1.0]])
        margin = REGION_MARGIN * searched - CUT_SLACK
        self._uncut = np.where(cut, ends + inward * CUT_SLACK, inward * -np.inf)
        self._wanted = np.where(cut, ends + inward * margin, inward * -np.inf)

    def wants(self, points: Floats) -> NDArray[np.bool_]:
        """Which points are in the region that was asked for, and not in the margin round it."""
        return np.asarray(((points > self._wanted[0]) & (points < self._wanted[1])).all(axis=-1))

    def cuts(self, guesses: Floats) -> NDArray[np.bool_]:
        """Which outlines run out of the margin. The picture's own edge is no cut."""
        return np.asarray(
            ((guesses < self._uncut[0]) | (guesses > self._uncut[1])).any(axis=(1, 2))
        )

    def sample(self, points: Floats, layer: MatLike | None = None) -> Floats:
        """The values at rows of points, in `small` or in a layer of the same size."""
        source = self.small if layer is None else layer
        found = cv2.remap(source, points, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(found, np.float32)

    def cut(self, quad: Quad, size: tuple[int, int], margin: int = 0) -> Picture:
        """What lies in an outline, straightened to `size`, with `margin` more pixels all round."""
        reduction = max(quads.size(quad)) * self._shrink / max(size)
        halvings = max(0, math.floor(math.log2(max(reduction, 1) * 1.1)))
        corners = (quad + 0.5) * np.float32(self._shrink / 2**halvings) - 0.5
        target = SQUARE * np.array(size, np.float32) + np.float32(margin - 0.5)
        straightened = cv2.warpPerspective(
            self._level(halvings),
            cv2.getPerspectiveTransform(corners, target),
            (size[0] + 2 * margin, size[1] + 2 * margin),
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(straightened)

    def to_fractions(self, points: Floats) -> tuple[Point, ...]:
        shares = ((points + 0.5) * self._shrink + self._origin) / self._whole
        return tuple((x, y) for x, y in shares.tolist())

    def to_pixels(self, point: Point) -> Floats:
        spot = (np.array(point) * self._whole - self._origin) / self._shrink - 0.5
        return np.asarray(spot, np.float32)

    def overhang(self, quad: Quad) -> float:
        """The share of an outline that lies outside what was searched."""
        frame = SQUARE * np.array(self.small.shape[1::-1], np.float32) - np.float32(0.5)
        return 1 - quads.shared_area(quad, frame) / cv2.contourArea(quad)

    def _shrunk(self) -> Picture:
        halvings = math.floor(math.log2(self._shrink))
        level, rest = self._level(halvings), 2**halvings / self._shrink
        if rest == 1 or min(level.shape[:2]) < 2:
            return level
        return np.asarray(cv2.resize(level, None, fx=rest, fy=rest))

    def _level(self, halvings: int) -> Picture:
        while len(self._levels) <= halvings:
            last = self._levels[-1]
            if min(last.shape[:2]) > 1:
                last = np.asarray(cv2.resize(last, None, None, 0.5, 0.5, cv2.INTER_AREA))
            self._levels.append(last)
        return self._levels[halvings]


def _bounds(region: Region | None, width: int, height: int) -> tuple[int, int, int, int]:
    if region is None:
        return 0, 0, width, height
    margin = REGION_MARGIN * max(width, height)
    # Even corners make the halved pixels the same as in a search of the whole picture.
    left = int(np.clip(region[0] * width - margin, 0, width - 1)) // 2 * 2
    top = int(np.clip(region[1] * height - margin, 0, height - 1)) // 2 * 2
    right = int(np.clip(region[2] * width + margin, left + 1, width))
    bottom = int(np.clip(region[3] * height + margin, top + 1, height))
    return left, top, right, bottom


def white_of(picture: Picture) -> Floats:
    """The mean colour of a picture's whitest pixels."""
    step = max(1, max(picture.shape[:2]) // WHITE_SAMPLES)
    pixels = picture[::step, ::step].reshape(-1, 3)
    whiteness = np.minimum(np.minimum(pixels[:, 0], pixels[:, 1]), pixels[:, 2])
    count = max(1, int(len(pixels) * WHITE_SHARE))
    whitest = pixels[np.argpartition(whiteness, -count)[-count:]]
    white: Floats = np.maximum(whitest.mean(axis=0, dtype=np.float32), 1)
    return white
