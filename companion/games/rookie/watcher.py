"""Keeps a game of Rookie from the camera: card events in, moves and questions out."""

import math
from collections.abc import Iterator, Sequence

from companion.engine.asking import missed_play
from companion.engine.cards import Gap, Laid
from companion.engine.match import Change
from companion.engine.moves import BY_CAMERA, Move, name_of
from companion.engine.questions import Answer, Exhibit, Question
from companion.engine.table import KnownTable
from companion.engine.watcher import Decision, Entry, Watcher
from companion.errors import Illegal
from companion.games.rookie.asking import ask, ask_owed, ask_whose_turn
from companion.games.rookie.cards import PILES
from companion.games.rookie.choices import SKIP, is_about_a_place, place_of
from companion.games.rookie.corrections import after_missed, handed_to
from companion.games.rookie.discards import DiscardReader
from companion.games.rookie.gaps import Gaps
from companion.games.rookie.judging import Doubt, judge
from companion.games.rookie.rules import Rookie
from companion.games.rookie.telling import event
from companion.games.rookie.turns import Turns

PICTURED = 12
"""How many waiting cards keep their frame, which is a few megabytes each."""
LONGEST_QUEUE = 400
"""More cards than a whole game turns."""
WHOLE_TURN_S = 1.5
"""Two cards can be turned up and back in a stall this long."""


