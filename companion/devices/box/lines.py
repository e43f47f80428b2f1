"""The box's lines: ASCII words, `*`, the XOR of the bytes before it in hex, and a line feed."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import xor

from companion.devices.banks import Fault

PROTOCOL = 1
TICKS_PERIOD = 1 << 30
MOST_BUTTONS = 64
LONGEST_LINE = 200
"""Bytes. Three times the longest that a box has cause to send."""

_FRAME = re.compile(rb"([ -~]+)\*([0-9A-F]{2})")
_FAULTS: dict[str, Fault | None] = {"stuck": "stuck", "chatter": "chatter", "none": None}


@dataclass(frozen=True)
class Hello:
    protocol: int
    box: str
    boot: str
    buttons: int


@dataclass(frozen=True)
class Pressed:
    seq: int
    button: int
    ticks: int


@dataclass(frozen=True)
class Pong:
    number: int
    ticks: int


@dataclass(frozen=True)
class Held:
    button: int
    ms: int


@dataclass(frozen=True)
class Faulted:
    button: int
    fault: Fault | None


Message = Hello | Pressed | Pong | Held | Faulted


def encode(*words: object) -> bytes:
    body = " ".join(map(str, words)).encode("ascii")
    return b"%s*%02X\n" % (body, reduce(xor, body, 0))


def parse(line: bytes) -> Message | None:
    """None for a line that is damaged, or that this version does not know."""
    frame = _FRAME.fullmatch(line)
    if not frame or reduce(xor, frame[1], 0) != int(frame[2], 16):
        return None
    words = frame[1].decode("ascii").split()
    match [int(word) if word.isdecimal() else word for word in words]:
        case ["HELLO", int(protocol), *_] if protocol != PROTOCOL:
            return Hello(protocol, "", "", 0)
        case ["HELLO", _, _, _, int(buttons)] if buttons <= MOST_BUTTONS:
            return Hello(PROTOCOL, words[2], words[3], buttons)
        case ["PRESS", int(seq), int(button), int(ticks)] if ticks < TICKS_PERIOD:
            return Pressed(seq, button, ticks) if _is_button(button) else None
        case ["PONG", int(number), int(ticks)] if ticks < TICKS_PERIOD:
            return Pong(number, ticks)
        case ["HELD", int(button), int(ms)] if _is_button(button):
            return Held(button, ms)
        case ["FAULT", int(button), str(fault)] if _is_button(button) and fault in _FAULTS:
            return Faulted(button, _FAULTS[fault])
    return None


def _is_button(number: int) -> bool:
    return 1 <= number <= MOST_BUTTONS


class LineReader:
    """Gathers bytes into messages, however they are cut up, in bounded memory."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[Message]:
        *lines, partial = (self._partial + data.replace(b"\r", b"")).split(b"\n")
        self._partial = partial[: LONGEST_LINE + 1]
        messages = (parse(line) for line in lines if len(line) <= LONGEST_LINE)
        return [message for message in messages if message]
