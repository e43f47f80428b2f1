"""The host's Microphone page: a level meter, and trying each call. No route carries sound."""

from typing import Protocol

from flask import Blueprint, Response, jsonify, render_template

from web.access import host_only, json_body
from web.protocol import Json


class SoundCheck(Protocol):
    def describe(self) -> Json: ...

    def check(self, call: object) -> None:
        """Listen for a few seconds, for someone to say this call."""


def blueprint(sound_check: SoundCheck) -> Blueprint:
    routes = Blueprint("voice", __name__)

    @routes.get("/microphone")
    @host_only
    def page() -> str:
        return render_template("microphone.html")

    @routes.get("/api/microphone")
    @host_only
    def describe() -> Response:
        return jsonify(sound_check.describe())

    @routes.post("/api/microphone/check")
    @host_only
    def check() -> Response:
        sound_check.check(json_body().get("call"))
        return describe()

    return routes
