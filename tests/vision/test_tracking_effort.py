"""What the tracker leaves unread, so that a slow computer keeps up."""

from dataclasses import replace

from companion.demo import Conditions, Hand, gestures, playing_cards
from companion.games.rubiks_battle import art
from tests.support.watched import Watched
from vision import load_deck
from vision.card import WHOLE
from vision.reader import reader_for
from vision.tracking.geometry import area


class Counting:
    def __init__(self, deck="rubiks-battle"):
        self.reader, self.doubtful = reader_for(load_deck(deck)), False
        self.finder = self.reader.finder
        self.regions, self.widths = [], []

    def find(self, picture, region=None):
        self.regions.append(region)
        self.widths.append(self.finder.card_width)
        cards = self.reader.find(picture, region)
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
