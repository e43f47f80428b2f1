"""Compare a straightened card with a deck's examples."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.card import Picture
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


@dataclass(frozen=True)
class Match:
    """The labels that a card may show."""

    ranked: tuple[tuple[float, str], ...]
    """Distances and labels, nearest first."""
    look: Look
    """The look that came nearest."""
    by_shape: bool
    """Its shape was checked as well as its colour, so a stray thing is unlikely to pass."""

    @property
    def label(self) -> str:
        return self.ranked[0][1]

    @property
    def distance(self) -> float:
        return self.ranked[0][0]

    @property
    def rivals(self) -> list[str]:
        """The other labels that are nearly as likely."""
        # The card's own flaws count against every label alike, and would hide the lead.
        own = [math.sqrt(max(0.0, far**2 - self.look.flaw**2)) for far, _ in self.ranked]
        limit = max(own[0] + LEAD, own[0] * LEAD_RATIO)
        return [
            label for (_, label), far in zip(self.ranked[1:], own[1:], strict=True) if far < limit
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
        self._by_shape = frozenset(one.label for one in known if one.by_shape)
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
        nearest: dict[str, float] = {}
        best: tuple[float, Look] | None = None
        for style in self._likeliest_first(patch, light):
            look = DESCRIBERS[style](patch, aspect, light)
            if look is None:
                continue
            for distance, label in self._distances(look):
                nearest[label] = min(distance, nearest.get(label, math.inf))
                if best is None or distance < best[0]:
                    best = distance, look
            if best and best[0] < SAME_COLOUR:
                break
        if best is None:
            return None
        ranked = tuple(sorted((far, label) for label, far in nearest.items()))
        return Match(ranked, best[1], ranked[0][1] in self._by_shape)

    def _likeliest_first(self, patch: Picture, light: Floats) -> list[Style]:
        """The deck's styles. Trying the right one first saves describing the card in the rest."""
        inset = MARGIN + CORE // 6
        sides = patch[inset:-inset, (inset, -inset - 1)]
        inked = min(cv2.mean(sides)[:3] / light) < INKED_SIDES
        return (
            [s for s in (Style.PANEL, Style.EMBLEM, Style.MARK) if s in self.styles]
            if inked
            else list(self._known)
        )

    def confusable(self) -> list[tuple[str, str]]:
        """The pairs of labels whose examples a small change of light would mix up."""
        pairs = {
            (min(one.label, label), max(one.label, label))
            for group in self._known.values()
            for one in group
            for distance, label in self._distances(one.look, flawless=True)
            if label != one.label and distance < 1.5 * LEAD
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

    def _distances(self, look: Look, flawless: bool = False) -> list[tuple[float, str]]:
        flaw = 0.0 if flawless else math.hypot(look.flaw, self._unlike_deck(look))
        by_turn = (self._shapes[look.style] @ look.shape).tolist()
        found = []
        for one, turns in zip(self._known[look.style], by_turn, strict=True):
            oblong = min(look.aspect, one.look.aspect) > SQUARE
            unlike = (1 - max(turns[::2] if oblong else turns)) / one.shape_tolerance
            colour, build = (
                colour_distance(look, one.look),
                build_distance(look, one.look, one.by_shape),
            )
            found.append((math.hypot(colour, unlike, build, flaw), one.label))
        return found


def _shared_layout(panels: list[Look]) -> float:
    """The correlation to expect between one of the deck's panels and another, or 0 if none."""
    pairs = [likeness(a, b) for a, b in combinations(panels, 2)]
    usual = statistics.median(pairs) if pairs else SHARED_LAYOUT[1] * len(panels)
    return min(usual, SHARED_LAYOUT[1]) if usual > SHARED_LAYOUT[0] else 0.0
