"""Hands that play on a drawn table.

A gesture is a generator that changes the table and yields once a frame:

    def a_round(table):
        card = yield from lay(table, art, (0.5, 0.8), 0.1)
        yield from wait(20)
        yield from sweep(table, [card])

    for _ in a_round(table):
        show(table.frame())

At `speed` 1 a gesture takes about 15 frames, which is brisk play at 20 frames a second. `side`
is the hand's angle: 0 reaches in from the bottom, 90 from the left, 180 from the top and 270 from
the right. By default it comes from the side that the place is nearest to.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager

from companion.demo.pieces import SKIN_TONES, Hand, Piece
from companion.demo.table import DrawnTable
from vision.card import Picture, Point

Gesture = Generator[None, None, None]

_REACH = 6  # Frames to reach in, or to withdraw.
_ACT = 4  # Frames to turn or push a piece.
_OUT_OF_VIEW = 0.14  # Table widths beyond its edge at which hands start.


def wait(frames: int) -> Gesture:
    for _ in range(frames):
        yield


def together(*gestures: Iterator[None], stagger: int = 0) -> Gesture:
    """Run gestures at once, each starting `stagger` frames after the one before."""
    running = [_after(index * stagger, gesture) for index, gesture in enumerate(gestures)]
    while running := [gesture for gesture in running if next(gesture, True) is None]:
        yield


def lay(
    table: DrawnTable,
    art: Picture,
    centre: Point,
    width: float,
    angle: float = 0.0,
    *,
    underside: Picture | None = None,
    side: float | None = None,
    speed: float = 1.0,
) -> Generator[None, None, Piece]:
    """Bring a new piece in from out of view, put it down, and return it."""
    with _hand(table, centre, side) as hand:
        home = hand.tip
        piece = table.put(art, home, width, angle + 20, underside)
        piece.lift = 1.0
        for share in _steps(_REACH, speed):
            table.move(piece, _between(home, centre, share), angle + 20 * (1 - share))
            piece.lift = 1 - share**3
            hand.tip = _grip(table, piece, hand)
            yield
        yield from wait(round(1 / speed))
        yield from _reach(hand, home, speed)
    return piece


def turn_over(
    table: DrawnTable,
    piece: Piece,
    art: Picture | None = None,
    *,
    to: Point | None = None,
    angle: float | None = None,
    side: float | None = None,
    speed: float = 1.0,
) -> Gesture:
    """Turn a piece to show `art` or its underside, where it lies or onto the place `to`."""
    start, start_angle = piece.centre, piece.angle
    turn = 0.0 if angle is None else angle - start_angle
    with _hand(table, start, side) as hand:
        home = hand.tip
        yield from _reach(hand, _grip(table, piece, hand), speed)
        turned = False
        for share in _steps(_ACT, speed):
            if share >= 0.5 and not turned:
                table.turn_over(piece, art)
                turned = True
            table.move(piece, _between(start, to or start, share), start_angle + turn * share)
            piece.lift = 1 - abs(2 * share - 1)
            piece.roll = 90 * piece.lift
            hand.tip = _grip(table, piece, hand)
            yield
        yield from _reach(hand, home, speed)


def slide(
    table: DrawnTable,
    piece: Piece,
    to: Point,
    angle: float | None = None,
    *,
    side: float | None = None,
    speed: float = 1.0,
) -> Gesture:
    """Move a piece to another place, the same side up. It ends on top of whatever is there."""
    start, start_angle = piece.centre, piece.angle
    turn = 0.0 if angle is None else angle - start_angle
    with _hand(table, start, side) as hand:
        yield from _reach(hand, _grip(table, piece, hand), speed)
        for share in _steps(_ACT + 12 * math.dist(start, to), speed):
            table.move(piece, _between(start, to, share), start_angle + turn * share)
            hand.tip = _grip(table, piece, hand)
            yield
        yield from _reach(hand, _outside(table, to, hand.angle), speed)


def nudge(
    table: DrawnTable, piece: Piece, *, side: float | None = None, speed: float = 1.0
) -> Gesture:
    """Push a piece by up to a fifth of its width, and turn it a little."""
    across, down = table.rng.uniform(-0.14, 0.14, 2) * piece.width
    to = (piece.centre[0] + across, piece.centre[1] + down * _aspect(table))
    yield from slide(
        table, piece, to, piece.angle + table.rng.uniform(-8, 8), side=side, speed=speed
    )


def square_up(
    table: DrawnTable, pile: Sequence[Piece], *, side: float | None = None, speed: float = 1.0
) -> Gesture:
    """Push an untidy pile together under one hand, in line with its bottom piece."""
    bottom, moves = pile[0], []
    errors = table.rng.normal(0, 1, (len(pile), 3)) * (0.01 * bottom.width, 0.02 * bottom.width, 1)
    for piece, (across, down, askew) in zip(pile, errors.tolist(), strict=True):
        to = bottom.centre[0] + across, bottom.centre[1] + down
        turn = (bottom.angle - piece.angle + 90) % 180 - 90 + askew
        moves.append((piece, piece.centre, piece.angle, to, turn))
    with _hand(table, pile[-1].centre, side) as hand:
        home = hand.tip
        yield from _reach(hand, _grip(table, pile[-1], hand), speed)
        for share in _steps(2 * _ACT, speed):
            for piece, start, angle, to, turn in moves:
                piece.centre, piece.angle = _between(start, to, share), angle + turn * share
            hand.tip = _grip(table, pile[-1], hand)
            yield
        yield from _reach(hand, home, speed)


def sweep(
    table: DrawnTable, pieces: Sequence[Piece], *, side: float | None = None, speed: float = 1.0
) -> Gesture:
    """Gather pieces one after another under one hand, and take them off the table."""
    if not pieces:
        return
    held: list[Piece] = []
    with _hand(table, pieces[0].centre, side) as hand:
        for piece in list(pieces):
            grip = _grip(table, piece, hand)
            far = math.dist(hand.tip, grip)
            if far > piece.width / 2:
                yield from _reach(hand, grip, speed, held, frames=2 + 8 * far)
            table.move(piece, piece.centre)
            held.append(piece)
        yield from _reach(hand, _outside(table, hand.tip, hand.angle), speed, held)
        table.remove(*held)


def hover(
    table: DrawnTable, over: Point, frames: int, *, side: float | None = None, speed: float = 1.0
) -> Gesture:
    """Rest the palm over a place for `frames` frames, touching nothing."""
    with _hand(table, over, side) as hand:
        home = hand.tip
        yield from _reach(hand, _towards_player(table, over, hand.angle, -table.hand_width), speed)
        yield from wait(frames)
        yield from _reach(hand, home, speed)


def rest(table: DrawnTable, tip: Point, frames: int, *, side: float | None = None) -> Gesture:
    """Lay a forearm on the table. Every second or two, it shifts by a finger's width."""
    with _hand(table, tip, side) as hand:
        home = hand.tip
        yield from _reach(hand, tip, 0.5)
        for _ in range(frames):
            if table.rng.random() < 1 / 30:
                x, y = table.rng.normal(tip, table.hand_width / 10).tolist()
                yield from _reach(hand, (x, y), 1)
            yield
        yield from _reach(hand, home, 0.5)


