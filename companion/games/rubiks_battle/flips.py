"""Puts the cards that are laid together into flips, and follows the latest until it is cleared."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from companion.engine.cards import Laid
from companion.engine.moments import FLIPPING_S, Flip
from companion.engine.presses import Buzz
from companion.engine.seating import MIDDLE, spot_of
from companion.engine.table import KnownTable
from companion.games.rubiks_battle.arms import TOGETHER_S, Arms, seat_places
from companion.games.rubiks_battle.rules import CELLS, Battle, Face, matches, quarter_turns
from companion.games.rubiks_battle.short_flips import ShortFlip
from companion.games.rubiks_battle.throws import share
from vision.card import Card

CARRIED_S = 2.0
"""A pattern that vanishes and shows up elsewhere within this time was probably handed over."""
WARM_UP_S = 3.0
"""A camera that has just started may take this long to show the cards lying there."""
CLEARED_S = 1.0
"""Cards gone this long were taken, and not just lost for a frame."""
ALIKE_CELLS, ALIKE_IF_COVERED = 7, 5
"""An unsure reading and a sure one that share this many cells are taken for one card."""
MOST_WAITING = 8
"""Flips that wait for the host's answer. Each holds a frame."""


def alike(face: Face, card: Card) -> bool:
    """Whether it may be that card, if only in a mirrored picture."""
    if len(face) < CELLS or card.sure:
        return matches(face, card.shows) or sorted(face) == sorted(card.shows)
    turns = (zip(turn, card.shows, strict=False) for turn in quarter_turns(face))
    same = max(sum(a == b for a, b in pairs) for pairs in turns)
    return same >= (ALIKE_IF_COVERED if card.covered else ALIKE_CELLS)


def _is_the_same(old: Laid, new: Laid) -> bool:
    return alike(old.card.shows, new.card) or alike(new.card.shows, old.card)


