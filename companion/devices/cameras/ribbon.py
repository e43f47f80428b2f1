"""The Pi's ribbon camera, through `rpicam-vid`, whose libraries then stay out of our process."""

import math
import os
import re
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import IO

from companion.devices.cameras.sensor_modes import lists_a_camera, mode_options
from companion.devices.cameras.shots import YuvShot
from companion.devices.cameras.source import SETTLING, SILENCE, Mode, Shots, Source
from companion.errors import DeviceError

NAME = "Pi camera"

_ROW = 128
"""Pixels. Rows of any other multiple come padded, differently on each model."""

_STARTING = 10.0
"""Seconds that the program may take to deliver its first frame."""

_BRIEF = 2.0
"""Seconds for the program to end when told."""

_FOCUSED = 2  # libcamera's AfStateFocused.


def program() -> str | None:
    return shutil.which("rpicam-vid") or shutil.which("libcamera-vid")


def is_connected() -> bool:
    return lists_a_camera(_listing())


def _listing() -> str:
    path = program()
    if path is None:
        return ""
    try:
        listed = subprocess.run([path, "--list-cameras"], capture_output=True, timeout=_STARTING)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return (listed.stdout + listed.stderr).decode(errors="replace")


class Ribbon(Source):
    """A running `rpicam-vid` takes no orders, so it is run once to measure and again to film."""

    def __init__(self, mode: Mode) -> None:
        super().__init__(NAME)
        width = math.ceil(mode.size[0] / _ROW) * _ROW
        self._size = (width, round(mode.size[1] * width / mode.size[0] / 2) * 2)
        self._mode = mode
        self._sensor: list[str] = []

    def shots(self, stop: Event, relock: Event) -> Shots:
        # Once found it is kept, so that the view stays the same after a fault.
        self._sensor = self._sensor or mode_options(_listing(), self._size, self._mode.fps)
        while not stop.is_set():
            relock.clear()
            self.exposure = "settling"
            with tempfile.TemporaryDirectory(prefix="companion-camera-") as folder:
                notes = Path(folder, "metadata.txt")
                notes.touch()
                measuring = ["--metadata", str(notes), "--metadata-format", "txt"]
                yield from self._film(measuring, lambda: stop.is_set() or relock.is_set(), SETTLING)
                metadata = notes.read_text(errors="replace")
            while not (stop.is_set() or relock.is_set()):
                yield from self._film_locked(metadata, stop, relock)

    def _film_locked(self, metadata: str, stop: Event, relock: Event) -> Shots:
        stops = self.stops
        locks = locking_options(metadata, self._mode.mains_hz, stops)
        self.exposure = "locked" if locks else "automatic"
        return self._film(locks, lambda: stop.is_set() or relock.is_set() or stops != self.stops)

    def _film(
        self, options: list[str], done: Callable[[], bool], seconds: float = math.inf
    ) -> Shots:
        with closing(self._run(options)) as shots:
            first = math.inf
            for shot in shots:
                yield shot
                first = min(first, shot.at)
                if done() or shot.at - first >= seconds:
                    return

    def _command(self) -> list[str]:
        path = program()
        if path is None:
            raise DeviceError("The Pi camera needs rpicam-vid: sudo apt install rpicam-apps")
        return [
            *(path, "-t", "0", "-n", "--flush", "--codec", "yuv420", "-o", "-"),
            *("--width", str(self._size[0]), "--height", str(self._size[1]), *self._sensor),
            *("--framerate", f"{self._mode.fps:g}", "--verbose", "0"),
            *("--flicker-period", f"{round(_flicker_period(self._mode.mains_hz))}us"),
        ]

    def _run(self, options: list[str]) -> Shots:
        command = self._command() + options
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
            ) as process,
        ):
            assert process.stdout
            try:
                patience = _STARTING
                while shot := self._read(process.stdout.fileno(), patience):
                    yield shot
                    patience = SILENCE
            finally:
                _end(process)
            raise DeviceError(f"The Pi camera stopped ({_last_line(log)}). Check its ribbon.")

    def _read(self, pipe: int, patience: float) -> YuvShot | None:
        data = bytearray(self._size[0] * self._size[1] * 3 // 2)
        rest, at = memoryview(data), math.inf
        waiting = select.poll()
        waiting.register(pipe, select.POLLIN)
        while rest:
            if not waiting.poll(patience * 1000):
                raise DeviceError("The Pi camera has frozen. Check its ribbon at both ends.")
            # A frame is written once it has been read out and processed, about a frame late.
            at = min(at, time.monotonic() - 1 / self._mode.fps)
            count = os.readv(pipe, [rest])
            if not count:
                return None
            rest = rest[count:]
        return YuvShot(data, self._size, at)


def locking_options(metadata: str, mains_hz: int, stops: int = 0) -> list[str]:
    """Options that hold what the last frames used, less `stops`. None if the camera did not say."""

    def last(name: str) -> list[float]:
        lines = re.findall(rf"^{name}=(.*)\n", metadata, re.MULTILINE)
        return [float(number) for number in re.findall(r"\d+\.?\d*", lines[-1])] if lines else []

    shutter, gain, colours = last("ExposureTime"), last("AnalogueGain"), last("ColourGains")
    if not (shutter and gain and len(colours) == 2):
        return []
    light = shutter[0] * gain[0] * (last("DigitalGain") or [1.0])[0] / 2**stops
    if not light:
        return []
    # A whole number of the lamp's flickers gives every row of every frame the same light.
    period, longest = _flicker_period(mains_hz), min(shutter[0], light)
    steady = math.floor(longest / period + 0.05) * period or longest
    options = ["--shutter", str(round(steady)), "--gain", f"{light / steady:.3f}"]
    if last("AfState") == [_FOCUSED] and (lens := last("LensPosition")):
        # Left to itself, the lens hunts after every hand.
        options += ["--lens-position", f"{lens[0]:.2f}"]
    return [*options, "--awbgains", f"{colours[0]:.3f},{colours[1]:.3f}"]


def _flicker_period(mains_hz: int) -> float:
    """In microseconds. A lamp flashes twice in each cycle."""
    return 1e6 / (2 * mains_hz)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        # Reading on lets it finish the frame that it is writing.
        process.communicate(timeout=_BRIEF)
    except subprocess.TimeoutExpired:
        process.kill()


def _last_line(log: IO[bytes]) -> str:
    log.seek(0)
    lines = log.read().decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    errors = [line for line in lines if line.startswith("ERROR")] or lines
    return errors[-1].removeprefix("ERROR:").strip("* ")[:160]
