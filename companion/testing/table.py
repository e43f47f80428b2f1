"""A referee in simulated time, and a stage that plays a demo through it and the real vision."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, repeat
from random import Random
from typing import Any

from companion.demo import Conditions, DrawnTable
from companion.demo.stage import FRAMES_A_SECOND, Frames
from companion.devices.cameras import Frame
from companion.devices.cameras.backlog import Backlog
from companion.engine.evidence import pictured_move
from companion.engine.game import Game
from companion.engine.header import parse_header
from companion.engine.match import Match
from companion.engine.moves import Move
from companion.engine.presses import Press
from companion.engine.questions import Exhibit, Question
from companion.engine.races import Finish
from companion.engine.table import Timing
from companion.referee import actions, views
from companion.referee.referee import Proposal, Referee
from companion.referee.wiring import WIRED_HOLD_S
from companion.testing.disturbances import Disturbance, Overlooking
from vision import Deck, DeckError, load_deck
from vision.reader import reader_for
from vision.scene import Scene
from vision.teaching import with_correction
from vision.tracking import Tracker


class SimulatedTable:
    """No thread, disk or clock: every commit succeeds at once, and `wait` moves time on.

    A fault in the watcher is raised, unless `faults` is a list to collect them in.
    """

    def __init__(self, game: Game, players: Sequence[str], seed: int = 0, **options: Any) -> None:
        line = {"game": game.name, "players": players, "options": options}
        self._header, self._lots = parse_header(line, {game.name: game}), Random(seed)
        self.match = self._header.new_match()
        self.now = 100.0
        self.asked: dict[str, Question] = {}
        """Every question that was ever put."""
        self.taps = 0
        self.faults: list[Exception] | None = None
        self.pictures: dict[int, Exhibit] = {}
        """By the id of their move."""
        self._finishes: dict[int, Finish] = {}
        self._seat_referee()

    @property
    def watcher(self) -> Any:
        return self.referee.watcher

    def shown(self, host: bool = True) -> dict[str, Any]:
        return _as_sent(views.game_view(self.referee, host, self.now))

    def replay(self, number: int, host: bool = True) -> dict[str, Any]:
        played = actions.played_round(self.referee, number)
        return _as_sent(views.replay_view(self.referee, played, host, self.now))

    def picture(self, number: int) -> Exhibit | None:
        played = actions.played_round(self.referee, number)
        move = pictured_move(self.match.ids[played.start : played.end], self.pictures.__contains__)
        return self.pictures[move] if move else None

    def wait(self, seconds: float) -> None:
        self.now += seconds
        self._advance()

    def see(self, scene: Scene) -> None:
        self.referee.see(scene)
        self._advance()

    def lose_sight(self) -> None:
        self.referee.table.lose_sight()

    def press(self, seat: int, call: str | None = None, made_at: float | None = None) -> None:
        """`made_at` is for a phone's tap that the network has held up since then."""
        self.referee.press(Press(seat, self.now, call=call, made_at=made_at))

    def tap(self, move: Move, seat: int | None = None) -> None:
        self._tapped(actions.tap_move(self.referee, move, seat))

    def act(self, action: Move, seat: int | None = None) -> None:
        self._tapped(actions.act(self.referee, action, seat, self.now))

    def answer(self, question: str, answer: str) -> None:
        self._tapped(actions.answer(self.referee, question, answer, None))

    def undo(self) -> None:
        """As `POST /api/undo` does. The page's is `act({"action": "undo"})`."""
        self._tapped(self.referee.propose(self.match.undoing()))

    def restart(self) -> None:
        """A new referee goes on from what would have been stored."""
        setup, streamed = self.referee.setup, self.referee.table.streamed
        self.match = Match(self.match.states[0], self.match.log)
        self._seat_referee()
        self.referee.table.finishes, self.referee.table.streamed = dict(self._finishes), streamed
        self.referee.restore(setup, self.now)

    def keep_presses(self, move: int, finish: Finish) -> None:
        self._finishes[move] = finish

    def keep_picture(self, move: int, exhibit: Exhibit) -> None:
        self.pictures[move] = exhibit

    def _seat_referee(self) -> None:
        self.referee = Referee(self._header, self.match, Timing(), self._lots, self)
        self.referee.on_fault = self._on_fault

    def _on_fault(self, error: Exception) -> None:
        if self.faults is None:
            raise error
        self.faults.append(error)

    def _tapped(self, proposal: Proposal | None) -> None:
        self.taps += 1
        if proposal:
            self.referee.commit(proposal, self.now)
        self._advance()

    def _advance(self) -> None:
        while proposal := self.referee.step(self.now, WIRED_HOLD_S):
            self.referee.commit(proposal, self.now)
        self.asked |= {question.id: question for question in self.referee.questions}


