"""The face-up cards: where each was laid, when, and when it was taken away.

Moves are judged from this log and not from the latest scene. So a press is judged on the cards
of its moment, and cards that are played while the host is being asked can be judged later.
"""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from companion.engine.questions import Exhibit
from companion.engine.seating import spot_of, width_of
from vision.card import Card, Point, Region, holds
from vision.scene import Scene, Tracked

SAME_SPOT = 0.6
"""In card widths: a card within this of another lies on the same pile."""
VANISHED_S = 0.25
"""How long a card must be missing to have gone, if nothing shows instead. Its spot must have been
seen with no hand at it since."""
CARRIED_S = 1.5
"""The longest that a face-up card is followed from one spot to another."""
STALL_S = 0.5
"""With longer between two frames, the camera has stalled. Even a slow one is quicker."""
UNREAD_S = 30.0
"""For so long, a thing that could not be read may be a card that matters."""
CARDS_KEPT = 200
"""Those of a whole game."""
FRAMES_KEPT = 200
"""Ten seconds of where the hands were, to tell whether a press came before the cards."""


@dataclass(eq=False)
class Laid:
    """One card, lying face up in one spot."""

    id: int
    card: Card
    spot: complex
    width: float
    place: Any
    """Which of the grid's places it lies on, or None."""
    since: float
    """When the card first showed, here or wherever it was brought from."""
    up_at: float
    """When it first showed here."""
    noticed_at: float
    """When it had come to rest."""
    seen_at: float
    """When it last lay clear."""
    covers: int | None = None
    """The id of the card that it was laid on."""
    gone_at: float | None = None
    missing_since: float | None = None
    moved_from: "Laid | None" = None
    """The same card, where it lay before."""
    repeats: "Laid | None" = None
    """A card just like it that lay here until now, and may be this very card."""
    exhibit: Exhibit | None = None

    @property
    def kind(self) -> str:
        return self.card.shows[0]

    @property
    def gone(self) -> bool:
        return self.gone_at is not None

    def lay_at(self, time: float) -> bool:
        return self.up_at <= time and (self.gone_at is None or time < self.gone_at)

    def is_at(self, spot: complex) -> bool:
        return abs(spot - self.spot) <= SAME_SPOT * self.width

    def shares_pile(self, other: "Laid") -> bool:
        return self.place == other.place and (self.place is not None or self.is_at(other.spot))


class Gap(NamedTuple):
    """A time in which the referee did not see the table."""

    start: float
    end: float


class _Frame(NamedTuple):
    at: float
    busy: tuple[Region, ...]
    still: bool


class _Unread(NamedTuple):
    """Something that may be a card."""

    at: float
    """When it first lay still."""
    others: frozenset[int]
    """The ids of the cards that were in view then."""


