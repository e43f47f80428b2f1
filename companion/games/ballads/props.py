"""A drawn set of Ballads cards and tiles, and the hands that move them for the demo."""

import cmath
import math
from collections.abc import Iterable, Sequence
from random import Random

from companion.drawing import DrawnTable, Piece, gestures
from companion.frame.seating import even_seats
from companion.frame.stage import Frames
from companion.games.ballads import art
from companion.games.ballads.pieces import CARDS, CENTRE, COLOURS, SPOTS, TILES_OF_A_COLOUR, Spot
from vision.card import Picture, Point

TILE_WIDTH = 0.046
"""Of the table's width."""
CARD_WIDTH = TILE_WIDTH * art.CARD_MM[0] / art.TILE_MM[0]
PITCH = 1.16
"""In widths, from one tile or card to the next."""
CLAIMS_AT = 0.92
"""How far from the middle towards its seat a claim is laid."""
SIDEWAYS = 1.3
"""The table is wider than it is deep, so those at its ends lay their cards further out."""
UNTIDY = 0.04, 4.0
"""How far a piece may lie from its place: in widths, and in degrees."""
ART_PIXELS = 160


class Props:
    """`turn` is the board's, in degrees. `speed` 1 is brisk play."""

    def __init__(
        self,
        table: DrawnTable,
        rng: Random,
        players: int,
        speed: float = 1.0,
        turn: float = 0.0,
        back: Picture | None = None,
    ) -> None:
        self.table, self.rng, self.speed, self.turn = table, rng, speed, turn
        self._aspect = table.size[0] / table.size[1]
        self._seats = even_seats(players, self._aspect)
        self._faces = {card: art.face((card,), ART_PIXELS) for card in CARDS}
        colours = rng.sample(COLOURS * TILES_OF_A_COLOUR, len(SPOTS))
        self.colours = dict(zip(SPOTS, colours, strict=True))
        self.tiles: dict[Spot, Piece] = {}
        self.cards: dict[int, list[Piece]] = {}
        back = art.tile_back(ART_PIXELS) if back is None else back
        for spot, colour in self.colours.items():
            centre, angle = self._on_board(spot)
            self.tiles[spot] = table.put(
                back, centre, TILE_WIDTH, angle, art.tile(colour, ART_PIXELS)
            )

    def show(self, seat: int, cards: Sequence[str]) -> Frames:
        def lay(number: int, card: str) -> Frames:
            centre, angle = self._in_front(seat, number)
            face, side = self._faces[card], self._facing(seat)
            laying = gestures.lay(
                self.table, face, centre, CARD_WIDTH, angle, side=side, speed=self.speed
            )
            self.cards.setdefault(seat, []).append((yield from laying))

        return self._in_turn(lay(number, card) for number, card in enumerate(cards, -1))

    def gather(self, *seats: int) -> Frames:
        return gestures.together(
            *(
                gestures.sweep(
                    self.table, self.cards.pop(seat), side=self._facing(seat), speed=self.speed
                )
                for seat in seats
            )
        )

    def flip(self, seat: int, spots: Iterable[Spot]) -> Frames:
        def turn(spot: Spot) -> Frames:
            (to, angle), side = self._on_board(spot), self._facing(seat)
            tile = self.tiles[spot]
            return gestures.turn_over(
                self.table, tile, to=to, angle=angle, side=side, speed=self.speed
            )

        return self._in_turn(map(turn, spots), frames=11)

    def _in_turn(self, moves: Iterable[Frames], frames: int = 6) -> Frames:
        """One hand sets out as the other finishes."""
        return gestures.together(*moves, stagger=max(1, round(frames / self.speed)))

    def _facing(self, seat: int) -> float:
        return 360 * (seat - 1) / len(self._seats)

    def _on_board(self, spot: Spot) -> tuple[Point, float]:
        steps = complex(spot.column - CENTRE.column, spot.row - CENTRE.row)
        return self._near(0, steps, TILE_WIDTH, self.turn)

    def _in_front(self, seat: int, number: int) -> tuple[Point, float]:
        x, y = self._seats[seat]
        outwards = complex((x - 0.5) * self._aspect * SIDEWAYS, y - 0.5)
        return self._near(outwards * CLAIMS_AT, number, CARD_WIDTH, self._facing(seat))

    def _near(
        self, origin: complex, steps: complex, width: float, angle: float
    ) -> tuple[Point, float]:
        """An untidy place, `steps` from `origin`, which is in picture heights from the middle."""
        slip, twist = UNTIDY
        astray = complex(self.rng.uniform(-slip, slip), self.rng.uniform(-slip, slip))
        offset = (steps * PITCH + astray) * width * self._aspect
        at = origin + offset * cmath.rect(1, math.radians(angle))
        return (0.5 + at.real / self._aspect, 0.5 + at.imag), angle + self.rng.uniform(
            -twist, twist
        )
