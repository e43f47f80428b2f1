"""Telling apart cards that have one picture, in frames of different colours.

A face is cut inside its card's rim, and the finder may follow either edge of a frame, so the
frame's colour is measured apart from the print.
"""

import numpy as np

from vision.card import Picture
from vision.finding.borders import ring
from vision.finding.outline import Floats, Outline

PLACES = (-0.03, 0.035)
"""Where a frame is sought, in card widths: inside the outline, and then outside it."""
PLAIN, PRINTED = 0.2, 0.3
"""The most that a frame's sides differ in colour, and the least that they differ from white."""
FEWEST_SIDES = 2
"""An example may have been cut inside its frame on the others."""
DARK = 0.35
"""Of white. A darker frame's hue counts for less, since it may be black."""
OTHER_COLOUR = 0.35
"""Between two frames. Lamps move one by less, and from red to orange is more."""


def frame_of(picture: Picture, outline: Outline, white: Floats) -> Floats | None:
    """The colour of the plain band round a card, with the light taken out, unless it is white."""
    shares = np.array([ring(picture, outline, each) for each in PLACES]) / white
    colours = np.median(shares / np.maximum(shares.max(axis=3, keepdims=True), DARK), axis=1)
    printed = (apart(colours, np.float32(1)) > PRINTED) & colours.any(axis=2)
    sides = colours[printed.argmax(axis=0), range(4)][printed.any(axis=0)]
    if len(sides) < FEWEST_SIDES:
        return None
    usual = np.asarray(np.median(sides, axis=0), np.float32)
    agreed = np.count_nonzero(apart(sides, usual) < PLAIN)
    return usual if agreed >= max(FEWEST_SIDES, len(sides) - 1) else None


def apart(one: Floats, other: Floats | np.float32) -> Floats:
    return np.asarray(abs(one - other).max(axis=-1))


def differ(mine: Floats | None, theirs: Floats | None) -> bool:
    """An example may have been cut without its frame."""
    if mine is None or theirs is None:
        return mine is not theirs
    return bool(apart(mine, theirs) > OTHER_COLOUR)


def lead(seen: Floats | None, mine: Floats | None, theirs: Floats | None) -> float:
    """From 1 if the frame that is seen is only like the first example's, to −1.

    One that was cut without its frame never leads, since a third card may have the frame seen.
    """
    if seen is None:
        return 0
    own, other = (
        0 if one is None else np.clip(1 - apart(seen, one) / OTHER_COLOUR, -0.5, 0.5)
        for one in (mine, theirs)
    )
    return float(min(-other, 0) if mine is None else own - other)
