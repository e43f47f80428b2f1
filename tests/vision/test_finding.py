"""The finder: outlines of any card, covered cards, hands and the card size."""

from dataclasses import replace
from random import Random
from unittest.mock import patch

import cv2
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable, Hand
from companion.demo.pieces import SKIN_TONES
from companion.testing.designs import DESIGNS, numbered_pictures
from companion.testing.shots import real_sets
from tests.support.shared import needs_shared
from vision.finding import Finder, Outline, encoding
from vision.finding.edges import snapped
from vision.finding.networks import MOST_PIXELS, Networks, Pyramid, chances
from vision.finding.outline import clockwise
from vision.spread import Spread
from vision.training.shapes import parallelograms, shape_numbers

SIZE = (640, 400)
PICTURES = numbered_pictures(6)


def art(number=1):
    return PICTURES.draw(str(number), Random())


def true_corners(table, piece):
    return clockwise(np.float32(table.corners(piece)) * np.float32(SIZE))


def corner_error(outline, true):
    """The worst corner's, as a share of the card's width."""
    apart = np.linalg.norm(outline.corners[:, None] - true, axis=2)
    return apart.min(axis=0).max() / outline.width


@given(st.floats(0, 360), st.floats(1, 2), st.floats(-0.3, 0.3), st.integers(0, 3))
def test_a_shape_is_kept_by_its_numbers_whichever_corner_is_first(degrees, length, shear, first):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    box = Outline.of_box(20, 20).corners @ [(1, 0), (shear, length)] @ [(cos, sin), (-sin, cos)]
    numbers = [
        shape_numbers(*parallelograms(np.roll(box, turn, axis=0)[None])) for turn in (0, first)
    ]
    assert numbers[0] == pytest.approx(numbers[1], abs=1e-3)
    (back,) = encoding.corners_from(*encoding.shape_from(numbers[0]))
    assert corner_error(Outline(back), box) < 1e-3


@settings(max_examples=25, deadline=None)
@given(st.lists(st.floats(-4, 4), min_size=8, max_size=8))
@example([3.2, -0.5, -1.9, -0.2, 3.8, -2.5, -0.5, 3.2])
def test_sides_that_are_a_little_out_move_on_to_the_edges(slips):
    picture = np.full((200, 200, 3), 40, np.uint8)
    picture[30:170, 50:150] = 220
    true = Outline.of_box(100, 140).corners + np.float32([50, 30])
    corners, seen = snapped(picture, true + np.float32(slips).reshape(4, 2))
    assert np.abs(corners - true).max() < 2.5
    assert seen > 0.8


@pytest.mark.parametrize("surface", ["felt", "white", "dark wood", "checked", "patterned"])
@pytest.mark.parametrize("width", [0.1, 0.3])
def test_a_card_of_any_art_and_size_is_outlined(surface, width):
    table = DrawnTable(Conditions(surface), size=SIZE)
    piece = table.put(art(), (0.45, 0.5), width, 25)
    (outline,) = Spread(table.frame()).cards
    assert corner_error(outline, true_corners(table, piece)) < 0.12
    assert not outline.covered


@pytest.mark.parametrize("surface", ["felt", "pale wood", "checked"])
def test_a_card_that_all_but_fills_the_picture_is_outlined(surface):
    for number in range(1, 7):
        table = DrawnTable(Conditions(surface), number, (260, 390))
        piece = table.put(art(number)[12:-12, 12:-12], (0.5, 0.5), 0.84, number - 3)
        (outline,) = Spread(table.frame()).cards
        assert corner_error(outline, np.float32(table.corners(piece)) * table.size) < 0.12


@pytest.mark.parametrize(("stock", "ink"), [(235, 20), (30, 235)])
def test_a_scan_of_a_domino_with_no_table_round_it_is_outlined_whole(stock, ink):
    scan = np.full((600, 300, 3), stock, np.uint8)
    scan[297:303, 25:275] = ink
    for pip in ((75, 75), (225, 225), (75, 375), (150, 450), (225, 525)):
        cv2.circle(scan, pip, 27, (ink,) * 3, -1)
    (outline,) = Spread(scan).cards
    assert outline.size == (300, 600)


def test_white_cards_that_touch_on_a_white_table_are_outlined_apart():
    table = DrawnTable(Conditions("white"), size=SIZE)
    faces = [DESIGNS["marks"].draw("red", Random(place)) for place in range(4)]
    pieces = [table.put(face, (0.3 + 0.13 * n, 0.5), 0.13) for n, face in enumerate(faces)]
    outlines = sorted(Finder().find(table.frame()).outlines, key=lambda one: one.centre[0])
    for outline, piece in zip(outlines, pieces, strict=True):
        assert corner_error(outline, true_corners(table, piece)) < 0.1


