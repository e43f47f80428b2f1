"""Taught cards that are bent, stained, or under a lamp's glare."""

from functools import cache

import cv2
import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, playing_cards
from companion.testing.shots import Shot, later_cards, real_sets, taught_from
from companion.testing.tally import Tally
from companion.testing.wear import bent, in_glare
from tests.support.illustrations import illustration
from tests.support.shared import needs_shared
from vision import Deck
from vision.deck import Example
from vision.symbols import SymbolReader
from vision.symbols.indices import Indices


def alone(art):
    table = DrawnTable(Conditions("felt", warmth=0.6), size=(480, 360))
    table.put(art, (0.5, 0.5), 0.22, 15)
    return Shot("", table.frame(), [("", (0.5, 0.5))], 0.1)


@cache
def pack(*labels):
    return Deck("face", tuple(Example((one,), playing_cards.face(one, 150)) for one in labels))


def readings(deck, shot):
    return [(card.shows[0], card.sure) for card in SymbolReader(deck).find(shot.picture)]


@pytest.fixture
def by_picture_alone(monkeypatch):
    monkeypatch.setattr(Indices, "_card_in", lambda *_: None)


def stained(label):
    return alone(cv2.circle(playing_cards.face(label, 150), (50, 105), 20, (40, 70, 110), -1))


def test_a_stained_playing_card_is_sure_by_its_corners():
    assert readings(pack("6c", "7c", "6s"), stained("6c")) == [("6c", True)]


def test_its_corners_make_no_card_sure_that_was_never_taught():
    assert not any(sure for _, sure in readings(pack("7c", "6s"), stained("6c")))


def test_nor_do_they_choose_between_two_labels_for_one_playing_card():
    plain = playing_cards.face("6c", 150)
    marked = cv2.circle(plain.copy(), (100, 150), 20, (30, 30, 200), -1)
    deck = Deck("face", (Example(("plain",), plain), Example(("marked",), marked)))
    assert [sure for _, sure in readings(deck, stained("6c"))] == [False]


def painted(names):
    return Deck("face", tuple(Example((name,), illustration(name, 150, 210)) for name in names))


def test_illustrations_in_glare_are_named_and_most_are_sure_but_only_if_they_were_taught():
    names = "abcdefgh"
    shots = [in_glare(alone(illustration(one, 150, 210) // 3 * 2), ord(one)) for one in names]
    read = [each for shot in shots for each in readings(painted(names), shot)]
    assert [label for label, _ in read] == list(names)
    assert sum(sure for _, sure in read) > len(names) / 2
    assert not any(sure for shot in shots for _, sure in readings(painted("ijklmnop"), shot))


def test_glare_over_all_that_tells_two_illustrations_apart_leaves_a_doubt():
    art = illustration("a", 150, 210) // 3 * 2
    dark, red, green = (
        cv2.circle(art.copy(), (75, 105), 12, ink, -1)
        for ink in ((20, 20, 20), (20, 20, 200), (20, 160, 20))
    )
    deck = Deck("face", (Example(("dark",), dark), Example(("red",), red)))
    y, x = np.indices(art.shape[:2])
    veil = np.minimum(1, 1.5 * np.exp(-((x - 75) ** 2 + (y - 105) ** 2) / 700))[..., None]
    shot = alone((green + (255 - green) * veil).astype(np.uint8))
    assert [sure for _, sure in readings(deck, shot)] == [False]


@needs_shared
@pytest.mark.parametrize("name", ["magic-dark", "pokemon-binder"])
def test_real_glossy_cards_are_named_in_glare(name):
    shots, tally = real_sets("decks", name)[name], Tally()
    reader = SymbolReader(taught_from(shots))
    for seed, shot in enumerate(later_cards(shots)):
        shot.score(reader.find(in_glare(shot, seed).picture), tally)
    assert (tally.right, tally.sure_but_wrong) == (tally.cards, 0)


@needs_shared
@pytest.mark.usefixtures("by_picture_alone")
def test_a_real_pack_is_read_when_it_is_bent():
    shots, tally = real_sets("decks", "green-felt")["green-felt"], Tally()
    reader = SymbolReader(taught_from(shots))
    for seed, shot in enumerate(later_cards(shots)):
        shot.score(reader.find(bent(shot, seed).picture), tally)
    assert (tally.cards, tally.right, tally.sure_but_wrong) == (52, 52, 0)
    assert tally.sure_and_right >= 0.9 * tally.cards


@needs_shared
@pytest.mark.usefixtures("by_picture_alone")
def test_no_real_tile_is_bent_into_a_look_alike():
    shots = real_sets("decks", "rummikub")["rummikub"]
    half = sorted(taught_from(shots).examples, key=lambda one: one.shows)[::2]
    reader, tally = SymbolReader(Deck("face", tuple(half))), Tally()
    for seed, shot in enumerate(later_cards(shots)):
        shot.score(reader.find(bent(shot, seed).picture), tally)
    assert tally.sure_and_right > 20
    assert tally.sure_but_wrong == 0
