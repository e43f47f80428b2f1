"""Deciding where to read, so that most of most frames is never read at all."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Protocol

import cv2
import numpy as np

from vision.card import WHOLE, Card, Picture, Region
from vision.symbols.colour_names import is_pictured
from vision.tracking.attention import OnChanges
from vision.tracking.cells import SPECK, Cells, Mask, count, parts, reaches_edge, widened
from vision.tracking.changes import ASTIR
from vision.tracking.frame import PATIENCE, Frame
from vision.tracking.geometry import area, distance, grown, hull, meet, outline_of, region_of
from vision.tracking.patches import RIM
from vision.tracking.scale import Scale
from vision.tracking.tracks import Track

_MARGIN = 0.3  # Sides round a change, so that a reader sees some table too.
_EARLY_SHARE = 0.2  # Of a card's area, that must lie still for a look beside a moving hand.
_OVERHEAD = 0.1  # What any search costs, however small, as a share of the picture.
_BETWEEN_SWEEPS = 0.5  # Seconds between searches at every size, for a change that can wait.
_HEMMED = 0.125  # Of a change. With more of it beside movement, a hand is still at it.
_MAT = 0.22  # Of the picture. A card so large would leave no room to play.
_REVIEWS = (0.12, 20.0)  # Seconds between a place's reviews, at least and at most. Each trebles.


class CardSource(Protocol):
    """The part of a reader that following cards needs. Its `finder` is shared, if it has one."""

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]: ...


def whole_table(reader: CardSource, picture: Picture, region: Region | None = None) -> list[Card]:
    """Its cards. If a mat passes for one, the search is made again within the mat's edges."""
    cards = reader.find(picture, region)
    if mat := next(filter(_is_a_mat, cards), None):
        within = grown(np.array(mat.corners, np.float32), 0.9)
        cards = reader.find(picture, region_of(within, (1, 1)))
    return [card for card in cards if not _is_a_mat(card)]


def _is_a_mat(card: Card) -> bool:
    """A reader takes it for a close-up of a back, or of a card of its colour."""
    large = cv2.contourArea(np.array(card.corners, np.float32)) > _MAT
    return large and len(card.shows) == 1 and not is_pictured(card)


