"""Cutting a 3×3 card from a photo as an example, and getting its colours back."""

from typing import Any

import cv2
import numpy as np

from vision.card import Picture, Point
from vision.deck import Example
from vision.errors import DeckError
from vision.grid.arrays import Reals
from vision.grid.lattice import CORNERS, TURNED, distance_out, first_corner, project
from vision.grid.naming import name_cells
from vision.grid.palette import usual_palette
from vision.grid.patch import SIDE, look_at
from vision.grid.search import search
from vision.labels import COLOURS

CARD_REACH = 2.0
"""Pitches from its middle within which a point is on a card, wide border included."""
EXAMPLE_FILL = 0.7
"""Pitches. An example does not record its cells' size, so it is sampled as if they were small."""
SCATTER_SLACK = 0.08
"""Log colour by which cells with one label may differ through shading alone."""


def cut_example(picture: Picture, point: Point, shows: tuple[str, ...]) -> Example:
    """The card at `point`, turned so that `shows` is its reading order. Raises DeckError."""
    height, width = picture.shape[:2]
    spot = np.array([complex(point[0] * width, point[1] * height)])
    reach = {
        one: float(distance_out(project(np.linalg.inv(one.to_picture), spot))[0])
        for one in search(picture)
    }
    sighting = min(reach, key=reach.__getitem__, default=None)
    if sighting is None or not reach[sighting] <= CARD_REACH:
        raise DeckError("the point is on no card")
    corners = project(sighting.to_picture, CORNERS * 1.5)
    turns = _turns_meant(sighting.colours, shows, corners)
    return Example(shows, np.ascontiguousarray(np.rot90(sighting.patch, turns)))


def colours_of(example: Example) -> Reals:
    patch: Any = cv2.resize(example.picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return look_at(patch[None], np.array([EXAMPLE_FILL])).colours[:, 0].T


def _turns_meant(colours: Reals, shows: tuple[str, ...], corners: Reals) -> int:
    """The corner that the labels start from, since a slanted card has two near the top left."""
    logs = np.log(colours + 30)
    alike = np.equal.outer(shows, shows)
    scatter = [
        np.linalg.norm(cells[:, None] - cells, axis=2)[alike].mean()
        for cells in (logs[TURNED[turns]] for turns in range(4))
    ]
    consistent = [
        turns for turns in range(4) if scatter[turns] < 1.5 * min(scatter) + SCATTER_SLACK
    ]
    palette = usual_palette()
    (naming,) = name_cells(palette, palette.prior, colours[None], *np.zeros((2, 1, 9)))
    usual = np.array(COLOURS)[list(naming.options[0])]
    nearest = first_corner(corners)
    near = [nearest, *np.argsort(corners.real + corners.imag)[:2].tolist()]
    choices = [turns for turns in near if turns in consistent] or consistent
    # One cell's agreement could be chance, so the nearest corner has that much of a lead.
    return int(max(choices, key=lambda t: (usual[TURNED[t]] == shows).sum() + 1.5 * (t == nearest)))
