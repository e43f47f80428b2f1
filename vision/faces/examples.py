"""What a deck's examples look like, and whether colour or shape tells each from the rest."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.card import BACK, Picture
from vision.deck import Example
from vision.faces.distances import GREY, colour_distance
from vision.faces.emblems import emblem_look
from vision.faces.look import CORE, MARGIN, Look, Style, turned
from vision.faces.marks import mark_look
from vision.faces.panels import panel_look
from vision.faces.quads import Floats
from vision.faces.view import white_of

SHAPE_TOLERANCES = {Style.MARK: 0.2, Style.EMBLEM: 0.15, Style.PANEL: 0.45}
"""In one minus the correlation of two shapes, where the shape is part of the label."""
SAME_COLOUR = 0.55
"""Tolerances. Two labels nearer than this in colour need their shapes to tell them apart."""
SAME_SHAPE = 0.9
"""Correlation above which two examples show the same shape."""
LEAST_PANEL = 0.72
"""A panel spans this share of its card both ways. A smaller block of ink is a mark."""
DARK_GROUND = 0.35
"""Two panels with more black than this share have the same ground, whatever is printed on it."""
MOST_CAST = 0.5
"""Weakest channel over strongest. An example's palest part is a colour if it has less."""
COLOUR_NAME = re.compile("red|orange|yellow|green|blue|purple|violet|pink|brown")
"""A label that is only a colour's name says that shape does not matter, however poor the light."""

DESCRIBERS = {Style.MARK: mark_look, Style.PANEL: panel_look, Style.EMBLEM: emblem_look}


@dataclass(frozen=True, eq=False)
class Known:
    """One example, ready to compare cards with."""

    label: str
    look: Look
    shape_tolerance: float

    @property
    def by_shape(self) -> bool:
        return self.shape_tolerance < math.inf


def study(examples: Sequence[Example]) -> list[Known]:
    looks = _one_look_each(examples)
    return [Known(label, look, _shape_tolerance(label, look, looks)) for label, look in looks]


def all_looks(patch: Picture, aspect: float, light: Floats) -> dict[Style, Look]:
    looks = {style: describe(patch, aspect, light) for style, describe in DESCRIBERS.items()}
    return {style: look for style, look in looks.items() if look}


def plainest(looks: dict[Style, Look]) -> Look:
    """The look that best describes a card on its own."""
    mark, panel = looks.get(Style.MARK), looks.get(Style.PANEL)
    if panel and panel.flaw < 0.5 and panel.extent > LEAST_PANEL:
        return panel
    if mark and mark.flaw < 1:
        return mark
    if mark and panel and panel.extent < LEAST_PANEL:
        return mark
    return min(looks.values(), key=lambda look: look.flaw + (look.style is Style.EMBLEM))


def likeness(a: Look, b: Look) -> float:
    """The correlation of two shapes, at the quarter turn that suits them best."""
    return float((turned(a.shape) @ b.shape).max())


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
    shared = any(name != label and likeness(look, other) > SAME_SHAPE for name, other in peers)
    faces = [
        (name, other) for name, other in deck if name != BACK and other.style is not Style.PANEL
    ]
    if shared and any(_is_symbol(name, other, faces) for name, other in faces):
        return SHAPE_TOLERANCES[look.style] / 2
    return math.inf


def _is_symbol(label: str, look: Look, peers: list[tuple[str, Look]]) -> bool:
    if COLOUR_NAME.fullmatch(label):
        return False
    if look.style is not Style.PANEL and look.purity < GREY * 0.75:
        return True
    return any(
        name != label
        and other.style is look.style
        and colour_distance(look, other) < SAME_COLOUR
        and likeness(look, other) < SAME_SHAPE
        for name, other in peers
    )


def _one_look_each(examples: Sequence[Example]) -> list[tuple[str, Look]]:
    """Each example in its plainest style, or as an emblem where labels share their ground."""
    described = [(example.shows[0], _looks_of(example.picture)) for example in examples]
    chosen = [
        (label, plainest(looks), looks.get(Style.EMBLEM)) for label, looks in described if looks
    ]
    panels = [
        (label, look) for label, look, _ in chosen if look.style is Style.PANEL and label != BACK
    ]
    on_shared_ground = {
        look
        for (a, first), (b, second) in combinations(panels, 2)
        if a != b and _same_ground(first, second)
        for look in (first, second)
    }
    return [
        (label, emblem if look in on_shared_ground and emblem and emblem.flaw < 1 else look)
        for label, look, emblem in chosen
    ]


def _same_ground(a: Look, b: Look) -> bool:
    return min(a.dark, b.dark) > DARK_GROUND or colour_distance(a, b) < SAME_COLOUR / 2


def _looks_of(picture: Picture) -> dict[Style, Look]:
    upright = np.rot90(picture) if picture.shape[1] > picture.shape[0] else picture
    core = np.asarray(cv2.resize(upright, (CORE, CORE), interpolation=cv2.INTER_AREA), np.uint8)
    patch = np.pad(core, ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)), "edge")
    # Stock or a border lies near the ends. A pale mark in the middle is no guide to white.
    light = white_of(np.concatenate([core[:MARGIN], core[-MARGIN:]]))
    if light.min() < MOST_CAST * light.max() or light.max() < 0.7 * core.max():
        light = np.full(3, max(int(core.max()), 1), np.float32)
    return all_looks(patch, upright.shape[0] / upright.shape[1], light)
