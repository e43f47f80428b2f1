"""A flip that lacks a card. If nobody can call on it, the players flip again without waiting."""

from collections.abc import Callable, Iterable

from companion.engine.cards import Laid
from companion.engine.moments import Flip
from companion.engine.table import KnownTable
from companion.games.rubiks_battle.arms import TOGETHER_S, Arms
from companion.games.rubiks_battle.rules import Battle


class ShortFlip:
    def __init__(
        self, table: KnownTable[Battle], arms: Arms, is_the_same: Callable[[Laid, Laid], bool]
    ) -> None:
        self._table, self._arms, self._is_the_same = table, arms, is_the_same
        self._flip = Flip()
        self._thrown = False
        """Whoever lacks a card was seen to flip, so it was missed and is not just late."""

    def see(self, begun: Flip) -> None:
        cards, seats = self._table.cards, self._table.match.state.still_in
        if cards.at >= begun.last + TOGETHER_S and not cards.settling:
            real = any(one.card.sure for one in begun.cards.values())  # Or it may be a coaster.
            self._flip = Flip(dict(begun.cards) if real else {})
            missing = (seat for seat in seats if seat not in begun.cards)
            self._thrown = real and all(self._arms.threw(seat, begun) for seat in missing)

    def forget(self) -> None:
        self._flip = Flip()

    def may_be_over(self, begun: Flip) -> bool:
        """A card has just come in place of one that was missed, and may begin the next flip."""
        recent = self._table.cards.at < begun.last + TOGETHER_S
        return self._thrown and recent and bool(self._later(begun.cards.values()))

    def overtaken(self, new: Iterable[Laid]) -> list[Laid]:
        """Its cards, once more have come than it lacks."""
        cards = list(self._flip.cards.values())
        sure = [one for one in (*cards, *self._later(new)) if one.card.sure]
        return cards if len(sure) > len(self._table.match.state.still_in) else []

    def _later(self, new: Iterable[Laid]) -> list[Laid]:
        cards = self._flip.cards.values()
        later = (one for one in new if cards and one.since >= self._flip.last + TOGETHER_S)
        return [one for one in later if not any(self._is_the_same(old, one) for old in cards)]
