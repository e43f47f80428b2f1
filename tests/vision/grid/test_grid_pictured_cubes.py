"""Face-down piles whose untaught back is a picture of a cube."""

from itertools import product
from random import Random

import cv2
import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable
from companion.games.rubiks_battle import art
from vision import load_deck
from vision.card import WHOLE
from vision.reader import reader_for

INKS = (240, 240, 240), (20, 220, 245), (15, 125, 250), (35, 28, 200), (70, 165, 25), (190, 85, 20)
WIDTH = 0.12


def cube_back(ground, seed):
    rng, back = Random(seed), np.full((240, 240, 3), ground, np.uint8)
    edges = np.array([(30, -15), (-26, -18), (0, 34)])
    corner = 120 - 1.5 * edges.sum(axis=0)
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    for face in (edges[[0, 1]], edges[[1, 2]], edges[[2, 0]]):
        cv2.fillConvexPoly(back, (corner + 3 * square @ face).astype(np.int32), (15, 15, 15))
        for cell in product(range(3), repeat=2):
            points = corner + (0.08 + 0.84 * square + cell) @ face
            cv2.fillConvexPoly(back, points.astype(np.int32), rng.choice(INKS), cv2.LINE_AA)
    return back


def lay_piles(table, ground):
    for seed, x in enumerate((0.25, 0.5, 0.75)):
        table.put(cube_back(ground, seed), (x, 0.25), WIDTH, 40 * seed)


def read_a_card(table, reader):
    table.put(art.face(art.PATTERNS[0], 240), (0.4, 0.7), WIDTH)
    return [card.shows for card in reader.find(table.frame(), WHOLE)]


@pytest.mark.parametrize("ground", [(20, 20, 20), (170, 80, 20), (235, 235, 235)])
@pytest.mark.parametrize("surface", ["felt", "pale wood"])
def test_they_are_no_cards_and_the_first_card_beside_them_is_read(ground, surface):
    table, reader = DrawnTable(Conditions(surface)), reader_for(load_deck("rubiks-battle"))
    lay_piles(table, ground)
    assert reader.find(table.frame()) == []
    assert read_a_card(table, reader) == [art.PATTERNS[0]]


@pytest.mark.parametrize("ground", [(20, 20, 20), (32, 48, 76)])
def test_the_size_of_the_cards_outlasts_a_sweep_that_leaves_only_piles(ground):
    table, reader = DrawnTable(Conditions("dark wood")), reader_for(load_deck("rubiks-battle"))
    assert read_a_card(table, reader) == [art.PATTERNS[0]]
    table.clear()
    lay_piles(table, ground)
    assert reader.find(table.frame()) == []
    assert read_a_card(table, reader) == [art.PATTERNS[0]]


def test_a_card_that_lies_on_a_square_lid_is_read_under_a_leaning_camera():
    table = DrawnTable(Conditions(tilt=35))
    table.put(np.full((240, 240, 3), (170, 80, 20), np.uint8), (0.5, 0.5), 0.24, 10)
    table.put(art.face(art.PATTERNS[0], 240), (0.5, 0.5), 0.1, 30)
    assert len(reader_for(load_deck("rubiks-battle")).find(table.frame())) == 1
