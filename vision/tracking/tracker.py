"""Frames in, scenes out."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from vision.card import WHOLE, Picture, Point
from vision.finding import Finder
from vision.scene import Scene
from vision.symbols.colour_names import is_pictured
from vision.tracking import bumps, focus
from vision.tracking.background import Background
from vision.tracking.cells import Mask, is_stirred, widened
from vision.tracking.frame import MOMENT, REPEATING, Frame
from vision.tracking.identities import Identities
from vision.tracking.patches import RIM
from vision.tracking.searching import CardSource, Searcher, whole_table
from vision.tracking.tracks import Sighting, Track
from vision.tracking.update import Update


class Tracker:
    """Follows the cards in one camera's frames. It keeps each frame until the next, unchanged."""

    def __init__(self, reader: CardSource, ids: Iterator[int] | None = None) -> None:
        self._reader = reader
        self._finder: Finder = getattr(reader, "finder", None) or Finder()
        self._ids = itertools.count(1) if ids is None else ids
        self._table: _Table | None = None

    def use(self, reader: CardSource) -> None:
        """Go on with another reader of the same cards."""
        card_width = self._finder.card_width
        self._reader, self._finder = reader, getattr(reader, "finder", self._finder)
        self._finder.card_width = card_width
        for track in self._table.known.tops if self._table else ():
            track.read_before_a_lesson = True

    def update(self, picture: Picture, at: float) -> Scene:
        """The scene in this frame, which was taken at `at` seconds on a monotonic clock."""
        bumped = self._table is not None
        if self._table:
            now = Frame(at, picture, self._table.background, self._finder)
            if scene := self._table.update(now, self._reader):
                self._table.background.finish()
                return replace(scene, picture=picture)
            self._finder.card_width = None  # The camera may be nearer or further now.
        self._table = _Table(self._reader, self._ids, picture, at)
        return replace(self._table.scene, bumped=bumped, picture=picture)


