"""A real panel of buttons, with a note of everything that it tells the table."""

from gpiozero.pins.mock import MockFactory

from companion.devices.buttons import Panel
from companion.store import Preferences
from tests.support.cameras import eventually


class WatchedPanel(Panel):
    def __init__(self, folder, pins=(), lamps=(), ports=(), **options):
        self.presses, self.long_presses, self.statuses = [], [], {}
        self.pins = options.setdefault("pin_factory", MockFactory())
        # A port that does not exist keeps the panel away from any real box on this machine.
        ports = [str(port) for port in ports or [folder / "no-box"]]
        told = (self.presses.append, self.long_presses.append, self._note)
        super().__init__(pins, lamps, ports, Preferences(folder), *told, **options)

    def _note(self, status):
        self.statuses[status.name] = status

    def pressed(self, count):
        eventually(lambda: len(self.presses) >= count)
        return self.presses

    def status(self, name, ok, saying=""):
        """Waits for that device to be in that state."""

        def found():
            status = self.statuses.get(name)
            return status if status and status.ok == ok and saying in status.detail else None

        return eventually(found)
