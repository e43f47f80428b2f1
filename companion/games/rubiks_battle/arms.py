"""Whose arm did what, from where the moving parts of the picture came in and went out."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from companion.engine.cards import FRAMES_KEPT
from companion.engine.moments import Flip
from companion.engine.seating import distance
from companion.engine.table import KnownTable
from companion.games.rubiks_battle.rules import Battle
from vision.card import Point, Region

TOGETHER_S = 1.0
"""Cards laid within this time of each other belong to one flip."""
EDGE = 0.02
"""A region this near the picture's edge reaches it."""
NEARER = 0.08
"""In picture heights: how much nearer an arm must be to one player than to any other."""

Frame = tuple[float, tuple[Region, ...]]


def seat_places(table: KnownTable[Battle]) -> dict[int, Point]:
    places = table.places()
    return {seat: places[f"seat-{seat}"].point for seat in table.match.state.seats}


class Arms:
    def __init__(self, table: KnownTable[Battle]) -> None:
        self._table = table
        self._frames: deque[Frame] = deque(maxlen=FRAMES_KEPT)

    def see(self) -> None:
        cards, scene = self._table.cards, self._table.scene
        if cards.just_missed(0):
            self._frames.clear()
        self._frames.append((cards.at, scene.active if scene else ()))

    def threw(self, seat: int, flip: Flip) -> bool:
        """Whether an arm reached over this seat's place during the flip, and has left again."""
        place = seat_places(self._table)[seat] * 2
        over = [at for at, busy in self._frames if any(_touch(box, place) for box in busy)]
        during = any(flip.first - TOGETHER_S <= at <= flip.last + TOGETHER_S for at in over)
        return during and over[-1] < self._table.cards.at

    def sweeper(self, flip: Flip) -> int | None:
        """None unless one player's arm, and no other, was at the cards as they went."""
        frames, table = list(self._frames), self._table
        ends: list[set[int]] = []
        for one in flip.cards.values():
            last = one.moved_from or one
            start = next((n for n, (at, _) in enumerate(frames) if at > last.seen_at), 0)
            over = [box for box in frames[start][1] if _touch(box, last.card.centre * 2)]
            for way in (frames[start - 1 :: -1], frames[start + 1 :]) if start and over else ():
                ends += [self._near(box) for box in _ends(over, way)] or [set()]
        seats = set.intersection(*ends) if ends else set()
        # Cards that were pushed across to somebody else are not the pusher's.
        left = filter(table.cards.in_view, flip.cards.values())
        holders = {table.seat_at(one.card.centre) for one in left}
        return seats.pop() if len(seats) == 1 and holders <= seats else None

    def _near(self, box: Region) -> set[int]:
        """Whose the arm may be that comes in or goes out here."""
        aspect, middle = self._table.cards.aspect, ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
        places = seat_places(self._table)
        away = sorted((distance(middle, at, aspect), seat) for seat, at in places.items())
        return {seat for far, seat in away if far < away[0][0] + NEARER}


def _ends(boxes: list[Region], frames: Iterable[Frame]) -> Iterator[Region]:
    """Follow the moving regions from frame to frame, to where they leave the picture."""
    for _, busy in (*frames, (0.0, ())):
        lost = (box for box in boxes if not any(_touch(box, other) for other in busy))
        yield from (box for box in lost if min(box) <= EDGE or max(box) >= 1 - EDGE)
        if not (boxes := [other for other in busy if any(_touch(box, other) for box in boxes)]):
            return


def _touch(one: Sequence[float], other: Sequence[float]) -> bool:
    return all(one[n] <= other[n + 2] and other[n] <= one[n + 2] for n in (0, 1))
