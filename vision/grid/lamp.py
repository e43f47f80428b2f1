"""Taking a warm lamp's tint out of cards, by their white cells.

A highlight has the lamp's colour. It is then no longer the palest part of its cell, and a red that
it lies on measures as orange. A cool tint is left in: real photos that have one read better so.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.deck import Example
from vision.grid.arrays import Reals
from vision.grid.examples import colours_of
from vision.grid.palette import DARKEST

USUAL_TINT = 0.08
"""The range of a white's channels, in logarithms, that is left in, as inks differ by it."""
SAME_BALANCE = 0.14
"""The same for two sets of gains that read alike."""
NO_GAINS = np.ones(3)


def gains_for(whites: Reals, so_far: Reals = NO_GAINS) -> Reals:
    """For each channel: the very ones `so_far`, unless these white cells call for others."""
    if not len(whites):
        return so_far
    # The darker ones may be in shade.
    levels = whites.sum(axis=1)
    tint = np.log(np.median(whites[levels >= np.median(levels)], axis=0) + DARKEST)
    excess = (tint[2] > tint[0]) * (1 - USUAL_TINT / max(np.ptp(tint), USUAL_TINT))
    gains = np.exp(excess * (tint.mean() - tint))
    return np.asarray(gains) if np.ptp(np.log(gains / so_far)) > SAME_BALANCE else so_far


def balanced(faces: Sequence[Example]) -> tuple[list[Example], Reals]:
    """Each by its own white cells, or else by the gains that suit them all, which come too."""
    whites = [colours_of(face)[np.equal(face.shows, "white")] for face in faces]
    usual = gains_for(np.concatenate([np.empty((0, 3)), *whites]))
    examples = []
    for face, own in zip(faces, whites, strict=True):
        picture = cv2.transform(face.picture, np.diag(gains_for(own, usual)))
        examples.append(replace(face, picture=np.asarray(picture, np.uint8)))
    return examples, usual
