"""A phone's browser as the camera. It posts its pictures, each stamped by its own clock."""

import math
import threading
import time
from dataclasses import dataclass, replace
from threading import Event

from companion.devices.cameras.mjpeg import JpegCutter
from companion.devices.cameras.shots import JpegShot
from companion.devices.cameras.source import SILENCE, Exposure, Shots, Source
from companion.devices.remote_clock import Ping, RemoteClock
from companion.devices.status import DeviceStatus, Report
from companion.errors import DeviceError, Malformed

PHONE = "phone"
"""Its name as a source."""
MOST_PIXELS = 4_000_000
"""The page sends 1280×720."""
STALE = 1.5
"""Seconds. An older picture is dropped, since a press waits little longer than this."""
FEWEST_PINGS = 4
"""Until the phone's clock has been timed this often, its pictures have no time, and are dropped."""
EAGER_PINGS = 24
PING_EVERY = 0.4
"""Seconds, after the eager ones. Fitting the clock at every frame would cost a Pi too much."""
LONGEST_TRIP = 5.0
"""Seconds. A longer round trip echoes a time from before the table was switched on."""
TURNED_FOR = 20.0
"""Seconds for which the host is told. In a game, the seats are then in doubt until checked."""
_POLL = 0.2

AWAY = {
    "hidden": "The camera phone is locked, or showing another app. Open its camera page again.",
    "blind": "The phone has lost its camera. Allow the camera, and close other apps that use it.",
}
_UNHEARD = "Waiting for the camera phone. Open its page, or scan the code on the Camera page."
_SILENT = "The camera phone has stopped sending. Is it awake, and on the table's Wi-Fi?"
_SLOW = "The camera phone's pictures come too late. Move it nearer the Wi-Fi."
_TURNED = "It has been turned. Check the seats, and lock its screen's rotation."


@dataclass(frozen=True)
class Message:
    """What the page says with each picture, or in place of one. Times are in milliseconds."""

    page: str
    """Names the clock. A phone's clock can stand still while it sleeps, so each waking has one."""
    sent: float
    picture: int = 0
    """The number of the picture that comes with it, or that the table still looks like."""
    taken: float = 0.0
    echo: float | None = None
    """The table's time in the last answer."""
    heard: float = 0.0
    """When that answer came."""
    angle: int = 0
    exposure: Exposure = "automatic"


