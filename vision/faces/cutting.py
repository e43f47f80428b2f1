"""Cut out the card at a point, knowing nothing yet of what its deck looks like."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.card import Picture, Point
from vision.deck import Example
from vision.errors import DeckError
from vision.faces import around, outlines, prints, quads
from vision.faces.backs import is_check
from vision.faces.edges import Outline, snap
from vision.faces.look import CORE, MARGIN, Style
from vision.faces.matching import all_looks, plainest
from vision.faces.outlines import Traces
from vision.faces.quads import Floats, Quad
from vision.faces.ragged import ragged_quads
from vision.faces.view import View

EXAMPLE_SIDE = 128
"""Pixels along an example's long side: twice what the reader uses."""
USUAL_ASPECTS = (1.0, 1.5)
"""Square cards and playing cards, tried where too few sides can be seen."""
BORDER_GROWTH = 1.14
"""A card's size over its panel's."""
NEAR_MISS = 1.1
"""A point counts as on a card if it is within this many times its outline."""
LEAST_SUPPORT = 0.45
"""The share of a card's outline that must be seen."""
CHECK_COST = 1.0
"""For sides that run on. A cloth's check then costs too much, and a clean card in a row does not."""
WORST_COST = 1.6
"""An outline that costs more is not a card's."""


def cut_example(picture: Picture, point: Point, shows: tuple[str, ...]) -> Example:
    """The card at a point, straightened. Raises DeckError if there is none."""
    view = View(picture)
    spot = view.to_pixels(point)
    traces = outlines.trace(view)
    judged = [_judge(view, traces, outline) for outline in _outlines_at(view, traces, spot)]
    judged = [
        (cost, quad)
        for cost, quad in judged
        if cost < WORST_COST and quads.holds(quads.grown(quad, NEAR_MISS), spot)
    ]
    if not judged:
        raise DeckError(
            f"there is no card at {point[0]:.3g},{point[1]:.3g}: "
            "point at a card that lies clear, with all its edges in the picture"
        )
    quad = quads.upright(min(judged, key=lambda one: one[0])[1])
    width, height = quads.size(quad)
    return Example(shows, view.cut(quad, (round(EXAMPLE_SIDE * width / height), EXAMPLE_SIDE)))


def _outlines_at(view: View, traces: Traces, spot: Floats) -> list[Outline]:
    marks = [
        mark
        for mark in prints.marks_on_stock(view, traces.islands + traces.patches)
        if math.dist(mark.centre, spot) < around.FURTHEST * mark.length
    ]
    guesses = [
        outlines.fit_quads(traces.shapes),
        ragged_quads([shape for shape in traces.shapes if _round(shape, spot)]),
        prints.joined_patches(view, traces.patches),
        around.outlines_round(view, marks, USUAL_ASPECTS),
    ]
    near = [quad for quad in np.concatenate(guesses) if quads.holds(quads.grown(quad, 1.25), spot)]
    return snap(view, quads.stack(near), LEAST_SUPPORT)


def _round(shape: MatLike, spot: Floats) -> bool:
    left, top, width, height = cv2.boundingRect(shape)
    return bool(left <= spot[0] <= left + width and top <= spot[1] <= top + height)


def _judge(view: View, traces: Traces, outline: Outline) -> tuple[float, Quad]:
    """How unlike a card an outline is, and the card's own outline."""
    quad = quads.upright(outline.quad)
    width, height = quads.size(quad)
    patch = view.cut(quad, (CORE, CORE), MARGIN)
    looks = all_looks(patch, height / width, view.white)
    if not looks:
        return math.inf, quad
    look = plainest(looks)
    cost = (
        2.5 * (1 - outline.support)
        + max(0.0, look.aspect - 1.8)
        + 0.8 * look.flaw
        + 4 * view.overhang(quad)
    )
    if not outlines.printed(view, traces, quad[None])[0] and look.style is not Style.MARK:
        cost += 0.7
    cost += CHECK_COST * is_check(view, quad)
    if look.style is Style.PANEL:
        # With no border to vouch for it, only a whole outline tells a card from a patch of table.
        cost += (1 - look.border) * (0.5 + 4 * (1 - outline.seen[0]))
        if look.border > 0.6 and _is_panel(patch):
            quad = quads.grown(quad, BORDER_GROWTH)
    return cost, quad


def _is_panel(patch: Picture) -> bool:
    """Whether the outline is the ink's, with the white border outside it."""
    whiteness = patch.min(axis=2)

    def ring(inset: int) -> float:
        lines = [
            whiteness[inset],
            whiteness[-inset - 1],
            whiteness[:, inset],
            whiteness[:, -inset - 1],
        ]
        return float(np.median([line[2 * MARGIN : -2 * MARGIN] for line in lines]))

    return ring(MARGIN + 1) < 0.75 * ring(MARGIN - 2)
