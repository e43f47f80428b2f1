"""The thread that turns the camera's frames into scenes."""

import itertools
import logging
import math
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from companion.camera.choice import CameraChoice, Preferences
from companion.camera.decks import Decks
from companion.camera.fitting import NO_CARDS, Owner
from companion.camera.following import Following
from companion.camera.learner import Learner
from companion.camera.metering import CardMeter
from companion.devices.cameras import Camera, Feed, Frame, Mode
from companion.devices.status import DeviceStatus, Report
from companion.engine.game import Game
from companion.engine.questions import Lesson
from companion.errors import NotFound
from companion.worker import Worker
from vision import Deck
from vision.scene import Scene

log = logging.getLogger(__name__)

_POLL = 0.2
"""Seconds that the thread waits for a frame before it sees to other things."""
_LOOKING = 3.0
"""Seconds for which frames go on being read after the host last asked for a picture."""
_FRESH = 1.5
"""Seconds. An older scene is not shown as the live picture."""
_BUMPED = "The camera has moved. Check the seats on the camera page."


class SceneReader:
    """Reads frames while a game is watched or the host is looking, and otherwise idles.

    `on_scene` and `on_blind` are called from one thread, in order. Raises DeckError if
    `deck_override` fits no game.
    """

    def __init__(
        self,
        source: str | None,
        folder: Path,
        preferences: Preferences,
        games: Mapping[str, Game],
        deck_override: Deck | None,
        on_scene: Callable[[Scene], None],
        on_blind: Callable[[], None],
        report: Report,
        camera: Camera | None = None,
        size: tuple[int, int] = (1280, 720),
        fps: float = 20,
        mains_hz: int = 50,
    ) -> None:
        self.decks = Decks(folder, games, deck_override, report)
        self.choice = CameraChoice(source, preferences, Mode(size, fps, mains_hz), report, camera)
        self.watched: Owner | None = None
        self.previewed: Owner = next(iter(self.decks.games.values()))
        """Whose deck reads the live picture while no game is being played."""
        self.is_over: Callable[[], bool] = lambda: False
        """Whether the watched game has ended. It is still watched for a while, for a rematch."""
        self.bumped = False
        self._on_scene, self._on_blind, self._report = on_scene, on_blind, report
        self._learner = Learner(self.decks)
        self._ids = itertools.count(1)
        self._following: Following | None = None
        self._meter: CardMeter | None = None
        self._told = self._failing = self._untaught = False
        self._looked_at = -math.inf
        self._latest: tuple[Scene, Owner, float] | None = None
        self._seen = threading.Condition()
        self._wake = threading.Event()
        self._worker = Worker("scenes", self._run, self._interrupt)

    def __enter__(self) -> Self:
        self.choice.open()
        self._learner.start()
        self._worker.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._worker.close()
        self._learner.close()

    @property
    def alive(self) -> bool:
        feed = self.choice.feed
        running = self._worker.alive and self._learner.alive
        return running and (feed is None or feed.alive or feed is not self.choice.feed)

    @property
    def played(self) -> Owner | None:
        """Whose deck a game in play needs, whatever the host would look at."""
        return None if self.is_over() else self.watched

    def watch(self, game: Game | None) -> None:
        """Read this game's cards from now on. It never blocks."""
        self.watched = self.decks.owner_for(game) if game else None
        if self.watched and self.watched in self.decks.games.values():
            self.previewed = self.watched
        self._wake.set()

    def learn(self, lesson: Lesson) -> None:
        """Improve the deck of the game last watched. It never blocks."""
        self._learner.learn(self.watched or self.previewed, lesson)

    def look(self, patience: float = 2.0) -> Scene:
        """What the camera sees now, with its picture. Raises NotFound if it sees nothing."""
        self._looked_at = time.monotonic()
        self._wake.set()
        status = self.choice.status
        if status and not status.ok:
            raise NotFound(status.detail)
        if self.choice.camera is None:
            raise NotFound("No camera is in use.")
        with self._seen:
            scene = self._seen.wait_for(self._fresh_scene, patience)
        if scene is None:
            raise NotFound("The camera has no picture yet.")
        return scene

    def accept_position(self) -> None:
        """The host has checked the places since the camera was bumped."""
        if self.bumped:
            self._set_bumped(False)

    def _interrupt(self) -> None:
        self._wake.set()
        self.choice.close()

    def _fresh_scene(self) -> Scene | None:
        scene, game, at = self._latest or (None, None, -math.inf)
        return scene if game is self._wanted() and time.monotonic() - at < _FRESH else None

    def _run(self) -> None:
        while not self._worker.stop.is_set():
            try:
                self._step()
            except Exception as error:
                self._fail(error)
                self._wake.wait(_POLL)

    def _step(self) -> None:
        self._wake.clear()
        camera = self.choice.camera
        if camera is None or self._wanted() is None:
            self._lose_sight()
            self._wake.wait(_POLL)
        elif frame := self._next_frame(camera):
            self._read(camera, frame)
        elif (status := self.choice.status) and not status.ok:
            self._lose_sight()

    def _next_frame(self, camera: Camera) -> Frame | None:
        """The referee must miss nothing. A host who is only looking wants the table as it is."""
        if self._told and isinstance(camera, Feed):
            return camera.next_frame(_POLL)
        return camera.newest(_POLL)

    def _wanted(self) -> Owner | None:
        looking = time.monotonic() - self._looked_at < _LOOKING
        return (self.played or self.previewed) if looking else self.watched

    def _read(self, camera: Camera, frame: Frame) -> None:
        game = self._wanted()
        if game is None:
            return
        in_use = self.decks.in_use(game)
        if not (self._following and self._following.continues(camera, in_use)):
            self._lose_sight()
            if self._meter is None or self._meter.camera is not camera:
                self._meter = CardMeter(camera)
            self._following = Following(self._meter, in_use, self._ids)
        scene = self._following.see(frame, in_use)
        if self._is_taught(game) and game is self.watched:
            self._told = True
            self._on_scene(scene)
            if scene.bumped:
                self._set_bumped(True)
        with self._seen:
            self._latest = (scene, game, time.monotonic())
            self._seen.notify_all()
        if self._failing:
            self._failing = False
            self._report(DeviceStatus("card reading", True))

    def _is_taught(self, game: Owner) -> bool:
        """With an empty deck the table would look bare, so the referee is shown nothing."""
        untaught = game is self.watched and game is not NO_CARDS and self.decks.in_use(game).empty
        if untaught != self._untaught:
            self._untaught = untaught
            detail = f"The deck for {game.title} has not been taught, so no card is read."
            self._report(DeviceStatus("camera's deck", not untaught, detail * untaught))
        return not untaught

    def _lose_sight(self) -> None:
        self._following = self._latest = None
        if self._told:
            self._told = False
            self._on_blind()

    def _set_bumped(self, bumped: bool) -> None:
        self.bumped = bumped
        self._report(DeviceStatus("camera position", not bumped, _BUMPED if bumped else ""))

    def _fail(self, error: Exception) -> None:
        """A tracker that has raised cannot be trusted, so the next frame starts afresh."""
        if not self._failing:
            self._failing = True
            log.error("Reading the cards failed.", exc_info=error)
            cause = " ".join(str(error).split())[:160] or type(error).__name__
            self._report(DeviceStatus("card reading", False, f"Reading the cards failed: {cause}"))
        try:
            self._lose_sight()
        except Exception:
            log.exception("The table could not be told that the camera is lost.")
