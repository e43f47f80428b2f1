"""The Pico's pins and its counter.

Each button joins its pin to ground. Each lamp is an LED and a resistor from its pin to ground.
"""

from array import array
from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

from machine import Pin, disable_irq, enable_irq, mem32

BUTTON_PINS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13)
LAMP_PINS = (14, 15, 16, 17, 18, 19, 20, 21, 22, 26, 27, 28)
# The register that holds every input's level, on the RP2040 and the RP2350.
GPIO_IN = 0xD0000004
# Changes of level that can wait for the main loop: twelve bouncing buttons make about 200.
RING = 512


def now() -> int:
    """Microseconds, modulo 2**30."""
    ticks: int = ticks_us()
    return ticks


def since(then: int, ticks: int) -> int:
    """Microseconds from `then` to `ticks`, across a wrap. Right for up to nine minutes."""
    difference: int = ticks_diff(ticks, then)
    return difference


class Inputs:
    """Stamps each change of the buttons in a hard interrupt, and queues it for the main loop.

    Interrupts that fall due together are served in pin order. So the handler ignores its own pin
    and reads them all at once: buttons that are down by then get the same stamp.
    """

    def __init__(self) -> None:
        self._pins = [Pin(number, Pin.IN, Pin.PULL_UP) for number in BUTTON_PINS]
        self._mask = sum(1 << number for number in BUTTON_PINS)
        self._stamps = array("i", [0] * RING)
        self._levels = array("i", [0] * RING)
        self._head = self._tail = 0
        self._latest = 0

    def start(self) -> int:
        """Returns the levels to begin from: a bit for each pin, clear while its button is down."""
        levels: int = mem32[GPIO_IN] & self._mask
        self._latest = levels
        for index in range(len(self._pins)):
            self.listen(index, True)
        return levels

    def stop(self) -> None:
        for index in range(len(self._pins)):
            self.listen(index, False)

    def listen(self, index: int, wanted: bool) -> None:
        """A pin that is not listened to raises no interrupt, but `sample` still sees it."""
        handler = self._interrupt if wanted else None
        self._pins[index].irq(handler, Pin.IRQ_FALLING | Pin.IRQ_RISING, hard=True)

    def sample(self) -> None:
        """Catch up with any change that raised no interrupt, or that found the ring full."""
        state = disable_irq()
        self._interrupt(None)
        enable_irq(state)

    def take(self) -> "tuple[int, int] | None":
        """The oldest change, as its stamp and the levels after it."""
        tail = self._tail
        if tail == self._head:
            return None
        change = self._stamps[tail], self._levels[tail]
        self._tail = (tail + 1) % RING
        return change

    def _interrupt(self, _pin: object) -> None:
        # The heap is locked here: small integers and existing arrays only.
        levels = mem32[GPIO_IN] & self._mask
        stamp = ticks_us()
        head = self._head
        following = (head + 1) % RING
        if levels != self._latest and following != self._tail:
            self._stamps[head] = stamp
            self._levels[head] = self._latest = levels
            self._head = following


class Lamps:
    BLINK_US = 1 << 18  # About a quarter of a second, and it divides the counter's period.

    def __init__(self) -> None:
        self._pins = [Pin(number, Pin.OUT, value=0) for number in LAMP_PINS]
        self._states = ["off"] * len(LAMP_PINS)
        self._bright = False

    def set(self, button: int, state: str) -> None:
        if 1 <= button <= len(self._pins) and state in ("off", "on", "blink"):
            self._states[button - 1] = state
            self._show(button - 1)

    def darken(self) -> None:
        for index in range(len(self._pins)):
            self.set(index + 1, "off")

    def blink(self, ticks: int) -> None:
        bright = bool(ticks & self.BLINK_US)
        if bright != self._bright:
            self._bright = bright
            for index in range(len(self._pins)):
                self._show(index)

    def _show(self, index: int) -> None:
        state = self._states[index]
        self._pins[index].value(state == "on" or (state == "blink" and self._bright))
