"""One button's edges, turned into presses and faults. Times are in microseconds."""

from firmware.board import since

# Rest before a closing edge is a new press. Arcade switches bounce for under 10 ms.
DEBOUNCE_US = 15_000
# Edges within this are one movement of the switch, with its bounce.
MOVEMENT_US = 10_000
# Movements a second. A child hammering 15 times a second makes 30.
CHATTER = 40
# Movements a second that a mended switch may make, and for how many seconds, to be taken back.
CALM = 8
CALM_SECONDS = 2
STUCK_US = 10_000_000


class Switch:
    """A press is its first edge, however short, so debouncing neither delays nor loses one."""

    def __init__(self, down: bool, ticks: int) -> None:
        self.down = down
        self.fault = "none"
        self.down_at = self._edge_at = self._moved_at = ticks
        # Old stamps cannot be compared once the counter has wrapped, so rest is remembered.
        self._rested = True
        self._movements = self._calm_seconds = 0

    def edge(self, down: bool, ticks: int) -> bool:
        """True if this edge is a press."""
        rested = self._rested or since(self._edge_at, ticks) >= DEBOUNCE_US
        self.down, self._edge_at, self._rested = down, ticks, False
        if rested or since(self._moved_at, ticks) >= MOVEMENT_US:
            self._moved_at = ticks
            self._movements += 1
        if self._movements > CHATTER:
            self.fault = "chatter"
        elif self.fault == "stuck" and not down:
            self.fault = "none"
        if down and rested:
            self.down_at = ticks
        return down and rested and self.fault == "none"

    def second_passed(self, ticks: int) -> None:
        self._rested = self._rested or since(self._edge_at, ticks) >= 1_000_000
        self._calm_seconds = self._calm_seconds + 1 if self._movements <= CALM else 0
        self._movements = 0
        if self.fault == "chatter" and self._calm_seconds >= CALM_SECONDS:
            self.fault = "none"
        if self.fault == "none" and self.down and since(self.down_at, ticks) >= STUCK_US:
            self.fault = "stuck"
