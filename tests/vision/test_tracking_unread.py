"""A card that is laid is read, or else the scene says where something was not."""

from random import Random

import pytest

from companion.demo import Conditions, gestures, playing_cards
from companion.testing.designs import numbered_pictures
from tests.support.watched import Watched
from vision import load_deck
from vision.reader import reader_for

PLACE, WIDTH = (0.6, 0.5), 0.1


@pytest.mark.parametrize("surface", ["felt", "checked", "patterned"])
def test_a_strange_card_is_unread_as_it_comes_and_not_as_it_goes(surface):
    watched = Watched("rubiks-battle", Conditions(surface))
    watched.settle()
    design = numbered_pictures(1)
    scenes = watched.do(gestures.lay, design.draw(design.labels[0], Random()), PLACE, WIDTH)
    ((left, top, right, bottom),) = scenes[-1].unread
    assert left < PLACE[0] < right and top < PLACE[1] < bottom
    watched.settle(10)
    assert not any(scene.unread for scene in watched.do(gestures.sweep, watched.table.pieces))


def test_a_card_that_is_read_between_two_that_are_not_explains_neither():
    class OnlyTheMiddle:
        reader = reader_for(load_deck("playing-cards"))
        finder = reader.finder

        def find(self, picture, region=None):
            return [one for one in self.reader.find(picture, region) if one.shows == ("qs",)]

    watched = Watched(reader=OnlyTheMiddle())
    watched.settle()
    row = (("7h", 0.39), ("qs", 0.5), ("2c", 0.61))
    table = watched.table
    laying = (gestures.lay(table, playing_cards.face(c, 160), (x, 0.5), WIDTH) for c, x in row)
    watched.play(gestures.together(*laying))
    watched.settle(10)
    sides = {
        (left > 0.5, right > 0.5) for one in watched.scenes for left, _, right, _ in one.unread
    }
    assert sides == {(False, False), (True, True)}


def test_cards_that_are_read_never_are():
    watched = Watched("playing-cards", Conditions("patterned"))
    watched.settle()
    for label, place in (("7h", PLACE), ("qs", (0.3, 0.5)), ("2c", PLACE)):
        watched.do(gestures.lay, playing_cards.face(label, 160), place, WIDTH)
    watched.do(gestures.sweep, watched.table.pieces)
    assert len(watched.ids_ever) == 3
    assert not any(scene.unread for scene in watched.scenes)


def test_a_pale_card_far_from_a_steep_camera_is_found_by_the_size_of_its_change():
    conditions = Conditions("patterned", warmth=0.6, shadows=2, tilt=50, noise=5.5, blur=0.8)
    watched = Watched("playing-cards", conditions, seed=1003, size=(1280, 720))
    watched.settle()
    watched.do(gestures.lay, playing_cards.face("6c", 200), (0.5, 0.85), 0.115)
    watched.do(gestures.lay, playing_cards.face("jh", 200), (0.5, 0.15), 0.115, 180)
    assert watched.top.card.shows == ("jh",)


def test_a_card_that_is_slid_and_then_missed_for_a_moment_keeps_its_id():
    class Blinking:
        reader, blind = reader_for(load_deck("playing-cards")), False
        finder = reader.finder

        def find(self, picture, region=None):
            return [] if self.blind else self.reader.find(picture, region)

    watched = Watched(reader=(reader := Blinking()), rate=30)
    watched.settle()
    watched.do(gestures.lay, playing_cards.face("qs", 160), (0.25, 0.5), WIDTH)
    old, reader.blind = watched.top.id, True
    watched.play(gestures.slide(watched.table, watched.table.pieces[0], PLACE, side=0))
    watched.settle(1)
    reader.blind = False
    watched.settle(10)
    assert watched.top.id == old
