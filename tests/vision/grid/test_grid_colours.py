"""How the cells of 3×3 cards are named, untaught and taught."""

import json
from itertools import count
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable
from companion.games.rubiks_battle import art
from companion.testing.cube_photos import (
    LAMPS,
    LOGOS,
    real_sets,
    under_a_finger,
    under_a_lamp,
    with_a_logo,
)
from companion.testing.grid_scenes import Shot, Style, score, taught_from, turns
from companion.testing.tally import Tally
from tests.support.shared import needs_shared
from vision import Deck, read_cards
from vision.card import WHOLE
from vision.finding import Finder
from vision.grid import GridReader
from vision.grid.examples import cut_at
from vision.grid.network import trained
from vision.grid.palette import FITTED, parse_palette
from vision.teaching import Lesson, teach, warnings
from vision.training.palette import fit

NAMES = {colour[0]: colour for colour in art.PALETTE} | {"p": "purple"}
REDDISH_ORANGE = {**art.PALETTE, "orange": (25, 45, 225), "red": (25, 15, 135)}
LEFT, RIGHT = (0.25, 0.5), (0.75, 0.5)


def cells(initials):
    return tuple(NAMES[letter] for letter in initials)


EVERY, LONE_ORANGE = cells("rgbyowbor"), cells("gbogbwwog")


def photo(*faces, inks=art.PALETTE, angle=0, white_stock=False, **conditions):
    table = DrawnTable(Conditions("pale wood", **conditions), 1, (480, 270))
    for shows, centre in zip(faces, (LEFT, RIGHT), strict=False):
        table.put(Style(inks, white_stock).face(shows), centre, 0.28, angle)
    return table.frame()


def reading(picture, deck=None):
    return [(c.shows, c.sure) for c in sorted(read_cards(picture, deck), key=lambda c: c.centre)]


@pytest.mark.parametrize("warmth", [-1, 1])
def test_dim_tinted_light_is_read(warmth):
    """Pitfall: in dim light, blue merges with the black gaps and green reads as blue."""
    shows = cells("bbgbwgygb")
    assert reading(photo(shows, warmth=warmth, brightness=0.3, noise=3)) == [(shows, True)]


@pytest.mark.parametrize("period", [44, 64, 90])
def test_the_shadows_of_a_blind_are_no_marks_on_its_cells(period):
    shows = cells("rgbyogbor")
    picture = photo(shows)
    shaded = np.indices(picture.shape[:2]).sum(axis=0) % period < period / 2
    picture[shaded] = 0.65 * picture[shaded]
    assert reading(picture) == [(shows, True)]


def test_a_lone_red_or_orange_is_unsure_and_offers_the_other():
    """Pitfall: red and orange look alike to a Pi camera."""
    (card,) = read_cards(photo(LONE_ORANGE, inks=REDDISH_ORANGE))
    assert not card.sure
    assert "red" in card.doubt and "orange" in card.doubt
    assert {card.shows, card.alternatives[0]} == {LONE_ORANGE, cells("gbrgbwwrg")}


def between_red_and_orange(share):
    ink = np.add(np.multiply((40, 30, 190), 1 - share), np.multiply((20, 120, 245), share))
    return {**art.PALETTE, "orange": tuple(ink.tolist())}


@pytest.mark.parametrize("share", [0.25, 0.3, 0.4])
def test_an_ink_that_is_red_on_some_cubes_and_orange_on_others_is_unsure(share):
    inks = between_red_and_orange(share)
    picture = photo(LONE_ORANGE, cells("ybobywwoy"), inks=inks)
    assert [sure for _, sure in reading(picture)] == [False, False]


def test_two_doubtful_cards_settle_each_other_if_their_inks_differ():
    inks = {**between_red_and_orange(0.44), "red": between_red_and_orange(0.2)["orange"]}
    lone_red = cells("gbrgbwwrg")
    assert not any(reading(photo(shows, inks=inks))[0][1] for shows in (LONE_ORANGE, lone_red))
    assert reading(photo(LONE_ORANGE, lone_red, inks=inks)) == [
        (LONE_ORANGE, True),
        (lone_red, True),
    ]


def test_an_earlier_rounds_card_settles_it_in_the_same_light_but_no_card_settles_itself():
    reader, bare = GridReader(Deck("grid")), photo()
    lone = photo(LONE_ORANGE, inks=REDDISH_ORANGE)
    assert not any(reader.find(lone, WHOLE)[0].sure for _ in range(3))
    reader.find(photo(LONE_ORANGE, EVERY, inks=REDDISH_ORANGE), WHOLE)
    assert reader.find(bare, WHOLE) == []
    assert [(card.shows, card.sure) for card in reader.find(lone, WHOLE)] == [(LONE_ORANGE, True)]
    dimmed = photo(LONE_ORANGE, inks=REDDISH_ORANGE, brightness=0.6)
    assert not reader.find(dimmed, WHOLE)[0].sure


