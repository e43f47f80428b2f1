"""Judges the next turned card against the record: a move, a doubt, or too soon to say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from companion.engine.moves import Move
from companion.engine.tops import LIFTING_S
from companion.games.rookie.choices import RESTART, fill, turn
from companion.games.rookie.rules import Rookie
from companion.games.rookie.turns import Turned, Turns

ORDER_S = 0.6
"""How long a card waits for one that was turned before it to come to rest, or to show."""
FIRMING_S = 0.8
"""How long an unsure or hidden card gets to show clearly."""
TOUCH_S = 0.12
"""With longer between two frames, a hand may take a card and not be seen at its pile."""
TIDYING_S = 2.0
"""How long players get to finish turning cards back, or to move one to its place."""


@dataclass(frozen=True)
class Doubt:
    """A way in which the table and the record disagree."""

    trouble: Literal["card", "source", "misplaced", "extra", "lost", "unread", "order"]
    card: Turned | None = None
    piles: Sequence[int] = ()


Verdict = Move | Doubt | None


def judge(state: Rookie, turns: Turns) -> Verdict:
    """What comes next, when no lay, steal or spread is owed."""
    if not state.even and (moved := _moved_on(state, turns)):
        return moved
    if turns.queue:
        return _NextCard(state, turns, turns.queue[0]).judge()
    gone = {pile: one.gone_at for pile, one in turns.in_play.items() if one.gone_at is not None}
    if state.open and len(gone) == len(state.face_up):
        return _restart(state, turns)
    if gone and turns.cards.still_at >= max(gone.values()) + TIDYING_S:
        return Doubt("lost", None, sorted(gone))
    return None


def _restart(state: Rookie, turns: Turns) -> Verdict:
    """The open table's cards have gone. One may have been won with a twin that was not seen."""
    gone = [one.gone_at for one in turns.in_play.values() if one.gone_at is not None]
    if not gone:
        return RESTART
    start = max(turns.last_up_at, min(gone) - LIFTING_S)
    if not (turns.cards.missed(start, max(gone)) or turns.tops.unreadable(start, min(gone))):
        return RESTART
    return Doubt("lost", turns.queue[0] if turns.queue else None, sorted(state.face_up))


def _moved_on(state: Rookie, turns: Turns) -> Move | None:
    """A card that was recorded on its own pile has been slid to a used-up place since."""
    for pile, one in turns.in_play.items():
        for place in state.used_up:
            there = turns.cards.on(place)
            if there and there.moved_from is one:
                return fill(place, pile)
    return None


