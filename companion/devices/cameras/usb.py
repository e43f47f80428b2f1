"""A USB camera, through OpenCV."""

import logging
import os
import struct
import sys
import time
from collections.abc import Iterator
from threading import Event

import cv2
import numpy as np

from companion.devices.cameras import locking
from companion.devices.cameras.mjpeg import JpegCutter
from companion.devices.cameras.shots import PictureShot, Shot
from companion.devices.cameras.source import SILENCE, Mode, Shots, Source
from companion.errors import DeviceError

log = logging.getLogger(__name__)

_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_SET_CONTROL = 0xC008561C  # VIDIOC_S_CTRL
_POWER_LINE_FREQUENCY = 0x00980918
_MAINS_SETTING = {50: 1, 60: 2}
_OLDEST_STAMP = 1.0
"""Seconds. A driver's stamp further back than this is on some other clock."""


class Usb(Source):
    def __init__(self, device: int | str, mode: Mode, name: str | None = None) -> None:
        if isinstance(device, int) and sys.platform == "linux":
            device = f"/dev/video{device}"
        super().__init__(name or f"camera {device}")
        self._device, self._mode = device, mode

    def shots(self, stop: Event, relock: Event) -> Shots:
        capture = self._open()
        try:
            relock.set()
            lock, measured, stops = None, 0.0, 0
            for shot in self._read(capture, stop):
                if relock.is_set():
                    relock.clear()
                    self.exposure, lock = "settling", locking.lock(capture, self._mode.mains_hz)
                    next(lock)
                try:
                    if lock:
                        lock.send(shot)
                except StopIteration as done:
                    self.exposure, lock = done.value, None
                    measured, stops = capture.get(cv2.CAP_PROP_EXPOSURE), 0
                if self.exposure == "locked" and stops != self.stops:
                    stops = self.stops
                    locking.set_shutter(capture, measured / 2**stops, self._mode.mains_hz)
                yield shot
        finally:
            locking.unlock(capture)
            capture.release()

    def _open(self) -> cv2.VideoCapture:
        device = self._device
        if isinstance(device, str):
            if not os.path.exists(device):
                raise DeviceError(f"There is no camera at {device}. Plug it in.")
            if not os.access(device, os.R_OK | os.W_OK):
                raise DeviceError(f"No permission to use {device}. Join the group 'video'.")
            _set_mains(device, self._mode.mains_hz)
        capture = cv2.VideoCapture(device, cv2.CAP_V4L2 if isinstance(device, str) else cv2.CAP_ANY)
        if not capture.isOpened():
            raise DeviceError(f"Cannot open {self.name}. Is another program using it?")
        # Uncompressed frames, which OpenCV prefers, do not fit through USB 2 at this rate.
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._mode.size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._mode.size[1])
        capture.set(cv2.CAP_PROP_FPS, self._mode.fps)
        if isinstance(device, str) and capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        return capture

    def _read(self, capture: cv2.VideoCapture, stop: Event) -> Iterator[Shot]:
        last_stamp, last_frame = 0.0, time.monotonic()
        while not stop.is_set():
            read, raw = capture.read()
            if not read:
                raise DeviceError(f"No picture comes from {self.name}. Plug it in again.")
            now, stamp = time.monotonic(), capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            at = stamp if 0 <= now - stamp < _OLDEST_STAMP else now
            if stamp <= 0 or stamp != last_stamp:
                for shot in _shots_in(np.asarray(raw, np.uint8), at):
                    last_stamp, last_frame = stamp, now
                    yield shot
            else:
                stop.wait(1 / self._mode.fps)
            if now - last_frame > SILENCE:
                raise DeviceError(f"The picture from {self.name} has frozen. Plug it in again.")


def _shots_in(raw: np.typing.NDArray[np.uint8], at: float) -> list[Shot]:
    """OpenCV gives a picture, or with conversion off the JPEG's bytes, which may be torn."""
    return [PictureShot(raw, at)] if raw.ndim == 3 else [*JpegCutter().feed(raw.tobytes(), at)]


def _set_mains(device: str, mains_hz: int) -> None:
    """Tell the camera how the lamps flicker. OpenCV has no property for it."""
    import fcntl  # Not on Windows, where cameras have numbers instead of paths.

    control = struct.pack("Ii", _POWER_LINE_FREQUENCY, _MAINS_SETTING.get(mains_hz, 0))
    try:
        with open(device, "r+b", buffering=0) as file:
            fcntl.ioctl(file, _SET_CONTROL, control)
    except OSError as error:
        log.debug("%s has no setting for mains flicker: %s", device, error)
