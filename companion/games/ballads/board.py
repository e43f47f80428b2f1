"""The tiles as the camera has them: which side of each is up, and since when."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from companion.games.ballads.pieces import COLOURS, CORNERS, SPOTS, Spot
from companion.games.ballads.square import Square, find_square
from vision.card import BACK, Card, Point
from vision.scene import Scene, Tracked

TILE_SIZES = (0.5, 1.5)
"""A tile's longest side over the usual one's. A card that lies on the board is longer."""
DRAGGED_SLACK = 2
"""Dragged corners that miss more tiles than this were set for a board that has since moved."""
MOVED = 0.005
"""Of the picture: the board is looked for again when any tile has moved about this far."""
UNREAD_S = 3.0
"""A tile that is out of sight for this long is unreadable, and not just under a passing hand."""
TOO_MANY_ALIKE = 6
"""So many unrecorded tiles of one colour are the backs of a set that the deck has not learnt."""
UNDER_A_HAND = 3
"""With this many tiles out of sight at once, something is resting on the board."""


@dataclass
class Seen:
    """One tile, lying with one side up."""

    colour: str | None
    """None if it is face down."""
    sure: bool
    card: Card
    id: int | None
    turned_at: float
    noticed_at: float
    fresh: bool
    """The camera saw it turned, and the record does not account for that yet."""
    told: bool = False
    """A person said what it shows, which stands until the tile is turned again."""
    lost_at: float | None = None


def colour_of(label: str) -> str | None:
    """A tile is still that colour if the reader takes it for the note."""
    colour = label.rpartition("-")[2]
    return colour if colour in COLOURS else None


class Board:
    def __init__(self) -> None:
        self.found: Square | None = None
        """Where the tiles themselves say that the square is."""
        self.square: Square | None = None
        """The one in use, which heeds the corners that the host has dragged."""
        self.tiles: dict[Spot, Seen] = {}
        self.ids: set[int] = set()
        """Those of the scene's cards that are tiles."""
        self.strange_back: Card | None = None
        """A face-down tile, if the reader is unsure of most: the deck does not know this back."""
        self._last: Square | None = None
        self._inputs: object = None
        self._layout: object = None
        self._scene = Scene(0.0)

    def see(self, scene: Scene, dragged: Mapping[Spot, Point], record: Mapping[Spot, str]) -> None:
        self._scene = scene
        if scene.shift != (0.0, 0.0):
            self.found = self.found and self.found.shifted(scene.shift)
            self.square = self.square and self.square.shifted(scene.shift)
        elif self._inputs == (scene.cards, dragged, record):
            return
        self._inputs = scene.cards, dragged, record
        things = [one for one in scene.cards if one.settled and _may_be_tile(one.card)]
        layout = [tuple(round(part / MOVED) for part in one.card.centre) for one in things]
        if layout != self._layout:
            self._layout = layout
            self._find(things, record)
        square = self._heeding(dragged, [one.card.centre for one in things])
        if not (square and self.square and square.agrees_with(self.square)):
            self.tiles = {}
        self.square = square
        self._read(_with_backs(_tiles_in(square, things), record) if square else {})

    def lose_sight(self) -> None:
        self._last = self.found or self._last
        self.found = self.square = self._inputs = self._layout = None
        self.tiles, self.ids = {}, set()

    def spend(self, before: float = math.inf) -> None:
        """Tiles that were turned before this time are no move."""
        for seen in self.tiles.values():
            seen.fresh &= seen.turned_at >= before

    def tell(self, spot: Spot, colour: str | None) -> Card | None:
        """A person has said what a tile shows. Gives the tile, if the deck can learn from it."""
        seen = self.tiles.get(spot)
        if seen is None:
            return None
        misread = colour != seen.colour or not seen.sure
        if seen.lost_at is not None:
            misread = self.is_lost(seen) and (colour is None) != (seen.colour is None)
            seen.id, seen.turned_at, seen.fresh, seen.lost_at = None, seen.lost_at, True, None
        seen.colour, seen.sure, seen.told = colour, True, True
        return seen.card if misread else None

    def is_lost(self, seen: Seen) -> bool:
        return seen.lost_at is not None and self._scene.at >= seen.lost_at + UNREAD_S

    def unread(self, spots: Iterable[Spot], since: float) -> list[Spot]:
        """Those that have been touched since then, and have shown nothing readable after."""
        lost = {s: t for s, t in self.tiles.items() if t.lost_at is not None and t.lost_at >= since}
        return [
            spot
            for spot in spots
            if spot in lost and self.is_lost(lost[spot])
            if len(lost) < UNDER_A_HAND or not self._scene.is_busy_at(lost[spot].card.centre)
        ]

    def _find(self, things: list[Tracked], record: Mapping[Spot, str]) -> None:
        """North is where it was, or else up the picture, unless the face-up tiles say otherwise."""
        aspect = self._scene.aspect
        square = find_square([one.card.centre for one in things], aspect)
        if square is None:
            return

        def agreement(turned: Square) -> int:
            tiles = _tiles_in(turned, things)
            return sum(colour_of(tiles[s].card.shows[0]) == record[s] for s in record if s in tiles)

        turns = square.turns(self.found or self._last or Square.usual(aspect), aspect)
        stayed = self.found and turns[0].agrees_with(self.found)
        self.found = turns[0] if stayed else max(turns, key=agreement)

    def _heeding(self, dragged: Mapping[Spot, Point], points: list[Point]) -> Square | None:
        found = self.found
        if not dragged or (found is None and len(dragged) < len(CORNERS)):
            return found
        usual = dict(zip(CORNERS, found.corners, strict=True)) if found else {}
        by_hand = Square(tuple({**usual, **dragged}[corner] for corner in CORNERS))
        if found and len(by_hand.spots(points)) < len(found.spots(points)) - DRAGGED_SLACK:
            return found.turns(by_hand, self._scene.aspect)[0]
        return by_hand

    def _read(self, tiles: Mapping[Spot, Tracked]) -> None:
        self.ids = {one.id for one in tiles.values()}
        backs = [one.card for one in tiles.values() if one.card.face_down and not one.hidden]
        unsure = [card for card in backs if not card.sure]
        strange = len(unsure) > max(len(backs) / 2, 1)
        self.strange_back = unsure[0] if strange and len(unsure) >= TOO_MANY_ALIKE else None
        for spot in SPOTS:
            tracked, old = tiles.get(spot), self.tiles.get(spot)
            if tracked and not tracked.hidden:
                self.tiles[spot] = self._updated(old, tracked, strange)
            elif old and old.lost_at is None and old.id is not None:
                old.lost_at = self._scene.at

    def _updated(self, old: Seen | None, tracked: Tracked, strange_backs: bool) -> Seen:
        card, at = tracked.card, self._scene.at
        if old and old.told and old.id == tracked.id:
            old.card, old.lost_at = card, None
            return old
        colour = colour_of(card.shows[0])
        sure = card.sure or (card.face_down and strange_backs)
        if old and (old.colour is None) == (colour is None):
            return Seen(colour, sure, card, tracked.id, old.turned_at, old.noticed_at, old.fresh)
        # All backs look alike, so the tracker may give one the id and the age of another.
        turned_at = max(tracked.since, old.lost_at or at) if old else tracked.since
        return Seen(colour, sure, card, tracked.id, turned_at, at, fresh=old is not None)


