"""What restless players do on a drawn table, none of which is a move."""

import cmath
import math
from collections.abc import Callable, Iterator
from random import Random

from companion.demo import DrawnTable, Piece, gestures
from companion.demo.brush import Brush
from companion.demo.stage import FRAMES_A_SECOND, Frames
from companion.engine.seating import distance
from companion.testing.battle_trials import CARD_WIDTH
from companion.testing.designs import any_ink
from companion.testing.page_pictures import PHONE_WIDTH, TABLET_WIDTH, phones, tablet
from vision.card import Picture, Point

Habit = Callable[[DrawnTable, Random], Iterator[Frames]]
"""Gives, for each step of a script, the frames that come before its next step."""


def hesitating(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """One gesture in three stops midway, for 0.3 to 1.5 s."""
    while True:
        stops = table.hands and rng.random() < 1 / 35
        yield gestures.wait(_frames(rng, 0.3, 1.5) if stops else 0)


def pointing(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """Every five seconds or so, another hand rests over the table while play goes on."""
    while True:
        over, side = (rng.uniform(0.25, 0.75), rng.uniform(0.2, 0.8)), rng.uniform(0, 360)
        hover = gestures.hover(table, over, _frames(rng, 0.2, 2), side=side)
        for _ in gestures.together(hover, gestures.wait(_frames(rng, 2, 8))):
            yield gestures.wait(0)


def resting(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """A forearm lies on each side of the table for 3 to 30 s at a time, and fidgets."""

    def arm(x: float, side: float) -> Frames:
        while True:
            tip = x + rng.uniform(-0.04, 0.04), rng.uniform(0.25, 0.75)
            yield from gestures.rest(table, tip, _frames(rng, 3, 30), side=side)
            yield from gestures.wait(_frames(rng, 1, 8))

    for _ in gestures.together(arm(0.15, 90), arm(0.85, 270)):
        yield gestures.wait(0)


def fiddling(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """Now and then, while no hand is in view, somebody pushes a top card a little."""
    while True:
        idle = not table.hands and rng.random() < 1 / 20
        tops = _tops(table) if idle else []
        yield gestures.nudge(table, rng.choice(tops)) if tops else gestures.wait(0)


def tidying(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """Or squares up a pile."""
    while True:
        idle = not table.hands and rng.random() < 1 / 20
        piles = [_pile(table, top, 0.8) for top in _tops(table)] if idle else []
        piles = [pile for pile in piles if len(pile) > 1]
        yield gestures.square_up(table, rng.choice(piles)) if piles else gestures.wait(0)


def jostling(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """A card that is put down or lifted drags the one beneath by about 3% of its width."""
    aspect, aloft = table.size[0] / table.size[1], set[Piece]()
    while True:
        before, aloft = aloft, {one for one in table.pieces if one.lift}
        for piece in [one for one in table.pieces if one in before ^ aloft]:
            pile = [one for one in _pile(table, piece, 0.8) if one is not piece and not one.lift]
            for under in pile[-1:]:
                (x, y), slip = under.centre, 0.03 * under.width
                under.centre = rng.gauss(x, slip), rng.gauss(y, slip * aspect)
                under.angle += rng.gauss(0, 2)
        yield gestures.wait(0)


def holding(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """Every six seconds or so, a card like one that has been seen is held in view for a while."""
    seen: dict[Piece, Picture] = {}

    def hand() -> Frames:
        while True:
            yield from gestures.wait(_frames(rng, 2, 6))
            if seen:
                (piece, art), side = rng.choice([*seen.items()]), rng.uniform(0, 360)
                across, down = -math.sin(math.radians(side)), math.cos(math.radians(side))
                where, frames = (0.5 + 0.3 * across, 0.5 + 0.36 * down), _frames(rng, 0.4, 2.5)
                yield from gestures.hold(table, art, where, piece.width, frames, side=side)

    for _ in hand():
        seen |= {one: one.art for one in table.pieces}
        yield gestures.wait(0)


def glancing(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """Two phones and a tablet lie in view with the page on, and the phones' screens change."""
    *spots, last = rng.sample([(x, y) for x in (0.12, 0.88) for y in (0.25, 0.72)], 3)
    table.put(tablet(), last, TABLET_WIDTH * CARD_WIDTH, rng.uniform(70, 110))
    width = PHONE_WIDTH * CARD_WIDTH
    lying = [table.put(phones()[0], spot, width, rng.uniform(0, 360)) for spot in spots]

    def changes() -> Iterator[Frames]:
        while True:
            if rng.random() < 1 / 30:
                rng.choice(lying).art = rng.choice(phones())
            yield gestures.wait(0)

    return changes()


def snacking(table: DrawnTable, rng: Random) -> Iterator[Frames]:
    """A packet is put down close to a card, and taken away again 2 to 8 s later."""
    aspect = table.size[0] / table.size[1]

    def beside(card: Piece) -> Point:
        away = cmath.rect(rng.uniform(1.3, 1.7) * card.width, rng.uniform(0, math.tau))
        return card.centre[0] + away.real, card.centre[1] + away.imag * aspect

    def is_free(place: Point) -> bool:
        gaps = (distance(place, one.centre, aspect) / one.width / aspect for one in table.pieces)
        return min(gaps) > 1.25 and all(0.1 < part < 0.9 for part in place)

    def hand() -> Frames:
        while True:
            yield from gestures.wait(_frames(rng, 1, 3))
            if places := [*filter(is_free, map(beside, table.pieces))]:
                width, angle = rng.uniform(0.6, 0.9) * table.pieces[-1].width, rng.uniform(0, 180)
                packet = yield from gestures.lay(
                    table, _packet(rng), rng.choice(places), width, angle
                )
                yield from gestures.wait(_frames(rng, 2, 8))
                yield from gestures.sweep(table, [packet])

    for _ in hand():
        yield gestures.wait(0)


def _packet(rng: Random) -> Picture:
    brush = Brush((50, rng.uniform(30, 70)), 100, any_ink(rng))
    brush.oval((0, 0), (44, 22), any_ink(rng))
    brush.text((0, 0), rng.choice(["MINTS", "NUTS", "TOFFEE"]), 11, any_ink(rng))
    return brush.picture()


_ALL = hesitating, pointing, resting, fiddling, tidying, jostling, holding, glancing, snacking
HABITS: dict[str, Habit] = {each.__name__: each for each in _ALL}


def _frames(rng: Random, least_s: float, most_s: float) -> int:
    return round(FRAMES_A_SECOND * rng.uniform(least_s, most_s))


def _tops(table: DrawnTable) -> list[Piece]:
    return [one for one in table.pieces if _pile(table, one, 1)[-1] is one]


def _pile(table: DrawnTable, piece: Piece, widths: float) -> list[Piece]:
    aspect = table.size[0] / table.size[1]
    reach = widths * piece.width * aspect
    return [one for one in table.pieces if distance(piece.centre, one.centre, aspect) <= reach]
