"""The last few seconds of sound: the only place where any is kept."""

import threading
from collections import deque
from dataclasses import dataclass

from companion.devices.voice.spectra import Floats

KEPT_S = 3.0


@dataclass(frozen=True)
class Block:
    number: int
    began: float
    samples: Floats


class Ring:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._lock = threading.Lock()
        self._blocks: deque[Block] = deque()
        self._added = self._samples = 0

    def add(self, samples: Floats, began: float) -> None:
        with self._lock:
            self._added += 1
            self._samples += len(samples)
            self._blocks.append(Block(self._added, began, samples))
            while self._samples > KEPT_S * self.rate:
                self._samples -= len(self._blocks.popleft().samples)

    def blocks(self) -> list[Block]:
        """Oldest first."""
        with self._lock:
            return list(self._blocks)