def _may_be_tile(card: Card) -> bool:
    return card.face_down or colour_of(card.shows[0]) is not None


def _tiles_in(square: Square, things: list[Tracked]) -> dict[Spot, Tracked]:
    """The thing of a tile's size in each place."""
    placed = square.spots([one.card.centre for one in things])
    if not placed:
        return {}
    corners = [c for one in things for c in one.card.corners or [one.card.centre] * 4]
    outlines = square.cells(corners).reshape(-1, 4, 2)
    sizes = np.linalg.norm(outlines - np.roll(outlines, 1, axis=1), axis=2).max(axis=1).tolist()
    usual = median(sizes[index] for index in placed.values())
    least, most = (usual * ratio for ratio in TILE_SIZES)
    tiles = [one for one, size in zip(things, sizes, strict=True) if least <= size <= most]
    return {s: tiles[i] for s, i in square.spots([one.card.centre for one in tiles]).items()}


def _with_backs(tiles: dict[Spot, Tracked], record: Mapping[Spot, str]) -> dict[Spot, Tracked]:
    """A coloured back can pass for a face, but there are only four faces of a colour."""
    read = {spot: colour_of(one.card.shows[0]) for spot, one in tiles.items()}
    new = {spot: colour for spot, colour in read.items() if colour != record.get(spot)}
    counts = Counter(colour for colour in new.values() if colour)
    return tiles | {
        spot: replace(tiles[spot], card=replace(tiles[spot].card, shows=(BACK,), sure=False))
        for spot, colour in new.items()
        if colour and counts[colour] >= TOO_MANY_ALIKE
    }
