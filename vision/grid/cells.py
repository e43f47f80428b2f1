"""Finding patches of even colour that are square or round, as a card's cells are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots

SMALLEST_LEVEL = 36
"""Pixels. A level with a shorter side could not hold a card."""
LARGEST_LEVEL = 6_000_000
"""Pixels. Larger levels are skipped: cards in such a picture are never tiny."""
LARGEST_UNHALVED = 450_000
"""Pixels. A larger picture is searched from half size down, and only sampled at full size."""
MIN_AREA = 4
"""Pixels of a level. Noise makes smaller patches by the thousand."""
MAX_SIDE = 48
"""Pixels of a level. A larger cell is found two levels down, with less noise."""
EDGE_WIDTH = 2.6
"""Pixels of a level that a cell loses to the edge drawn round it."""
MIN_FILL = 0.91
"""Area over that of a parallelogram of equal spread: 1.05 for a disc, 0.87 for a triangle."""
MAX_SQUASH = 0.24
"""(long − short) / (long + short). A tilt of 35° gives 0.1, and ragged edges add to it."""
NOISE_MARGIN = 1.8
"""Times the picture's usual grain at which a step in colour becomes an edge."""
MAX_GRAIN = 7.0
"""Levels out of 255. More than this is texture, not noise."""
BUSY_LEVEL = 400
"""Patches in a small level that mean a cloth, which is not worth tracing a second way."""
GRAIN_DECAY = 0.7
"""The most of a level's noise that survives halving. Any more is the table's own texture."""
SPECK, ISLAND = 7, 16
"""Edge pixels, of the 25 round one, up to which an edge is noise, and above which all is edge."""
NEARBY = 0.7
"""The share of the average step nearby that the forgiving test lets pass."""
FAINTEST_EDGE = 2.5
"""Levels out of 255. JPEG alone makes steps nearly this large."""
CROWD = 50
"""Cells of one size and colour beyond which they are likelier a cloth than cards."""

_NEIGHBOURS = np.ones((2, 2), np.uint8)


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

    @cached_property
    def vividness(self) -> Reals:
        vivid: Reals = (np.ptp(self.colour, axis=1) + 15) / (self.colour.max(axis=1) + 40)
        return vivid

    @cached_property
    def tint(self) -> Indices:
        """A number below 64 for each cell's colour, whatever its brightness."""
        shade = (self.colour / (self.colour.max(axis=1, keepdims=True) + 20) * 4).astype(np.intp)
        numbers: Indices = shade @ np.array([1, 4, 16])
        return numbers

    @cached_property
    def crowded(self) -> Flags:
        kind = self.tint + 64 * np.round(np.log2(self.size) * 1.5).astype(np.intp)
        crowded: Flags = np.bincount(kind)[kind] > CROWD
        return crowded


NO_CELLS = Cells(np.zeros(0), np.zeros(0), np.zeros(0), np.zeros(0), np.zeros((0, 3)))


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
    return tilt(offset, -squash)


def tilt(offset: Spots, squash: Spots) -> Spots:
    seen: Spots = (offset + squash * offset.conj()) / np.sqrt(1 - np.abs(squash) ** 2)
    return seen


