"""The room, the table and the camera of a drawn scene."""

from __future__ import annotations  # Naming `np.random` would load it in every table.

from dataclasses import dataclass
from random import Random
from typing import Literal, get_args

import numpy as np

Surface = Literal["felt", "white", "pale wood", "dark wood", "checked", "patterned"]
SURFACES: tuple[Surface, ...] = get_args(Surface)


@dataclass(frozen=True)
class Conditions:
    """The default is green felt in good light, seen from straight above."""

    surface: Surface = "felt"
    warmth: float = 0.0
    """From -1, blue daylight, to 1, a tungsten lamp, as left over by the camera's white balance."""
    brightness: float = 1.0
    """Scales every pixel. A dim room is about 0.45."""
    unevenness: float = 0.0
    """The share of the light that is lost at the far side of the table."""
    shadows: int = 0
    """How many soft shadows of people and lamps lie across the table."""
    glare: float = 0.0
    """How near to white a reflection of the lamp takes its middle, from 0 to 1."""
    tilt: float = 0.0
    """Degrees between the camera's axis and straight down."""
    tilt_towards: float = 0.0
    """Degrees clockwise from the top of the picture to the table's far side."""
    clutter: int = 0
    """How many mugs and phones stand near the left and right edges."""
    noise: float = 1.0
    """The sensor's standard deviation, in levels of 255."""
    blur: float = 0.0
    """The lens's standard deviation, in pixels."""
    jpeg: int | None = None
    """The stream's JPEG quality, if it is compressed."""

    @classmethod
    def hard(cls, rng: Random | np.random.Generator) -> Conditions:
        """A random family table, with several things wrong at once."""

        def between(low: float, high: float) -> float:
            return low + (high - low) * float(rng.random())

        def sometimes(chance: float, low: float, high: float, otherwise: float = 0.0) -> float:
            return between(low, high) if rng.random() < chance else otherwise

        return cls(
            surface=SURFACES[int(between(0, len(SURFACES)))],
            warmth=between(-1, 1),
            brightness=sometimes(0.35, 0.4, 0.7, otherwise=between(0.75, 1.05)),
            unevenness=between(0, 0.45),
            shadows=int(between(0, 3)),
            glare=sometimes(0.35, 0.2, 0.55),
            tilt=sometimes(0.7, 5, 35),
            tilt_towards=between(0, 360),
            clutter=int(between(0, 4)),
            noise=between(1, 6),
            blur=sometimes(0.7, 0.4, 1.3),
            jpeg=int(sometimes(0.7, 50, 90)) or None,
        )
