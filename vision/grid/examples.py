"""Cutting a 3×3 card from a photo as an example, and getting its colours back."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from vision.card import Picture, Point
from vision.deck import Example
from vision.errors import DeckError
from vision.finding.outline import clockwise
from vision.grid.arrays import Reals
from vision.grid.lattice import CORNERS, PLACES, TURNED, distance_out, first_corner, posed, project
from vision.grid.layout import CLEAN, LEAST_PITCH, NO_CARD, cards_on_top
from vision.grid.locator import Located, Locator, lattice_within
from vision.grid.naming import name_cells
from vision.grid.palette import Palette, Swatches, usual_palette, widened
from vision.grid.patch import SIDE, cell_colours, patch_of
from vision.grid.search import Search
from vision.labels import COLOURS

CARD_REACH = 2.0
"""Pitches from its middle within which a point is on a card, wide border included."""
EXAMPLE_FILL = 0.7
"""Pitches. An example does not record its cells' size, so it is sampled as if they were small."""
SCATTER_SLACK = 0.08
"""Log colour by which cells with one label may differ through shading alone."""
SIZES = 9
"""At which a card is sought round a point, from the smallest to one that fills the picture."""


def cut_example(picture: Picture, point: Point, shows: tuple[str, ...]) -> Example:
    """The card at `point`, turned so that `shows` is its reading order. Raises DeckError."""
    pixel = np.multiply(point, picture.shape[1::-1])
    locator, spot = Locator(), complex(*pixel)
    # The person says that a card is here, so a look at each size mostly does without the finder.
    pitches = np.geomspace(LEAST_PITCH, max(LEAST_PITCH, min(picture.shape[:2]) / 3), SIZES)
    guesses = locator.locate_all(picture, [posed(spot, pitch) for pitch in pitches])
    laid = cards_on_top(locator, picture, [one for one in guesses if one.doubt < NO_CARD], False)
    found = _under(pixel, [card.place for card in laid if not card.unclear])
    if not found or found.flaws > CLEAN:
        found = _under(pixel, [grid.place for grid in Search([]).find(picture)[0]]) or found
    if not found:
        raise DeckError("the point is on no card")
    return _example(picture, found.lattice, shows)


def cut_at(picture: Picture, corners: Reals, shows: tuple[str, ...]) -> Example:
    """The card whose outer edge has these four corners, in pixels. It is never refused."""
    guess = lattice_within(clockwise(np.asarray(corners, np.float32)))
    found = Locator().locate(picture, guess)
    # The person's word stands against a lattice that has moved to another cell.
    moved = distance_out(project(np.linalg.inv(found.lattice) @ guess, PLACES) - PLACES).max()
    return _example(
        picture, found.lattice if found.doubt < NO_CARD and moved < 0.7 else guess, shows
    )


def swatches_of(
    faces: Sequence[Example], usual: Palette | None = None
) -> tuple[Palette, list[Swatches]]:
    """A palette that has all their colours, and their cells as numbered in it."""
    usual = usual or usual_palette()
    words = dict.fromkeys(word for face in faces for word in face.shows if word not in usual.names)
    palette = widened(usual, list(words))
    numbers = ([palette.names.index(word) for word in face.shows] for face in faces)
    return palette, list(map(Swatches, map(colours_of, faces), map(np.array, numbers)))


def colours_of(example: Example) -> Reals:
    """Any white cell may have a logo."""
    return _colours(example.picture, np.equal(example.shows, "white"))


def _colours(picture: Picture, logos: Reals) -> Reals:
    patch: Any = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return cell_colours(patch, EXAMPLE_FILL, logos)


def _example(picture: Picture, lattice: Reals, shows: tuple[str, ...]) -> Example:
    patch = patch_of(picture, lattice)
    # Only the middle cell is the same from every corner, and that is where logos are.
    colours = _colours(patch, np.equal(shows, "white") & (PLACES == 0))
    turns = _turns_meant(colours, shows, project(lattice, CORNERS * 1.5))
    return Example(shows, np.ascontiguousarray(np.rot90(patch, turns)))


def _under(pixel: Reals, cards: list[Located]) -> Located | None:
    """The top card that a point is on, if there is one."""
    spot = np.array([complex(*pixel)])
    reach = {one: distance_out(project(np.linalg.inv(one.lattice), spot))[0] for one in cards}
    near = [one for one in cards if reach[one] <= CARD_REACH]
    return min(near, key=lambda one: reach[one] + one.most_hidden, default=None)


def _scatter(colours: Reals, shows: tuple[str, ...]) -> list[float]:
    """How far cells with one label differ in log colour, reading from each of the corners."""
    logs, alike = np.log(colours + 30), np.equal.outer(shows, shows)
    return [
        float(np.linalg.norm(cells[:, None] - cells, axis=2)[alike].mean())
        for cells in logs[TURNED]
    ]


def _turns_meant(colours: Reals, shows: tuple[str, ...], corners: Reals) -> int:
    """The corner that the labels start from, since a slanted card has two near the top left."""
    scatter = _scatter(colours, shows)
    consistent = [
        turns for turns in range(4) if scatter[turns] < 1.5 * min(scatter) + SCATTER_SLACK
    ]
    palette = usual_palette()
    (naming,) = name_cells(palette, palette.prior, colours[None], sheen=np.zeros((1, 9)))
    usual = np.array(COLOURS)[list(naming.options[0])]
    nearest = first_corner(corners)
    near = [nearest, *np.argsort(corners.real + corners.imag)[:2].tolist()]
    choices = [turns for turns in near if turns in consistent] or consistent
    # One cell's agreement could be chance, so the nearest corner has that much of a lead.
    return int(max(choices, key=lambda t: (usual[TURNED[t]] == shows).sum() + 1.5 * (t == nearest)))
