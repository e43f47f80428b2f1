"""The cards laid out in one picture for teaching, and doubts about what was cut from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision import teaching
from vision.card import Picture, Point
from vision.deck import Example
from vision.errors import DeckError
from vision.finding import Finder
from vision.finding.gaps import without_gaps
from vision.finding.outline import Outline
from vision.labels import CELLS
from vision.symbols.cutting import meant_within, outline_at

SAME_SIZE = 1.3
"""The ratio within which two cards are as large. A leaning camera accounts for so much."""
SAME_SHAPE = 1.2
"""The same for length over width. A square tile and a playing card differ by 1.4."""
LEAST_FILL = 0.8
"""Of the rectangle round it. An outline that fills less is lopsided."""
RARE = 0.1
"""Of the examples. A size that more of them share is one of the deck's, such as its tiles'."""
FAINT = 0.87
"""Of the plainest card's score. A fainter outline is the cloth's, unless it is pointed at."""

COVERED = "is partly covered, or cut off by the picture’s edge"


@dataclass(frozen=True, eq=False)
class CutOut:
    """An example, and where it came from."""

    example: Example
    outline: Outline | None = None
    view: object = None
    """Cut-outs with the same view were seen from the same distance, so their sizes compare."""

    @property
    def shape(self) -> float:
        """Its length over its width."""
        sides = self.outline.size if self.outline else self.example.picture.shape[:2]
        return float(max(sides) / min(sides))


class Spread:
    """`cards` lie clear and are in reading order. `covered` would make poor examples."""

    def __init__(self, picture: Picture, view: object = None) -> None:
        self.picture = picture
        self._view = view
        finder = Finder()
        everything = finder.find(picture)
        found, self._other_sizes = (
            without_gaps(picture, everything.outlines),
            everything.other_sizes,
        )
        least = FAINT * max((outline.score for outline in found), default=0)
        self.card_width = finder.card_width
        self.cards = in_reading_order(
            [one for one in found if not one.covered and one.score >= least]
        )
        self.covered = [outline for outline in found if outline.covered]

    def outline_at(self, point: Point) -> Outline | None:
        pixel = np.multiply(point, self.picture.shape[1::-1]).astype(np.float32)
        return outline_at(self.cards + self.covered, pixel)

    def middle_of(self, outline: Outline) -> Point:
        x, y = (outline.centre / self.picture.shape[1::-1]).tolist()
        return x, y

    def cut(self, place: Sequence[Point], shows: tuple[str, ...]) -> CutOut:
        """The card at one point, or within four corners. Raises DeckError."""
        if len(place) > 1:
            drawn = teaching.outline_through(self.picture, place)
            return CutOut(teaching.cut_along(self.picture, drawn, shows), drawn, self._view)
        outline = self.outline_at(place[0])
        if outline is None or len(shows) == CELLS:
            # A closer search may find a card that was missed, and it finds a 3×3 card's cells.
            try:
                lesson = teaching.Lesson(self.picture, place[0], shows)
                return CutOut(teaching.cut(lesson), outline, self._view)
            except DeckError:
                if outline is None:
                    raise
        outline = meant_within(self.picture, outline, place[0], self._other_sizes)
        return CutOut(teaching.cut_along(self.picture, outline, shows), outline, self._view)


def in_reading_order(outlines: Sequence[Outline]) -> list[Outline]:
    """Row by row from the top, each from the left. A row may slope or wander."""
    rows: list[list[Outline]] = []
    for outline in sorted(outlines, key=lambda outline: outline.centre[0]):
        drops = [abs(row[-1].centre[1] - outline.centre[1]) for row in rows]
        if drops and min(drops) < np.ptp(outline.corners[:, 1]) / 2:
            rows[drops.index(min(drops))].append(outline)
        else:
            rows.append([outline])
    return [outline for row in sorted(rows, key=lambda row: row[0].centre[1]) for outline in row]


def next_numbers(labels: Sequence[str], count: int) -> list[str]:
    """Labels for `count` more cards, going on from the highest number among `labels`."""
    last = max((int(label) for label in labels if label.isdecimal()), default=0)
    return [str(last + step) for step in range(1, count + 1)]


def queries(cut_outs: Sequence[CutOut]) -> list[str]:
    """What is odd about each beside the others, as the end of a sentence. Else an empty string."""
    shapes = np.array([each.shape for each in cut_outs])
    sizes: dict[object, list[float]] = {}
    for each in cut_outs:
        if each.outline:
            sizes.setdefault(each.view, []).append(math.sqrt(each.outline.area))

    def query(cut_out: CutOut) -> str:
        if outline := cut_out.outline:
            size, others = math.sqrt(outline.area), np.array(sizes[cut_out.view])
            if outline.covered:
                return COVERED
            if outline.area < LEAST_FILL * math.prod(cv2.minAreaRect(outline.corners)[1]):
                return "is lopsided"
            if _is_rare(size, others, SAME_SIZE):
                return (
                    f"is much {'larger' if size > np.median(others) else 'smaller'} than the others"
                )
        return "is not the shape of the others" * _is_rare(cut_out.shape, shapes, SAME_SHAPE)

    return [query(each) for each in cut_outs]


def _is_rare(value: float, among: NDArray[np.float64], ratio: float) -> bool:
    """`among` holds the value itself too."""
    alike = int(((among < value * ratio) & (value < among * ratio)).sum())
    return alike < len(among) and alike <= max(1, RARE * len(among))
