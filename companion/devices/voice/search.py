"""The best way through each word's states, and through any run of phones at all."""

from collections.abc import Sequence

import numpy as np

from companion.devices.voice.spectra import Floats

IMPOSSIBLE = -1e9
PHONE_COST = 6.0
"""In nats, for each phone of a free run. Without it the run would follow every flicker."""


class Chains:
    """Chains of states, laid end to end so that all take a step at once.

    A state is a column of the scores. Before and after a chain comes the background.
    """

    def __init__(self, chains: Sequence[Sequence[int]]) -> None:
        self._columns = np.concatenate(chains)
        lengths = np.array([len(chain) for chain in chains])
        self._lasts = np.cumsum(lengths) - 1
        self._firsts = self._lasts - lengths + 1

    def each(self, scores: Floats, background: Floats) -> Floats:
        """The score of each chain, gone through once."""
        totals: Floats = self._lattice(scores, background)[:, self._lasts].max(axis=0)
        return totals

    def any_run(self, scores: Floats, background: Floats) -> float:
        """The score of the best run of chains, in any number and order."""
        best, ended = np.full(len(self._columns), IMPOSSIBLE, np.float32), 0.0
        for frame in (scores - background[:, None])[:, self._columns]:
            best = frame + self._step(best, ended - PHONE_COST)
            ended = max(ended, float(best[self._lasts].max()))
        return ended

    def _lattice(self, scores: Floats, background: Floats) -> Floats:
        """By frame and state, the best score of a way there."""
        lattice = (scores - background[:, None]).take(self._columns, axis=1)
        best = np.full(len(self._columns), IMPOSSIBLE, np.float32)
        for frame in lattice:
            frame += self._step(best, 0.0)
            best = frame
        return lattice

    def _step(self, best: Floats, entry: float) -> Floats:
        arriving = np.empty_like(best)
        arriving[1:] = best[:-1]
        arriving[self._firsts] = entry
        return np.maximum(best, arriving, out=arriving)
