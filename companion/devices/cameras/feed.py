"""Keeps a source running on its own thread, and holds its newest frames."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Self

from companion.devices.cameras.backlog import Backlog
from companion.devices.cameras.decoder import Decoder
from companion.devices.cameras.frames import Frame
from companion.devices.cameras.light import LightMeter
from companion.devices.cameras.shots import Shot
from companion.devices.cameras.source import SILENCE, Source
from companion.devices.status import DeviceStatus, Report
from companion.errors import DeviceError
from companion.worker import Worker

log = logging.getLogger(__name__)

STATUS_NAME = "camera"

_RETRIES = (0.1, 0.25, 0.5, 1.0, 2.0)
"""Seconds before each new try. The last is repeated."""

_CLOSING = 1.0
"""Seconds to wait for the thread. One that is stuck in a read ends by itself when that fails."""

_MOST_DAMAGED = 20
"""Frames in a row that fail to decode before it is called a fault."""


class Feed:
    """A `Camera` that opens its source again after every fault. One thread takes its frames."""

    def __init__(self, source: Source, report: Report) -> None:
        self.source = source
        self.status: DeviceStatus | None = None
        """None until the first frame or fault."""
        self._report = report
        self._relock = threading.Event()
        self._arrived = threading.Condition()
        self._backlog: Backlog[Shot] = Backlog()
        self._arrived_at = self._handed_at = 0.0
        self._damaged = 0
        self._decoder = Decoder()
        self._worker = Worker("camera", self._run, self._wake)
        self._worker.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def alive(self) -> bool:
        return self._worker.alive

    @property
    def newest_at(self) -> float:
        """When the newest frame was taken, whether or not it has been handed over."""
        return self._backlog.newest_at

    def newest(self, timeout: float) -> Frame | None:
        return self._frame(self._backlog.newest, timeout)

    def next_frame(self, timeout: float) -> Frame | None:
        """As `newest`, but a reader that has fallen behind is first shown some that it missed."""
        return self._frame(self._backlog.oldest, timeout)

    def relock(self) -> None:
        """Measure the light again, where the camera allows it."""
        self._relock.set()

    def close(self) -> None:
        self._worker.close(_CLOSING)

    def _frame(self, take: Callable[[], Shot | None], timeout: float) -> Frame | None:
        self.source.watched.set()
        with self._arrived:
            self._arrived.wait_for(lambda: self._backlog or self._worker.stop.is_set(), timeout)
            shot = take()
        if shot is None or time.monotonic() - self._arrived_at > SILENCE:
            self._notice_silence()
            return None
        picture = self._decoder.picture_of(shot)
        self._damaged = self._damaged + 1 if picture is None else 0
        if picture is None:
            return None
        # Stamps are estimates, and their order must not be.
        self._handed_at = max(shot.at, self._handed_at)
        return Frame(picture, self._handed_at)

    def _wake(self) -> None:
        with self._arrived:
            self._arrived.notify_all()

    def _run(self) -> None:
        failures = 0
        while not self._worker.stop.is_set():
            started = time.monotonic()
            try:
                self._take_shots()
            except DeviceError as error:
                self._say(False, str(error))
            except Exception as error:
                log.debug("The camera failed", exc_info=True)
                cause = " ".join(str(error).split())[:160]
                self._say(False, f"Reading {self.source.name} failed: {cause}")
            failures = 0 if self._arrived_at - started > SILENCE else failures + 1
            self._worker.stop.wait(_RETRIES[min(failures, len(_RETRIES) - 1)])

    def _take_shots(self) -> None:
        meter, stops = LightMeter(), self.source.stops
        with closing(self.source.shots(self._worker.stop, self._relock)) as shots:
            for shot in shots:
                self._arrived_at = time.monotonic()
                if self._damaged < _MOST_DAMAGED:
                    self._say(True, self.source.name)
                else:
                    self._say(False, f"The pictures from {self.source.name} are damaged.")
                with self._arrived:
                    self._backlog.add(shot)
                    self._arrived.notify()
                held, stops = stops == self.source.stops, self.source.stops
                if meter.has_changed(shot, held and self.source.exposure == "locked"):
                    self.relock()

    def _notice_silence(self) -> None:
        """OpenCV can sit in one read for ten seconds, so the source may be slow to say."""
        if self.status and self.status.ok and time.monotonic() - self._arrived_at > SILENCE + 1:
            self._say(False, f"The picture from {self.source.name} has frozen.")

    def _say(self, ok: bool, detail: str) -> None:
        status = DeviceStatus(STATUS_NAME, ok, detail)
        with self._arrived:
            if status != self.status and not self._worker.stop.is_set():
                self.status = status
                self._report(status)
