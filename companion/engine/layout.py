"""Finds a game's grid of piles or tiles, keeps up with it as it drifts, and learns its back."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import median
from typing import Any

from companion.engine.grid import fit_grid, places_at, through, turns
from companion.engine.seating import length_of, spot_of, width_of
from vision.card import BACK, Card, Point
from vision.scene import Scene, Tracked

DRIFT = 0.25
"""The share of the way that a place moves towards its pile whenever the table changes."""
SIZES = (0.5, 1.5)
"""A tile's longest side over the usual one's. A card that lies on the tiles is longer."""
A_PAIR = 2
"""So many faces alike may have been turned before the record has them."""
DRAGGED_SLACK = 2
"""Dragged corners that miss more cards than this were set for a grid that has since moved."""


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Piles or tiles in rows and columns, as a game declares them. Functions take its state."""

    cells: Mapping[Any, complex]
    """Each place's column + row × j, counted from the middle."""
    markers: Mapping[str, tuple[str, Any]]
    """What the host can drag, by name: its label and place. Every place, or the four corners."""
    pitch: float
    """In picture heights: how far apart the markers wait until the grid is found."""
    unseen: int
    """How many places of a full grid the camera may miss."""
    face_up: Callable[[Any], Mapping[Any, str]]
    """What the record says that places show."""
    holding: Callable[[Any], Collection[Any]] | None = None
    """The places that are not used up, if any can be. Such a grid is mostly face down."""
    label_of: Callable[[Card], str | None] = lambda card: card.shows[0]
    """What a face would be in `face_up`. None if it is nothing that lies in the grid."""
    most_alike: float = math.inf
    """More unrecorded faces alike than this are a back that the deck has not learnt."""


