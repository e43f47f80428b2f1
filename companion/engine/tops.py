"""The top of each place in a grid: when it was turned over, and when a card was taken off it."""

import math
from collections import deque
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from vision.card import BACK, Card
from vision.scene import Scene, Tracked

UNTIDY_S = 0.2
"""How long a pile must show no card, with no hand over it, to have been disturbed."""
UNREAD_S = 3.0
"""A place that is out of sight for this long is unreadable, and not just under a passing hand."""
UNDER_A_HAND = 3
"""With this many places out of sight at once, something is resting on the grid."""
LIFTING_S = 3.0
"""The longest that a card takes from its pile to another place."""
NOTICING_S = 0.3
"""The longest that a pile which has lost a card may lie clear and still look the same."""
UP_AND_DOWN_S = 1.2
"""The least time in which a card is turned up, seen by the players, and turned back or taken."""
KEPT = 200


@dataclass
class Top:
    """One side of the card or tile that lies on top."""

    card: Card
    id: int | None
    turned_at: float
    noticed_at: float
    seen_at: float
    after: float = -math.inf
    """The frame before the one that showed it turned. In a stall it may have been that early."""
    fresh: bool = False
    """The camera saw it turned, and the record does not account for that yet."""
    told: bool = False
    """A person said what it shows, which stands until it is turned again."""
    lost_at: float | None = None

    @property
    def face_up(self) -> bool:
        return not self.card.face_down


class Lift(NamedTuple):
    """A pile showed a new back, with no face between: its top card was taken."""

    at: float
    pile: Any
    after: float
    """When the old back last lay clear."""
    sure: bool
    """The new one was plainly a back. A face that cannot be read may pass for an unsure one."""


def _is_under_a_hand(top: Top, scene: Scene) -> bool:
    """A fingertip on a corner hides a card too, for as long as the tracker believes in it."""
    kept = any(one.id == top.id for one in scene.cards)
    return any(map(scene.is_busy_at, (top.card.centre, *top.card.corners * kept)))


