"""Making a deck from examples, and improving it with the host's corrections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import grid, symbols
from vision.card import BACK, Picture, Point
from vision.deck import Deck, Example, Kind
from vision.deck_file import MAX_EXAMPLES, MIN_SIDE, all_examples, is_playing_cards
from vision.errors import DeckError
from vision.finding.outline import Outline, clockwise
from vision.grid.examples import cut_at as cut_grid_at
from vision.labels import CELLS, COLOURS, check_kind, tidy
from vision.playing_cards import pack
from vision.reader import reader_for
from vision.slips import mislabelled

MAX_CORRECTIONS = 40
"""The newest are kept, so that a deck stays small and follows the room's light."""
_LISTED = 8
"""Labels that a sentence names before it counts the rest."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """A person's word for what the card at a point shows."""

    picture: Picture
    point: Point
    shows: tuple[str, ...]


def teach(lessons: Iterable[Lesson]) -> Deck:
    """A deck that knows these cards. Raises DeckError, as when a point is on no card."""
    return deck_of([cut(lesson) for lesson in lessons])


def cut(lesson: Lesson) -> Example:
    """The card that a lesson points at. Raises DeckError."""
    shows = tidy(lesson.shows)
    _check_inside([lesson.point])
    package = grid if len(shows) == CELLS else symbols
    example: Example = package.cut_example(lesson.picture, lesson.point, shows)
    return example


def cut_along(picture: Picture, outline: Outline, shows: tuple[str, ...]) -> Example:
    """Whatever lies within an outline. Raises DeckError for a bad label."""
    cut_at = cut_grid_at if len(shows) == CELLS else symbols.cut_at
    return cut_at(picture, outline.corners, tidy(shows))


def outline_through(picture: Picture, corners: Sequence[Point]) -> Outline:
    """The outline with the four corners that a person gave, in any order. Raises DeckError."""
    _check_inside(corners)
    outline = Outline(clockwise(np.asarray(np.multiply(corners, picture.shape[1::-1]), np.float32)))
    if not cv2.isContourConvex(outline.corners):
        raise DeckError("those are not the four corners of a card")
    if min(cv2.minAreaRect(outline.corners)[1]) < MIN_SIDE:
        raise DeckError(f"those corners are too close: a card is at least {MIN_SIDE} pixels wide")
    return outline


def _check_inside(points: Sequence[Point]) -> None:
    if not all(0 <= fraction <= 1 for point in points for fraction in point):
        raise DeckError("the point is outside the picture: X and Y are fractions from 0 to 1")


def deck_of(examples: list[Example]) -> Deck:
    """A deck of whichever kind the examples are. Raises DeckError if they are of both."""
    if not examples:
        raise DeckError("a deck needs at least one example")
    kind: Kind = "grid" if any(len(example.shows) == CELLS for example in examples) else "face"
    check_kind(kind, [example.shows for example in examples])
    return Deck(kind, tuple(examples))


def labels(deck: Deck) -> list[str]:
    """Every label that the deck can read, in the order taught."""
    taught = [word for example in all_examples(deck) for word in example.shows]
    untaught = COLOURS if deck.kind == "grid" else pack.LABELS if is_playing_cards(deck) else ()
    return list(dict.fromkeys([*untaught, *taught]))


def warnings(deck: Deck, like: str | None = None) -> list[str]:
    """What a person should know before playing with this deck, a sentence each.

    `like` names the built-in deck for the same game, if this one does not add to it.
    """
    found = [
        f"“{first}” and “{second}” look too alike to tell apart. "
        "Check the labels, or teach them again in better light."
        for first, second in reader_for(deck).confusable()
    ]
    for example, read, given in mislabelled(deck, deck.builtin or like):
        cell = f"On the card that begins {', '.join(example.shows[:3])}, a cell"
        what = cell if deck.kind == "grid" else "A card"
        found.append(f"{what} that is called “{given}” looks like “{read}”. Check its label.")
    known = labels(deck)
    if known == [BACK]:
        found.append("The deck knows only its back. Teach it some face-up cards too.")
    if deck.kind == "grid":
        found += [
            f"“{word}” is not one of the usual six colours. Check its spelling."
            for word in known
            if word not in (*COLOURS, BACK)
        ]
    return list(dict.fromkeys(found))


def size(deck: Deck) -> int:
    """How many cards it was taught. A built-in deck counts one for each of its labels."""
    built_in = {example.shows for example in all_examples(replace(deck, examples=()))}
    built_in |= {(label,) for label in pack.LABELS if is_playing_cards(deck)}
    return len(built_in) + len(without_corrections(deck).examples)


def shrinkage(old: Deck, new: Deck) -> str:
    """What a person should hear before `new` replaces a larger deck. Else an empty string."""
    known, kept = labels(old), set(labels(new))
    if size(new) >= size(old) and len(kept) >= len(known):
        return ""
    lost = [label for label in known if label not in kept]
    more = f" and {len(lost) - _LISTED} more" * (len(lost) > _LISTED)
    forgetting = f" The new one does not know {', '.join(lost[:_LISTED])}{more}." * bool(lost)
    if size(new) >= size(old):
        return f"This replaces a deck that knows more labels.{forgetting}"
    return (
        f"This replaces a larger deck, of {size(old)} cards, with one of {size(new)}.{forgetting}"
    )


def with_correction(deck: Deck, picture: Picture, point: Point, shows: tuple[str, ...]) -> Deck:
    """The deck, having also learnt the card that it misread. Raises DeckError."""
    correction = replace(cut(Lesson(picture, point, shows)), corrected=True)
    check_kind(deck.kind, [example.shows for example in (*deck.examples, correction)])
    taught = without_corrections(deck).examples
    room = min(MAX_CORRECTIONS, MAX_EXAMPLES - len(taught))
    if room < 1:
        raise DeckError(f"the deck is at its limit of {MAX_EXAMPLES} examples")
    corrections = [example for example in (*deck.examples, correction) if example.corrected]
    return replace(deck, examples=(*taught, *corrections[-room:]))


def without_corrections(deck: Deck) -> Deck:
    """The deck as it was taught."""
    return replace(deck, examples=tuple(e for e in deck.examples if not e.corrected))
