"""One unbroken watch over the table: one camera, one deck, one tracker."""

from collections.abc import Iterator

from companion.camera.decks import UNREAD, InUse
from companion.camera.metering import CardMeter
from companion.devices.cameras import Camera, Frame
from vision.card import Card, Picture, Region
from vision.finding import Finder
from vision.reader import reader_for
from vision.scene import Scene
from vision.tracking import Tracker


class _Reader:
    """The deck's reader, checked by the meter. For `UNREAD`, only the hands are followed."""

    def __init__(self, in_use: InUse, meter: CardMeter) -> None:
        self._reader = None if in_use is UNREAD else reader_for(in_use.deck)
        self._meter = meter
        self.finder = getattr(self._reader, "finder", None) or Finder()

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        cards = self._reader.find(picture, region) if self._reader else []
        return self._meter.checked(picture, cards)


class Following:
    """The deck may learn a correction, and the cards keep their ids."""

    def __init__(self, meter: CardMeter, in_use: InUse, ids: Iterator[int]) -> None:
        self._meter, self._in_use = meter, in_use
        self._tracker = Tracker(_Reader(in_use, self._meter), ids)

    def continues(self, camera: Camera, in_use: InUse) -> bool:
        return camera is self._meter.camera and in_use.edition == self._in_use.edition

    def see(self, frame: Frame, in_use: InUse) -> Scene:
        if in_use is not self._in_use:
            self._in_use = in_use
            self._tracker.use(_Reader(in_use, self._meter))
        scene = self._tracker.update(frame.picture, frame.at)
        self._meter.see(scene)
        return scene