def find_cells(levels: Sequence[Picture]) -> Cells:
    outlines: list[Any] = []
    scales: list[int] = []
    grain = MAX_GRAIN
    for depth, level in enumerate(levels):
        if level.size // 3 > (LARGEST_LEVEL if depth else LARGEST_UNHALVED):
            continue
        step = _steps(level if depth else cv2.blur(level, (2, 2), anchor=(0, 0)))
        sample = np.sort(step[::9, ::9], axis=None)
        grain = min(grain, float(sample[len(sample) // 3]))
        for even in _even_areas(step, grain * NOISE_MARGIN + FAINTEST_EDGE):
            found, _ = cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            # Holes wind the other way, so their areas have the other sign.
            kept = [one for one in found if MIN_AREA <= -cv2.contourArea(one, True) <= MAX_SIDE**2]
            outlines += kept
            scales += [2**depth] * len(kept)
            if depth > 1 and len(kept) > BUSY_LEVEL:
                break
        grain *= GRAIN_DECAY
    return _measure(outlines, np.array(scales), levels[0]) if outlines else NO_CELLS


def _steps(level: Any) -> Any:
    """The largest change in any channel between each pixel and its neighbours."""
    blue, green, red = cv2.split(cv2.morphologyEx(level, cv2.MORPH_GRADIENT, _NEIGHBOURS))
    return cv2.max(cv2.max(blue, green), red)


def _even_areas(step: Any, floor: float) -> Iterator[Any]:
    """Masks of where the colour holds steady, by a strict test and by a forgiving one."""
    yield _clear_of(step, floor)
    # Beside a strong edge only a strong step counts, so that blur does not eat small cells.
    nearby = cv2.blur(step, (7, 7))
    yield _clear_of(step, cv2.convertScaleAbs(nearby, alpha=NEARBY, beta=floor))


def _clear_of(step: Any, limit: Any) -> Any:
    """Where there is no edge, less the specks and tiny islands that would be slow to trace."""
    edges = cv2.compare(step, limit, cv2.CMP_GT)
    crowding = cv2.addWeighted(cv2.blur(edges, (5, 5)), 25 / 255, edges, (ISLAND - SPECK) / 255, 0)
    return cv2.threshold(crowding, ISLAND, 255, cv2.THRESH_BINARY_INV)[1]


class _Polygons:
    """Many outlines in one array, so that their moments are summed without a loop."""

    def __init__(self, points: Spots, counts: Indices) -> None:
        self.points, self.counts = points, counts
        self.starts = np.cumsum(counts) - counts

    def edges(self, points: Spots) -> tuple[Spots, Spots, Reals]:
        """Each edge's ends, and twice the area of its triangle with the origin."""
        following = np.roll(points, -1)
        following[self.starts + self.counts - 1] = points[self.starts]
        return points, following, points.imag * following.real - points.real * following.imag

    def total(self, values: Reals) -> Reals:
        return np.add.reduceat(values, self.starts)

    def each(self, values: Reals) -> Reals:
        return np.repeat(values, self.counts)


def _measure(outlines: list[Any], scale: Indices, picture: Picture) -> Cells:
    points = np.concatenate(outlines).astype(np.float32).view(np.complex64).ravel()
    shapes = _Polygons(points, np.fromiter(map(len, outlines), np.intp, len(outlines)))
    first = points[shapes.starts]
    a, b, wedge = shapes.edges(points - shapes.each(first))
    both = a + b
    area = shapes.total(wedge) / 2
    middle = shapes.total(wedge * both) / (6 * area)
    spread = shapes.total(wedge * (a * both.conj() + b * b.conj()).real) / (12 * area)
    spread -= np.abs(middle) ** 2
    stretch = (shapes.total(wedge * (a * both + b * b)) / (12 * area) - middle**2) / spread
    roundness = np.sqrt(np.maximum(1 - np.abs(stretch) ** 2, 1e-4))
    side = np.sqrt(area)
    squash = stretch / (1 + roundness) * side / (side + EDGE_WIDTH)

    # A step lies between pixels, half a pixel up and left of where it is recorded.
    centre = ((first + middle) * scale - (scale > 1) * (0.5 + 0.5j)).astype(np.complex64)
    size = ((side + EDGE_WIDTH) * scale).astype(np.float32)
    kept = (area >= MIN_FILL * 6 * spread * roundness) & (np.abs(squash) <= MAX_SQUASH)
    kept[kept] = _distinct(centre[kept], size[kept])
    if not kept.any():
        return NO_CELLS
    shapes = _Polygons(points[shapes.each(kept)], shapes.counts[kept])
    squareness = _squareness(shapes, (first + middle)[kept], side[kept], squash[kept])
    colour = colours_at(picture, centre[kept])
    return Cells(centre[kept], size[kept], squash[kept], squareness, colour)


def _squareness(shapes: _Polygons, middle: Spots, side: Reals, squash: Spots) -> Spots:
    """The fourth complex moment of each flattened shape, which is -1/60 for a unit square."""
    offset = (shapes.points - shapes.each(middle)) * shapes.each(1 / side)
    a, b, wedge = shapes.edges(offset - shapes.each(squash) * offset.conj())
    aa, ab, bb = a * a, a * b, b * b
    return -2 * shapes.total(wedge * (aa * aa + ab * (aa + ab + bb) + bb * bb))


def _distinct(centre: Spots, size: Reals) -> Flags:
    """Most copies of a cell round to the same place and size. The first is the sharpest."""
    grade = np.round(2 * np.log2(size, dtype=np.float64))
    place = np.round(centre / 2 ** (grade / 2 - 1))
    first = np.zeros(len(size), bool)
    first[np.unique((place.real * 2**16 + place.imag) * 64 + grade, return_index=True)[1]] = True
    return first


def colours_at(picture: Picture, spots: Spots) -> Reals:
    """The nearest pixel to each spot."""
    height, width = picture.shape[:2]
    x = np.minimum(np.maximum(spots.real + 0.5, 0), width - 1).astype(np.intp)
    y = np.minimum(np.maximum(spots.imag + 0.5, 0), height - 1).astype(np.intp)
    return np.asarray(picture[y, x], np.float32)


def in_view(picture: Picture, spots: Spots) -> Flags:
    height, width = picture.shape[:2]
    x, y = spots.real, spots.imag
    inside: Flags = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return inside
