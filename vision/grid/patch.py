"""Straightening would-be cards, and measuring their cells and the gaps between them.

Colours here have the channel first (blue, green, red, out of 255), then the card, then the cell.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.lattice import OUTWARDS, PLACES
from vision.grid.palette import DARKEST

PITCH = 21
"""Pixels from cell to cell in a patch. It is odd, so that each cell has a middle pixel."""
MARGIN = 4
"""Pixels round the cells, which take in the card's border."""
SIDE = 3 * PITCH + 2 * MARGIN
SOURCE_PITCH = 16
"""Pixels. A patch is cut from the smallest level that has this many from cell to cell."""
LOGO_LEAD = 0.12
"""By this share, a cell with a logo is darkened more in its middle than round its rim."""
LOGO_REACH = np.where(PLACES == 0, 0.6, 0.1)
"""The share of its rim that a logo may darken. Large ones are on the middle cell."""
DIMPLE = 0.5
"""Tolerances by which the core of the middle cell is darker than the rest, under a blurred logo."""
WHITISH, MAX_INK = 0.3, 0.45
"""The saturation of a white middle cell, and the share of it that is surely a logo, not its hue."""

INNER_SIDES = np.abs(PLACES[:, None] + OUTWARDS) < 1.5
BESIDE = np.array([(a, a + 1) for a in (0, 3, 6, 1, 4, 7)] + [(a, a + 3) for a in range(6)]).T
"""The two cells beside each of the twelve gaps. Each three gaps make one line across the card."""


def _indices(offsets: Spots) -> Indices:
    """Where offsets from each cell's middle, in pitches, fall in a flattened patch."""
    pixels = np.round(np.add.outer(PLACES, offsets) * PITCH) + (1 + 1j) * (SIDE // 2)
    flat: Indices = (pixels.imag * SIDE + pixels.real).astype(np.intp)
    return flat


_SPOKES = 12
_RINGS = np.outer([0.12, 0.24, 0.34, 0.41], np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES))
"""Where a cell is sampled, in cell sizes from its middle. The last ring only sees round a logo."""
_BODY = 3 * _SPOKES
_FILLS = np.linspace(0.5, 0.9, 9)
_SAMPLES = np.array([_indices(_RINGS.ravel() * fill) for fill in _FILLS])
_SPILL = np.where(np.abs(PLACES[:, None] - PLACES) == 1, 0.4, np.eye(9))
"""A highlight on one cell may cover the whole of the next, and leave no sheen there."""
_ALONG = np.add.outer(np.arange(-3, 4) * 1j, (10, 11)).ravel() / PITCH
_GAPS = np.concatenate([_indices(_ALONG)[BESIDE[0, :6]], _indices(_ALONG * 1j)[BESIDE[0, 6:]]])
_OUTSIDE = np.array([_indices(OUTWARDS * (fill / 2 + 0.13))[~INNER_SIDES] for fill in _FILLS])
_WALKS = np.add.outer(np.arange(7, 14) / PITCH, [-0.15j, 0, 0.15j])
_CROSSINGS = _indices(np.multiply.outer(_WALKS, OUTWARDS))


@dataclass(frozen=True)
class Looks:
    """What some patches show."""

    colours: Reals
    """Of each cell, with highlights and logos left out."""
    sheen: Reals
    """How much paler each cell is in one part than another, as under a highlight."""
    uneven: Reals
    """The share of each cell that is of some other colour."""
    logo: Flags
    gaps: Reals
    """The colour half way between each pair of cells in `BESIDE`."""
    outside: Reals
    """The colour just beyond each of the twelve outer sides: the border, or else the table."""


