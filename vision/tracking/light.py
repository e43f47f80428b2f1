"""Telling a change of light from a change of things, between two shrunk pictures."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture
from vision.channels import least_and_most
from vision.tracking.cells import Mask, count, parts, spread, strongest, widened

Gains = NDArray[np.float32]
"""What each channel is multiplied by: everywhere, or in each cell."""
Differs = Callable[[Picture], Mask]
"""Where the latest picture differs from this one by more than noise."""

_SHARP = 6  # Half steps of _LOG between neighbours, about 14%: an object's edge, not a shadow's.
_LOG = np.round(96 * np.log1p(np.arange(256) / 20)).astype(np.uint8)
_NEAR, _FAR = (3, 3), (15, 15)  # Cells over which shade is measured, and guessed under a thing.
_TINT = 1.3  # Between the channels' gains. Other lamps tint a shadow so much, and skin does more.
_LEAST_SHADOW, _BROAD = 250, 600  # Cells: a shadow worth following, and more than a hand covers.
_HEMMED = 0.1  # Of a smooth patch. With more of it beside things, it may be part of one.
_UNIT = 64  # A gain of one, as a byte.


def gain_between(before: Picture, now: Picture) -> Gains:
    """By how much each channel has been multiplied, if most of the picture agrees."""
    # Over many cells the noise cancels, and a red cloth's blue may be all that tells of the lamp's.
    old, new = (_floored(one.reshape(-1, 1, 3)[::23], 12) + np.float32(1) for one in (before, now))
    ratios = np.sort(new / old, axis=0)[:, 0]
    tenth = len(ratios) // 10
    return np.asarray(ratios[4 * tenth : len(ratios) - 4 * tenth].mean(axis=0), np.float32)


def levels_after(gain: Gains) -> Picture:
    """What each level of each channel becomes."""
    levels = np.arange(1, 257)[:, None, None] * gain - 1
    return np.asarray(levels.round().clip(0, 255), np.uint8)


def shadow_between(
    before: Picture, now: Picture, differs: Differs, hands: Callable[[], Mask]
) -> Gains | None:
    """The gain of each cell, if the light has changed softly over a broad part of the table."""
    changed = differs(before)
    if count(changed) < _LEAST_SHADOW:
        return None
    gains = _soft_gains(before, now)
    least, most = least_and_most(gains)
    things = things_among(changed, before, now, _unexplained(before, gains, differs))
    light, beside_things = np.zeros_like(changed), widened(things, 1)
    for part in parts(changed & ~things & (most < _TINT * least)):
        # The middle of a hand is smooth too, but it is small and has the hand's edges all round.
        if count(part) >= _BROAD or count(part & beside_things) < _HEMMED * count(part):
            light |= part
    if count(light) < _LEAST_SHADOW or count(light & ~widened(hands(), 2)) < _LEAST_SHADOW:
        return None
    return _soft_gains(before, now, widened(changed & ~light, 1))


def beyond_shadows(before: Picture, now: Picture, differs: Differs) -> Mask:
    """Round where they differ more sharply than any shadow would make them."""
    return _unexplained(before, _soft_gains(before, now), differs)


def shaded(picture: Picture, shade: Gains) -> Picture:
    """A picture of any size in that shade."""
    gains = cv2.resize(cv2.convertScaleAbs(shade, alpha=_UNIT), picture.shape[1::-1])
    return np.asarray(cv2.multiply(picture, gains, scale=1 / _UNIT), np.uint8)


def things_among(changed: Mask, before: Picture, now: Picture, where: Mask | bool = True) -> Mask:
    """The part of a change that is things and not light: it has sharp edges `where` they count."""
    new, old = (cv2.LUT(_floored(each), _LOG) for each in (now, before))
    ratio = np.asarray(cv2.addWeighted(new, 0.5, old, -0.5, 128), np.uint8)
    edges = changed & where & (spread(ratio) > _SHARP)
    solid = changed & widened(edges, 3)
    beside_table = widened(~changed, 1)
    for smooth in parts(changed & ~solid):
        # A smooth patch inside an object is part of it, unless it is as large as a lamp's.
        if count(smooth) < smooth.size / 4 and not (smooth & beside_table).any():
            solid |= smooth
    return solid


def _unexplained(before: Picture, gains: Gains, differs: Differs) -> Mask:
    # At the picture's edge a slope of light is measured from one side only, and comes out wrong.
    return widened(np.pad(differs(shaded(before, gains))[1:-1, 1:-1], 1), 2)


def _soft_gains(before: Picture, now: Picture, things: Mask | None = None) -> Gains:
    """Under `things`, they are taken from the table round about."""

    def softened(picture: Picture) -> cv2.typing.MatLike:
        levels = picture.astype(np.float32) + 1
        if things is None:
            return _blurred(levels, _NEAR)
        levels[things] = 0
        return _blurred(levels, _NEAR) + 0.01 * _blurred(levels, _FAR) + 1e-4

    return np.asarray(softened(now) / softened(before), np.float32)


def _blurred(levels: cv2.typing.MatLike, size: tuple[int, int]) -> cv2.typing.MatLike:
    return cv2.blur(cv2.blur(levels, size), size)


def _floored(small: Picture, ratio: int = 3) -> Picture:
    """The weak channels of a strong colour are mostly noise, so they follow its brightest."""
    return np.asarray(cv2.max(small, cv2.merge([strongest(small) // ratio] * 3)), np.uint8)
