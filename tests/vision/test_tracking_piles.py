"""Piles as real hands leave them: cards drag those beneath, and are pushed about together."""

from dataclasses import replace

import numpy as np
import pytest

from companion.demo import Conditions, gestures
from companion.games.rookie import art as rookie
from tests.support.watched import Watched
from vision import load_deck
from vision.reader import reader_for
from vision.tracking.geometry import grown
from vision.tracking.prints import followed

RED, BLUE = (rookie.face((label,), 160) for label in ("red", "blue"))
MIDDLE, WIDTH = (0.5, 0.5), 0.12
WAYS = [(1, 0), (0, 1), (-1, 0), (0, -1), (0.7, 0.7), (-0.7, 0.7)]


def beside(place, way, widths):
    return place[0] + way[0] * widths * WIDTH, place[1] + way[1] * widths * WIDTH * 16 / 9


def with_a_red_card(**options):
    watched = Watched("rookie", Conditions(noise=2), **options)
    watched.settle()
    watched.do(gestures.lay, RED, MIDDLE, WIDTH, 3)
    return watched, watched.table.pieces[0], watched.top.id


def lay_dragging(watched, art, way, under, drag):
    for _ in gestures.lay(watched.table, art, beside(MIDDLE, way, 0.16), WIDTH, 6, speed=2):
        if not watched.table.pieces[-1].lift:
            under.centre, under.angle = beside(MIDDLE, way, drag), 5
        watched.settle(1)
    watched.settle()


@pytest.mark.parametrize("art", [RED, BLUE], ids=["twin", "other"])
@pytest.mark.parametrize("way", WAYS)
def test_a_card_that_drags_the_one_beneath_is_new_and_covers_it(art, way):
    watched, under, old = with_a_red_card()
    lay_dragging(watched, art, way, under, 0.04)
    assert watched.top.covers == old != watched.top.id


@pytest.mark.parametrize("way", WAYS)
def test_the_top_card_of_a_pushed_pile_keeps_its_id_when_it_is_nudged(way):
    watched, _, _ = with_a_red_card()
    watched.do(gestures.lay, BLUE, beside(MIDDLE, way, 0.08), WIDTH, 0)
    top = watched.top.id
    for piece in watched.table.pieces:
        piece.centre = beside(piece.centre, way, 0.2)
    watched.settle(4)
    piece = watched.table.pieces[-1]
    watched.do(gestures.slide, piece, beside(piece.centre, way, 0.12))
    assert watched.top.id == top


def with_a_face_down_pile(way):
    """Its top card lies well askew."""
    watched = Watched("rookie", Conditions(noise=2))
    for widths in (0, 0.01, 0.18):
        watched.table.put(rookie.back(160), beside(MIDDLE, way, widths), WIDTH, 3)
    watched.settle(4)
    return watched, watched.top.id


@pytest.mark.parametrize("way", WAYS)
def test_the_next_back_is_new_though_the_card_that_was_taken_dragged_it(way):
    watched, old = with_a_face_down_pile(way)
    *_, under, top = watched.table.pieces
    lay_at = top.centre
    for _ in gestures.sweep(watched.table, [top], speed=2):
        if top.centre != lay_at:
            under.centre = beside(MIDDLE, way, -0.03)
        watched.settle(1)
    watched.settle()
    assert watched.top.id != old


@pytest.mark.parametrize("way", WAYS)
def test_a_back_that_is_nudged_well_off_its_pile_keeps_its_id(way):
    watched, _ = with_a_face_down_pile(way)
    watched.do(gestures.sweep, watched.table.pieces[-1:])
    old = watched.top.id
    watched.do(gestures.slide, watched.table.pieces[-1], beside(MIDDLE, way, -0.2))
    assert watched.top.id == old


class Wandering:
    """A reader whose corners stray, and which is sure, as the test says."""

    def __init__(self):
        self._reader, self.stray, self.sure = reader_for(load_deck("rookie")), 0, False

    def find(self, picture, region=None):
        return [
            replace(one, sure=self.sure, corners=tuple((x + self.stray, y) for x, y in one.corners))
            for one in self._reader.find(picture, region)
        ]


def test_a_card_that_was_read_again_still_uncovers_the_one_beneath():
    reader = Wandering()
    reader.sure = True
    watched, _, old = with_a_red_card(reader=reader)
    reader.sure, reader.stray = False, 0.008
    watched.do(gestures.lay, RED, beside(MIDDLE, WAYS[0], 0.2), WIDTH, 0)
    reader.sure, reader.stray = True, 0
    watched.settle(10)
    assert watched.top.card.sure
    watched.do(gestures.sweep, watched.table.pieces[-1:])
    assert watched.ids == {old}


def test_a_print_is_followed_to_within_a_pixel_from_a_poor_guess():
    square = np.array([(20, 20), (92, 20), (92, 92), (20, 92)], np.float32)
    before = np.full((112, 112, 3), 60, np.uint8)
    before[20:92, 20:92] = rookie.face(("x",), 72)
    now, truth = np.roll(before, (5, -7), (0, 1)), square + np.float32([-7, 5])
    guess = grown(truth, 1.1) + np.float32([3, -2])
    assert followed(before, square, now, guess) == pytest.approx(truth, abs=0.5)
    assert followed(before, square, np.full_like(before, 60), guess) is None