class Phone:
    """The table's end of the link. It keeps only the newest picture, and takes time as given."""

    def __init__(self, report: Report) -> None:
        self.held = 0
        """The number of the newest picture."""
        self.exposure: Exposure = "unavailable"
        self.relocks = 0
        """The page measures the light afresh whenever this changes."""
        self.stops = 0
        self._report = report
        self._changed = threading.Condition()
        self._page = self._away = ""
        self._clock = RemoteClock()
        self._shot: JpegShot | None = None
        self._fresh = self._told_turned = False
        self._angle: int | None = None
        self._heard_at = self._shot_at = self._late_at = self._turned_at = -math.inf

    def hear(self, message: Message, jpeg: bytes, now: float) -> None:
        """With no `jpeg`, the message says that nothing has changed. Raises Malformed."""
        shot = _checked(jpeg) if jpeg else None
        with self._changed:
            if message.page != self._page:
                self._page, self._away, self._clock = message.page, "", RemoteClock()
                self.held, self._shot, self._fresh = 0, None, False
            elif self._away:
                return  # It was overtaken by its page's farewell.
            self._heard_at, self.exposure = now, message.exposure
            self._time(message, now)
            if shot is None and message.picture == self.held:
                shot = self._shot
            if shot:
                self._keep(shot, message, now)

    def leave(self, page: str, why: str) -> None:
        """`why` is a key of `AWAY`."""
        with self._changed:
            self._page, self._away, self._fresh = page, AWAY[why], False
            self._changed.notify_all()

    def forget(self) -> None:
        """This phone is the camera no longer."""
        with self._changed:
            self._page, self._away, self._fresh, self._angle = "", "", False, None
            self._heard_at = self._shot_at = self._late_at = self._turned_at = -math.inf

    def take(self, patience: float) -> JpegShot | None:
        """The newest picture that has not been taken, stamped on the table's clock."""
        with self._changed:
            fresh, self._fresh = self._changed.wait_for(lambda: self._fresh, patience), False
            return self._shot if fresh else None

    def is_near(self, now: float) -> bool:
        """Whether its page is open and in touch."""
        return not self._away and now - self._heard_at < SILENCE

    def trouble(self, now: float) -> str | None:
        if self._away:
            return self._away
        if now - self._shot_at < SILENCE:
            return None
        if now - self._late_at < SILENCE:
            return _SLOW
        return _UNHEARD if self._shot_at == -math.inf else _SILENT

    def was_turned(self, now: float) -> bool:
        return now - self._turned_at < TURNED_FOR

    def tell_of_turning(self, turned: bool) -> None:
        if turned != self._told_turned:
            self._told_turned = turned
            self._report(DeviceStatus("camera phone", not turned, _TURNED if turned else ""))

    def _time(self, message: Message, now: float) -> None:
        """An answer and the next message make a ping, less the time that the page kept it."""
        if message.echo is None:
            return
        pings, kept = self._clock.pings, (message.sent - message.heard) / 1000
        ping = Ping(message.echo / 1000, message.heard / 1000, now - kept)
        due = len(pings) < EAGER_PINGS or ping.sent - pings[-1].sent >= PING_EVERY
        # A browser's clock is coarse, so a quick trip may seem to take a little less than nothing.
        if due and kept >= 0 and -0.005 < ping.received - ping.sent < LONGEST_TRIP:
            self._clock.add(ping)

    def _keep(self, shot: JpegShot, message: Message, now: float) -> None:
        fit = self._clock.fit
        if fit is None or len(self._clock.pings) < FEWEST_PINGS:
            return
        at = min(fit.to_table(message.taken / 1000), now)
        if now - at > STALE:
            self._late_at = now
        elif self._shot is None or (at > self._shot.at and message.picture >= self.held):
            if self._angle not in (None, message.angle):
                self._turned_at = now
            self._shot, self.held, self._angle = (
                replace(shot, at=at),
                message.picture,
                message.angle,
            )
            self._fresh, self._shot_at = True, now
            self._changed.notify_all()


class PhoneSource(Source):
    def __init__(self, phone: Phone) -> None:
        super().__init__("a phone")
        self._phone = phone
        self._told: str | None = None

    def shots(self, stop: Event, relock: Event) -> Shots:
        """Each trouble is raised once. It then waits here, so as to go on the moment it can."""
        phone = self._phone
        try:
            while not stop.is_set():
                if relock.is_set():
                    relock.clear()
                    phone.relocks += 1
                phone.stops = self.stops
                shot, now = phone.take(_POLL), time.monotonic()
                phone.tell_of_turning(phone.was_turned(now))
                if shot and now - shot.at < SILENCE:
                    self._told, self.exposure = None, phone.exposure
                    yield shot
                elif (trouble := phone.trouble(now)) not in (None, self._told):
                    self._told = trouble
                    raise DeviceError(trouble)
        finally:
            phone.tell_of_turning(False)


def _checked(jpeg: bytes) -> JpegShot:
    too_large = f"A frame may have {MOST_PIXELS // 1_000_000} megapixels at most."
    try:
        shots = JpegCutter().feed(jpeg, 0.0)
    except DeviceError as error:
        raise Malformed(too_large) from error
    if len(shots) != 1:
        raise Malformed("A frame must be one whole JPEG.")
    if math.prod(shots[0].size) > MOST_PIXELS:
        raise Malformed(too_large)
    return shots[0]
