"""A Pico's `machine` module and counter, for running the real firmware on a computer.

This file runs under MicroPython's Unix port, or CPython, with the serial line on stdin and stdout.
Each line on the control pipe is `MICROSECONDS PIN,PIN,...`: the pins that are down from that time
on the monotonic clock. Interrupts are served in pin order with the heap locked, as on the board.
"""

import os
import select
import sys
import time

PERIOD = 1 << 30
HANDLER_US = 40
MICROPYTHON = sys.implementation.name == "micropython"

if MICROPYTHON:
    import micropython

    lock_heap, unlock_heap = micropython.heap_lock, micropython.heap_unlock
    monotonic_us = time.ticks_us
else:
    lock_heap = unlock_heap = lambda: None

    def monotonic_us():
        return time.monotonic_ns() // 1000


class Pin:
    IN, OUT, PULL_UP, IRQ_FALLING, IRQ_RISING = 0, 1, 1, 4, 8

    def __init__(self, number, mode, pull=None, value=0):
        assert number <= 22 or 26 <= number <= 28, "not on a Pico's header"
        assert mode == Pin.OUT or pull == Pin.PULL_UP, "the input would float"
        self._number, self._value = number, value

    def irq(self, handler, trigger, hard=False):
        assert hard and trigger == Pin.IRQ_FALLING | Pin.IRQ_RISING
        board.handlers[self._number] = handler

    def value(self, value):
        if int(value) != self._value:
            self._value = int(value)
            board.outputs.write(f"{self._number} {self._value}\n".encode())


class Board:
    """Stands in for the `machine`, `time` and `micropython` modules at once."""

    Pin = Pin

    def __init__(self):
        self.mem32 = {0xD0000004: PERIOD - 1}
        self.handlers = {}
        self.outputs = open(os.getenv("PICO_OUTPUTS"), "ab", 0)  # noqa: SIM115
        self._control = open(os.getenv("PICO_CONTROL"), "r+b", 0)  # noqa: SIM115
        self._poll = select.poll()
        self._poll.register(self._control, select.POLLIN)
        self._script = []
        self._zero = monotonic_us() - int(os.getenv("PICO_TICKS"))
        self._stamp = None
        self._masked = False

    def ticks_us(self):
        if self._stamp is not None:
            return self._stamp
        now = monotonic_us()
        if not self._masked:
            self._run_script(now)
        return (now - self._zero) % PERIOD

    def ticks_diff(self, later, earlier):
        return (later - earlier + PERIOD // 2) % PERIOD - PERIOD // 2

    def disable_irq(self):
        self._masked = True

    def enable_irq(self, _state):
        self._masked = False

    def unique_id(self):
        return os.getenv("PICO_ID").encode()

    def alloc_emergency_exception_buf(self, _size):
        pass

    def kbd_intr(self, _byte):
        pass

    def sleep_ms(self, ms):
        time.sleep(ms / 1000)

    def reset(self):
        with open("main.py") as main:
            exec(main.read(), {"__name__": "__main__"})

    def _run_script(self, now):
        while self._poll.poll(0):
            at, *pins = self._control.readline().decode().replace(",", " ").split()
            self._script.append((int(at), PERIOD - 1 - sum(1 << int(pin) for pin in pins)))
        while self._script and self._script[0][0] <= now:
            self._interrupt(*self._script.pop(0))

    def _interrupt(self, at, levels):
        changed, self.mem32[0xD0000004] = levels ^ self.mem32[0xD0000004], levels
        for number in sorted(self.handlers):
            if changed >> number & 1 and (handler := self.handlers[number]):
                self._stamp = (at - self._zero) % PERIOD
                lock_heap()
                try:
                    handler(None)
                finally:
                    unlock_heap()
                self._stamp, at = None, at + HANDLER_US


board = Board()
sys.modules["machine"] = sys.modules["time"] = sys.modules["micropython"] = board
if not MICROPYTHON:
    sys.stdin = sys.stdin.buffer.raw.__class__(0, closefd=False)
    sys.stdin.buffer = sys.stdin
