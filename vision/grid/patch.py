"""Straightening a card, and measuring its cells and the gaps between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices, Reals, Spots
from vision.grid.lattice import PLACES, WAYS, straighten
from vision.grid.locator import DARK, WHITE, Located
from vision.grid.palette import DARKEST

PITCH, SIDE = 21, 71
"""Pixels from cell to cell in a patch, and across it. Deck files hold such patches."""
RINGS = (0.12, 0.24, 0.34, 0.41)
"""Where a cell is sampled, in cell sizes from its middle. The last ring only sees round a logo."""
NOISE, SHADING = 12, 0.14
"""Levels, and the share of its brightness, by which a pixel may differ from its cell."""
DEEPEST_SHADE = 0.5
"""The share of its level that a colour keeps beside a patch of sun."""
WHITISH = 0.35
"""The saturation of white under a warm lamp."""
BOLD_INK = 0.35
"""The share of some channel that a logo takes from white, and a pale yellow does not."""
RINGED = np.array([0] * 8 + [0.3] * 2 + [1] * 3)
"""The chance that bold ink is a logo, by how many of the twelve samples round it are white."""
UNSEEN_LOGO, MINOR_COLOUR = 0.3, 0.65
"""The chance of one on a cell that is mostly white, with this share unlike its richest colour."""
BOLD_GAP, BLACK_GAP = 0.7, 0.45
"""Beside its cells: a gap so dark that only glare could hide it, and one that no glare lies on."""
SPILL = 0.4
"""The share of a cell's sheen that its neighbours get, since a highlight may cover them whole."""


@dataclass(frozen=True, eq=False)
class Cells:
    """What one card's cells look like, in levels of blue, green and red."""

    colours: Reals
    """Cell × channel, with highlights and logos left out."""
    sheen: Reals
    """How much paler each cell is in one part than another, as under a highlight."""
    uneven: Reals
    """The share of each cell that is of some other colour."""
    floors: Reals
    """For each cell, the most white that a reflection can have added to it."""
    white_stock: Reals
    """The stock's colour if it is white, or else zeros."""
    logo: Reals
    """The chance that each is white, with something printed on it."""
    pale: int
    """How many are white or grey."""
    hidden: Reals
    """The locator's chance that something lies on each."""
    dazzled: bool
    """A highlight may have turned a cell of any colour white."""


def _indices(spots: Spots) -> Indices:
    """Where spots fall in a flattened patch."""
    pixels = np.round(spots * PITCH) + (1 + 1j) * (SIDE // 2)
    flat: Indices = (pixels.imag * SIDE + pixels.real).astype(np.intp)
    return flat


_SPOKES = 12
_BODY = 3 * _SPOKES
_RINGS = np.outer(RINGS, np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES)).ravel()
_FILLS = np.linspace(0.5, 0.9, 9)
_SAMPLES = np.array([_indices(PLACES[:, None] + _RINGS * fill) for fill in _FILLS])
_NEXT_TO = np.abs(PLACES[:, None] - PLACES) == 1
_SPILL = np.where(_NEXT_TO, SPILL, np.eye(9))
_PAIRS = np.argwhere(np.triu(_NEXT_TO))
_TOUCHES = np.eye(9, dtype=bool)[_PAIRS].any(axis=1)
"""Gap × cell."""
_ACROSS = np.add.outer(np.arange(-3, 4) * 1j, (10, 11)).ravel() / PITCH
_GAPS = _indices(PLACES[_PAIRS[:, :1]] + np.diff(PLACES[_PAIRS]) * _ACROSS)
_SIDES = np.array([(place, way) for place in PLACES for way in WAYS])
_SIDES = _SIDES[np.abs(_SIDES.sum(axis=1)) > 1.5]
_BORDER = np.array([_indices(_SIDES @ (1, fill / 2 + 0.13)) for fill in _FILLS])


def patch_of(picture: Picture, lattice: Reals) -> Picture:
    return straighten(picture, lattice, SIDE, PITCH)


def measure(picture: Picture, cards: Sequence[Located], gains: Reals | None = None) -> list[Cells]:
    """`gains` multiply the channels first."""
    if not cards:
        return []
    patches = np.array([patch_of(picture, card.lattice) for card in cards])
    if gains is not None:
        patches = np.array([cv2.transform(patch, np.diag(gains)) for patch in patches])
    fills = np.array([card.fill for card in cards])
    samples = _samples(patches, fills)
    whites = _whites(samples)
    logos = _logos(samples, whites, np.array([card.logo for card in cards]))
    colours, sheen, uneven = _colours(samples, logos > 0.5)
    whiteness = whites[..., :_BODY].mean(axis=2) + sheen
    logos = np.maximum(logos, UNSEEN_LOGO * ((whiteness > 1) & (uneven > MINOR_COLOUR)))
    row, stock = np.arange(len(cards))[:, None], np.array([card.stock for card in cards])[:, None]
    gaps = _pick(patches, row[..., None], _GAPS).mean(axis=3)
    # Black gaps show a reflection where it lies. White stock shows it only over the whole card.
    own, gap = colours.min(axis=2), np.where(_TOUCHES, gaps.min(axis=0)[..., None], 255).min(axis=1)
    floors = np.where(stock == DARK, np.minimum(own, gap), own.min(axis=1, keepdims=True))
    # Thin gaps are tinted by their cells, and a white card's border is not.
    around = np.concatenate([gaps, _pick(patches, row, _BORDER[_size(fills)])], axis=2)
    palest = np.argsort(around.min(axis=0))[:, -9:-3]
    white = around[:, row, palest].mean(axis=2).T * (stock == WHITE)
    hidden, dazzled = [card.hidden for card in cards], _dazzled(colours, gaps).tolist()
    pale = is_pale(colours.transpose(2, 0, 1)).sum(axis=1).tolist()
    return list(map(Cells, colours, sheen, uneven, floors, white, logos, pale, hidden, dazzled))


