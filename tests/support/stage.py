"""Runs a game's demo script against a served table, through a real MJPEG stream."""

import json
import threading
import time
from contextlib import contextmanager, nullcontext
from random import Random

from companion.demo import DrawnTable
from companion.demo.stage import FRAMES_A_SECOND
from companion.engine.presses import Press
from companion.testing.served import PATIENCE_S

SLOWED = 1 / 20
"""So a frame may take a whole second to draw and read, and still last a twentieth."""
CLOCKS = ("time.monotonic", "gpiozero.pins.local.monotonic", "gpiozero.pins.mock.monotonic")


class FilmClock:
    """Stands in for the table's clock, so that frames are evenly spaced on any machine.

    While a script runs, it crawls during each frame and then skips to the next. So a long game
    takes little time, and a loaded machine neither slows the hands nor seems to stall the camera.
    """

    def __init__(self, monkeypatch):
        self._real, self._lock, self._rate = time.monotonic, threading.RLock(), 1.0
        self._read_at = self._now = self._real()
        for name in CLOCKS:
            monkeypatch.setattr(name, self.now)

    def now(self):
        with self._lock:
            before, self._read_at = self._read_at, self._real()
            self._now += (self._read_at - before) * self._rate
            return self._now

    def sleep(self, seconds):
        with self._lock:
            self._now += seconds

    @contextmanager
    def filming(self, stream):
        """The stream repeats a picture only to keep alive, so the table reads each frame once."""
        fps, stream.fps = stream.fps, 0.5
        self._set_rate(SLOWED)
        try:
            yield
        finally:
            self._set_rate(1.0)
            stream.fps = fps

    def _set_rate(self, rate):
        with self._lock:
            self.now()
            self._rate = rate


class StreamStage:
    """`StreamStage(served, stream).run(DEMO.play)`, once the game is started.

    Each frame waits until the table has read it, so a loaded machine plays slower and drops none.
    """

    def __init__(self, served, stream, seed=0, table=None, clock=None):
        self.served, self.stream, self._clock = served, stream, clock
        self.table = table or DrawnTable(seed=seed)
        self.rng = Random(seed)
        self.pace = 0.0

    def shown(self):
        """Once the referee has done with every frame and press so far."""
        assembly = self.served.assembly
        assembly.inbox.submit(assembly.owner.publish).result(PATIENCE_S)
        return json.loads(assembly.table.snapshot().host)

    def press(self, seat, call=None):
        if call is None:
            self.served.press(seat)
        else:
            self.served.assembly.inbox.press(Press(seat, time.monotonic(), call=call))

    def tap(self, move):
        self.served.move(move)

    def act(self, action):
        self.served.post("/api/actions", action)

    def answer(self, question, answer):
        self.served.act("answer", question=question, answer=answer)

    def film(self, frames=1):
        for _ in range(frames):
            picture = self.table.frame()
            sent, deadline = time.monotonic(), time.perf_counter() + PATIENCE_S
            self.stream.show(picture)
            while self._seen_at() < sent:
                assert time.perf_counter() < deadline, "the table reads no frames"
                time.sleep(0.002)
            (self._clock or time).sleep(max(0.0, sent + 1 / FRAMES_A_SECOND - time.monotonic()))

    def run(self, script, each_frame=lambda: None):
        """`script` is a demo's `play`, or a generator such as a gesture."""
        with self._clock.filming(self.stream) if self._clock else nullcontext():
            self.film()
            for _ in script(self) if callable(script) else script:
                self.film()
                each_frame()
            self.film()
        assert not self.served.assembly.reader.bumped, "no script moves the camera"

    def _seen_at(self):
        scene = self.served.assembly.owner.referee.table.scene
        return scene.at if scene else 0.0
