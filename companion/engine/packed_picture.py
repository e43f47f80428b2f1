"""A frame in under a megabyte. A JPEG would be smaller, but making it holds up a press."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.card import Picture

LONGEST = 960
"""Pixels: about what a phone's screen shows. So a finer camera takes no more memory."""
COLOUR_STEP = 3
"""Pixels across each sample of colour. A camera's own stream has one for every two."""


@dataclass(frozen=True, eq=False)
class Packed:
    shade: Picture
    colour: Picture

    @classmethod
    def of(cls, picture: Picture) -> "Packed":
        zoom = min(1, LONGEST / max(picture.shape))
        size = [max(1, round(zoom * side)) for side in picture.shape[1::-1]]
        small = cv2.resize(picture, [-(-side // COLOUR_STEP) for side in size])
        shade = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), size)
        colour = cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb)[..., 1:].copy()
        return cls(np.asarray(shade, np.uint8), np.asarray(colour, np.uint8))

    def unpacked(self) -> Picture:
        planes = np.dstack([self.shade, cv2.resize(self.colour, self.shade.shape[::-1])])
        return np.asarray(cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR), np.uint8)
