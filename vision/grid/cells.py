"""Finding patches of even colour that are square or round, as a card's cells are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots

SMALLEST_LEVEL = 36
"""Pixels. A level with a shorter side could not hold a card."""
LARGEST_LEVEL = 6_000_000
"""Pixels. Larger levels are skipped: cards in such a picture are never tiny."""
MIN_AREA = 14
"""Pixels of a level. Noise makes smaller patches by the thousand."""
MAX_SIDE = 64
"""Pixels of a level. A larger cell is found two levels down, with less noise."""
EDGE_WIDTH = 3.5
"""Pixels of a level that a cell loses to the edge drawn round it."""
MIN_FILL = 0.93
"""Area over that of a parallelogram of equal spread: 1.05 for a disc, 0.87 for a triangle."""
MAX_SQUASH = 0.24
"""(long − short) / (long + short). A tilt of 35° gives 0.1, and ragged edges add to it."""
NOISE_MARGIN = 1.8
"""Times the picture's usual grain at which a step in colour becomes an edge."""
FAINTEST_EDGE = 4
"""Levels out of 255. JPEG alone makes steps nearly this large."""

_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Cells:
    """Candidate cells, one to a row, in pixels of the full picture. Many are found twice."""

    centre: Spots
    size: Reals
    """The side of a square of equal area."""
    squash: Spots
    """The tilt: an offset `w` on the flat card is seen as `w + squash * conj(w)`."""
    squareness: Spots
    """Of length 1 for a square and 0 for a disc, at four times the angle of the sides."""
    colour: Reals


def pyramid(picture: Picture) -> list[Picture]:
    """The picture, then copies of half the size of the one before."""
    levels: list[Any] = [picture]
    while min(levels[-1].shape[:2]) >= 2 * SMALLEST_LEVEL:
        height, width = (side // 2 for side in levels[-1].shape[:2])
        even = levels[-1][: 2 * height, : 2 * width]
        levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    return levels


def flatten(offset: Spots, squash: Spots) -> Spots:
    """Undo a tilt."""
    return (offset - squash * offset.conj()) / np.sqrt(1 - np.abs(squash) ** 2)


def tilt(offset: Spots, squash: Spots) -> Spots:
    return (offset + squash * offset.conj()) / np.sqrt(1 - np.abs(squash) ** 2)


def find_cells(levels: Sequence[Picture]) -> Cells:
    outlines: list[Any] = []
    scales: list[int] = []
    for depth, level in enumerate(levels):
        if level.shape[0] * level.shape[1] > LARGEST_LEVEL:
            continue
        for even in _even_areas(level, depth):
            found, _ = cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            # Holes wind the other way, so their areas have the other sign.
            kept = [one for one in found if MIN_AREA <= -cv2.contourArea(one, True) <= MAX_SIDE**2]
            outlines += kept
            scales += [2**depth] * len(kept)
    if not outlines:
        nothing = np.zeros(0)
        return Cells(nothing + 0j, nothing, nothing + 0j, nothing + 0j, np.zeros((0, 3)))
    return _measure(outlines, np.array(scales), levels[0])


def _even_areas(level: Picture, depth: int) -> Iterator[Any]:
    """Masks of where the colour holds steady, by a strict test and by a forgiving one."""
    smooth = cv2.GaussianBlur(level, (3, 3), 0) if depth == 0 else level
    blue, green, red = cv2.split(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _NEIGHBOURS))
    step = cv2.max(cv2.max(blue, green), red)
    sample = step[::7, ::7].ravel()
    grain = float(np.partition(sample, len(sample) // 4)[len(sample) // 4])
    floor = max(FAINTEST_EDGE, min(grain, 12) * NOISE_MARGIN + 2)
    # Beside a strong edge only a strong step counts, so that blur does not eat small cells.
    nearby = cv2.blur(step, (9, 9))
    yield cv2.compare(step, cv2.convertScaleAbs(nearby, alpha=0.7, beta=floor), cv2.CMP_LT)
    if depth > 0:
        yield cv2.threshold(step, floor + 1, 255, cv2.THRESH_BINARY_INV)[1]


def _measure(outlines: list[Any], scale: Indices, picture: Picture) -> Cells:
    """Moments of every outline at once, by summing the triangles from its middle to each edge."""
    counts = np.fromiter(map(len, outlines), np.intp, len(outlines))
    starts = np.cumsum(counts) - counts
    points = np.concatenate(outlines).astype(np.float32).view(np.complex64).ravel()
    following = np.arange(1, len(points) + 1)
    following[starts + counts - 1] = starts

    def total(values: Reals) -> Reals:
        return np.add.reduceat(values, starts)

    a = points - np.repeat(points[starts], counts)
    b = a[following]
    wedge = (a * b.conj()).imag
    area = total(wedge) / 2
    middle = total(wedge * (a + b)) / (6 * area)
    a -= np.repeat(middle, counts)
    b = a[following]
    wedge = (a * b.conj()).imag
    spread = total(wedge * (a * (a + b).conj() + b * b.conj()).real) / (12 * area)
    stretch = total(wedge * (a * (a + b) + b * b)) / (12 * area * spread)
    roundness = np.sqrt(np.maximum(1 - np.abs(stretch) ** 2, 1e-4))
    side = np.sqrt(area)
    squash = stretch / (1 + roundness)

    a = flatten(a, np.repeat(squash, counts)) / np.repeat(side, counts)
    b = a[following]
    aa, ab, bb = a * a, a * b, b * b
    squareness = -2 * total(wedge * (aa * aa + ab * (aa + ab + bb) + bb * bb)) / area

    squash *= side / (side + EDGE_WIDTH)
    good: Flags = (area >= MIN_FILL * 6 * spread * roundness) & (np.abs(squash) <= MAX_SQUASH)
    centre = ((points[starts] + middle + (0.5 + 0.5j)) * scale - (0.5 + 0.5j))[good]
    colour = picture[centre.imag.astype(np.intp), centre.real.astype(np.intp)]
    size = ((side + EDGE_WIDTH) * scale)[good]
    return Cells(
        centre.astype(np.complex64),
        size.astype(np.float32),
        squash[good],
        squareness[good],
        colour.astype(np.float32),
    )
