"""What a card looks like, in terms that light, distance and tilt do not change."""

import math
from dataclasses import dataclass
from enum import Enum

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces.quads import Floats

CORE = 64
"""Pixels each way in a straightened card, whatever its proportions."""
MARGIN = 8
"""Pixels kept round it, where a panel's white border may lie."""
SHAPE_SIDE = 20
"""Pixels each way in a shape: enough to tell a key from an arrow, too few to mind blur."""
SHAPE_SPREAD = 2.0
"""A mark's shape is cut this many of its root-mean-square radii from its centre."""
FLAT_SHAPE = 0.8
"""Added to each shape as one more pixel, so that two blank shapes are alike, not noise."""

HUE_STOPS = ((0, 60, 90, 200, 250, 330, 360), (0, 92, 128, 188, 232, 322, 360))
"""Degrees, and the same stretched. Printers put three colours between red and yellow and few
between green and blue, and cameras vary least in the first range and most in the second."""


class Style(Enum):
    MARK = "a mark on pale stock"
    PANEL = "a panel of colour"
    EMBLEM = "a mark on a dark or coloured ground"


@dataclass(frozen=True, eq=False)
class Look:
    style: Style
    hue: float
    """Stretched degrees from red."""
    purity: float
    """The ink's colourfulness over its darkness: 0 for black or grey, 1 for a pure colour.

    Like the hue, it stays the same when thin lines blur into the stock.
    """
    shape: Floats
    """A small map of the print, with mean 0 and length 1 once `FLAT_SHAPE` is counted."""
    aspect: float
    """The card's long side over its short one."""
    flaw: float = 0.0
    """How unlike any clean card it is: 0 for a clean one, and 1 where it cannot be trusted."""
    dark: float = 0.0
    """The share of a panel that is black, or how near to grey an emblem's ground is."""
    border: float = 0.0
    """The share of a panel's outline that has white round it."""
    depth: float = 0.0
    """How much a solid mark takes from its weakest channel, or a panel from its strongest."""
    extent: float = 1.0
    """The share of the card's length or width that the print spans, whichever is more."""
    unround: float = 1.0
    """How far a mark's outline strays from an ellipse: 0.05 for a dot, 0.25 for a box."""
    cover: float = 0.0
    """The share of the card that a mark covers, or of a panel's middle that is white."""

    @property
    def symmetry(self) -> float:
        """The shape's correlation with itself upside down."""
        return float(self.shape[:-1] @ self.shape[-2::-1] + self.shape[-1] ** 2)


def ramp(value: float, fine: float, bad: float, most: float = math.inf) -> float:
    """0 up to `fine`, then rising through 1 at `bad`, which may be above or below it."""
    return min(most, max(0.0, (value - fine) / (bad - fine)))


def hue_and_purity(absorbed: tuple[float, ...]) -> tuple[float, float]:
    """Of an ink that takes these shares of blue, green and red from white."""
    blue, green, red = absorbed[:3]
    angle = math.degrees(math.atan2(math.sqrt(3) * (blue - green), green + blue - 2 * red))
    most, least = max(blue, green, red), min(blue, green, red)
    return float(np.interp(angle % 360, *HUE_STOPS)), min(1.0, (most - least) / max(most, 1e-3))


def shape_of(shade: MatLike) -> Floats:
    """A map of shades from 0 to 255, as a shape."""
    small = cv2.resize(shade, (SHAPE_SIDE, SHAPE_SIDE), interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(small.astype(np.float32), (5, 5), 0.9)
    flat = np.append(soft - cv2.mean(soft)[0], np.float32(255 * FLAT_SHAPE))
    return np.asarray(flat / math.sqrt(flat @ flat), np.float32)


def centred_shape(shade: MatLike) -> Floats:
    """A mark's shape, whatever its size and wherever it lies on the card."""
    moments = cv2.moments(shade)
    mass = max(moments["m00"], 1.0)
    radius = max(2.0, SHAPE_SPREAD * math.sqrt((moments["mu20"] + moments["mu02"]) / mass))
    zoom = SHAPE_SIDE / radius
    left, top = (SHAPE_SIDE - 0.5 - zoom * moments[axis] / mass for axis in ("m10", "m01"))
    move = np.array([[zoom, 0, left], [0, zoom, top]])
    return shape_of(cv2.warpAffine(shade, move, (2 * SHAPE_SIDE, 2 * SHAPE_SIDE)))


def turned(shape: Floats) -> Floats:
    """A shape at each quarter turn."""
    square = shape[:-1].reshape(SHAPE_SIDE, SHAPE_SIDE)
    return np.stack([np.append(np.rot90(square, turns), shape[-1]) for turns in range(4)])


def ridge(shade: MatLike, axis: int) -> float:
    """How far the lightest thin line along an axis, in the middle half, stands above its sides."""
    profile = cv2.reduce(shade, axis, cv2.REDUCE_AVG, dtype=cv2.CV_32F).ravel()
    peaks = profile[3:-3] - np.maximum(profile[:-6], profile[6:])
    return float(peaks[len(profile) // 4 - 3 : len(profile) * 3 // 4 - 3].max())


def level_at(values: MatLike, share: float) -> int:
    """The value that `share` of the values lie below."""
    flat = values[::2, ::2].flatten()
    rank = int(share * (len(flat) - 1))
    return int(np.sort(flat, kind="stable")[rank])


def above(values: MatLike, level: float) -> MatLike:
    return cv2.threshold(values, level, 255, cv2.THRESH_BINARY)[1]


def share_of(mask: MatLike) -> float:
    return cv2.countNonZero(mask) / mask.size
