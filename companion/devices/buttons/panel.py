"""Every wired button and lamp at the table, as one device."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from companion.devices.box import Boxes
from companion.devices.buttons.contact import DEBOUNCE, LONG_PRESS, Contact
from companion.devices.buttons.gpio import GpioBank
from companion.devices.buttons.seat_map import SeatMap
from companion.devices.buttons.switchboard import Switchboard
from companion.devices.lineup import Lineup
from companion.devices.remembered import Remembered
from companion.devices.status import Report
from companion.engine.presses import Lamp, Press

BUTTON_PINS = (5, 6, 12, 13, 16, 26)
LAMP_PINS = (17, 22, 23, 24, 25, 27)
"""BCM numbers that no HAT, serial console or boot sequence uses. The lamps' start pulled low."""
WIRED_HOLD = 0.010
"""Seconds for a press to get here from the kernel or over USB."""
REPEAT_HOLD = 0.060
"""Seconds more for a box to repeat a line that was lost."""


class Panel:
    """The Pi's pins and the buzzer boxes. With no `serial_ports`, boxes are found by USB id."""

    def __init__(
        self,
        pins: Sequence[int],
        lamp_pins: Sequence[int],
        serial_ports: Sequence[str],
        preferences: Remembered,
        on_press: Callable[[Press], None],
        on_long_press: Callable[[int], None],
        report: Report,
        pin_factory: Any | None = None,
        debounce: float = DEBOUNCE,
        long_press: float = LONG_PRESS,
        lineup: Callable[[], Lineup] = Lineup,
    ) -> None:
        seats = SeatMap(preferences, lineup)
        self.switchboard = Switchboard(seats, on_press, on_long_press, report)
        new_contact = partial(Contact, debounce=debounce, long_press=long_press)
        self._gpio = GpioBank(pins, lamp_pins, self.switchboard, report, pin_factory, new_contact)
        self._boxes = Boxes(serial_ports, self.switchboard, report, long_press)

    def __enter__(self) -> Self:
        self._gpio.start()
        self._boxes.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._boxes.stop()
        self._gpio.stop()

    @property
    def alive(self) -> bool:
        return self._gpio.alive and self._boxes.alive

    def hold(self) -> float:
        """Seconds for which a press must wait now, in case an earlier one is on its way."""
        return WIRED_HOLD + (REPEAT_HOLD if self._boxes.expecting_press() else 0.0)

    def show_lamps(self, lamps: Mapping[int, Lamp]) -> None:
        """Light these seats' lamps and no others. Never blocks."""
        self.switchboard.show_lamps(lamps)
        self._gpio.wake()
        self._boxes.wake()
