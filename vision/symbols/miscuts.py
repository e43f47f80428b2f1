"""Making the most of an example that was cut too short or too long, which its shape gives away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from vision.deck import Example
from vision.symbols.face import INSET, Face

SAME_SHAPE = 0.1
"""The change in the logarithm of length over width that aligning takes up."""
HOPELESS = 2
"""Times too long or too short. Half a card cannot speak for the whole."""
COMMON = 0.25
"""Of the examples. A shape that more of them share is one of the deck's, such as its tiles'."""


def recut(examples: Sequence[Example]) -> Iterator[tuple[str, Face]]:
    """Each face that an odd example's card may have, at the deck's usual shape."""
    shapes = np.array([len(one.picture) / one.picture.shape[1] for one in examples])
    usual = np.median(shapes) if examples else 1
    odd = abs(np.log(shapes / usual)) > SAME_SHAPE
    for one, shape in compress(zip(examples, shapes, strict=True), odd):
        alike = odd & (abs(np.log(shapes / shape)) < 2 * SAME_SHAPE)
        if alike.mean() > COMMON or not 1 / HOPELESS < shape / usual < HOPELESS:
            continue
        height = len(one.picture)
        more = round(height * (usual / shape - 1))
        if more < 0:
            for part in (one.picture[:more], one.picture[-more:]):
                yield one.shows[0], Face.of(part)
        for above in (0, more // 2, more) if more > 0 else ():
            whole = cv2.copyMakeBorder(one.picture, above, more - above, 0, 0, cv2.BORDER_REPLICATE)
            span = above / len(whole) + INSET, (above + height) / len(whole) - INSET
            yield one.shows[0], replace(Face.of(np.asarray(whole, np.uint8)), span=span)
