"""The cards turned on the nine piles: those that wait to be recorded, and those that were."""

import math
from dataclasses import dataclass, field

from companion.engine.cards import Cards, Gap, Laid
from companion.engine.tops import LIFTING_S, Tops
from companion.games.rookie.rules import Rookie

STAYING_S = 1.0
"""A card that lies this long after the others went down was meant, and is no peek."""


@dataclass(eq=False)
class Turned:
    """A card that waits to be recorded, and what people have said about it."""

    seen: Laid
    place: int
    stall: Gap | None = None
    """One in which it may have been turned: its place was out of sight from then on."""
    kind: str | None = None
    source: int | None = None
    alone: bool = False
    """No unread card was turned before it."""


@dataclass
class Turns:
    cards: Cards
    tops: Tops
    queue: list[Turned] = field(default_factory=list)
    in_play: dict[int, Laid] = field(default_factory=dict)
    """The cards that the record has face up, where the camera has seen them."""
    vouched: set[int] = field(default_factory=set)
    """Piles that a person says are face up, though the camera has not seen it."""
    leftovers: list[Laid] = field(default_factory=list)
    """Cards that the record has face down, and the players have yet to turn back."""
    dropped: list[Turned] = field(default_factory=list)
    """The queue before the last undo, which an answer that undoes a move brings back."""
    last_up_at: float = -math.inf

    def add(self, state: Rookie, seen: Laid, place: int, bare: bool) -> None:
        """A card has come to rest on one of the nine places, which was `bare` if it was seen so."""
        lost = not state.open and self.has_slipped_from_view(place)
        if lost and seen.kind == self.in_play[place].kind:
            self.in_play[place] = seen
        # No card comes back from a discard pile, so one that seems to is its twin.
        elif seen.moved_from is None or seen.moved_from.place is None:
            hidden_at = max(self.cards.not_up_at(seen), seen.up_at - LIFTING_S)
            self.queue.append(Turned(seen, place, self.cards.missed(hidden_at, seen.up_at)))
            self.queue.sort(key=lambda card: card.seen.up_at)
        for card in self.queue:
            if card.seen is seen.moved_from:
                seen.up_at, seen.exhibit = card.seen.up_at, card.seen.exhibit
                if (bare or place in state.used_up) and card.place not in state.used_up:
                    card.source = card.place
                card.seen, card.place = seen, place

    @property
    def next_cards(self) -> list[Turned]:
        """The front of the queue, and any card that a stall leaves as likely to be next."""
        front = self.queue[:1]
        return front + [one for one in self.queue[1:] if one.stall and one.stall == front[0].stall]

    def _bring_forward(self, card: Turned) -> None:
        self.queue.sort(key=lambda one: one is not card)

    def has_slipped_from_view(self, pile: int) -> bool:
        """The card in play there has gone, but neither a back nor another card has shown."""
        one = self.in_play.get(pile)
        if one is None or not one.gone or any(card.place == pile for card in self.queue):
            return False
        return self.tops.backed.get(pile, -math.inf) < one.seen_at

    def take(self, before: Rookie, source: int, place: int, kind: str) -> Laid | None:
        """A turn was recorded, by the camera or by a tap. Give the card, if it was seen."""
        seen = self.cards.on(place)
        likely = [
            one for one in self.next_cards if self._may_be(before, one, (source, place), kind)
        ]
        if likely:
            seen = likely[0].seen
            self.queue.remove(likely[0])
        elif any(card.seen is seen for card in self.queue):
            seen = None
        self.leftovers.clear()
        if seen:
            self.last_up_at = seen.up_at
        twins = [pile for pile, other in before.face_up.items() if other == kind]
        # A pair's card that was never seen has left its pile with no face between, too.
        if source != place or (twins and not seen):
            self.tops.explain_taking(source, seen.up_at if seen else self.cards.at)
        if twins:
            self.in_play.pop(twins[0], None)
        elif seen and seen.place == place:
            self.in_play[place] = seen
        else:
            self.vouched.add(place)
        return seen

    @staticmethod
    def _may_be(state: Rookie, card: Turned, places: tuple[int, int], kind: str) -> bool:
        believed = card.seen.card.sure and state.left.get(card.seen.kind)
        return card.place in places and (not believed or card.seen.kind == kind)

    def move_on(self, pile: int, place: int) -> None:
        """The record has moved a face-up card to another place."""
        self.in_play.pop(pile, None)
        if seen := self.cards.on(place):
            self.in_play[place] = seen
        else:
            self.vouched.add(place)

    def follow(self, state: Rookie) -> None:
        """Cards that the record has turned face down become leftovers."""
        self.vouched.intersection_update(state.face_up)
        for pile in [pile for pile in self.in_play if pile not in state.face_up]:
            self.leftovers.append(self.in_play.pop(pile))

    def start_afresh(self, state: Rookie, keep_queue: bool) -> None:
        """Whatever lies face up, and is not waiting its turn, is no new move."""
        self.dropped, self.queue = ([], self.queue) if keep_queue else (self.queue, [])
        waiting = [card.seen for card in self.queue]
        lying = {one.place: one for one in self.cards.lying if one.place and one not in waiting}
        known = self.in_play if waiting else lying
        self.in_play = {pile: one for pile, one in known.items() if pile in state.face_up}
        spare = [one for pile, one in lying.items() if pile not in state.face_up and one.card.sure]
        self.leftovers = [] if state.owed or waiting else spare
        self.vouched = set(state.face_up) - set(self.in_play) if waiting else set()

    def settle(self, state: Rookie, answer: str) -> None:
        """Take the host's answer to the present doubt."""
        word, _, value = answer.partition(":")
        if word == "keep":
            self.vouched.update(state.face_up)
            self.in_play.clear()
        elif word in ("restart", "again"):
            self.queue[:0] = self.dropped if word == "again" else []
            self.leftovers.clear()
        elif self.queue:
            self._settle_card(self.queue[0], word, value)

    def _settle_card(self, card: Turned, word: str, value: str) -> None:
        match word:
            case "ignore":
                self.queue.remove(card)
            case "alone":
                card.alone = True
            case "first":
                for first in (one for one in self.next_cards if one.place == int(value)):
                    self._bring_forward(first)
                    first.stall = None
            case "kind":
                card.kind = value
            case "from":
                card.source = int(value)
            case "to":
                card.source, card.place = card.place, int(value)
            case "count" | "both":
                played = self.leftovers_around(card.seen) if word == "both" else []
                self.queue[:0] = [Turned(one, one.place) for one in played if one.place]
                self.queue[0].seen.repeats = None
                self.leftovers.clear()

    def tidy(self, state: Rookie) -> None:
        """Drop the cards at the front of the queue that turn out to be no move."""
        while self.queue and not state.owed:
            # An empty place is filled before any card stays on its own pile.
            card = min(self.next_cards, key=lambda one: one.place not in state.used_up)
            self._bring_forward(card)
            if self._is_in_play(state, card):
                self.in_play[card.place] = card.seen
                self.vouched.discard(card.place)
            elif not self._came_to_nothing(card.seen):
                return
            del self.queue[0]

    def _is_in_play(self, state: Rookie, card: Turned) -> bool:
        """The record has it face up already, and no restart came between."""
        if state.face_up.get(card.place) != card.seen.kind:
            return False
        if not state.open and self._may_have_ended_a_turn(card):
            return False
        others = [one for pile, one in self.in_play.items() if pile != card.place]
        stayed = any(one.seen_at >= card.seen.up_at for one in others)
        return not state.open or stayed or bool(card.seen.repeats) or card.place in self.vouched

    def _may_have_ended_a_turn(self, card: Turned) -> bool:
        """It has been turned back and up again, and a stall or an arm may have hidden a second."""
        old = self.in_play.get(card.place)
        if old is None or self.tops.backed.get(card.place, -math.inf) < old.seen_at:
            return False
        hidden = any(one.at <= card.seen.up_at for one in self.tops.unseen_turns(old.up_at))
        return hidden or self.cards.missed(old.up_at, card.seen.up_at) is not None

    def _came_to_nothing(self, seen: Laid) -> bool:
        """It was the last card over again, or a peek that went down with the last two."""
        if not seen.gone or self.was_meant(seen):
            return False
        around = self.leftovers_around(seen)
        peek = len(around) > 1 and all(one.gone and one.kind != seen.kind for one in around)
        return peek or seen.repeats is not None

    def leftovers_around(self, seen: Laid) -> list[Laid]:
        """Those that were still face up when this card was turned."""
        return [one for one in self.leftovers if one.seen_at >= seen.up_at]

    def was_meant(self, seen: Laid) -> bool:
        """It stayed up once the leftovers had gone: for a while, or with a second card."""
        around = self.leftovers_around(seen)
        since = max((one.gone_at or math.inf for one in around), default=seen.up_at)
        later = [card.seen.up_at for card in self.queue if card.seen is not seen]
        joined = bool(later) and seen.lay_at(later[0])
        return seen.seen_at >= since + (0 if joined else STAYING_S)
