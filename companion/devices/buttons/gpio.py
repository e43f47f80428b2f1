"""Buttons and lamps on the Pi's own pins.

Each button joins its pin to ground. Each lamp is an LED and a resistor from its pin to ground.
"""

import logging
import queue
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from companion.devices.banks import BankListener, Button, Fault
from companion.devices.buttons.chip import open_pin_factory
from companion.devices.buttons.contact import Contact
from companion.devices.status import DeviceStatus, Report
from companion.errors import DeviceError
from companion.worker import Worker

log = logging.getLogger(__name__)

BANK = "gpio"
HEADER_PINS = range(28)
LOOK_EVERY, REST = 0.05, 0.25
"""Seconds between looks while a button is down or a lamp blinks, and otherwise. An edge, or a
`wake`, does not wait for one."""
RETRY_AFTER = 5.0
"""Seconds before a pin that would not open is tried again."""
BLINK = 0.25
"""Seconds on, and seconds off."""
EDGES_KEPT = 4096
"""Over a second of the worst chatter."""
SAME_ORIGIN = 30.0
"""Seconds. An edge that seems older was stamped by a clock with another origin."""

Edge = tuple[int, bool, float]


class _Input:
    """An open button. gpiozero holds its callback weakly, so this object keeps it alive."""

    def __init__(self, device: Any, number: int, post: Callable[[Edge], None]) -> None:
        self.device, self._number, self._post = device, number, post
        # gpiozero's own debounce would stamp the last bounce, and lose a short slap.
        device.pin.bounce = None
        device.pin.edges = "both"
        device.pin.when_changed = self._changed

    def _changed(self, ticks: float, level: int) -> None:
        self._post((self._number, not level, ticks))


class GpioBank:
    """Opens the pins on `start`. One that fails is reported and retried, and the rest work."""

    def __init__(
        self,
        pins: Sequence[int],
        lamp_pins: Sequence[int],
        listener: BankListener,
        report: Report,
        pin_factory: Any | None,
        new_contact: Callable[[bool, float], Contact],
    ) -> None:
        self._pins, self._lamp_pins = pins, lamp_pins
        self._listener, self._report = listener, report
        self._factory, self._new_contact = pin_factory, new_contact
        self._inputs: dict[int, _Input] = {}
        self._contacts: dict[int, Contact] = {}
        self._faults: dict[int, Fault | None] = {}
        self._lamps: dict[int, Any] = {}
        self._edges: queue.Queue[Edge | None] = queue.Queue(EDGES_KEPT)
        self._origin, self._blinking = 0.0, False
        self._status: DeviceStatus | None = None
        self._retry_at = 0.0
        self._worker = Worker("gpio", self._run, self.wake)

    @property
    def alive(self) -> bool:
        return self._status is None or self._worker.alive

    def start(self) -> None:
        if self._pins or self._lamp_pins:
            self._open()
        if self._status is not None:
            self._worker.start()

    def stop(self) -> None:
        self._worker.close()
        for device in (*(each.device for each in self._inputs.values()), *self._lamps.values()):
            device.close()

    def wake(self) -> None:
        """Look at the lamps now."""
        self._post(None)

    def _post(self, edge: Edge | None) -> None:
        # An exception here would end lgpio's only thread, and every button with it.
        with suppress(queue.Full):
            self._edges.put_nowait(edge)

    def _open(self) -> None:
        self._retry_at = time.monotonic() + RETRY_AFTER
        try:
            self._factory = self._factory or open_pin_factory()
        except Exception as error:  # lgpio's errors share no base with gpiozero's.
            self._tell([str(error)])
            return
        if self._factory is None:
            return
        wanted = [
            *(("button", n, pin) for n, pin in enumerate(self._pins, 1) if n not in self._inputs),
            *(("lamp", n, pin) for n, pin in enumerate(self._lamp_pins, 1) if n not in self._lamps),
        ]
        problems = []
        for kind, number, pin in wanted:
            try:
                self._open_pin(kind, number, pin)
            except Exception as error:
                problems.append(f"{kind} {number} cannot use GPIO {pin}: {error}")
        self._listener.attached(BANK, len(self._pins))
        self._tell(problems)

    def _open_pin(self, kind: str, number: int, pin: int) -> None:
        from gpiozero import GPIOPinInUse, InputDevice, OutputDevice

        if pin not in HEADER_PINS:
            raise DeviceError("the header has GPIO 0 to 27 (BCM numbers, not positions)")
        try:
            if kind == "lamp":
                self._lamps[number] = OutputDevice(pin, pin_factory=self._factory)
                return
            device = InputDevice(pin, pull_up=True, pin_factory=self._factory)
        except GPIOPinInUse as error:
            raise DeviceError("another button or lamp has that pin") from error
        try:
            self._contacts[number] = self._new_contact(device.is_active, time.monotonic())
            self._inputs[number] = _Input(device, number, self._post)
        except Exception:
            device.close()
            raise

    def _tell(self, problems: list[str]) -> None:
        detail = "; ".join(problems) or f"{len(self._inputs)} on the Pi's pins"
        status = DeviceStatus("buttons", not problems, detail)
        if status != self._status:
            self._status = status
            self._report(status)

    def _run(self) -> None:
        while not self._worker.stop.is_set():
            try:
                self._step()
            except Exception as error:
                log.exception("The buttons failed")
                self._retry_at = time.monotonic() + RETRY_AFTER
                self._tell([f"the buttons failed: {error}"])

    def _step(self) -> None:
        busy = self._blinking or any(contact.down for contact in self._contacts.values())
        with suppress(queue.Empty):
            if edge := self._edges.get(timeout=LOOK_EVERY if busy else REST):
                self._take(*edge)
        now = time.monotonic()
        if not self._edges.empty():
            return  # A release may be waiting, so it is too soon to call a press long.
        self._watch_contacts(now)
        self._light(now)
        if self._status and not self._status.ok and now >= self._retry_at:
            self._open()

    def _take(self, number: int, down: bool, ticks: float) -> None:
        now = time.monotonic()
        if not 0 <= now - (ticks + self._origin) < SAME_ORIGIN:
            self._origin = now - ticks
        at = ticks + self._origin
        if self._contacts[number].edge(down, at):
            self._listener.pressed(Button(BANK, number), at, 0.0)

    def _watch_contacts(self, now: float) -> None:
        for number, contact in self._contacts.items():
            if contact.became_long(now):
                self._listener.held(Button(BANK, number))
            if (fault := contact.fault(now)) != self._faults.get(number):
                self._faults[number] = fault
                self._listener.faulted(Button(BANK, number), fault)

    def _light(self, now: float) -> None:
        wanted = self._listener.lamps(BANK)
        self._blinking = "blink" in wanted.values()
        bright = ("on", "blink") if int(now / BLINK) % 2 else ("on",)
        for number, lamp in self._lamps.items():
            if lamp.is_active != (wanted.get(number) in bright):
                lamp.toggle()
