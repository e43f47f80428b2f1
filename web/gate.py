"""The host's PIN, and the cookie that a browser trades it for."""

import hmac
import math
import threading
import time
from collections.abc import Callable

from web import limits
from web.refusal import Refusal
from web.throttle import Throttle

EVERYONE = "*"


class Gate:
    """The cookie is derived from the PIN, so a new PIN signs every browser out."""

    def __init__(
        self, pin: Callable[[], str], secret: bytes, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._pin = pin
        self._secret = secret
        self._clock = clock
        self._by_address = Throttle(*limits.WRONG_PINS_PER_ADDRESS)
        self._overall = Throttle(*limits.WRONG_PINS)
        self._lock = threading.Lock()

    def token(self) -> str:
        """What a signed-in browser holds."""
        return hmac.new(self._secret, b"host:" + self._pin().encode(), "sha256").hexdigest()

    def accepts(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self.token().encode())

    def check(self, guess: bytes, address: str) -> None:
        """Refuse a wrong PIN. A throttled address is refused unheard, or it could guess on."""
        with self._lock:
            now = self._clock()
            delay = max(self._by_address.delay(address, now), self._overall.delay(EVERYONE, now))
            if delay:
                message = f"Too many wrong PINs. Try again in {math.ceil(delay)} seconds."
                raise Refusal(429, message, retry_after=delay)
            if not hmac.compare_digest(guess, self._pin().encode()):
                self._by_address.spend(address, now)
                self._overall.spend(EVERYONE, now)
                raise Refusal(401, "That is not the host's PIN.")
