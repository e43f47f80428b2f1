"""Phones and tablets lie on the table, and the page on them shows cards and colour keys."""

from random import Random

import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, gestures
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
