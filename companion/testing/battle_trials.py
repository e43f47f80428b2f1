"""Untidy Rubik's Battle through the real vision, with each round checked against the truth."""

import cmath
import math
from collections.abc import Iterator
from functools import partial
from random import Random

from companion.demo import Conditions, Hand, Piece, gestures
from companion.demo.pieces import SKIN_TONES
from companion.demo.stage import FRAMES_A_SECOND, Frames, until
from companion.engine.match import Match
from companion.engine.moves import Move, name_of
from companion.games.rubiks_battle import GAME, art
from companion.games.rubiks_battle.rules import BATTLE, COLOURS, PASS, Battle, Face, deal, matches
from companion.testing.grid_scenes import Style
from companion.testing.table import SimulatedStage
from companion.testing.trials import NAMES, MoveTally
from vision.card import Point

# Spots are complex numbers, in picture heights from the middle.
ASPECT = 16 / 9
CARD_WIDTH = 0.09
"""Of the picture's width."""
ELBOW_ROOM = math.radians(40)
THROW = (0.1, 0.55)
"""How far from a player's place towards the middle their card lands."""
SCATTER = 0.025
"""The standard deviation of a throw, across and along."""
SHOULDER = 1.1
"""How far from the middle a sweeping arm is hinged."""
SWEEP_STEP = 0.12
"""How far a sweeping hand moves in a frame."""
WRONG_CALLS = 0.2
HOST_WAITS_S = 3.5
"""How long after the last thing happened the host steps in."""


def point(spot: complex) -> Point:
    return 0.5 + spot.real / ASPECT, 0.5 + spot.imag


def spot(at: Point) -> complex:
    return complex((at[0] - 0.5) * ASPECT, at[1] - 0.5)


def _angle(towards: complex) -> float:
    """Of a hand whose arm runs that way."""
    return math.degrees(math.atan2(-towards.real, towards.imag))


def random_places(count: int, rng: Random) -> list[complex]:
    """Anywhere round the table, or one time in four in a row along one side."""
    if count <= 4 and rng.random() < 0.25:
        side = rng.choice((1, -1))
        return [side * complex(0.36 * ((count - 1) / 2 - n), 0.36) for n in range(count)]
    slack = sorted(rng.uniform(0, math.tau - count * ELBOW_ROOM) for _ in range(count))
    turn = rng.uniform(0, math.tau)
    ways = [cmath.rect(1, turn + gap + n * ELBOW_ROOM) for n, gap in enumerate(slack)]
    return [complex(0.5 * way.real, 0.38 * way.imag) for way in ways]