def test_every_tile_of_a_board_that_looks_like_a_checked_cloth_is_outlined():
    table, blue = DrawnTable(Conditions("white")), np.full((100, 100, 3), (160, 70, 30), np.uint8)
    for row, column in np.ndindex(6, 6):
        table.put(blue, (0.34 + column * 82 / 1280, 0.21 + row * 82 / 720), 70 / 1280)
    finder = Finder()
    finder.card_width = 70
    widths = [one.width for one in finder.find(table.frame()).outlines]
    assert widths == pytest.approx([70] * 36, rel=0.15)


@pytest.mark.parametrize("seed", [0, 1])
def test_tiles_are_told_from_checks_of_their_size(seed):
    table = DrawnTable(replace(Conditions.hard(Random(seed)), surface="checked"), seed)
    tile = DESIGNS["tiles"].draw("tile-yellow", Random())
    pieces = [table.put(tile, (0.3 + 0.1 * place, 0.5), 0.034, 20 * place) for place in range(5)]
    finder = Finder()
    finder.card_width = 40
    outlines = finder.find(table.frame(), (0.15, 0.15, 0.85, 0.85)).outlines
    for piece in pieces:
        assert any(one.holds(np.multiply(table.locate(piece), table.size)) for one in outlines)
    assert len(outlines) < 15  # The networks alone outline about 180.


def test_a_card_under_another_is_covered_and_the_top_one_is_not():
    table = DrawnTable(size=SIZE)
    table.put(art(1), (0.4, 0.5), 0.16)
    table.put(art(2), (0.49, 0.52), 0.16, 8)
    table.put(art(3), (0.8, 0.5), 0.16, -5)
    outlines = sorted(Finder().find(table.frame()).outlines, key=lambda one: one.centre[0])
    assert [outline.covered for outline in outlines] == [True, False, False]


@pytest.mark.parametrize("tone", range(len(SKIN_TONES)))
def test_a_hand_of_any_tone_is_seen_and_is_no_card(tone):
    table = DrawnTable(Conditions("pale wood"), size=SIZE, hand_width=0.11)
    table.put(art(), (0.2, 0.4), 0.1)
    table.hands.append(Hand((0.6, 0.25), 0, tone))
    found = Finder().find(table.frame())
    palm, card, bare = found.hand_at(np.float32([(0.6, 0.5), (0.2, 0.4), (0.9, 0.2)]) * SIZE)
    assert palm > 0.5 > max(card, bare)
    assert len(found.outlines) == 1


def test_a_picture_that_is_surveyed_in_parts_has_no_seams():
    table = DrawnTable(Conditions("pale wood"), size=SIZE)
    for row, column in np.ndindex(5, 11):
        table.put(art(column % 6), (0.06 + 0.088 * column, 0.1 + 0.2 * row), 0.04, 30 * column)
    pyramid, width = Pyramid(table.frame(), (0, 0, *SIZE)), 0.04 * SIZE[0]
    in_parts = chances(Networks().survey(pyramid, width)[encoding.CARD])
    assert in_parts.size * encoding.CELL**2 > MOST_PIXELS
    with patch("vision.finding.networks.MOST_PIXELS", SIZE[0] * SIZE[1]):
        whole = chances(Networks().survey(pyramid, width)[encoding.CARD])
    assert (whole > 0.5).sum() > 300
    assert in_parts == pytest.approx(whole, abs=0.2)


def test_the_card_size_is_learnt_once_and_again_when_it_changes():
    def picture(width):
        table = DrawnTable(size=SIZE)
        for place in range(2):
            table.put(art(place), (0.3 + 0.4 * place, 0.5), width, 10)
        return table.frame()

    finder = Finder()
    finder.find(picture(0.09))
    assert finder.card_width == pytest.approx(0.09 * SIZE[0], rel=0.15)
    with patch.object(Networks, "survey", autospec=True, side_effect=Networks.survey) as survey:
        assert len(finder.find(picture(0.09)).outlines) == 2
    assert survey.call_count == 1
    assert len(finder.find(picture(0.27)).outlines) == 2
    assert finder.card_width == pytest.approx(0.27 * SIZE[0], rel=0.15)


def test_only_a_card_that_suits_the_deck_changes_a_known_size():
    table = DrawnTable(size=SIZE)
    for place in range(3):
        table.put(art(place), (0.2 + 0.3 * place, 0.5), 0.2, 10)
    finder = Finder()
    finder.card_width = 40
    finder.find(table.frame(), accept=lambda outline: 0.3)
    assert finder.card_width == 40
    finder.find(table.frame(), accept=lambda outline: 1)
    assert finder.card_width == pytest.approx(0.2 * SIZE[0], rel=0.15)


@needs_shared
@pytest.mark.parametrize("deck", ["green-felt", "magic-dark", "german-courts", "rummikub"])
def test_real_cards_are_found_and_not_their_mat_or_their_pips(deck):
    shot = real_sets("decks", deck)[deck][-1]
    size = shot.picture.shape[1::-1]
    outlines = Finder().find(shot.picture).outlines
    for _, centre in shot.cards:
        (outline,) = [one for one in outlines if shot.near(one.centre / size, centre)]
        assert outline.width == pytest.approx(2 * shot.radius * size[0], rel=0.35)