def hold(
    table: DrawnTable, art: Picture, centre: Point, width: float, frames: int, *, side: float
) -> Gesture:
    """Bring a piece into view by its near edge, hold it there, and take it away again."""
    with _hand(table, centre, side) as hand:
        home = hand.tip
        piece = table.put(art, _towards_player(table, home, hand.angle, -0.4 * width), width, side)
        piece.lift = 0.5
        yield from _reach(hand, _towards_player(table, centre, hand.angle, 0.4 * width), 1, [piece])
        yield from wait(frames)
        yield from _reach(hand, home, 1, [piece])
        table.remove(piece)


def _after(frames: int, gesture: Iterator[None]) -> Gesture:
    yield from wait(frames)
    yield from gesture


@contextmanager
def _hand(table: DrawnTable, place: Point, side: float | None) -> Iterator[Hand]:
    """A hand out of view, ready to reach for `place`. Each side has its own skin tone."""
    if side is None:
        side = math.degrees(math.atan2(0.5 - place[0], place[1] - 0.5))
    tone = round(side % 360 / 60) % len(SKIN_TONES)
    angle = side + table.rng.uniform(-12, 12)
    hand = Hand(_outside(table, place, angle), angle, tone)
    table.hands.append(hand)
    try:
        yield hand
    finally:
        if hand in table.hands:
            table.hands.remove(hand)


def _reach(
    hand: Hand, to: Point, speed: float, held: Sequence[Piece] = (), frames: float = _REACH
) -> Gesture:
    start = hand.tip
    for share in _steps(frames, speed):
        x, y = _between(start, to, share)
        for piece in held:
            piece.centre = (piece.centre[0] + x - hand.tip[0], piece.centre[1] + y - hand.tip[1])
        hand.tip = (x, y)
        yield


def _steps(frames: float, speed: float) -> list[float]:
    """How far along a movement is in each frame: slow, quick, then slow."""
    count = max(1, round(frames / speed))
    return [0.5 - 0.5 * math.cos(math.pi * (step + 1) / count) for step in range(count)]


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] * (1 - share) + end[0] * share, start[1] * (1 - share) + end[1] * share


def _aspect(table: DrawnTable) -> float:
    return table.size[0] / table.size[1]


def _towards_player(table: DrawnTable, place: Point, angle: float, distance: float) -> Point:
    across, down = -math.sin(math.radians(angle)), math.cos(math.radians(angle))
    return place[0] + across * distance, place[1] + down * distance * _aspect(table)


def _grip(table: DrawnTable, piece: Piece, hand: Hand) -> Point:
    return _towards_player(table, piece.centre, hand.angle, 0.05 * piece.width)


def _outside(table: DrawnTable, place: Point, angle: float) -> Point:
    """Where a hand that withdraws from `place` has left the picture."""
    while all(0 <= fraction <= 1 for fraction in table.locate(place)):
        place = _towards_player(table, place, angle, 0.02)
    return _towards_player(table, place, angle, _OUT_OF_VIEW)
