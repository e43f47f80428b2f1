"""Reading Server-Sent Events over a real connection."""

import http.client
import json


class EventStream:
    def __init__(self, port, headers=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        self.connection.request("GET", "/api/events", headers=headers or {})
        self.response = self.connection.getresponse()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.response.close()
        self.connection.close()

    def event(self):
        """The next event's fields, or None at the stream's end."""
        fields = {}
        while (line := self.response.readline()) != b"\n":
            if not line:
                return None
            name, _, value = line.decode().partition(": ")
            fields[name] = value.removesuffix("\n")
        return fields

    def state(self):
        while "event" in (fields := self.event()):
            pass
        return json.loads(fields["data"])
