"""Reading cards that show one thing."""

import re
from dataclasses import replace
from functools import cache
from random import Random
from unittest.mock import patch

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable, Hand
from companion.demo.brush import SLATE, WHITE, Brush
from companion.games.ballads import art as ballads
from companion.games.rookie import art as rookie
from companion.testing.designs import DESIGNS, DOT_INKS, Design
from companion.testing.shots import real_sets, taught_from
from companion.testing.symbol_scenes import (
    board,
    crowded,
    deck_for,
    gapped,
    hard_shot,
    laid_out,
    piled,
)
from companion.testing.tally import Tally
from tests.support.shared import needs_shared
from vision.card import BACK
from vision.deck import Deck, Example
from vision.deck_file import all_examples, load_deck
from vision.finding import Outline
from vision.symbols import Recogniser, SymbolReader
from vision.symbols.face import Face
from vision.symbols.inks import Ink

WARM_AND_DIM = Conditions("dark wood", warmth=1, brightness=0.4, noise=4, tilt=30, jpeg=70)
WHITE_TABLE = Conditions("white", warmth=-0.6, shadows=2, noise=2, blur=0.8)
CHECKED = Conditions("checked", unevenness=0.4, glare=0.3, clutter=2, tilt=15)
FLOWERED = Conditions("patterned", noise=2, jpeg=80)


@cache
def deck(design):
    return deck_for(DESIGNS[design])


def reader(design):
    return SymbolReader(deck(design))


ROOKIE = reader("rookie")


def assert_all_read(shot, design):
    tally, count = shot.score(reader(design).find(shot.picture)), len(shot.cards)
    assert tally == Tally(count, right=count, sure_and_right=count, sure_but_wrong=0)


def photo(art, conditions=None, angle=20, width=0.2):
    table = DrawnTable(conditions, size=(480, 360))
    table.put(art, (0.5, 0.5), width, angle)
    return table.frame()


def sure_labels(cards):
    return [card.shows[0] for card in cards if card.sure]


def square(ground=WHITE):
    return Brush(rookie.SIZE_MM, 120, ground)


def dot(ink, diameter=36, ground=WHITE):
    brush = square(ground)
    brush.disc((0, 0), diameter, ink)
    return brush.picture()


@pytest.mark.parametrize(
    ("design", "conditions"),
    [
        *(("marks", conditions) for conditions in (WARM_AND_DIM, WHITE_TABLE, CHECKED, FLOWERED)),
        ("panels", WARM_AND_DIM),
        ("panels", CHECKED),
        ("ovals", WHITE_TABLE),
        ("ovals", FLOWERED),
        ("themed", WARM_AND_DIM),
        ("themed", FLOWERED),
        ("framed", WARM_AND_DIM),
        ("framed", CHECKED),
        ("symbols", WARM_AND_DIM),
        ("symbols", CHECKED),
    ],
    ids=lambda value: getattr(value, "surface", value),
)
def test_one_example_of_a_label_serves_on_another_table(design, conditions):
    labels = Random(conditions.surface).choices(DESIGNS[design].labels, k=6)
    assert_all_read(laid_out(DESIGNS[design], labels, conditions, seed=3), design)


@pytest.mark.parametrize("design", ["marks", "panels", "rookie"])
def test_colours_taught_by_day_are_read_under_a_lamp_that_the_camera_cannot_balance(design):
    shot = laid_out(DESIGNS[design], DESIGNS[design].labels[:6], Conditions(noise=2), seed=3)
    orange = cv2.transform(shot.picture, np.diag([0.33, 0.68, 1]))
    assert_all_read(replace(shot, picture=orange), design)


@pytest.mark.parametrize("conditions", [WARM_AND_DIM, WHITE_TABLE], ids=["warm", "cool"])
def test_a_colour_that_runs_to_the_cards_edge_is_not_taken_for_white_under_a_lamp(conditions):
    shot = laid_out(DESIGNS["borderless"], DESIGNS["borderless"].labels, conditions, seed=3)
    tally = shot.score(reader("borderless").find(shot.picture))
    assert tally.sure_and_right >= 4  # With no white to go by, a yellow may be an orange.
    assert tally.sure_but_wrong == 0


