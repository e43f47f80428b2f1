"""One switch's edges, turned into presses, long presses and faults. Takes time as an argument."""

import math

from companion.devices.banks import Fault

DEBOUNCE = 0.015
"""Seconds of rest before a closing edge is a new press. Arcade switches bounce for under 10 ms."""
LONG_PRESS = 1.5
"""Seconds. Longer than anyone leans on a button after a slap."""
STUCK_AFTER = 10.0
"""Seconds held down."""
MOVEMENT = 0.010
"""Seconds within which edges are one movement of the switch, with its bounce."""
CHATTER = 40
"""Movements a second. A child hammering 15 times a second makes 30."""
CALM = 8
"""Movements a second that a mended switch may make while someone tries it."""
CALM_FOR = 2.0
"""Seconds of calm before a chattering switch is taken back."""


class Contact:
    """A press is its first edge, however short, so debouncing neither delays nor loses one."""

    def __init__(self, down: bool, now: float, debounce: float, long_press: float) -> None:
        self._debounce, self._long_press = debounce, long_press
        self.down, self._down_since = down, now
        self._may_become_long = False
        self._last_edge = self._last_movement = self._last_restless = -math.inf
        self._movements: list[float] = []
        self._chattering = False

    def edge(self, down: bool, at: float) -> bool:
        """True if this edge is a press."""
        rested = at - self._last_edge >= self._debounce
        self.down, self._last_edge = down, at
        self._count_movement(at)
        if not (down and rested):
            return False
        self._down_since = at
        self._may_become_long = not self._chattering
        return not self._chattering

    def became_long(self, now: float) -> bool:
        """True once for each press that is held long enough."""
        if not (self._may_become_long and self.down):
            return False
        self._may_become_long = now - self._down_since < self._long_press
        return not self._may_become_long

    def fault(self, now: float) -> Fault | None:
        if self._chattering and now - self._last_restless < CALM_FOR:
            return "chatter"
        return "stuck" if self.down and now - self._down_since >= STUCK_AFTER else None

    def _count_movement(self, at: float) -> None:
        if at - self._last_movement < MOVEMENT:
            return
        self._last_movement = at
        self._movements = [*(then for then in self._movements if at - then < 1.0), at]
        if at - self._last_restless >= CALM_FOR:
            self._chattering = False
        if len(self._movements) > CALM:
            self._last_restless = at
        if len(self._movements) > CHATTER:
            self._chattering, self._may_become_long = True, False