def _as_sent(view: Mapping[str, Any]) -> dict[str, Any]:
    sent: dict[str, Any] = json.loads(json.dumps(view))
    return sent


class SimulatedStage(SimulatedTable):
    """`SimulatedStage(GAME, DEMO.players, seed, Conditions.hard(rng)).run(DEMO.play)`."""

    def __init__(
        self,
        game: Game,
        players: Sequence[str],
        seed: int = 0,
        conditions: Conditions | None = None,
        deck: Deck | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(game, players, seed, **(options or {}))
        self.table = DrawnTable(conditions, seed)
        self.rng = Random(seed)
        self.pace = 0.0
        self.frame_cpu = 0.0
        """Seconds of processor time that the last frame took to read and rule on."""
        self.lost_frames: Iterator[bool] = repeat(False)
        self.disturbance: Disturbance = lambda picture, _: picture
        self.interludes: Iterator[Frames] = repeat(iter(()))
        """What happens after each step of a script, such as a `Habit`."""
        self.slowness = 0.0
        """A scene comes this many times its frame's processor time late. Frames pass meanwhile."""
        self._backlog: Backlog[Frame] = Backlog()
        self._scene: Scene | None = None
        self._busy_until = self.now
        self._deck = deck or load_deck(game.deck or "")
        self._one_in = 0
        self._tracker = Tracker(reader_for(self._deck))
        self._learnt = 0

    def film(self, frames: int = 1) -> None:
        for _ in range(frames):
            self.wait(1 / FRAMES_A_SECOND)
            self._catch_up()
            if not next(self.lost_frames):
                self._backlog.add(Frame(self.disturbance(self.table.frame(), self.now), self.now))
                self._catch_up()

    def _catch_up(self) -> None:
        """Do all the reading that the processor would have finished by now."""
        while self._busy_until <= self.now:
            if scene := self._scene:
                self._scene, began = None, time.process_time()
                self.see(scene)
                self.frame_cpu += time.process_time() - began
                self._learn()
            if not (frame := self._backlog.oldest()):
                return
            began = time.process_time()
            self._scene = self._tracker.update(frame.picture, frame.at)
            self.frame_cpu = time.process_time() - began
            self._busy_until = max(self._busy_until, frame.at) + self.slowness * self.frame_cpu

    def _learn(self) -> None:
        """The deck takes in a strange back and the host's corrections, as at a real table."""
        for lesson in self.referee.table.lessons[self._learnt :]:
            self._learnt += 1
            if not lesson.card.covered:
                with suppress(DeckError):
                    shown = lesson.picture, lesson.card.centre, lesson.shows
                    self._deck = with_correction(self._deck, *shown)
                    self._renew_reader()

    def overlook(self, one_in: int) -> None:
        """Let the reader miss one face in so many, or none if that is 0."""
        self._one_in = one_in
        self._renew_reader()

    def _renew_reader(self) -> None:
        reader = reader_for(self._deck)
        self._tracker.use(Overlooking(reader, self._one_in) if self._one_in else reader)

    def run(
        self, script: Callable[[Any], Frames] | Frames, each_frame: Callable[[], object] = tuple
    ) -> None:
        """`script` is a demo's `play`, or a generator such as a gesture."""
        self.film()
        for _ in script(self) if callable(script) else script:
            for _ in chain([None], next(self.interludes)):
                self.film()
                each_frame()
        self.film()
