"""A video file, played as if it were happening now."""

import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event

import cv2
import numpy as np

from companion.devices.cameras.shots import PictureShot
from companion.devices.cameras.source import Mode, Shots, Source
from companion.errors import DeviceError

_BELIEVABLE_FPS = (0.3, 240.0)
"""Some containers state a clock's rate, or nothing, in place of the frame rate."""


class Video(Source):
    """Played once at its own rate, from when it is first watched. Its last frame then stays."""

    def __init__(self, path: Path, mode: Mode) -> None:
        super().__init__(path.name.rpartition("@")[2])
        self._path, self._mode = path, mode
        self._unplayable: tuple[int, int, int] | None = None

    def shots(self, stop: Event, relock: Event) -> Shots:
        if not self._path.is_file():
            # It may be a stream's address, password and all, typed without its http://.
            raise DeviceError(
                f"There is no camera or video file “{str(self._path).rpartition('@')[2]}”. "
                "Give auto, none, pi, a device, a video file or an http:// address."
            )
        last, file = None, self._path.stat()
        version = (file.st_ino, file.st_size, file.st_mtime_ns)
        # FFmpeg prints its complaints, so a bad file is not tried again until it changes.
        if version != self._unplayable:
            # An absolute path, so that FFmpeg cannot take a name with a colon for a protocol.
            capture = cv2.VideoCapture(str(self._path.absolute()))
            try:
                for last in self._play(capture, stop):
                    yield last
            finally:
                capture.release()
        if last is None:
            self._unplayable = version
            raise DeviceError(f"{self._path} is no video that can be played.")
        while not stop.wait(1 / self._mode.fps):
            yield PictureShot(last.picture, time.monotonic())

    def _play(self, capture: cv2.VideoCapture, stop: Event) -> Iterator[PictureShot]:
        fps = capture.get(cv2.CAP_PROP_FPS)
        if not _BELIEVABLE_FPS[0] <= fps <= _BELIEVABLE_FPS[1]:
            fps = self._mode.fps
        due = time.monotonic()
        while not stop.is_set():
            read, picture = capture.read()
            if not read:
                return
            # A machine that falls behind plays on from there, and does not rush to catch up.
            due = max(due, time.monotonic() - 1 / fps)
            stop.wait(due - time.monotonic())
            yield PictureShot(np.asarray(picture, np.uint8), due)
            while not (self.watched.is_set() or stop.wait(1 / self._mode.fps)):
                due = time.monotonic()
                yield PictureShot(np.asarray(picture, np.uint8), due)
            due += 1 / fps
