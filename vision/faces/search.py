"""Try the guessed outlines against a deck, and keep the best reading of each card."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from cv2.typing import MatLike

from vision.faces import around, outlines, quads
from vision.faces.edges import Outline, snap
from vision.faces.look import CORE, MARGIN, Style
from vision.faces.matching import Match, Matcher
from vision.faces.quads import Floats
from vision.faces.view import View

WHOLE = 0.8
"""The share of an outline that must be seen for it to be taken as a card's, unaided."""
LEAST_SUPPORT = 0.6
"""A traced outline with less is not read."""
NEAR = 1.0
"""Tolerances. A card this near an example is like it."""
FAR = 2.0
"""Tolerances. A thing this far from every example is not one of the deck's cards."""
SAME_CARD = 0.45
"""Outlines that share this much of the smaller cannot both be top cards."""
MOST_OUTLINES = 150
"""The best seen are read, so that a busy cloth cannot slow the search without limit."""


@dataclass(frozen=True, eq=False)
class Reading:
    outline: Outline
    match: Match | None

    @property
    def distance(self) -> float:
        return self.match.distance if self.match else FAR * 2

    @property
    def cost(self) -> float:
        """Lower for the likelier of two readings of one place."""
        return self.distance + 2 * (1 - self.outline.support)

    @property
    def settled(self) -> bool:
        """No other outline of this card could do much better."""
        return self.distance < 0.8 * NEAR and self.outline.support >= WHOLE


class Search:
    """One look through one picture."""

    def __init__(self, view: View, matcher: Matcher) -> None:
        self._view = view
        self._matcher = matcher
        self._settled: list[Outline] = []
        self.readings: list[Reading] = []
        self.outlines: list[Outline] = []
        """Every well-seen outline, read or not."""
        traces = outlines.trace(view)
        guesses = outlines.fit_quads(traces.shapes)
        has_print = outlines.printed(view, guesses)
        self.blanks = guesses[~has_print]
        self._read_all(guesses[has_print])
        styles = {look.style for look in matcher.looks}
        if Style.PANEL in styles:
            self._read_all(around.joined_patches(self._unexplained(traces.patches)))
        if Style.MARK in styles:
            self._read_marks(self._unexplained(traces.islands + traces.patches))

    def read(self, outline: Outline) -> Reading:
        quad = quads.upright(outline.quad)
        width, height = quads.size(quad)
        patch = self._view.cut(quad, (CORE, CORE), MARGIN)
        reading = Reading(outline, self._matcher.match(patch, height / width, self._view.white))
        self.readings.append(reading)
        if reading.settled:
            self._settled.append(outline)
        return reading

    def _read_all(self, guesses: Floats) -> None:
        seen = [one for one in snap(self._view, guesses) if one.support >= LEAST_SUPPORT]
        self.outlines += seen
        seen.sort(key=lambda outline: (-round(outline.support * 8), outline.area))
        for outline in seen[:MOST_OUTLINES]:
            if not any(_same_card(outline, other) for other in self._settled):
                self.read(outline)

    def _read_marks(self, contours: list[MatLike]) -> None:
        aspects = {
            round(look.aspect, 1) for look in self._matcher.looks if look.style is Style.MARK
        }
        for mark in around.marks_on_stock(self._view, contours):
            if self._explained(mark.centre):
                continue
            guesses = around.outlines_round(self._view, mark, [float(np.median(list(aspects)))])
            for outline in sorted(snap(self._view, guesses), key=lambda one: -one.support)[:3]:
                if self.read(outline).settled:
                    break

    def _explained(self, point: Floats) -> bool:
        return any(quads.holds(outline.quad, point) for outline in self._settled)

    def _unexplained(self, contours: list[MatLike]) -> list[MatLike]:
        """The contours that are not on a card that has been read."""
        if not self._settled or not contours:
            return contours
        points = np.array([contour[0, 0] for contour in contours], np.float32)
        known = np.stack([quads.grown(outline.quad, 1.25) for outline in self._settled])
        inside = quads.cross(quads.sides(known), points[:, None, None] - known) > 0
        return [contours[index] for index in np.flatnonzero(~inside.all(axis=2).any(axis=1))]


def _same_card(a: Outline, b: Outline) -> bool:
    return 0.5 < a.area / b.area < 2 and max(a.share_in(b), b.share_in(a)) > 0.8


def best_of_each(readings: Iterable[Reading]) -> list[Reading]:
    """The readings that no likelier one overlaps, likeliest first."""
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda one: one.cost):
        if not any(overlap(reading.outline, other.outline) > SAME_CARD for other in kept):
            kept.append(reading)
    return kept


def overlap(a: Outline, b: Outline) -> float:
    """The share of the smaller outline that lies in the larger."""
    return a.share_in(b) if a.area < b.area else b.share_in(a)