class _NextCard:
    def __init__(self, state: Rookie, turns: Turns, card: Turned) -> None:
        self.state, self.turns, self.card = state, turns, card
        self.cards, self.seen = turns.cards, card.seen

    def judge(self) -> Verdict:
        earlier = any(
            one.since < self.seen.up_at
            for one in self.cards.settling
            if one.id in self.cards.places
        )
        under_a_hand = self.card.stall and self.cards.still_at < self.card.stall.end
        if (earlier or under_a_hand) and not self._waited(ORDER_S):
            return None
        if self.state.open:
            return self._at_an_open_table()
        return self._as_second_card() if self.state.face_up else self._as_first_card()

    def _as_first_card(self) -> Verdict:
        """It counts once the last player's cards have been turned back."""
        seen, turns = self.seen, self.turns
        hidden = any(not one.gone and one.seen_at < seen.up_at for one in turns.leftovers)
        if hidden and not self._waited(FIRMING_S):
            return None
        around = turns.leftovers_around(seen)
        if not (around or seen.repeats) or turns.was_meant(seen):
            return self._read()
        if not around or (all(one.gone for one in around) and not seen.gone):
            return None
        places = sorted(one.place for one in around if one.place)
        return Doubt("extra", self.card, places) if self._waited(TIDYING_S) else None

    def _as_second_card(self) -> Verdict:
        (first,) = self.state.face_up
        if not self._went_before(first):
            return self._read()
        may_come_back = self.turns.has_slipped_from_view(first) and not self._waited(FIRMING_S)
        return None if may_come_back else Doubt("lost", self.card, [first])

    def _at_an_open_table(self) -> Verdict:
        """Either the face-up cards stayed for this one, or the player restarted first."""
        cards = list(self.turns.in_play.values())
        went = [pile for pile in self.state.face_up if self._went_before(pile)]
        stayed = any(one.seen_at >= self.seen.up_at for one in cards)
        if not went and (stayed or not cards):
            return self._read()
        gone_at = max((one.gone_at or math.inf for one in cards), default=self.seen.up_at)
        if gone_at <= self.seen.seen_at or (gone_at < math.inf and went and not stayed):
            return _restart(self.state, self.turns)
        if not self._waited(TIDYING_S):
            return None
        if not went and gone_at == math.inf:
            return self._read()
        return Doubt("lost", self.card, went or sorted(self.state.face_up))

    def _read(self) -> Verdict:
        card, state, rivals = self.card, self.state, self.turns.next_cards
        if self._order_matters(rivals):
            return Doubt("order", card, sorted(one.place for one in rivals))
        kind = card.kind or (self.seen.kind if self.seen.card.sure else None)
        if kind is None or not state.left.get(kind):
            return Doubt("card", card) if self.seen.gone or self._waited(FIRMING_S) else None
        if unread := self._unread():
            return Doubt("unread", card, unread) if self._waited(FIRMING_S) else None
        if not state.even:
            # No count depends on where it came from, so that is named only if it was seen there.
            source = card.source if card.source in state.turnable else None
            return turn(source, kind, card.place) if source else turn(card.place, kind)
        if card.place in state.used_up:
            return self._trace(kind)
        if state.must_move(card.place):
            return Doubt("misplaced", card, state.used_up) if self._waited(TIDYING_S) else None
        return turn(card.place, kind)

    def _order_matters(self, cards: list[Turned]) -> bool:
        """Not for the two cards of one try, nor at an open table on which none makes a pair."""
        kinds = [*self.state.face_up.values(), *(one.seen.kind for one in cards)]
        if self.state.open and all(one.seen.card.sure for one in cards):
            return len(cards) > 1 and len(set(kinds)) < len(kinds)
        return len(cards) > 1 and len(kinds) > 2

    def _unread(self) -> list[int]:
        """Piles on which a card that cannot be read may have been turned just before this one."""
        card, state, turns = self.card, self.state, self.turns
        # A card that fills a gap was lifted from a pile, which may have left that one untidy.
        if card.alone or card.source or card.place in state.used_up:
            return []
        start = max(turns.last_up_at, self.seen.up_at - LIFTING_S)
        piles = turns.tops.unreadable(start, self.seen.up_at)
        read = {one.place for one in turns.queue}
        # A turn's first card stays up for its second, so a pile that is face down again had none.
        if not state.face_up:
            read |= {pile for pile in piles if turns.tops.was_tidied(pile, self.seen.up_at)}
        return [pile for pile in piles if pile in state.turnable and pile not in read]

    def _trace(self, kind: str) -> Verdict:
        """A card on a used-up place came from the pile that has a new back, or was left untidy."""
        card, tops = self.card, self.turns.tops
        possible = [pile for pile in self.state.turnable if self.state.must_move(pile)]
        start = max(self.turns.last_up_at, self.seen.up_at - LIFTING_S)
        # A lift belongs to the nearest in time of the cards that may have needed one.
        after = (one for one in self.turns.queue if one not in self.turns.next_cards)
        later = (one.seen.up_at for one in after if self._may_have_moved(one))
        end = (self.seen.up_at + next(later, math.inf)) / 2
        lifts = [one for one in tops.lifts_for(self.seen.up_at) if start <= one.at < end]
        # A new back from before the hand set out may be an earlier card's, which was noticed late.
        rested_at = self.cards.rest_before(self.seen.up_at)
        lifts = [one for one in lifts if one.at >= rested_at or one.pile not in tops.unnoticed]
        lifted = {one.pile for one in lifts}
        signs = lifted or set(tops.left_untidy(possible, start, self.seen.up_at))
        all_seen = self.cards.still_at >= self.seen.up_at + FIRMING_S or self._waited(TIDYING_S)
        stale = any(one.at < rested_at for one in lifts)
        for piles in ({card.source}, possible, signs if all_seen or not stale else ()):
            if len(likely := [pile for pile in possible if pile in piles]) == 1:
                return turn(likely[0], kind, card.place)
        if not all_seen:
            return None
        touched = [pile for pile in possible if tops.touched.get(pile, start) >= start]
        watched = self.cards.longest_wait(start, self.seen.up_at) < TOUCH_S
        if len(touched) == 1 and watched and not (lifted or card.stall):
            return turn(touched[0], kind, card.place)
        order = sorted(possible, key=lambda pile: (pile not in lifted, pile not in touched))
        return Doubt("source", card, order)

    def _may_have_moved(self, later: Turned) -> bool:
        return self.seen.gone or later.place in self.state.used_up

    def _went_before(self, pile: int) -> bool:
        """Whether the card that the record has face up on this pile had gone by now."""
        one = self.turns.in_play.get(pile)
        if pile == self.card.place:
            return True
        if one is None:
            return pile not in self.turns.vouched
        return one.gone_at is not None and one.gone_at <= self.seen.up_at

    def _waited(self, seconds: float) -> bool:
        return self.cards.at >= self.seen.up_at + seconds