class BattleTrial:
    """With no `buzzers` the players only shout, and the winner sweeps up.

    `passes` is the chance that they see no call where there is one, and soon flip again on top.
    """

    def __init__(
        self,
        seed: int,
        hard: bool,
        tally: MoveTally,
        speed: float,
        buzzers: bool,
        style: Style | None = None,
        passes: float = 0.0,
    ) -> None:
        self.rng = Random(seed)
        players = NAMES[: 2 + seed % 5]
        self.stage = SimulatedStage(
            GAME, players, seed, Conditions.hard(self.rng) if hard else None
        )
        self.truth = Match(deal(players, {}))
        self.places = dict(enumerate(random_places(len(players), self.rng), 1))
        self.seed, self.tally, self.speed, self.buzzers = seed, tally, speed, buzzers
        self._draw = style.face if style else partial(art.face, width=240)
        self.spreads, self._passes = 0, passes
        self._lying: list[Piece] = []
        self._top: dict[int, Piece] = {}

    def run(self, rounds: int) -> None:
        self.stage.act({"action": "learn-seats"})
        self.stage.run(self._play(rounds))
        self.tally.moves += len(self.truth.moves)

    def _play(self, rounds: int) -> Frames:
        truth = self.truth
        yield from gestures.wait(3 * FRAMES_A_SECOND)
        yield from self._show_seats()
        while len(truth.rounds) < rounds and self._all_have_cards():
            checked = len(truth.moves)
            yield from self._flip()
            while seconds := self._seconds_to_a_pass():
                yield from self._look(seconds)
                truth.play(PASS)
                yield from self._flip()
            yield from self._look(self.rng.uniform(0.2, 1.2))
            yield from self._win()
            if not self._check(checked):
                yield from gestures.wait(4 * FRAMES_A_SECOND)

    def _seconds_to_a_pass(self) -> float:
        """0 if somebody calls."""
        state = self.truth.state
        if not any(map(state.right_calls, state.cards)):
            return 2.0
        hasty = self._passes and self._all_have_cards() and self.rng.random() < self._passes
        return self.rng.uniform(0.8, 2.5) if hasty else 0.0

    def _all_have_cards(self) -> bool:
        """Putting a player out is confirmed by design, so the game stops short of that."""
        state = self.truth.state
        return not state.over and min(state.piles[s - 1] for s in state.still_in) > 3

    # The players.

    def _show_seats(self) -> Frames:
        """A card that is not read costs the host a tap, to put that seat's marker in place."""
        stage, learning = self.stage, self.stage.referee.seating
        for seat, place in self.places.items():
            picture = self._draw(art.PATTERNS[seat])
            laying = gestures.lay(
                stage.table, picture, point(place), CARD_WIDTH, side=_angle(place)
            )
            self._lying.append((yield from laying))
            yield from until(lambda: learning and learning.seat != seat, 2.0)  # noqa: B023
        if learning and learning.seat:
            self.tally.tapped += 1
            self.tally.faults.append(f"seed {self.seed}: seat {learning.seat} was not learnt")
            stage.act({"action": "keep-seats"})
            for seat, place in self.places.items():
                at = stage.table.locate(point(place))
                stage.act({"action": "place", "name": f"seat-{seat}", "point": at})
        yield from self._sweep(1)
        yield from gestures.wait(FRAMES_A_SECOND)

    def _flip(self) -> Frames:
        rng, state = self.rng, self.truth.state
        deck = rng.sample(art.PATTERNS * 2, len(state.still_in))
        faces = dict(zip(state.still_in, deck, strict=True))
        self.truth.play({"move": "flip", "cards": [faces.get(seat) for seat in state.seats]})
        yield from gestures.together(*(self._throw(*one) for one in faces.items()))

    def _throw(self, seat: int, face: Face) -> Frames:
        rng, table = self.rng, self.stage.table
        lands = self.places[seat] * (1 - rng.uniform(*THROW))
        lands += complex(rng.gauss(0, SCATTER), rng.gauss(0, SCATTER))
        picture, angle = self._draw(face), rng.uniform(0, 360)
        yield from gestures.wait(rng.randint(0, 6))
        self._top[seat] = yield from gestures.lay(
            table, picture, point(lands), CARD_WIDTH, angle, side=self._side(seat), speed=self.speed
        )
        self._lying.append(self._top[seat])

    def _look(self, seconds: float) -> Frames:
        for _ in range(round(seconds * FRAMES_A_SECOND)):
            yield
        yield from self._spread()

    def _spread(self) -> Frames:
        """Whoever is asked pulls their card back towards their place."""
        asked = self.stage.shown()["view"]["spread"]
        pulls = [self._pull(seat) for seat in asked["seats"]] if asked else []
        self.spreads += bool(pulls)
        yield from gestures.together(*pulls)
        yield from gestures.wait(6 * bool(pulls))

    def _pull(self, seat: int) -> Iterator[None]:
        table, side = self.stage.table, self._side(seat)
        return gestures.slide(table, self._top[seat], point(self.places[seat]), side=side)

    def _win(self) -> Frames:
        rng, stage, state = self.rng, self.stage, self.truth.state
        winner = rng.choice([seat for seat in state.cards if state.right_calls(seat)])
        rival = rng.choice([seat for seat in state.cards if seat != winner])
        named = state.right_calls(winner)[-1]
        if self.buzzers:
            mistakes = [one for one in COLOURS if one not in state.right_calls(rival)]
            if mistakes and rng.random() < WRONG_CALLS and state.piles[rival - 1] > 7:
                self._call(rival, rng.choice(mistakes), bare=False)
                yield from gestures.wait(rng.randint(2, 12))
            self._call(winner, named, bare=named != BATTLE and rng.random() < 0.4)
            yield from gestures.wait(rng.randint(1, 4))
            stage.press(rival)
            yield from self._await_ruling()
        else:
            self.truth.play({"move": "call", "seat": winner, "call": named})
        yield from self._sweep(winner)
        yield from gestures.wait(6) if self.buzzers else self._await_ruling()

    def _sweep(self, seat: int) -> Frames:
        """The arm swings from the shoulder, and draws the cards back past the player's place."""
        table, place = self.stage.table, self.places[seat]
        shoulder = place / abs(place) * SHOULDER
        hand = Hand(point(shoulder), self._side(seat), seat % len(SKIN_TONES))
        table.hands.append(hand)
        held: list[Piece] = []
        for piece in [*sorted(self._lying, key=lambda one: cmath.phase(spot(one.centre))), None]:
            start, end = spot(hand.tip), spot(piece.centre) if piece else shoulder
            steps = math.ceil(abs(end - start) / (SWEEP_STEP * self.speed))
            for step in range(1, steps + 1):
                tip = start + (end - start) * step / steps
                hand.tip, hand.angle = point(tip), _angle(shoulder * 1.2 - tip)
                for one in held:
                    table.move(one, hand.tip)
                yield
            held += [piece] if piece else []
        table.hands.remove(hand)
        table.remove(*held)
        self._lying.clear()

    def _call(self, seat: int, named: str, bare: bool) -> None:
        self.stage.press(seat, None if bare else named)
        self.truth.play({"move": "call", "seat": seat, "call": named})

    def _await_ruling(self) -> Frames:
        def ruled() -> bool:
            return len(self.stage.match.rounds) >= len(self.truth.rounds)

        for _ in range(2):
            yield from until(lambda: ruled() or self.stage.shown()["view"]["spread"], HOST_WAITS_S)
            if ruled() or not self._lying or not self.stage.shown()["view"]["spread"]:
                return
            yield from self._spread()
        yield from until(ruled, 1.0)

    def _side(self, seat: int) -> float:
        return _angle(self.places[seat])

    # The host, who knows the truth.

    def _check(self, start: int) -> bool:
        """A move that is missing or queried costs a tap. One that differs unasked is wrong."""
        stage, truth = self.stage, self.truth
        asked = [question.text for question in stage.referee.questions]
        for _ in range(truth.moves[start:].count(PASS)):
            if lost := [one.id for one in stage.referee.questions if one.id.startswith("lost-")]:
                stage.answer(lost[0], "pot")
        recorded = range(start, max(len(stage.match.moves), len(truth.moves)))
        index = next((index for index in recorded if not self._agrees(index)), None)
        if index is None and not asked:
            return True
        move = stage.match.moves[index : index + 1] if index is not None else []
        wrong = bool(move) and not move[0].get("unclaimed")
        self.tally.wrong += wrong
        self.tally.tapped += not wrong
        what = f"WRONG {move[0]} for {truth.moves[index:]}" if wrong else asked or "missed"
        self.tally.faults.append(f"seed {self.seed}, round {len(truth.rounds)}: {what}")
        stage.act({"action": "pause"})
        while len(stage.match.moves) > start:
            stage.undo()
        for true in truth.moves[start:]:
            stage.tap(true)
        stage.restart()
        stage.act({"action": "resume"})
        return False

    def _agrees(self, index: int) -> bool:
        match, truth = self.stage.match, self.truth
        if index >= min(len(match.moves), len(truth.moves)):
            return False
        state, true = match.states[index + 1], truth.states[index + 1]
        counts = (state.piles, state.pot) == (true.piles, true.pot)
        return counts and _same_cards(match.moves[index], state, true)


def _same_cards(move: Move, state: Battle, true: Battle) -> bool:
    """A flip that is marked unsure or unseen claims nothing but its number of cards."""
    if name_of(move) != "flip" or move.get("unsure"):
        return True
    return all(matches(face, true.cards[seat]) for seat, face in state.cards.items())
