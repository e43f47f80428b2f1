"""A mat that is wholly in view, with few cards on it or none."""

from random import Random

import cv2
import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, gestures, playing_cards
from companion.games.rookie import art as rookie
from companion.testing.designs import DESIGNS
from companion.testing.symbol_scenes import deck_for
from tests.support.watched import Watched
from vision import load_deck
from vision.reader import reader_for
from vision.spread import Spread
from vision.teaching import Lesson, cut

GREEN, RED, BLUE = (40, 110, 30), (35, 30, 170), (130, 60, 25)


def lay_mat(table, colour):
    table.put(np.full((300, 400, 3), colour, np.uint8), (0.5, 0.5), 0.6, 1)


@pytest.mark.parametrize("colour", [GREEN, RED, BLUE])
@pytest.mark.parametrize("labels", [["9c"], ["kh", "4s"]])
def test_the_cards_on_a_mat_are_taught_and_not_the_mat(colour, labels):
    table = DrawnTable(Conditions("dark wood"))
    lay_mat(table, colour)
    pieces = [
        table.put(playing_cards.face(label, 150), (0.45 + 0.14 * place, 0.5), 0.1, 5)
        for place, label in enumerate(labels)
    ]
    spread = Spread(table.frame())
    middles = [spread.middle_of(card) for card in spread.cards]
    assert np.array(middles) == pytest.approx(np.array([*map(table.locate, pieces)]), abs=0.01)
    assert spread.card_width == pytest.approx(128, rel=0.1)


def test_two_cards_show_that_a_printed_thing_beneath_them_is_a_mat():
    table, mat = DrawnTable(Conditions("dark wood")), np.full((300, 400, 3), GREEN, np.uint8)
    mat[40:70, 60:340] = mat[230:260, 60:340] = (40, 200, 230)
    table.put(mat, (0.5, 0.5), 0.6, 1)
    for label, x in (("9c", 0.43), ("4h", 0.57)):
        table.put(playing_cards.face(label, 150), (x, 0.5), 0.1, 5)
    assert [card.width for card in Spread(table.frame()).cards] == pytest.approx([128] * 2, rel=0.1)


def test_a_card_on_a_printed_mat_is_taught_when_its_middle_is_pointed_at():
    table = DrawnTable(Conditions("dark wood"))
    mat = np.full((400, 600, 3), (235, 240, 240), np.uint8)
    mat[40:90, 40:560], mat[130:360, 40:200] = BLUE, RED
    table.put(mat, (0.5, 0.5), 0.62, 1)
    point = table.locate(table.put(rookie.face(("blue",), 200), (0.62, 0.56), 0.1, 5))
    picture = table.frame()
    spread = Spread(picture)
    assert spread.outline_at(point).width > 400
    assert spread.cut([point], ("blue",)).outline.width == pytest.approx(128, rel=0.15)
    height, width = cut(Lesson(picture, point, ("blue",))).picture.shape[:2]
    assert height == pytest.approx(width, rel=0.1)


@pytest.mark.parametrize("point", [(0.5, 0.5), (0.56, 0.35), (0.45, 0.7), (0.41, 0.25)])
def test_a_point_on_a_cards_own_print_still_means_the_card(point):
    table = DrawnTable(Conditions("dark wood"))
    table.put(playing_cards.face("kd", 400), (0.5, 0.5), 0.25)
    assert Spread(table.frame()).cut([point], ("kd",)).outline.width == pytest.approx(320, rel=0.1)


def test_a_card_with_a_small_picture_on_it_is_no_mat():
    face = np.full((420, 300, 3), 245, np.uint8)
    face[140:280, 100:200] = playing_cards.face("kh", 100)[:140] // 2
    table = DrawnTable(Conditions("dark wood"))
    table.put(face, (0.5, 0.5), 0.25, 5)
    (card,) = Spread(table.frame()).cards
    assert card.width == pytest.approx(320, rel=0.1)


def labelled_back(colour, label, text):
    back, (left, top) = np.full((240, 240, 3), colour, np.uint8), label
    back[top:-top, left:-left] = 255
    size, thickness, start = (3, 9, (88, 152)) if len(text) == 1 else (1.6, 4, (30, 138))
    return cv2.putText(back, text, start, cv2.FONT_HERSHEY_DUPLEX, size, BLUE, thickness, 16)


@pytest.mark.parametrize("colour", [GREEN, RED, BLUE])
def test_piles_whose_backs_bear_a_pale_label_are_no_mats(colour):
    table = DrawnTable(Conditions("dark wood"))
    for x in (0.25, 0.5, 0.75):
        table.put(labelled_back(colour, (70, 70), "R"), (x, 0.5), 0.13, 5)
    assert Spread(table.frame()).card_width == pytest.approx(166, rel=0.1)


@pytest.mark.parametrize("colour", [(34, 34, 187), (170, 80, 20)])
@pytest.mark.parametrize("pitch", [0.0742, 0.0798])
def test_a_square_of_piles_is_not_one_large_card_of_their_backs_colour(colour, pitch):
    table = DrawnTable(Conditions("dark wood"))
    for row, column in np.ndindex(3, 3):
        at = 0.5 + pitch * (column - 1), 0.5 + pitch * 16 / 9 * (row - 1)
        table.put(labelled_back(colour, (22, 80), "ROOKIE"), at, 0.07, row - column)
    cards = reader_for(load_deck("rookie")).find(table.frame())
    assert [card.face_down for card in cards] == [True] * 9


@pytest.mark.parametrize("colour", [GREEN, RED, BLUE])
def test_a_bare_mat_is_no_back_and_lends_its_id_to_no_card(colour):
    watched = Watched("rookie", Conditions("dark wood"))
    lay_mat(watched.table, colour)
    watched.settle(4)
    assert not watched.ids_ever
    watched.do(gestures.lay, rookie.face(("yellow",), 200), (0.4, 0.45), 0.1, 5)
    assert (watched.top.card.shows, watched.ids_ever) == (("yellow",), {watched.top.id})


@pytest.mark.parametrize("colour", [GREEN, RED, BLUE])
def test_a_bare_mat_is_no_card_of_its_own_colour(colour):
    design = DESIGNS["panels"]
    watched = Watched(conditions=Conditions("dark wood"), reader=reader_for(deck_for(design, 3)))
    lay_mat(watched.table, colour)
    watched.settle(4)
    watched.do(gestures.lay, design.draw("yellow", Random(0)), (0.4, 0.45), 0.1, 5)
    assert (watched.top.card.shows, watched.ids_ever) == (("yellow",), {watched.top.id})
    assert not watched.scenes[0].cards
