"""The parts of a picture that the finder searches, in pixels."""

import numpy as np

from vision.card import WHOLE, Picture, Region
from vision.finding.networks import Box, Pyramid
from vision.finding.outline import Outline

REGION_MARGIN = 0.6
"""Card widths of table round a region that are looked at too."""


def box_of(picture: Picture, region: Region | None, margin: float) -> Box:
    size = picture.shape[1::-1] * 2
    edges = np.multiply(region or WHOLE, size) + margin * np.array([-1, -1, 1, 1])
    left, top, right, bottom = edges.clip(0, size).round().astype(int).tolist()
    return left, top, right, bottom


def is_empty(box: Box) -> bool:
    return box[0] >= box[2] or box[1] >= box[3]


def near(picture: Picture, outlines: list[Outline], width: float) -> Pyramid:
    corners = np.concatenate([one.corners for one in outlines]) / picture.shape[1::-1]
    region = (*corners.min(axis=0), *corners.max(axis=0))
    return Pyramid(picture, box_of(picture, region, REGION_MARGIN * width))


def is_in(outline: Outline, box: Box, slack: float = 0) -> bool:
    x, y = outline.spot.real, outline.spot.imag
    return box[0] - slack <= x <= box[2] + slack and box[1] - slack <= y <= box[3] + slack
