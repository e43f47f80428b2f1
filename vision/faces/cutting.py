"""Cut out the card at a point, knowing nothing yet of what its deck looks like."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.card import Picture, Point
from vision.deck import Example
from vision.errors import DeckError
from vision.faces import around, outlines, prints, quads
from vision.faces.cloth import is_check
from vision.faces.edges import Outline, overlap, snap
from vision.faces.examples import all_looks, plainest, study
from vision.faces.look import CORE, MARGIN, Look, Style
from vision.faces.outlines import Traces
from vision.faces.quads import Floats, Quad
from vision.faces.ragged import ragged_quads
from vision.faces.view import View

EXAMPLE_SIDE = 128
"""Pixels along an example's long side: twice what the reader uses."""
EXAMPLE_WHITE = 240
"""The level of an example's brightest pixel."""
USUAL_ASPECTS = (1.0, 1.5)
"""Square cards and playing cards, tried where too few sides can be seen."""
BORDER_GROWTH = 1.14
"""A card's size over its panel's."""
PANEL_SHADE, BORDER_TINT = 0.75, 0.8
"""A panel has less than the first share of its border's whiteness. The border's weakest channel
has more than the second share of its strongest."""
NEAR_MISS = 1.12
"""A point counts as on a card if it is within this many times its outline."""
LEAST_SUPPORT = 0.45
"""The share of a card's outline that must be seen."""
LAYOUT_CARDS, LAYOUT_SHARES, LAYOUT_SUPPORT = 5, (0.02, 0.2), 0.97
"""An outline is no card if it holds this many outlines, of these sizes, seen this well."""
SLICE, ON_EDGE = 0.75, 0.08
"""The most of a card that a slice of it covers, and how near its corners are to the card's edge."""

SPOTLESS = 0.25
"""A cost up to which an outline is one whole card. Two that touch leave a gap between marks."""
WORST_COST = 1.6
"""An outline that costs more is not a card's. A clean card in full view costs nothing."""
UNSEEN_COST = 2.5
"""For each share of its outline that is not seen, or is out of the picture."""
FLAW_COST = 0.8
"""For each unit of its look's flaw."""
BLANK_COST = 0.7
"""For having nothing printed on it, which few cards do."""
CHECK_COST = 1.0
"""For sides that run on. A blank check then costs too much, and a card in a row does not."""
HOLDER_COST = 1.0
"""For holding a clean card: it is a mat, or several cards together."""


@dataclass(frozen=True, eq=False)
class _Candidate:
    outline: Outline
    look: Look
    cost: float
    quad: Quad
    """The whole card, where the outline is only its panel's."""


def cut_example(picture: Picture, point: Point, shows: tuple[str, ...]) -> Example:
    """The card at a point, straightened. Raises DeckError if there is none."""
    view = View(picture)
    spot = view.to_pixels(point)
    traces = outlines.trace(view)
    judged = (_judge(view, traces, outline) for outline in _outlines_at(view, traces, spot))
    found = [one for one in judged if one and quads.holds(quads.grown(one.quad, NEAR_MISS), spot)]
    found = [one for one in found if not any(_is_slice(one, other) for other in found)]
    costs = {one: one.cost + HOLDER_COST * _holds_a_card(one, found) for one in found}
    for candidate in sorted(found, key=costs.__getitem__):
        if costs[candidate] < WORST_COST and not _is_layout(view, traces, candidate.quad):
            example = Example(shows, _straightened(view, candidate.quad))
            if study([example]):
                return example
    raise DeckError(
        f"there is no card at {point[0]:.3g},{point[1]:.3g}: "
        "point at a card that lies clear, with all its edges in the picture"
    )


def _outlines_at(view: View, traces: Traces, spot: Floats) -> list[Outline]:
    nearby = [shape for shape in traces.islands + traces.patches if _is_near(shape, spot, 2)]
    guesses = [
        outlines.fit_quads(traces.shapes),
        ragged_quads([shape for shape in traces.shapes if _is_near(shape, spot, 0.7)]),
        prints.joined_patches(
            view, [shape for shape in traces.patches if _is_near(shape, spot, 2)]
        ),
        around.outlines_round(view, prints.marks_on_stock(view, nearby), USUAL_ASPECTS),
    ]
    near = [quad for quad in np.concatenate(guesses) if quads.holds(quads.grown(quad, 1.3), spot)]
    return snap(view, quads.stack(near), LEAST_SUPPORT)


