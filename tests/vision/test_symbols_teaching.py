"""Teaching cards that show one thing, from drawn tables and from real photos."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable
from companion.demo.brush import SLATE, WHITE, Brush, star
from companion.testing.designs import DESIGNS
from companion.testing.shots import real_sets, set_readings, taught_from
from companion.testing.tally import Tally
from tests.support.shared import needs_shared
from vision.deck import Deck
from vision.deck_file import load_deck
from vision.errors import DeckError
from vision.symbols import SymbolReader, cut_example
from vision.symbols.cutting import cut_among
from vision.teaching import with_correction


@cache
def one_card(design, surface):
    table = DrawnTable(Conditions(surface), size=(640, 480))
    piece = table.put(DESIGNS[design].draw("red", Random(2)), (0.5, 0.5), 0.2, 25)
    return table.frame(), np.array(table.corners(piece))


@settings(max_examples=12)
@given(
    st.sampled_from(["marks", "panels", "ovals"]),
    st.sampled_from(["felt", "white"]),
    st.floats(0.03, 0.97),
    st.floats(0.03, 0.97),
)
def test_any_point_on_a_card_cuts_out_the_whole_card(design, surface, across, down):
    picture, (origin, right, _, below) = one_card(design, surface)
    point = origin + across * (right - origin) + down * (below - origin)
    example = cut_example(picture, tuple(point), ("red",))
    height, width = example.picture.shape[:2]
    assert height / width == pytest.approx(87 / 56, rel=0.1)
    (card,) = SymbolReader(Deck("face", (example,))).find(picture)
    assert card.sure


@pytest.mark.parametrize("surface", ["felt", "white", "pale wood", "checked"])
def test_a_point_on_the_table_is_refused(surface):
    picture, _ = one_card("marks", surface)
    with pytest.raises(DeckError, match=r"no card at 0\.15,0\.2"):
        cut_example(picture, (0.15, 0.2), ("red",))


def test_nine_tidy_piles_are_not_cut_out_as_one_card():
    brush, table = Brush((60, 60), 120, (150, 50, 110)), DrawnTable(size=(800, 450))
    for line in range(-24, 25, 6):
        brush.box((line, 0), (1, 60), WHITE)
        brush.box((0, line), (60, 1), WHITE)
    for row, column in np.ndindex(3, 3):
        table.put(brush.picture(), (0.35 + 0.15 * column, 0.23 + 0.27 * row), 0.12)
    picture, deck = table.frame(), load_deck("rookie")
    with suppress(DeckError):
        deck = with_correction(deck, picture, (0.5, 0.5), ("back",))
    assert [card.face_down for card in SymbolReader(deck).find(picture)] == [True] * 9


def test_a_deck_on_dark_stock_is_told_apart_by_its_marks():
    marks = {"sun": (250, 200, 20), "sea": (40, 140, 240), "leaf": (60, 190, 80)}
    table, points = DrawnTable(Conditions("pale wood"), size=(640, 480)), {}
    for place, (label, ink) in enumerate(marks.items()):
        brush = Brush((56, 87), 120, SLATE)
        brush.shape(star(5, 0.5), ink, size=19)
        points[label] = table.put(brush.picture(), (0.2 + 0.3 * place, 0.5), 0.16, 10).centre
    picture = table.frame()
    deck = Deck("face", tuple(cut_example(picture, at, (label,)) for label, at in points.items()))
    cards = sorted(
        SymbolReader(deck).find(picture[::-1, ::-1].copy()), key=lambda card: -card.centre[0]
    )
    assert [card.shows[0] for card in cards if card.sure] == list(marks)


@needs_shared
def test_real_set_cards_meet_their_target():
    tally = Tally()
    for shot, reader in set_readings():
        shot.score(reader.find(shot.picture), tally)
    assert tally.right >= 0.99 * tally.cards
    assert tally.sure_and_right >= 0.95 * tally.cards
    assert tally.sure_but_wrong == 0


@needs_shared
def test_a_card_that_was_not_outlined_is_sought_again_where_it_is_pointed_at():
    shot = next(s for s in real_sets("decks", "overlap-green")["overlap-green"] if "-2." in s.name)
    for label, centre in shot.cards:
        height, width = cut_among(shot.picture, [], centre, (label,)).picture.shape[:2]
        assert height / width == pytest.approx(1.6, abs=0.2)


def under_a_dim_lamp(picture):
    return cv2.transform(picture, np.diag([0.22, 0.32, 0.42]))


def from_afar(picture):
    return cv2.resize(picture, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA)


@needs_shared
@pytest.mark.parametrize(
    ("table", "spoil"), [("tomwhite-webcam", under_a_dim_lamp), ("errcw-light-wood", from_afar)]
)
def test_a_poor_photo_still_teaches(table, spoil):
    lesson, other = (
        replace(s, picture=spoil(s.picture)) for s in real_sets("set-cards", table)[table][-2:]
    )
    tally = other.score(SymbolReader(taught_from([lesson], Random(1))).find(other.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (tally.cards, 0)
