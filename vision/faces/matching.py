"""Compare a card's looks with a deck's examples.

Each difference is measured in tolerances: at 1, a card is as unlike an example as light and
wear can make it. The differences are joined as the sides of a box are, into one distance.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.card import BACK, Picture
from vision.deck import Example
from vision.faces.look import CORE, MARGIN, Look, Style, ramp, turned
from vision.faces.marks import emblem_look, mark_look
from vision.faces.panels import panel_look
from vision.faces.quads import Floats

HUE_TOLERANCE = 38.0
"""Stretched degrees. One ink's hue moves this far between a warm lamp and a window."""
GREY = 0.2
"""Purity below which an ink's hue means less and less."""
PURITY_TOLERANCE = 0.9
"""Natural logarithm of the ratio of two purities, each with `PURITY_FLOOR` added."""
PURITY_FLOOR = 0.12
"""The purity that a cast gives to black."""
DEPTH_TOLERANCE = 0.7
"""Between two solid marks. It parts pale pink from red, and lets a striped mark pass."""
DARK_TOLERANCE = 0.4
"""In the share of a panel that is black."""
BORDER_TOLERANCE = 0.6
"""In the share of a white border that is missing."""
ASPECT_SLACK, ASPECT_TOLERANCE = 0.2, 0.3
"""Natural logarithms. A tilt of 35° changes a card's proportions by the first at no cost."""
LOOSE_ASPECT_TOLERANCE = 0.6
"""For a label known by its colour alone, whose one example may have been taught at any tilt."""
USUAL_COVER, COVER_TOLERANCE = 0.48, 0.15
"""Three solid marks cover the first share of a card. Much more is a sticker or a lid."""
BLANK_PANEL = (0.4, 0.12)
"""The white in a panel over that in its example, from fine to untrustworthy."""
USUAL_ASPECT, TOO_LONG = 1.55, (1.25, 1.5)
"""Likewise for an aspect over a playing card's. A row of touching cards is longer still."""
ROUND, BOXY = 0.74, (0.07, 0.14)
"""A dot's least fill, and how much more marks a box, which correlation hardly tells from it."""
SQUARE = 1.2
"""Aspect below which a card's long side cannot be told."""
SHAPE_TOLERANCES = {Style.MARK: 0.2, Style.EMBLEM: 0.15, Style.PANEL: 0.45}
"""In one minus the correlation of two shapes, where the shape is part of the label."""
SAME_COLOUR = 0.55
"""Tolerances. Two labels nearer than this in colour need their shapes to tell them apart."""
SAME_SHAPE = 0.9
"""Correlation above which two examples show the same shape."""
LOPSIDED = (0.6, 0.1)
"""A mark's symmetry, from fine to untrustworthy, in a deck whose marks look the same upside down."""
SMALL_MARK = (0.75, 0.4)
"""Likewise for a mark's size over that of the deck's smallest."""
LEAST_PANEL = 0.72
"""A panel spans this share of its card both ways. A smaller block of ink is a mark."""
OTHER_LAYOUT = (0.5, 0.2)
"""A panel's best correlation with the deck's, from fine to untrustworthy, if they share a layout."""
INKED_SIDES = 0.4
"""Of white. A card this dark just inside its sides is probably not a mark on pale stock."""
LEAD = 0.25
"""Tolerances by which a sure label leads the next."""
LEAD_RATIO = 1.45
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


@dataclass(frozen=True, eq=False)
class _Known:
    label: str
    look: Look
    shape_tolerance: float

    @property
    def by_shape(self) -> bool:
        return self.shape_tolerance < math.inf


class Matcher:
    """What a deck's examples look like, and whether colour or shape tells each from the rest."""

    def __init__(self, examples: Sequence[Example]) -> None:
        looks = _example_looks(examples)
        known = [_Known(label, look, _shape_tolerance(label, look, looks)) for label, look in looks]
        styles = [style for style in Style if any(one.look.style is style for one in known)]
        self._known = {s: [one for one in known if one.look.style is s] for s in styles}
        self._shapes = {
            style: np.stack([turned(one.look.shape) for one in group])
            for style, group in self._known.items()
        }
        marks = [one for one in known if one.look.style is Style.MARK]
        unshaped = [one.look for one in marks if not one.by_shape]
        self._symmetric = bool(unshaped) and all(one.look.symmetry > LOPSIDED[0] for one in marks)
        self._least_extent = min((one.look.extent for one in marks), default=1.0)
        panels = [one.look for one in known if one.look.style is Style.PANEL and not one.by_shape]
        likeness = [(turned(a.shape) @ b.shape).max() for a, b in combinations(panels, 2)]
        self._one_layout = (
            bool(panels) and float(np.median(likeness or [1.0])) > OTHER_LAYOUT[0] * 0.8
        )
        self._by_shape = frozenset(one.label for one in known if one.by_shape)
        self.styles = frozenset(styles)
        self.looks = [look for _, look in looks]

    def match(self, patch: Picture, aspect: float, light: Floats) -> Match | None:
        """The nearest labels to a straightened card, or None if it is in none of their styles."""
        nearest: dict[str, float] = {}
        best: tuple[float, Look] | None = None
        for style in self._likeliest_first(patch, light):
            look = describe(style, patch, aspect, light)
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
        if look.style is Style.PANEL and self._one_layout:
            return ramp(float((self._shapes[look.style] @ look.shape).max()), *OTHER_LAYOUT)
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
            colour, build = colour_distance(look, one.look), _build_distance(look, one)
            found.append((math.hypot(colour, unlike, build, flaw), one.label))
        return found


