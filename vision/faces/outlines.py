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
WHITE_SHARES = (0.58, 0.86)
"""Of the nearby white. The first keeps a shadowed card whole. The second parts card from pine."""
LINE, LINE_SHARE = 5, 0.95
"""A line up to this many pixels wide is traced if it is darker than this share of its sides.
That finds a thin mark under a shadow's edge, and the seam between white cards."""
DARKEST_WHITE = 0.28
"""Of the picture's white. Where nothing nearby is whiter than this, there is only table."""
SPECKLE = 9.0
"""Levels allowed beyond those shares, so that the grain of a dark table is not traced."""
VIVID = 0.45
"""Weakest channel over strongest. Ink has less, and skin and wood have more."""
MANY_CHECKS = 45
"""More blank squares than any game lays out."""
EDGE_STRENGTHS = (20, 48)
"""Canny's thresholds: a step of 16 levels starts an edge, and one of 7 carries it on."""
QUIET = 1.0
"""Levels of noise up to which those thresholds hold. Above it they rise."""
MIN_HULL_FILL = 0.86
"""A hull's share of the quad round it. A disc's is 0.79, and a rounded card's 0.98."""
MIN_SOLIDITY = 0.18
"""A shape's share of its hull. A card's border that is broken in one place still passes."""
SAME_OUTLINE = 0.05
"""Guesses whose bounds differ by less than this share of their size are one guess."""

LEAST_PRINT = 0.012
"""The share of a card's inside that is edge. One large mark on a large card gives twice this."""
FAINT_PRINT = 15.0
"""Levels. A line too thin to trace is still this much darker than its stock somewhere."""

MIDDLE = (np.mgrid[3:8, 3:8].reshape(2, -1).T / 10).astype(np.float32)
_ACROSS = np.linspace(0.2, 0.8, 12).tolist()
GRID = quads.weights([(u, v) for u in _ACROSS for v in _ACROSS])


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
    busy: list[MatLike]
    """The contours of finely patterned areas."""


def trace(view: View) -> Traces:
    raised = max(1.0, _noise(view.lightness) / QUIET)
    found = cv2.Canny(view.lightness, EDGE_STRENGTHS[0] * raised, EDGE_STRENGTHS[1] * raised**0.5)
    edges = cv2.dilate(found, np.ones((2, 2), np.uint8))
    islands, enclosed = _contours(edges)
    nearby = cv2.dilate(view.whiteness, np.ones((NEIGHBOURHOOD, NEIGHBOURHOOD), np.uint8))
    too_dark = cv2.threshold(nearby, DARKEST_WHITE * view.white_level, 255, cv2.THRESH_BINARY_INV)[
        1
    ]
    busy = _contours(_busy(edges))[0]
    shapes, patches = islands + enclosed + busy, []
    leasts = [
        cv2.addWeighted(nearby, share, too_dark, 2, -SPECKLE * raised) for share in WHITE_SHARES
    ]
    unlined = cv2.morphologyEx(view.whiteness, cv2.MORPH_CLOSE, np.ones((LINE, LINE), np.uint8))
    leasts.append(cv2.addWeighted(unlined, LINE_SHARE, too_dark, 2, -SPECKLE * raised / 2))
    for least in leasts:
        outer, holes = _contours(cv2.compare(view.whiteness, least, cv2.CMP_GT))
        shapes += outer + holes
        patches += holes
    vivid = _contours(_vivid(view))[0]
    shapes += vivid
    patches += vivid
    return Traces(
        edges, _without_checks(view, shapes), islands, _without_checks(view, patches), busy
    )


def _vivid(view: View) -> MatLike:
    """Where colour is as pure as ink. That parts a panel from the hand that holds it."""
    greyest = cv2.addWeighted(view.brightness, VIVID, view.brightness, 0, -2 * SPECKLE)
    return cv2.medianBlur(cv2.compare(view.whiteness, greyest, cv2.CMP_LT), 3)


def _busy(edges: MatLike) -> MatLike:
    """Where edges are dense, as on a patterned back that has no border."""
    merged = cv2.dilate(edges, np.ones((3, 3), np.uint8))
    return cv2.dilate(cv2.erode(merged, np.ones((11, 11), np.uint8)), np.ones((7, 7), np.uint8))


def _without_checks(view: View, shapes: list[MatLike]) -> list[MatLike]:
    """Without the many blank shapes of one size that a checked cloth gives."""
    if len(shapes) < MANY_CHECKS:
        return shapes
    boxes = np.array([cv2.boundingRect(shape) for shape in shapes], np.float32)
    inside = view.sample(boxes[:, None, :2] + boxes[:, None, 2:] * MIDDLE, view.whiteness)
    areas = boxes[:, 2] * boxes[:, 3]
    blank = inside.max(axis=1) - inside.min(axis=1) < 1.5 * FAINT_PRINT
    if blank.sum() < MANY_CHECKS:
        return shapes
    usual = np.abs(np.log(areas / np.median(areas[blank]))) < 0.6
    checks = [index for index in np.flatnonzero(blank & usual).tolist() if _is_boxy(shapes[index])]
    # Each square is traced in several masks, so it is their places that are counted.
    places = (boxes[checks, :2] + boxes[checks, 2:] / 2) // np.sqrt(np.median(areas[blank]))
    dropped = set(checks) if len(set(map(tuple, places.tolist()))) >= MANY_CHECKS else set()
    return [shape for index, shape in enumerate(shapes) if index not in dropped]


def _is_boxy(shape: MatLike) -> bool:
    """Whether it fills its rectangle better than a dot does."""
    width, height = cv2.minAreaRect(shape)[1]
    return cv2.contourArea(shape) > 0.82 * width * height


def _noise(picture: MatLike) -> float:
    """The mean change between nearby pixels, without the largest, which may be edges."""
    changes = (
        cv2.absdiff(picture[::16, 2:], picture[::16, :-2]) if picture.shape[1] > 2 else picture
    )
    return float(np.sort(changes, axis=None, kind="stable")[: 1 + changes.size * 3 // 4].mean())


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


def printed(view: View, traces: Traces, guesses: Floats) -> np.ndarray:
    """Which outlines have something well inside them, unlike the squares of a checked cloth."""
    if not len(guesses):
        return np.zeros(0, bool)
    spots = GRID @ guesses
    whiteness = view.sample(spots, view.whiteness)
    faint = whiteness.mean(axis=1) - whiteness.min(axis=1) > FAINT_PRINT
    return np.asarray(faint | (view.sample(spots, traces.edges).mean(axis=1) > 255 * LEAST_PRINT))