class Layout:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.found: dict[Any, complex] | None = None
        """Where the cards themselves say that the places are."""
        self.places: dict[Any, complex] | None = None
        """Those in use, which heed what the host has dragged."""
        self.placed: dict[int, Any] = {}
        """The place of each card of the latest scene that has one, by id."""
        self.strange_back: Card | None = None
        """A back that the deck does not know yet."""
        self._strange: set[int] = set()
        self._former: dict[Any, complex] | None = None
        self._inputs: object = None
        self._searched: object = None
        self._seen_whole = False
        self._aspect = 16 / 9

    def spots(self) -> dict[Any, complex]:
        """Where the places are, or else where they usually are."""
        middle, pitch = complex(self._aspect / 2, 0.5), self.grid.pitch
        return self.found or {p: middle + pitch * cell for p, cell in self.grid.cells.items()}

    def forget(self) -> None:
        """The camera has gone or moved, so the places must be checked."""
        self._former = self.found or self._former
        self.found = self.places = self._inputs = self._searched = None

    def follow(self, scene: Scene, state: Any, dragged: Mapping[str, Point]) -> bool:
        """Take in a scene. True if the places have just been found, or are somewhere else."""
        self._aspect = scene.aspect
        if self.found and (shift := spot_of(scene.shift, scene.aspect)):
            self.found = {place: spot + shift for place, spot in self.found.items()}
        if self._inputs == (inputs := (scene.cards, state, dragged)):
            return False
        self._inputs, grid, old = inputs, self.grid, self.places
        things = [one for one in scene.cards if one.card.face_down or grid.label_of(one.card)]
        holding = list(grid.holding(state) if grid.holding else grid.cells)
        if self.found:
            self.placed = self._placing(things, self.found)
            for one in things:
                if (place := self.placed.get(one.id)) and one.settled and one.card.face_down:
                    self.found[place] += DRIFT * (self._spot(one) - self.found[place])
        found = self.found
        if not found or self._is_in_doubt(holding, scene.still):
            self._find(things, holding, grid.face_up(state))
        self.places = self._heeding(dragged, things, holding)
        if not found or self.places != found:
            self.placed = self._placing(things, self.places) if self.places else {}
        self._seen_whole |= len(set(self.placed.values())) == len(grid.cells)
        self._note_back(things, grid.face_up(state))
        if not (old and self.places):
            return bool(self.places)
        first, *others = old.values()
        pitch = min(abs(first - spot) for spot in others)
        return max(abs(old[place] - self.places[place]) for place in old) > pitch / 2

    def with_backs(self, scene: Scene) -> Scene:
        """Until the deck has learnt a strange back, what it takes for that is shown face down."""
        if not self._strange:
            return scene
        cards = (
            replace(one, card=replace(one.card, shows=(BACK,), sure=True))
            if one.id in self._strange
            else one
            for one in scene.cards
        )
        return replace(scene, cards=tuple(cards))

    def _placing(self, things: Sequence[Tracked], places: Mapping[Any, complex]) -> dict[int, Any]:
        sizes = [_size(one.card.corners, self._aspect) for one in things]
        at = places_at([self._spot(one) for one in things], [width for width, _ in sizes], places)
        placed = [(o, p, length) for o, p, (_, length) in zip(things, at, sizes, strict=True) if p]
        usual = median([length for _, _, length in placed] or [1])
        return {one.id: p for one, p, length in placed if SIZES[0] <= length / usual <= SIZES[1]}

    def _is_in_doubt(self, holding: Collection[Any], still: bool) -> bool:
        """Only a whole grid is plain enough to overrule places that are known."""
        missing = len(self.grid.cells) - len(set(self.placed.values()))
        slid = missing >= math.sqrt(len(self.grid.cells))
        whole = len(holding) == len(self.grid.cells)
        return whole and (slid or (still and missing > 0 and not self._seen_whole))

    def _find(self, things: list[Tracked], holding: list[Any], record: Mapping[Any, str]) -> None:
        clear = [one for one in things if one.settled and not one.hidden]
        present = len(set(self._placing(things, self.found).values())) if self.found else 0
        key = holding, [tuple(round(part, 2) for part in one.card.centre) for one in clear]
        if key == self._searched or len(clear) <= present:
            return
        self._searched, former = key, self.found or self._former
        if former and set(self._placing(clear, former).values()) == set(holding):
            found: dict[Any, complex] | None = former
        else:
            found = self._fit(clear, holding, len(record))
        if found and len(set(self._placing(clear, found).values())) > present:
            whole = self.grid.holding is None
            self.found = self._northwards(found, former, clear, record) if whole else found
            self._seen_whole = False

    def _fit(self, things: list[Tracked], holding: list[Any], up: int) -> dict[Any, complex] | None:
        grid, width = self.grid, median(width_of(one.card, self._aspect) for one in things)
        fewest = len(holding) - (grid.unseen if len(holding) == len(grid.cells) else 0)
        spots = [self._spot(one) for one in things]
        if not grid.holding:
            return fit_grid(spots, width, grid.cells, holding, fewest)
        faces = {self._spot(one) for one in things if one.card.sure and not one.card.face_down}
        # A turn may have begun that the record lacks, but a square of faces is something else.
        most_faces = min(up + 2, max(up, len(holding) // 2))
        return fit_grid(spots, width, grid.cells, holding, fewest, faces, most_faces)

    def _northwards(
        self,
        found: dict[Any, complex],
        former: Mapping[Any, complex] | None,
        things: list[Tracked],
        record: Mapping[Any, str],
    ) -> dict[Any, complex]:
        """North is where it was, or else up the picture, unless the faces say otherwise."""
        ways = self._ways(found, former or self.spots())

        def agreement(places: Mapping[Any, complex]) -> int:
            placed = self._placing(things, places)
            shown = ((placed.get(one.id), self.grid.label_of(one.card)) for one in things)
            return sum(place in record and record[place] == label for place, label in shown)

        return max(ways, key=agreement) if record else ways[0]

    def _ways(
        self, places: Mapping[Any, complex], towards: Mapping[Any, complex]
    ) -> list[dict[Any, complex]]:
        """Every way to name the places, those most like `towards` first."""

        def apart(way: Mapping[Any, complex]) -> float:
            return sum(abs(way[place] - towards[place]) ** 2 for place in way)

        return sorted(turns(places, self.grid.cells), key=apart)

    def _heeding(
        self, dragged: Mapping[str, Point], things: list[Tracked], holding: list[Any]
    ) -> dict[Any, complex] | None:
        grid, found = self.grid, self.found
        markers = {name: place for name, (_, place) in grid.markers.items()}
        moved = {p: spot_of(dragged[n], self._aspect) for n, p in markers.items() if n in dragged}
        unplaced = [place for place in markers.values() if place in holding and place not in moved]
        if not moved or (found is None and unplaced):
            return found and dict(found)
        if len(markers) == len(grid.cells):
            return self.spots() | moved
        by_hand = through({p: self.spots()[p] for p in markers.values()} | moved, grid.cells)
        if found is None:
            return by_hand
        by_cards, by_host = (set(self._placing(things, p).values()) for p in (found, by_hand))
        outdated = len(by_host) < len(by_cards) - DRAGGED_SLACK
        return self._ways(found, by_hand)[0] if outdated else by_hand

    def _note_back(self, things: list[Tracked], record: Mapping[Any, str]) -> None:
        """Most places that the record has face down read as nothing sure, or as one face."""
        down = [one for one in things if self.placed.get(one.id) not in (None, *record)]
        counts = Counter(one.card.shows for one in down if not one.card.face_down)
        alike = {shows for shows, count in counts.items() if count > self.grid.most_alike}
        odd = [one for one in down if not one.card.sure or one.card.shows in alike]
        if any(one.card.sure and one.card.face_down for one in down) and not alike:
            self.strange_back = None
        elif self.strange_back is None and len(odd) > max(len(down) / 2, 2):
            clear = [one.card for one in odd if one.settled and not one.hidden]
            self.strange_back = max(clear, key=lambda card: card.face_down, default=None)
        self._strange = {
            one.id
            for one in things
            if one.card.shows in alike or (not one.card.sure and self._may_be_the_back(one, counts))
        }

    def _may_be_the_back(self, one: Tracked, counts: Counter[tuple[str, ...]]) -> bool:
        """A doubtful face that the face-down places do not share is a face, to be asked about."""
        back, shows = self.strange_back, one.card.shows
        like = back is not None and (shows in (back.shows, (BACK,)) or counts[shows] > A_PAIR)
        return like or one.id in self._strange

    def _spot(self, one: Tracked) -> complex:
        return spot_of(one.card.centre, self._aspect)


@lru_cache(maxsize=256)
def _size(corners: tuple[Point, ...], aspect: float) -> tuple[float, float]:
    """A card's width and its longest side."""
    card = Card((), (0.0, 0.0), False, corners)
    return width_of(card, aspect), length_of(card, aspect)