class Cards:
    def __init__(self) -> None:
        self.at = 0.0
        """The time of the latest scene."""
        self.still_at = 0.0
        """When the table was last at rest."""
        self.bare_at = -math.inf
        """When it was last seen with no face-up card and no hand."""
        self.aspect = 16 / 9
        self.lying: list[Laid] = []
        self.beside: deque[Laid] = deque(maxlen=CARDS_KEPT)
        """Cards outside any grid, past and present, oldest first."""
        self.settling: list[Tracked] = []
        """New cards that are still coming to rest."""
        self.places: Mapping[int, Hashable] = {}
        """Where on the grid each card of the latest scene is, by id."""
        self.spent: set[int] = set()
        """The ids of cards that the record accounts for, or that are no move."""
        self.gaps: deque[Gap] = deque(maxlen=FRAMES_KEPT)
        self._frames: deque[_Frame] = deque(maxlen=FRAMES_KEPT)
        self._unread: dict[Region, _Unread] = {}
        self._in_view: dict[int, Tracked] = {}
        self._known: dict[int, Laid] = {}
        self._turned_down: set[int] = set()

    # What lies there, and what lay there when.

    @property
    def fresh(self) -> list[Laid]:
        """Those that were laid in view and are not spent, oldest first."""
        fresh = (one for one in self.lying if one.id not in self.spent and self.in_view(one))
        return sorted(fresh, key=lambda one: (one.since, one.card.sure))

    def in_view(self, one: Laid) -> bool:
        """Whether the latest scene has it, if only under a hand."""
        return one.id in self._in_view

    def on(self, place: Hashable) -> Laid | None:
        return next((one for one in reversed(self.lying) if one.place == place), None)

    def spend(self, cards: Iterable[Laid] | None = None) -> None:
        """These cards, or else all that are in view, are no new move."""
        self.spent.update(self._in_view if cards is None else (one.id for one in cards))

    def not_up_at(self, one: Laid) -> float:
        """The last time that the camera saw a clear place where this card then came to lie."""
        return self.clear_before(one.card.centre, one.since)

    def clear_before(self, point: Point, time: float) -> float:
        """The last frame before then with no hand at this point."""
        for at, busy, _ in reversed(self._frames):
            if at < time and not any(holds(region, point) for region in busy):
                return at
        return -math.inf

    def rest_before(self, time: float) -> float:
        """The last frame before then with no hand at work anywhere."""
        return max((at for at, _, still in self._frames if at < time and still), default=-math.inf)

    def longest_wait(self, start: float, end: float) -> float:
        """The most time from one frame to the next, between these times."""
        pairs = pairwise(frame.at for frame in self._frames)
        return max((b - a for a, b in pairs if start < b and a < end), default=math.inf)

    def is_at_the_edge(self, one: Laid) -> bool:
        """Whether the picture's edge may cut it."""
        x, y = one.spot.real, one.spot.imag
        return min(x, self.aspect - x, y, 1 - y) < one.width / math.sqrt(2)

    def has_room_beside(self, one: Laid) -> bool:
        """Whether the picture would show the next pile in a player's row, on either side."""
        outwards = one.spot - complex(self.aspect / 2, 0.5)
        step = outwards * 1j / (abs(outwards) or 1) * one.width
        beside = one.spot + step, one.spot - step
        return all(0 <= spot.real <= self.aspect and 0 <= spot.imag <= 1 for spot in beside)

    def stirred_since(self, time: float) -> bool:
        return any(frame.at >= time and not frame.still for frame in self._frames)

    def unread_since(self, time: float) -> dict[Point, float]:
        """Where and when something has been put down that may be a card, and was not read."""
        return {
            ((left + right) / 2, (top + bottom) / 2): at
            for (left, top, right, bottom), (at, _) in self._unread.items()
            if at > time
        }

    def missed(self, start: float, end: float = math.inf, longer: float = 0.0) -> Gap | None:
        """The latest gap that overlaps this time and lasts `longer` seconds."""
        gaps = (gap for gap in reversed(self.gaps) if gap.end - gap.start >= longer)
        return next((gap for gap in gaps if gap.start < end and start < gap.end), None)

    def just_missed(self, longer: float) -> Gap | None:
        """The gap that the latest scene ended, if it lasted `longer` seconds."""
        gap = self.gaps[-1] if self.gaps else None
        return gap if gap and gap.end == self.at and gap.end - gap.start >= longer else None

    # Keeping the log.

    def lose_sight(self) -> None:
        for one in list(self.lying):
            self._leave(one, self.at)
        self.beside.clear()
        self.settling, self._in_view = [], {}

    def tick(self, scene: Scene) -> None:
        """Enter one frame's time and hands."""
        if self._frames and scene.at > self.at + STALL_S:
            self.gaps.append(Gap(self.at, scene.at))
        self._frames.append(_Frame(scene.at, scene.busy, scene.still))
        self.at, self.aspect = scene.at, scene.aspect
        self._in_view = {tracked.id: tracked for tracked in scene.cards}
        self._note_unread(scene)
        if scene.still and all(tracked.settled for tracked in scene.cards):
            self.still_at = self.at
        if scene.still and all(tracked.card.face_down for tracked in scene.cards):
            self.bare_at = self.at

    def note(self, scene: Scene, places: Mapping[int, Hashable]) -> list[Laid]:
        """Enter its cards, with their `places` by id. Gives those that have just come to rest."""
        if by := spot_of(scene.shift, scene.aspect):
            for one in {*self.lying, *self.beside}:
                one.spot += by
        self._in_view = {tracked.id: tracked for tracked in scene.cards}
        self.settling, self.places, new = [], places, []
        for tracked in scene.cards:
            if tracked.hidden or tracked.card.face_down:
                continue
            if tracked.settled:
                new += self._note_face(tracked, places.get(tracked.id))
            elif tracked.id not in self._known:
                self.settling.append(tracked)
        self._note_leavers(scene)
        return sorted(new, key=lambda one: (one.up_at, one.place is None, one.place or 0))

    def _note_unread(self, scene: Scene) -> None:
        for place in scene.unread:
            self._unread.setdefault(place, _Unread(scene.at, frozenset(self._in_view)))
        for place, (at, others) in list(self._unread.items()):
            late = (one for one in scene.cards if one.since <= at and one.id not in others)
            if scene.at > at + UNREAD_S or any(holds(place, one.card.centre) for one in late):
                del self._unread[place]

    def _note_face(self, tracked: Tracked, place: Hashable) -> list[Laid]:
        old, card, at = self._known.get(tracked.id), tracked.card, self.at
        if old and old.card is card and old.place == place and not old.gone:
            old.seen_at, old.missing_since = at, None
            return []
        spot, width = spot_of(card.centre, self.aspect), width_of(card, self.aspect)
        seen = Laid(tracked.id, card, spot, width, place, tracked.since, at, at, at, tracked.covers)
        old = self._earlier(seen)
        if old and self._continues(old, seen):
            old.card, old.spot, old.seen_at = seen.card, seen.spot, at
            old.missing_since = old.gone_at = None
            if old not in self.lying:
                self.lying.append(old)
            return []
        if seen.id not in self._known:
            seen.up_at = min(tracked.since, at)
        elif old and sorted(old.card.shows) == sorted(seen.card.shows):
            seen.moved_from = old
        for other in list(self.lying):
            if other is old or self._buries(seen, other):
                self._leave(other, seen.up_at)
                if old is None and other.kind == seen.kind:
                    seen.repeats = other
        self._enter(seen)
        return [seen]

    def _enter(self, seen: Laid) -> None:
        self.lying.append(seen)
        self._known[seen.id] = seen
        self._turned_down.discard(seen.id)
        if seen.place is None:
            self.beside.append(seen)
        if len(self._known) > CARDS_KEPT:
            oldest = next((one for one in self._known.values() if one.gone), None)
            if oldest:
                del self._known[oldest.id]
                self._turned_down.discard(oldest.id)
                oldest.moved_from = oldest.repeats = oldest.exhibit = None

    def _earlier(self, seen: Laid) -> Laid | None:
        """The same card as last seen. One that has been turned anew is not, whatever its id."""
        old = self._known.get(seen.id)
        if old is None or old.gone_at is None:
            return old
        if seen.place is None and self._continues(old, seen):
            return old
        turned = old.place == seen.place and old.id in self._turned_down
        return None if turned or self.at > old.gone_at + CARRIED_S else old

    def _continues(self, old: Laid, seen: Laid) -> bool:
        """A reading may firm up, but one sure reading in place of another is another card."""
        differs = seen.card.sure and sorted(old.card.shows) != sorted(seen.card.shows)
        if old.card.sure and not seen.card.sure:
            seen.card = old.card
        replaced = old.gone and any(self._buries(seen, one) for one in self.lying)
        return old.shares_pile(seen) and not (old.card.sure and differs) and not replaced

    def _buries(self, seen: Laid, other: Laid) -> bool:
        """Two cards that overlap both lie there, for as long as the camera has both clear."""
        tracked = self._in_view.get(other.id)
        both = tracked and not tracked.hidden and other.is_at(self._spot(tracked))
        return other.shares_pile(seen) and not both

    def _note_leavers(self, scene: Scene) -> None:
        unseen = [one for one in self.lying if one.seen_at < self.at]
        clear = (t for t in scene.cards if t.card.face_down and t.settled and not t.hidden)
        backs = [self._spot(tracked) for tracked in clear] if unseen else []
        for one in unseen:
            tracked = self._in_view.get(one.id)
            if tracked and not tracked.card.face_down and one.is_at(self._spot(tracked)):
                one.missing_since = None
                continue
            if one.missing_since is None:
                one.missing_since = self.at
            vanished = self.at - one.missing_since >= VANISHED_S
            if any(map(one.is_at, backs)):
                self._turned_down.update([one.id] if one.place is not None else ())
                self._leave(one, self.at)
            elif vanished and self.clear_before(one.card.centre, math.inf) >= one.missing_since:
                self._leave(one, self.at)

    def _leave(self, one: Laid, at: float) -> None:
        one.gone_at = at if one.missing_since is None else min(at, one.missing_since)
        self.lying.remove(one)

    def _spot(self, tracked: Tracked) -> complex:
        return spot_of(tracked.card.centre, self.aspect)
