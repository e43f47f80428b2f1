"""Where 3×3 cards are found, and where they are not."""

from random import Random
from unittest.mock import Mock, patch

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable, Hand
from companion.games.rubiks_battle import art
from companion.testing.grid_scenes import Style, hard_table, measured_inks, turns
from tests.support.shared import SHARED, needs_shared
from vision import Deck, load_picture, read_cards
from vision.finding import Found, Outline
from vision.finding.networks import Networks
from vision.grid import GridReader
from vision.grid.decoys import is_decoy
from vision.grid.lattice import posed
from vision.grid.locator import WHITE, Located
from vision.grid.patch import measure

NAMES = {colour[0]: colour for colour in art.PALETTE}
SIZE = (480, 360)


def cells(initials):
    return tuple(NAMES[letter] for letter in initials)


FACE = cells("rgbyowbgr")
OTHER = cells("ybybgwrro")
STYLES = {
    "black stock": Style(),
    "white stock": Style(white_stock=True),
    "no border": Style(border=0),
    "thin gaps": Style(gap=0.015),
    "thick gaps": Style(gap=0.09),
    "discs": Style(rounding=0.5),
    "discs on white": Style(rounding=0.5, white_stock=True),
}


def table_with(shows=FACE, style=STYLES["black stock"], pixels=130, angle=0, **conditions):
    table = DrawnTable(Conditions(**conditions), 1, SIZE)
    table.put(style.face(shows), (0.5, 0.5), pixels / SIZE[0], angle)
    return table


def sure_faces(picture):
    return sorted(min(turns(card.shows)) for card in read_cards(picture) if card.sure)


def only(*faces):
    return sorted(min(turns(shows)) for shows in faces)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("pixels", "angle"), [(60, 20), (130, 45), (340, 0)])
def test_every_style_is_read_at_every_size(style, pixels, angle):
    assert sure_faces(table_with(FACE, STYLES[style], pixels, angle).frame()) == only(FACE)


@settings(max_examples=15)
@given(angle=st.floats(0, 360), tilt=st.floats(0, 35), towards=st.floats(0, 360))
def test_cells_are_listed_from_the_first_corner_at_any_angle_and_tilt(angle, tilt, towards):
    table = table_with(angle=angle, tilt=tilt, tilt_towards=towards)
    (card,) = read_cards(table.frame())
    drawn = np.array(table.corners(table.pieces[0]))
    start = np.linalg.norm(drawn - card.corners[0], axis=1).argmin()
    assert card.sure
    assert card.shows == turns(FACE)[start]
    assert np.linalg.norm(np.multiply(card.corners, SIZE), axis=1).argmin() == 0
    assert card.centre == pytest.approx(table.locate(table.pieces[0]), abs=0.01)


def test_sixty_pixel_cards_are_read_in_a_720p_frame():
    table = DrawnTable(Conditions("pale wood", noise=2), 1)
    for n, style in enumerate(STYLES.values()):
        table.put(style.face(FACE), (0.1 + 0.13 * n, 0.5), 60 / 1280, 13 * n)
    assert sure_faces(table.frame()) == only(*[FACE] * len(STYLES))


@pytest.mark.parametrize("cut", [0, 30])
def test_a_card_may_fill_the_frame_and_be_cut_by_it(cut):
    assert sure_faces(Style().face(FACE)[cut:, cut:]) == only(FACE)


@pytest.mark.parametrize("initials", ["wwwrgbgro", "rwgwbwowr", "wwwwrgwbo", "wwwbrgwww"])
def test_white_cells_on_white_stock_are_inferred(initials):
    picture = table_with(cells(initials), STYLES["white stock"], angle=10).frame()
    assert sure_faces(picture) == only(cells(initials))


def test_a_white_row_that_could_be_on_either_side_is_unsure():
    picture = np.full((600, 600, 3), art.PALETTE["white"], np.uint8)
    picture[150:450, 150:450] = STYLES["white stock"].face(cells("wwwrgbgro"))
    assert [card.sure for card in read_cards(picture)] == [False]


@pytest.mark.parametrize("colour", "wygb")
def test_a_face_of_one_colour_is_a_card(colour):
    assert sure_faces(table_with(cells(colour * 9), surface="dark wood").frame()) == only(
        cells(colour * 9)
    )


@pytest.mark.parametrize("white_stock", [False, True])
def test_a_logo_does_not_colour_its_cell(white_stock):
    shows = cells("rgbywobgr")
    picture = table_with(shows, Style(logo=True, white_stock=white_stock), 200).frame()
    assert sure_faces(picture) == only(shows)


