"""Which phone holds which seat. A phone proves it with a token, of which only a digest is kept."""

import hashlib
import secrets
import threading

from companion.devices.remembered import Remembered, by_seat
from companion.errors import Illegal

KEY = "phones"


class Seats:
    """Changes are saved before they count. Reading never waits for the disk."""

    def __init__(self, preferences: Remembered) -> None:
        self._preferences = preferences
        self._lock = threading.Lock()
        self._digests = by_seat(preferences, KEY)

    def held(self) -> list[int]:
        return sorted(self._digests)

    def seat_of(self, token: str | None) -> int | None:
        digest = _digest(token or "")
        return next((seat for seat, held in self._digests.items() if held == digest), None)

    def take(self, seat: int, token: str | None) -> str:
        """The token for that seat. A phone gives up any other seat that it held."""
        with self._lock:
            before = self.seat_of(token)
            if seat in self._digests and seat != before:
                raise Illegal(f"Another phone has seat {seat}. The host can free it.")
            if token is None or before is None:
                token = secrets.token_urlsafe(24)
            self._keep({**self._without(before), seat: _digest(token)})
            return token

    def free(self, seat: int) -> None:
        with self._lock:
            self._keep(self._without(seat))

    def _without(self, seat: int | None) -> dict[int, str]:
        return {other: digest for other, digest in self._digests.items() if other != seat}

    def _keep(self, digests: dict[int, str]) -> None:
        if digests != self._digests:
            self._preferences.set(KEY, {str(seat): digest for seat, digest in digests.items()})
            self._digests = digests


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
