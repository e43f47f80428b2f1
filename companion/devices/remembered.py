"""What the buttons and phones keep from one start of the table to the next."""

from typing import Any, Protocol


class Remembered(Protocol):
    """The store's preferences, as a device sees them."""

    def get(self, key: str, default: Any) -> Any: ...

    def set(self, key: str, value: Any) -> None: ...


def by_seat(preferences: Remembered, key: str) -> dict[int, Any]:
    """A saved table with an entry for each seat. What is not one is left out."""
    saved = preferences.get(key, {})
    entries = saved.items() if isinstance(saved, dict) else ()
    return {int(seat): value for seat, value in entries if seat.isdecimal()}
