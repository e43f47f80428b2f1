"""One open serial port, and the thread that carries its conversation."""

import errno
import logging
import os
import sys
import threading
import time

import serial

from companion.devices.box.conversation import Conversation
from companion.errors import DeviceError
from companion.worker import Worker

log = logging.getLogger(__name__)

BAUD = 115_200
"""A Pico's USB ignores it. It matters to a box behind a serial adapter."""
LOOK_EVERY, REST = 0.015, 0.25
"""Seconds between looks at the lamps and pings, in a hurry and at rest. A line that arrives, or a
`wake`, does not wait for one."""
WRITE_WITHIN = 1.0
"""Seconds. A box that takes nothing for so long is connected afresh."""
PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
"""What pyserial raises when the other end has gone. `SerialException` is an OSError."""
if sys.platform != "win32":
    import termios

    PORT_ERRORS += (termios.error,)
CAUSES = {
    errno.ENOENT: "is not there; plug the box in",
    errno.EACCES: "may not be opened; add this user to the dialout group",
    errno.EAGAIN: "is in use by another program, perhaps a running table",
    errno.EBUSY: "is in use by another program",
}


def open_port(path: str) -> serial.Serial:
    refusals: tuple[type[Exception], ...] = (*PORT_ERRORS, ValueError)
    try:
        return serial.Serial(
            path, BAUD, timeout=LOOK_EVERY, write_timeout=WRITE_WITHIN, exclusive=True
        )
    except refusals as error:
        number = getattr(error, "errno", None)
        cause = f"will not open: {os.strerror(number)}" if number else "is not a serial port"
        raise DeviceError(f"{path} {CAUSES.get(number or 0, cause)}") from error


class Link:
    """Runs until it is stopped or the port fails."""

    def __init__(self, port: serial.Serial, conversation: Conversation) -> None:
        self.conversation = conversation
        self._port = port
        self._closing = threading.Lock()
        self._worker = Worker("box", self._run, self.wake)
        self._worker.start()

    @property
    def connected(self) -> bool:
        return self._worker.alive

    def stop(self) -> None:
        self._worker.close()

    def wake(self) -> None:
        """Look at the lamps now. It never waits, since closing a stuck port can take seconds."""
        if self._closing.acquire(blocking=False):
            try:
                self._port.cancel_read()
            finally:
                self._closing.release()

    def _run(self) -> None:
        try:
            while not self._worker.stop.is_set():
                self._exchange()
            self._port.write(self.conversation.farewell())
        except PORT_ERRORS as error:
            log.info("Lost the box on %s: %s", self._port.port, error)
        except Exception:
            log.exception("The link to the box on %s failed", self._port.port)
        finally:
            self.conversation.close()
            with self._closing:
                self._port.close()

    def _exchange(self) -> None:
        if output := self.conversation.speak(time.monotonic()):
            self._port.write(output)
        patience = LOOK_EVERY if self.conversation.hurried else REST
        if self._port.timeout != patience:
            self._port.timeout = patience
        data = self._port.read(1)
        if data:
            data += self._port.read(self._port.in_waiting)
        self.conversation.hear(data, time.monotonic())