class Flips:
    def __init__(self, table: KnownTable[Battle], arms: Arms) -> None:
        self._table, self._cards = table, table.cards
        self.current = Flip()
        self.waiting: list[Flip] = []
        self.begun = Flip()
        self.lying: dict[int, Laid] = {}
        """Each seat's newest card, played or not."""
        self.sought_until = math.inf
        """A card that shows by then, like one of `current` that was not seen, may be that."""
        self.abandoned: Flip | None = None
        """One that was never whole, in the frame that shows it cleared or flipped over."""
        self._short = ShortFlip(table, arms, _is_the_same)
        self._on_top: set[int] = set()
        """The ids of the cards that have been laid over the latest flip, however deep."""
        self._owners: dict[int, tuple[int, Laid]] = {}
        """By id: the seat that a card was given to, and where it lay then."""
        self._rivals: dict[int, Laid] = {}
        """By id: the card that it may be mixed up with."""

    @property
    def next(self) -> Flip:
        return self.waiting[0] if self.waiting else self.begun

    @property
    def next_at(self) -> float:
        landing = (one.since for one in self._cards.settling if one.id not in self._cards.spent)
        return min(self.next.first, *landing, math.inf)

    @property
    def may_be_two(self) -> bool:
        """The next flip has a card for everyone, but its last may be of the flip after."""
        return not self.waiting and self._short.may_be_over(self.begun)

    def seat_of(self, card_id: int, card: Card) -> int:
        """Its owner for as long as it lies where it was thrown, and else the nearest seat."""
        seat, laid = self._owners.get(card_id, (0, None))
        unmoved = laid and laid.is_at(spot_of(card.centre, self._cards.aspect))
        return seat if unmoved else self._table.seat_at(card.centre)

    def read(self, flip: Flip) -> dict[int, Card]:
        """By seat. A card that may be a neighbour's is unsure, and spreading out would help."""
        cards = {seat: one.card for seat, one in flip.cards.items()}
        for seat, one in flip.cards.items():
            if rival := self._rivals.get(one.id):
                doubt, others = "it may be another player's", (rival.card.shows,)
                cards[seat] = replace(
                    one.card, sure=False, covered=True, doubt=doubt, alternatives=others
                )
        return cards

    def callers(self) -> tuple[int, ...]:
        """A player who has just been put out still joins that round's photo finish."""
        state = self._table.match.state
        return state.still_in if state.cards else (*state.still_in, *self.current.faces)

    def wins(self, press: Buzz) -> bool | None:
        state = self._table.match.state
        if press.seat in state.barred or press.seat not in state.cards:
            return None
        right = state.right_calls(press.seat)
        return press.call in right if press.call else bool(right)

    def see(self) -> None:
        table, cards = self._table, self._cards
        by_age = sorted(filter(cards.in_view, cards.lying), key=lambda c: (c.since, c.card.sure))
        self.lying = {self.seat_of(one.id, one.card): one for one in by_age}
        if table.afresh:
            self.current.cards = {}
            self.sought_until = math.inf if table.match.state.cards else cards.at + WARM_UP_S
        latest = self.waiting[-1] if self.waiting else self.current
        now_lying = {one.id: one for one in by_age}
        latest.cards = {seat: now_lying.get(one.id, one) for seat, one in latest.cards.items()}
        if self.waiting and any(one.id in self._rivals for one in latest.cards.values()):
            latest.cards = self._seated(list(latest.cards.values()), latest.cards)
        if not self.waiting and self.sought_until > -math.inf:
            self._seek(self.current)
        twins = [one for one in cards.fresh if self._may_be_played(one, latest)]
        self._follow(latest, twins)
        # A twin of a played card is a real flip only in the company of other new cards.
        times = [one.since for one in cards.fresh if one not in twins]
        new = [one for one in cards.fresh if any(abs(one.since - t) <= TOGETHER_S for t in times)]
        # Something doubtful that lay there long before the flip is a coaster or a phone.
        first = min((one.since for one in new if one.card.sure), default=-math.inf)
        new = [one for one in new if one.card.sure or one.since >= first - FLIPPING_S]
        self.abandoned = self._short.ended(new)
        if self.abandoned and not self.abandoned.cleared:
            cards.spend(self.abandoned.cards.values())
            new = [one for one in new if one.id not in cards.spent]
        nearest = {table.seat_at(one.card.centre): one for one in new}
        self.begun = Flip(self._seated(new, nearest))
        if self.waiting:
            self._take_better_readings(latest)
        whole = self.begun.cards.keys() >= set(table.match.state.still_in)
        if whole and len(self.waiting) < MOST_WAITING and not self.may_be_two:
            self.waiting.append(self._take_begun())
        self._short.see(self.begun)

    def recorded(self, faces: Mapping[int, Face], move: int, by_hand: bool) -> Flip:
        flip = self.waiting.pop(0) if self.waiting else self._take_begun()
        flip.cards = {seat: one for seat, one in flip.cards.items() if seat in faces}
        flip.faces, flip.move, flip.by_hand = faces, move, by_hand and not flip.cards
        self.current, self.sought_until = flip, math.inf
        self._rivals = self._rivals if self.waiting else {}
        return flip

    def _seated(self, cards: Sequence[Laid], otherwise: dict[int, Laid]) -> dict[int, Laid]:
        """Once there is a card for everyone, they are shared out together."""
        seats, aspect = self._table.match.state.still_in, self._cards.aspect
        if len(cards) > len(seats):
            cards = [one for one in cards if one.card.sure]  # The rest may be phones.
        if len(cards) != len(seats):
            return otherwise
        middle, places = spot_of(MIDDLE, aspect), seat_places(self._table)
        sharing = share(cards, {s: spot_of(places[s], aspect) - middle for s in seats}, middle)
        if sharing is None:
            return otherwise
        kept = {one.id for one in self._cards.lying}
        self._owners = {key: owner for key, owner in self._owners.items() if key in kept}
        self._owners |= {one.id: (seat, one) for seat, one in sharing.cards.items()}
        for one in cards:
            self._rivals.pop(one.id, None)
        self._rivals |= {sharing.cards[seat].id: one for seat, one in sharing.rivals.items()}
        return sharing.cards

    def _take_begun(self) -> Flip:
        flip, self.begun, self._on_top = self.begun, Flip(), set()
        self._short.forget()
        flip.whole_at = flip.seen_at = self._cards.at
        flip.exhibit = self._table.show()
        self._cards.spend(self._cards.fresh)
        return flip

    def _seek(self, flip: Flip) -> None:
        for seat, one in self.lying.items():
            unsought = one.id not in self._cards.spent and not self._table.match.state.cards
            if seat not in flip.cards and self._is_sought(one, flip) and not unsought:
                flip.cards[seat] = one
                self._cards.spend([one])
        # Different cards, each found at its own seat, show that a moved picture kept the seats.
        found = {
            tuple(sorted(one.card.shows))
            for one in flip.cards.values()
            if one.since > flip.whole_at
        }
        if found and len(found) == len(flip.faces):
            self._table.seats_in_doubt = False

    def _is_sought(self, one: Laid, flip: Flip) -> bool:
        face = flip.faces.get(self.seat_of(one.id, one.card))
        return face is not None and one.since <= self.sought_until and alike(face, one.card)

    def _may_be_played(self, one: Laid, flip: Flip) -> bool:
        """A played card that was handed over, or lost and found, may come with a new id."""
        buried = {other.covers for other in self._cards.lying}
        # While the others lie there, a card may be held up and studied for any time.
        put_back = any(other.seen_at >= one.since for other in flip.cards.values())

        def may_have_come(old: Laid) -> bool:
            uncovered = old.is_at(one.spot) and one.covers is None
            moved = old.id not in buried and (put_back or one.since < old.seen_at + CARRIED_S)
            return uncovered or moved

        return (not flip.cards and self._is_sought(one, flip)) or any(
            self._cards.bare_at < old.seen_at < one.since
            and may_have_come(old)
            and matches(old.card.shows, one.card.shows)
            for old in flip.cards.values()
            if old.card.sure or not self.waiting  # Or else it is a better reading.
        )

    def _follow(self, flip: Flip, twins: list[Laid]) -> None:
        """Cards gathered face up in front of one player have been cleared, too."""
        table, at = self._table, self._cards.at
        ids = {one.id for one in (*flip.cards.values(), *twins)}
        flip.seen_at = max([flip.seen_at, *(one.seen_at for one in (*flip.cards.values(), *twins))])
        in_view = table.scene.cards if table.scene else ()
        self._on_top |= {one.id for one in in_view if one.covers in ids | self._on_top}
        there = (one for one in in_view if one.id in ids | self._on_top)
        seats = {self.seat_of(one.id, one.card) for one in there if not one.card.face_down}
        gone = len(seats) < min(2, len(flip.cards)) and not self._awaits_a_doubtful_card(flip)
        flip.gone_at = min(flip.gone_at, at) if gone else math.inf
        flip.cleared = at >= flip.gone_at + CLEARED_S
        flip.strangers = frozenset(
            seat
            for seat, one in self.lying.items()
            if one.id in self._cards.spent and one.id not in ids and one.since > flip.whole_at
            if seat not in flip.faces or not alike(flip.faces[seat], one.card)
        )
        skipped = flip.strangers >= set(table.match.state.still_in)
        flip.overlaid = (flip.overlaid or skipped) and self._cards.bare_at < at

    def _awaits_a_doubtful_card(self, flip: Flip) -> bool:
        """Only that was picked up, as when its player is asked to spread it out."""
        lying = [one for one in flip.cards.values() if self._cards.in_view(one)]
        sure = [one for one in flip.cards.values() if one.card.sure]
        untouched = lying == sure and not any(one.moved_from for one in sure)
        return flip in self.waiting and 0 < len(sure) < len(flip.cards) and untouched

    def _take_better_readings(self, flip: Flip) -> None:
        """A card that is laid again, to be read better, is still the same flip."""
        for seat, one in list(self.begun.cards.items()):
            old = flip.cards.get(seat)
            if old and not old.card.sure:
                soon = one.since < old.since + TOGETHER_S
                if soon or _is_the_same(old, one) or self._was_brought_in(old, one):
                    flip.cards[seat], flip.exhibit = self.begun.cards.pop(seat), self._table.show()
                    self._cards.spend([one])

    def _was_brought_in(self, old: Laid, new: Laid) -> bool:
        """A hand paused with it, half in view. So little of it showed that any card may be it."""
        cards = self._cards
        left = old.seen_at < new.since and not (cards.in_view(old) or old.is_at(new.spot))
        return left and cards.is_at_the_edge(old) and cards.bare_at < old.seen_at
