"""The Flask app: its routes, the checks before each request, and the headers after."""

import time
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType

from flask import Blueprint, Flask, Response, request

from web import access, assets, errors, limits
from web.gate import Gate
from web.protocol import Table
from web.refusal import Refusal
from web.routes import pages, play, session, start
from web.throttle import Throttle

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
PART_HEADERS = {
    "Content-Security-Policy": "default-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
"""For a script or a style sheet, which is no document. A page loads dozens, most of them small."""


def create_app(
    table: Table,
    gate: Gate,
    blueprints: Iterable[Blueprint] = (),
    refusals: Mapping[type[Exception], int] = MappingProxyType({}),
    seat_of: Callable[[str], int | None] = lambda token: None,
    is_camera: Callable[[str], bool] = lambda token: False,
) -> Flask:
    """`refusals` gives the status for each error that the table raises on purpose.

    `seat_of` says which seat a phone's cookie holds, and `is_camera` whether a token is the camera
    phone's. Raises ValueError for a route that does not say who may use it.
    """
    app = Flask("web", static_folder=None)
    app.extensions["doors"] = access.Doors(gate, seat_of, is_camera)
    app.before_request(_Admission().check)
    app.after_request(_add_headers)
    errors.install(app, refusals)
    assets.install(app)
    own = pages.blueprint(), start.blueprint(), session.blueprint(), play.blueprint(table)
    for blueprint in (*own, *blueprints):
        app.register_blueprint(blueprint)
    silent = [name for name, view in app.view_functions.items() if not access.audience_of(view)]
    if silent:
        raise ValueError(f"These routes do not say who may use them: {', '.join(silent)}.")
    return app


class _Admission:
    def __init__(self) -> None:
        self._reads = Throttle(*limits.READS_PER_ADDRESS)
        self._writes = Throttle(*limits.WRITES_PER_ADDRESS)

    def check(self) -> None:
        if not access.is_host():
            self._check_rate()
        access.check_same_site()
        access.check_audience()
        request.max_content_length = allowed = access.allowed_body()
        if (request.content_length or 0) > allowed:
            raise Refusal(413, errors.too_large(allowed))

    def _check_rate(self) -> None:
        throttle = self._reads if request.method in access.READ_METHODS else self._writes
        now = time.monotonic()
        if delay := throttle.delay(access.address(), now):
            raise Refusal(429, "Too many requests from this device. Slow down.", delay)
        throttle.spend(access.address(), now)


def _add_headers(response: Response) -> Response:
    is_part = response.mimetype in map(assets.TYPES.get, assets.CODE)
    for name, value in (PART_HEADERS if is_part else SECURITY_HEADERS).items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
