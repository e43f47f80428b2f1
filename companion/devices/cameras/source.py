"""The interface of every kind of camera."""

from collections.abc import Generator
from dataclasses import dataclass
from threading import Event
from typing import Literal

from companion.devices.cameras.shots import Shot

SILENCE = 4.0
"""Seconds without a frame that make a camera frozen. Busy Wi-Fi stalls for less."""

SETTLING = 2.0
"""Seconds that automatic exposure and white balance get before they are locked."""

Exposure = Literal["automatic", "settling", "locked", "unavailable"]
"""`automatic`: the camera would not lock. `unavailable`: this kind of source has no controls."""

Shots = Generator[Shot, None, None]


@dataclass(frozen=True)
class Mode:
    """What is asked of a camera that can be told."""

    size: tuple[int, int] = (1280, 720)
    fps: float = 20
    mains_hz: int = 50


class Source:
    """Nothing is opened until `shots` is iterated, and it can be iterated again after a fault."""

    def __init__(self, name: str) -> None:
        self.name = name
        """Fit to show: it holds no password."""
        self.exposure: Exposure = "unavailable"
        self.stops = 0
        """Times that a locked exposure is halved from what was measured. Any thread may set it."""
        self.watched = Event()
        """Set once anyone has asked for a frame."""

    def shots(self, stop: Event, relock: Event) -> Shots:
        """Every frame until `stop` is set. A fault is a DeviceError.

        When `relock` is set, the source clears it and measures the light afresh.
        """
        raise NotImplementedError