def straighten(levels: Sequence[Picture], to_picture: Reals, pitch: float) -> Picture:
    depth = min(len(levels) - 1, int(math.log2(max(1, pitch / SOURCE_PITCH))))
    shrink = 0.5**depth
    shift, middle = (shrink - 1) / 2, (SIDE // 2) / PITCH
    to_level = np.array([[shrink, 0, shift], [0, shrink, shift], [0, 0, 1]])
    from_patch = np.array([[1 / PITCH, 0, -middle], [0, 1 / PITCH, -middle], [0, 0, 1]])
    patch = cv2.warpPerspective(
        levels[depth],
        to_level @ to_picture @ from_patch,
        (SIDE, SIDE),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(patch, np.uint8)


def difference(first: Reals, second: Reals) -> Reals:
    """The largest difference in any one channel."""
    largest: Reals = np.abs(first - second).max(axis=0)
    return largest


def chroma(colours: Reals) -> Reals:
    spread: Reals = colours.max(axis=0) - colours.min(axis=0)
    return spread


def tolerance(colours: Reals) -> Reals:
    """How far shading and noise may take a pixel from its cell's colour, in levels."""
    levels: Reals = 10 + 0.14 * colours.max(axis=0)
    return levels


def look_at(patches: Picture, fill: Reals) -> Looks:
    """`fill` is the side of each patch's cells, in pitches."""
    card = np.arange(len(patches))
    size = np.abs(_FILLS - fill[:, None]).argmin(axis=1)
    samples = _pick(patches, card[:, None, None], _SAMPLES[size])
    body, rim, paleness = samples[..., :_BODY], samples[..., -2 * _SPOKES :], samples.min(axis=0)
    # A highlight only washes a colour out, so the richer part of a cell is the truer.
    richest = _top(body, chroma(body), _BODY // 3)
    ground = _top(rim, paleness[..., -2 * _SPOKES :], _SPOKES)
    darker = (ground[..., None] - samples).max(axis=0) > 1.5 * tolerance(ground)[..., None]
    logo = _has_logo(darker.reshape(-1, 9, len(_RINGS), _SPOKES).sum(axis=3) / _SPOKES, ground)
    logo[:, 4] |= _is_dimpled(samples[:, :, 4])
    colours = np.where(logo, ground, richest)

    strays = difference(body, colours[..., None]) > tolerance(colours)[..., None]
    washed = paleness[..., :_BODY] / (body.max(axis=0) + DARKEST)
    own = colours.min(axis=0) / (colours.max(axis=0) + DARKEST)
    sheen = np.maximum(np.sort(washed)[..., _BODY * 9 // 10] - own, 0) * ~logo
    sheen = (sheen[:, None] * _SPILL).max(axis=2)
    gaps = _pick(patches, card[:, None, None], _GAPS).sum(axis=3) / len(_ALONG)
    outside = _pick(patches, card[:, None], _OUTSIDE[size])
    return Looks(colours, sheen, strays.sum(axis=2) / _BODY, logo, gaps, outside)


def _has_logo(inked: Reals, ground: Reals) -> Flags:
    """`inked` is the share of each ring that is darker than the cell's palest part, `ground`."""
    edge = np.minimum(inked[..., 2], inked[..., 3])
    logo: Flags = ((inked[..., 0] + inked[..., 1]) / 2 > edge + LOGO_LEAD) & (edge <= LOGO_REACH)
    # Makers put their mark on a white middle cell, where it may be of any shape.
    middle, white = inked[:, 4], chroma(ground[..., 4]) < WHITISH * ground[..., 4].max(axis=0)
    body = middle[:, :3].sum(axis=1) / 3
    logo[:, 4] |= white & (body > LOGO_LEAD / 2) & (np.maximum(body, middle[:, 3]) < MAX_INK)
    return logo


def _is_dimpled(samples: Reals) -> Flags:
    """A small logo blurs into a faint stain, darker than the cell on every side of it."""
    rings = samples.reshape(3, -1, len(_RINGS), _SPOKES)
    core, around = rings[:, :, 0].mean(axis=2), np.sort(rings[:, :, 2])[..., _SPOKES // 4]
    dimpled: Flags = (around - core).max(axis=0) > DIMPLE * tolerance(around)
    return dimpled


def crossings(patches: Picture, card: Indices, cell: Indices) -> Reals:
    """Channel × step × lane × side × cell: the colours met on short walks out of some cells."""
    return _pick(patches, card, np.moveaxis(_CROSSINGS[cell], 0, -1))


def seams(patches: Picture, card: Indices, cell: Indices) -> Reals:
    """The strongest straight edge across each of some cells, such as a card's own edge makes."""
    tiles = patches[:, MARGIN:-MARGIN, MARGIN:-MARGIN, 1].reshape(-1, 3, PITCH, 3, PITCH)
    inner = tiles[card, cell // 3, 2:-2, cell % 3, 2:-2].astype(np.float32)
    profiles = np.stack([inner.sum(axis=1), inner.sum(axis=2)], axis=1) / (PITCH - 4)
    strongest: Reals = np.abs(profiles[..., 3:] - profiles[..., :-3]).max(axis=(1, 2))
    return strongest


def _pick(patches: Picture, card: Indices, pixel: Indices) -> Reals:
    found = patches.reshape(-1, 3).take(card * SIDE**2 + pixel, axis=0)
    return np.ascontiguousarray(np.moveaxis(found, -1, 0), np.float32)


def _top(samples: Reals, rank: Reals, count: int) -> Reals:
    """For each cell, the middle colour of the samples that rank highest."""
    each = rank.shape[-1]
    best = np.argsort(rank)[..., -count:] + np.arange(0, rank.size, each).reshape(-1, 9, 1)
    return np.sort(samples.reshape(3, -1).take(best, axis=1))[..., count // 2]
