"""A whole game in one file: the first to press three times wins."""

from dataclasses import dataclass, replace

from companion.frame.game import Game
from companion.frame.rules import Round, State, with_item
from companion.frame.watcher import Watcher


@dataclass(frozen=True, kw_only=True)
class Race(State):
    points: tuple[int, ...]

    @property
    def scores(self):
        return self.points

    def moves(self):
        return {"slap": self.slap}

    def slap(self, move):
        seat = self.seat_in(move)
        points = with_item(self.points, seat, self.points[seat - 1] + 1)
        won = Round(seat, f"{self.name(seat)} slapped first.")
        state = replace(self, points=points, finished=won)
        return state.won_on_points() if 3 in points else state


class RaceWatcher(Watcher):
    first = None

    def press(self, buzz, now):
        self.first = self.first or buzz.seat

    def decide(self, now):
        return [{"move": "slap", "seat": self.first}] if self.first else []

    def recorded(self, move, before, now):
        self.first = None


GAME = Game(
    name="race",
    title="Slap race",
    summary="The first to press three times wins.",
    players=range(2, 5),
    deal=lambda players, options: Race(players=players, points=(0,) * len(players)),
    watcher=RaceWatcher,
)