def cell_colours(patch: Picture, fill: float, logos: Flags) -> Reals:
    """Cell × channel, for a patch whose cells have this side."""
    colours: Reals = _colours(_samples(patch[None], np.array([fill])), logos[None])[0][0]
    return colours


def _samples(patches: Picture, fills: Reals) -> Reals:
    """Channel × card × cell × sample."""
    return _pick(patches, np.arange(len(patches))[:, None, None], _SAMPLES[_size(fills)])


def _whites(samples: Reals) -> Flags:
    most = samples.max(axis=0)
    return np.asarray(is_pale(samples) & (most > 0.6 * most.max(axis=(1, 2), keepdims=True)))


def _logos(samples: Reals, whites: Flags, said: Reals) -> Reals:
    """The locator's chances of a logo, checked at full size. A logo is darker than its rim."""
    least = samples.min(axis=0)
    rim = np.sort(least[..., _BODY:])[..., 2 * _SPOKES // 3]
    faint, bold = (
        (least[..., :_BODY] < (1 - depth) * rim[..., None] - NOISE / 2).sum(axis=2)
        for depth in (SHADING, BOLD_INK)
    )
    # Bold ink with white all round it is a logo, however much it looks like a small cell...
    ringed = RINGED[whites[..., _BODY:].sum(axis=2)] * (bold >= _SPOKES / 2)
    # ...unless several cells are so, which are just smaller than the locator thought.
    ringed *= (ringed[:, None] >= ringed[..., None]).sum(axis=2) == 1
    return np.asarray(np.maximum(said * (faint >= _SPOKES / 3), ringed))


def _dazzled(colours: Reals, gaps: Reals) -> Flags:
    """Whether a highlight has wiped out two bold black gaps round a pale cell, or veiled all."""
    depth = gaps.sum(axis=0) / (colours.sum(axis=2)[:, _PAIRS].mean(axis=2) + 1)
    wiped = ((depth > 1 - SHADING / 2) @ (1.0 * _TOUCHES) >= 2) & (
        np.median(depth, axis=1, keepdims=True) < BOLD_GAP
    )
    veiled = ~((depth < BOLD_GAP) @ _TOUCHES) & (np.sort(depth)[:, 2:3] < BLACK_GAP)
    return np.asarray((is_pale(colours.transpose(2, 0, 1)) & (wiped | veiled)).any(axis=1))


def _colours(samples: Reals, logos: Flags) -> tuple[Reals, Reals, Reals]:
    """Each cell's colour, sheen and unevenness."""
    least, most = samples.min(axis=0), samples.max(axis=0)
    # A highlight only washes a colour out, so the richest part of a cell is the truest.
    # A logo only darkens white, so there it is the palest.
    rank = np.where(
        logos[..., None], least, np.where(np.arange(len(_RINGS)) < _BODY, most - least, -1)
    )
    best = np.argsort(rank)[..., -_SPOKES:] + len(_RINGS) * np.arange(logos.size).reshape(-1, 9, 1)
    colours = np.sort(samples.reshape(3, -1).take(best, axis=1))[..., _SPOKES // 2]
    washed = np.sort((least / (most + DARKEST))[..., :_BODY])[..., _BODY * 9 // 10]
    own = colours.min(axis=0) / (colours.max(axis=0) + DARKEST)
    sheen = np.maximum(washed - own, 0) * ~logos
    # A shadow's edge leaves a colour its hue. On white it cannot be told from a grey mark.
    body, usual = samples[..., :_BODY], colours[..., None]
    shade = (most[..., :_BODY] / (usual.max(axis=0) + 1)).clip(DEEPEST_SHADE, 1 / DEEPEST_SHADE)
    uneven = differ(body, usual * np.where(is_pale(usual), 1, shade)).sum(axis=2) / _BODY
    return colours.transpose(1, 2, 0), (sheen[:, None] * _SPILL).max(axis=2), uneven


def is_pale(colours: Reals) -> Flags:
    """Channel first."""
    pale: Flags = colours.min(axis=0) > (1 - WHITISH) * colours.max(axis=0)
    return pale


def differ(colours: Reals, usual: Reals) -> Flags:
    """Whether colours are further from the usual than shading and noise go. Channel first."""
    far: Flags = np.abs(colours - usual).max(axis=0) > NOISE + SHADING * usual.max(axis=0)
    return far


def _size(fills: Reals) -> Indices:
    nearest: Indices = np.abs(_FILLS - fills[:, None]).argmin(axis=1)
    return nearest


def _pick(patches: Picture, card: Indices, pixel: Indices) -> Reals:
    """Some pixels, with the channel first, since NumPy is slow along a short last axis."""
    found = patches.reshape(-1, 3).take(card * SIDE**2 + pixel, axis=0)
    return np.ascontiguousarray(np.moveaxis(found, -1, 0), np.float32)
