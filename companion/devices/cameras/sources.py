"""From what a user calls a camera to its source."""

import os
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from companion.devices.cameras import ribbon
from companion.devices.cameras.phone import PHONE, Phone, PhoneSource
from companion.devices.cameras.source import Mode, Shots, Source
from companion.devices.cameras.stream import Stream, is_address
from companion.devices.cameras.usb import Usb
from companion.devices.cameras.video import Video
from companion.errors import DeviceError

_EAGER_TRIES = 6
_RIBBON_EVERY = 30
"""Tries. Asking after a ribbon camera starts a program, and none is plugged in while a Pi runs."""


@dataclass(frozen=True)
class Found:
    source: str
    name: str


def source_for(source: str, mode: Mode, phone: Phone | None = None) -> Source | None:
    """None for `none`. Raises DeviceError for an address that could never work."""
    if source == "none":
        return None
    if source == "auto":
        return FirstFound(mode)
    if source == PHONE:
        if phone is None:
            raise DeviceError("A phone's browser can send pictures only to a running table.")
        return PhoneSource(phone)
    if source == "pi":
        return ribbon.Ribbon(mode)
    if is_address(source):
        return Stream(source)
    if source.isdecimal():
        return Usb(int(source), mode)
    path = Path(os.path.expanduser(source))
    if source.startswith("/dev/") and not os.path.isfile(path):
        return Usb(source, mode)
    return Video(path, mode)


def find_cameras(with_ribbon: bool = True) -> list[Found]:
    """The cameras that are plugged in now."""
    if sys.platform != "linux":
        return [Found("0", "This computer's camera")]
    found = usb_cameras(Path("/"))
    return [*found, Found("pi", ribbon.NAME)] if with_ribbon and ribbon.is_connected() else found


def usb_cameras(root: Path) -> list[Found]:
    """By the names that survive replugging. A Pi's many codec devices are left out."""
    lasting = {link.resolve().name: link for link in root.glob("dev/v4l/by-id/*")}
    found = []
    for node in sorted(root.glob("sys/class/video4linux/video*")):
        try:
            index, name = ((node / part).read_text().strip() for part in ("index", "name"))
        except OSError:
            continue  # Unplugged this instant.
        if index == "0" and any(part.startswith("usb") for part in node.resolve().parts):
            path = lasting.get(node.name, root / "dev" / node.name)
            found.append(Found(str(path), name.partition(":")[0]))
    return found


class FirstFound(Source):
    """Whichever camera works, looked for afresh after each fault."""

    def __init__(self, mode: Mode) -> None:
        super().__init__("the first camera found")
        self._mode, self._misses = mode, 0

    def shots(self, stop: Event, relock: Event) -> Shots:
        fault = DeviceError("No camera was found. Plug one in, or tap the cards in.")
        with_ribbon = self._misses < _EAGER_TRIES or self._misses % _RIBBON_EVERY == 0
        cameras = find_cameras(with_ribbon)
        self._misses = 0 if cameras else self._misses + 1
        for found in cameras:
            source = source_for(found.source, self._mode)
            assert source
            self.name = source.name = found.name
            try:
                with closing(source.shots(stop, relock)) as shots:
                    for shot in shots:
                        self.exposure, source.stops = source.exposure, self.stops
                        yield shot
                return
            except DeviceError as error:
                fault = error
        raise fault
