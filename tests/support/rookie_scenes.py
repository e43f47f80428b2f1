"""A game of Rookie refereed from scenes that are made by hand, with no pictures to read."""

from dataclasses import replace

from companion.engine.seating import even_seats, spot_of
from companion.games.rookie import GAME
from companion.games.rookie.cards import PILES, cell
from companion.testing import scenes
from companion.testing.scenes import ASPECT, MIDDLE, SceneTable
from tests.support.rookie import NAMES, pair
from vision.card import BACK, WHOLE

WIDTH = 0.11
PITCH = 0.14


def card_at(spot, shows=BACK, sure=True, **fields):
    return scenes.card_at(spot, shows, WIDTH + WIDTH * 1j, sure, **fields)


class Tabletop(SceneTable):
    """A place is a pile's number, or `(seat, discard pile)`. Each change is filmed at once."""

    def __init__(self, players=3, moves=(), back=(BACK, True), **options):
        super().__init__(GAME, NAMES[:players], moves, **options)
        self.back = back
        self.offset = 0j
        self.down(*(pile for pile in PILES if self.match.state.piles[pile - 1]))

    def spot(self, place):
        if isinstance(place, int):
            return MIDDLE + self.offset + PITCH * cell(place)
        seat, pile = place
        outwards = spot_of(even_seats(len(self.match.state.players), ASPECT)[seat], ASPECT) - MIDDLE
        return MIDDLE + outwards * 0.9 + outwards / abs(outwards) / 1j * PITCH * (pile - 2)

    def put(self, place, shows, sure=True, settled=True, **fields):
        """A new card, not filmed yet."""
        card = card_at(self.spot(place), shows, sure, **fields)
        self.add(place, card, settled)

    def up(self, place, shows, **fields):
        self.put(place, shows, **fields)
        self.film()

    def down(self, *places):
        for place in places:
            self.put(place, *self.back)
        self.film()

    def carry(self, place, to):
        tracked = self.cards.pop(place)
        card = card_at(self.spot(to), tracked.card.shows[0])
        self.cards[to] = replace(tracked, card=card)
        if isinstance(place, int):
            self.put(place, *self.back)
        self.film()

    def reach_over(self, *piles, seconds=0.2):
        """An arm hides them until the next frame that is filmed."""
        clear = dict(self.cards)
        self.cards |= {pile: replace(clear[pile], hidden=True) for pile in piles}
        self.film(seconds, busy=(WHOLE,))
        self.cards = clear

    def pair(self, kind, first=1, second=2):
        self.up(first, kind)
        self.up(second, kind)
        self.down(first, second)

    def miss(self, first=1, second=2):
        self.up(first, "red")
        self.up(second, "blue")
        self.down(first, second)


def opened():
    table = Tabletop()
    table.up(1, "red")
    table.up(2, "x")
    return table


def with_a_gap():
    """Piles 8 and 9 are used up."""
    kinds = ("red", "blue") * 3
    moves = [move for kind in kinds for move in pair(kind, 8, 9)]
    return Tabletop(moves=moves, mode="kids", edition="pocket")
