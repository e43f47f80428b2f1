"""Telling a fingertip from the cell that it hides: a finger goes on beyond the card."""

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Reals
from vision.grid.cells import colours_at
from vision.grid.lattice import PLACES, project
from vision.grid.patch import difference, tolerance

SHADING = 1.2
"""Tolerances by which a finger's colour changes along it."""
MOST_RAYS = 4
"""Of the nine ways out of a cell, how many a finger may fill. More are a table of its colour."""

_OUTWARDS = PLACES / np.maximum(np.abs(PLACES), 1)
_RAYS = np.outer(np.exp(1j * np.radians(np.linspace(-72, 72, 9))), np.linspace(0.3, 1.5, 13))
_SPOTS = PLACES[:, None] + _OUTWARDS[:, None] * _RAYS.ravel()


def fingered(picture: Picture, to_picture: Reals, colours: Reals, suspects: Flags) -> Flags:
    """Which suspects run out of their card unbroken. `colours` has the channel first."""
    found = np.zeros(suspects.shape, bool)
    for card, cell in np.argwhere(suspects & (PLACES != 0)).tolist():
        along = colours_at(picture, project(to_picture[card], _SPOTS[cell])).T
        own = colours[:, card, cell, None]
        alike = (difference(along, own) < SHADING * tolerance(own)).reshape(_RAYS.shape)
        found[card, cell] = alike.all(axis=1).any() and alike[:, -1].sum() <= MOST_RAYS
    return found
