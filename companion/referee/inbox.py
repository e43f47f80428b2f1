"""The bounded queues through which devices and requests reach the table's one owner."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from companion.devices.status import DeviceStatus
from companion.engine.presses import Press
from companion.errors import Busy, CompanionError
from vision.scene import Scene

T = TypeVar("T")

PRESSES = 1024
SCENES = 16
"""Each holds a frame. A disk that stalls for longer than these last loses the oldest."""
COMMANDS = 128
LIVELY_S = 3.0
"""So long after anything has happened, more frames of the same scene no longer wake the owner."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Command:
    run: Callable[[], Any]
    reply: Future[Any]


class Inbox:
    """Every method may be called from any thread, and none waits."""

    def __init__(self) -> None:
        self.presses: deque[Press] = deque()
        self.scenes: deque[Scene] = deque(maxlen=SCENES)
        self.commands: deque[Command] = deque()
        self.statuses: dict[str, DeviceStatus] = {}
        self.blinded = threading.Event()
        self.stirred_at = time.monotonic()
        """When anything last came, but for another frame of the same scene."""
        self._last_scene = Scene(0)
        self._news = threading.Event()

    @property
    def quiet(self) -> bool:
        return time.monotonic() >= self.stirred_at + LIVELY_S

    def press(self, press: Press) -> None:
        if len(self.presses) < PRESSES:
            self.presses.append(press)
        self.wake()

    def see(self, scene: Scene) -> None:
        self.scenes.append(scene)
        last, self._last_scene = self._last_scene, replace(scene, at=0, picture=None)
        if self._last_scene != last:
            self.wake()
        elif not self.quiet:
            self._news.set()

    def lose_sight(self) -> None:
        self.scenes.clear()
        self.blinded.set()
        self.wake()

    def report(self, status: DeviceStatus) -> None:
        self.statuses[status.name] = status
        self.wake()

    def submit(self, run: Callable[[], T]) -> Future[T]:
        reply: Future[T] = Future()
        if len(self.commands) < COMMANDS:
            self.commands.append(Command(run, reply))
            self.wake()
        else:
            reply.set_exception(Busy("The table is too busy to take that. Try again."))
        return reply

    def post(self, run: Callable[[], object]) -> None:
        """A command whose answer nobody waits for, so its refusal goes to the log."""
        self.submit(run).add_done_callback(_log_refusal)

    def wake(self, *_: object) -> None:
        self.stirred_at = time.monotonic()
        self._news.set()

    def wait(self, timeout: float) -> bool:
        """For the owner: until something has come, or the time is up. Says whether it came."""
        came = self._news.wait(timeout)
        self._news.clear()
        return came


def _log_refusal(reply: Future[Any]) -> None:
    if isinstance(error := reply.exception(), CompanionError):  # The owner logs any other.
        logger.warning("A button or the microphone was not heeded: %s", error)


def drain(queue: deque[T]) -> Iterator[T]:
    """What is in the queue now, though another thread may add to it or clear it."""
    for _ in range(len(queue)):
        try:
            yield queue.popleft()
        except IndexError:
            return