def _is_near(shape: MatLike, spot: Floats, lengths: float) -> bool:
    left, top, width, height = cv2.boundingRect(shape)
    return math.dist(spot, (left + width / 2, top + height / 2)) < lengths * math.hypot(
        width, height
    )


def _judge(view: View, traces: Traces, outline: Outline) -> _Candidate | None:
    quad = quads.upright(outline.quad)
    width, height = quads.size(quad)
    patch = view.cut(quad, (CORE, CORE), MARGIN)
    looks = all_looks(patch, height / width, view.white)
    if not looks:
        return None
    look = plainest(looks)
    blank = look.style is not Style.MARK and not outlines.printed(view, traces, quad[None])[0]
    cost = (
        UNSEEN_COST * (1 - outline.support + view.overhang(quad))
        + FLAW_COST * look.flaw
        + BLANK_COST * blank
        + CHECK_COST * is_check(view, quad)
        + max(0.0, look.aspect - 1.8)
    )
    if look.style is not Style.MARK:
        # With no border to vouch for it, only a whole outline tells a card from a patch of table.
        cost += (1 - look.border) * (0.5 + 4 * (1 - outline.seen[0]))
    if look.border > 0.6 and _is_panel(patch, view.white):
        quad = quads.grown(quad, BORDER_GROWTH)
    return _Candidate(outline, look, cost, quad)


def _is_slice(part: _Candidate, whole: _Candidate) -> bool:
    """Whether lines printed across a spotless card have passed for two sides of a smaller one."""
    if whole.look.style is not Style.MARK or whole.cost > SPOTLESS:
        return False
    slack = ON_EDGE * whole.outline.area**0.5
    return part.outline.area < SLICE * whole.outline.area and all(
        abs(cv2.pointPolygonTest(whole.outline.quad, corner, True)) < slack
        for corner in part.outline.quad.tolist()
    )


def _holds_a_card(holder: _Candidate, candidates: list[_Candidate]) -> bool:
    return any(
        one.outline.area < 0.6 * holder.outline.area and one.cost < HOLDER_COST
        for one in candidates
        if one.look.style is Style.MARK and one.outline.seen[0] > 0.9
    )


def _is_layout(view: View, traces: Traces, quad: Quad) -> bool:
    """Whether several printed cards lie within an outline, as round nine tidy piles."""
    guesses = outlines.fit_quads(traces.shapes)
    shares = quads.areas(guesses) / cv2.contourArea(quad)
    guesses = guesses[(shares > LAYOUT_SHARES[0]) & (shares < LAYOUT_SHARES[1])]
    cards: list[Outline] = []
    for one in snap(view, guesses[outlines.printed(view, traces, guesses)], LAYOUT_SUPPORT):
        if quads.holds(quad, one.centre) and not any(overlap(one, other) for other in cards):
            cards.append(one)
    return len(cards) >= LAYOUT_CARDS


def _is_panel(patch: Picture, white: Floats) -> bool:
    """Whether the outline is the ink's, with a white border outside it and not pale wood."""

    def ring(inset: int) -> Floats:
        sides = [patch[inset], patch[~inset], patch[:, inset], patch[:, ~inset]]
        colour = np.median([side[2 * MARGIN : -2 * MARGIN] for side in sides], axis=(0, 1))
        return np.asarray(colour / white)

    inside, outside = ring(MARGIN + 1), ring(MARGIN - 2)
    return bool(
        inside.min() < PANEL_SHADE * outside.min() and outside.min() > BORDER_TINT * outside.max()
    )


def _straightened(view: View, quad: Quad) -> Picture:
    width, height = quads.size(quad)
    card = view.cut(quad, (round(EXAMPLE_SIDE * width / height), EXAMPLE_SIDE))
    # The room's light is not kept with an example, so its colour is taken out now.
    balanced = (card + 0.5) / view.white
    return np.asarray(np.rint(balanced * (EXAMPLE_WHITE / balanced.max())), np.uint8)
