"""Judges the cards turned on the nine piles, one at a time and in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from companion.frame.moves import Move
from companion.games.rookie.choices import RESTART, turn
from companion.games.rookie.rules import Rookie
from companion.games.rookie.sightings import Diary, Sighting

ORDER_S = 0.6
"""How long a card waits for one that was turned before it to come to rest."""
FIRMING_S = 0.8
"""How long an unsure reading gets to become sure."""
TIDYING_S = 2.0
"""How long players get to finish turning cards back, or to move one to its place."""
STAYING_S = 1.0
"""A card that lies this long after the others went down was meant, and is no peek."""
LIFTING_S = 3.0
"""The longest that a card takes from its pile to a used-up place."""

Trouble = Literal["card", "source", "misplaced", "extra", "lost-first", "lost-open"]


@dataclass(eq=False)
class Turned:
    """A card that waits to be recorded, and what people have said about it."""

    seen: Sighting
    place: int
    kind: str | None = None
    source: int | None = None


@dataclass(frozen=True)
class Doubt:
    """A way in which the table and the record disagree."""

    trouble: Trouble
    card: Turned | None = None
    piles: Sequence[int] = ()


Verdict = Move | Doubt | None
"""A move to record, a doubt to put to the host, or nothing yet."""


@dataclass
class Turns:
    diary: Diary
    queue: list[Turned] = field(default_factory=list)
    in_play: dict[int, Sighting] = field(default_factory=dict)
    """The cards that the record has face up, where the camera has seen them."""
    excused: set[int] = field(default_factory=set)
    """Piles that a person says are face up, whatever the camera sees."""
    leftovers: list[Sighting] = field(default_factory=list)
    """Cards that the record has face down, and the players have yet to turn back."""
    dropped: list[Turned] = field(default_factory=list)
    """The queue before the last undo, which an answer that undoes a move brings back."""
    last_up_at: float = -math.inf

    def add(self, state: Rookie, seen: Sighting, place: int) -> None:
        """A card has come to rest on one of the nine places."""
        if seen.moved_from is None:
            self.queue.append(Turned(seen, place))
            self.queue.sort(key=lambda card: card.seen.up_at)
        for card in self.queue:
            if card.seen is seen.moved_from:
                seen.up_at, seen.exhibit = card.seen.up_at, card.seen.exhibit
                if place in state.used_up and card.place not in state.used_up:
                    card.source = card.place
                card.seen, card.place = seen, place

    def take(self, before: Rookie, place: int, kind: str, source: int) -> Sighting | None:
        """A turn was recorded, by the camera or by a tap. Give the card, if it was seen."""
        card = next((card for card in self.queue[:1] if card.place in (place, source)), None)
        seen = card.seen if card else self.diary.on(place)
        if card:
            self.queue.remove(card)
        elif any(card.seen is seen for card in self.queue):
            seen = None
        self.leftovers.clear()
        if seen:
            self.in_play[place], self.last_up_at = seen, seen.up_at
        if seen is None or seen.place != place:
            self.excused.add(place)
            self.in_play.pop(place, None)
        if source != place:
            self.diary.explain_lift(source)
        for twin in (pile for pile, other in before.face_up.items() if other == kind):
            self.in_play.pop(twin, None)
            self.in_play.pop(place, None)
        return seen

    def follow(self, state: Rookie) -> None:
        """Cards that the record has turned face down become leftovers."""
        self.excused.intersection_update(state.face_up)
        for pile in [pile for pile in self.in_play if pile not in state.face_up]:
            self.leftovers.append(self.in_play.pop(pile))

    def start_afresh(self, state: Rookie, keep_queue: bool) -> None:
        if not keep_queue:
            self.dropped, self.queue = self.queue, []
        waiting = [card.seen for card in self.queue]
        lying = {one.place: one for one in self.diary.lying if one.place and one not in waiting}
        self.in_play = {pile: one for pile, one in lying.items() if pile in state.face_up}
        spare = [one for pile, one in lying.items() if pile not in state.face_up]
        self.leftovers = [] if state.owed or waiting else spare
        self.excused = set(state.face_up) if waiting else set()

    def settle(self, state: Rookie, answer: str) -> None:
        """Take the host's answer to the present doubt."""
        word, _, value = answer.partition(":")
        card = self.queue[0] if self.queue else None
        if word == "keep":
            self.excused.update(state.face_up)
            self.in_play.clear()
        elif word in ("restart", "again"):
            self.queue = self.dropped if word == "again" else self.queue
            self.leftovers.clear()
        elif card is None:
            return
        elif word == "ignore":
            del self.queue[0]
        elif word == "kind":
            card.kind = value
        elif word == "from":
            card.source = int(value)
        elif word == "to":
            card.source, card.place = card.place, int(value)
        elif word in ("count", "both"):
            played = self._leftovers_around(card.seen) if word == "both" else []
            self.queue[:0] = [Turned(one, one.place) for one in played if one.place]
            self.queue[0].seen.repeats = None
            self.leftovers.clear()

    def tidy(self, state: Rookie) -> None:
        """Drop the cards at the front of the queue that turn out to be no move."""
        while self.queue and not state.owed and self._is_no_move(state, self.queue[0]):
            del self.queue[0]

    def _is_no_move(self, state: Rookie, card: Turned) -> bool:
        seen = card.seen
        if state.face_up.get(card.place) == seen.kind:
            others = [one for pile, one in self.in_play.items() if pile != card.place]
            if not state.open or seen.repeats or any(one.seen_at >= seen.up_at for one in others):
                self.in_play[card.place] = seen
                return True
            return False
        if not seen.gone or self._was_meant(seen):
            return False
        if seen.repeats:
            return True
        around = self._leftovers_around(seen)
        return len(around) > 1 and all(one.gone and one.kind != seen.kind for one in around)

    def judge(self, state: Rookie) -> Verdict:
        """What comes next, when no lay, steal or spread is owed."""
        if not self.queue:
            return self._judge_table(state)
        card = self.queue[0]
        earlier = any(since < card.seen.up_at for since in self.diary.settling)
        if earlier and not self._waited(card, ORDER_S):
            return None
        if state.open:
            return self._judge_open(state, card)
        if state.face_up:
            (pile,) = state.face_up
            if pile == card.place or self._went_before(pile, card.seen):
                return Doubt("lost-first", card, [pile])
            return self._judge_card(state, card)
        return self._judge_first(state, card)

    def _judge_table(self, state: Rookie) -> Verdict:
        """With no new card, the face-up ones may still have gone."""
        gone = {pile: one.gone_at for pile, one in self.in_play.items() if one.gone_at is not None}
        if not gone:
            return None
        if state.open and len(gone) == len(state.face_up):
            return RESTART
        if self.diary.still_at < max(gone.values()) + TIDYING_S:
            return None
        return Doubt("lost-open" if state.open else "lost-first", None, sorted(gone))

    def _judge_first(self, state: Rookie, card: Turned) -> Verdict:
        """A first card counts once the last player's cards have been turned back."""
        seen = card.seen
        unseen = [one for one in self.leftovers if not one.gone and one.seen_at < seen.up_at]
        around = self._leftovers_around(seen)
        if unseen and not self._waited(card, FIRMING_S):
            return None
        if not around and not seen.repeats:
            return self._judge_card(state, card)
        if self._was_meant(seen):
            return self._judge_card(state, card)
        if not around or (all(one.gone for one in around) and not seen.gone):
            return None
        places = sorted(one.place for one in around if one.place)
        return Doubt("extra", card, places) if self._waited(card, TIDYING_S) else None

    def _judge_open(self, state: Rookie, card: Turned) -> Verdict:
        """Either the face-up cards stayed for this one, or the player restarted first."""
        seen = card.seen
        cards = [
            self.in_play.get(p) for p in state.face_up if p in self.in_play or p not in self.excused
        ]
        went = [pile for pile in state.face_up if self._went_before(pile, seen)]
        stayed = [one for one in cards if one and one.seen_at >= seen.up_at]
        all_gone = bool(cards) and all(one is None or one.gone for one in cards)
        if not went and (stayed or not cards) and card.place not in state.face_up:
            return self._judge_card(state, card)
        if all_gone:
            gone_at = max((one.gone_at or 0.0 for one in cards if one), default=seen.up_at)
            if (went and not stayed) or seen.seen_at >= gone_at:
                return RESTART
        if not self._waited(card, TIDYING_S):
            return None
        if not went and not all_gone and card.place not in state.face_up:
            return self._judge_card(state, card)
        return Doubt("lost-open", card, went or sorted(state.face_up))

    def _judge_card(self, state: Rookie, card: Turned) -> Verdict:
        seen = card.seen
        kind = card.kind or (seen.kind if seen.card.sure else None)
        if kind is None or not state.left.get(kind):
            return Doubt("card", card) if seen.gone or self._waited(card, FIRMING_S) else None
        if card.place in state.used_up:
            return self._judge_source(state, card, kind)
        if state.must_move(card.place):
            late = self._waited(card, TIDYING_S)
            return Doubt("misplaced", card, state.used_up) if late else None
        return turn(card.place, kind)

    def _judge_source(self, state: Rookie, card: Turned, kind: str) -> Verdict:
        """A card on a used-up place came from the pile that has a new back on top."""
        possible = [pile for pile in state.turnable if state.must_move(pile)]
        start = max(self.last_up_at, card.seen.up_at - LIFTING_S)
        end = self.queue[1].seen.up_at if len(self.queue) > 1 else math.inf
        lifted = {pile for at, pile in self.diary.lifted if start <= at < end}
        touched = {pile for pile in possible if self.diary.touched.get(pile, start) >= start}
        for piles in ({card.source}, possible, lifted):
            if len(likely := [pile for pile in possible if pile in piles]) == 1:
                return turn(likely[0], kind, card.place)
        settled = self.diary.still_at >= card.seen.up_at + FIRMING_S
        if not (settled or self._waited(card, TIDYING_S)):
            return None
        if len(touched) == 1 and not lifted:
            return turn(min(touched), kind, card.place)
        order = sorted(possible, key=lambda pile: (pile not in lifted, pile not in touched))
        return Doubt("source", card, order)

    def _leftovers_around(self, seen: Sighting) -> list[Sighting]:
        return [one for one in self.leftovers if one.seen_at >= seen.up_at]

    def _went_before(self, pile: int, seen: Sighting) -> bool:
        one = self.in_play.get(pile)
        if one is None:
            return pile not in self.excused
        return one.gone_at is not None and one.gone_at <= seen.up_at

    def _was_meant(self, seen: Sighting) -> bool:
        """It stayed up once the leftovers had gone: for a while, or with a second card."""
        around = self._leftovers_around(seen)
        since = max((one.gone_at or math.inf for one in around), default=seen.up_at)
        later = [card.seen.up_at for card in self.queue if card.seen is not seen]
        joined = bool(later) and seen.lay_at(later[0]) and seen.seen_at >= since
        return joined or seen.seen_at >= since + STAYING_S

    def _waited(self, card: Turned, seconds: float) -> bool:
        return self.diary.at >= card.seen.up_at + seconds