def test_another_card_settles_it_in_a_region_too_but_not_in_the_next_picture():
    picture = photo(EVERY, LONE_ORANGE, inks=REDDISH_ORANGE)
    assert reading(picture) == [(EVERY, True), (LONE_ORANGE, True)]
    reader = GridReader(Deck("grid"))
    reader.find(picture)
    assert [(c.shows, c.sure) for c in reader.find(picture, (0.5, 0, 1, 1))] == [
        (LONE_ORANGE, True)
    ]
    assert not reader.find(photo(LONE_ORANGE, inks=REDDISH_ORANGE))[0].sure


def test_teaching_settles_it_even_after_the_light_dims():
    deck = teach([Lesson(photo(EVERY, inks=REDDISH_ORANGE), LEFT, EVERY)])
    picture = photo(LONE_ORANGE, inks=REDDISH_ORANGE, brightness=0.6)
    assert reading(picture, deck) == [(LONE_ORANGE, True)]


@pytest.mark.parametrize("strength", [0.5, 0.8, 1.0])
@pytest.mark.parametrize("reach", [8, 16, 30])
def test_a_highlight_is_not_read_as_white(strength, reach):
    """Pitfall: glare on a glossy card."""
    shows = cells("ygbybwrog")
    picture = photo(shows).astype(float)
    y, x = np.indices(picture.shape[:2])
    veil = strength * np.exp(-((np.hypot(x - 120, y - 135) / reach) ** 4))[..., None]
    found = reading((picture + (255 - picture) * veil).astype(np.uint8))
    assert all(read == shows for read, sure in found if sure)
    assert found == [(shows, True)] or reach > 8


def lone_card(shows, white_stock):
    pitch = 0.28 * 480 * 0.307
    middles = [
        (0.25 + x * pitch / 480, 0.5 + y * pitch / 270) for y in (-1, 0, 1) for x in (-1, 0, 1)
    ]
    picture = photo(shows, white_stock=white_stock)
    return Shot("", picture, [(shows, LEFT)], pitch / 2, cells=middles)


@pytest.mark.parametrize("white_stock", [False, True])
def test_a_card_with_a_fingertip_on_a_cell_is_covered(white_stock):
    shot, reader = lone_card(cells("gbybgwgby"), white_stock), GridReader(Deck("grid"))
    assert [(card.sure, card.covered) for card in reader.find(shot.picture)] == [(True, False)]
    for seed in range(12):
        found = reader.find(under_a_finger(shot, seed).picture)
        assert [(card.sure, card.covered) for card in found] == [(False, True)], seed


@pytest.mark.parametrize("white_stock", [False, True])
@pytest.mark.parametrize("initials", ["yorgwgroy", "wyrgbgory"])
def test_a_logo_of_any_shape_or_ink_is_not_the_colour_of_its_white_cell(initials, white_stock):
    shot, reader = lone_card(cells(initials), white_stock), GridReader(Deck("grid"))
    tally = Tally()
    for seed in range(2 * len(LOGOS)):
        score(tally, shot, reader.find(with_a_logo(shot, seed).picture))
    assert tally.sure_but_wrong == 0
    assert tally.sure_and_right >= tally.cards - 2  # A plain disc may be taken for a small cell.


def test_a_deck_need_not_have_seen_every_colour():
    taught = cells("rgbrgbbrg")
    assert reading(photo(EVERY), teach([Lesson(photo(taught), LEFT, taught)])) == [(EVERY, True)]


def test_a_deck_may_have_a_colour_of_its_own():
    inks, shows = {**art.PALETTE, "purple": (150, 40, 120)}, cells("prgbpyowp")
    deck = teach([Lesson(photo(shows, inks=inks), LEFT, shows)])
    other = cells("bbpgrpwyb")
    assert reading(photo(other, inks=inks), deck) == [(other, True)]
    assert ["purple" in warning for warning in warnings(deck)] == [True]


@pytest.mark.parametrize("start", [0, 3])
def test_a_slanted_card_may_be_taught_from_either_near_corner(start):
    deck = teach([Lesson(photo(EVERY, angle=45), LEFT, turns(EVERY)[start])])
    assert warnings(deck) == []
    assert reading(photo(LONE_ORANGE), deck) == [(LONE_ORANGE, True)]


def test_a_card_is_taught_from_corners_that_were_dragged_roughly():
    corners = np.array([(50, 66), (190, 70), (185, 205), (55, 200)])[[2, 0, 1, 3]]
    deck = Deck("grid", (cut_at(photo(EVERY, inks=REDDISH_ORANGE), corners, EVERY),))
    assert reading(photo(LONE_ORANGE, inks=REDDISH_ORANGE), deck) == [(LONE_ORANGE, True)]


def test_colours_that_are_alike_are_reported():
    inks = {**art.PALETTE, "orange": (36, 29, 204)}
    deck = teach([Lesson(photo(EVERY, inks=inks), LEFT, EVERY)])
    assert GridReader(deck).confusable() == [("orange", "red")]