class Tops(dict[Any, Top]):
    """By place."""

    def __init__(self) -> None:
        super().__init__()
        self.taken: deque[Lift] = deque(maxlen=KEPT)
        self.backed: dict[Any, float] = {}
        """When each place last showed a sure back. A thumb can make an unsure one."""
        self.touched: dict[Any, float] = {}
        """When each place last showed no back."""
        self.unnoticed: set[Any] = set()
        """The piles that looked the same after their last card was taken, and may yet change."""
        self._scene = Scene(0.0)
        self._covered_at: dict[Any, float] = {}
        self._untidy: deque[tuple[float, Any]] = deque(maxlen=KEPT)
        """When a back was last seen before its pile became too untidy to read."""

    def note(self, scene: Scene, clear: Mapping[Any, Tracked], places: Collection[Any]) -> None:
        """Enter what lies `clear` on the places in one scene."""
        before, at = self._scene.at, scene.at
        self._scene = Scene(at, busy=scene.busy)
        for place in places:
            tracked, old = clear.get(place), self.get(place)
            if not (tracked and tracked.card.face_down):
                self.touched[place] = at
            elif tracked.card.sure:
                self.backed[place] = at
            if tracked:
                self._covered_at[place] = at
                self[place] = self._updated(place, old, tracked, before)
            elif old and old.id is not None:
                old.lost_at = old.lost_at or at
                if old.face_up or _is_under_a_hand(old, scene):
                    self._covered_at[place] = at
                elif at - self._covered_at[place] >= UNTIDY_S:
                    entry = old.seen_at, place
                    self._untidy.extend([entry] * (entry not in self._untidy))

    def _updated(self, place: Hashable, old: Top | None, tracked: Tracked, before: float) -> Top:
        card, at = tracked.card, self._scene.at
        if old is None:
            return Top(card, tracked.id, tracked.since, at, at)
        if old.id == tracked.id and (old.told or old.card is card):
            if old.lost_at and (old.seen_at, place) in self._untidy:
                self._untidy.remove((old.seen_at, place))  # It was the same back all along.
            old.seen_at, old.lost_at = at, None
            return old
        if old.face_up == card.face_down:
            # All backs look alike, so the tracker may give one the id and the age of another.
            turned_at = max(tracked.since, old.lost_at or at)
            return Top(card, tracked.id, turned_at, at, at, min(before, turned_at), fresh=True)
        if card.face_down and old.id not in (None, tracked.id):
            self.taken.append(Lift(tracked.since, place, old.seen_at, card.sure))
        elif (old.seen_at, place) in self._untidy:
            self._untidy.remove((old.seen_at, place))
        return replace(old, card=card, id=tracked.id, seen_at=at, told=False, lost_at=None)

    def spend(self, since: float) -> None:
        for top in self.values():
            top.fresh &= top.turned_at < since

    def tell(self, place: Hashable, label: str) -> Card | None:
        """A person has said what a place shows. Gives the card, if the deck can learn from it."""
        top = self.get(place)
        if top is None:
            return None
        card, misread = top.card, top.card.shows != (label,) or not top.card.sure
        if top.lost_at is not None:
            misread = self.is_lost(top) and (label != BACK) != top.face_up
            top.id, top.turned_at, top.fresh, top.lost_at = None, top.lost_at, True, None
        top.card, top.told = replace(card, shows=(label,), sure=True), True
        return card if misread else None

    def is_lost(self, top: Top) -> bool:
        return top.lost_at is not None and self._scene.at >= top.lost_at + UNREAD_S

    def unread(self, since: float) -> list[Any]:
        """The places that have been touched since then, and have shown nothing readable after."""
        lost = {p: top for p, top in self.items() if top.lost_at and top.lost_at >= since}
        return [
            place
            for place, top in lost.items()
            if self.is_lost(top)
            if len(lost) < UNDER_A_HAND or not self._scene.is_busy_at(top.card.centre)
        ]

    def unreadable(self, start: float, end: float) -> list[Any]:
        """The piles whose back gave way in this time to something that could not be read."""
        return list(dict.fromkeys(pile for at, pile in self._untidy if start <= at < end))

    def was_tidied(self, pile: Hashable, end: float) -> bool:
        """Whether it showed a sure back again, between last becoming unreadable and `end`."""
        since = max((at for at, one in self._untidy if one == pile and at < end), default=end)
        return any(one.pile == pile and one.sure and since < one.at <= end for one in self.taken)

    def left_untidy(self, piles: Collection[Any], start: float, end: float) -> list[Any]:
        """Those that became unreadable in this time, if all the rest have shown a top since."""
        untidy = self.unreadable(start, end)
        others_seen = all(p in self and self[p].seen_at >= end for p in piles if p not in untidy)
        return [pile for pile in piles if pile in untidy and others_seen]

    def lifts_for(self, at: float) -> list[Lift]:
        """Those that may have given a card that came to lie elsewhere at this time."""
        return [
            one for one in self.taken if one.at >= at - LIFTING_S and one.after < at + NOTICING_S
        ]

    def unseen_turns(self, since: float) -> list[Lift]:
        """New backs on piles that were hidden for long enough to be turned up and down again."""
        long = (one for one in self.taken if one.at - one.after >= UP_AND_DOWN_S)
        return [one for one in long if one.sure and one.after >= since]

    def explain_taking(self, pile: Hashable, at: float) -> None:
        """A recorded move took a card from this pile at about this time, seen yet or not."""
        lifts = [one for one in self.lifts_for(at) if one.pile == pile]
        if lifts:
            self.taken.remove(min(lifts, key=lambda one: abs(one.at - at)))
            self.unnoticed.discard(pile)
        elif pile in self and self[pile].lost_at:
            self[pile].id = None
        else:
            self.unnoticed.add(pile)
