"""The search that every reader of single-label cards makes: outline, read, and look again."""

import statistics
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from vision.card import Card, Picture, Region
from vision.finding import Finder, Memory, Outline
from vision.finding.failures import Failures
from vision.finding.lengths import completes
from vision.finding.outline import outline_of
from vision.finding.overlaps import clash
from vision.symbols.colour_names import is_pictured

LIKELY_A_CARD = 0.7
"""The finder's score from which a thing that is not sure is reported."""
WORTH_A_SECOND_LOOK = 0.88
"""And from which one that reads as nothing may yet be a card. The rest are flowers and mugs."""
MOST_SECOND_LOOKS = 4

Read = Callable[[Outline], Card | None]
Tries = Iterator[list[Outline]]


class LabelReader(ABC):
    """A kind of deck says how to read an outline, and which others to try in its place."""

    def __init__(self) -> None:
        self.finder, self._memory, self._failures = Finder(), Memory(), Failures()

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        """The top cards whose centres are in `region`, backs included."""
        known = self._memory.recall(picture, region)
        read = cache(lambda outline: known.get(outline) or self._read(picture, outline))
        found = self.finder.find(
            picture, region, lambda one: self._suits(read(one)), known, self._memory.changed
        )
        outlines = found.outlines
        if region is None:
            self._measure(picture, map(read, outlines))
        # A picture vouches for a card that is much nearer or further than the rest.
        for one in found.other_sizes:
            if is_pictured(read(one)) and not any(clash(one, old) for old in outlines):
                outlines = [*outlines, one]
        likely = (one for one in outlines if read(one) or one.score >= WORTH_A_SECOND_LOOK)
        doubted = [one for one in likely if self._may_be_misplaced(picture, one, read(one))]
        doubted = [*filter(self.finder.attention.allows_a_second_look, doubted)]
        doubted = [one for one in doubted if self._failures.is_due(picture, one, bool(read(one)))]
        for outline in sorted(doubted, key=lambda one: -one.score)[:MOST_SECOND_LOOKS]:
            if outline in outlines:
                outlines = self._look_again(picture, outline, outlines, read)
        cards = self._together(picture, {one: card for one in outlines if (card := read(one))})
        self._memory.keep(picture, cards)
        return list(cards.values())

    def _measure(self, picture: Picture, cards: Iterable[Card | None]) -> None:
        """Sure cards show their size better than outlines, which take in the rims of a pile."""
        sure = (outline_of(card, picture.shape[1::-1]) for card in cards if card and card.sure)
        if widths := [Outline(corners).width for corners in sure]:
            self.finder.card_width = statistics.median(widths)

    def _look_again(
        self, picture: Picture, outline: Outline, outlines: list[Outline], read: Read
    ) -> list[Outline]:
        """The outlines, with others in this one's place if they make a sure card."""
        rest = [one for one in outlines if one is not outline]
        for others in self._other_outlines(picture, outline, read):
            # The other half of a card that was outlined as two is not in its way.
            kept = [
                old
                for old in rest
                if _is_sure(read(old)) or not any(completes(one, old) for one in others)
            ]
            free = [one for one in others if not any(_overlap(one, old) for old in kept)]
            if any(_is_sure(read(one)) for one in free):
                return kept + free
        self._failures.add(picture, outline)
        return outlines

    @abstractmethod
    def _read(self, picture: Picture, outline: Outline) -> Card | None: ...

    @abstractmethod
    def _suits(self, card: Card | None) -> float:
        """How far a reading shows that the finder is looking at the right scale, up to 1."""

    @abstractmethod
    def _may_be_misplaced(self, picture: Picture, outline: Outline, card: Card | None) -> bool:
        """Whether a better outline might make it sure."""

    @abstractmethod
    def _other_outlines(self, picture: Picture, outline: Outline, read: Read) -> Tries:
        """What may truly lie in its place, likeliest first."""

    @abstractmethod
    def _together(self, picture: Picture, cards: dict[Outline, Card]) -> dict[Outline, Card]:
        """The readings, each checked against the others."""


def _is_sure(card: Card | None) -> bool:
    return card is not None and card.sure


def _overlap(a: Outline, b: Outline) -> bool:
    return a.holds(b.centre) or b.holds(a.centre)
