"""The stock between cells. Where cards with no border touch, their seam is thinner than a gap."""

from dataclasses import replace

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Reals
from vision.grid.lattice import WAYS, pixels_at, project, straighten
from vision.grid.locator import DARK, GAPLESS, HIDDEN, Located
from vision.grid.patch import differ

PITCH = 20
EVEN, UNEVEN = 0.15, 0.5
"""The unevenness of most true cards, and of most lattices that lie across two."""
FACTORS = (0.3, 4.0)
"""What each of those does to a lattice's doubt."""
SAME_GAP = 0.15
"""The share by which one card's gaps differ in thickness."""
FAINTEST_LINES = 0.4
"""Of their neighbour's, under glare."""
OFF_COLOUR = 0.25
"""The share of a border that a shadow or a blurred cell may tint."""

_BORDER = np.outer(WAYS, (1.54 - 0.5j, 1.54 + 0.5j)).ravel()
_BESIDE = np.array([(-2, 2), (-2j, 2j)])
_GREY = np.ones(3, np.float32)


def with_seams_checked(card: Located, picture: Picture) -> Located:
    """The locator sees too few pixels to tell a thin seam from a gap."""
    if card.stock != DARK or card.most_hidden > HIDDEN:
        return card
    factor = float(np.interp(_unevenness(picture, card.lattice), (EVEN, UNEVEN), FACTORS))
    return replace(card, doubt=card.doubt * factor)


def cells_beside(card: Located, picture: Picture) -> list[complex]:
    """The middle of each row of cells that lies beside it, beyond a gap just like its own."""
    if card.stock == GAPLESS:
        return []
    lines = _lines(picture, card.lattice, 5) * (1 if card.stock == DARK else -1)
    gap = float(np.median(lines[:, 1:4, 1:3]))
    # The line between must be as thick all along, and the card's own lines must go on beyond it.
    between, within = abs(lines[:, 1:4, ::3] - gap), abs(lines[::-1, ::4, 1:3] - gap)
    alike = (between.mean(axis=1) < SAME_GAP * gap) & (within.max(axis=2) < 2 * SAME_GAP * gap)
    return list(project(card.lattice, _BESIDE[alike]).tolist())


def shows_the_stock_of(card: Located, other: Located, picture: Picture) -> bool:
    """Whether it has the other's dark lines, or its pale border. Gingham has neither."""
    if card.stock == DARK:
        thick, usual = (np.median(_lines(picture, one.lattice, 3)) for one in (card, other))
        return bool(thick > FAINTEST_LINES * usual)
    own, theirs = (
        pixels_at(picture, project(one.lattice, _BORDER)).astype(np.float32)
        for one in (card, other)
    )
    return bool(differ(own, np.median(theirs, axis=1, keepdims=True)).mean() <= OFF_COLOUR)


def _unevenness(picture: Picture, lattice: Reals) -> float:
    """By what share the thinnest of a card's four dark lines is thinner than the other three."""
    thinnest, *others = sorted(_lines(picture, lattice, 3).mean(axis=1).ravel().tolist())
    return float(1 - thinnest / max(np.median(others), 0.1))


def _lines(picture: Picture, lattice: Reals, cells: int) -> Reals:
    """How thick the dark lines are in a square of cells: across or down × row × line."""
    patch = straighten(picture, lattice, cells * PITCH, PITCH).astype(np.float32) @ _GREY
    # A strip through the middle of each row: way × row × cell × step.
    strips = np.array([patch, patch.T]).reshape(2, cells, PITCH, cells, PITCH)[:, :, 7:13].mean(2)
    dark = 1 - strips / (strips[..., 7:13].mean(axis=3, keepdims=True) + 1)
    lines: Reals = dark[:, :, :-1, -5:].sum(axis=3) + dark[:, :, 1:, :5].sum(axis=3)
    return lines
