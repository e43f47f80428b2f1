"""Lines to and from the Pi: ASCII words, `*`, the XOR of the bytes before it, and a line feed."""

import select
import sys

LONGEST_LINE = 64
CTRL_C, LF, CR = 3, 10, 13
# Bytes read in one turn of the main loop, so that a flood cannot hold up a press.
MOST_BYTES = 64


def _seal(body: bytes) -> bytes:
    checksum = 0
    for byte in body:
        checksum ^= byte
    return body + f"*{checksum:02X}".encode()


def send(*words: object) -> None:
    # The text stream would turn LF into CR LF.
    sys.stdout.buffer.write(_seal(" ".join([str(word) for word in words]).encode()) + b"\n")


class Receiver:
    def __init__(self) -> None:
        self._poll = select.poll()
        self._poll.register(sys.stdin, select.POLLIN)
        self._line = bytearray()
        self._previous = 0

    def receive(self, wait_ms: int) -> "list[str] | None":
        """The words of the next good line, if it is all here."""
        for _ in range(MOST_BYTES):
            if not self._poll.poll(wait_ms):
                return None
            wait_ms = 0
            for byte in sys.stdin.buffer.read(1):
                if self._ends_line(byte):
                    return self._words()
        return None

    def _ends_line(self, byte: int) -> bool:
        # Noise must not stop the box, but mpremote (CR, Ctrl-C) and editors (two Ctrl-Cs) may.
        if byte == CTRL_C and self._previous in (CR, CTRL_C):
            raise KeyboardInterrupt
        self._previous = byte
        if byte not in (LF, CR) and len(self._line) <= LONGEST_LINE:
            self._line.append(byte)
        return byte == LF

    def _words(self) -> "list[str] | None":
        line, self._line = bytes(self._line), bytearray()
        if len(line) > LONGEST_LINE or line != _seal(line[:-3]) or max(line) > 126:
            return None
        return line[:-3].decode().split()
