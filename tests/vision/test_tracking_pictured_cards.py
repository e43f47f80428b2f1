"""Phones, tablets and the game's box lie on the table, and show cards of their own."""

from random import Random

import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, gestures, playing_cards
from companion.games.rubiks_battle import art
from companion.testing.page_pictures import phones
from tests.support.watched import Watched
from vision import read_cards

WIDTH = 0.09


@pytest.mark.parametrize("seed", range(4))
def test_a_phones_colour_keys_are_no_card(seed):
    table = DrawnTable(Conditions.hard(Random(seed)), seed)
    for place in range(3):
        table.put(phones()[0], (0.25 + 0.25 * place, 0.5), WIDTH, 50 * place + 20 * seed)
    assert read_cards(table.frame()) == []


def test_but_a_card_under_a_steep_camera_is():
    table = DrawnTable(Conditions(tilt=52))
    table.put(art.face(art.PATTERNS[0], 200), (0.5, 0.5), 0.14)
    assert [card.sure for card in read_cards(table.frame())] == [True]


def beside_a_tablet():
    screen, watched = np.full((360, 540, 3), 200, np.uint8), Watched(size=(1280, 720))
    for left, pattern in zip((40, 230, 420), art.PATTERNS[5:], strict=False):
        screen[140:220, left : left + 80] = art.face(pattern, 80)[..., :3]
    watched.table.put(screen, (0.17, 0.5), 0.26)
    watched.settle(6)
    assert sum(one.card.sure for one in watched.scene.cards) == 3
    return watched


def lay(watched, number):
    place = 0.5 + 0.15 * number, 0.6
    watched.do(gestures.lay, art.face(art.PATTERNS[number], 200), place, WIDTH)


def test_the_first_real_card_is_found_and_the_tablets_are_forgotten():
    watched = beside_a_tablet()
    lay(watched, 0)
    assert watched.scene.cards == (watched.top,)


def test_they_are_not_found_again_in_a_lull():
    watched = beside_a_tablet()
    for number in range(3):
        lay(watched, number)
    watched.do(gestures.sweep, watched.table.pieces[1:])
    seen = watched.ids_ever
    watched.settle(30 * watched.rate)
    assert watched.ids_ever == seen
    lay(watched, 0)
    assert watched.scene.cards == (watched.top,)


FACES = {
    "rubiks-battle": [art.face(pattern, 240) for pattern in art.PATTERNS[:5]],
    "playing-cards": [playing_cards.face(label, 240) for label in ("7h", "kc", "2d", "9s", "jh")],
}


@pytest.mark.parametrize("deck", FACES)
@pytest.mark.parametrize("after", [None, 0, 3])
def test_a_large_card_on_the_games_box_hides_no_real_one(deck, after):
    """The box is there from the start, or is put down `after` so many cards."""
    watched, (box, *faces) = Watched(deck, rate=5), FACES[deck]
    if after is None:
        watched.table.put(box, (0.2, 0.5), 0.24, 5)
    watched.settle(4)
    for number, face in enumerate(faces):
        if number == after:
            watched.do(gestures.lay, box, (0.2, 0.5), 0.24)
        if number == 3:
            watched.settle(22 * watched.rate)  # Every size is tried in a lull.
        watched.do(gestures.lay, face, (0.7, 0.5), 0.11)
        assert watched.top.card.sure
        watched.do(gestures.sweep, watched.table.pieces[-1:])


def test_a_far_smaller_deck_is_read_after_a_break():
    watched = Watched(rate=5)
    for number, face in enumerate(FACES["rubiks-battle"][:3]):
        watched.do(gestures.lay, face, (0.2 + 0.3 * number, 0.5), 0.2)
    watched.do(gestures.sweep, list(watched.table.pieces))
    watched.settle(61 * watched.rate)
    watched.do(gestures.lay, FACES["rubiks-battle"][4], (0.5, 0.5), 0.1)
    assert watched.top.card.sure
