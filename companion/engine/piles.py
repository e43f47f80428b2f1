"""Cards that land on cards: what lay on top at any moment, and how clearly it was seen.

A card's arrival is a span of time, since a hand hides the pile as it lays one.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from companion.engine.cards import VANISHED_S, Cards
from companion.engine.close_ups import close_up
from companion.engine.questions import Exhibit
from companion.engine.seating import spot_of, width_of
from vision.scene import Scene, Tracked
from vision.tracking.geometry import meet, region_of

SAME_PILE = 0.8
"""In card widths."""
LAID_ON = 0.12
"""Of a card. Less of it may lie under a neighbour's pile."""
LOST_S = 3.0
"""A card that vanishes under a hand, and was not won, may be under one that cannot be read."""
CUT_FRAMES = 2
"""No hand takes a card in so few frames: the picture has cut to another."""
CARDS_KEPT = 80


@dataclass(eq=False)
class Played:
    """One face-up card."""

    tracked: Tracked
    spot: complex
    width: float
    after: float
    """When its place was last seen without it. Minus infinity if it was found lying there."""
    since: float
    """When it first showed."""
    clear_at: float
    """When it last lay clear."""
    on: list["Played"] = field(default_factory=list)
    spells: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=30))
    """The times for which it was out of sight."""
    frames_hidden: int = 0
    lost_at: float = math.inf
    gone_at: float = math.inf
    close_up: Exhibit | None = None
    in_hand: bool = False
    """It is where no pile has been, and has not been let go, so it may only be held in view."""
    uncovered: bool = False
    """The card on it went without being won. That may only have been pushed askew, and missed."""

    @property
    def label(self) -> str:
        return self.tracked.card.shows[0]

    def is_near(self, other: "Played", widths: float) -> bool:
        return abs(self.spot - other.spot) <= widths * self.width

    def clear_before(self, at: float) -> float:
        """When it last lay clear before then. A card that is barely covered shows again."""
        spells = (*self.spells, (self.clear_at, math.inf))
        return next((start for start, end in spells if start < at <= end), at)

    def hidden_for(self, at: float) -> float:
        """How long it had been out of sight by then."""
        return at - self.clear_before(at)


