"""Compare a straightened card with a deck's examples."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from vision.card import BACK, Picture
from vision.deck import Example
from vision.faces.distances import build_distance, colour_distance
from vision.faces.examples import DESCRIBERS, SAME_COLOUR, likeness, study
from vision.faces.look import CORE, MARGIN, Look, Style, ramp, turned
from vision.faces.quads import Floats

SQUARE = 1.2
"""Aspect below which a card's long side cannot be told."""
LOPSIDED = (0.6, 0.1)
"""A mark's symmetry, from fine to untrustworthy, where the deck's are all symmetric."""
SMALL_MARK = (0.75, 0.4)
"""Likewise for a mark's size over that of the deck's smallest."""
SHARED_LAYOUT = (0.4, 0.8)
"""Panels share a layout if they correlate by the first. Other digits may give only the second."""
OTHER_LAYOUT = (0.2, 0.5)
"""How far a panel's best correlation falls short of that, from fine to untrustworthy."""
INKED_SIDES = 0.4
"""Of white. A card this dark just inside its sides is probably not a mark on pale stock."""
LEAD = 0.25
"""Tolerances by which a sure label leads the next."""
LEAD_RATIO = 1.7
"""And how many times further away the next one is."""


class Fit(NamedTuple):
    """How one look of a card compares with one example, in tolerances."""

    distance: float
    difference: float
    """The distance without the card's own flaws."""
    label: str
    look: Look
    by_shape: bool
    """Its shape was checked as well as its colour, so a stray thing is unlikely to pass."""


@dataclass(frozen=True)
class Match:
    """The labels that a card may show."""

    ranked: tuple[Fit, ...]
    """The best fit of each label, nearest first."""

    @property
    def label(self) -> str:
        return self.ranked[0].label

    @property
    def distance(self) -> float:
        return self.ranked[0].distance

    @property
    def look(self) -> Look:
        return self.ranked[0].look

    @property
    def by_shape(self) -> bool:
        return self.ranked[0].by_shape

    @property
    def rivals(self) -> list[str]:
        """The other labels that are nearly as likely."""
        best, *others = self.ranked
        limit = max(best.difference + LEAD, best.difference * LEAD_RATIO)
        # The card's own flaws count against every label in its style, and would hide the lead.
        return [
            fit.label
            for fit in others
            if (fit.difference if fit.look is best.look else fit.distance) < limit
        ]


class Matcher:
    """Knows the labels of one deck."""

    def __init__(self, examples: Sequence[Example]) -> None:
        known = study(examples)
        groups = {style: [one for one in known if one.look.style is style] for style in Style}
        self._known = {style: group for style, group in groups.items() if group}
        self._shapes = {
            style: np.stack([turned(one.look.shape) for one in group])
            for style, group in self._known.items()
        }
        marks = groups[Style.MARK]
        self._symmetric = not all(one.by_shape for one in marks) and all(
            one.look.symmetry > LOPSIDED[0] for one in marks
        )
        self._least_extent = min((one.look.extent for one in marks), default=1.0)
        self._layout = _shared_layout([one.look for one in groups[Style.PANEL] if not one.by_shape])
        self.styles = frozenset(self._known)
        self.aspect = statistics.median([one.look.aspect for one in marks or known] or [1.0])
        """The usual long side over short of its cards with marks."""

    def match(self, patch: Picture, aspect: float, light: Floats) -> Match | None:
        """The nearest labels to a straightened card, or None if it is in none of their styles."""
        fits: list[Fit] = []
        for style in self._likeliest_first(patch, light):
            look = DESCRIBERS[style](patch, aspect, light)
            fits += self._fits(look) if look else []
            if any(fit.distance < SAME_COLOUR for fit in fits):
                break
        nearest: dict[str, Fit] = {}
        for fit in sorted(fits, key=lambda fit: fit.distance):
            nearest.setdefault(fit.label, fit)
        return Match(tuple(nearest.values())) if nearest else None

    def _likeliest_first(self, patch: Picture, light: Floats) -> list[Style]:
        """The deck's styles. Trying the right one first saves describing the card in the rest."""
        inset = MARGIN + CORE // 6
        sides = patch[inset:-inset, (inset, -inset - 1)]
        inked = min(cv2.mean(sides)[:3] / light) < INKED_SIDES
        order = (Style.PANEL, Style.EMBLEM, Style.MARK) if inked else tuple(Style)
        return [style for style in order if style in self.styles]

    def confusable(self) -> list[tuple[str, str]]:
        """The pairs of labels whose examples a small change of light would mix up."""
        pairs = {
            (min(one.label, fit.label), max(one.label, fit.label))
            for group in self._known.values()
            for one in group
            for fit in self._fits(one.look)
            if fit.label != one.label and fit.difference < 1.5 * LEAD
        }
        return sorted(pairs)

    def _unlike_deck(self, look: Look) -> float:
        """How far a card breaks habits that all the deck's cards keep, whatever they show."""
        if look.style is Style.PANEL and self._layout:
            return ramp(
                self._layout - float((self._shapes[look.style] @ look.shape).max()), *OTHER_LAYOUT
            )
        if look.style is not Style.MARK:
            return 0.0
        lopsided = ramp(look.symmetry, *LOPSIDED) if self._symmetric else 0.0
        return math.hypot(lopsided, ramp(look.extent / self._least_extent, *SMALL_MARK))

    def _fits(self, look: Look) -> list[Fit]:
        unusual = self._unlike_deck(look)
        by_turn = (self._shapes[look.style] @ look.shape).tolist()
        fits = []
        for one, turns in zip(self._known[look.style], by_turn, strict=True):
            oblong = min(look.aspect, one.look.aspect) > SQUARE
            difference = math.hypot(
                (1 - max(turns[::2] if oblong else turns)) / one.shape_tolerance,
                colour_distance(look, one.look),
                build_distance(look, one.look, one.by_shape),
            )
            # A flaw that the example shares, such as a back of many colours, is part of the design.
            designed = one.look.flaw if one.by_shape or look.style is Style.PANEL else 0.0
            flaws = max(0.0, look.flaw - designed), 0.0 if one.label == BACK else unusual
            distance = math.hypot(difference, *flaws)
            fits.append(Fit(distance, difference, one.label, look, one.by_shape))
        return fits


def _shared_layout(panels: list[Look]) -> float:
    """The correlation to expect between one of the deck's panels and another, or 0 if none."""
    pairs = [likeness(a, b) for a, b in combinations(panels, 2)]
    usual = statistics.median(pairs) if pairs else SHARED_LAYOUT[1] * len(panels)
    return min(usual, SHARED_LAYOUT[1]) if usual > SHARED_LAYOUT[0] else 0.0
