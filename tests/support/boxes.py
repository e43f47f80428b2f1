"""Buzzer boxes on a pty: the real firmware in a simulated Pico, and a plain scripted box."""

import os
import pty
import select
import shutil
import subprocess
import sys
import threading
import time
import tty
import warnings
from functools import reduce
from operator import xor
from pathlib import Path

ROOT = Path(__file__).parents[2]
MICROPYTHON = shutil.which("micropython")
PERIOD = 1 << 30
BUTTON_PINS = range(2, 14)
LAMP_PINS = (*range(14, 23), 26, 27, 28)
"""As the wiring page gives them."""


def sealed(text):
    return f"{text}*{reduce(xor, text.encode(), 0):02X}\n".encode()


class Cable:
    """A pty whose far end appears at `path`, until it is closed."""

    def __init__(self, path):
        self.path = str(path)
        self.near, self.far = pty.openpty()
        tty.setraw(self.far)
        os.symlink(os.ttyname(self.far), path)

    def close(self):
        os.unlink(self.path)
        os.close(self.near)
        os.close(self.far)


class FirmwareBox:
    """The files in firmware/, running. Give `path` to the table as a serial port.

    With `prompt`, the board is a new one instead: MicroPython's prompt, with `folder` as its flash.
    """

    def __init__(self, folder, ticks=0, prompt=False, micropython=MICROPYTHON):
        if not micropython:
            warnings.warn("No micropython on PATH: the firmware runs under CPython.", stacklevel=2)
        folder.mkdir(exist_ok=True)
        self._outputs = folder / "outputs"
        self._outputs.touch()
        os.mkfifo(folder / "control")
        self._control = os.open(folder / "control", os.O_RDWR)
        self._cable = Cable(folder / "tty")
        self.path = self._cable.path
        libraries = os.pathsep.join([str(ROOT / "tests/support"), "" if prompt else str(ROOT)])
        self.process = subprocess.Popen(
            [
                *([micropython] if micropython else [sys.executable, "-uS"]),
                *(["-i"] if prompt else []),
                *("-c", "import pico" if prompt else "import pico; pico.board.reset()"),
            ],
            cwd=folder if prompt else ROOT / "firmware",
            stdin=self._cable.near,
            stdout=self._cable.near,
            env={
                "MICROPYPATH": libraries,
                "PYTHONPATH": libraries,
                "PICO_CONTROL": str(folder / "control"),
                "PICO_OUTPUTS": str(self._outputs),
                "PICO_TICKS": str(ticks),
                "PICO_ID": "pico",
            },
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._control)
        self._cable.close()

    def set_down(self, buttons, at=None):
        """From `at` on the monotonic clock, these buttons are down and no others."""
        pins = ",".join(str(BUTTON_PINS[button - 1]) for button in buttons)
        os.write(self._control, f"{round((at or time.monotonic()) * 1e6)} {pins}\n".encode())

    def slap(self, times):
        """Press each button at its time in `{button: at}`, and let all go 5 ms after the last."""
        for at in sorted(set(times.values())):
            self.set_down([button for button in times if times[button] <= at], at)
        self.set_down([], max(times.values()) + 0.005)

    def lamp_changes(self):
        """Each `(button, lit)` so far."""
        lines = self._outputs.read_text().split("\n")[:-1]
        return [(LAMP_PINS.index(int(pin)) + 1, lit == "1") for pin, lit in map(str.split, lines)]

    def lit(self):
        return {button for button, lit in dict(self.lamp_changes()).items() if lit}


class PlainBox:
    """Someone else's box, which speaks only the required lines."""

    def __init__(self, path, name="plain", boot="1"):
        self.name, self.boot = name, boot
        self.heard = []
        self._cable = Cable(path)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._answer)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()
        self._cable.close()

    def ticks(self):
        return time.monotonic_ns() // 1000 % PERIOD

    def say(self, text):
        os.write(self._cable.near, sealed(text))

    def _answer(self):
        partial = b""
        while not self._stopping.is_set():
            if select.select([self._cable.near], [], [], 0.02)[0]:
                *lines, partial = (partial + os.read(self._cable.near, 4096)).split(b"\n")
                for line in lines:
                    self._obey(line)

    def _obey(self, line):
        text = line[:-3].decode()
        assert sealed(text) == line + b"\n"
        self.heard.append(text)
        if text == "WHO":
            self.say(f"HELLO 1 {self.name} {self.boot} 4")
        elif text.startswith("PING "):
            self.say(f"PONG {text.split()[1]} {self.ticks()}")
