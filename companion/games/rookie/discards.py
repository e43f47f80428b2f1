"""Reads a lay, a steal or a spread from the top cards of the discard piles.

Nothing is remembered of where a seat keeps its piles. They are whichever cards on its side of
the table show the tops that the record has, and if there are none such, they are out of view.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from companion.engine.asking import readings
from companion.engine.cards import Cards, Laid
from companion.engine.moves import Move
from companion.engine.table import KnownTable
from companion.games.rookie.cards import DISCARD_PILES, X
from companion.games.rookie.rules import Rookie

CLEARING_S = 1.5
"""How long after the next card the hands get to uncover the discard piles."""
HIDING_S = 4.0
"""And how long they may hide one before the host is asked."""
REACHING_S = 0.6
"""A hand that turns a card this soon after the table was at rest has laid no other on its way."""

Piles = dict[int, Laid]
"""The top card of each of a seat's discard piles that holds any."""


@dataclass(frozen=True)
class Seen:
    move: Move
    until: float
    """Cards that arrived up to this time are accounted for by the move."""


@dataclass(frozen=True)
class DiscardReader:
    state: Rookie
    table: KnownTable[Rookie]
    cards: Cards
    since: float
    """When the discard piles last agreed with the record."""
    tapped_at: float
    """When a move was last tapped in. A card turned before that does not answer for the next."""
    next_card: Laid | None
    """The first card turned since the pair, which shows that the player has finished."""

    def owner(self, one: Laid) -> int:
        return self.table.seat_at(one.card.centre)

    @property
    def finished(self) -> bool:
        card = self.next_card
        return card is not None and (
            card.gone
            or self.cards.still_at >= card.up_at
            or self.cards.at >= card.up_at + CLEARING_S
        )

    @property
    def overdue(self) -> bool:
        """Waiting will show no more."""
        cards = self.cards
        if not (self.next_card and self.finished):
            return False
        hidden = any(one.seen_at < cards.at and one.place is None for one in cards.lying)
        return not (hidden or cards.settling) or cards.at >= self.next_card.up_at + HIDING_S

    @property
    def complete(self) -> bool:
        """Or the table lay at rest just before that card, so the piles under the arm are known."""
        card, rested = self.next_card, self.cards.still_at
        since = self.cards.settling or any(one.noticed_at > rested for one in self.cards.beside)
        return self.finished or bool(card and card.up_at <= rested + REACHING_S and not since)

    @property
    def end(self) -> float:
        """Once the next card has gone, it may be on a discard pile itself."""
        gone_at = self.next_card.gone_at if self.next_card else None
        return math.inf if gone_at is None else gone_at

    def read(self) -> Seen | None:
        """The move that is owed, if the table shows it beyond doubt."""
        if self.state.owed is None:
            return None
        read = {"lay": self._lay, "steal": self._steal, "spread": self._spread}
        seen = read[self.state.owed.move](self.state.owed.cards)
        return seen if seen and self.state.after(seen.move) else None

    def stranger(self) -> int | None:
        """The opponent on whose side the pair has come to lie, with none on the player's own."""
        owed = self.state.owed
        arrived = self._arrivals(self.state.seats, self.end) if owed and owed.move == "lay" else []
        seats = {self.owner(one) for one in arrived}
        if not owed or len(seats) != 1 or any(one.kind != owed.cards[0] for one in arrived):
            return None
        return next(iter(seats.difference(self.state.team(self.state.player))), None)

    def _lay(self, pair: Sequence[str]) -> Seen | None:
        team = self.state.team(self.state.player)
        piles = {seat: found for seat in team if (found := self._piles(seat)) is not None}
        end = min(self.end, self._robbed_at()) if pair[0] == X else self.end
        arrived = self._arrivals(team, end)
        if not arrived or not all(_may_be(o, pair[0]) and self.owner(o) in piles for o in arrived):
            return None
        if any(_may_be_a_packet(one, piles[self.owner(one)]) for one in arrived):
            return None
        spots = [self._put(piles[self.owner(one)], one) for one in arrived]
        on = list(dict.fromkeys(zip(map(self.owner, arrived), spots, strict=True)))
        if None in spots or len(on) > 2:
            return None
        move = {"move": "lay", "on": [list(on[0]), list(on[-1])]}
        followed = len(arrived) == 2 and all(one.moved_from for one in arrived)
        if len(on) == 1 and not followed:
            # The second may lie just over the line between two players' sides.
            others = self._arrivals([seat for seat in self.state.seats if seat not in team], end)
            if any(one.kind == pair[0] for one in others):
                return None
            if not self._both_on_one(move, piles, arrived[-1].up_at, end):
                return None
        return Seen(move, arrived[-1].up_at)

    def _both_on_one(self, move: Move, piles: dict[int, Piles], laid_at: float, end: float) -> bool:
        """One new top means both cards, once the player has gone on and the other piles agree."""
        result = self.state.apply(move)
        seat = move["on"][0][0]
        if not result.discards[seat - 1].cards:
            return all(one.gone for one in piles[seat].values()) or self.finished
        team = self.state.team(seat)
        in_view = all(one in piles and self._has_room(one) for one in team)
        if not (in_view and (self.complete or end < self.end)):
            return False
        at = min(end, self.cards.at)
        # A pile that has been hidden since the player was done may have the other card on it.
        rested_at = self.cards.still_at if self.cards.still_at >= laid_at else at
        done = min(at, rested_at, self.next_card.up_at if self.next_card else at)
        return all(
            any(other.is_at(one.spot) and other.seen_at >= done for other in self._lying(seat, at))
            for seat, tops in piles.items()
            for one in tops.values()
        )

    def _steal(self, _: Sequence[str]) -> Seen | None:
        """A steal takes all of a seat's piles, so those in view speak for the rest."""
        rich = [seat for seat in self.state.victims if self.state.discards[seat - 1].cards]
        piles = {seat: self._piles_in_view(seat) for seat in rich}
        robbed = [seat for seat, tops in piles.items() if tops and self._taken_at(tops) < self.end]
        if len(robbed) == 1:
            return Seen({"move": "steal", "from": robbed[0]}, self.since)
        card = self.next_card
        untouched = card is not None and all(
            any(one.seen_at >= card.up_at for one in tops.values()) for tops in piles.values()
        )
        if card and untouched and card.up_at > self.tapped_at:
            return Seen({"move": "steal", "from": None}, self.since)
        return None

    def _spread(self, _: Sequence[str]) -> Seen | None:
        seat = self.state.actor
        arrived = self._arrivals([seat], self.end)
        for one in arrived:
            piles = self._spread_at(seat, one.up_at)
            alike = len(piles) == len(DISCARD_PILES) and len({p.kind for p in piles.values()}) == 1
            if alike and self._taken_at(piles) < self.end:
                return Seen(_spread_move(piles), one.up_at)
        if not (arrived and self.complete and self._has_room(seat)):
            return None
        piles = self._spread_at(seat, min(self.end, self.cards.at))
        return Seen(_spread_move(piles), arrived[-1].up_at) if piles else None

    def _spread_at(self, seat: int, at: float) -> Piles:
        """The seat's tops at one moment, or none if they cannot all be read."""
        piles = self._piles(seat)
        if piles is None:
            return {}
        lying = self._lying(seat, at)
        for one in lying:
            if one.up_at > self.since and not (one.card.sure and self._put(piles, one)):
                return {}
        return piles if all(one in lying for one in piles.values()) else {}

    def _piles(self, seat: int) -> Piles | None:
        """Where the seat's piles were before this move, or None if one is out of view."""
        piles = self._piles_in_view(seat)
        return piles if len(piles) == sum(map(bool, self.state.discards[seat - 1].tops)) else None

    def _piles_in_view(self, seat: int) -> Piles:
        lying = self._lying(seat, self.since)[::-1]
        piles = {}
        for pile in reversed(DISCARD_PILES):
            top = self.state.discards[seat - 1].tops[pile - 1]
            alike = [one for one in lying if _may_be(one, top)]
            if found := min(alike, key=lambda one: one.kind != top, default=None):
                piles[pile] = found
                lying.remove(found)
        return piles

    def _has_room(self, seat: int) -> bool:
        """Whether a card could not have gone unseen on another of this seat's piles.

        A seat that has shown no card yet is judged by its partner, who sits opposite.
        """
        if seat in map(self.table.seat_at, self.cards.unread_since(self.since)):
            return False
        cards = [one for one in self.cards.beside if self.owner(one) == seat]
        cards = cards or [o for o in self.cards.beside if self.owner(o) in self.state.team(seat)]
        return any(self.cards.has_room_beside(one) for one in cards)

    @staticmethod
    def _put(piles: Piles, card: Laid) -> int | None:
        """Make `card` the top of the pile that it lies on, or of one that was empty."""
        covered = _under(card, piles)
        empty = [pile for pile in DISCARD_PILES if pile not in piles]
        pile = next(iter(covered or empty), None)
        if pile:
            piles[pile] = card
        return pile

    def _lying(self, seat: int, at: float) -> list[Laid]:
        return [one for one in self.cards.beside if one.lay_at(at) and self.owner(one) == seat]

    def _arrivals(self, seats: Sequence[int], end: float) -> list[Laid]:
        """New top cards, without piles that were only pushed about or stops along the way."""
        new = [one for one in self.cards.beside if self.since < one.up_at <= end]
        stops = [one.moved_from for one in new]
        return [
            one
            for one in sorted(new, key=lambda one: one.up_at)
            if self.owner(one) in seats and one not in stops and not self._pushed(one)
        ]

    def _pushed(self, card: Laid) -> bool:
        old = card.moved_from
        if old is None or old.place is not None or self.owner(old) != self.owner(card):
            return False
        return old.up_at <= self.since or self._pushed(old)

    def _taken_at(self, piles: Piles) -> float:
        """When the last of these piles left the table, or infinity if one is still there."""
        at, left = -math.inf, list(piles.values())
        seat = self.owner(left[0])
        if any(one.moved_from in left for one in self.cards.beside if self.owner(one) == seat):
            return math.inf
        # A pile that is picked up carelessly shows the cards beneath for a moment.
        while left and at < math.inf:
            at = max(math.inf if one.gone_at is None else one.gone_at for one in left)
            lying = (one for one in self._lying(seat, at) if one not in left)
            left = [one for one in lying if any(top.is_at(one.spot) for top in piles.values())]
        return at

    def _robbed_at(self) -> float:
        """When an opponent's piles first left, after which new tops are a spread and no lay."""
        team = self.state.team(self.state.player)
        others = (self._piles_in_view(seat) for seat in self.state.seats if seat not in team)
        return min((self._taken_at(piles) for piles in others if piles), default=math.inf)


def _may_be(one: Laid, kind: str | None) -> bool:
    """It shows that, or is torn between that and another."""
    return (kind,) in readings(one.card)[:2]


def _under(card: Laid, piles: Piles) -> list[int]:
    return [pile for pile, top in piles.items() if top.is_at(card.spot)]


def _may_be_a_packet(one: Laid, piles: Piles) -> bool:
    """Nothing vouches for it: its face, the place that it came from, or a pile beneath."""
    return one.card.unfamiliar and not (one.moved_from or _under(one, piles))


def _spread_move(piles: Piles) -> Move:
    tops = [piles[pile].kind if pile in piles else None for pile in DISCARD_PILES]
    return {"move": "spread", "tops": tops}
