"""Learning where people sit: each in turn puts a card face up where they will play."""

import math
from typing import Any

from companion.engine.cards import Laid
from companion.engine.seating import distance
from companion.engine.table import KnownTable
from vision.card import Card, Point
from vision.labels import CELLS

ALONE_S = 0.5
"""A card counts once it has lain this long with no other new one. Two could be anybody's."""
APART = 0.9
"""In card widths: the least between two players' places."""
LINGER_S = 2.0
"""Without a grid the cards may stay where they are, so play begins after this long."""


def _is_plainly_a_card(card: Card) -> bool:
    """Only its place matters, and a first card's red may well be in doubt."""
    return card.sure or (len(card.shows) == CELLS and bool(card.alternatives) and not card.covered)


class SeatLearning:
    """While it lasts, no card or press is a move."""

    def __init__(self, table: KnownTable[Any]) -> None:
        self._table = table
        self._cards: list[Laid] = []
        self.points: list[Point] = []
        """For the first so many seats."""
        self.trouble = ""
        self._asked_at: float | None = None
        self._ignored: set[Laid] = set()
        self.begun = False
        """Whether the camera has shown anything meanwhile."""

    @property
    def seat(self) -> int | None:
        """Whose card is awaited. None once all are down."""
        seat = len(self.points) + 1
        return seat if seat in self._table.match.state.seats else None

    @property
    def known(self) -> bool:
        """Whether every seat has a place from last time."""
        table = self._table
        return all(f"seat-{seat}" in table.placed for seat in table.match.state.seats)

    @property
    def text(self) -> str:
        if self.seat is None:
            return "Thank you. Take those cards back."
        return f"{self._table.match.state.name(self.seat)}, put a card face up in front of you."

    @property
    def finished(self) -> bool:
        """A card that goes back to a pile of the grid must get there before play begins."""
        table, cards = self._table, self._table.cards
        if self.seat or self._asked_at is None:
            return False
        ids = {one.id for one in self._cards}
        cleared = cards.still_at == cards.at and not any(one.id in ids for one in cards.lying)
        return cleared or (not table.grid and cards.at >= self._asked_at + LINGER_S)

    @property
    def placed(self) -> dict[str, Point]:
        """The table's markers. Half a lesson changes none."""
        if self.seat:
            return self._table.placed
        learnt = {f"seat-{seat}": point for seat, point in enumerate(self.points, 1)}
        return self._table.placed | learnt

    def go_back(self, seat: int) -> None:
        del self.points[seat - 1 :], self._cards[seat - 1 :]
        self._asked_at, self.trouble = None, ""

    def look_away(self) -> None:
        """Whatever has been put down so far is nobody's card."""
        self._asked_at, self.begun = None, True

    def see(self) -> None:
        table, cards, self.begun = self._table, self._table.cards, True
        if table.scene and table.scene.bumped:
            self.go_back(1)
        if self._asked_at is None or table.afresh:
            self._asked_at = cards.at
            self._ignored = set(cards.lying)
        for one in cards.lying:
            if one.place is None and one.up_at > self._asked_at:
                one.since = -math.inf  # As if it had always lain there, so no game misses a move.
        if self.seat is None:
            return
        used = {one.id for one in self._cards}
        new = [
            one
            for one in cards.lying
            if one.place is None and _is_plainly_a_card(one.card) and one.up_at > self._began
            if one.id not in used and one not in self._ignored
        ]
        if new and cards.at >= max(one.noticed_at for one in new) + ALONE_S:
            self._ignored.update(new)
            self._weigh(new)

    @property
    def _began(self) -> float:
        return math.inf if self._asked_at is None else self._asked_at

    def _weigh(self, new: list[Laid]) -> None:
        cards, state, [one, *others] = self._table.cards, self._table.match.state, new
        near = [
            state.name(seat)
            for seat, point in enumerate(self.points, 1)
            if distance(point, one.card.centre, cards.aspect) < APART * one.width
        ]
        if others or any(landing.since > self._began for landing in cards.settling):
            self.trouble = "One at a time, please. Pick the cards up and try again."
        elif near:
            self.trouble = f"That is too close to {near[0]}’s place. Move it further away."
        else:
            self._cards.append(one)
            self.points.append(one.card.centre)
            self._asked_at, self.trouble = cards.at, ""
