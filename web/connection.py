"""A waitress connection that turns down a large body before buffering it, and refuses in JSON."""

import copy
import json
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask

from web import limits
from web.app import SECURITY_HEADERS
from web.errors import too_large

BodyLimit = Callable[[dict[str, str]], int]
"""The largest body allowed, from the part of a WSGI environment that the headers give."""


class _Parser(HTTPRequestParser):
    headers: dict[str, str]
    path: str

    def __init__(self, connection: "Connection", adj: Adjustments) -> None:
        super().__init__(adj)
        self._connection = connection
        self.limit = limits.BODY_BYTES

    def received(self, data: bytes) -> int:
        in_headers = not self.headers_finished
        used = super().received(data)
        if not (in_headers and self.headers_finished) or self.completed:
            return used
        if self.chunked or self.content_length > self.limit:
            self.limit = self._connection.body_limit(self._environ())
        if self.chunked:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = self.limit + 1
        elif self.content_length > self.limit:
            self._leave_body(arrived=len(data) - used)
            return len(data)
        return used

    def _leave_body(self, arrived: int) -> None:
        """The app refuses it by its length. The rest is thrown away as it comes, because
        closing on a sender in mid-flow would lose it the answer."""
        self.headers["CONNECTION"] = "close" if self.expect_continue else "keep-alive"
        self._connection.unwanted = max(0, self.content_length - arrived)
        self.body_rcv = None
        self.expect_continue = self.connection_close = False
        self.completed = True

    def _environ(self) -> dict[str, str]:
        return {
            **{f"HTTP_{name}": value for name, value in self.headers.items()},
            "REQUEST_METHOD": str(self.command),
            "PATH_INFO": self.path,
            "REMOTE_ADDR": self._connection.addr[0],
            "SERVER_NAME": "table",
            "SERVER_PORT": "80",
            "wsgi.url_scheme": "http",
        }


class _JsonError(ErrorTask):
    def execute(self) -> None:
        request: Any = self.request
        error = request.error
        message = too_large(request.limit) if error.code == 413 else f"{error.reason}."
        body = json.dumps({"error": message}).encode()
        # An unknown transfer coding is the sender's fault, like every other refusal.
        self.status = "400 Bad Request" if error.code == 501 else f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json"), *SECURITY_HEADERS.items()]
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class Connection(HTTPChannel):
    error_task_class = _JsonError

    def __init__(
        self, body_limit: BodyLimit, server: Any, sock: socket.socket, *rest: Any, **named: Any
    ) -> None:
        self.body_limit = body_limit
        self.unwanted = 0
        """How many bytes of a refused body are still to come."""
        self._streaming = False
        self.parser_class = partial(_Parser, self)  # type: ignore[assignment]
        super().__init__(server, sock, *rest, **named)

    def check_client_disconnected(self) -> bool:  # type: ignore[override]
        self._streaming = True
        return not self.connected

    def readable(self) -> bool:
        """Reading on during a request shows when a stream's reader leaves. It is kept for streams,
        since a program that merely has no more to send would look as if it had left too."""
        return super().readable() and (self._streaming or not self.requests)

    def received(self, data: bytes) -> bool:
        dropped = min(self.unwanted, len(data))
        self.unwanted -= dropped
        return super().received(data[dropped:])
