"""A whole table on loopback, wired as `companion serve` wires it, with mock pins for buttons."""

import http.client
import json
import threading
import time

from gpiozero.pins.mock import MockFactory

from companion.serving.assembly import Assembly, Plan

PIN = "4321"
PATIENCE_S = 60


class Client:
    """Speaks to a table over HTTP, as the host unless told otherwise."""

    def __init__(self, port, pin=PIN):
        self.port, self.pin = port, pin

    def request(self, method, path, body=None, host=True):
        """The status and the body, decoded if it is JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        headers = {"Authorization": f"Bearer {self.pin}"} if host else {}
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        try:
            connection.request(method, path, sent, headers)
            response = connection.getresponse()
            data = response.read()
        finally:
            connection.close()
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.loads(data) if is_json else data

    def get(self, path, host=True):
        return self._ok(*self.request("GET", path, host=host))

    def post(self, path, body=None):
        return self._ok(*self.request("POST", path, body))

    def state(self, host=True):
        return self.get("/api/state", host)

    def start(self, game, players=("Ann", "Bo"), **options):
        return self.post("/api/games", {"game": game, "players": players, "options": options})

    def move(self, move, **fields):
        """`move("call", seat=1, call="red")`, or `move({...})`."""
        return self.post("/api/moves", {"move": move, **fields} if isinstance(move, str) else move)

    def act(self, action, **fields):
        return self.post("/api/actions", {"action": action, **fields})

    def record(self):
        """The moves of the game in play."""
        text = self.get(f"/api/games/{self.state()['id']}/record")
        return [json.loads(line) for line in text.splitlines()[1:]]

    def until(self, condition, host=True):
        """The first state that meets `condition`."""
        deadline = time.monotonic() + PATIENCE_S
        while not condition(state := self.state(host)):
            assert time.monotonic() < deadline, f"gave up waiting, at {state}"
            time.sleep(0.01)
        return state

    @staticmethod
    def _ok(status, body):
        assert status == 200, (status, body)
        return body


class Served(Client):
    """`with Served(tmp_path, camera=stream.url) as table:`. Keywords are `Plan`'s."""

    def __init__(self, data, **plan):
        self.pins = MockFactory()
        defaults = {"host": "127.0.0.1", "port": 0, "camera": "none", "pin": PIN}
        # A port that does not exist keeps the table away from any real box on this machine.
        defaults |= {"pin_factory": self.pins, "serial_ports": (str(data / "no-box"),)}
        self.assembly = Assembly(Plan(data, **defaults | plan))

    def __enter__(self):
        table = self.assembly.__enter__()
        self.app, self.port, self.pin = table.app, table.server.port, table.credentials.pin()
        self._thread = threading.Thread(target=table.server.serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self.assembly.server.stop()
        self._thread.join(PATIENCE_S)
        self.assembly.__exit__(*error)

    def button(self, seat):
        return self.pins.pin(self.assembly.settings.buttons.pins[seat - 1])

    def lamp(self, seat):
        return self.pins.pin(self.assembly.settings.buttons.lamps[seat - 1])

    def press(self, seat):
        """Slap a seat's arcade button."""
        self.button(seat).drive_low()
        time.sleep(0.005)
        self.button(seat).drive_high()
