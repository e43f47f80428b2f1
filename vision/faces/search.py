"""Try the guessed outlines against a deck, and keep the best reading of each card."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.faces import around, outlines, prints, quads
from vision.faces.cloth import is_check
from vision.faces.edges import Outline, overlap, snap
from vision.faces.look import CORE, MARGIN, Style
from vision.faces.matching import Match, Matcher
from vision.faces.quads import Floats
from vision.faces.ragged import ragged_quads
from vision.faces.view import View

WHOLE = 0.8
"""The share of an outline that must be seen for it to be taken as a card's, unaided."""
PERFECT = 0.95
"""The share that is seen of a card on a table that sets it off well."""
SAME_CARD = 2.2
"""The ratio of areas between a window and the untidy pile that it tops."""
LEAST_TRACED, LEAST_GUESSED = 0.6, 0.4
"""An outline with less is not read. One guessed round a mark has that mark to vouch for it."""
LEAST_MARK = 0.3
"""A mark's length over the side of the smallest card read so far. Smaller ones are not tried."""
NEAR = 1.0
"""Tolerances. A card this near an example is like it."""
FAR = 1.7
"""Tolerances. A thing this far from every example is not one of the deck's cards."""
UNSEEN_TOLERANCES = {True: 0.6, False: 0.45}
"""The share of its outline that may be unseen if a card is otherwise perfect: more if its shape
was checked."""
MOST_GROWTH = 3.5
"""A faint outline's area over that of a card already read. A card is three times a tile."""
FEWEST_SIZES, SAME_SIZE = 3, 1.6
"""So many cards of a deck in one style show its size, to within this ratio of areas."""
MOST_OUTLINES = 150
"""The best seen are read, so that a busy cloth cannot slow the search without limit."""


@dataclass(frozen=True, eq=False)
class Reading:
    outline: Outline
    match: Match

    @property
    def distance(self) -> float:
        return self.match.distance

    @property
    def cost(self) -> float:
        """The distance, with what is missing of the outline counted in."""
        return math.hypot(
            self.distance, (1 - self.outline.support) / UNSEEN_TOLERANCES[self.match.by_shape]
        )

    @property
    def plausible(self) -> bool:
        """It may be a card: its print or its outline may be doubtful, but not both."""
        clear = self.outline.support >= WHOLE - 0.05 or self.distance < NEAR / 2
        return self.cost < (FAR if clear else NEAR)

    @property
    def settled(self) -> bool:
        """No other outline of this card could do much better."""
        return self.cost < 0.7 * NEAR and self.outline.support >= WHOLE


class Search:
    """One look through one picture."""

    def __init__(self, view: View, matcher: Matcher) -> None:
        self._view = view
        self._matcher = matcher
        self._settled: list[Reading] = []
        self.readings: list[Reading] = []
        self.outlines: list[Outline] = []
        """Every well-seen outline, read or not."""
        traces = outlines.trace(view)
        guesses = outlines.fit_quads(traces.shapes)
        has_print = outlines.printed(view, traces, guesses)
        self.busy = traces.busy
        self.blanks = guesses[~has_print]
        self._read_all(guesses[has_print], LEAST_TRACED)
        self._read_all(ragged_quads(self._unexplained(traces.shapes)), LEAST_TRACED)
        if Style.PANEL in matcher.styles:
            pieces = self._unexplained(traces.patches)
            self._read_all(prints.joined_patches(view, pieces), LEAST_TRACED)
        self._read_marks(self._unexplained(traces.islands + traces.patches))

    def _read(self, outline: Outline) -> bool:
        """Whether that settles what the card there shows."""
        quad = quads.upright(outline.quad)
        width, height = quads.size(quad)
        patch = self._view.cut(quad, (CORE, CORE), MARGIN)
        match = self._matcher.match(patch, height / width, self._view.white)
        if match is None:
            return False
        self.readings.append(Reading(outline, match))
        if self.readings[-1].settled:
            self._settled.append(self.readings[-1])
        return self.readings[-1].settled

    def _read_all(self, guesses: Floats, least_support: float) -> None:
        seen = snap(self._view, guesses, least_support)
        self.outlines += seen
        seen.sort(key=lambda outline: (-round(outline.support * 8), outline.area))
        for outline in seen[:MOST_OUTLINES]:
            if self._is_worth_reading(outline):
                self._read(outline)

    def _is_worth_reading(self, outline: Outline) -> bool:
        if any(_rules_out(known, outline) for known in self._settled):
            return False
        if self._is_block_of_checks(outline):
            return False
        if outline.support >= WHOLE or not self._settled:
            return True
        return any(
            1 / 2 < outline.area / known.outline.area < MOST_GROWTH for known in self._settled
        )

    def _is_block_of_checks(self, outline: Outline) -> bool:
        """Cards in tidy rows have sides that run on too, but they are the size of those read."""
        ratios = [outline.area / known.outline.area for known in self._settled]
        if len(ratios) < FEWEST_SIZES or any(1 / SAME_SIZE < ratio < SAME_SIZE for ratio in ratios):
            return False
        return len(self._matcher.styles) == 1 and is_check(self._view, outline.quad)

    def _read_marks(self, contours: list[MatLike]) -> None:
        smallest = min((known.outline.area for known in self._settled), default=0.0)
        marks = prints.marks_on_stock(
            self._view, contours, LEAST_MARK * smallest**0.5, Style.EMBLEM in self._matcher.styles
        )
        guesses = around.outlines_round(self._view, marks, [self._matcher.aspect])
        self._read_all(guesses, LEAST_GUESSED)

    def _unexplained(self, contours: list[MatLike]) -> list[MatLike]:
        """The contours whose middles are in the region, and not on a card that has been read."""
        if not contours:
            return contours
        boxes = np.array([cv2.boundingRect(contour) for contour in contours], np.float32)
        points = boxes[:, :2] + boxes[:, 2:] / 2
        wanted = self._view.wants(points)
        if self._settled:
            known = np.stack([quads.grown(one.outline.quad, 1.1) for one in self._settled])
            inside = quads.cross(quads.sides(known), points[:, None, None] - known) > 0
            wanted &= ~np.any(inside.all(axis=2), axis=1)
        return [contours[index] for index in np.flatnonzero(wanted).tolist()]


def _rules_out(known: Reading, outline: Outline) -> bool:
    """Whether an outline is another view of a card that has been read, or is part of its print.

    A whole outline round it is read anyway, as the card may be the print. So is a perfect one
    within a card known by its colour alone, which may be a sheet that a card lies on.
    """
    if overlap(known.outline, outline) < 0.7:
        return False
    ratio = outline.area / known.outline.area
    if ratio > SAME_CARD:
        return outline.support < WHOLE
    return known.match.by_shape or ratio > 1 / SAME_CARD or outline.support < PERFECT
