"""Notices when a locked exposure no longer suits the room, as when the lamp is switched on."""

import math

import numpy as np

from companion.devices.cameras.shots import Shot

_EVERY = 1.0
"""Seconds between readings."""
_CHANGED = 1.5
"""A ratio of median brightness: more than a stop, which a person's shadow does not take."""
_LASTING = 4
"""Readings in a row. Someone leaning over the table has gone by then."""
_FLOOR = 12
"""Levels added to each reading, so that noise in the dark is no change."""


class LightMeter:
    def __init__(self) -> None:
        self._locked_at_level: float | None = None
        self._read_at = -math.inf
        self._differing = 0

    def has_changed(self, shot: Shot, locked: bool) -> bool:
        if not locked:
            self._locked_at_level, self._differing, self._read_at = None, 0, shot.at
        elif shot.at - self._read_at >= _EVERY and (glance := shot.glance()) is not None:
            level = float(np.median(glance)) + _FLOOR
            self._read_at, self._locked_at_level = shot.at, self._locked_at_level or level
            same = 1 / _CHANGED < level / self._locked_at_level < _CHANGED
            self._differing = 0 if same else self._differing + 1
        return self._differing >= _LASTING
