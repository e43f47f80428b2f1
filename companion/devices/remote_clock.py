"""Maps a box's or a phone's clock to the table's, from pings that the table times.

A ping was answered after it was sent and before the answer came back, which bounds the offset from
both sides. The tightest bound on each side comes from the smallest delay in that direction, even
if the two belong to different pings. The offset is midway between them.
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

PINGS_KEPT = 64
USUAL_DRIFT = 30e-6
"""Seconds a second, for a cheap crystal. More than this is believed only on good evidence."""
GREATEST_DRIFT = 5e-3
"""Seconds a second. Far beyond any crystal."""
JUMP = 0.003
"""Seconds by which a ping must contradict the others to show that the clock slept or restarted."""
FINEST = 20e-6
"""Seconds. The table's own stamps are no better than this."""
LOPSIDED = 0.125
"""The part of the quickest round trip that is likely to be wrong because the ways differ."""


@dataclass(frozen=True)
class Ping:
    """`sent` and `received` are on the table's clock, and `remote` on the other. In seconds."""

    sent: float
    remote: float
    received: float


@dataclass(frozen=True)
class Fit:
    """A straight line from the remote clock to the table's."""

    pivot: float
    offset: float
    drift: float
    round_trip: float
    """The smallest delay out plus the smallest delay back."""
    uncertainty: float
    """The likely error in seconds. The greatest possible is half of `round_trip`."""

    def to_table(self, remote: float) -> float:
        return remote + self.offset + self.drift * (remote - self.pivot)


class RemoteClock:
    """What the latest pings say of one clock. `fit` is None until the first."""

    def __init__(self) -> None:
        self.pings: deque[Ping] = deque(maxlen=PINGS_KEPT)
        self.fit: Fit | None = None

    def add(self, ping: Ping) -> bool:
        """Learn from a ping. True if the clock has jumped, so that the older ones were dropped."""
        jumped = self._contradicts(ping)
        if jumped:
            self.pings.clear()
        self.pings.append(ping)
        self.fit = _fit(self.pings)
        return jumped

    def _contradicts(self, ping: Ping) -> bool:
        if self.fit is None:
            return False
        since = abs(ping.received - self.pings[-1].received)
        slack = self.fit.round_trip / 2 + JUMP + GREATEST_DRIFT * since
        return not ping.sent - slack <= self.fit.to_table(ping.remote) <= ping.received + slack


def _fit(pings: deque[Ping]) -> Fit:
    sent, remote, received = np.array([(p.sent, p.remote, p.received) for p in pings]).T
    ages, floors, ceilings = remote - remote[-1], sent - remote, received - remote
    trips = np.sort(received - sent)
    # About how far the smallest delay seen lies above the smallest that the link can give.
    scatter = max(FINEST, float(trips[len(trips) // 2] - trips[0]) / len(trips))
    drift = _likeliest_drift(ages, floors, ceilings, scatter)
    floor, ceiling = float((floors - drift * ages).max()), float((ceilings - drift * ages).min())
    round_trip = abs(ceiling - floor)
    lopsided = round_trip * max(LOPSIDED, 0.5 / len(trips))
    return Fit(
        float(remote[-1]), (floor + ceiling) / 2, drift, round_trip, math.hypot(scatter, lopsided)
    )


def _likeliest_drift(
    ages: NDArray[np.float64],
    floors: NDArray[np.float64],
    ceilings: NDArray[np.float64],
    scatter: float,
) -> float:
    """The slope that leaves most room between the bounds, less a charge for being unusual.

    The score is concave, so each pass can narrow in on the best of the one before.
    """
    best = 0.0
    for reach in (GREATEST_DRIFT, GREATEST_DRIFT / 20, GREATEST_DRIFT / 400):
        drifts = best + reach / 20 * np.arange(-20, 21)
        tilts = drifts[:, None] * ages
        room = (ceilings - tilts).min(axis=1) - (floors - tilts).max(axis=1)
        best = float(drifts[np.argmax(room / scatter - np.abs(drifts) / USUAL_DRIFT)])
    return best
