"""Taking a lamp's reflection off a glossy card. It lifts even the darkest ink towards white."""

from dataclasses import replace

import cv2
import numpy as np

from vision.channels import least_and_most
from vision.symbols.face import Face

BRIGHT = 220
"""The level that glare reaches in every channel."""
CLEAR = 60
"""The percentage of a face that is taken to have none."""
HIDDEN, SHOWN = 0.5, 0.8
"""The shares of its contrast at which print counts for nothing, and in full."""
_WIDER_THAN_PRINT = np.ones((7, 7), np.uint8)


def without_glare(face: Face) -> Face | None:
    """None if it has no white spot. White print goes too, so first try the face as it is."""
    floor = cv2.morphologyEx(least_and_most(face.pixels)[0], cv2.MORPH_OPEN, _WIDER_THAN_PRINT)
    if floor.max() < BRIGHT or (usual := float(np.percentile(floor, CLEAR))) > BRIGHT:
        return None
    veil = cv2.GaussianBlur(floor.astype(np.float32), (0, 0), 2)
    contrast = np.minimum((256 - veil) / (256 - usual), 1)[..., None]
    # Where little contrast is left, restoring it would give only noise, so it fades to plain.
    restored = np.maximum(contrast, HIDDEN)
    plain = (1 - contrast / restored) * np.median(face.pixels, axis=(0, 1))
    pixels = (face.pixels - 255 * (1 - contrast)) / restored + plain
    shown = ((contrast[..., 0] - HIDDEN) / (SHOWN - HIDDEN)).clip(0, 1)
    return replace(face, pixels=pixels.clip(0, 255).astype(np.uint8), shown=shown)
