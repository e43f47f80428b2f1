"""The host's view of the camera, and its set-up page."""

from typing import Protocol

from flask import Blueprint, Response, jsonify, render_template, request

from web.access import Refusal, host_only, json_body
from web.protocol import Json

WIDTHS = range(16, 10_001)


class Setup(Protocol):
    def status(self) -> Json: ...

    def picture(self, width: int | None) -> bytes:
        """A JPEG with what was read, no wider than `width`."""

    def sources(self) -> list[Json]: ...

    def choose(self, source: object) -> None: ...

    def preview(self, game: str) -> None:
        """Read the picture with this game's deck while no game is being played."""

    def relock(self) -> None: ...

    def accept_position(self) -> None: ...


def blueprint(setup: Setup) -> Blueprint:
    routes = Blueprint("camera", __name__)

    @routes.get("/camera")
    @host_only
    def page() -> str:
        return render_template("camera.html")

    @routes.get("/api/camera")
    @host_only
    def status() -> Response:
        return jsonify(setup.status())

    @routes.get("/api/camera/picture")
    @host_only
    def picture() -> Response:
        return Response(setup.picture(_width()), mimetype="image/jpeg")

    @routes.get("/api/camera/sources")
    @host_only
    def sources() -> Response:
        return jsonify(setup.sources())

    @routes.post("/api/camera/source")
    @host_only
    def choose() -> Response:
        setup.choose(json_body().get("source"))
        return jsonify({})

    @routes.post("/api/camera/preview")
    @host_only
    def preview() -> Response:
        setup.preview(str(json_body().get("game")))
        return jsonify({})

    @routes.post("/api/camera/lock")
    @host_only
    def relock() -> Response:
        setup.relock()
        return jsonify({})

    @routes.post("/api/camera/steady")
    @host_only
    def accept_position() -> Response:
        setup.accept_position()
        return jsonify({})

    return routes


def _width() -> int | None:
    if "width" not in request.args:
        return None
    width = request.args.get("width", type=int)
    if width is None or width not in WIDTHS:
        raise Refusal(400, f"width must be a whole number from {WIDTHS[0]} to {WIDTHS[-1]}.")
    return width
