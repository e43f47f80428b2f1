"""Which button is whose."""

from companion.devices.banks import Button
from companion.devices.remembered import Remembered, by_seat

KEY = "buttons"


class SeatMap:
    """Button n is seat n, until the host gives it, or its seat, to another."""

    def __init__(self, preferences: Remembered) -> None:
        self._preferences = preferences
        self._chosen: dict[int, Button] = {}
        for seat, saved in by_seat(preferences, KEY).items():
            match saved:
                case [str(bank), int(number)]:
                    self._chosen[seat] = Button(bank, number)

    def seat_of(self, button: Button) -> int | None:
        for seat, chosen in self._chosen.items():
            if chosen == button:
                return seat
        # A bank that was never mapped keeps its defaults, so a spare box works at once.
        mapped = any(chosen.bank == button.bank for chosen in self._chosen.values())
        return None if mapped and button.number in self._chosen else button.number

    def give(self, button: Button, seat: int) -> None:
        others = {other: chosen for other, chosen in self._chosen.items() if chosen != button}
        self._keep({**others, seat: button})

    def reset(self) -> None:
        self._keep({})

    def _keep(self, chosen: dict[int, Button]) -> None:
        self._preferences.set(KEY, {str(seat): list(button) for seat, button in chosen.items()})
        self._chosen = chosen