class Searcher:
    """Reads each change once it has stopped moving, and reviews each place less and less often."""

    def __init__(self, cells: Cells, at: float) -> None:
        self._cells = cells
        self.unread = cells.none()
        self._scale = Scale()
        self._waits = np.full(cells.shape, min(_REVIEWS))
        self._review_at = at + self._waits
        self._next_sweep, self._put_off = at, False

    def review_is_due(self, at: float) -> bool:
        return bool(at >= self._review_at.min()) or self._owes_a_sweep(at)

    def reviews_all(self, at: float) -> bool:
        return bool((at >= self._review_at).mean() > 0.5)

    def doubt(self, at: float, cells: Mask | None = None) -> None:
        """Something there was not read well, and another frame's noise may be kinder."""
        where = cells if self._scale.is_proven and cells is not None else np.s_[:]
        self._waits[where] = min(_REVIEWS)
        self._review_at[where] = np.minimum(self._review_at[where], at + min(_REVIEWS))

    def search(
        self, reader: CardSource, now: Frame, objects: Mask, tracks: Sequence[Track]
    ) -> list[Card]:
        """The cards wherever something has come to rest since the last look."""
        self._scale.note(tracks)
        changes = self._at_rest(objects, now.background.moving)
        if changes and not self._scale.side and self._can_wait(now, changes):
            changes, self._put_off = [], True
        if changes and self._scale.may_be_the_cloths:
            now.finder.card_width = None
        places, thorough = self._places(now, changes, tracks)
        # Until the size is settled, a lone card must go on vouching for its own.
        lone = [] if self._scale.side else [track.seen.cells for track in tracks]
        attention = OnChanges(
            now, objects, reduce(np.logical_or, places + lone, self._cells.none())
        )
        with now.finder.paying(attention):
            cards = self._read(reader, now, places, thorough, tracks)
            for thing in changes:
                region = self._cells.region(thing)
                there = [card for card in cards if meet(region, card.centre * 2)]
                if any(card.sure for card in there):
                    continue
                if new := self._scale.resized(now, partial(reader.find, now.picture), thing):
                    cards = [*(card for card in cards if card not in there), new]
        self.unread |= attention.put_off
        return cards

    def _can_wait(self, now: Frame, changes: list[Mask]) -> bool:
        """Trying every size takes several frames' time, so specks and held things get it seldom."""
        stirring = widened(now.background.moving, 2)
        laid = any(count(one) >= max(SPECK, count(one & stirring) / _HEMMED) for one in changes)
        return not laid and now.at < self._next_sweep

    def _owes_a_sweep(self, at: float) -> bool:
        return self._put_off and at >= self._next_sweep

    def _places(
        self, now: Frame, changes: list[Mask], tracks: Sequence[Track]
    ) -> tuple[list[Mask], bool]:
        """The changes and the reviews that are due, and whether to try every size of card."""
        scale, places = self._scale, [~self._cells.none()] * self._owes_a_sweep(now.at)
        for mask in changes:
            self.unread &= ~mask
            hidden = (t.seen.cells for t in tracks if t.hidden and (t.seen.cells & mask).any())
            places.append(reduce(np.logical_or, hidden, mask))
        thorough = not scale.side
        if self.review_is_due(now.at):
            due = (self._review_at <= now.at) | self.reviews_all(now.at)
            if due.all() and self._waits.min() > PATIENCE:
                # Measuring the cards afresh is slow, so once their size is proven it awaits a lull.
                thorough |= not scale.is_proven or now.still_for(due) > 2 * PATIENCE
            self._waits[due] = np.minimum(3 * self._waits[due], max(_REVIEWS))
            self._review_at[due] = now.at + self._waits[due]
            places += parts(due)
        return places, thorough

    def _read(
        self,
        reader: CardSource,
        now: Frame,
        places: list[Mask],
        thorough: bool,
        tracks: Sequence[Track],
    ) -> list[Card]:
        regions = _joined([self._with_margin(self._cells.region(place)) for place in places])
        # From here one whole search is as quick.
        if sum(area(region) + _OVERHEAD for region in regions) > 0.6:
            # Given no region, a reader may try every size of card, which is slow.
            everywhere = None if thorough else WHOLE
            self._next_sweep, self._put_off = now.at + _BETWEEN_SWEEPS, False
            return self._scale.checked(now, partial(whole_table, reader, now.picture, everywhere))
        return self._within(reader, now.picture, regions, tracks)

    def _within(
        self, reader: CardSource, picture: Picture, regions: list[Region], tracks: Sequence[Track]
    ) -> list[Card]:
        def search(regions: list[Region]) -> list[tuple[Card, bool]]:
            return [
                (card, _is_whole_in(card, one))
                for one in regions
                for card in reader.find(picture, one)
            ]

        found, size = search(regions), self._cells.size
        # A card that is tossed on another, or uncovered, may change far less than its whole place.
        cut = (outline_of(card, size) for card, whole in found if card.sure and not whole)
        clear = [track.outline for track in tracks if not track.hidden]
        if new := [one for one in cut if all(distance(one, old) > _MARGIN for old in clear)]:
            found = search(_joined(regions + [region_of(grown(one, RIM), size) for one in new]))
        return [card for card, whole in found if whole]

    def _at_rest(self, objects: Mask, moving: Mask) -> list[Mask]:
        if not (objects & self.unread).any():
            return []
        stirring = widened(moving, 1)
        enough = max(SPECK, _EARLY_SHARE * (self._scale.side / self._cells.pixels) ** 2)
        found = []
        for joined in parts(widened(objects, 1)):
            blob = joined & objects
            if count(blob & stirring) <= ASTIR * count(blob):
                if count(blob) >= SPECK / 5 and (blob & self.unread).any():
                    found.append(blob)
                continue
            # The middle of a moving sleeve looks still too, but it runs off the picture.
            found += [
                calm
                for calm in parts(blob & ~stirring)
                if count(calm) >= enough and (calm & self.unread).any() and not reaches_edge(calm)
            ]
        return found

    def _with_margin(self, region: Region) -> Region:
        if not self._scale.side:
            return WHOLE
        # A small change may be just part of a card, which can lie to either side of it.
        start, end = np.reshape(region, (2, 2))
        sides = self._scale.side / np.array(self._cells.size)
        margin = _MARGIN * sides + np.maximum(0, sides - (end - start))
        left, top, right, bottom = np.clip([*(start - margin), *(end + margin)], 0, 1).tolist()
        return left, top, right, bottom


def _joined(regions: list[Region]) -> list[Region]:
    """Regions that do not meet, so that no card is found twice."""
    apart: list[Region] = []
    for region in regions:
        while meeting := [other for other in apart if meet(region, other)]:
            apart = [other for other in apart if other not in meeting]
            region = hull([region, *meeting])
        apart.append(region)
    return apart


def _is_whole_in(card: Card, region: Region) -> bool:
    """A card that the region's edge cuts may be misread. The picture's own edge is no cut."""
    xs, ys = zip(*card.corners, strict=True)
    left, top, right, bottom = region
    return (
        (left == 0 or min(xs) > left)
        and (top == 0 or min(ys) > top)
        and (right == 1 or max(xs) < right)
        and (bottom == 1 or max(ys) < bottom)
    )