@pytest.mark.parametrize("screen", [(170, 190, 235), (235, 190, 140), (22, 24, 34)])
def test_a_blank_screen_is_not_a_card_whose_frame_has_its_tint(screen):
    phone = Brush((56, 87), 150, (15, 15, 15))
    phone.panel(2, screen)
    assert not sure_labels(reader("framed").find(photo(phone.picture(), Conditions(noise=2))))


def test_the_white_inside_a_frame_is_not_blue_under_a_cool_lamp():
    inside = DESIGNS["framed"].draw("red", Random(0))[22:-22, 22:-22]
    assert not sure_labels(reader("framed").find(photo(inside, Conditions(warmth=-1))))


@needs_shared
def test_black_is_a_colour_that_carries_to_every_real_tile_in_black():
    def by_colour(shot):
        return replace(shot, cards=[(re.sub("[^a-z]", "", name), at) for name, at in shot.cards])

    shots, tally = [*map(by_colour, real_sets("decks", "rummikub")["rummikub"])], Tally()
    taught = SymbolReader(taught_from(shots))
    for shot in shots:
        shot.score(taught.find(shot.picture), tally)
    assert tally.cards == tally.sure_and_right > 100
    assert tally.sure_but_wrong == 0


@pytest.mark.parametrize("design", ["marks", "ovals"])
def test_cards_that_touch_or_overlap_are_read_apart(design):
    assert_all_read(crowded(DESIGNS[design], Conditions(), seed=1), design)


def test_only_the_top_of_each_untidy_pile_is_read():
    assert_all_read(piled(DESIGNS["rookie"], WHITE_TABLE, seed=1), "rookie")


def test_a_board_of_small_tiles_is_read_with_its_backs():
    assert_all_read(board(DESIGNS["tiles"], WARM_AND_DIM, seed=1), "tiles")


@settings(max_examples=20)
@given(st.sampled_from(ballads.LABELS), st.integers(0, 359))
def test_a_symbol_reads_the_same_at_any_turn(label, angle):
    cards = reader("ballads").find(photo(ballads.face((label,), 120), angle=angle))
    assert sure_labels(cards) == [label]


@settings(max_examples=25)
@given(
    st.sampled_from([(label, ink) for label, inks in DOT_INKS.items() for ink in inks]),
    st.integers(22, 50),
    st.sampled_from([WHITE, (245, 236, 210), SLATE]),
)
def test_the_rookie_deck_reads_any_dot_on_any_stock(shade, diameter, ground):
    label, ink = shade
    cards = reader("rookie").find(photo(dot(ink, diameter, ground), Conditions("pale wood")))
    assert sure_labels(cards) == [label]


def test_a_pale_dot_that_nearly_fills_its_card_is_not_taken_for_the_stock():
    art = dot((244, 143, 177), 48, (240, 230, 205))
    picture = photo(art, Conditions("pale wood", warmth=1, brightness=0.6))
    assert sure_labels(reader("rookie").find(picture)) == ["pink"]


@pytest.mark.parametrize(("reach", "thickness"), [(12, 3), (20, 4), (16, 8), (19, 13)])
def test_the_rookie_deck_reads_any_x(reach, thickness):
    brush = square()
    for way in (1, -1):
        brush.stroke((-reach, -reach * way), (reach, reach * way), thickness, (0, 0, 0))
    assert sure_labels(reader("rookie").find(photo(brush.picture(), WARM_AND_DIM))) == ["x"]


@pytest.mark.parametrize("rim", [22, 28])
def test_a_bare_check_in_a_tiles_colour_is_not_surely_that_tile(rim):
    tile, check = ballads.tile("yellow", 128), np.full((128, 128, 3), (40, 200, 235), np.uint8)
    check[:, :rim] = 150, 220, 240
    recogniser = Recogniser(all_examples(load_deck("ballads")))
    faint = replace(Outline.of_picture(tile), score=0.6)
    assert [recogniser.read(one, faint).sure for one in (tile, check)] == [True, False]


@pytest.mark.parametrize("veil", [0.4, 0.45, 0.5])
def test_red_under_white_glare_and_a_warm_lamp_is_never_surely_pink(veil):
    lit = rookie.face(("red",), 128) * (0.62, 0.8, 0.95)
    glaring = (lit + veil * (255 - lit)).astype(np.uint8)
    card = Recogniser(all_examples(load_deck("rookie"))).read(glaring, Outline.of_picture(glaring))
    assert (card.shows, card.sure) != (("pink",), True)