def describe(style: Style, patch: Picture, aspect: float, light: Floats) -> Look | None:
    describers = {Style.MARK: mark_look, Style.PANEL: panel_look, Style.EMBLEM: emblem_look}
    return describers[style](patch, aspect, light)


def colour_distance(a: Look, b: Look) -> float:
    turn = abs((a.hue - b.hue + 180) % 360 - 180)
    hue = (
        turn
        / HUE_TOLERANCE
        * min(1.0, min(a.purity, b.purity) / GREY) ** 2
        * (1 - min(a.dark, b.dark) if a.style is Style.PANEL else 1)
    )
    purity = math.log((a.purity + PURITY_FLOOR) / (b.purity + PURITY_FLOOR)) / PURITY_TOLERANCE
    return math.hypot(hue, purity * abs(purity), (a.dark - b.dark) / DARK_TOLERANCE)


def _build_distance(look: Look, known: _Known) -> float:
    """How unlike the example a card is in its proportions, border and weight of ink."""
    example = known.look
    # An example taught at a tilt may look squarer than its cards are.
    longest = example.aspect if known.by_shape else max(example.aspect, USUAL_ASPECT)
    stretch = max(
        0.0, math.log(max(example.aspect / look.aspect, look.aspect / longest)) - ASPECT_SLACK
    )
    missing = max(0.0, example.border - look.border) / BORDER_TOLERANCE
    if not known.by_shape:
        if look.style is Style.PANEL:
            unlike = ramp((look.cover + 0.02) / (example.cover + 0.02), *BLANK_PANEL)
        else:
            unlike = ramp(look.cover - max(example.cover, USUAL_COVER), 0, COVER_TOLERANCE)
        too_long = ramp(look.aspect / longest, *TOO_LONG)
        return math.hypot(stretch / LOOSE_ASPECT_TOLERANCE, missing, unlike, too_long)
    depth = look.depth - example.depth if look.depth and example.depth else 0.0
    boxy = ramp(look.fill - example.fill, *BOXY) if example.fill > ROUND else 0.0
    return math.hypot(stretch / ASPECT_TOLERANCE, missing, depth / DEPTH_TOLERANCE, boxy)


def _shape_tolerance(label: str, look: Look, deck: list[tuple[str, Look]]) -> float:
    """How strictly a card must have this example's shape.

    Shape counts where colour cannot tell the label from another. In a deck with such symbols it
    also counts for a shape that several colours share, such as a dot or a note. Elsewhere one
    example says nothing of what shapes its colour comes in.
    """
    peers = [(name, other) for name, other in deck if other.style is look.style and name != BACK]
    if label == BACK or _is_symbol(label, look, peers):
        return SHAPE_TOLERANCES[look.style]
    if look.style is Style.PANEL:
        return math.inf
    shared = any(
        name != label and (turned(other.shape) @ look.shape).max() > SAME_SHAPE
        for name, other in peers
    )
    if shared and any(_is_symbol(name, other, peers) for name, other in peers):
        return SHAPE_TOLERANCES[look.style] / 2
    return math.inf


def _is_symbol(label: str, look: Look, peers: list[tuple[str, Look]]) -> bool:
    if look.style is not Style.PANEL and look.purity < GREY * 0.75:
        return True
    return any(
        name != label
        and colour_distance(look, other) < SAME_COLOUR
        and (turned(other.shape) @ look.shape).max() < SAME_SHAPE
        for name, other in peers
    )


def _example_looks(examples: Sequence[Example]) -> list[tuple[str, Look]]:
    """One look for each example, in the style that says most about it."""
    described = [(example.shows[0], _looks_of(example.picture)) for example in examples]
    chosen = [(label, plainest(looks), looks) for label, looks in described if looks]
    on_shared_ground = {
        id(look)
        for (a, first, _), (b, second, _) in combinations(chosen, 2)
        if BACK not in (a, b) and a != b and first.style is second.style is Style.PANEL
        if _same_ground(first, second)
        for look in (first, second)
    }
    return [
        (label, looks[Style.EMBLEM])
        if id(look) in on_shared_ground and Style.EMBLEM in looks and looks[Style.EMBLEM].flaw < 1
        else (label, look)
        for label, look, looks in chosen
    ]


def _same_ground(a: Look, b: Look) -> bool:
    return min(a.dark, b.dark) > 0.35 or colour_distance(a, b) < SAME_COLOUR / 2


def plainest(looks: dict[Style, Look]) -> Look:
    """The look that best describes a card on its own."""
    mark, panel = looks.get(Style.MARK), looks.get(Style.PANEL)
    if panel and panel.flaw < 0.5 and panel.extent > LEAST_PANEL:
        return panel
    if mark and mark.flaw < 1:
        return mark
    return min(looks.values(), key=lambda look: look.flaw + (look.style is Style.EMBLEM))


def all_looks(patch: Picture, aspect: float, light: Floats) -> dict[Style, Look]:
    looks = {style: describe(style, patch, aspect, light) for style in Style}
    return {style: look for style, look in looks.items() if look}


def _looks_of(picture: Picture) -> dict[Style, Look]:
    upright = np.rot90(picture) if picture.shape[1] > picture.shape[0] else picture
    core = cv2.resize(upright, (CORE, CORE), interpolation=cv2.INTER_AREA)
    patch = np.pad(core, ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)), "edge")
    light = np.full(3, max(int(core.max()), 1), np.float32)
    return all_looks(np.asarray(patch), upright.shape[0] / upright.shape[1], light)
