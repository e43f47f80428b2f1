"""Referees Rubik's Battle at the table: flips from the camera, calls from presses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.engine import asking as standard
from companion.engine.cards import Laid
from companion.engine.match import Change
from companion.engine.moments import SAME_RACE_S, Flip, Moment, Moments
from companion.engine.moves import Move, name_of, required, whole
from companion.engine.presses import Buzz, evidence
from companion.engine.questions import Answer, Exhibit, Question
from companion.engine.table import KnownTable
from companion.engine.watcher import Decision, Entry, Watcher
from companion.games.rubiks_battle import asking, corrections, rules
from companion.games.rubiks_battle.arms import Arms
from companion.games.rubiks_battle.by_eye import ByEye
from companion.games.rubiks_battle.doubts import Doubts
from companion.games.rubiks_battle.flips import Flips
from companion.games.rubiks_battle.heaps import Heaps
from companion.games.rubiks_battle.rules import CALLS, CELLS, Battle, call_of
from companion.games.rubiks_battle.sweeps import Sweeps
from companion.games.rubiks_battle.tapping import tap_card
from companion.games.rubiks_battle.trying import Trying

LATE_FLIP_S = 3.0
"""A seat with no card this long after the others may have none left."""


class BattleWatcher(Watcher[Battle]):
    def __init__(self, table: KnownTable[Battle]) -> None:
        super().__init__(table)
        self._arms = Arms(table)
        self.flips = Flips(table, self._arms)
        self._moments = Moments(table, self.flips)
        self._doubts = Doubts(table, self.flips, self._moments)
        self.by_eye = ByEye(table)
        self._trying = Trying(table, self.flips)
        self._sweeps = Sweeps(table, self.flips, self._arms)
        self.heaps = Heaps(table, self.flips, self._arms)
        self._heaped_on: Flip | None = None
        """The flip that was the latest when the next one was found to be a heap."""
        self._answered: set[str] = set()
        self._ruled_at = self._resumed_at = -math.inf

    @property
    def floor(self) -> int | None:
        press = self.by_eye.floor
        return press.seat if press else super().floor

    # What comes in.

    def see(self, laid: Sequence[Laid]) -> None:
        self._arms.see()
        self.flips.see()
        self._sweeps.see()
        if self.flips.abandoned:
            self._give_up(self.flips.abandoned)

    def act(self, action: Move, seat: int | None, now: float) -> Change | Entry | None:
        if seat is None and action.get("action") == "card":
            self._trying.entering_since = self._trying.entering_since if self.table.entered else now
            return tap_card(self.table, self.flips, action)
        if seat is None and action.get("action") == "rule":
            return self.by_eye.rule(action)
        if seat is None and action.get("action") == "overturn":
            whose = self.state.seat_in(action) if "seat" in action else None
            number = whole(required(action, "round"), "round", 1)
            return corrections.overturn(self.table, number, whose)
        return super().act(action, seat, now)

    def answered(self, question: Question, answer: Answer, now: float) -> None:
        self._answered.add(question.id)
        detail, presses, moments = question.detail, self.presses, self._moments
        if self._doubts.answered(question, answer):
            return
        if answer.shows:
            self.table.entered = {**self.table.entered, detail["card_of"]: answer.shows}
        elif answer.id == asking.AS_READ:
            seats = detail.get("cards_of") or [detail["card_of"]]
            self.cards.spent -= {one.id for s, one in self.flips.lying.items() if s in seats}
            self.flips.current.cards, self.flips.sought_until = {}, -math.inf
            self.flips.see()
        if press := presses.head:
            if answer is standard.NEW_CARDS or answer.id == asking.AS_READ:
                moments.next_from = press.when
            elif answer is standard.OLD_CARDS:
                moments.these_until = press.when + SAME_RACE_S
            elif answer is standard.DROP:
                presses.drop(press)
            elif answer.id in CALLS:
                presses.waiting[0] = replace(press, call=answer.id)

    def recorded(self, move: Move, before: Battle, now: float) -> Exhibit | None:
        state, race = self.state, self.presses.race
        self.table.news = ""
        if name_of(move) in rules.FLIPS:
            return self._begin_round(move, now)
        if name_of(move) != "adjust":
            self.by_eye.held = None
        if state.finished:
            winner = state.finished.winner
            self._ruled_at, self.flips.sought_until = race.closed_at or now, -math.inf
            if winner:
                pressed = [one.when for one in race.buzzes if one.seat == winner and one.at]
                self._moments.won_at = pressed[0] if pressed else now
            if winner and rules.is_assumed(move):
                story = f"{state.name(winner)} pressed first."
                self.table.cover_story = story, now + self.timing.shout
        return None

    def resume(self, now: float, undone: bool) -> None:
        super().resume(now, undone)
        self._resumed_at = now
        if undone:
            self.by_eye.held = self._heaped_on = None
            self._doubts.lost.clear()
            self._sweeps.forget()
            self.flips.waiting.clear()
            self._moments.forget()
            self._moments.aside.clear()
            self._moments.won_at = -math.inf
        self._follow_record()

    def corrected(self, before: Battle, now: float) -> None:
        """Play goes on undisturbed, unless the correction took the game back to another flip."""
        flip, old = self.flips.current, self.flips.current.faces
        self._follow_record()
        if self.flips.current is not flip:
            self.resume(now, undone=True)
        for seat, one in flip.cards.items():
            if flip.faces.get(seat) != old[seat] and one.seen_at == self.cards.at:
                self._teach(one, flip.faces[seat], None)

    # Deciding.

    def decide(self, now: float) -> Decision:
        self._mention_heap()
        press, moment = self._first_press(now)
        if (held := self.by_eye.held) and self.state.after(held):
            return [self._unless_someone_is_out(held)]
        first = moment == "these" and not self.state.barred
        self.table.voice.listen_for(press if first or moment in ("next", "wait") else None)
        decision: Decision = ()
        if press and moment == "these":
            decision = self._rule_on(press, now)
        elif press and moment == "either":
            name = self.state.name(press.seat)
            decision = [standard.which_cards_for(self._key(press), name, self.table.show())]
        elif press and moment == "unseen":
            decision = [self._unseen(press)]
        elif moment != "wait":
            award = self._sweeps.award
            decision = [self._unless_someone_is_out(award)] if award else self._flip(press, now)
        asked = (*(decision or self._late_flip()), *self._asides(moment == "these"))
        return [one for one in asked if getattr(one, "id", None) not in self._answered]

    def _first_press(self, now: float) -> tuple[Buzz | None, Moment]:
        while press := self.presses.head:
            if self._trying.let_go(press, now):
                continue
            moment = self._moments.of(press, now)
            if moment == "these" and self.state.unseen:
                self.presses.take_up(press)  # The host rules on the race.
                self.presses.drop(press)
            elif moment != "done":
                return press, moment
        return None, "done"

    def _mention_heap(self) -> None:
        """Cards in a heap are up, so a press that comes before they are spread out counts."""
        flips, moments = self.flips, self._moments
        self.heaps.mention()
        if self._heaped:
            moments.next_from = min(moments.next_from, flips.next.last)
            self._heaped_on = flips.current
        elif self._heaped_on is flips.current and not (flips.next.cards or self.table.entered):
            self._lose_flip(moments.next_from)

    def _give_up(self, short: Flip) -> None:
        if 2 * len(short.cards) < len(self.state.still_in):
            return  # One card among many players was only turned too soon.
        stall = self.cards.missed(short.first - SAME_RACE_S, short.last)
        laid_at = stall.start if stall else short.last
        called = any(press.when > laid_at for press in self.presses.waiting)
        if not short.cleared or (called and not self.table.entered):
            self._lose_flip(laid_at)

    def _lose_flip(self, laid_at: float) -> None:
        """The host says who took it. Its presses must not be judged on other cards."""
        for press in list(self.presses.waiting):
            if laid_at - self.timing.camera_lag <= press.when < self.flips.next_at:
                self.presses.drop(press)
        self._moments.next_from, self._heaped_on, self.table.entered = math.inf, None, {}
        self.heaps.forget()
        self._doubts.lost.append((self.cards.at, len(self.match.moves)))

    def _rule_on(self, press: Buzz, now: float) -> Decision:
        state, seat, voice = self.state, press.seat, self.table.voice
        self._moments.these_until = max(self._moments.these_until, press.when)
        self.presses.take_up(press)
        move, shouting = call_of(state, seat, press.call), now < press.when + self.timing.shout
        if press.call is None and state.right_calls(seat):
            heard = voice.call_of(press, self.presses.waiting)
            if voice.is_listening(press, now):
                return ()
            if heard in state.right_calls(seat):
                move = {**call_of(state, seat, heard), "heard": True}
            elif heard or state.matched(seat):
                asked = asking.what_was_called(self._key(press), state, seat, heard)
                return [asked] if heard or not shouting else ()
        if self.table.seats_in_doubt and move["call"] not in state.right_calls(seat):
            return ()
        move = {**move, **evidence(press, self.presses.race.buzzes, self.flips.current.last)}
        ruling = self._unless_someone_is_out(move)
        return () if ruling is not move and shouting and rules.is_assumed(move) else [ruling]

    def _unless_someone_is_out(self, move: Move) -> Move | Question:
        """Nobody is put out on a count alone."""
        out = rules.put_out(self.state, move)
        return asking.really_out(self._key(), self.state, move, out) if out else move

    def _flip(self, press: Buzz | None, now: float) -> Decision:
        """The next flip once it is whole and sure, or else what a waiting press needs of it."""
        state, flip, entered = self.state, self.flips.next, self.table.entered
        read = {s: card for s, card in self.flips.read(flip).items() if s in state.still_in}
        unsure = [seat for seat, card in read.items() if not card.sure and seat not in entered]
        if self._missing():
            overdue = press and now >= press.when + self.timing.reading and not self.by_eye.floor
            return [self._unseen(press)] if press and overdue else ()
        if self.flips.may_be_two and not (press or entered):
            return ()
        move: Move = {"by": "hand" if entered else "camera"}
        later = self.flips.waiting[1:] or [self.flips.begun] * bool(self.flips.waiting)
        over_at = flip.gone_at if flip.cleared else later[0].first if later else math.inf
        if unsure and over_at < (press.when if press else math.inf):
            move = {**move, "unsure": True}  # Nobody called on it, so only its number matters.
        elif unsure and press:
            card = read[unsure[0]]
            shown = flip.exhibit and replace(flip.exhibit, cards=(card,))
            return [asking.unsure_card(self._key(press), state, unsure[0], card, shown)]
        elif unsure:
            return ()
        faces = {seat: card.shows for seat, card in read.items()} | entered
        cards = [list(faces[seat]) if seat in state.still_in else None for seat in state.seats]
        move = {"move": "flip", "cards": cards, **move}
        if not state.cards:
            return [move]
        ending = self._unless_someone_is_out(self._sweeps.passing)
        return [ending] if isinstance(ending, Question) else [ending, move]

    def _missing(self) -> list[int]:
        known = (*self.flips.next.cards, *self.table.entered)
        return [seat for seat in self.state.still_in if seat not in known]

    # Questions.

    def _key(self, press: Buzz | None = None) -> str:
        """Tells apart questions that are worded the same."""
        moment = press.when if press else self._resumed_at
        return f"{self.match.log.last_id}-{len(self.match.moves)}-{max(moment, 0):.3f}"

    def _unseen(self, press: Buzz) -> Question:
        state, key, missing = self.state, self._key(press), self._missing()
        unseen = self.cards.at < press.when or self.cards.missed(press.when, press.when)
        if state.cards and (unseen or not missing):
            answers = (standard.OLD_CARDS, *[standard.NEW_CARDS] * (not missing), standard.DROP)
            return standard.no_picture(key, state.name(press.seat), answers, cards_of=missing)
        lying = all(seat in self.flips.lying for seat in missing)
        shown = self.table.show()
        return asking.no_reading(key, state, press.seat, missing, lying, self._heaped, shown)

    @property
    def _heaped(self) -> bool:
        return bool(self.heaps.current and self.heaps.current.thrown)

    def _late_flip(self) -> Iterator[Question]:
        flip, missing = self.flips.next, self._missing()
        late = self.table.scene and self.cards.at >= flip.last + LATE_FLIP_S
        if late and 0 < len(missing) <= len(flip.cards):
            lying = missing[0] in self.flips.lying
            seat, shown = missing[0], self.table.show()
            yield asking.did_not_flip(self._key(), self.state, seat, lying, self._heaped, shown)

    def _asides(self, ruling: bool) -> Iterator[Question]:
        """Play goes on while these wait."""
        flip, table = self.flips.current, self.table
        if self.state.cards and flip.cleared and table.scene and not ruling:
            yield asking.who_took(len(self.match.rounds) + 1, flip.move, self.state, None)
        yield from self._doubts.questions()

    # Keeping in step.

    def _begin_round(self, move: Move, now: float) -> Exhibit | None:
        table, moments, old = self.table, self._moments, self.flips.current
        flip = self.flips.recorded(self.state.cards, self.match.ids[-1], move.get("by") != "camera")
        if flip.by_hand and not (old.move or self.state.unseen):
            self._trying.first_flip_entered(now)
        self.presses.race.opened_at = moments.opening_time(flip, self._ruled_at, now)
        moments.forget()
        self._doubts.flipped(old, flip)
        if self.state.unseen:
            for press in self.presses.waiting:  # The verdict may be next, and must find the race.
                self.presses.take_up(press)
        table.voice.heard = table.voice.heard if self.presses.head else None
        for seat in table.entered.keys() & flip.cards.keys():
            self._teach(flip.cards[seat], flip.faces[seat], flip.exhibit)
        cards = [
            replace(one.card, shows=face, sure=True) if len(face) == CELLS else one.card
            for one, face in ((one, flip.faces[seat]) for seat, one in flip.cards.items())
        ]
        shown, flip.exhibit = flip.exhibit, None
        return shown and replace(shown, cards=tuple(cards))

    def _follow_record(self) -> None:
        match, flips = self.match, self.flips
        index = corrections.last_flip(match)
        if index is None:
            flips.current = Flip()
            return
        if flips.current.move != match.ids[index]:
            by_hand = match.moves[index].get("by") != "camera"
            flips.current, flips.sought_until = (
                Flip(move=match.ids[index], by_hand=by_hand),
                math.inf,
            )
        flips.current.faces = match.states[index + 1].cards
        if self.table.scene:
            flips.see()
            flips.sought_until = (
                math.inf if self.state.cards else min(flips.sought_until, self.cards.at)
            )

    def _teach(self, one: Laid, face: rules.Face, shown: Exhibit | None) -> None:
        if len(face) == CELLS:
            self.table.teach(one.card, face, shown)