@pytest.mark.parametrize("style", ["black stock", "white stock", "no border"])
def test_touching_cards_are_told_apart(style):
    table = DrawnTable(size=SIZE)
    faces = [FACE, OTHER, cells("oorgbgyrb")]
    for n, shows in enumerate(faces):
        table.put(STYLES[style].face(shows), (0.25 + 0.25 * n, 0.5), 0.25)
    assert sure_faces(table.frame()) == only(*faces)


@needs_shared
@pytest.mark.parametrize("number", [59, 86])
def test_cards_amid_flowers_are_found_at_the_one_scale_that_play_uses(number):
    shot, reader = hard_table(number, measured_inks())[1][0], GridReader(Deck("grid"))
    reader.find(shot.picture)
    found = reader.find(shot.picture, (0, 0, 1, 1))
    assert all(shot.at(centre, found) for _, centre in shot.cards)


def test_a_first_flip_of_the_usual_size_does_not_wait_for_every_size_to_be_tried():
    table, reader = DrawnTable(), GridReader(Deck("grid"))
    table.put(Style().face(FACE), (0.4, 0.5), 0.09, 10)
    with patch.object(Networks, "survey", autospec=True, side_effect=Networks.survey) as survey:
        assert [card.sure for card in reader.find(table.frame())] == [True]
    assert survey.call_count == 1
    assert reader.finder.card_width == pytest.approx(0.09 * table.size[0], rel=0.1)


def test_a_block_is_read_whole_though_the_finder_outlines_only_what_lies_between_its_cards():
    table, faces = DrawnTable(size=SIZE), [FACE, OTHER, cells("oorgbgyrb")]
    for n, shows in enumerate(faces):
        table.put(STYLES["no border"].face(shows), (0.25 + 0.25 * n, 0.5), 0.25)
    reader, width = GridReader(Deck("grid")), SIZE[0] / 4
    corner = np.array([0.8 * width, (SIZE[1] - width) / 2], np.float32)
    astray = Outline(Outline.of_box(width, width).corners + corner)
    reader.finder.card_width = width
    found = Found([astray], np.zeros((1, 1), np.float32), (0, 0, *SIZE))
    with patch.object(reader.finder, "find", return_value=found):
        assert len(reader.find(table.frame())) == len(faces)


@pytest.mark.parametrize("style", ["black stock", "white stock"])
@pytest.mark.parametrize(
    ("across", "down", "angle"), [(0.03, 0.04, 12), (0.12, 0, 5), (0.2, 0.26, 0)]
)
def test_only_the_top_of_a_stack_is_read(style, across, down, angle):
    table = table_with(OTHER, STYLES[style])
    table.put(STYLES[style].face(FACE), (0.5 + across, 0.5 + down), 130 / SIZE[0], angle)
    assert sure_faces(table.frame()) == only(FACE)


@pytest.mark.parametrize("style", ["black stock", "white stock", "no border"])
def test_no_sure_card_is_put_together_from_two(style):
    one_column = (1 - 2 * STYLES[style].border + STYLES[style].gap) / 3 * 130 / SIZE[0]
    table = table_with(OTHER, STYLES[style])
    table.put(STYLES[style].face(FACE), (0.5 + one_column, 0.5), 130 / SIZE[0])
    assert sure_faces(table.frame()) in ([], only(FACE))


@pytest.mark.parametrize("style", ["black stock", "white stock"])
@pytest.mark.parametrize("tone", [0, 2, 4])
def test_fingers_over_cells_never_give_a_sure_misreading(style, tone):
    table = table_with(FACE, STYLES[style])
    for reach in np.linspace(0.4, 0.64, 5):
        table.hands = [Hand((0.5, reach), tone=tone)]
        assert (
            sure_faces(table.frame()) in ([], only(FACE))
            if reach > 0.55
            else not sure_faces(table.frame())
        )


def test_a_covered_cell_makes_a_card_unsure_and_says_why():
    picture = table_with(pixels=200).frame()
    cv2.line(picture, (300, 235), (400, 340), (140, 175, 225), 64)
    (card,) = read_cards(picture)
    assert (card.sure, card.covered, card.doubt) == (False, True, "part of it is covered")


@pytest.mark.parametrize("style", ["black stock", "white stock"])
def test_a_card_with_another_heaped_on_its_corner_is_covered(style):
    table = DrawnTable(size=SIZE)
    table.put(STYLES[style].face(OTHER), (0.4, 0.4), 0.27, 5)
    table.put(STYLES[style].face(FACE), (0.57, 0.6), 0.27, 20)
    under, top = read_cards(table.frame())
    assert (under.sure, under.covered) == (False, True)
    assert (top.sure, top.covered, top.shows in turns(FACE)) == (True, False, True)


