"""Token buckets by address, in bounded memory."""

import threading
from collections import OrderedDict

from web.limits import ADDRESSES_REMEMBERED


class Throttle:
    """Allows each key a `burst`, and then `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._buckets)

    def delay(self, key: str, now: float) -> float:
        """Seconds until `key` may go again: 0 if it may now."""
        with self._lock:
            return max(0.0, (1 - self._tokens(key, now)) / self._per_second)

    def spend(self, key: str, now: float) -> None:
        with self._lock:
            self._buckets[key] = (self._tokens(key, now) - 1, now)
            self._buckets.move_to_end(key)
            if len(self._buckets) > ADDRESSES_REMEMBERED:
                self._buckets.popitem(last=False)

    def _tokens(self, key: str, now: float) -> float:
        tokens, then = self._buckets.get(key, (self._burst, now))
        return min(self._burst, tokens + max(0.0, now - then) * self._per_second)
