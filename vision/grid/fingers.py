"""Telling a fingertip from the cell that it just covers: a finger goes on beyond the card."""

import numpy as np

from vision.card import Picture
from vision.grid.lattice import PLACES, pixels_at, project
from vision.grid.locator import MAYBE_HIDDEN, Located
from vision.grid.patch import Cells, differ

MOST_RAYS = 4
"""Of the nine ways out of a cell, how many a finger may fill. More are a table of its colour."""

_RAYS = np.outer(np.exp(1j * np.radians(np.linspace(-72, 72, 9))), np.linspace(0.3, 1.5, 13))


def has_a_finger(card: Located, cells: Cells, picture: Picture) -> bool:
    """Whether a cell of which the locator is unsure runs out of the card unbroken."""
    for cell in np.flatnonzero((card.hidden > MAYBE_HIDDEN) & (PLACES != 0)):
        place = PLACES[cell]
        spots = project(card.lattice, place + place / abs(place) * _RAYS.ravel())
        along = pixels_at(picture, spots)
        alike = ~differ(along, cells.colours[cell, :, None]).reshape(_RAYS.shape)
        if alike.all(axis=1).any() and alike[:, -1].sum() <= MOST_RAYS:
            return True
    return False
