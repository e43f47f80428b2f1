"""Players who play a whole game of Rookie on a drawn table, and a host who taps only if asked."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from companion.demo import Piece, gestures
from companion.demo.stage import Cast, Demo, Frames, Stage, pause, until
from companion.engine.match import Match
from companion.engine.moves import Move
from companion.games.rookie.cards import DISCARD_PILES, PILES, Discards, X
from companion.games.rookie.choices import RESTART, distinct, outcome, owed_moves, place_of, turn
from companion.games.rookie.props import Props
from companion.games.rookie.rules import Rookie, deal
from vision.card import Picture

RESTARTS = 0.4
"""How often a player who knows no match restarts an open table."""


@dataclass(frozen=True)
class Style:
    """How the players play."""

    speed: float = 1.0
    """1 is brisk: a hand is out and back in 0.8 seconds."""
    luck: float = 0.5
    """How often a player knows where a match is, if there is one."""
    glance: int = 4
    """Frames for which the players look at the table before they move cards again."""
    rest: int = 0
    """Frames between one move and the next."""
    pack: Mapping[str, Picture] | None = None
    """The art of each kind and of the back, if it is not ours."""


class Party(Cast[Rookie]):
    def __init__(self, stage: Stage, style: Style) -> None:
        super().__init__(stage, deal)
        self.style = style
        self.props = Props(stage.table, self.rng, self.truth.state, style.speed, style.pack)
        self._pair: list[Piece] = []
        # The players can see when a pile runs out, however it was dealt.
        sizes = tuple(len(self.props.piles[pile]) for pile in PILES)
        self.truth = Match(replace(self.truth.state, piles=sizes))

    def plays_recorded(self) -> int:
        """An uneven deal's record also has moves about places, which `truth` lacks."""
        return int(self.stage.shown()["moves"])

    def play(self) -> Frames:
        yield from until(lambda: self.stage.shown()["view"]["camera"] == "following")
        while self.playing:
            yield from pause(self.stage, 0.7)
            yield from self._move()
            yield from gestures.wait(self.style.rest)
            self.host_settles()
        yield from until(self.host_settles)
        if not self.stage.shown()["over"]:
            self.stage.tap({"move": "end"})

    def host_settles(self) -> bool:
        """Tap in whatever is being asked about. True once the game is over."""
        while self.asked():
            self.stage.tap(self.missing_move(self.stage.shown()))
        return bool(self.stage.shown()["over"])

    def missing_move(self, shown: Mapping[str, Any]) -> Move:
        """The record's next move, with the discard piles in the order that the record has."""
        index, view = self.plays_recorded(), shown["view"]
        if index >= len(self.truth.moves):
            return {"move": "end"}
        true = self.truth.states[index]
        seats = zip(view["seats"], true.discards, strict=True)
        state = replace(true, discards=tuple(Discards(tuple(s["tops"]), d.cards) for s, d in seats))
        piles = tuple(pile["cards"] for pile in view["piles"]) if true.even else true.piles
        if (outcome(state), piles, view["actor"]) != (outcome(true), true.piles, true.actor):
            return {"move": "end"}
        wanted = outcome(self.truth.states[index + 1])
        moves = owed_moves(state) or [self.truth.moves[index]]
        return next(move for move in moves if outcome(state.apply(move)) == wanted)

    def _move(self) -> Frames:
        before = self.truth.state
        move = self._choose(before)
        self.truth.play(move)
        state, props = self.truth.state, self.props
        props.side = before.actor
        if move["move"] == "turn":
            yield from self._turn(before, move)
        elif move["move"] == "lay":
            yield from props.lay(self._pair, move["on"])
        elif move["move"] == "spread":
            yield from props.spread(before.actor, _new_tops(before, move))
        for seat in sorted(state.seats, key=lambda seat: seat not in state.team(before.player)):
            if props.discards[seat] and not state.discards[seat - 1].cards:
                yield from self._look()
                yield from props.take_discards(seat)
        if move["move"] != "turn" and not state.face_up:
            yield from props.turn_down(before.face_up)

    def _turn(self, before: Rookie, move: Move) -> Frames:
        state, props, place = self.truth.state, self.props, place_of(move)
        yield from props.turn_up(move["pile"], move.get("to"))
        twins = [pile for pile, kind in before.face_up.items() if kind == move["card"]]
        if twins or not state.face_up:
            yield from self._look()
        if twins:
            self._pair = props.win([*twins, place])
            if not state.owed:
                yield from props.take(self._pair)
        elif not state.face_up:
            yield from props.turn_down([*before.face_up, place])

    def _look(self) -> Frames:
        yield from gestures.wait(self.style.glance)
        yield from pause(self.stage, 0.8)

    def _choose(self, state: Rookie) -> Move:
        if state.owed:
            return self._best(state)
        tops = {pile: self.props.top(pile) for pile in state.turnable}
        kinds = list(tops.values())
        wanted = state.face_up.values() or [kind for kind in kinds if kinds.count(kind) > 1]
        good = [pile for pile, kind in tops.items() if kind in wanted]
        if not (good and self.rng.random() < self.style.luck):
            if state.open and (not tops or self.rng.random() < RESTARTS):
                return RESTART
            good = list(tops)
        pile = self.rng.choice(good)
        to = self.rng.choice(state.used_up) if state.must_move(pile) else None
        return turn(pile, tops[pile], to)

    def _best(self, state: Rookie) -> Move:
        """Secure what can be secured, steal the most, and otherwise work towards three alike."""

        def worth(move: Move) -> tuple[float, ...]:
            result = state.apply(move)
            taken = len(result.owed.cards) if result.owed else 0
            crosses = result.discards[state.actor - 1].tops.count(X)
            return sum(result.points), taken, crosses + 2 * self.rng.random()

        moves = [move for move in owed_moves(state) if _can_be_done(state, move)]
        return max(distinct(state, moves), key=worth)


def _new_tops(state: Rookie, move: Move) -> dict[int, str]:
    old = state.discards[state.actor - 1].tops
    return {p: move["tops"][p - 1] for p in DISCARD_PILES if move["tops"][p - 1] != old[p - 1]}


def _can_be_done(state: Rookie, move: Move) -> bool:
    """Nobody slides every card taken under the old tops, if one of them can go on top."""
    if move["move"] != "spread" or _new_tops(state, move):
        return True
    return not any(_new_tops(state, other) for other in owed_moves(state))


def play(stage: Stage) -> Frames:
    return Party(stage, Style()).play()


DEMO = Demo(("Fox", "Owl", "Bear"), play, {"edition": "pocket"})
