"""Cuts the JPEGs out of a stream of bytes.

Camera apps get multipart boundaries and lengths wrong in many ways, so both are ignored.
Following each JPEG's own segments needs neither, steps over embedded thumbnails, and
hands a frame over at its last byte instead of at the next boundary.
"""

import re

from companion.devices.cameras.shots import JpegShot
from companion.errors import DeviceError

MOST_BYTES = 16_000_000
MOST_PIXELS = 50_000_000

_START = b"\xff\xd8\xff"
_FILL, _IMAGE, _END, _SCAN = 0xFF, 0xD8, 0xD9, 0xDA
_SIZES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_LOWEST_MARKER = 0xC0
# Inside a scan, FF 00 is a plain byte and FF D0 to FF D7 are restart marks.
_AFTER_SCAN = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")


class JpegCutter:
    """Each byte is looked at once, however the stream is chopped up."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._at = 0.0
        self._restart(0)

    def feed(self, chunk: bytes, now: float) -> list[JpegShot]:
        """The frames that `chunk` completes, each stamped when its first bytes came."""
        self._buffer += chunk
        shots: list[JpegShot] = []
        while self._step(shots, now):
            pass
        if len(self._buffer) > MOST_BYTES:
            self._restart(len(self._buffer))
            raise DeviceError(_too_large(f"{MOST_BYTES // 1_000_000} MB"))
        return shots

    def _restart(self, dropping: int) -> None:
        del self._buffer[:dropping]
        self._next = 0
        self._size = (0, 0)
        self._in_scan = self._scanned = False

    def _step(self, shots: list[JpegShot], now: float) -> bool:
        """Move on by one segment. False when more bytes are needed."""
        if not self._next:
            return self._find_start(now)
        if self._in_scan:
            return self._cross_scan()
        head = self._buffer[self._next : self._next + 2]
        if len(head) < 2:
            return False
        if head[0] != _FILL or head[1] < _LOWEST_MARKER or head[1] == _IMAGE:
            self._restart(self._next)
        elif head[1] == _FILL:
            self._next += 1
        elif head[1] == _END:
            if self._scanned and all(self._size):
                shots.append(JpegShot(bytes(self._buffer[: self._next + 2]), self._size, self._at))
            self._restart(self._next + 2)
        else:
            return self._cross_segment(head[1])
        return True

    def _find_start(self, now: float) -> bool:
        start = self._buffer.find(_START)
        if start < 0:
            del self._buffer[: 1 - len(_START)]
            return False
        del self._buffer[:start]
        self._next, self._at = 2, now
        return True

    def _cross_scan(self) -> bool:
        marker = _AFTER_SCAN.search(self._buffer, self._next)
        self._next = marker.start() if marker else max(self._next, len(self._buffer) - 1)
        self._in_scan = marker is None
        return marker is not None

    def _cross_segment(self, kind: int) -> bool:
        head = self._buffer[self._next + 2 : self._next + 9]
        if len(head) < 7:
            return False
        # The decoder believes the first size that it meets, so that is the one to limit.
        if kind in _SIZES and self._size == (0, 0):
            self._size = (int.from_bytes(head[5:7]), int.from_bytes(head[3:5]))
        self._next += 2 + int.from_bytes(head[:2])
        if kind == _SCAN:
            if self._size[0] * self._size[1] > MOST_PIXELS:
                self._restart(len(self._buffer))
                raise DeviceError(_too_large(f"{MOST_PIXELS // 1_000_000} megapixels"))
            self._in_scan = self._scanned = True
        return True


def _too_large(limit: str) -> str:
    return f"The camera sends frames of over {limit}. Set it to 1280×720."