def test_a_taught_back_is_found_but_is_not_a_face_up_card():
    table = DrawnTable(Conditions("pale wood"), 1, (640, 360))
    table.put(Style().face(EVERY), LEFT, 0.2)
    table.put(art.back(300), RIGHT, 0.2, 15)
    picture = table.frame()
    deck = teach([Lesson(picture, LEFT, EVERY), Lesson(picture, RIGHT, ("back",))])
    reader = GridReader(deck)
    assert {card.shows for card in reader.find(picture)} == {EVERY, ("back",)}
    assert reading(picture, deck) == [(EVERY, True)]
    with patch.object(Finder, "sharpened", side_effect=AssertionError("a glance is enough")):
        assert any(card.face_down for card in reader.find(picture))


@needs_shared
def test_real_faces_are_read_untaught():
    tally = Tally()
    reader = GridReader(Deck("grid"))
    for shot in (shot for shots in real_sets().values() for shot in shots):
        score(tally, shot, reader.find(shot.picture))
    assert tally.cards == 136
    assert tally.right >= 0.95 * tally.cards
    assert tally.sure_and_right >= 0.92 * tally.cards
    assert tally.sure_but_wrong <= 1


@needs_shared
@pytest.mark.parametrize("marred", [under_a_finger, with_a_logo])
def test_real_faces_are_never_surely_misread_for_a_finger_or_a_logo(marred):
    tally, reader = Tally(), GridReader(Deck("grid"))
    shots = [shot for shots in real_sets().values() for shot in shots][::3]
    for shot in filter(None, map(marred, shots, count())):
        score(tally, shot, reader.find(shot.picture))
    assert tally.cards > 30
    assert tally.sure_but_wrong == 0


@needs_shared
@pytest.mark.parametrize("seed", [67, 660], ids=["ringed by white", "on a mostly white cell"])
def test_a_logo_that_the_locator_misses_is_not_surely_misread(seed):
    shots, tally = [shot for shots in real_sets().values() for shot in shots], Tally()
    shot = with_a_logo(shots[seed % len(shots)], seed)
    score(tally, shot, GridReader(Deck("grid")).find(shot.picture))
    assert (tally.cards, tally.sure_but_wrong) == (1, 0)


@needs_shared
def test_a_smeared_lens_that_makes_orange_look_red_gives_doubt_and_few_wrong_cards():
    reader, tally = GridReader(Deck("grid")), Tally()
    for shot in (shot for photos in real_sets().values() for shot in photos):
        smeared = 255 * np.sqrt(0.75 * (shot.picture / 255) ** 2 + 0.15)
        score(tally, shot, reader.find(smeared.astype(np.uint8)))
    assert tally.right >= 0.75 * tally.cards
    assert tally.sure_but_wrong <= 2


@needs_shared
@pytest.mark.parametrize("taught", [False, True])
def test_glare_on_a_real_red_is_not_orange_under_a_warm_lamp(taught):
    shots = [under_a_lamp(shot, LAMPS[1]) for photos in real_sets().values() for shot in photos]
    glossy = [shot for shot in shots if "lazycube-sheet" in shot.name]
    reader, tally = GridReader(taught_from(glossy[:3]) if taught else Deck("grid")), Tally()
    for shot in glossy[3:]:
        score(tally, shot, reader.find(shot.picture))
    assert tally.right >= 0.85 * tally.cards > 20
    assert tally.sure_but_wrong <= 3


@needs_shared
def test_a_dazzled_red_does_not_set_the_balance_that_would_make_it_white():
    (shot,) = (one for row in real_sets(False).values() for one in row if "yui-tile-11" in one.name)
    reader, tally = GridReader(Deck("grid")), Tally()
    for width in range(110, 200, 10):
        reader.finder.card_width = width
        score(tally, shot, reader.find(shot.picture))
    assert (tally.cards, tally.sure_but_wrong) == (9, 0)


def reader_without(source):
    weights = trained(Path(__file__).parents[3] / "benchmarks" / "held_out" / f"{source}.npz")
    return GridReader(Deck("grid"), parse_palette(fit(source)), weights)


@needs_shared
def test_real_faces_are_read_by_a_reader_that_never_saw_their_source():
    tally, shots = Tally(), [shot for shots in real_sets().values() for shot in shots]
    either = 0
    readers = {source: reader_without(source) for source in {shot.source for shot in shots}}
    for shot in shots:
        cards = readers[shot.source].find(shot.picture)
        score(tally, shot, cards)
        either += sum("red" in card.doubt and "orange" in card.doubt for card in cards)
    # Another deck's lone red or orange is meant to be unsure, though not as a rule.
    assert either <= 0.12 * tally.cards
    assert tally.sure_and_right >= 0.96 * (tally.cards - either)
    assert tally.sure_but_wrong == 0


def test_the_palette_is_what_its_script_fits():
    assert np.allclose(json.loads(FITTED.read_text())["means"], fit()["means"], atol=0.02)
