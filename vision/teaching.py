"""Making a deck from examples, and improving it with the host's corrections."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from vision import faces, grid
from vision.card import BACK, Picture, Point
from vision.deck import Deck, Example, Kind
from vision.deck_file import MAX_EXAMPLES, all_examples
from vision.errors import DeckError
from vision.labels import CELLS, COLOURS, check_kind, tidy
from vision.reader import reader_for

MAX_CORRECTIONS = 40
"""The newest are kept, so that a deck stays small and follows the room's light."""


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
    if not all(0 <= fraction <= 1 for fraction in lesson.point):
        raise DeckError("the point is outside the picture: X and Y are fractions from 0 to 1")
    package = grid if len(shows) == CELLS else faces
    example: Example = package.cut_example(lesson.picture, lesson.point, shows)
    return example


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
    return list(dict.fromkeys([*COLOURS, *taught] if deck.kind == "grid" else taught))


def warnings(deck: Deck) -> list[str]:
    """What a person should know before playing with this deck, a sentence each."""
    found = [
        f"“{first}” and “{second}” look too alike to tell apart. "
        "Check the labels, or teach them again in better light."
        for first, second in reader_for(deck).confusable()
    ]
    known = labels(deck)
    if known == [BACK]:
        found.append("The deck knows only its back. Teach it some face-up cards too.")
    if deck.kind == "grid":
        found += [
            f"“{word}” is not one of the usual six colours. Check its spelling."
            for word in known
            if word not in (*COLOURS, BACK)
        ]
    return found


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
