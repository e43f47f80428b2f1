"""A flip that lacks a card. Players do not wait for it: they call and sweep, or flip again."""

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
        real = any(one.card.sure for one in begun.cards.values())  # Or it may be a coaster.
        quiet = cards.at >= begun.last + TOGETHER_S and not cards.settling
        # While it is being swept up, it stays as it was.
        intact = (begun.last, len(begun.cards)) >= (self._flip.last, len(self._flip.cards))
        if real and quiet and intact:
            missing = (seat for seat in seats if seat not in begun.cards)
            self._flip = Flip(dict(begun.cards))
            self._thrown = all(self._arms.threw(seat, begun) for seat in missing)

    def forget(self) -> None:
        self._flip = Flip()

    def may_be_over(self, begun: Flip) -> bool:
        """A card has just come that may not be the missing one, but the next flip's first."""
        cards = self._table.cards
        may_be_more = self._thrown or cards.still_at < begun.last
        recent = cards.at < begun.last + TOGETHER_S
        return may_be_more and recent and bool(self._later(begun.cards.values()))

    def ended(self, new: list[Laid]) -> Flip | None:
        """Gives it up once its players have flipped again, or the table has no new card."""
        flip, table, cards = self._flip, self._table, self._table.cards
        later = [one for one in self._later(new) if one.card.sure]
        sure = sum(one.card.sure for one in flip.cards.values()) + len(later)
        buried = {one.id for one in flip.cards.values()} <= {one.covers for one in later}
        overtaken = buried or sure > len(table.match.state.still_in)
        if flip.cards and (overtaken or not (new or cards.settling)):
            self.forget()
            flip.cleared = not overtaken
            return flip
        return None

    def _later(self, new: Iterable[Laid]) -> list[Laid]:
        cards = self._flip.cards.values()
        later = (one for one in new if cards and one.since >= self._flip.last + TOGETHER_S)
        lifted = [one for one in cards if not self._table.cards.in_view(one)]
        return [one for one in later if not any(self._is_the_same(old, one) for old in lifted)]