class Piles:
    """The log of one unbroken watch. It begins with the cards that `scene` shows."""

    def __init__(self, cards: Cards, scene: Scene, midway: bool) -> None:
        self.began = scene.at
        self.midway = midway
        """Play had begun, so the cards that were found may lie on others."""
        self.log: list[Played] = []
        """Oldest first."""
        self.won = -math.inf, -math.inf
        """The last right call's moment, and by when the cards of that moment had shown."""
        self._cards = cards
        self._by_id: dict[int, Played] = {}

    def is_new(self, one: Played) -> bool:
        """Whether it was laid after the last right call."""
        at, shown_by = self.won
        return one.after >= at or one.since > shown_by

    def lying(self, at: float, also: Sequence[Played] = ()) -> list[Played]:
        """The cards there at a moment, buried or not, supposing that `also` had been laid too."""
        until = max([at, *(one.since for one in also)])
        return [one for one in self.log if (one.since <= at or one in also) and one.gone_at > until]

    def is_covered(self, one: Played) -> bool:
        return any(one in other.on for other in self.log)

    def has_unread(self, at: float, turns: int) -> bool:
        """Whether a card may have been missed since the last right call, among the last `turns`."""
        latest = [-math.inf] * turns + [one.since for one in self.log if one.since <= at]
        return bool(self._cards.unread_since(max(self.won[1], latest[-turns])))

    def see(self, scene: Scene) -> None:
        # A card that is still held counts if it reads surely: the slap may hide it for good.
        faces = [t for t in scene.cards if not t.card.face_down and (t.settled or t.card.sure)]
        for tracked in sorted(faces, key=lambda t: (t.id not in self._by_id, t.since)):
            one = self._by_id.get(tracked.id) or self._identify(tracked, scene)
            if one and not tracked.hidden:
                self._note_clear(one, tracked, scene)
        in_view = {self._by_id.get(tracked.id) for tracked in faces}
        for one in tops(self._left()):
            one.frames_hidden += one.clear_at < scene.at
            if one not in in_view:
                self._note_missing(one, scene)
        self._forget_oldest()

    def _left(self) -> list[Played]:
        return [one for one in self.log if one.gone_at == math.inf]

    def _identify(self, tracked: Tracked, scene: Scene) -> Played | None:
        """A card that was seen before under another id, or else a new one."""
        beneath = self._beneath(tracked, scene)
        shown = {t.id for t in scene.cards}
        glimpsed = [o for o in self._left() if not (o.tracked.settled or o.tracked.id in shown)]
        alike = [one for one in glimpsed if one.label == tracked.card.shows[0]]
        twins = [one for one in beneath if one.label == tracked.card.shows[0]]
        if twins and not (alike or tracked.settled):
            return None
        one = next(iter(alike or (twins if tracked.covers is None else ())), None)
        if one is None:
            since, spot = min(tracked.since, scene.at), spot_of(tracked.card.centre, scene.aspect)
            bare_at = self._cards.clear_before(tracked.card.centre, since)
            after = max((under.clear_before(since) for under in beneath), default=bare_at)
            if scene.at == self.began:
                after = since = -math.inf
            width = width_of(tracked.card, scene.aspect)
            one = Played(tracked, spot, width, after, since, scene.at, beneath)
            one.in_hand = all(old.in_hand or not one.is_near(old, SAME_PILE) for old in self.log)
            self.log = sorted([*self.log, one], key=lambda each: each.since)
        self._by_id[tracked.id] = one
        return one

    def _beneath(self, tracked: Tracked, scene: Scene) -> list[Played]:
        spot = spot_of(tracked.card.centre, scene.aspect)
        reach = SAME_PILE * width_of(tracked.card, scene.aspect)
        beside = {t.id for t in scene.cards if tracked.settled or not t.hidden} - {tracked.id}
        return [
            one
            for one in tops(self._left())
            if one.tracked.id == tracked.covers
            or (one.tracked.id != tracked.id and _overlap(one.tracked, tracked))
            or (abs(one.spot - spot) <= reach and one.tracked.id not in beside)
        ]

    def _note_clear(self, one: Played, tracked: Tracked, scene: Scene) -> None:
        if one.frames_hidden or self._cards.just_missed(0):
            one.spells.append((one.clear_at, scene.at))
        if tracked.settled and not one.tracked.settled:
            beneath = (under for under in self._beneath(tracked, scene) if under.since < one.since)
            one.on += [under for under in beneath if under not in one.on]
        if one.close_up is None or tracked.card.sure > one.tracked.card.sure:
            one.close_up = close_up(scene.picture, tracked.card)
        one.tracked, one.spot = tracked, spot_of(tracked.card.centre, scene.aspect)
        one.clear_at, one.frames_hidden = scene.at, 0
        one.lost_at = one.gone_at = math.inf
        if one.on or (tracked.settled and not _has_a_hand_at(tracked, scene)):
            for each in (one, *one.on):
                each.in_hand = False
        shown = {self._by_id.get(t.id) for t in scene.cards}
        for over in [over for over in self._left() if one in over.on]:
            if over not in shown:
                over.gone_at = scene.at
                one.uncovered |= over.tracked.settled and self.is_new(over)
            elif not _overlap(over.tracked, tracked):
                over.on.remove(one)

    def _note_missing(self, one: Played, scene: Scene) -> None:
        if one.in_hand or not one.tracked.settled:
            bare = not scene.is_busy_at(one.tracked.card.centre)
            if bare and scene.at > one.clear_at + VANISHED_S:
                one.gone_at = scene.at
            return
        cut = one.frames_hidden <= CUT_FRAMES
        at = math.nextafter(one.clear_at, math.inf) if cut else scene.at
        one.lost_at = min(one.lost_at, at)
        if cut or not self.is_new(one) or scene.at > one.lost_at + LOST_S:
            pile = [one]
            for each in pile:
                each.gone_at = min(each.gone_at, at)
                pile += [u for u in each.on if u.clear_at < scene.at and u not in pile]

    def _forget_oldest(self) -> None:
        if len(self.log) > CARDS_KEPT:
            on_top = tops(self._left())
            oldest = next((one for one in self.log if one not in on_top), self.log[0])
            self.log.remove(oldest)
            self._by_id = {key: one for key, one in self._by_id.items() if one is not oldest}
            oldest.on, oldest.close_up = [], None


def _overlap(one: Tracked, other: Tracked) -> bool:
    """A tossed card can leave most of the last one showing."""
    if not all(each.settled and each.card.corners for each in (one, other)):
        return False
    own, others = (np.array(each.card.corners, np.float32) for each in (one, other))
    return cv2.intersectConvexConvex(own, others)[0] > LAID_ON * cv2.contourArea(own)


def _has_a_hand_at(one: Tracked, scene: Scene) -> bool:
    place = region_of(np.array(one.card.corners or [one.card.centre], np.float32), (1, 1))
    return any(meet(place, region) for region in scene.busy)


def tops(lying: Sequence[Played]) -> list[Played]:
    buried = {under for one in lying for under in one.on}
    return [one for one in lying if one not in buried]
