"""Turns one boot's TICKS into times on the table's clock."""

from companion.devices.box.lines import TICKS_PERIOD
from companion.devices.remote_clock import Ping, RemoteClock

OLDEST = 6.0
"""Seconds. A box gives up on a press after 5, so an older one was left over in a buffer."""
FURTHEST_AHEAD = 2.0
"""Seconds. A press further in the future was not stamped by the clock that we know."""
SAME_ROUND = 5.0
"""Seconds. Presses this close share one offset, unless it has gone wrong by `WORTH_MENDING`."""
SAME_RACE = 0.5
"""Seconds. Presses this close share one offset even then."""
LONG_RUN, PAUSE = 10.0, 0.05
"""Seconds. Hammering for this long would gather drift, so any such pause is a chance to mend it."""
WORTH_MENDING = 0.0005
"""Seconds. A quarter of the margin that must be told between a box and the Pi's pins."""
BY_ARRIVAL = 0.002
"""Seconds of likely error when all we know is when a line came: two USB frames."""


class BoxTiming:
    """Presses in a run share one offset, so a ping between them cannot change their margin."""

    def __init__(self) -> None:
        self._clock = RemoteClock()
        self._origin: float | None = None
        self._offset: float | None = None
        self._first = self._latest = 0.0

    def ponged(self, sent: float, ticks: int, now: float) -> bool:
        """True if the box's clock has jumped."""
        remote = self._unwrap(ticks, now)
        self._origin = now - remote
        jumped = self._clock.add(Ping(sent, remote, now))
        if jumped:
            self._offset = None
        return jumped

    def age(self, ticks: int, now: float) -> float:
        """Seconds since then, as far as the pings can tell."""
        fit = self._clock.fit
        return now - fit.to_table(self._unwrap(ticks, now)) if fit else 0.0

    def place(self, ticks: int, arrived: float) -> tuple[float, float]:
        """When a press was made, and the likely error of that."""
        remote, fit = self._unwrap(ticks, arrived), self._clock.fit
        if fit and not is_possible(arrived - fit.to_table(remote)):
            fit = None
        best = (fit.to_table(remote) if fit else arrived) - remote
        error = abs(best - self._offset) if fit and self._offset is not None else 0.0
        if (
            self._offset is None
            or not is_possible(arrived - remote - self._offset)
            or remote - self._latest > self._gap_that_ends_run(error)
        ):
            self._offset, self._first, self._latest, error = best, remote, remote, 0.0
        self._latest = max(self._latest, remote)
        return remote + self._offset, max(fit.uncertainty, error) if fit else BY_ARRIVAL

    def _gap_that_ends_run(self, error: float) -> float:
        if error <= WORTH_MENDING:
            return SAME_ROUND
        return PAUSE if self._latest - self._first > LONG_RUN else SAME_RACE

    def _unwrap(self, ticks: int, now: float) -> float:
        """Seconds on the box's clock, in whichever turn of the counter is nearest to now."""
        if self._origin is None:
            self._origin = now - ticks / 1e6
        turns = round(((now - self._origin) * 1e6 - ticks) / TICKS_PERIOD)
        return (ticks + turns * TICKS_PERIOD) / 1e6


def is_possible(age: float) -> bool:
    return -FURTHEST_AHEAD <= age <= OLDEST
