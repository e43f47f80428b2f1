"""The main loop: presses out until they are acknowledged, pings answered, lamps lit."""

import binascii
import os

import machine
import micropython

from firmware.board import BUTTON_PINS, Inputs, Lamps, now, since
from firmware.switch import Switch
from firmware.wire import Receiver, send

PROTOCOL = 1
REPEAT_US = 50_000
GIVE_UP_US = 5_000_000
# Presses awaiting an ACK. With nobody listening, the oldest are dropped.
MOST_UNACKNOWLEDGED = 64
# How often HELLO is offered and a held button is told of.
BEAT_US = 250_000
BEATS_A_SECOND = 4


class Box:
    def __init__(self, inputs: Inputs, lamps: Lamps) -> None:
        self._inputs, self._lamps, self._receiver = inputs, lamps, Receiver()
        self._name = binascii.hexlify(machine.unique_id()).decode()
        self._boot = binascii.hexlify(os.urandom(4)).decode()
        self._levels = inputs.start()
        self._beat_at = now()
        self._switches = [Switch(not self._levels >> pin & 1, now()) for pin in BUTTON_PINS]
        self._faults = ["none"] * len(BUTTON_PINS)
        self._unacknowledged: dict[int, tuple[int, int, int]] = {}
        self._seq = self._beats = 0
        self._heard = False
        self._hello()

    def step(self) -> None:
        words = self._receiver.receive(wait_ms=1)
        if words:
            self._heard = True
            self._obey(words)
        self._inputs.sample()
        while change := self._inputs.take():
            self._changed(*change)
        ticks = now()
        self._repeat(ticks)
        self._lamps.blink(ticks)
        if since(self._beat_at, ticks) >= BEAT_US:
            self._beat(ticks)

    def _obey(self, words: "list[str]") -> None:
        number = int(words[1]) if len(words) > 1 and words[1].isdigit() else None
        if words == ["WHO"]:
            self._hello()
        elif number is None:
            return
        elif words[0] == "PING":
            send("PONG", words[1], now())
        elif words[0] == "ACK":
            self._unacknowledged.pop(number, None)
        elif words[0] == "LAMP" and len(words) == 3:
            self._lamps.set(number, words[2])

    def _hello(self) -> None:
        send("HELLO", PROTOCOL, self._name, self._boot, len(BUTTON_PINS))
        for index, fault in enumerate(self._faults):
            if fault != "none":
                send("FAULT", index + 1, fault)

    def _changed(self, ticks: int, levels: int) -> None:
        changed, self._levels = levels ^ self._levels, levels
        for index, pin in enumerate(BUTTON_PINS):
            if changed >> pin & 1 and self._switches[index].edge(not levels >> pin & 1, ticks):
                self._seq += 1
                self._unacknowledged.pop(self._seq - MOST_UNACKNOWLEDGED, None)
                self._offer(self._seq, index + 1, ticks)

    def _offer(self, seq: int, button: int, pressed_at: int) -> None:
        self._unacknowledged[seq] = (button, pressed_at, now())
        send("PRESS", seq, button, pressed_at)

    def _repeat(self, ticks: int) -> None:
        for seq in sorted(self._unacknowledged):
            button, pressed_at, sent_at = self._unacknowledged[seq]
            if since(pressed_at, ticks) > GIVE_UP_US:
                del self._unacknowledged[seq]
            elif since(sent_at, ticks) >= REPEAT_US:
                self._offer(seq, button, pressed_at)

    def _beat(self, ticks: int) -> None:
        self._beat_at, self._beats = ticks, (self._beats + 1) % BEATS_A_SECOND
        if not self._heard:
            self._hello()
        for index, switch in enumerate(self._switches):
            if self._beats == 0:
                switch.second_passed(ticks)
            if switch.fault != self._faults[index]:
                self._faults[index] = switch.fault
                self._inputs.listen(index, switch.fault != "chatter")
                send("FAULT", index + 1, switch.fault)
            if switch.down and switch.fault == "none" and since(switch.down_at, ticks) > BEAT_US:
                send("HELD", index + 1, since(switch.down_at, ticks) // 1000)


def run() -> None:
    """Until the power goes, or a tool such as mpremote asks for the prompt."""
    micropython.alloc_emergency_exception_buf(100)
    inputs, lamps = Inputs(), Lamps()
    micropython.kbd_intr(-1)
    try:
        box = Box(inputs, lamps)
        while True:
            box.step()
    finally:
        micropython.kbd_intr(3)
        inputs.stop()
        lamps.darken()