def three_rings(ink, strength):
    brush, faded = Brush((57, 87), 150, WHITE), np.add(WHITE, strength * np.subtract(ink, WHITE))
    for y in (-24, 0, 24):
        brush.oval((0, y), (40, 18), tuple(faded.astype(int).tolist()))
        brush.oval((0, y), (37, 15), WHITE)
    return brush.picture()


def test_a_faint_mark_is_sure_only_if_it_has_a_hue():
    inks = {"red": (220, 30, 40), "green": (20, 160, 70), "purple": (110, 40, 160)}
    examples = tuple(Example((label,), three_rings(ink, 1)) for label, ink in inks.items())
    rings = SymbolReader(Deck("face", examples))
    faint = [photo(three_rings(ink, 0.2), Conditions(noise=1)) for ink in (*inks.values(), SLATE)]
    assert [sure_labels(rings.find(one)) for one in faint] == [["red"], ["green"], ["purple"], []]


def four_dots():
    brush = square()
    for place, label in enumerate(("red", "green", "blue", "yellow")):
        brush.disc((place % 2 * 22 - 11, place // 2 * 22 - 11), 17, rookie.INKS[label])
    return brush.picture()


def white_disc():
    return dot(WHITE, 30, SLATE)


def bordered_box():
    brush = square()
    brush.panel(5, (200, 30, 40))
    return brush.picture()


@pytest.mark.parametrize(
    "art", [four_dots(), white_disc(), bordered_box(), square((20, 50, 130)).picture()]
)
def test_piles_with_an_unknown_back_are_found_and_never_taken_for_faces(art):
    shot = piled(Design((BACK,), lambda *_: art), Conditions("pale wood"), seed=2)
    cards = reader("rookie").find(shot.picture)
    assert shot.score(cards).right == len(shot.cards)
    assert not sure_labels(cards)


@pytest.mark.parametrize("diameter", [34, 40, 46])
@pytest.mark.parametrize("label", DOT_INKS)
def test_a_dot_is_not_a_learnt_back_that_is_plain_and_of_its_colour(label, diameter):
    back = square()
    back.panel(6, DOT_INKS[label][0])
    learnt = SymbolReader(Deck("face", (Example((BACK,), back.picture()),), "rookie"))
    for art, shows in ((dot(DOT_INKS[label][0], diameter), label), (back.picture(), BACK)):
        assert sure_labels(learnt.find(photo(art))) == [shows]


@pytest.mark.parametrize("ground", [WHITE, SLATE])
@pytest.mark.parametrize("label", DOT_INKS)
def test_a_smiling_face_in_a_dots_ink_is_not_surely_that_dot(label, ground):
    brush = square(ground)
    brush.disc((0, 0), 38, rookie.INKS[label])
    assert sure_labels(ROOKIE.find(photo(brush.picture()))) == [label]
    for eye in (-6, 6):
        brush.oval((eye, -5), (3.5, 6), SLATE)
    brush.stroke((-7, 7), (7, 7), 2, SLATE)
    (card,) = ROOKIE.find(photo(brush.picture()))
    assert not card.sure


@pytest.mark.parametrize("conditions", [WARM_AND_DIM, CHECKED, FLOWERED], ids=lambda c: c.surface)
def test_a_table_with_mugs_phones_and_a_hand_has_no_sure_card(conditions):
    table = DrawnTable(replace(conditions, clutter=3), seed=5)
    table.hands.append(Hand((0.5, 0.5), 30))
    picture = table.frame()
    for design in ("rookie", "marks", "panels"):
        assert not sure_labels(reader(design).find(picture))


@pytest.mark.parametrize("seed", [40, 198, 255])
def test_a_mug_that_the_checks_of_a_cloth_frame_is_no_sure_card(seed):
    rng = np.random.default_rng(seed)
    conditions = replace(Conditions.hard(rng), clutter=4, brightness=rng.uniform(0.3, 1))
    table, width = DrawnTable(conditions, seed, size=(640, 360)), rng.uniform(0.07, 0.12)
    for label, place in (("red", (0.4, 0.4)), ("blue", (0.6, 0.6))):
        table.put(rookie.face((label,), 160), place, width, rng.uniform(-15, 15))
    assert sorted(sure_labels(reader("rookie").find(table.frame()))) == ["blue", "red"]


@pytest.mark.parametrize("seed", [11, 12, 13, 29, 47, 50, 57])
def test_neither_a_flower_nor_a_gap_between_cards_is_a_card(seed):
    shot = gapped(DESIGNS["rookie"], FLOWERED, seed)
    cards = reader("rookie").find(shot.picture)
    assert len(cards) == shot.score(cards).sure_and_right == len(shot.cards)


@pytest.mark.parametrize("number", [21017, 21021, 21023])
def test_a_dark_phone_is_no_card_with_a_faint_mark(number):
    shot = hard_shot(DESIGNS["marks"], "rows", number)
    tally = shot.score(SymbolReader(deck_for(DESIGNS["marks"], 21)).find(shot.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)


@pytest.mark.parametrize("seed", [5, 28, 43, 46, 64])
def test_a_mug_in_the_grain_of_wood_is_not_even_a_doubtful_card(seed):
    table = DrawnTable(Conditions("pale wood", clutter=2, noise=3), seed, size=(640, 360))
    for label, place in (("red", (0.3, 0.5)), ("blue", (0.7, 0.5))):
        table.put(rookie.face((label,), 160), place, 0.12)
    cards = SymbolReader(load_deck("rookie")).find(table.frame())
    assert sorted(card.shows for card in cards) == [("blue",), ("red",)]


def test_a_tight_board_of_unknown_backs_is_found():
    table, art = DrawnTable(), square((110, 70, 40)).picture()
    for row, column in np.ndindex(5, 5):
        table.put(art, (0.4 + 0.058 * column, 0.3 + 0.103 * row), 0.05)
    assert [card.shows for card in reader("ballads").find(table.frame())] == [(BACK,)] * 25


def test_a_card_held_by_its_corner_is_read():
    table = DrawnTable(Conditions("white"), size=(480, 360), hand_width=0.18)
    table.put(DESIGNS["panels"].draw("red", Random(1)), (0.5, 0.5), 0.2, 30)
    table.hands.append(Hand((0.55, 0.64), -20, 1))
    assert sure_labels(reader("panels").find(table.frame())) == ["red"]


def test_the_emblem_on_a_back_is_not_read_as_a_small_card():
    for width in (0.14, 0.2, 0.4):
        assert sure_labels(reader("rookie").find(photo(rookie.back(200), None, 5, width))) == [BACK]


def test_a_colour_between_two_labels_is_unsure_and_offers_both():
    taught = Deck(
        "face", (Example(("red",), dot((220, 30, 30))), Example(("yellow",), dot((250, 215, 20))))
    )
    (card,) = SymbolReader(taught).find(photo(dot((245, 125, 20))))
    assert not card.sure
    assert card.doubt
    assert {card.shows, *card.alternatives} == {("red",), ("yellow",)}


@pytest.mark.parametrize("kind", range(4))
def test_a_mark_that_is_the_same_upside_down_is_measured_so(kind):
    assert Ink.of(Face.of(DESIGNS["marks"].draw("green", Random(kind)))).symmetry > 0.95


def test_a_wild_card_under_a_warm_lamp_is_not_red():
    design = DESIGNS["panels"]
    shot = hard_shot(design, "rows", 3031)
    assert shot.score(SymbolReader(deck_for(design, 3)).find(shot.picture)) == Tally(6, 6, 6)


def test_a_card_of_another_game_is_never_sure():
    for design, other in (
        ("rookie", "panels"),
        ("marks", "panels"),
        ("panels", "marks"),
        ("ballads", "marks"),
    ):
        shot = laid_out(DESIGNS[other], DESIGNS[other].labels, Conditions(), seed=1)
        assert not sure_labels(reader(design).find(shot.picture))


def test_glare_does_not_turn_a_colour_white():
    """Pitfall: a highlight on a glossy card is not read as white."""
    picture = photo(DESIGNS["panels"].draw("blue", Random(1)), width=0.3)
    highlight = np.zeros_like(picture)
    cv2.circle(highlight, (255, 140), 22, (255, 255, 255), -1)
    glossy = cv2.add(picture, cv2.GaussianBlur(highlight, (0, 0), 8))
    assert sure_labels(reader("panels").find(glossy)) == ["blue"]


def test_blue_and_green_are_told_apart_in_dim_light():
    """Pitfall: in dim light blue merges with black, and green reads as blue."""
    dim = Conditions(brightness=0.2, warmth=-0.5, noise=2)
    for label in ("blue", "green", "x"):
        assert sure_labels(reader("rookie").find(photo(rookie.face((label,), 120), dim))) == [label]


def test_a_card_half_out_of_the_picture_is_not_sure():
    table = DrawnTable(size=(480, 360))
    table.put(DESIGNS["panels"].draw("red", Random(1)), (0.02, 0.5), 0.2, 30)
    assert not sure_labels(reader("panels").find(table.frame()))


def test_a_region_gives_the_same_card_as_the_whole_picture():
    picture = piled(DESIGNS["rookie"], CHECKED, seed=4).picture
    rookie_reader = reader("rookie")
    cards = [card for card in rookie_reader.find(picture) if card.sure]
    assert len(cards) == 15
    for card in cards:
        xs, ys = zip(*card.corners, strict=True)
        (again,) = rookie_reader.find(picture, (min(xs), min(ys), max(xs), max(ys)))
        assert (again.shows, again.sure) == (card.shows, True)
        assert again.centre == pytest.approx(card.centre, abs=0.005)


def test_corners_run_clockwise_from_the_top_left():
    table = DrawnTable(size=(480, 360))
    piece = table.put(dot((220, 30, 30)), (0.4, 0.5), 0.25, 15)
    (card,) = reader("rookie").find(table.frame())
    assert np.array(card.corners) == pytest.approx(np.array(table.corners(piece)), abs=0.012)


@given(
    st.integers(1, 90),
    st.integers(1, 90),
    st.integers(0, 255),
    st.tuples(*[st.floats(-0.5, 1.5)] * 4),
)
def test_a_tiny_blank_picture_has_no_cards_in_any_region(height, width, level, region):
    picture = np.full((height, width, 3), level, np.uint8)
    assert ROOKIE.find(picture) == ROOKIE.find(picture, region) == []


def test_labels_that_look_alike_are_reported():
    inks = {"red": (220, 30, 30), "crimson": (215, 25, 40), "blue": (20, 90, 210)}
    taught = Deck("face", tuple(Example((label,), dot(ink)) for label, ink in inks.items()))
    assert SymbolReader(taught).confusable() == [("crimson", "red")]
    assert reader("rookie").confusable() == reader("ballads").confusable() == []


def test_neighbours_that_a_region_cuts_are_not_compared_with_the_deck():
    table = DrawnTable(size=(800, 450))
    for across in (0.42, 0.5, 0.58):
        table.put(rookie.back(120), (across, 0.3), 0.065)
        table.put(rookie.face(("red",), 120), (across, 0.44), 0.065)
    rookie_reader, picture = reader("rookie"), table.frame()
    rookie_reader.finder.card_width = 0.065 * 800
    with patch.object(Recogniser, "read", autospec=True, side_effect=Recogniser.read) as match:
        cards = rookie_reader.find(picture, (0.44, 0.33, 0.56, 0.55))
    assert sure_labels(cards) == ["red"]
    assert match.call_count == 1


@pytest.mark.parametrize("seed", [0, 2])
def test_a_card_with_lines_across_it_is_taught_whole(seed):
    design = DESIGNS["symbols"]
    shot = laid_out(design, ["music-sheet"] * 4, Conditions(), 1)
    tally = shot.score(SymbolReader(deck_for(design, seed)).find(shot.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (4, 0)


def test_a_mark_far_smaller_than_its_neighbours_is_unsure():
    table = DrawnTable(Conditions(), 1)
    for place, width in enumerate((0.1, 0.1, 0.072, 0.1)):
        table.put(DESIGNS["marks"].draw("red", Random(place)), (0.2 + 0.2 * place, 0.5), width)
    cards = sorted(reader("marks").find(table.frame()), key=lambda card: card.centre)
    assert [card.sure for card in cards] == [True, True, False, True]


@pytest.mark.parametrize("screen", [(28, 30, 40), (150, 165, 190)])
def test_a_blank_thing_of_a_cards_size_is_no_sure_colour(screen):
    blank = Brush((56, 100), 120, screen).picture()
    assert not sure_labels(reader("marks").find(photo(blank, Conditions("pale wood", noise=4))))


def test_panels_that_are_half_white_are_known_by_colour_and_not_by_their_digits():
    design = DESIGNS["ovals"]
    shot = laid_out(design, ["green", "blue"] * 3, Conditions(), seed=1)
    assert shot.score(SymbolReader(deck_for(design, seed=3)).find(shot.picture)) == Tally(6, 6, 6)
