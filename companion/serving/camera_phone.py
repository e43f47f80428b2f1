"""Joins a camera phone's pairing, its HTTPS port and its pictures to the table."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.camera import SceneReader
from companion.devices.cameras.phone import AWAY, PHONE, Message
from companion.errors import DeviceError, Illegal, Malformed, NotFound
from companion.serving.https import Https, Listen
from companion.serving.pairing import EXPIRED, Pairing

CERTIFICATE = "certificate.pem"
PAIRING = "camera-phone.json"

logger = logging.getLogger(__name__)


class CameraPhone:
    def __init__(self, data: Path, reader: SceneReader, listen: Listen, usual_port: int) -> None:
        self._reader, self._choice, self._phone = reader, reader.choice, reader.choice.phone
        self._pairing = Pairing(data / PAIRING)
        self._https = Https(data / CERTIFICATE, listen, usual_port)
        self.accepts = self._pairing.accepts

    def resume(self) -> None:
        """Listen again for the phone that was paired before a restart."""
        if self._pairing.paired:
            try:
                self._https.reopen(self._pairing.port)
            except DeviceError as error:
                logger.warning("%s Scan the camera phone's code again.", error)

    # For the host.

    def status(self) -> Mapping[str, Any]:
        now, paired, in_use = time.monotonic(), self._pairing.paired, self._choice.source == PHONE
        trouble = self._phone.trouble(now)
        if not paired:
            detail = "No phone is paired."
        elif not in_use:
            detail = "A phone is paired, but another camera is chosen."
        else:
            turned = "The phone has been turned." if self._phone.was_turned(now) else None
            detail = trouble or turned or "The phone is sending its picture."
        return {
            "paired": paired,
            "near": paired and self._phone.is_near(now),
            "chosen": in_use,
            "sending": paired and in_use and not trouble,
            "detail": detail,
        }

    def code(self, address: str, now: float | None) -> str:
        """For a phone that will reach the table at `address`. `now` is the host's time of day."""
        if self._choice.fixed:
            raise Illegal("The demo films its own drawn table.")
        port = self._https.open(address, now or time.time(), self._pairing.port)
        self._pairing.keep_port(port)
        return self._pairing.code(time.monotonic())

    def revoke(self) -> None:
        try:
            self._pairing.revoke()
        finally:
            self._phone.forget()

    # For the phone.

    def port_for(self, code: str) -> int:
        if self._https.port is None or not self._pairing.is_code(code, time.monotonic()):
            raise NotFound(EXPIRED)
        return self._https.port

    def pair(self, code: str) -> str:
        token = self._pairing.redeem(code, time.monotonic())
        self._phone.forget()
        # Even if a phone was the camera already: the new one sees the table from elsewhere.
        self._choice.choose(PHONE)
        return token

    def frame(self, message: Mapping[str, Any], jpeg: bytes) -> Mapping[str, Any]:
        self._phone.hear(Message(**message), jpeg, time.monotonic())
        wanted = self._choice.source == PHONE
        return {
            "wanted": wanted,
            "held": self._phone.held,
            "relocks": self._phone.relocks,
            "stops": self._phone.stops,
            "cards": self._outlines() if wanted else [],
            "at": time.monotonic() * 1000,
        }

    def leave(self, page: str, why: str) -> None:
        if why not in AWAY:
            raise Malformed(f"why must be {' or '.join(AWAY)}.")
        self._phone.leave(page, why)

    def _outlines(self) -> list[Mapping[str, Any]]:
        """Where cards lie in the phone's own picture, and not what they show."""
        with suppress(NotFound):
            cards = [one.card for one in self._reader.look(patience=0).cards if not one.hidden]
            return [
                {"corners": [[round(x, 3), round(y, 3)] for x, y in c.corners], "sure": c.sure}
                for c in cards
            ]
        return []
