"""A computer that takes a second over one frame, while the camera goes on filming."""

import queue
import threading
from itertools import pairwise

import pytest

from companion.camera import SceneReader
from companion.demo import Conditions, DrawnTable
from companion.devices.cameras import Feed
from companion.devices.cameras.shots import PictureShot
from companion.devices.cameras.source import Source
from companion.games import GAMES
from companion.games.rubiks_battle import art
from companion.store import Preferences
from companion.testing.disturbances import exposed
from tests.support.cameras import PATIENCE, eventually

FPS = 20


class Filming(Source):
    """A camera that the test winds on, and a reader that it can hold up."""

    def __init__(self):
        super().__init__("a camera")
        self.table = DrawnTable(Conditions("dark wood"), size=(640, 360))
        self.feed, self.scenes, self.excess = None, [], 0
        self._shots, self._frames, self._free = queue.Queue(), 0, threading.Event()

    def shots(self, stop, relock):
        while not stop.is_set():
            try:
                yield self._shots.get(timeout=0.02)
            except queue.Empty:
                continue

    def on_scene(self, scene):
        held = not self._free.is_set()
        self.scenes.append(scene)
        self._free.wait(PATIENCE * held)

    def film(self, frames):
        for _ in range(frames):
            self._frames += 1
            picture = exposed(self.table.frame(), self.excess - self.stops)
            self._shots.put(PictureShot(picture, self._frames / FPS))
        eventually(lambda: self.feed.newest_at == self._frames / FPS)

    def hold_up(self):
        self._free.clear()
        self.film(1)
        self._has_read_all()

    def catch_up(self):
        self._free.set()
        self._has_read_all()

    def _has_read_all(self):
        eventually(lambda: self.scenes and self.scenes[-1].at == self._frames / FPS)


@pytest.fixture
def camera(tmp_path):
    camera, ignore = Filming(), lambda *_: None
    camera.feed, preferences = Feed(camera, ignore), Preferences(tmp_path)
    with SceneReader(
        None, tmp_path, preferences, GAMES, None, camera.on_scene, ignore, ignore, camera.feed
    ) as reader:
        reader.watch(GAMES["rubiks-battle"])
        yield camera


def test_a_card_that_came_and_went_meanwhile_is_still_seen(camera):
    camera.hold_up()
    camera.film(4)
    piece = camera.table.put(art.face(art.PATTERNS[0], 160), (0.5, 0.5), 0.16)
    camera.film(12)
    camera.table.remove(piece)
    camera.film(8)
    camera.catch_up()
    seen = {one.card.shows for scene in camera.scenes for one in scene.cards if one.settled}
    assert seen == {art.PATTERNS[0]}
    assert not camera.scenes[-1].cards
    assert max(later.at - scene.at for scene, later in pairwise(camera.scenes)) < 0.2


def test_the_light_is_not_cut_again_for_frames_from_before_the_first_cut(camera):
    camera.table.put(art.face(("white", "yellow") * 4 + ("blue",), 160), (0.5, 0.5), 0.16)
    camera.excess = 1.5
    camera.hold_up()
    camera.catch_up()
    camera.exposure = "locked"
    camera.film(18)
    camera.catch_up()
    camera.hold_up()
    assert camera.stops == 0
    camera.film(29)
    camera.catch_up()
    assert camera.stops == 1