class RookieWatcher(Watcher[Rookie]):
    def __init__(self, table: KnownTable[Rookie]) -> None:
        super().__init__(table)
        self.turns = Turns(table.cards, table.tops)
        self.gaps = Gaps(table)
        self._found_at = self._afresh_at = -math.inf
        """Cards that were there by this time are no move."""
        self._agreed_at = -math.inf
        """When the discard piles last agreed with the record."""
        self._tapped_at = -math.inf
        self._expected: dict[int, tuple[str, float]] = {}
        """Cards that were tapped in before the camera saw them: the kind, and until when."""
        self._shown: list[Laid] = []
        """Recorded cards that may belong in the round's picture."""
        self._missed: tuple[Gap, int] | None = None
        """A stall, or a card turned in a pause, and how many moves the record had then."""
        self._hidden_until = -math.inf
        """The end of the last try that an arm may have hidden."""
        self._player_confirmed_at: int | None = None
        """The last move's id when the host said that the record has the right player."""

    @property
    def floor(self) -> int | None:
        return self.state.actor

    def see(self, laid: Sequence[Laid]) -> None:
        gap = self.cards.just_missed(WHOLE_TURN_S) or self._hidden_try()
        if gap and gap.start > self._found_at:
            self._missed = gap, len(self.match.moves)
        if self.table.afresh:
            self._found_at = self.cards.at
            self.turns.in_play.clear()
            self._start_afresh(keep_queue=True)
        for seen in (one for one in laid if one.place):
            kind, until = self._expected.pop(seen.place, ("", -math.inf))
            tapped = seen.up_at <= until and (kind == seen.kind or not seen.card.sure)
            in_a_pause = seen.id in self.cards.spent and seen.since > self._found_at
            if in_a_pause and not (tapped or self._missed):
                self._missed = Gap(seen.since, seen.since), len(self.match.moves)
            if tapped or in_a_pause or seen.up_at <= self._afresh_at:
                if seen.place in self.state.face_up:
                    self.turns.in_play[seen.place] = seen
            elif len(self.turns.queue) < LONGEST_QUEUE:
                if len(self.turns.queue) < PICTURED:
                    seen.exhibit = self.table.show([seen.card])
                self.turns.add(self.state, seen, seen.place, self.gaps.is_bare(seen.place))
        self.turns.tidy(self.state)
        if not self.state.even:
            self.gaps.see()

    def _hidden_try(self) -> Gap | None:
        """An arm has left two piles with new backs, and no card was seen meanwhile."""
        lifts = self.table.tops.unseen_turns(max(self._agreed_at, self._hidden_until))
        if len({one.pile for one in lifts}) < 2 or self.turns.queue or self.state.owed:
            return None
        self._hidden_until = max(one.at for one in lifts)
        return Gap(min(one.after for one in lifts), self._hidden_until)

    def act(self, action: Move, seat: int | None, now: float) -> Change | Entry | None:
        """`whose-turn` puts in the turns that the camera missed before the one in play."""
        if seat is not None or action.get("action") != "whose-turn":
            return super().act(action, seat, now)
        state, player = self.state, self.state.seat_in(action)
        if state.over:
            raise Illegal("The game is over.")
        if player == state.player:
            return None
        if change := handed_to(self.match, player):
            return change
        name = state.name(player)
        raise Illegal(f"{name} could not have made this turn’s moves. Undo its last ones first.")

    def resume(self, now: float, undone: bool) -> None:
        if undone:
            self.gaps.overrule(*PILES)
        self._start_afresh(keep_queue=not undone or self.state.owed is not None)

    def corrected(self, before: Rookie, now: float) -> None:
        self._start_afresh(keep_queue=True)

    def _start_afresh(self, keep_queue: bool) -> None:
        """Take the table as it lies to be what the record says."""
        self._afresh_at = self._agreed_at = self._tapped_at = self.cards.at
        self._expected.clear()
        self._shown.clear()
        self.turns.start_afresh(self.state, keep_queue)

    def answered(self, question: Question, answer: Answer, now: float) -> None:
        if question.detail.get("missed"):
            self._missed = None
        elif question.detail.get("whose"):
            self._player_confirmed_at = self.match.log.last_id
        else:
            self.turns.settle(self.state, answer.id)

    def recorded(self, move: Move, before: Rookie, now: float) -> Exhibit | None:
        if is_about_a_place(move):
            self._recorded_place(move)
            return None
        state, shown = self.state, None
        latest = event(before, move, state)
        self.table.news = latest.text if latest else ""
        if name_of(move) == "turn":
            shown = self._recorded_turn(move, before)
        elif before.owed:
            discards = self._discards(before)
            seen = discards.read()
            if seen and move == {**seen.move, **BY_CAMERA}:
                self._agreed_at = seen.until
            else:
                # By the time of the tap, the next pair may have been laid too.
                self._agreed_at, self._tapped_at = min(discards.end, self.cards.at), self.cards.at
        self.turns.follow(state)
        self.turns.tidy(state)
        return shown if state.finished or state.pairs > before.pairs else None

    def _recorded_place(self, move: Move) -> None:
        self.gaps.overrule(int(move["pile"]))
        if move.get("from"):
            self.turns.move_on(int(move["from"]), int(move["pile"]))

    def _recorded_turn(self, move: Move, before: Rookie) -> Exhibit | None:
        place, kind = place_of(move), str(move["card"]).strip().lower()
        if self.state.left != before.left:
            self.gaps.taken_from |= {place, *before.face_up} - self.state.face_up.keys()
        seen = self.turns.take(before, int(move["pile"]), place, kind)
        self._agreed_at = max(self._agreed_at, seen.up_at) if seen else self.cards.at
        if seen is None:
            if not self.turns.queue:  # Or else it came before a card that has shown already.
                self._expected[place] = kind, self.cards.at + self.timing.reading + self.table.delay
            return None
        # A tapped card that has been turned back by now will never show.
        self._expected = {at: due for at, due in self._expected.items() if at in before.face_up}
        found = seen.up_at <= self._afresh_at and not seen.gone
        shown, seen.exhibit = self.table.show([seen.card]) if found else seen.exhibit, None
        if shown and (seen.kind != kind or not seen.card.sure):
            self.table.teach(shown.cards[0], (kind,), shown)
        self._shown = [*(one for one in self._shown if one.lay_at(seen.up_at)), seen]
        beside = [one.card for one in self._shown[:-1] if one.place in before.face_up]
        return shown and Exhibit(shown.picture, (*beside, *shown.cards))

    def decide(self, now: float) -> Decision:
        state, asked = self.state, list(self._about_a_stall())
        self.presses.waiting.clear()
        if self.table.camera != "following":
            self.turns.in_play.clear()
        if state.owed:
            discards = self._discards(state)
            if seen := discards.read():
                return [{**seen.move, **BY_CAMERA}]
            return [self._about_the_owed(discards), *asked] if discards.overdue else asked
        verdict = judge(state, self.turns)
        if not (verdict or self.turns.queue or self.cards.settling):
            verdict = self.gaps.news(state)
        if isinstance(verdict, Doubt):
            return [ask(self.match, verdict, f"{self._afresh_at:.3f}"), *asked]
        return [{**verdict, **BY_CAMERA}] if verdict else asked

    def _about_the_owed(self, discards: DiscardReader) -> Question:
        seat = None if self._player_confirmed_at == self.match.log.last_id else discards.stranger()
        whose = ask_whose_turn(self.match, seat) if seat else None
        return whose or ask_owed(self.match, self.turns.queue[0])

    def _about_a_stall(self) -> Iterator[Question]:
        if self._missed and self._missed[1] <= len(self.match.moves):
            gap, count = self._missed
            then = self.match.states[count]
            label = f"{then.name(then.player)} had a turn, and found no pair"
            skips = [after_missed(self.match, count)] if then.after(SKIP) else []
            answers = [Answer("skip", label, change=change) for change in skips]
            yield missed_play(gap, "Was a card turned meanwhile?", answers, missed=True, tap=True)

    def _discards(self, state: Rookie) -> DiscardReader:
        next_card = self.turns.queue[0].seen if self.turns.queue else None
        times = self._agreed_at, self._tapped_at
        return DiscardReader(state, self.table, self.cards, *times, next_card)


def may_move(watcher: RookieWatcher, seat: int, move: Move) -> bool:
    """A player taps in their own moves, but leaves turning to a camera that is following."""
    turning = () if watcher.table.camera == "following" else ("turn", "restart", "empty", "fill")
    allowed = ("lay", "steal", "spread", *turning)
    return seat == watcher.floor and str(move.get("move")).strip().lower() in allowed
