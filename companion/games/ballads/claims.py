"""Which of the cards laid since a press the claimant is showing."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Literal

from companion.engine.cards import Laid
from companion.engine.table import KnownTable
from companion.games.ballads.pieces import CARDS, CARDS_IN_A_CLAIM, claimed
from companion.games.ballads.rules import Ballads

WITH_THE_PRESS_S = 0.3
"""One hand lays the cards as the other buzzes, so they may land this much sooner."""
IN_A_ROW = 3.2
"""In card widths: the furthest apart that the outer cards of one claim lie."""
MOST_CARDS = 15
"""The search for three alike is cubic, so it takes only the latest."""
FALSE_S = 1.0
"""Three odd cards must lie this long to be a false claim: a fourth may be on its way."""
ELSEWHERE_S = 1.5
"""Cards in front of someone else lie this long first, in case the claimant's own are coming."""
DOUBT_S = 0.8
"""How long an unsure reading has to improve before it is asked about."""
MISSING_S = 2.0
"""How long too few cards wait for the rest before they are asked about."""
FANNED_S = 0.8
"""And before the player is told to spread them out. A fan shows only its top card."""


@dataclass(frozen=True)
class Showing:
    cards: tuple[Laid, ...]
    wait: float
    doubt: Literal["unsure", "count", "whose"] | None = None

    @property
    def kinds(self) -> list[str]:
        return [one.kind for one in self.cards]

    @property
    def laid_at(self) -> float:
        return max(one.noticed_at for one in self.cards)

    @property
    def due(self) -> float:
        """When it is recorded or asked about, if nothing changes."""
        return self.laid_at + self.wait

    @property
    def may_be_a_fan(self) -> bool:
        return len(self.cards) < CARDS_IN_A_CLAIM or any(one.card.covered for one in self.cards)


def showing(table: KnownTable[Ballads], seat: int, pressed_at: float) -> Showing | None:
    """What `seat` shows. Others who pressed lay cards too, and some of them are still waiting."""
    pressed, waiting = table.presses.race.seats, [one.seat for one in table.presses.waiting]

    def whose(cards: Sequence[Laid], among: Collection[int] | None = None) -> int:
        xs, ys = zip(*(one.card.centre for one in cards), strict=True)
        return table.seat_at((fmean(xs), fmean(ys)), among)

    new = [one for one in table.cards.fresh if one.place is None and one.kind in CARDS]
    new = [one for one in new if one.since >= pressed_at - WITH_THE_PRESS_S][-MOST_CARDS:]
    # Which card was read first is chance, so a claim lists them in the order of the deck.
    new.sort(key=lambda one: (CARDS.index(one.kind), one.card.centre))
    good = [
        three
        for three in combinations(new, CARDS_IN_A_CLAIM)
        if claimed([one.kind for one in three])
        if _spread(three) <= IN_A_ROW or len({whose([one]) for one in three}) == 1
    ]
    elsewhere: list[Showing] = []
    for three in sorted(good, key=lambda three: (not _sure(three), _spread(three))):
        if not all(one in new for one in three):
            continue
        if whose(three) == seat:
            return _as_claim(three, 0.0)
        if whose(three, pressed) == seat:
            elsewhere.insert(0, _as_claim(three, ELSEWHERE_S))
        elif whose(three) not in waiting:
            elsewhere.append(Showing(three, ELSEWHERE_S, "whose"))
        new = [one for one in new if one not in three]
    near = tuple(one for one in new if whose([one], pressed) == seat)
    in_front = tuple(one for one in near if whose([one]) == seat)
    if elsewhere and len(in_front) < CARDS_IN_A_CLAIM - 1:
        return elsewhere[0]
    cards = in_front if len(in_front) >= CARDS_IN_A_CLAIM else near
    if len(cards) == CARDS_IN_A_CLAIM:
        if cards == in_front or (whose(cards) == seat and _spread(cards) <= IN_A_ROW):
            return _as_claim(cards, FALSE_S)
        # Those who have lost the race may throw down their hands.
        return Showing(cards, ELSEWHERE_S, "whose")
    return Showing(cards, MISSING_S, "count") if cards else None


def unread_at(table: KnownTable[Ballads], seat: int, pressed_at: float) -> float:
    """When `seat` first put down something that could not be read, or else infinity."""
    things, pressed = table.cards.unread_since(pressed_at), table.presses.race.seats
    return min(
        (things[at] for at in things if table.seat_at(at, pressed) == seat), default=math.inf
    )


def _as_claim(three: tuple[Laid, ...], wait: float) -> Showing:
    return Showing(three, wait) if _sure(three) else Showing(three, wait + DOUBT_S, "unsure")


def _spread(cards: Sequence[Laid]) -> float:
    return max(abs(a.spot - b.spot) / a.width for a, b in combinations(cards, 2))


def _sure(cards: Iterable[Laid]) -> bool:
    return all(one.card.sure for one in cards)
