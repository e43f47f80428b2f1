"""What the tracker leaves unread, so that a slow computer keeps up."""

from dataclasses import replace
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from companion.demo import Conditions, Hand, gestures, playing_cards
from companion.games.rubiks_battle import art
from companion.testing import film
from tests.support.shared import SHARED, needs_shared
from tests.support.watched import Watched
from vision import load_deck
from vision.card import WHOLE, holds
from vision.finding import Finder, Outline
from vision.finding.attention import Attention
from vision.finding.failures import Failures
from vision.finding.sizes import LEAST_PIXELS
from vision.reader import reader_for
from vision.tracking.attention import OnChanges
from vision.tracking.background import Background
from vision.tracking.frame import Frame
from vision.tracking.geometry import area


class Counting:
    def __init__(self, deck="rubiks-battle"):
        self.reader, self.doubtful = reader_for(load_deck(deck)), False
        self.finder = self.reader.finder
        self.regions, self.widths, self.found = [], [], []

    def find(self, picture, region=None):
        self.regions.append(region)
        self.widths.append(self.finder.card_width)
        self.found.append(cards := self.reader.find(picture, region))
        return [replace(card, sure=False) for card in cards] if self.doubtful else cards

    @property
    def areas(self):
        return [area(region or WHOLE) for region in self.regions]


def in_play(conditions=None, rate=10):
    watched = Watched(conditions=conditions, reader=(reader := Counting()), rate=rate, seed=2)
    watched.settle()
    for pattern, place in zip(art.PATTERNS, ((0.3, 0.5), (0.6, 0.45)), strict=False):
        watched.table.put(art.face(pattern, 160), place, 0.15, 8)
    watched.settle(2 * rate)
    assert len(watched.ids) == 2
    reader.regions.clear()
    return watched, reader


def test_only_what_has_changed_is_read():
    watched, reader = in_play(Conditions(noise=6, jpeg=60), rate=30)
    assert all(scene.still for scene in watched.settle(15))
    assert not reader.regions
    watched.table.put(art.face(art.PATTERNS[5], 160), (0.85, 0.75), 0.15)
    watched.play(gestures.wait(3))
    assert len(watched.ids) == 3
    assert 0 < sum(reader.areas) < 0.3


def test_a_card_within_the_box_round_a_change_is_not_read_unless_the_change_reaches_it():
    watched, reader = in_play()
    middle = watched.table.put(art.face(art.PATTERNS[3], 160), (0.8, 0.5), 0.1)
    watched.settle(30)
    with patch.object(reader.finder, "find_at", wraps=reader.finder.find_at) as find_at:
        for place in ((0.8, 0.15), (0.8, 0.85), (0.94, 0.5)):
            watched.table.put(art.face(art.PATTERNS[5], 160), place, 0.1)
        reader.found.clear()
        watched.settle(2)
    assert holds(find_at.call_args_list[0].args[1], middle.centre)
    assert len(reader.found[0]) == 3
    assert len(watched.ids) == 6


def test_a_doubtful_card_is_read_again_without_the_rest_of_the_table():
    watched, reader = in_play()
    reader.doubtful = True
    watched.table.put(art.face(art.PATTERNS[5], 160), (0.85, 0.75), 0.15)
    watched.settle(10)
    assert not watched.top.card.sure
    reader.doubtful = False
    watched.settle(12)
    assert watched.top.card.sure
    assert max(reader.areas) < 0.3


def test_cards_that_were_seen_to_be_laid_are_measured_afresh_only_in_a_lull():
    watched, reader = in_play()
    for _ in range(6):
        watched.do(gestures.hover, (0.85, 0.75), 2)
    assert WHOLE in reader.regions
    assert None not in reader.regions
    watched.settle(150)
    assert None in reader.regions


