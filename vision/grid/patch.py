"""Straightening a would-be card, and measuring its cells and the gaps between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.lattice import PLACES, Lattice

PITCH = 21
"""Pixels from cell to cell in a patch. It is odd, so that each cell has a middle pixel."""
MARGIN = 6
"""Pixels round the cells, which take in the card's border."""
SIDE = 3 * PITCH + 2 * MARGIN
SOURCE_PITCH = 14
"""Pixels. A patch is cut from the smallest level that has this many from cell to cell."""
MAX_FILL = 0.9
"""Pitches. Samples stay clear of the gap even when cells seem to touch."""

_SPOKES = 16
_RINGS = np.outer([0.12, 0.24, 0.35], np.exp(2j * np.pi * (np.arange(_SPOKES) + 0.5) / _SPOKES))
"""Where a cell's colour is sampled, in cell sizes from its middle. The last ring is its rim."""
_OUTWARDS = np.array([1, 1j, -1, -1j])
INNER_SIDES = np.abs((PLACES[:, None] + _OUTWARDS)) < 1.5


def _indices(offsets: Spots) -> Indices:
    """Where offsets from each cell's middle, in pitches, fall in a flattened patch."""
    pixels = np.round(np.add.outer(PLACES, offsets) * PITCH) + (1 + 1j) * (SIDE // 2)
    flat: Indices = (pixels.imag * SIDE + pixels.real).astype(np.intp)
    return flat


_LANES = np.array([-0.17j, 0, 0.17j])
_CROSSINGS = _indices(np.multiply.outer(_OUTWARDS, np.add.outer(_LANES, np.arange(6, 14) / PITCH)))
"""Cell × side × lane × step: short walks out of each cell and across the gap."""
_GAPS = _indices(np.multiply.outer(_OUTWARDS, _LANES + 0.49))[INNER_SIDES].ravel()
_FILLS = np.linspace(0.5, MAX_FILL, 9)
_SAMPLES = [_indices(_RINGS.ravel() * fill) for fill in _FILLS]


@dataclass(frozen=True)
class Look:
    """What a patch shows. Colours are blue, green and red, out of 255."""

    colours: Reals
    """Of each cell, with highlights and logos left out."""
    sheen: Reals
    """How much paler each cell is in one part than another, as under a highlight."""
    uneven: Reals
    """The share of each cell that is of some other colour."""
    rim_uneven: Reals
    """The same for its rim, which a logo does not reach."""
    walls: Reals
    """Cell × side: the weakest step in colour met on the way out."""
    gaps: Reals
    """Cell × side: the colour half way to the next cell."""
    stock: Reals
    """The usual colour between the cells."""


def straighten(levels: Sequence[Picture], lattice: Lattice) -> Picture:
    depth = min(len(levels) - 1, max(0, int(math.log2(lattice.pitch / SOURCE_PITCH))))
    shrink = 0.5**depth
    shift, middle = (shrink - 1) / 2, (SIDE // 2) / PITCH
    to_level = np.array([[shrink, 0, shift], [0, shrink, shift], [0, 0, 1]])
    from_patch = np.array([[1 / PITCH, 0, -middle], [0, 1 / PITCH, -middle], [0, 0, 1]])
    patch: Any = cv2.warpPerspective(
        levels[depth],
        to_level @ lattice.to_picture @ from_patch,
        (SIDE, SIDE),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(patch, np.uint8)


def difference(first: Reals, second: Reals) -> Reals:
    """The largest difference in any one channel."""
    return brightest(np.abs(first - second))


def brightest(colours: Reals) -> Reals:
    value: Reals = np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])
    return value


def chroma(colours: Reals) -> Reals:
    spread: Reals = brightest(colours) + brightest(-colours)
    return spread


def tolerance(colours: Reals) -> Reals:
    """How far shading and noise may take a pixel from its cell's colour."""
    return 10 + 0.14 * brightest(colours)


def look_at(patch: Picture, fill: float) -> Look:
    pixels = patch.reshape(-1, 3).astype(np.float32)
    samples = pixels.take(_SAMPLES[int(np.abs(_FILLS - fill).argmin())], axis=0)
    rim = _median(samples[:, -_SPOKES:])
    strays: Flags = difference(samples, rim[:, None]) > tolerance(rim)[:, None]
    uneven = strays.sum(axis=1) / _RINGS.size
    rim_uneven = strays[:, -_SPOKES:].sum(axis=1) / _SPOKES
    logo = (uneven > rim_uneven + 0.1) & (rim_uneven < 0.3)
    colours = np.where(logo[:, None], rim, _richest(samples))
    paleness = np.sort(-brightest(-samples), axis=1)[:, _RINGS.size * 9 // 10]
    sheen = np.maximum(paleness + brightest(-colours), 0) / (brightest(colours) + 20)
    crossings = pixels.take(_CROSSINGS, axis=0)
    walls = difference(crossings, colours[:, None, None, None]).max(axis=3).min(axis=2)
    stock = _median(pixels.take(_GAPS, axis=0)[None])[0]
    return Look(colours, sheen, uneven, rim_uneven, walls, crossings[:, :, 1, 4], stock)


def seams(patch: Picture) -> Reals:
    """The strongest straight edge across each cell, such as the card's own edge would make."""
    tiles = patch[MARGIN:-MARGIN, MARGIN:-MARGIN, 1].reshape(3, PITCH, 3, PITCH).swapaxes(1, 2)
    inner = tiles.reshape(9, PITCH, PITCH)[:, 2:-2, 2:-2].astype(np.float32)
    profiles = np.stack([inner.sum(axis=1), inner.sum(axis=2)], axis=1) / inner.shape[1]
    strongest: Reals = np.abs(profiles[..., 2:] - profiles[..., :-2]).max(axis=(1, 2))
    return strongest


def _median(samples: Reals) -> Reals:
    return np.sort(samples, axis=1)[:, samples.shape[1] // 2]


def _richest(samples: Reals) -> Reals:
    """The colour of the more colourful part of each cell, since a highlight only washes it out."""
    count = samples.shape[1]
    order = np.argsort(chroma(samples), axis=1)[:, count * 2 // 3 :]
    return _median(samples[np.arange(len(samples))[:, None], order])
