"""One connection to one box, with no port or clock of its own: bytes and times in, bytes out."""

import math

from companion.devices.banks import BankListener, Button
from companion.devices.box.lines import (
    PROTOCOL,
    Faulted,
    Held,
    Hello,
    LineReader,
    Pong,
    Pressed,
    encode,
)
from companion.devices.box.sequence import PressSequence
from companion.devices.box.timing import OLDEST, BoxTiming, is_possible
from companion.invocation import how_to_flash

FIRST_PINGS = 12
FIRST_PINGS_EVERY = 0.015
PING_EVERY = 0.5
"""Seconds. The pings that are kept then span half a minute, which is enough to show drift."""
PINGS_AWAITED = 16
ASK_EVERY = 1.0
"""Seconds between WHOs to a box that has not said who it is."""
ANSWER_WITHIN = 0.25
"""Seconds that a doubtful press waits for a HELLO and a PONG. They take milliseconds."""
MOST_WAITING = 256
SILENT_AFTER = 4.0
"""Seconds without a good line before the host is told."""
UNNAMED_BUTTONS = 12
"""Assumed of a box until its HELLO."""

Sequences = dict[tuple[str, str], PressSequence]
"""By box and boot, from connections that have ended: a repeat after a replug still counts once."""


class Conversation:
    """Presses pass straight through, except in doubt: on connecting, or if the box seems to have
    restarted. They then wait for a HELLO and a PONG, to tell the fresh from the left over.
    """

    def __init__(
        self, port: str, listener: BankListener, sequences: Sequences, long_press: float, now: float
    ) -> None:
        self.hello: Hello | None = None
        self.expecting_until = -math.inf
        """Until when a press may still be on its way. Other threads read it."""
        self._listener, self._sequences, self._long_press = listener, sequences, long_press
        self._bank = f"box:{port}"
        self._reader, self._sequence, self._timing = LineReader(), PressSequence(), BoxTiming()
        self._output = bytearray()
        self._heard_at = self._connected_at = self._ask_at = self._ping_at = now
        # A PONG left over from an earlier connection must match none of this one's pings.
        self._ping_number = int(now * 100) % 10_000 * 100
        self._pings: dict[int, float] = {}
        self._quick_pings = 0
        self._waiting: list[tuple[Pressed, float]] = []
        self._awaited: set[type] = set()
        self._doubt_until = now
        self._may_become_long: set[int] = set()
        self._lamps: dict[int, str] = {}
        self._doubt(now)

    @property
    def box(self) -> str:
        """The box's name, or "" until it has given one."""
        return self.hello.box if self.hello else ""

    @property
    def hurried(self) -> bool:
        """Whether something falls due within milliseconds, even if the box says nothing."""
        return bool(self._quick_pings or self._awaited)

    def problem(self, now: float) -> str | None:
        if self.hello and self.hello.protocol != PROTOCOL:
            return f"speaks protocol {self.hello.protocol}, not {PROTOCOL}; {how_to_flash()}"
        if now - self._heard_at > SILENT_AFTER:
            return f"does not answer; replug it, or {how_to_flash()}"
        return None

    def hear(self, data: bytes, now: float) -> None:
        """Take whatever has arrived, even nothing."""
        for message in self._reader.feed(data):
            self._heard_at = now
            match message:
                case Hello():
                    self._greeted(message, now)
                case _ if self.hello and self.hello.protocol != PROTOCOL:
                    pass
                case Pressed():
                    self._pressed(message, now)
                case Pong():
                    self._ponged(message, now)
                case Held():
                    self._held(message)
                case Faulted(button, fault):
                    self._listener.faulted(Button(self._bank, button), fault)
        if not self._awaited or now >= self._doubt_until:
            self._awaited.clear()
            self._release(now)
        self._expect()

    def speak(self, now: float) -> bytes:
        """What to send at once."""
        if now >= self._ask_at:
            self._output += encode("WHO")
            self._ask_at = math.inf if self.hello else now + ASK_EVERY
        self._show_lamps()
        if now >= self._ping_at:
            self._ping(now)
        output, self._output = bytes(self._output), bytearray()
        return output

    def farewell(self) -> bytes:
        """What to send last, so that no lamp stays lit."""
        lit = [button for button, state in self._lamps.items() if state != "off"]
        return b"".join(encode("LAMP", button, "off") for button in lit)

    def close(self) -> None:
        self.expecting_until = -math.inf
        self._listener.detached(self._bank)
        if self.hello:
            self._sequences[self.hello.box, self.hello.boot] = self._sequence

    def _doubt(self, now: float) -> None:
        if not self._awaited:
            self._awaited, self._doubt_until = {Hello, Pong}, now + ANSWER_WITHIN
            self._ask_at = self._ping_at = now
            self._quick_pings = FIRST_PINGS

    def _greeted(self, hello: Hello, now: float) -> None:
        before, self.hello = self.hello, hello
        if before is None or (before.box, before.boot) != (hello.box, hello.boot):
            if before is not None:
                self._sequence, self._timing = PressSequence(), BoxTiming()
                self._awaited.clear()
                self._doubt(now)
            self._sequence = self._sequences.pop((hello.box, hello.boot), self._sequence)
            self._listener.detached(self._bank)
            self._bank, self._lamps = f"box:{hello.box}", {}
            self._ping_at, self._quick_pings = now, FIRST_PINGS
        if hello.protocol == PROTOCOL:
            self._listener.attached(self._bank, hello.buttons)
        self._awaited.discard(Hello)

    def _ponged(self, pong: Pong, now: float) -> None:
        sent = self._pings.pop(pong.number, None)
        if sent is None:
            return
        if self._timing.ponged(sent, pong.ticks, now):
            self._doubt(now)
        self._awaited.discard(Pong)

    def _pressed(self, press: Pressed, now: float) -> None:
        self._output += encode("ACK", press.seq)
        counted = self._sequence.counted(press.seq)
        if counted == press:
            return
        if counted or not is_possible(self._timing.age(press.ticks, now)):
            self._doubt(now)
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append((press, now))

    def _release(self, now: float) -> None:
        waiting, self._waiting = self._waiting, []
        for press, arrived in waiting:
            if self._sequence.counted(press.seq) or self._is_left_over(press, arrived):
                continue
            if self.hello is None:
                self._listener.attached(self._bank, UNNAMED_BUTTONS)
            self._sequence.count(press, now)
            # The hold grows before the referee hears of a press, and shrinks only afterwards.
            self.expecting_until = max(self.expecting_until, self._sequence.missing_until)
            self._may_become_long.add(press.button)
            at, uncertainty = self._timing.place(press.ticks, arrived)
            self._listener.pressed(Button(self._bank, press.button), at, uncertainty)

    def _is_left_over(self, press: Pressed, arrived: float) -> bool:
        age = self._timing.age(press.ticks, arrived)
        on_connecting = arrived - self._connected_at < ANSWER_WITHIN
        return not is_possible(age) if on_connecting else age > OLDEST

    def _expect(self) -> None:
        waiting_until = self._doubt_until if self._waiting else -math.inf
        self.expecting_until = max(waiting_until, self._sequence.missing_until)

    def _held(self, held: Held) -> None:
        if held.button in self._may_become_long and held.ms >= self._long_press * 1000:
            self._may_become_long.remove(held.button)
            self._listener.held(Button(self._bank, held.button))

    def _ping(self, now: float) -> None:
        self._ping_number += 1
        self._pings[self._ping_number] = now
        self._pings.pop(self._ping_number - PINGS_AWAITED, None)
        self._quick_pings = max(0, self._quick_pings - 1)
        self._ping_at = now + (FIRST_PINGS_EVERY if self._quick_pings else PING_EVERY)
        self._output += encode("PING", self._ping_number)

    def _show_lamps(self) -> None:
        wanted = self._listener.lamps(self._bank)
        known = range(1, self.hello.buttons + 1) if self.hello else ()
        for button in sorted({*known, *wanted, *self._lamps}):
            state = wanted.get(button, "off")
            if self._lamps.get(button) != state:
                self._lamps[button] = state
                self._output += encode("LAMP", button, state)
