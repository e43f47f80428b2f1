"""Which serial ports to try."""

import os
from collections.abc import Sequence

from serial.tools import list_ports

USB_ID = (0x2E8A, 0x0005)
"""Any Pico that runs MicroPython."""


def picos() -> dict[str, str | None]:
    """Each plugged-in Pico's port, with its USB serial number."""
    ports = list_ports.comports()
    return {port.device: port.serial_number for port in ports if (port.vid, port.pid) == USB_ID}


class Finder:
    """Every Pico, or only the ports named. A named Pico is followed if it changes its name."""

    def __init__(self, named: Sequence[str]) -> None:
        self._named = list(dict.fromkeys(named))
        self._serial_numbers: dict[str, str] = {}

    def paths(self) -> list[str]:
        plugged = picos()
        if not self._named:
            return list(plugged)
        return list(dict.fromkeys(self._follow(path, plugged) for path in self._named))

    def _follow(self, path: str, plugged: dict[str, str | None]) -> str:
        if os.path.exists(path):
            if number := plugged.get(os.path.realpath(path)):
                self._serial_numbers[path] = number
            return path
        known = self._serial_numbers.get(path)
        return next((port for port, number in plugged.items() if known and number == known), path)
