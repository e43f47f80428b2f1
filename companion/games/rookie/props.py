"""A drawn set of Rookie cards, and the hands that move them for the demo."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from companion.demo import DrawnTable, Piece, gestures
from companion.demo.hands import Hands
from companion.demo.stage import Frames
from companion.games.rookie import art
from companion.games.rookie.cards import DISCARD_PILES, KINDS, PILES, cell
from companion.games.rookie.rules import Rookie
from vision.card import BACK, Picture, Point

CARD_WIDTH = 0.066
"""Of the table's width."""
PITCH = 1.24
"""In card widths, from one pile to the next."""
DISCARDS_AT = 0.86
"""How far from the middle towards its seat a row of discard piles lies."""
SIDEWAYS = 0.25
"""How much farther it lies at the sides, where the picture has room."""
ART_PIXELS = 200


class Props(Hands):
    """`side` is the seat whose hand does the moving."""

    def __init__(
        self,
        table: DrawnTable,
        rng: Random,
        state: Rookie,
        speed: float,
        pack: Mapping[str, Picture] | None = None,
    ) -> None:
        super().__init__(table, rng, len(state.players), speed)
        self.side = state.player
        self._faces = pack or {kind: art.face((kind,), ART_PIXELS) for kind in KINDS}
        self._kinds: dict[Piece, str] = {}
        self.piles: dict[int, list[Piece]] = {pile: [] for pile in PILES}
        self.discards: dict[int, list[Piece]] = {seat: [] for seat in state.seats}
        self.back = pack[BACK] if pack else art.back(ART_PIXELS)
        deck = [kind for kind, count in state.left.items() for _ in range(count)]
        rng.shuffle(deck)
        in_turn = [number % len(PILES) + 1 for number in range(len(deck))]
        for kind, pile in zip(deck, in_turn if state.even else _by_eye(state, rng), strict=True):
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
            slides.append(gestures.slide(self.table, piece, centre, angle, **self.hand(self.side)))
        return self.in_turn(slides)

    def spread(self, seat: int, tops: dict[int, str]) -> Frames:
        def lay(pile: int) -> Frames:
            centre, angle = self._on_discards(seat, pile)
            face = self._faces[tops[pile]]
            laying = gestures.lay(
                self.table, face, centre, CARD_WIDTH, angle, **self.hand(self.side)
            )
            self.discards[seat].append((yield from laying))

        return self.in_turn(map(lay, tops))

    def take_discards(self, seat: int) -> Frames:
        pieces, self.discards[seat] = self.discards[seat], []
        return self.take(sorted(pieces, key=lambda piece: piece.centre))

    def take(self, pieces: Sequence[Piece]) -> Frames:
        return gestures.sweep(self.table, pieces, **self.hand(self.side))

    def _turn(self, piece: Piece, place: int) -> Frames:
        centre, angle = self._on_pile(place)
        return gestures.turn_over(self.table, piece, to=centre, angle=angle, **self.hand(self.side))

    def _on_pile(self, pile: int) -> tuple[Point, float]:
        return self.near(0, cell(pile) * PITCH, CARD_WIDTH, 0)

    def _on_discards(self, seat: int, pile: int) -> tuple[Point, float]:
        outwards = self.outwards(seat)
        along = outwards / abs(outwards) / 1j * (pile - DISCARD_PILES[1])
        reach = DISCARDS_AT + SIDEWAYS * abs(outwards.real / abs(outwards))
        return self.near(outwards * reach, along * PITCH, CARD_WIDTH, self.facing(seat))


def _by_eye(state: Rookie, rng: Random) -> list[int]:
    """The pile that each card goes on: 6 to 18 to a pile, or 4 to 12 of the pocket edition."""
    cards, most = sum(state.left.values()), max(state.left.values())
    while sum(sizes := [rng.randint(most // 3, most) for _ in PILES]) != cards:
        pass
    return [pile for pile, size in zip(PILES, sizes, strict=True) for _ in range(size)]
