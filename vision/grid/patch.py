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
LOGO_LEAD = 0.12
"""By this share, a cell with a logo is darkened more in its middle than round its rim."""

_SPOKES = 16
_RINGS = np.outer(
    [0.12, 0.24, 0.34, 0.41], np.exp(2j * np.pi * (np.arange(_SPOKES) + 0.5) / _SPOKES)
)
"""Where a cell's colour is sampled, in cell sizes from its middle.

The last ring is so near the edge that it is used only to see round a logo.
"""
_BODY = 3 * _SPOKES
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
BESIDE = np.array([(a, a + 1) for a in range(9) if a % 3 < 2] + [(a, a + 3) for a in range(6)])
"""The two cells beside each of the twelve gaps."""
_ALONG = np.add.outer(np.arange(-3, 4) * 1j, (10, 11)).ravel() / PITCH
_GAPS = np.concatenate([_indices(_ALONG)[BESIDE[:6, 0]], _indices(_ALONG * 1j)[BESIDE[6:, 0]]])
_EVENLY = np.full(len(_ALONG), 1 / len(_ALONG), np.float32)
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
    logo: Flags
    gaps: Reals
    """The colour half way between each pair of cells in `BESIDE`."""
    crossings: Reals
    """Cell × side × lane × step: the colours met on the way out of each cell."""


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
    paleness = -brightest(-samples)
    # A highlight only washes a colour out, so the richer part of a cell is the truer.
    body = _top(samples[:, :_BODY], chroma(samples[:, :_BODY]), _BODY // 3)
    ground = _top(samples[:, -2 * _SPOKES :], paleness[:, -2 * _SPOKES :], _SPOKES)
    darker = brightest(ground[:, None] - samples) > 1.5 * tolerance(ground)[:, None]
    inked = darker.reshape(9, 4, _SPOKES).sum(axis=2) / _SPOKES
    logo = inked[:, :2].sum(axis=1) / 2 > inked[:, 2:].min(axis=1) + LOGO_LEAD
    colours = np.where(logo[:, None], ground, body)

    strays = difference(samples[:, :_BODY], colours[:, None]) > tolerance(colours)[:, None]
    palest = np.sort(paleness[:, :_BODY], axis=1)[:, _BODY * 9 // 10]
    sheen = np.maximum(palest + brightest(-colours), 0) / (brightest(colours) + 20)
    gaps = _EVENLY @ pixels.take(_GAPS, axis=0)
    uneven = strays.sum(axis=1) / _BODY
    return Look(colours, sheen, uneven, logo, gaps, pixels.take(_CROSSINGS, axis=0))


def seams(patch: Picture) -> Reals:
    """The strongest straight edge across each cell, such as the card's own edge would make."""
    tiles = patch[MARGIN:-MARGIN, MARGIN:-MARGIN, 1].reshape(3, PITCH, 3, PITCH).swapaxes(1, 2)
    inner = tiles.reshape(9, PITCH, PITCH)[:, 2:-2, 2:-2].astype(np.float32)
    profiles = np.stack([inner.sum(axis=1), inner.sum(axis=2)], axis=1) / inner.shape[1]
    strongest: Reals = np.abs(profiles[..., 2:] - profiles[..., :-2]).max(axis=(1, 2))
    return strongest


def _median(samples: Reals) -> Reals:
    return np.sort(samples, axis=1)[:, samples.shape[1] // 2]


def _top(samples: Reals, rank: Reals, count: int) -> Reals:
    """For each cell, the middle colour of the samples that rank highest."""
    return _median(samples[np.arange(len(samples))[:, None], np.argsort(rank, axis=1)[:, -count:]])