class _Table:
    """All that is known while the camera stays roughly where it is."""

    def __init__(self, reader: CardSource, ids: Iterator[int], picture: Picture, at: float) -> None:
        self.background = Background(picture, at)
        self._cells = self.background.cells
        self._searcher = Searcher(self._cells, at)
        sightings = (Sighting(card, picture, self._cells) for card in whole_table(reader, picture))
        self.known = Identities(ids, [Track(next(ids), seen, at) for seen in sightings])
        self._waiting: list[Track] = []
        self._objects = self._reaching = self._cells.none()
        self._frames_moving = 0
        self._moving = self._restless = False
        self._updated_at, self._blurred_since = at, math.inf
        self.scene = self._scene(at)

    def update(self, now: Frame, reader: CardSource) -> Scene | None:
        """None if the camera has moved too far to follow."""
        background, at = self.background, now.at
        if now.picture.shape[1::-1] != self._cells.size:
            return None
        moved = background.take(now.picture)
        # Some changes are too slow to show from one frame to the next.
        due = at - self._updated_at >= 2 * MOMENT or self._searcher.review_is_due(at)
        # Streams repeat frames, so a hand that seems to have stopped dead may be in mid-air.
        paused = at - self._updated_at < REPEATING and self._reaching.any()
        if not moved and (
            not (due or self._restless) or (paused and is_stirred(self._reaching, now.hands))
        ):
            return replace(self.scene, at=at)
        self._updated_at = at
        if bumps.bars_changed(background):
            return None
        if not background.follow_light(lambda: now.hands) or self._lens_is_hunting(at):
            return self._blind(at)
        background.measure_noise()
        shift = self._follow_camera(now.picture)
        if shift is None:
            return None
        background.follow_shadows(lambda: now.hands)
        scene = self._follow_cards(now, reader)
        return scene and replace(scene, shift=shift)

    def _follow_cards(self, now: Frame, reader: CardSource) -> Scene | None:
        background, known, at = self.background, self.known, now.at
        moving = background.moving
        background.moved_at[moving] = at
        now.sudden = self._is_sudden(bool(moving.any()))
        changed = background.changed()
        objects = background.objects(changed, at)
        self._mark_unread(objects, moving)
        for track in known.tops:
            was_hidden, track.hidden = track.hidden, is_stirred(track.seen.cells, objects)
            pictured = is_pictured(track.seen.card) and not track.seen.card.face_down
            if was_hidden and not track.hidden and pictured and not now.place(track).is_as_it_was():
                # One pip may be all that tells an ace from a white table, or from a two.
                track.hidden = bool((track.seen.cells & objects).any())
                self._searcher.doubt(at, track.seen.cells)
            if track.hidden:
                track.disturbed = at
                track.trail = track.trail if was_hidden else []

        if self._searcher.reviews_all(at):
            known.drop_phantoms()
        cards = self._searcher.search(reader, now, objects, known.tops)
        sightings = [Sighting(card, now.picture, self._cells) for card in cards]
        upheaval = bumps.is_upheaval(now, objects)
        if bumps.is_lost(now, known, sightings, upheaval):
            return None
        if upheaval and not moving.any() and any(card.sure for card in cards):
            # Cards can be read, so nothing covers the table: it just looks different now.
            outlines = [seen.outline for seen in sightings] + [top.outline for top in known.tops]
            table = ~self._cells.within(outlines, RIM) & ~widened(now.hands, 3)
            background.absorb(table)
            changed, objects = changed & ~table, objects & ~table
        update = Update(known, now, objects, self._waiting)
        busy, idle = update.run(sightings, changed)
        self._waiting, self._reaching = update.waiting, update.changes.arms & moving
        if update.doubted.any():
            self._searcher.doubt(at, update.doubted)
        self.scene = replace(self._scene(at), busy=busy, idle=idle, unread=update.unread)
        known.follow_hands(self.scene.active + update.unread, at)
        self._restless = bool(moving.any() or self._waiting or known.lifted)
        return self.scene

    def _lens_is_hunting(self, at: float) -> bool:
        if not focus.is_out_of_focus(self.background):
            self._blurred_since = math.inf
            return False
        self._blurred_since = min(self._blurred_since, at)
        return at < self._blurred_since + focus.LONGEST_HUNT

    def _is_sudden(self, moving: bool) -> bool:
        """The table is still, and its last change took a single frame."""
        if moving:
            self._frames_moving = self._frames_moving + 1 if self._moving else 1
        self._moving = moving
        return self._frames_moving == 1 and not moving

    def _mark_unread(self, objects: Mask, moving: Mask) -> None:
        crept = objects & ~widened(self._objects, 1)
        self._objects = objects
        self._searcher.unread |= widened(moving, 3) | crept
        for track in self._waiting:
            self._searcher.unread |= track.seen.cells

    def _follow_camera(self, picture: Picture) -> Point | None:
        """How far the picture's middle has moved, or None if that is too far to follow."""
        tracks = self.known.tops + self.known.buried
        matrix = bumps.camera_move(self.background, picture, [track.outline for track in tracks])
        if matrix is None:
            return 0.0, 0.0
        if shift := bumps.small_shift(matrix, self._cells.size):
            self.background.follow_camera(matrix)
            for track in tracks:
                card, look = track.seen.card, track.seen.look
                points = bumps.moved([card.centre, *card.corners], matrix, self._cells.size)
                centre, *corners = map(tuple, points.tolist())
                card = replace(card, centre=centre, corners=tuple(corners))
                track.seen = Sighting(card, picture, self._cells)
                track.seen.look = look
                if old := track.beneath:
                    outline = cv2.transform(old.outline[None], matrix)[0]
                    track.beneath = replace(old, outline=np.asarray(outline, np.float32))
        return shift

    def _blind(self, at: float) -> Scene:
        for track in self.known.tops:
            track.hidden, track.disturbed = True, at
        self._waiting, self._restless = [], True
        self.scene = replace(self._scene(at), busy=(WHOLE,))
        return self.scene

    def _scene(self, at: float) -> Scene:
        cards = [track.tracked() for track in self.known.tops]
        cards += [track.tracked(settled=False) for track in self._waiting]
        width, height = self._cells.size
        return Scene(at, tuple(sorted(cards, key=lambda card: card.id)), width / height)
