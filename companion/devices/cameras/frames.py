"""What every camera hands over."""

from dataclasses import dataclass
from typing import Protocol

from vision.card import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Picture
    """Never written to. While nothing changes, the same array is handed over again."""
    at: float
    """When it was taken, as nearly as the camera can say, on the monotonic clock."""


class Camera(Protocol):
    def newest(self, timeout: float) -> Frame | None:
        """The newest frame that has not been handed over, or None when the time is up."""

    def close(self) -> None: ...
