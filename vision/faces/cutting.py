"""Cut out the card at a point, knowing nothing yet of what its deck looks like."""

import numpy as np

from vision.card import BACK, Picture, Point
from vision.deck import Example
from vision.errors import DeckError
from vision.faces import around, outlines, quads
from vision.faces.edges import Outline, snap
from vision.faces.look import CORE, MARGIN, Look, Style
from vision.faces.matching import all_looks, plainest
from vision.faces.quads import Floats, Quad
from vision.faces.view import View

EXAMPLE_SIDE = 128
"""Pixels along an example's long side: twice what the reader uses."""
USUAL_ASPECTS = (1.0, 1.5)
"""Square cards and playing cards, tried where too few sides can be seen."""
BORDER_GROWTH = 1.14
"""A card's size over its panel's."""
LEAST_SUPPORT = 0.45
"""The share of a card's outline that must be seen."""
WORST_COST = 1.6
"""An outline that costs more is not a card's."""


def cut_example(picture: Picture, point: Point, shows: tuple[str, ...]) -> Example:
    """The card at a point, straightened. Raises DeckError if there is none."""
    view = View(picture)
    spot = view.to_pixels(point)
    judged = [
        (cost, quad, outline)
        for outline in _outlines_at(view, spot)
        for cost, quad in _as_card(view, outline, may_be_blank=shows == (BACK,))
        if cost < WORST_COST and quads.holds(quads.grown(quad, 1.06), spot)
    ]
    judged += [
        (cost + 0.3, quad, outline)
        for outline in _outlines_at(view, spot)
        for cost, quad in _as_card(view, outline, may_be_blank=False)
        if not judged and cost < WORST_COST
    ]
    if not judged:
        raise DeckError(
            f"there is no card at {point[0]:.3g},{point[1]:.3g}: "
            "point at a card that lies clear, with all its edges in the picture"
        )
    quad = quads.upright(min(judged, key=lambda one: one[0])[1])
    width, height = quads.size(quad)
    return Example(shows, view.cut(quad, (round(EXAMPLE_SIDE * width / height), EXAMPLE_SIDE)))


def _outlines_at(view: View, spot: Floats) -> list[Outline]:
    traces = outlines.trace(view)
    guesses = [outlines.fit_quads(traces.shapes), around.joined_patches(traces.patches)]
    guesses += [
        around.outlines_round(view, mark, USUAL_ASPECTS)
        for mark in around.marks_on_stock(view, traces.islands + traces.patches)
        if quads.lengths(mark.centre - spot) < around.RAY_REACH * mark.length / 2
    ]
    near = [quad for quad in np.concatenate(guesses) if quads.holds(quads.grown(quad, 1.25), spot)]
    return [one for one in snap(view, quads.stack(near)) if one.support >= LEAST_SUPPORT]


def _as_card(view: View, outline: Outline, may_be_blank: bool) -> list[tuple[float, Quad]]:
    """How unlike a card an outline is, and the card's own outline. Empty if it is blank."""
    quad = quads.upright(outline.quad)
    width, height = quads.size(quad)
    patch = view.cut(quad, (CORE, CORE), MARGIN)
    looks = all_looks(patch, height / width, view.white)
    if not looks:
        return []
    look = plainest(looks)
    cost = 3 * (1 - outline.support) + _oddness(look)
    if not outlines.printed(view, quad[None])[0]:
        cost += 0.4 if may_be_blank else 0.9
    if look.style is Style.PANEL and look.border > 0.6 and _is_panel(patch):
        quad = quads.grown(quad, BORDER_GROWTH)
    return [(cost, quad)]


def _oddness(look: Look) -> float:
    odd = max(0.0, look.aspect - 1.8) + 0.5 * min(look.flaw, 1.5)
    return odd + (0.5 * (1 - look.border) if look.style is Style.PANEL else 0.0)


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
