"""A drawn set of Rookie cards, and the hands that move them for the demo."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypedDict

from companion.drawing import DrawnTable, Piece, gestures
from companion.frame.seating import even_seats
from companion.frame.stage import Frames
from companion.games.rookie import art
from companion.games.rookie.cards import DISCARD_PILES, KINDS, PILES
from companion.games.rookie.layout import cell, spot_of
from companion.games.rookie.rules import Rookie
from vision.card import Picture, Point

CARD_WIDTH = 0.066
"""Of the table's width."""
PITCH = 1.24
"""In card widths, from one pile to the next."""
DISCARDS_AT = 0.86
"""How far from the middle towards its seat a row of discard piles lies."""
SIDEWAYS = 0.25
"""How much farther it lies at the sides, where the picture has room."""
UNTIDY = 0.04, 4.0
"""How far a card may lie from the middle of its pile: in card widths, and in degrees."""
ART_PIXELS = 200


class Manner(TypedDict):
    side: float
    speed: float


class Props:
    """`speed` 1 is brisk play. `side` is the seat whose hand does the moving."""

    def __init__(
        self, table: DrawnTable, rng: Random, state: Rookie, speed: float, back: Picture | None
    ) -> None:
        self.table, self.rng, self.speed = table, rng, speed
        self.side = state.player
        self._aspect = table.size[0] / table.size[1]
        self._seats = even_seats(len(state.players), self._aspect)
        self._faces = {kind: art.face((kind,), ART_PIXELS) for kind in KINDS}
        self._kinds: dict[Piece, str] = {}
        self.piles: dict[int, list[Piece]] = {pile: [] for pile in PILES}
        self.discards: dict[int, list[Piece]] = {seat: [] for seat in state.seats}
        self.back = art.back(ART_PIXELS) if back is None else back
        deck = [kind for kind, count in state.left.items() for _ in range(count)]
        rng.shuffle(deck)
        for number, kind in enumerate(deck):
            pile = number % len(PILES) + 1
            centre, angle = self._on_pile(pile)
            piece = table.put(self.back, centre, CARD_WIDTH, angle, self._faces[kind])
            self.piles[pile].append(piece)
            self._kinds[piece] = kind

    def top(self, pile: int) -> str:
        return self._kinds[self.piles[pile][-1]]

    def turn_up(self, pile: int, to: int | None) -> Frames:
        piece = self.piles[pile].pop()
        self.piles[to or pile].append(piece)
        return self._turn(piece, to or pile)

    def turn_down(self, piles: Iterable[int]) -> Frames:
        return self.in_turn(self._turn(self.piles[pile][-1], pile) for pile in piles)

    def win(self, piles: Iterable[int]) -> list[Piece]:
        return [self.piles[pile].pop() for pile in piles]

    def lay(self, pair: Sequence[Piece], on: Sequence[Sequence[int]]) -> Frames:
        slides = []
        for piece, (seat, pile) in zip(pair, on, strict=True):
            self.discards[seat].append(piece)
            centre, angle = self._on_discards(seat, pile)
            slides.append(gestures.slide(self.table, piece, centre, angle, **self._hand()))
        return self.in_turn(slides)

    def spread(self, seat: int, tops: dict[int, str]) -> Frames:
        def lay(pile: int) -> Frames:
            centre, angle = self._on_discards(seat, pile)
            face = self._faces[tops[pile]]
            laying = gestures.lay(self.table, face, centre, CARD_WIDTH, angle, **self._hand())
            self.discards[seat].append((yield from laying))

        return self.in_turn(map(lay, tops))

    def take_discards(self, seat: int) -> Frames:
        pieces, self.discards[seat] = self.discards[seat], []
        return self.take(sorted(pieces, key=lambda piece: piece.centre))

    def take(self, pieces: Sequence[Piece]) -> Frames:
        return gestures.sweep(self.table, pieces, **self._hand())

    def in_turn(self, moves: Iterable[Frames]) -> Frames:
        """One hand sets out as the other finishes."""
        return gestures.together(*moves, stagger=max(1, round(6 / self.speed)))

    def _turn(self, piece: Piece, place: int) -> Frames:
        centre, angle = self._on_pile(place)
        return gestures.turn_over(self.table, piece, to=centre, angle=angle, **self._hand())

    def _hand(self) -> Manner:
        return {"side": self._facing(self.side), "speed": self.speed}

    def _facing(self, seat: int) -> float:
        return 360 * (seat - 1) / len(self._seats)

    def _on_pile(self, pile: int) -> tuple[Point, float]:
        return self._near(0, cell(pile), 0)

    def _on_discards(self, seat: int, pile: int) -> tuple[Point, float]:
        outwards = spot_of(self._seats[seat], self._aspect) - complex(self._aspect / 2, 0.5)
        along = outwards / abs(outwards) / 1j * (pile - DISCARD_PILES[1])
        reach = DISCARDS_AT + SIDEWAYS * abs(outwards.real / abs(outwards))
        return self._near(outwards * reach, along, self._facing(seat))

    def _near(self, origin: complex, pitches: complex, angle: float) -> tuple[Point, float]:
        """An untidy place, `pitches` away from `origin`, which is measured from the middle."""
        slip, twist = UNTIDY
        astray = complex(self.rng.uniform(-slip, slip), self.rng.uniform(-slip, slip))
        spot = origin + (pitches * PITCH + astray) * CARD_WIDTH * self._aspect
        point = 0.5 + spot.real / self._aspect, 0.5 + spot.imag
        return point, angle + self.rng.uniform(-twist, twist)
