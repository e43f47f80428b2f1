"""The search that every reader of single-label cards makes: outline, read, and look again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cache

from vision.card import Card, Picture, Region
from vision.finding import Finder, Memory, Outline

LIKELY_A_CARD = 0.7
"""The finder's score from which a thing that is not sure is reported."""
MOST_SECOND_LOOKS = 4

Read = Callable[[Outline], Card | None]


class LabelReader(ABC):
    """A kind of deck says how to read an outline, and which others to try in its place."""

    def __init__(self) -> None:
        self.finder, self._memory = Finder(), Memory()

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        """The top cards whose centres are in `region`, backs included."""
        known = self._memory.recall(picture, region)
        read = cache(lambda outline: known.get(outline) or self._read(picture, outline))
        found = self.finder.find(picture, region, lambda one: self._suits(read(one)), known)
        outlines = found.outlines
        doubted = [one for one in outlines if self._may_be_misplaced(one, read(one))]
        for outline in sorted(doubted, key=lambda one: -one.score)[:MOST_SECOND_LOOKS]:
            rest = [one for one in outlines if one is not outline]
            outlines = rest + self._look_again(picture, outline, rest, read)
        cards = self._together(picture, {one: card for one in outlines if (card := read(one))})
        self._memory.keep(picture, cards)
        return list(cards.values())

    def _look_again(
        self, picture: Picture, outline: Outline, rest: list[Outline], read: Read
    ) -> list[Outline]:
        """Outlines in this one's place that make a sure card, or else itself."""
        for others in self._other_outlines(picture, outline, rest, read):
            free = [one for one in others if not any(_overlap(one, other) for other in rest)]
            if any(card and card.sure for card in map(read, free)):
                return free
        return [outline]

    @abstractmethod
    def _read(self, picture: Picture, outline: Outline) -> Card | None: ...

    @abstractmethod
    def _suits(self, card: Card | None) -> float:
        """How far a reading shows that the finder is looking at the right scale, up to 1."""

    @abstractmethod
    def _may_be_misplaced(self, outline: Outline, card: Card | None) -> bool:
        """Whether a better outline might make it sure."""

    @abstractmethod
    def _other_outlines(
        self, picture: Picture, outline: Outline, rest: list[Outline], read: Read
    ) -> Iterator[list[Outline]]:
        """What may truly lie in its place, likeliest first."""

    @abstractmethod
    def _together(self, picture: Picture, cards: dict[Outline, Card]) -> dict[Outline, Card]:
        """The readings, each checked against the others."""


def _overlap(a: Outline, b: Outline) -> bool:
    return a.holds(b.centre) or b.holds(a.centre)
