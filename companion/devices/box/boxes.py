"""Keeps a link to every box that is plugged in, and says how they are."""

import logging
import math
import time
from collections.abc import Sequence

from companion.devices.banks import BankListener
from companion.devices.box.conversation import Conversation, Sequences
from companion.devices.box.finding import Finder
from companion.devices.box.link import Link, open_port
from companion.devices.status import DeviceStatus, Report
from companion.errors import DeviceError
from companion.worker import Worker

log = logging.getLogger(__name__)

NAME = "buzzer box"
LOOK_EVERY = 0.25
"""Seconds between looks at the links."""
SEARCH_EVERY, WHEN_ALL_IS_WELL = 0.5, 2.0
"""Seconds between searches for a box, which read through /sys, and for one more box."""
SEQUENCES_KEPT = 16


class Boxes:
    """Says nothing at a table that has no box and was told of none."""

    def __init__(
        self, ports: Sequence[str], listener: BankListener, report: Report, long_press: float
    ) -> None:
        self._finder = Finder(ports)
        self._listener, self._report, self._long_press = listener, report, long_press
        self._links: dict[str, Link] = {}
        self._sequences: Sequences = {}
        self._last_box_on: dict[str, str] = {}
        self._unopened: dict[str, str] = {}
        self._searched_at = -math.inf
        self._status: DeviceStatus | None = None
        self._worker = Worker("boxes", self._run)

    @property
    def alive(self) -> bool:
        return self._worker.alive

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        self._worker.close()
        for link in self._links.values():
            link.stop()

    def wake(self) -> None:
        """Look at the lamps now."""
        for link in self._links.values():
            link.wake()

    def expecting_press(self) -> bool:
        now = time.monotonic()
        return any(now < link.conversation.expecting_until for link in self._links.values())

    def _run(self) -> None:
        while not self._worker.stop.is_set():
            try:
                self._connect()
                self._review()
            except Exception as error:
                log.exception("The search for boxes failed")
                self._tell(False, f"the search for boxes failed: {error}")
            self._worker.stop.wait(LOOK_EVERY)

    def _connect(self) -> None:
        for path, link in self._links.items():
            if box := link.conversation.box:
                self._last_box_on[path] = box
        # Other threads read the links, so the dictionary is replaced and never changed.
        self._links = {path: link for path, link in self._links.items() if link.connected}
        well = self._links and self._status and self._status.ok
        if time.monotonic() < self._searched_at + (WHEN_ALL_IS_WELL if well else SEARCH_EVERY):
            return
        self._searched_at = time.monotonic()
        for old in list(self._sequences)[:-SEQUENCES_KEPT]:
            self._sequences.pop(old, None)
        self._unopened = {}
        for path in self._finder.paths():
            if path not in self._links:
                self._open(path)

    def _open(self, path: str) -> None:
        try:
            port = open_port(path)
        except DeviceError as error:
            self._unopened[path] = str(error)
            return
        now = time.monotonic()
        conversation = Conversation(path, self._listener, self._sequences, self._long_press, now)
        self._links = {**self._links, path: Link(port, conversation)}

    def _review(self) -> None:
        here, problems = set(), []
        for path, link in self._links.items():
            if problem := link.conversation.problem(time.monotonic()):
                problems.append(f"the box on {path} {problem}")
            if box := link.conversation.box:
                here.add(box)
        problems += [
            problem
            for path, problem in self._unopened.items()
            if self._last_box_on.get(path) not in here
        ]
        gone = sorted(set(self._last_box_on.values()) - here)
        problems = problems or [f"box {box} is unplugged" for box in gone]
        if problems or here:
            self._tell(not problems, "; ".join(problems) or f"connected: {', '.join(sorted(here))}")

    def _tell(self, ok: bool, detail: str) -> None:
        status = DeviceStatus(NAME, ok, detail)
        if status != self._status:
            self._status = status
            self._report(status)
