"""Which cards have been laid since the last flip, and since when they can have been up."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from companion.games.rubiks_battle.rules import CELLS, Face, matches, quarter_turns
from vision.card import Point
from vision.scene import Scene, Tracked

REMEMBERED_FRAMES = 200
"""Ten seconds of where the hands were, to tell whether a press came before the cards."""

CARRIED_S = 2.0
"""A pattern that vanishes and shows up elsewhere within this time was probably handed over."""

TOGETHER_S = 1.0
"""Cards laid within this time of each other belong to one flip."""

WARM_UP_S = 3.0
"""A camera that has just started may take this long to show the cards lying there."""

ALIKE_CELLS = 7
"""An unsure reading and a sure one that share this many cells are taken for one card."""

Cards = Mapping[int, Tracked]


def alike(one: Face, other: Face) -> bool:
    if len(one) < CELLS or len(other) < CELLS:
        return matches(one, other)
    shared = (sum(a == b for a, b in zip(turn, other, strict=True)) for turn in quarter_turns(one))
    return max(shared) >= ALIKE_CELLS


@dataclass
class _Played:
    """A card of the last flip."""

    face: Face
    last_clear: float


class LaidCards:
    """Sorts the cards in view into those already played and those newly laid."""

    def __init__(self, spent: set[int], seat_at: Callable[[Point], int]) -> None:
        self._spent = spent
        self._seat_at = seat_at
        self._scene = Scene(0.0)
        self._past: deque[Scene] = deque(maxlen=REMEMBERED_FRAMES)
        self._played: dict[int, _Played] = {}
        self._maybe_carried: dict[int, int] = {}
        self._expected: dict[int, Face] = {}
        self._expected_until = math.inf
        self._just_woken = False
        self._bare_since = math.inf
        self.gone_since: float | None = None
        """When the last flip's cards were cleared away. Covered is not cleared."""
        self.fresh: dict[int, Tracked] = {}
        """Each seat's newest card that is not played yet."""
        self.lying: dict[int, Tracked] = {}
        """Each seat's newest card, played or not."""

    def see(self, scene: Scene) -> None:
        face_up = tuple(card for card in scene.cards if not card.card.face_down)
        self._scene = replace(scene, cards=face_up, picture=None)
        self._past.append(replace(self._scene, cards=()))
        if self._just_woken or scene.bumped:
            self._just_woken = False
            self._expected_until = min(self._expected_until, scene.at + WARM_UP_S)
            self.spend_all()
        self._follow_played()
        self.sort()

    def wake(self, last_flip: Mapping[int, Face]) -> None:
        """The camera is starting afresh: what it finds lying there is no flip."""
        self._just_woken = True
        self._scene = Scene(0.0)
        self.flipped({}, last_flip)

    def flipped(self, cards: Cards, unseen: Mapping[int, Face]) -> None:
        """A flip was recorded with these cards, and others that the camera has yet to see."""
        self._played = {
            card.id: _Played(card.card.shows, self._scene.at) for card in cards.values()
        }
        self._spent.update(self._played)
        self._expected, self._expected_until = dict(unseen), math.inf
        self._bare_since, self.gone_since = math.inf, None
        self._maybe_carried.clear()
        self.sort()

    def round_ended(self) -> None:
        self._expected.clear()

    def spend_all(self) -> None:
        self._spent.update(card.id for card in self._scene.cards)
        self.sort()

    def accept(self, seats: Iterable[int]) -> None:
        """The host says that the cards lying at these seats are newly laid."""
        for card in (self.lying[seat] for seat in seats if seat in self.lying):
            self._spent.discard(card.id)
            self._maybe_carried.pop(card.id, None)
            self._played.pop(card.id, None)
        self.sort()

    def sort(self) -> None:
        by_age = sorted(self._scene.cards, key=lambda card: (card.since, card.card.sure))
        seated = [(self._seat_at(card.card.centre), card) for card in by_age]
        new = [(seat, card) for seat, card in seated if card.id not in self._spent]
        began = min((c.since for _, c in new if c.id not in self._maybe_carried), default=math.inf)
        self.lying = dict(seated)
        # A twin of a played card is a real flip only in the company of other new cards.
        self.fresh = {
            seat: card
            for seat, card in new
            if card.id not in self._maybe_carried or card.since >= began - TOGETHER_S
        }

    def up_at(self, cards: Iterable[Tracked]) -> float:
        """The last time that the camera saw a clear place where one of these now lies."""
        return max(
            (
                scene.at
                for card in cards
                for scene in self._past
                if scene.at < card.since and not scene.is_busy_at(card.card.centre)
            ),
            default=-math.inf,
        )

    def stirred_since(self, at: float) -> bool:
        return any(scene.at >= at and not scene.still for scene in self._past)

    def bare_before(self, at: float) -> bool:
        """Whether the table has been seen empty between the last flip and `at`."""
        return self._bare_since <= at

    @property
    def played_in_view(self) -> bool:
        return any(self._is_played(card) and not card.hidden for card in self._scene.cards)

    def _is_played(self, card: Tracked) -> bool:
        return card.id in self._played or card.id in self._maybe_carried

    def _follow_played(self) -> None:
        scene = self._scene
        for card in scene.cards:
            self._adopt_if_expected(card)
            if card.id in self._played and not card.hidden:
                self._played[card.id].last_clear = scene.at
        for card in scene.cards:
            if card.id not in self._spent and card.since > scene.at - CARRIED_S:
                self._note_if_carried(card)
        buried = {card.covers for card in scene.cards}
        self._maybe_carried = {
            new: old
            for new, old in self._maybe_carried.items()
            if old in self._played and self._played[old].last_clear < scene.at and old not in buried
        }
        if scene.still and not scene.cards:
            self._bare_since = min(self._bare_since, scene.at)
        # Cards gathered face up in front of one player have been taken, too.
        seats = {
            self._seat_at(card.card.centre)
            for card in scene.cards
            if self._is_played(card) or card.covers in self._played
        }
        if len(seats) >= min(2, len(self._played)):
            self.gone_since = None
        elif self.gone_since is None:
            self.gone_since = scene.at

    def _adopt_if_expected(self, card: Tracked) -> None:
        if not self._expected or self._scene.at > self._expected_until:
            return
        seat = self._seat_at(card.card.centre)
        same = matches if card.card.sure else alike
        if seat in self._expected and same(self._expected[seat], card.card.shows):
            self._played[card.id] = _Played(self._expected.pop(seat), self._scene.at)
            self._spent.add(card.id)

    def _note_if_carried(self, card: Tracked) -> None:
        for old, played in self._played.items():
            vanished = card.since - CARRIED_S < played.last_clear < card.since
            twin = matches(played.face, card.card.shows)
            if vanished and twin and not self.bare_before(card.since):
                self._maybe_carried[card.id] = old
