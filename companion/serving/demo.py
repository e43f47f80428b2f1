"""The demo: a script plays on a drawn table, and the real vision and referee follow it."""

import json
import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from typing import Any, Self

from companion.demo import Conditions, DrawnTable
from companion.demo.stage import FRAMES_A_SECOND, Demo, Frames, pause
from companion.devices.cameras import Frame
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.presses import Press
from companion.errors import CompanionError
from companion.referee.table import LiveTable
from companion.worker import Worker

BETWEEN_GAMES_S = 10.0
BARE_TABLE_S = 0.5

logger = logging.getLogger(__name__)


class DrawnCamera:
    """Hands over the newest frame that was drawn."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._drawn = threading.Condition()

    def show(self, frame: Frame) -> None:
        with self._drawn:
            self._frame = frame
            self._drawn.notify()

    def newest(self, timeout: float) -> Frame | None:
        with self._drawn:
            frame = self._drawn.wait_for(lambda: self._frame, timeout)
            self._frame = None
        return frame

    def close(self) -> None:
        self._frame = None


class DemoStage:
    """Plays game after game. If the host starts another game that has a demo, it plays that."""

    def __init__(
        self,
        live: LiveTable,
        on_press: Callable[[Press], None],
        games: Mapping[str, Game],
        first: str,
    ) -> None:
        self.camera = DrawnCamera()
        self.table = DrawnTable(Conditions(brightness=0.95))  # Its white cards are not clipped.
        self.rng = Random(1)
        self.pace = 1.0
        self._live, self._on_press = live, on_press
        self._demos = {name: game.demo for name, game in games.items() if game.demo}
        self._name = first
        self._worker = Worker("demo", self._run)

    def __enter__(self) -> Self:
        self._start(self._demos[self._name])
        self._worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()

    def shown(self) -> Mapping[str, Any]:
        state: dict[str, Any] = json.loads(self._live.snapshot().host)
        return state

    def press(self, seat: int, call: str | None = None) -> None:
        self._on_press(Press(seat, time.monotonic(), call=call))

    def tap(self, move: Move) -> None:
        self._live.move(move)

    def act(self, action: Move) -> None:
        self._live.act(action)

    def answer(self, question: str, answer: str) -> None:
        self.act({"action": "answer", "question": question, "answer": answer})

    def _start(self, demo: Demo) -> None:
        self._live.start({"game": self._name, "players": demo.players, "options": demo.options})

    def _run(self) -> None:
        while not self._worker.stop.is_set():
            shown = self.shown()
            demo = self._demos.get(shown["game"])
            if demo:
                self._name = shown["game"]
                self._play(demo, shown)
            else:
                self._film(pause(self, BETWEEN_GAMES_S), shown["id"])

    def _play(self, demo: Demo, shown: Mapping[str, Any]) -> None:
        self.table.clear()
        self._film(pause(self, BARE_TABLE_S), shown["id"])
        if shown["moves"] or tuple(shown["players"]) != demo.players:
            with suppress(CompanionError):  # The store reports its own trouble.
                self._start(demo)
            return
        try:
            self._film(demo.play(self), shown["id"])
        except Exception as error:
            # A visitor's own taps can take the game where the script cannot follow.
            logger.info("The demo starts again: %r", error)
            return
        self._film(pause(self, BETWEEN_GAMES_S), shown["id"])

    def _film(self, script: Frames, game_id: str) -> None:
        """Run a script in real time, until it ends or another game starts."""
        due = time.monotonic()
        while not self._worker.stop.wait(due - time.monotonic()):
            shown = self.shown()
            if shown["id"] != game_id or (not shown["paused"] and next(script, True)):
                return
            self.camera.show(Frame(self.table.frame(), time.monotonic()))
            due = max(due + 1 / FRAMES_A_SECOND, time.monotonic())