@pytest.mark.parametrize("surface", ["checked", "patterned", "pale wood"])
@pytest.mark.parametrize("seed", range(3))
def test_cloths_backs_hands_and_clutter_are_no_cards(surface, seed):
    table = DrawnTable(Conditions(surface, clutter=2, tilt=10 * seed), seed, (640, 360))
    table.put(art.back(200), (0.4, 0.4), 0.15, 20)
    table.hands.append(Hand((0.6, 0.5), tone=seed))
    assert read_cards(table.frame()) == []


def test_a_card_borrows_no_checks_of_its_own_size():
    table = DrawnTable(Conditions("checked", noise=3), size=(640, 360))
    table.put(art.face(art.PATTERNS[1], 300), (0.6, 0.45), 0.15, 8)
    assert sure_faces(table.frame()) == only(art.PATTERNS[1])


def squares(columns, rows, ink, ground):
    picture = np.full((rows * 40 + 80, columns * 40 + 80, 3), ground, np.uint8)
    for row, column in np.ndindex(rows, columns):
        picture[43 + 40 * row :][:34, 43 + 40 * column :][:, :34] = ink()
    return picture


def test_tiles_keys_and_patchwork_are_no_cards():
    rng = Random(0)
    keys = squares(12, 4, lambda: (45, 45, 45), 170)
    for row, column in np.ndindex(4, 12):
        cv2.putText(keys, rng.choice("ASDF"), (52 + 40 * column, 67 + 40 * row), 0, 0.6, (255,) * 3)
    assert read_cards(keys) == []
    assert read_cards(squares(8, 6, lambda: (190, 110, 30), 235)) == []
    assert read_cards(squares(8, 6, lambda: (225, 230, 230), 60)) == []
    assert sure_faces(squares(4, 4, lambda: rng.choice([*art.PALETTE.values()]), 20)) == []


@settings(max_examples=20)
@given(height=st.integers(1, 90), width=st.integers(1, 90), block=st.integers(1, 12))
def test_any_small_picture_can_be_searched(height, width, block):
    noise = np.random.default_rng(block).integers(0, 256, (height, width, 3), np.uint8)
    picture = noise.repeat(block, axis=0).repeat(block, axis=1)[:height, :width]
    assert sure_faces(picture) == []


def test_a_region_is_searched_alone_and_answers_in_whole_picture_fractions():
    table = DrawnTable(size=SIZE)
    table.put(Style().face(FACE), (0.25, 0.4), 0.2)
    table.put(Style().face(OTHER), (0.75, 0.6), 0.2)
    reader = GridReader(Deck("grid"))
    (card,) = reader.find(table.frame(), (0.5, -0.2, 1.3, 1))
    assert card.shows == OTHER
    assert card.centre == pytest.approx((0.75, 0.6), abs=0.005)
    assert reader.find(table.frame(), (0.5, 0.5, 0.5, 0.5)) == []


@needs_shared
def test_another_games_cards_in_rows_are_not_a_sure_card():
    photos = sorted((SHARED / "photos" / "set-cards").iterdir())
    assert [photo.name for photo in photos if sure_faces(load_picture(photo))] == []


@pytest.mark.parametrize("middle", [4 + 4j, 5 + 4j, 5 + 5j])
def test_gingham_is_known_by_going_on_wherever_the_locator_would_slide_to(middle):
    stripes = np.add.outer(*[np.arange(400) // 40 % 2] * 2)
    cloth = np.array([(160, 189, 210), (98, 113, 187), (38, 37, 164)], np.uint8)[stripes]
    lattice = posed(40 * middle + 19.5 + 19.5j, 40)
    checks = Located(lattice, 0.01, True, 0.9, WHITE, np.zeros(9), np.zeros(9))
    sliding_back = Mock(locate=lambda *_: checks)

    def is_cloth(picture):
        return is_decoy(checks, measure(picture, [checks])[0], picture, sliding_back)

    assert is_cloth(cloth)
    left, top = (40 * int(at - 1) for at in (middle.real, middle.imag))
    within = np.s_[top : top + 120, left : left + 120]
    # A card with that very pattern is still a card, even on a table of one of its colours.
    for colour in np.unique(cloth.reshape(-1, 3), axis=0):
        table = np.full_like(cloth, colour)
        table[within] = cloth[within]
        assert not is_cloth(table)
