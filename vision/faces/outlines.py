"""Guess where cards may lie, from the shapes of light and dark areas and of edges.

No one mask shows every card, so several are traced. Wrong guesses are cheap to drop later.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces import quads
from vision.faces.quads import Floats, Quad
from vision.faces.view import View

SHORTEST_SIDE = 14
"""Pixels of the searched picture. A smaller card's mark cannot be made out."""
NEIGHBOURHOOD = 25
"""Pixels. White is judged against the whitest thing this near, so uneven light does not matter."""
WHITE_SHARES = (0.55, 0.82)
"""Of the nearby white. The first keeps a shadowed card whole. The second parts card from pine."""
DARKEST_WHITE = 0.2
"""Of the picture's white. Anything darker is table, however dark its neighbours are."""
EDGE_STRENGTHS = (24, 60)
"""Canny's thresholds: a step of 15 levels starts an edge, and one of 6 carries it on."""
MIN_HULL_FILL = 0.86
"""A hull's share of the quad round it. A disc's is 0.79, and a rounded card's 0.98."""
MIN_SOLIDITY = 0.3
"""A shape's share of its hull. A card's border that is broken in one place still passes."""
SAME_OUTLINE = 0.05
"""Guesses whose bounds differ by less than this share of their size are one guess."""

LEAST_PRINT = 0.012
"""The share of a card's inside that is edge. One large mark on a large card gives twice this."""
FAINT_PRINT = 15.0
"""Levels. A line too thin to trace is still this much darker than its stock somewhere."""

_ACROSS = np.linspace(0.2, 0.8, 12).tolist()
GRID = quads.weights([(u, v) for u in _ACROSS for v in _ACROSS])

SAME_TABLE = 24.0
"""Levels. Two places that differ by less show the same table."""

_OUT = 0.14
BESIDE = quads.weights([(0.5, -_OUT), (1 + _OUT, 0.5), (0.5, 1 + _OUT), (-_OUT, 0.5)])
BEYOND = quads.weights([(-_OUT, -_OUT), (1 + _OUT, -_OUT), (1 + _OUT, 1 + _OUT), (-_OUT, 1 + _OUT)])


@dataclass(frozen=True)
class Traces:
    """The shapes found in a picture."""

    edges: MatLike
    """A mask of the picture's edges, thickened to close small gaps."""
    shapes: list[MatLike]
    """Every contour large enough to be a card."""
    islands: list[MatLike]
    """The outer contours of connected edges, among them each mark that stands clear."""
    patches: list[MatLike]
    """The contours of dark or coloured areas that white surrounds."""


def trace(view: View) -> Traces:
    found = cv2.Canny(cv2.blur(view.small, (2, 2), anchor=(0, 0)), *EDGE_STRENGTHS)
    edges = cv2.dilate(found, np.ones((2, 2), np.uint8))
    islands, enclosed = _contours(edges)
    nearby = cv2.dilate(view.whiteness, np.ones((NEIGHBOURHOOD, NEIGHBOURHOOD), np.uint8))
    shapes, patches = islands + enclosed, []
    for share in WHITE_SHARES:
        least = cv2.convertScaleAbs(nearby, alpha=share)
        np.maximum(least, np.uint8(DARKEST_WHITE * view.white_level), out=least)
        outer, holes = _contours(cv2.compare(view.whiteness, least, cv2.CMP_GT))
        shapes += outer + holes
        patches += holes
    return Traces(edges, shapes, islands, patches)


def _contours(mask: MatLike) -> tuple[list[MatLike], list[MatLike]]:
    """The outer contours and the holes, without the specks."""
    outer: list[MatLike] = []
    holes: list[MatLike] = []
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = cv2.contourArea(contour, True)
        if abs(area) > SHORTEST_SIDE**2 / 5:
            (holes if area > 0 else outer).append(contour)
    return outer, holes


def fit_quads(shapes: Sequence[MatLike]) -> Floats:
    """The distinct card-shaped outlines among some contours."""
    fitted = quads.stack(list(_enclosing(shapes)))
    return distinct(fitted[quads.card_shaped(fitted, SHORTEST_SIDE)])


def _enclosing(shapes: Sequence[MatLike]) -> Iterator[Quad]:
    for shape in shapes:
        area = cv2.contourArea(shape)
        if area < SHORTEST_SIDE**2 * 0.8:
            continue
        hull = cv2.convexHull(shape)
        hull_area = cv2.contourArea(hull)
        if area < MIN_SOLIDITY * hull_area:
            continue
        simple = cv2.approxPolyDP(hull, max(0.7, 0.012 * hull_area**0.5), True)
        if len(simple) < 4:
            continue
        quad = cv2.approxPolyN(simple.astype(np.float32), 4).reshape(-1, 2)
        if len(quad) == 4 and hull_area > MIN_HULL_FILL * cv2.contourArea(quad):
            yield np.asarray(quad)


def distinct(guesses: Floats) -> Floats:
    """The first of each set of guesses that are nearly the same."""
    if len(guesses) < 2:
        return guesses
    x, y = guesses[..., 0], guesses[..., 1]
    extents = np.stack([x, y, (x + y) * 0.7, (x - y) * 0.7])
    bounds = np.concatenate([extents.min(axis=2), extents.max(axis=2)])
    slack = SAME_OUTLINE * np.sqrt(quads.areas(guesses))
    first, second = np.nonzero(np.triu(np.abs(bounds[0] - bounds[0][:, None]) < slack, 1))
    same = np.abs(bounds[:, first] - bounds[:, second]).max(axis=0, initial=0) < slack[second]
    return np.delete(guesses, second[same], axis=0)


def stand_alone(view: View, guesses: Floats) -> np.ndarray:
    """Which have the same table beside them as beyond their corners. A cloth's checks do not."""
    if not len(guesses):
        return np.zeros(0, bool)
    beside, beyond = view.sample(BESIDE @ guesses), view.sample(BEYOND @ guesses)
    differences = np.concatenate([beside - beyond, beside - beyond[:, quads.NEXT]], axis=1)
    return np.asarray((np.abs(differences).max(axis=2) < SAME_TABLE).mean(axis=1) > 0.6)


def printed(view: View, traces: Traces, guesses: Floats) -> np.ndarray:
    """Which outlines have something well inside them, unlike the squares of a checked cloth."""
    if not len(guesses):
        return np.zeros(0, bool)
    spots = GRID @ guesses
    whiteness = view.sample(spots, view.whiteness)
    faint = whiteness.mean(axis=1) - whiteness.min(axis=1) > FAINT_PRINT
    return np.asarray(faint | (view.sample(spots, traces.edges).mean(axis=1) > 255 * LEAST_PRINT))
