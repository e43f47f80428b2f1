"""Judging one press on the cards of its moment, when hands hide them and frames come late."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import islice, product
from typing import Any, Literal, NamedTuple

from companion.engine.moments import LATE_FRAME_S
from companion.engine.piles import SAME_PILE, Piles, Played, tops
from companion.engine.table import KnownTable

SLAP_S = 0.3
"""A hand that came this shortly before a press was a slap: nobody lays and calls that fast."""
LAID_S = 0.4, 1.2
"""A card was there at a press if a hand had hidden its place for the first of these times, and it
showed within the second: the slap followed straight on the laying."""
LAST_SIGHT_S = 1.0
"""Cards that never show again can still win, if they lay clear this shortly before the press."""
TWO_CARDS_S = 0.8
"""With a pile out of sight for longer, two cards may have been laid on it."""
APART = 1.5
"""Card widths. A card that is tossed at a pile lands near enough to touch it."""
REMEMBERED_S = 30.0
TOGETHER_S = 0.01
MOST_READINGS = 64

Labels = Sequence[str | None]
"""The cards in play, oldest first. None is one that is doubtful or unseen."""
Rule = Callable[[Labels], bool | None]
"""Whether a call is right. None if that depends on a card that is not known."""

DOUBTFUL = "I am not sure of a card."
HIDDEN = "I could not see the cards."
ARRIVING = "A card was landing just then."
STRAY = "One card may not have been played."


class Finding(NamedTuple):
    kind: Literal["right", "wrong", "void", "ask", "wait"]
    """`void` if no card has been laid since the last right call."""
    cards: Sequence[Played] = ()
    why: str = ""


class Judging:
    """With `middle`, the last two cards laid are in play, and otherwise every top card."""

    def __init__(
        self,
        table: KnownTable[Any],
        piles: Piles,
        rule: Rule,
        middle: bool,
        at: float,
        without: Collection[Played] = (),
    ) -> None:
        self._table, self._piles, self._rule, self._middle = table, piles, rule, middle
        self.at = at
        self._wanted = 2 if middle else len(table.match.state.players)
        """How many cards are in play, once enough have been laid."""
        self._shown_by = at + table.timing.camera_lag
        self._log = [one for one in piles.log if one not in without]
        self._later = [one for one in self._log if one.since > at and self._may_be_late(one)]
        """Cards that showed after the press, but may have been there."""
        cases = (piles.lying(at, self._later[:n]) for n in range(len(self._later) + 1))
        self._cases = [[one for one in lying if one not in without] for lying in cases]
        """What lay on the table if none of those was there, or the first, and so on."""

    @property
    def live(self) -> bool:
        """Whether a card had been laid since the last right call."""
        return self._is_live(0)

    def finding(self, now: float) -> Finding:
        """No ruling may rest on a card that a player may only have been holding."""
        found = self._finding(now)
        if found.kind not in ("right", "wrong") or not (strays := self._strays()):
            return found
        played = Judging(self._table, self._piles, self._rule, self._middle, self.at, strays)
        if played._finding(now).kind == found.kind:
            return found
        return self._ask(STRAY) if now >= self.at + self._table.timing.reading else Finding("wait")

    def _finding(self, now: float) -> Finding:
        table, at = self._table, self.at
        if at < self._piles.began or now > at + REMEMBERED_S:
            return self._ask(HIDDEN)
        overdue = now >= at + table.timing.reading
        if table.cards.at < at:
            return self._ask(HIDDEN) if overdue else Finding("wait")
        prompt = 1 + sum(one.since <= self._shown_by for one in self._later)
        for case in filter(self._is_live, range(prompt)):
            if won := self._win(self._cases[case], SLAP_S):
                return won
        if won := self._win_under_the_slap():
            return won
        unseen = [one for one in tops(self._cases[-1]) if not self._has_shown_again(one)]
        if self.live and not unseen and (won := self._win_in_any_case(math.inf)):
            return won
        by = table.shown_by(at) + table.delay
        overdue = overdue and now >= by + LATE_FRAME_S * bool(table.delay)
        if not overdue and (not table.has_shown(by) or self._may_show(unseen)):
            return Finding("wait")
        if table.cards.at < by or self._changed_in_a_stall(by):
            return self._ask(HIDDEN)
        return self._without_a_clear_win(unseen)

    def spoilt(self) -> bool:
        """Whether a card that may have been there already would make a right call wrong."""
        judged = self._in_play(self._cases[0])
        return any(
            all(one in lying for one in judged) and self._verdict(lying, fining=False) is not True
            for lying in self._cases[1:]
        )

    def unchanged_since(self, earlier: float) -> bool:
        """Whether the same cards were seen to lie there from then until after this press."""
        piles, lying = self._piles, self._cases[0]
        if earlier < piles.began or self._table.cards.missed(earlier, self._shown_by):
            return False
        same = bool(lying) and not self._later and piles.lying(earlier) == lying
        return same and all(map(self._has_shown_again, tops(lying)))

    def _strays(self) -> list[Played]:
        """A thumb at the picture's edge may not show as a hand, but its card is beside no pile."""
        lying = tops(self._cases[-1])
        # A pile's first card lies on none, but where the last pile lay.
        piled = [one for one in self._log if one.on]
        piles = [one for one in lying if any(one.is_near(old, SAME_PILE) for old in piled)]
        complete = len(piles) >= (1 if self._middle else self._wanted)
        apart = [one for one in lying if not any(one.is_near(pile, APART) for pile in piles)]
        return [one for one in self._log if one.in_hand or (complete and one in apart)]

    def _without_a_clear_win(self, unseen: list[Played]) -> Finding:
        live = [lying for case, lying in enumerate(self._cases) if self._is_live(case)]
        verdicts = [self._verdict(lying, fining=True) for lying in live]
        if not self.live:
            # The first card of a new pile may have been slapped and swept away without showing.
            swept = not self._cases[0] and self._table.cards.stirred_since(self.at)
            return self._ask(ARRIVING if live else HIDDEN) if live or swept else Finding("void")
        if unseen and (won := self._win_in_any_case(LAST_SIGHT_S)):
            return won
        # A late stream may yet show a card going under the slap, so there no last sight will do.
        longest = -math.inf if self._table.delay else SLAP_S
        # Hands may have laid cards that the deck cannot read.
        unread = not any(live) and self._table.cards.stirred_since(self._piles.began)
        unread |= self._piles.has_unread(self.at, self._wanted)
        if unread or any(one.hidden_for(self.at) > longest for one in unseen):
            return self._ask(HIDDEN)
        if None in verdicts:
            doubtful = any(not one.tracked.card.sure for lying in live for one in tops(lying))
            return self._ask(DOUBTFUL if doubtful else HIDDEN)
        return self._ask(ARRIVING) if any(verdicts) else Finding("wrong", self._in_play(live[0]))

    def _win_under_the_slap(self) -> Finding | None:
        if not self._later or self._stalled(self._later[:1]) or not self._is_live(1):
            return None
        one, (before, within) = self._later[0], LAID_S
        laid = one.after <= self.at - before and one.since <= self.at + within
        return self._win(self._cases[1], SLAP_S) if laid else None

    def _win_in_any_case(self, hidden: float) -> Finding | None:
        wins = [self._win(lying, hidden) for lying in self._cases]
        return wins[0] if all(wins) and not self._stalled(self._later) else None

    def _win(self, lying: list[Played], hidden: float) -> Finding | None:
        """A pile that had been `hidden` for longer may have a newer card on it."""
        unseen = [o for o in tops(lying) if o.clear_at < self.at and o.hidden_for(self.at) > hidden]
        cards = self._in_play(lying)
        if self._middle and cards and cards[-1] in unseen:
            return None
        cards = [one for one in cards if self._middle or one not in unseen]
        extra = [None] * (0 if self._middle else len(unseen))
        labels = self._labels(cards, fining=False)
        choices = [
            _readings(one) if label else [None] for one, label in zip(cards, labels, strict=True)
        ]
        ways = list(islice(product(*choices), MOST_READINGS + 1))
        if len(ways) <= MOST_READINGS and all(self._judged(cards, way, extra) for way in ways):
            return Finding("right", [one for one, way in zip(cards, ways[0], strict=True) if way])
        return None

    def _verdict(self, lying: list[Played], fining: bool) -> bool | None:
        cards = self._in_play(lying)
        pairs = zip(cards, self._labels(cards, fining), strict=True)
        labels = [label if one.tracked.card.sure else None for one, label in pairs]
        if self._stalled([one for one in self._later if one in lying]):
            return None
        on_others = self._piles.midway and any(one.since == -math.inf for one in cards)
        if self._middle and len(cards) == 1 and (on_others or self._stalled(cards)):
            return self._rule([None, *labels])
        return self._judged(cards, labels, ())

    def _judged(self, cards: list[Played], labels: Labels, newer: Labels) -> bool | None:
        """Of cards that showed together, any may have been the last."""
        last = [n for n, one in enumerate(cards) if one.since >= cards[-1].since - TOGETHER_S]
        orders = [[*labels[:n], *labels[n + 1 :], labels[n]] for n in last] or [[]]
        verdicts = {self._rule([*order, *newer]) for order in orders}
        return verdicts.pop() if len(verdicts) == 1 else None

    def _labels(self, cards: list[Played], fining: bool) -> list[str | None]:
        unknown = (one.lost_at <= self.at or (fining and one.uncovered) for one in cards)
        labels = [None if lost else one.label for one, lost in zip(cards, unknown, strict=True)]
        if self._middle and len(cards) > 1 and cards[-1].since > -math.inf:
            top = cards[-1]
            if self._stalled([top]) or (fining and top.on and top.since - top.after > TWO_CARDS_S):
                labels[0] = None
        return labels

    def _in_play(self, lying: list[Played]) -> list[Played]:
        if not self._middle:
            return tops(lying)
        top = tops(lying)[-1:]
        # A tossed card may miss the one before it, and land on an older one.
        before = [
            one
            for one in lying
            if one not in top and (self._piles.is_new(one) or any(one in it.on for it in top))
        ]
        return [*before[-1:], *top]

    def _may_be_late(self, one: Played) -> bool:
        delay = self._table.delay
        hidden_by = self.at + (delay if one.on or self._stalled([one]) else 0)
        return one.after < hidden_by or one.since <= self._shown_by + delay

    def _is_live(self, case: int) -> bool:
        there = [one for one in self._log if one.since <= self.at] + self._later[:case]
        return self._piles.won[0] == -math.inf or any(map(self._piles.is_new, there))

    def _has_shown_again(self, one: Played) -> bool:
        return one.clear_at >= self._shown_by + self._table.delay or self._piles.is_covered(one)

    def _may_show(self, unseen: list[Played]) -> bool:
        """Whether a hand may yet lift off a pile, or off a place where there was none."""
        stirring = self._table.cards.still_at < self.at
        if not self.live:
            return stirring
        bare = stirring and len(self._in_play(self._cases[-1])) < self._wanted
        return bare or any(one.lost_at == math.inf for one in unseen)

    def _changed_in_a_stall(self, by: float) -> bool:
        """On a bare table, cards may have come and gone."""
        gap = self._table.cards.missed(self.at, by)
        if gap is None:
            return False
        before = tops(self._piles.lying(gap.start))
        return not before or any(one.clear_at < gap.end for one in before)

    def _stalled(self, cards: Sequence[Played]) -> bool:
        return any(self._table.cards.missed(one.after, one.since) for one in cards)

    def _ask(self, why: str) -> Finding:
        return Finding("ask", self._in_play(self._cases[0]), why)


def _readings(one: Played) -> Sequence[str | None]:
    """A doubtful card is as good as sure if all that it may show comes to the same."""
    card = one.tracked.card
    if card.sure:
        return [one.label]
    others = [shows[0] for shows in card.alternatives]
    return [one.label, *others] if others and not card.covered else [None]