def test_one_sure_picture_keeps_its_size_when_a_hand_comes():
    watched = Watched(reader=(reader := Counting("playing-cards")))
    watched.table.put(playing_cards.face("7h", 160), (0.3, 0.5), 0.12)
    watched.settle(4)
    assert watched.top.card.sure
    reader.widths.clear()
    watched.table.hands.append(Hand((0.7, 0.6), 0, 4))
    watched.settle(8)
    assert reader.widths
    assert all(reader.widths)


def second_looks(pictures):
    """The numbers of the pictures in which one place gets a second look, that always fails."""
    failures, looked = Failures(), []
    outline = Outline(np.float32([(20, 20), (100, 20), (100, 132), (20, 132)]))
    for number, picture in enumerate(pictures):
        if failures.is_due(picture, outline):
            failures.add(picture, outline)
            looked.append(number)
    return looked


def on_felt(label, light=1.0, shift=0):
    picture = np.full((160, 130, 3), (60, 110, 40), np.uint8)
    face = cv2.resize(playing_cards.face(label, 160), (80, 112), interpolation=cv2.INTER_AREA)
    picture[20:132, 20 + shift : 100 + shift] = face[..., :3]
    return cv2.convertScaleAbs(picture, alpha=light)


def test_an_unchanged_thing_gets_ever_fewer_second_looks_whatever_the_light():
    pictures = (on_felt("5s", 1 - 0.15 * (number % 4), number % 2) for number in range(40))
    assert second_looks(pictures) == [0, 1, 3, 7, 15, 31]


def test_another_card_in_its_place_gets_one_at_once():
    assert second_looks([on_felt("5s")] * 6 + [on_felt("2s")] * 3) == [0, 1, 3, 6, 7]


def test_so_does_one_on_a_blank_that_the_light_has_bleached():
    blank = np.full((160, 130, 3), 255, np.uint8)
    assert second_looks([blank] * 6 + [on_felt("2s")]) == [0, 1, 3, 6]


@pytest.mark.parametrize(
    ("arm_from", "still_for", "allowed"), [(0, 0.1, False), (0, 0.3, True), (10, 0.1, True)]
)
def test_a_second_look_waits_for_an_arm_at_the_card_to_rest(arm_from, still_for, allowed):
    picture = np.zeros((360, 640, 3), np.uint8)
    now = Frame(still_for, picture, Background(picture, 0), Finder())
    card = Outline(Outline.of_box(80, 112).corners + np.float32([280, 120]))
    objects = now.background.cells.within([card.corners])
    objects[arm_from:32, 74:86] = True
    attention = OnChanges(now, objects, objects)
    assert attention.allows_a_second_look(card) == allowed != attention.put_off.any()


def test_a_reader_takes_no_second_look_that_is_not_allowed():
    reader, attention = reader_for(load_deck("playing-cards")), Attention()
    with (
        patch.object(reader, "_may_be_misplaced", return_value=True),
        patch.object(reader.finder, "parted", return_value=[]) as parted,
    ):
        attention.allows_a_second_look = lambda outline: False
        with reader.finder.paying(attention):
            assert reader.find(on_felt("5s"))
        assert not parted.called
        reader.find(on_felt("5s"))
        assert parted.called


def filmed(number):
    """The reader of a real clip, and how many second looks it took."""
    clip, reader = film.clips(SHARED / "film")[number], Counting()
    reader.reader = reader_for(film.taught(SHARED / "film", clip))
    reader.finder = finder = reader.reader.finder
    with (
        patch.object(film, "reader_for", return_value=reader),
        patch.object(finder, "parted", wraps=finder.parted) as looks,
    ):
        film.watched(SHARED / "film", clip)
    return reader, looks.call_count


@needs_shared
def test_real_film_is_not_searched_for_specks_nor_again_and_again_for_a_marker():
    reader, looks = filmed(0)
    assert looks < len(reader.regions) / 2
    assert min(filter(None, reader.widths)) >= LEAST_PIXELS


@needs_shared
def test_every_size_is_not_tried_in_each_frame_while_a_real_hand_brings_the_first_card():
    reader, _ = filmed(1)
    assert reader.regions.count(None) < 15  # That takes 23 frames.
