"""Describe a card as a mark on a plain ground that is dark or coloured."""

import math

import cv2
import numpy as np

from vision.card import Picture
from vision.channels import least_and_most
from vision.faces.ink import SPECK, central, depth_of, unroundness
from vision.faces.look import (
    MARGIN,
    Look,
    Style,
    above,
    centred_shape,
    hue_and_purity,
    level_at,
    ramp,
)
from vision.faces.quads import Floats

INSET = 3
"""Pixels dropped from each side, to leave only the ground and its mark."""
GROUND_CONTRAST = 24
"""Levels. An emblem differs from its ground by at least this."""
TINT = (0.08, 0.5, 1.0)
"""What a white mark takes from one channel under a cast, and what a pure colour takes at least."""
COLOURED_GROUND = (0.2, 0.7, 1.0)
"""The gap between a ground's channels, from grey under a cast to a pure colour."""
UNEVEN = (0.18, 0.32)
"""The spread of a mark's colour over its contrast, from one ink to a picture."""
PALE_GROUND = 0.6
"""Of white's whiteness. A paler ground is stock."""


def emblem_look(patch: Picture, aspect: float, white: Floats) -> Look | None:
    """The look of a mark on a plain ground that is dark or coloured, if there is one."""
    inset = MARGIN + INSET
    face = cv2.GaussianBlur(patch[inset:-inset, inset:-inset], (3, 3), 0.6)
    rim = np.concatenate([face[1], face[-2], face[:, 1], face[:, -2]])
    ground = np.sort(rim, axis=0)[len(rim) // 2]
    white = white * max(1.0, level_at(face[..., 1], 0.97) / white[1])
    shade = ground / white
    if shade.min() > PALE_GROUND:
        return None
    contrast = least_and_most(cv2.absdiff(face, np.full_like(face, ground)))[1]
    peak = level_at(contrast, 0.95)
    mark = central(above(contrast, 0.4 * peak)) if peak >= GROUND_CONTRAST else None
    if mark is None:
        return None
    middle = cv2.erode(mark.mask, SPECK)
    mean, spread = cv2.meanStdDev(face, mask=middle if cv2.countNonZero(middle) else mark.mask)
    colour = mean.ravel() / white
    # With no white on the card, the mark's own brightest channel stands in for it.
    tint = 1 - colour / max(colour.max(), 1e-3)
    return Look(
        Style.EMBLEM,
        hue_and_purity(tuple(tint))[0],
        ramp(float(tint.max()), *TINT),
        centred_shape(
            cv2.convertScaleAbs(cv2.bitwise_and(contrast, mark.mask), alpha=255 / (0.7 * peak))
        ),
        aspect,
        math.hypot(mark.flaw, ramp(float(spread.max()) / peak, *UNEVEN)),
        dark=1 - ramp(float(shade.max() - shade.min()), *COLOURED_GROUND),
        depth=depth_of(np.full_like(contrast, int(255 * tint.max())), mark.mask),
        extent=mark.extent,
        unround=unroundness(mark.mask),
    )
