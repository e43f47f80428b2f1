"""Rubik's Battle with hand-made scenes: cards and hands, and no pixels."""

import itertools
from dataclasses import replace

from companion.engine.seating import even_seats
from companion.games import GAMES
from companion.testing import SimulatedTable
from vision.card import Card
from vision.scene import Scene, Tracked

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
_COLOURS = {colour[0]: colour for colour in ("white", "yellow", "orange", "red", "green", "blue")}


def face(initials):
    return tuple(_COLOURS[initial] for initial in initials)


RED = face("rwbwwbbwb")
"""Against GREEN, red and green are right for either card."""
GREEN = face("gwbwbbwwb")
PLAIN = face("wwbwbbbbw")
"""Has only the colours that RED and GREEN share."""
OTHER_PLAIN = face("bwbwwwbwb")
YELLOW = face("yyowwoyow")
ORANGE = face("oogwgoggw")


class BattleTable(SimulatedTable):
    def __init__(self, players=2, camera=True):
        super().__init__(GAMES["rubiks-battle"], NAMES[:players])
        self.camera = camera
        self.lying = {}
        self.hands = set()
        self._seats = even_seats(players, 16 / 9)
        self._ids = itertools.count(1)
        self.film()

    @property
    def moves(self):
        """The record in short: `flip`, `call 2 red`, `pass`."""
        return [
            " ".join(str(move[key]) for key in ("move", "seat", "call") if key in move)
            for move in self.match.moves
        ]

    def lay(self, seat, shows, sure=True, at=None):
        """On top of whatever lies at that seat."""
        under = self.lying.get(seat)
        card = Card(shows, at or self._seats[seat], sure, doubt="" if sure else "glare")
        self.lying[seat] = Tracked(
            next(self._ids), card, self.now + 0.05, covers=under and under.id
        )

    def flip(self, *faces):
        for seat, shows in enumerate(faces, 1):
            if shows:
                self.lay(seat, shows)
        self.film(0.5)

    def carry(self, source, target, recognised=True):
        """The camera may follow a carried card, or take it for a new one."""
        old = self.lying.pop(source)
        card = replace(old.card, centre=self._seats[target])
        fresh = Tracked(next(self._ids), card, self.now + 0.05)
        self.lying[target] = replace(old, card=card) if recognised else fresh

    def sweep(self, seconds=2.0):
        self.lying.clear()
        self.film(seconds)

    def film(self, seconds=0.05):
        for _ in range(round(seconds * 20)):
            self.wait(0.05)
            if self.camera:
                self.see(self._scene())

    def buzz(self, seat, call=None, then=0.5):
        self.press(seat, call)
        self.film(then)

    def question(self):
        (asked,) = self.referee.questions
        return asked

    def reply(self, answer):
        self.answer(self.question().id, answer)

    def _scene(self):
        cards = tuple(
            replace(card, hidden=seat in self.hands, settled=self.now > card.since + 0.01)
            for seat, card in self.lying.items()
        )
        busy = tuple(
            (x - 0.1, y - 0.1, x + 0.1, y + 0.1) for x, y in map(self._seats.get, self.hands)
        )
        return Scene(self.now, cards, busy=busy)
