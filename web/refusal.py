"""Saying no: a status, and one line that a person can act on."""

import math


class Refusal(Exception):
    """Raised by a route, and sent as `{"error": message}`."""

    def __init__(self, status: int, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {} if retry_after is None else {"Retry-After": str(math.ceil(retry_after))}
        if status == 401:
            self.headers["WWW-Authenticate"] = "Bearer"
