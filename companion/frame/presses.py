"""A press on any kind of buzzer, and its place in a round."""

from dataclasses import dataclass
from typing import Any, Literal

Lamp = Literal["on", "blink"]


@dataclass(frozen=True)
class Press:
    """A seat's buzzer going down."""

    seat: int
    at: float
    """When it went down at the source, in seconds on the table's monotonic clock."""
    clock: str = "gpio"
    """Which clock stamped it: `gpio`, `box:ID`, `phone:SEAT` or `keys`."""
    uncertainty: float = 0.0
    """The likely error, in seconds, of mapping that clock to the table's."""
    call: str | None = None
    """What a phone's key named."""


@dataclass(frozen=True)
class Buzz:
    """A press in a round's order of finish."""

    seat: int
    at: float | None = None
    """When it was pressed. None if the host tapped it in."""
    ranked_at: float | None = None
    """The time that it was ranked by: `at`, delayed by any head start that others have."""
    clock: str | None = None
    uncertainty: float = 0.0
    call: str | None = None
    close: bool = False
    """The clocks could not separate it from a neighbour, so lots were drawn."""
    late: bool = False
    """It arrived after a later press had been ruled on, and queues behind that."""
    provisional: bool = False
    """It is still held, in case an earlier press is on its way."""


def describe_finish(buzzes: list[Buzz]) -> list[dict[str, Any]]:
    """The photo finish, with each press's margin behind the first."""
    first = next((buzz.ranked_at for buzz in buzzes if buzz.ranked_at is not None), None)
    return [
        {
            "seat": buzz.seat,
            "ms": None
            if buzz.ranked_at is None or first is None
            else round(max(0.0, buzz.ranked_at - first) * 1000, 3),
            "source": buzz.clock and buzz.clock.partition(":")[0],
            "uncertainty_ms": round(buzz.uncertainty * 1000, 2),
            "close": buzz.close,
            "late": buzz.late,
            "provisional": buzz.provisional,
        }
        for buzz in buzzes
    ]
