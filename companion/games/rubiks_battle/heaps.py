"""Asking the players to spread out cards that the camera cannot read or tell apart."""

from typing import NamedTuple

from companion.engine.moments import Flip
from companion.engine.moves import listed
from companion.engine.table import KnownTable
from companion.games.rubiks_battle.arms import Arms
from companion.games.rubiks_battle.flips import Flips
from companion.games.rubiks_battle.rules import Battle

COVERED_S = 0.4
"""How long after the last card has landed a covered one is mentioned. Its reading may firm up."""
MISSING_S = 1.5
"""A card that has not shown this long after the others may be under them."""


class Heap(NamedTuple):
    seats: list[int]
    text: str
    thrown: bool
    """Each of those players was seen to flip, so the cards are up though they cannot be read."""


class Heaps:
    def __init__(self, table: KnownTable[Battle], flips: Flips, arms: Arms) -> None:
        self._table, self._flips, self._arms = table, flips, arms
        self.current: Heap | None = None

    def mention(self) -> None:
        """The news goes to every screen and the speaker."""
        if heap := self._find():
            self.current, self._table.news = heap, heap.text
        else:
            self.forget()

    def forget(self) -> None:
        if self.current and self._table.news == self.current.text:
            self._table.news = ""
        self.current = None

    def _find(self) -> Heap | None:
        table, flip, at = self._table, self._flips.next, self._table.cards.at
        if not table.scene or flip.gone_at <= at or self._flips.waiting[1:]:
            return None
        read, old = self._flips.read(flip), self.current
        wanted = [seat for seat in table.match.state.still_in if seat not in table.entered]
        missing = [seat for seat in wanted if seat not in read]
        seats = sorted(missing + [seat for seat in wanted if seat in read and read[seat].covered])
        # A lone doubtful card may be a coaster, and begins no flip.
        if not seats or (missing and not any(card.sure for card in read.values())):
            return None
        if old and old.thrown and not set(seats) < set(old.seats):
            return old
        thrown = all(self._arms.threw(seat, flip) for seat in missing)
        plain = not missing or (thrown and self._buried_in(flip) >= len(missing))
        if at < flip.last + (COVERED_S if plain else MISSING_S):
            return None
        if not thrown and len(missing) > len(read):
            return None
        names = listed([f"{table.match.state.name(seat)}'s" for seat in seats])
        what, them = (f"{names} cards", "them") if seats[1:] else (f"{names} card", "it")
        unseen = f"I cannot see {what}. Flip {them}, or spread {them} out."
        return Heap(seats, f"Spread out {what}, please." if thrown else unseen, thrown)

    def _buried_in(self, flip: Flip) -> int:
        """How many of its cards were seen, and then landed on by another."""
        cards, under = self._table.cards, {one.covers for one in flip.cards.values()}
        return len({one.id for one in cards.beside} & under - cards.spent)
