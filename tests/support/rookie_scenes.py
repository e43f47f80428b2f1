"""A game of Rookie refereed from scenes that are made by hand, with no pictures to read."""

from dataclasses import replace
from itertools import count

import numpy as np

from benchmarks.simulated import SimulatedTable
from companion.frame.seating import even_seats
from companion.games.rookie import GAME
from companion.games.rookie.cards import PILES
from companion.games.rookie.layout import cell, spot_of
from tests.support.rookie import NAMES
from vision.card import BACK, Card
from vision.scene import Scene, Tracked

ASPECT = 16 / 9
MIDDLE = complex(ASPECT / 2, 0.5)
WIDTH = 0.11
PITCH = 0.14
FRAME_S = 0.05
PICTURE = np.zeros((9, 16, 3), np.uint8)


def card_at(spot, shows=BACK, sure=True, **fields):
    def point(at):
        return at.real / ASPECT, at.imag

    corners = tuple(point(spot + WIDTH / 2 * way) for way in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j))
    return Card((shows,), point(spot), sure, corners, **fields)


class Tabletop(SimulatedTable):
    """A place is a pile's number, or `(seat, discard pile)`. Each change is filmed at once."""

    def __init__(self, players=3, moves=(), back=(BACK, True), **options):
        super().__init__(GAME, NAMES[:players], **options)
        for move in moves:
            self.tap(move)
        self.taps = 0
        self.back = back
        self.offset = 0j
        self.cards = {}
        self._ids = count(1)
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
        self.cards[place] = Tracked(next(self._ids), card, self.now + FRAME_S, settled)

    def up(self, place, shows, **fields):
        self.put(place, shows, **fields)
        self.film()

    def down(self, *places):
        for place in places:
            self.put(place, *self.back)
        self.film()

    def clear(self, *places):
        for place in places:
            del self.cards[place]
        self.film(0.4)

    def change(self, place, **fields):
        self.cards[place] = replace(self.cards[place], **fields)
        self.film()

    def carry(self, place, to):
        tracked = self.cards.pop(place)
        card = card_at(self.spot(to), tracked.card.shows[0])
        self.cards[to] = replace(tracked, card=card)
        if isinstance(place, int):
            self.put(place, *self.back)
        self.film()

    def pair(self, kind, first=1, second=2):
        self.up(first, kind)
        self.up(second, kind)
        self.down(first, second)

    def miss(self, first=1, second=2):
        self.up(first, "red")
        self.up(second, "blue")
        self.down(first, second)

    def film(self, seconds=0.2, **fields):
        for _ in range(round(seconds / FRAME_S)):
            self.wait(FRAME_S)
            self.see(Scene(self.now, tuple(self.cards.values()), picture=PICTURE, **fields))

    @property
    def moves(self):
        return [{key: move[key] for key in move if key != "by"} for move in self.match.moves]

    @property
    def question(self):
        (question,) = self.referee.questions
        return question

    def reply(self, label):
        (answer,) = (answer for answer in self.question.answers if label in answer.label)
        self.answer(self.question.id, answer.id)
