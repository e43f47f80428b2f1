"""Cutting a card from a photo as an example, knowing nothing yet of what its deck looks like."""

from collections.abc import Sequence

import numpy as np

from vision.card import Picture, Point
from vision.deck import Example
from vision.deck_file import MIN_SIDE
from vision.errors import DeckError
from vision.finding import Finder, Outline
from vision.finding.lengths import stands_out
from vision.finding.mats import may_lie_on
from vision.finding.outline import Floats, clockwise, straighten
from vision.symbols.recogniser import PLAINLY_A_CARD

EXAMPLE_SIDE = 128
"""Pixels along an example's long side: twice what the reader uses."""
NEAR_MISS = 1.12
"""A point counts as on a card if it is within this many times its outline."""
CLEAR, MIDDLE = 0.8, 0.3
"""A card that only the point vouches for has this score, and is centred within so many widths."""
PLAINEST = 0.95
"""If it lies within another outline, it has this score."""
TURN, LEAST_EDGES = 15, 0.6
"""Degrees between the guesses at a card of its neighbour's shape, and its least share of edges."""
LEAST_SCORE, SAME_SIZE = 0.2, 0.12
"""Down to this score, one will do whose sides are within this share of its neighbour's."""


def cut_example(picture: Picture, point: Point, shows: tuple[str, ...]) -> Example:
    """The card at a point, straightened. Raises DeckError if there is none."""
    found = Finder().find(picture)
    return cut_among(picture, found.outlines, point, shows, found.other_sizes)


def cut_among(
    picture: Picture,
    outlines: list[Outline],
    point: Point,
    shows: tuple[str, ...],
    other_sizes: Sequence[Outline] = (),
) -> Example:
    """The same, where the picture's cards have been found already."""
    pixel = np.multiply(point, picture.shape[1::-1]).astype(np.float32)
    if under := outline_at(outlines, pixel):
        return cut_at(picture, meant_within(picture, under, point, other_sizes).corners, shows)
    if missed := _centred_on(picture, pixel, outlines):
        return cut_at(picture, missed.corners, shows)
    raise DeckError(f"there is no card at {point[0]:g},{point[1]:g}")


def meant_within(
    picture: Picture, large: Outline, point: Point, other_sizes: Sequence[Outline]
) -> Outline:
    """Itself, unless it proves to be a mat or a book, since the point is amid a card on it."""
    spot = complex(*np.multiply(point, picture.shape[1::-1]))

    def is_meant(one: Outline) -> bool:
        centred = abs(one.spot - spot) < MIDDLE * one.width and not one.holds(large.centre)
        return centred and one.score > PLAINEST and may_lie_on(picture, one, large)

    if abs(large.spot - spot) < large.width / 10:
        return large
    return max(filter(is_meant, other_sizes), key=lambda one: one.area, default=large)


def _centred_on(picture: Picture, pixel: Floats, others: list[Outline]) -> Outline | None:
    """A card that was missed: one of another size, or else one that is hard to see on its cloth."""
    finder, spot = Finder(LEAST_SCORE), complex(*pixel)

    def is_centred(one: Outline) -> bool:
        return abs(one.spot - spot) < MIDDLE * one.width

    def is_clear(one: Outline) -> bool:
        return one.score > CLEAR and is_centred(one)

    found = [*filter(is_clear, finder.find(picture, accept=is_clear).outlines)]
    if not found and others:
        like = min(others, key=lambda one: abs(one.spot - spot))
        starts = [like.posed(spot, 1, degrees) for degrees in range(0, 180, TURN)]
        edged = [one for one in finder.settled(picture, starts) if one.edges > LEAST_EDGES]
        found = [one for one in edged if is_centred(one) and _may_be_a_card(picture, one, like)]
    return max(found, key=lambda one: one.score * one.edges, default=None)


def _may_be_a_card(picture: Picture, one: Outline, like: Outline) -> bool:
    """The finder doubts a card whose art is several panels, but it has its neighbour's size."""
    as_large = abs(np.sort(one.size) / np.sort(like.size) - 1).max() < SAME_SIZE
    middle = one.posed(one.spot, 0.5, 0)
    return one.score > PLAINLY_A_CARD or (as_large and stands_out(picture, one, middle))


def outline_at(outlines: list[Outline], pixel: Floats) -> Outline | None:
    """The top card under a point, or else one that the point just misses."""
    on = [one for one in outlines if one.holds(pixel)]
    near = [one for one in outlines if one.holds(one.centre + (pixel - one.centre) / NEAR_MISS)]
    return min(
        on or near,
        key=lambda one: (one.covered, float(np.hypot(*(one.centre - pixel)))),
        default=None,
    )


def cut_at(picture: Picture, corners: Floats, shows: tuple[str, ...]) -> Example:
    """The card within four corners, in pixels and in any order. Its long side is upright."""
    outline = Outline(clockwise(np.asarray(corners, np.float32)))
    across, down = outline.size
    upright = outline.corners if down >= across else np.roll(outline.corners, 1, axis=0)
    width = max(MIN_SIDE, round(EXAMPLE_SIDE * outline.width / max(across, down, 1)))
    return Example(shows, straighten(picture, upright, (width, EXAMPLE_SIDE)))
