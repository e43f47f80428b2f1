"""A camera that locked its exposure on a bare table, and the cards that are then laid there."""

import itertools

import numpy as np
import pytest

from companion.camera import SceneReader
from companion.camera.decks import InUse
from companion.camera.following import Following
from companion.camera.metering import MOST_GUESSED, MOST_STOPS, CardMeter
from companion.camera.setup import CameraSetup
from companion.demo import Conditions, DrawnTable, gestures
from companion.devices.cameras import Feed, Frame
from companion.devices.cameras.shots import PictureShot
from companion.devices.cameras.source import Source
from companion.games import GAMES
from companion.games.rubiks_battle import art
from companion.store import Preferences
from companion.testing.disturbances import exposed
from tests.support.cameras import eventually
from tests.support.watched import Watched
from vision import load_deck

PATTERN = ("orange", "yellow", "orange", "red", "white", "green", "blue", "orange", "yellow")
FACE = art.face(PATTERN, 160)
IN_USE = InUse(load_deck("rubiks-battle"), 0)


class Metered(Watched):
    """Its camera lets in `excess` stops too much light, less those that the meter takes off."""

    def __init__(self, conditions, excess, exposure="locked"):
        super().__init__(conditions=conditions, rate=5)
        meter, self.excess = CardMeter(None), excess
        self.source, meter.source.exposure = meter.source, exposure
        self.following = Following(meter, IN_USE, itertools.count(1))
        self.stops, self.screen = [], np.s_[:0]
        self.settle(1)

    def see(self, picture, at):
        picture = exposed(picture, self.excess - self.source.stops)
        picture[self.screen] = 255
        scene = self.following.see(Frame(picture, at), IN_USE)
        self.stops.append(self.source.stops)
        return scene

    def lay(self):
        self.do(gestures.lay, FACE, (0.5, 0.5), 0.16, 0)


def test_cards_on_a_dark_table_are_misread_until_the_light_is_cut():
    readings = {}
    for exposure in ("automatic", "locked"):
        watched = Metered(Conditions("dark wood"), 3, exposure)
        watched.table.put(art.back(160), (0.2, 0.3), 0.16)
        watched.settle(12)
        watched.lay()
        watched.settle(10)
        readings[exposure] = watched.top.card.shows, watched.top.card.sure
    assert readings["automatic"][0] != PATTERN
    assert readings["locked"] == (PATTERN, True)


@pytest.mark.parametrize("excess", [1, 2, 3, 3.5])
def test_the_first_card_is_not_sure_until_it_is_right(excess):
    watched = Metered(Conditions("dark wood"), excess)
    watched.lay()
    watched.settle(25)
    assert watched.stops == sorted(watched.stops)
    assert watched.stops[-1] == pytest.approx(excess, abs=0.5)
    sure = [one for scene in watched.scenes for one in scene.cards if one.card.sure]
    assert {(one.id, one.card.shows) for one in sure} == {(watched.top.id, PATTERN)}


def test_a_card_that_is_laid_while_the_light_is_measured_again_waits_for_it():
    watched = Metered(Conditions("dark wood", brightness=0.9), 0)
    watched.lay()
    watched.settle(3)
    watched.do(gestures.sweep, list(watched.table.pieces))
    watched.source.exposure, watched.excess = "settling", 3
    watched.settle(3)
    watched.lay()
    assert (watched.top.card.sure, watched.source.stops) == (False, 0)
    watched.source.exposure = "locked"
    watched.settle(25)
    assert (watched.top.card.shows, watched.top.card.sure) == (PATTERN, True)


def test_a_table_that_is_well_exposed_is_left_alone():
    watched = Metered(Conditions("pale wood", brightness=0.9), 0)
    watched.lay()
    watched.settle(10)
    assert not any(watched.stops)


@pytest.mark.parametrize(("pale", "stops"), [(1, 0), (2, 1)])
def test_two_bleached_cards_among_dark_ones_cut_the_light_and_one_may_be_glare(pale, stops):
    watched = Metered(Conditions("felt", brightness=0.85), 1)
    for x, y in ((0.2, 0.25), (0.5, 0.25), (0.8, 0.25), (0.8, 0.75)):
        watched.table.put(art.face(("green", "blue") * 4 + ("green",), 160), (x, y), 0.16)
    watched.settle(6)
    for x in (0.2, 0.5)[:pale]:
        watched.table.put(art.face(("white", "yellow") * 4 + ("blue",), 160), (x, 0.75), 0.16)
    watched.settle(15)
    assert watched.stops[-1] == stops


def test_what_was_taken_off_for_a_phones_screen_is_given_back_to_the_cards():
    watched = Metered(Conditions("white", brightness=0.45), 0)
    watched.screen = np.s_[20:90, 20:60]
    watched.settle(12)
    assert watched.stops[-1] == MOST_GUESSED
    watched.lay()
    watched.settle(35)
    assert watched.stops[-1] == 0


@pytest.mark.parametrize(("with_a_card", "most"), [(False, MOST_GUESSED), (True, MOST_STOPS)])
def test_a_camera_that_takes_no_notice_is_asked_for_only_so_much(with_a_card, most):
    watched = Metered(Conditions("dark wood"), 1.5)
    watched.table.put(FACE if with_a_card else art.back(160), (0.5, 0.5), 0.16)
    for _ in range(45):
        watched.excess = 1.5 + watched.source.stops
        watched.settle(1)
    assert watched.stops[-1] == most
    assert [one.card.sure for one in watched.scene.cards] == [True] * with_a_card


class DarkTable(Source):
    def __init__(self):
        super().__init__("a camera")
        table = DrawnTable(Conditions("dark wood"), size=(640, 360))
        table.put(FACE, (0.5, 0.5), 0.16)
        self.picture, self.exposure = table.frame(), "locked"

    def shots(self, stop, relock):
        for number in itertools.takewhile(lambda _: not stop.wait(0.01), itertools.count()):
            yield PictureShot(exposed(self.picture, 2 - self.stops), number / 10)


def test_the_camera_page_stops_warning_once_the_table_has_cut_the_light(tmp_path):
    source, ignore = DarkTable(), lambda *_: None
    feed = Feed(source, ignore)
    with SceneReader(
        None, tmp_path, Preferences(tmp_path), GAMES, None, ignore, ignore, ignore, feed
    ) as reader:
        reader.watch(GAMES["rubiks-battle"])
        eventually(lambda: source.stops == 2)
        eventually(lambda: (now := CameraSetup(reader).status())["cards"] and not now["advice"])
        assert np.percentile(reader.look().picture, 99) < 255
