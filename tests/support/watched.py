"""A drawn table with a tracker watching it."""

import math

from companion.demo import DrawnTable, gestures
from vision import load_deck
from vision.reader import reader_for
from vision.tracking import Tracker


class Watched:
    def __init__(
        self, deck="rubiks-battle", conditions=None, rate=10, reader=None, seed=0, size=(640, 360)
    ):
        self.table = DrawnTable(conditions, seed, size, hand_width=0.13)
        self.tracker = Tracker(reader or reader_for(load_deck(deck)))
        self.rate = rate
        self.speed = 20 / rate
        self.scenes = []

    def play(self, gesture):
        """The scenes during a gesture."""
        first = len(self.scenes)
        for _ in gesture:
            self.scenes.append(self.see(self.table.frame(), len(self.scenes) / self.rate))
        return self.scenes[first:]

    def see(self, picture, at):
        return self.tracker.update(picture, at)

    def do(self, gesture, *args, **options):
        """Play one of `gestures` at this camera's frame rate, and let the table settle."""
        during = self.play(gesture(self.table, *args, speed=self.speed, **options))
        return during + self.settle()

    def settle(self, frames=2):
        return self.play(gestures.wait(frames))

    @property
    def scene(self):
        return self.scenes[-1]

    @property
    def ids(self):
        return {card.id for card in self.scene.cards if card.settled}

    @property
    def ids_ever(self):
        return {card.id for scene in self.scenes for card in scene.cards if card.settled}

    def at(self, piece):
        """The one settled card that is reported where a piece lies."""
        (card,) = (
            card
            for card in self.scene.cards
            if card.settled and math.dist(card.card.centre, self.table.locate(piece)) < 0.012
        )
        return card

    @property
    def top(self):
        """What is reported for the piece that was put down last."""
        return self.at(self.table.pieces[-1])
