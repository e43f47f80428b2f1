"""Doubts about rounds that are already recorded. Play goes on while the host is asked."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.engine import asking as standard
from companion.engine.cards import Gap
from companion.engine.match import Match, PlayedRound
from companion.engine.moments import SAME_RACE_S, Flip, Moments
from companion.engine.moves import name_of
from companion.engine.presses import Buzz
from companion.engine.questions import Answer, Question
from companion.engine.races import STRAGGLER_S
from companion.engine.table import KnownTable
from companion.games.rubiks_battle import asking
from companion.games.rubiks_battle.corrections import judged_again, last_flip
from companion.games.rubiks_battle.flips import Flips
from companion.games.rubiks_battle.rules import PASS, Battle, call_of

WHOLE_ROUND_S = 3.0
"""A flip that nobody called can come and go in a stall this long."""
MOST_ASKED = 3
"""Of the unclaimed rounds, the latest. Earlier ones follow as these are answered."""


def unclaimed(match: Match[Battle]) -> list[PlayedRound]:
    """The rounds whose cards were taken by nobody knows whom. The record says, so it lasts."""
    return [one for one in match.rounds if match.moves[one.end - 1].get("unclaimed") is True]


@dataclass(frozen=True)
class Query:
    """Presses that came so soon before a flip showed that a late stream may have hidden it."""

    flip: int
    presses: Sequence[Buzz]
    before: int
    """The flip before, whose race they may be in."""
    won: bool = False
    """They were judged on that flip, and won it."""


class Doubts:
    def __init__(self, table: KnownTable[Battle], flips: Flips, moments: Moments) -> None:
        self._table, self._match, self._flips, self._moments = table, table.match, flips, moments
        self._queries: dict[str, Query | None] = {}
        """By the id of their question. One that has been answered is None."""
        self._skipped: Gap | None = None
        self._noted: Buzz | None = None
        self._won_before = -math.inf
        self.lost: list[tuple[float, int]] = []
        """Flips that were cleared or covered unread: when, and how many moves the record had."""
        self._heap_question: dict[tuple[float, ...], Question] = {}

    def flipped(self, old: Flip, flip: Flip) -> None:
        self._won_before, race = self._moments.won_at, self._table.presses.race_of(old.move)
        timed = [one for one in race.buzzes if one.when >= self._won_before] if race else []
        if timed and self._doubts_the_win(old, flip.first):
            self._queries[f"moment-won-{flip.move}"] = Query(flip.move, timed, old.move, won=True)
        stall = self._table.cards.missed(flip.first - SAME_RACE_S, flip.first, WHOLE_ROUND_S)
        covered = Gap(old.whole_at, flip.first) if old.overlaid and flip.cards else None
        self._skipped = stall or covered or self._skipped

    def answered(self, question: Question, answer: Answer) -> bool:
        """Whether it was one of these, and so about no press that waits."""
        if question.id.startswith("lost-"):
            added = 2 * bool(answer.change)  # A flip and its end.
            self.lost = [(when, moves + added) for when, moves in self.lost[1:]]
            return True
        if query := self._queries.get(question.id):
            self._queries[question.id] = None
            if answer.change:
                self._table.presses.move_to(query.flip, query.presses, query.before)
        return query is not None

    def questions(self) -> Iterator[Question]:
        match, flip, lying = self._match, self._flips.current, self._flips.lying
        for played in unclaimed(match)[-MOST_ASKED:]:
            end = played.end - 1
            flip_id = match.ids[last_flip(match, end) or 0]
            yield asking.who_took(played.number, flip_id, match.states[end], end)
        if self.lost:
            yield from self._ask_about_heap()
        self._note_unseen_press()
        if self._skipped:
            yield standard.missed_play(self._skipped, "If a flip went uncounted, adjust the piles.")
        covered_at = min((lying[s].since for s in flip.strangers if s in lying), default=math.inf)
        if not match.state.cards and self._doubts_the_win(flip, covered_at):
            yield asking.win_in_doubt(flip.move, len(match.rounds))
        if self._table.streamed and flip.cards:
            self._note_early_presses(flip)
        yield from filter(None, (self._ask(key, one) for key, one in self._queries.items() if one))

    def _note_unseen_press(self) -> None:
        """One that found no cards, but was made in a stall, may have been a call on unseen ones."""
        press = self._moments.aside[-1] if self._moments.aside else None
        if press and press is not self._noted:
            self._noted = press
            if press.when > self._moments.won_at + STRAGGLER_S:
                self._skipped = self._table.cards.missed(press.when, press.when) or self._skipped

    def _ask_about_heap(self) -> Iterator[Question]:
        match, (when, moves) = self._match, self.lost[0]
        later = range(min(moves, len(match.moves)), len(match.states))
        at = next((index for index in later if not match.states[index].cards), None)
        if at is None:
            return
        # Each answer replays the moves since, so they are made once for each state of the record.
        key = when, match.log.last_id, len(match.moves), len(match.log.corrections)
        if key not in self._heap_question:
            self._heap_question = {key: asking.who_took_heap(f"{when:.3f}", match, at)}
        yield self._heap_question[key]

    def _doubts_the_win(self, won: Flip, covered_at: float) -> bool:
        """Whether the cards on top may have been up at the winning press, on a late stream."""
        table, won_at = self._table, self._moments.won_at
        soon = won.last < won_at and covered_at <= table.shown_by(won_at) + table.delay
        return table.streamed and soon and bool(won.cards) and not won.gone_at < covered_at

    def _note_early_presses(self, flip: Flip) -> None:
        """A named call before the cards showed is queried at once, and a bare press if it lost."""
        match, presses, race = self._match, self._table.presses, self._table.presses.race
        since = max(flip.last - self._table.timing.reading, self._won_before + STRAGGLER_S)
        early = [one for one in self._moments.aside if since <= one.when < race.opened_at]
        early = [one for one in early if one.seat in flip.faces and race.move == flip.move]
        lost = (one.seat for one in early if race.seats[:1] not in ([], [one.seat]))
        robbed = any(replace(match.state, cards=flip.faces).right_calls(seat) for seat in lost)
        if robbed or any(one.call for one in early):
            self._queries.setdefault(
                f"moment-{flip.move}", Query(flip.move, early, presses.last.move)
            )

    def _ask(self, key: str, query: Query) -> Question | None:
        match, index = self._match, self._match.recent(query.flip)
        if index is None or (query.won and name_of(match.moves[index - 1]) != "call"):
            return None
        state = match.states[index + 1]
        calls = [call_of(state, p.seat, p.call) for p in query.presses if p.seat in state.cards]
        later = match.moves[index + 1 : match.round_end(index)]
        moves = [*[PASS] * query.won, match.moves[index], *calls, *later]
        change = judged_again(self._table, index - query.won, index, moves)
        stands = Answer("old-cards", "The ruling stands" if query.won else "It was too early")
        name, new = state.name(query.presses[0].seat), replace(standard.NEW_CARDS, change=change)
        return standard.which_cards_for(key.removeprefix("moment-"), name, None, (new, stands))
