"""What the finder's two networks are shown, and what their numbers mean. Training shares this."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture
from vision.finding.outline import Floats

CARD_WIDTH = 21.0
"""Pixels. A picture is shrunk until a card's short side is about this long."""
NARROWEST, WIDEST = 13.5, 33.0
"""The short sides that the first network is trained to find."""
CELL = 4
"""Pixels for each cell of its answer."""
CARD, HAND, NINE_CELLS, SHAPE, ANSWERS = 0, 1, 2, slice(3, 10), 10
"""Its channels: the log odds of a card's middle, a hand and a 3×3 face, then `shape_numbers`."""

PATCH, SPAN = 64, 46
"""Pixels across what the second network sees, and across the rough outline in its middle."""
IS_CARD, IN_VIEW, MOVES = 0, 1, slice(2, 10)
"""Its answers: two log odds, then how far to move each corner."""
MOVE_UNIT = 4.0
"""Pixels of the patch."""
ROUGH = (np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32) * SPAN + PATCH) / 2

Complex = NDArray[np.complexfloating]
_UNIT_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
_LEVELS = (np.sqrt(np.arange(256) / 255) * 4 - 2.5).astype(np.float32)


def as_input(pictures: Picture) -> Floats:
    """N × height × width × 3 bytes as a network takes them. The root lifts a dim picture."""
    planes = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2))
    levels = cv2.LUT(planes.reshape(-1, planes.shape[-1]), _LEVELS)
    return np.asarray(levels, np.float32).reshape(planes.shape)


def as_cells(pictures: Picture) -> Floats:
    """The same, with each cell's pixels as its channels, since OpenCV is slow over just three."""
    count, height, width, _ = pictures.shape
    cells = pictures.reshape(count, height // CELL, CELL, width // CELL, 3 * CELL)
    planes = cells.transpose(0, 2, 4, 1, 3).reshape(count * 3 * CELL**2, -1)
    levels = np.asarray(cv2.LUT(planes, _LEVELS), np.float32)
    return levels.reshape(count, -1, height // CELL, width // CELL)


def as_patches(patches: Picture) -> Floats:
    """As `as_input`, with each patch brought to the same brightness and contrast."""
    levels = as_input(patches)
    for patch in levels:
        mean, spread = cv2.meanStdDev(patch.reshape(-1, PATCH))
        patch -= float(mean[0, 0])
        patch /= float(spread[0, 0]) + 0.1
    return levels


def patch_warp(corners: Floats) -> cv2.typing.MatLike:
    """From a patch's pixels to those of the picture in which the rough `corners` lie."""
    return cv2.getPerspectiveTransform(ROUGH - np.float32(0.5), corners - np.float32(0.5))


def cut_patch(picture: Picture, corners: Floats) -> Picture:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size, warp = (PATCH, PATCH), patch_warp(corners)
    patch = cv2.warpPerspective(picture, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(patch, np.uint8)


def parallelograms(corners: Floats) -> tuple[Complex, Complex, Complex]:
    """Each of N × 4 corners as `centre + turn·z + stretch·conj(z)`, for z in the unit square."""
    points = corners[..., 0] + 1j * corners[..., 1]
    return points.mean(axis=-1), points @ _UNIT_SQUARE.conj() / 2, points @ _UNIT_SQUARE / 2


def corners_from(centre: Complex, turn: Complex, stretch: Complex) -> Floats:
    points = centre[:, None] + np.outer(turn, _UNIT_SQUARE) + np.outer(stretch, _UNIT_SQUARE.conj())
    return np.stack([points.real, points.imag], axis=-1).astype(np.float32)


def shape_numbers(offset: Complex, turn: Complex, stretch: Complex) -> Floats:
    """Seven numbers for a parallelogram, which are the same whichever corner is called first."""
    size = np.abs(turn)
    pairs = (offset / CELL, (turn / size) ** 4, 4 * stretch * turn / size**2)
    parts = [part for pair in pairs for part in (pair.real, pair.imag)]
    return np.stack([*parts, 4 * np.log(size / CARD_WIDTH)]).astype(np.float32)


def shape_from(numbers: Floats) -> tuple[Complex, Complex, Complex]:
    """The inverse of `shape_numbers`."""
    offset, heading, elongation = numbers[0:6:2] + 1j * numbers[1:6:2]
    turn = CARD_WIDTH * np.exp(numbers[6] / 4 + 1j * np.angle(heading) / 4)
    return offset * CELL, turn, elongation * turn.conj() / 4
