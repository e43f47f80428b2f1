"""Reading any deck, in one run: `python -m benchmarks.decks [--tables N] [--only PART...]`.

Each real deck learns every label from its first appearance, and is scored on the later ones. The
baseline for those finds cards by threshold and contours, and names each by plain correlation with
examples cut the same way. Then come the film, and the rows of `reading` and `symbols`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from random import Random

import cv2
import numpy as np

from benchmarks import film, reading, symbols
from benchmarks.parts import Rows, print_parts
from benchmarks.timing import milliseconds
from companion.demo import Conditions
from companion.testing.designs import numbered_pictures
from companion.testing.shots import (
    Shot,
    later_cards,
    on_another_evening,
    real_sets,
    strangers_sure,
    taught_from,
)
from companion.testing.symbol_scenes import laid_out
from companion.testing.wear import bent, in_glare
from vision.card import Card, Picture, Point
from vision.deck import Deck, Example
from vision.errors import DeckError
from vision.symbols import SymbolReader

HELD_OUT = ("german-courts", "pokemon-binder", "red-shadow")
"""No threshold for recognising cards was chosen on these. The finder was developed on all."""


def _textbook_faces(picture: Picture) -> Iterator[tuple[Point, np.ndarray]]:
    for centre, face in symbols.textbook_cards(picture):
        levels = cv2.GaussianBlur(face, (5, 5), 0).astype(np.float32)
        levels -= levels.mean(axis=(0, 1))
        yield centre, levels / (np.linalg.norm(levels) + 1)


class Textbook:
    """It is always sure."""

    def __init__(self, shots: Sequence[Shot]) -> None:
        self._known: dict[str, np.ndarray] = {}
        for shot in shots:
            for centre, face in _textbook_faces(shot.picture):
                for label in (label for label, at in shot.cards if shot.near(at, centre)):
                    self._known.setdefault(label, face)

    def find(self, picture: Picture) -> list[Card]:
        def likeness(face: np.ndarray, label: str) -> float:
            return max(np.vdot(np.rot90(face, turns), self._known[label]) for turns in range(4))

        return [
            Card((max(self._known, key=lambda label: likeness(face, label)),), centre, True)
            for centre, face in (_textbook_faces(picture) if self._known else ())
        ]


def deck_rows() -> Iterator[symbols.Row]:
    totals = [symbols.Row(f"Real decks: {part}") for part in ("used in tuning", "held out", "all")]
    for name, shots in real_sets("decks").items():
        row, baseline = symbols.Row(f"  {name}"), Textbook(shots)
        try:
            reader = SymbolReader(taught_from(shots))
        except DeckError as error:
            reader, row.name = SymbolReader(Deck("face")), f"  {name}: REFUSED, {error}"
        for shot in later_cards(shots):
            ours, theirs = reader.find(shot.picture), baseline.find(shot.picture)
            for each in (row, totals[name in HELD_OUT], totals[-1]):
                each.score(shot, ours, theirs)
        yield row
    yield from totals


def evening_row() -> symbols.Row:
    """Taught from each deck's first photos and from its last, and read twice in another room."""
    row, seeds = symbols.Row("Real decks, on another evening"), count()
    for photos in real_sets("decks").values():
        for shots in (photos, photos[::-1]):
            reader, baseline = SymbolReader(taught_from(shots)), Textbook(shots)
            for shot in map(on_another_evening, [*later_cards(shots)] * 2, seeds):
                row.score(shot, reader.find(shot.picture), baseline.find(shot.picture))
    return row


def worn_row(name: str, wear: Callable[[Shot, int], Shot]) -> symbols.Row:
    row = symbols.Row(f"Real decks, {name}")
    for shots in real_sets("decks").values():
        reader, baseline = SymbolReader(taught_from(shots)), Textbook(shots)
        for shot in map(wear, later_cards(shots), count()):
            row.score(shot, reader.find(shot.picture), baseline.find(shot.picture))
    return row


def never_taught() -> str:
    sure = [one for shots in real_sets("decks").values() for one in strangers_sure(shots)]
    return f"Real cards that were never taught, beside their deck: {sum(sure)} of {len(sure)} sure"


def deck_size_times() -> Iterator[tuple[int, float, float]]:
    """Median milliseconds for six picture cards at 720p, ours and the textbook search's."""
    for size in (10, 200):
        design = numbered_pictures(size)
        examples = (Example((label,), design.draw(label, Random())) for label in design.labels)
        reader = SymbolReader(Deck("face", tuple(examples)))
        picture = laid_out(design, design.labels[:6], Conditions(noise=2), 1).picture
        baseline = partial(symbols.textbook, picture, ("red",))
        yield size, *milliseconds(partial(reader.find, picture), baseline)


def main() -> None:
    parts: dict[str, Rows] = {
        "decks": lambda _: deck_rows(),
        "evening": lambda _: [evening_row()],
        "worn": lambda _: [worn_row("bent", bent), worn_row("each card in glare", in_glare)],
        "untaught": lambda _: [never_taught()],
        "film": lambda _: [f"Real film: {film.score()}"],
        "cubes": lambda _: reading.real_rows(),
        "set": lambda _: [symbols.set_row()],
        "drawn": lambda tables: [*reading.drawn_rows(tables), *symbols.drawn_rows(tables)],
        "speed": lambda _: [
            f"Six cards of a deck of {size}: {ours:.1f} ms, {ours / baseline:.1f} × the baseline"
            for size, ours, baseline in deck_size_times()
        ],
    }
    print_parts(__doc__, 84, parts)


if __name__ == "__main__":
    main()
