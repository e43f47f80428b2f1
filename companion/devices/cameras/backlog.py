"""The frames that come while the reader is busy with a slow one."""

import math
from collections import deque
from typing import Generic, Protocol, TypeVar

STEP = 0.16
"""Seconds. A card can be turned up and down again in a few times this."""
LONGEST_WAIT = 1.5
"""Seconds. A press waits little longer for its picture."""


class _Stamped(Protocol):
    @property
    def at(self) -> float: ...


T = TypeVar("T", bound=_Stamped)


class Backlog(Generic[T]):
    """Keeps the newest frame, and enough earlier ones to leave no gap longer than a step.

    A reader that has stayed away for the longest wait is given only the newest.
    """

    def __init__(self) -> None:
        self.newest_at = -math.inf
        self._waiting: deque[T] = deque()
        self._last_taken_at = self._visited_at = -math.inf

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, frame: T) -> None:
        waiting, self.newest_at = self._waiting, frame.at
        before_last = waiting[-2].at if len(waiting) > 1 else self._last_taken_at
        if frame.at - self._visited_at > LONGEST_WAIT:
            waiting.clear()
        elif waiting and frame.at - before_last < STEP:
            waiting.pop()
        waiting.append(frame)
        while frame.at - waiting[0].at > LONGEST_WAIT:
            waiting.popleft()

    def oldest(self) -> T | None:
        """Takes it out."""
        if not self._waiting:
            return None
        self._last_taken_at, self._visited_at = self._waiting[0].at, self.newest_at
        return self._waiting.popleft()

    def newest(self) -> T | None:
        """Takes it out, and drops the rest."""
        while len(self._waiting) > 1:
            self._waiting.popleft()
        return self.oldest()
