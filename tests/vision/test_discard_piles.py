"""Taught pictures on untidy piles, where the cards beneath hide the top one's edges."""

from dataclasses import replace
from functools import cache
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, playing_cards
from companion.testing import packs
from companion.testing.designs import DESIGNS, Design, shop_rookie
from companion.testing.random_play import Soak
from companion.testing.symbol_scenes import deck_for, hard_shot
from tests.support.watched import Watched
from vision import Card, Deck, load_deck
from vision.card import WHOLE
from vision.deck import Example
from vision.deck_file import all_examples
from vision.finding.outline import Outline, outline_of
from vision.reader import reader_for
from vision.symbols import Recogniser, SymbolReader

LABELS = tuple(rank + suit for rank in "47jqk" for suit in "hs")
PACK = Design(LABELS, lambda label, _: playing_cards.face(label, 150))


@cache
def deck(labels=LABELS):
    return Deck("face", tuple(Example((label,), PACK.draw(label, Random())) for label in labels))


@pytest.mark.parametrize("surface", ["felt", "pale wood"])
@pytest.mark.parametrize(
    ("across", "down", "angle"), [(0.025, 0, 0), (0.04, 0.05, -12), (0, 0.06, 5)]
)
def test_the_top_card_is_outlined_without_the_rims_beneath(surface, across, down, angle):
    table, under = DrawnTable(Conditions(surface, blur=1), size=(480, 360)), PACK.draw("kh", None)
    table.put(under, (0.5 - across, 0.5 - down), 0.18)
    table.put(under, (0.5 - across / 2, 0.5 + down / 2), 0.18, -angle)
    top = table.put(PACK.draw("7s", None), (0.5, 0.5), 0.18, angle)
    (card,) = SymbolReader(deck()).find(table.frame())
    assert (card.shows, card.sure) == (("7s",), True)
    assert abs(np.subtract(card.corners, table.corners(top)) * table.size).max() < 5


@pytest.mark.parametrize("number", [9, 11, 14, 16])
def test_every_top_card_of_a_hard_table_is_sure(number):
    shot = hard_shot(PACK, "heaps", number)
    tally = shot.score(SymbolReader(deck()).find(shot.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)


@pytest.mark.parametrize("number", [4, 7])
def test_the_size_that_is_learnt_from_piles_is_a_cards_own(number):
    shot, reader = hard_shot(PACK, "heaps", number), SymbolReader(deck())
    cards = [outline_of(card, (1280, 720)) for card in reader.find(shot.picture)]
    widths = [Outline(corners).width for corners in cards]
    assert reader.finder.card_width == pytest.approx(np.median(widths), rel=0.06)


@pytest.mark.parametrize("number", range(4))
def test_no_search_of_a_pile_makes_an_untaught_card_sure(number):
    shot = hard_shot(Design(LABELS[1::2], PACK.draw), "heaps", number)
    assert not [card for card in SymbolReader(deck(LABELS[::2])).find(shot.picture) if card.sure]


@pytest.mark.parametrize("seed", [1, 6])
def test_taught_cards_keep_their_ids_as_piles_grow(seed):
    soak = Soak(PACK, seed)
    soak.play(10)
    assert soak.faults == []
    assert soak.counts["checks"] > 15


@pytest.mark.parametrize(("missed", "sure"), [(0, True), (0.35, False), (0.4, False)])
def test_half_a_card_is_not_sure_though_its_pips_fit(missed, sure):
    table = DrawnTable(Conditions(blur=0.8), size=(480, 360))
    four = table.put(PACK.draw("4h", None), (0.5, 0.5), 0.18)
    corners = np.float32(table.corners(four)) * np.float32(table.size)
    corners[:2] += missed * (corners[:1:-1] - corners[:2])
    card = Recogniser(deck().examples).read(table.frame(), Outline(corners))
    assert (card.shows, card.sure) == (("4h",), sure)


def test_a_pile_that_is_swept_off_a_table_of_its_own_colour_has_gone():
    labels = [label for label in DESIGNS["ballads"].labels if label != "back"]
    soak = Soak(replace(DESIGNS["ballads"], labels=Random(12029).sample(labels, 10)), 12029)
    soak.play(19)
    assert soak.faults == []
    assert soak.counts["checks"] > 40


def test_a_flower_in_the_ink_of_an_x_is_not_placed_as_one():
    picture = np.full((200, 200, 3), 170, np.uint8)
    for turn in range(0, 360, 72):
        petal = 100 + 16 * np.exp(1j * np.radians(turn + 18)) + 100j
        cv2.ellipse(picture, ((petal.real, petal.imag), (30, 16), turn + 18), (35, 35, 35), -1)
    recogniser = Recogniser(all_examples(load_deck("rookie")))
    near = Outline.of_box(80, 80).posed(100 + 100j, 1, 0)
    assert recogniser.placed(picture, near) is None


def test_a_box_that_is_no_card_is_searched_twice_and_then_only_once_it_has_changed():
    table, reader = DrawnTable(size=(480, 360)), SymbolReader(deck())
    table.put(cv2.resize(playing_cards.back(150), (150, 290)), (0.5, 0.5), 0.18, 9)
    reader.finder.card_width = 0.18 * 480

    def searches():
        with patch.object(reader, "_other_outlines", return_value=iter(())) as search:
            reader.find(table.frame(), (0, 0, 1, 1))
        return search.call_count

    assert [searches() for _ in range(4)] == [1, 1, 0, 0]
    table.turn_over(table.pieces[-1], 255 - table.pieces[-1].art // 2)
    assert searches() == 1


@pytest.mark.parametrize("seed", range(6))
def test_another_printers_x_is_outlined_by_its_edges_whatever_its_size(seed):
    table = DrawnTable(size=(480, 360))
    x = table.put(shop_rookie("x", Random(seed)), (0.5, 0.5), 0.2)
    (card,) = SymbolReader(load_deck("rookie")).find(table.frame())
    assert card.shows == ("x",)
    assert abs(np.subtract(card.corners, table.corners(x)) * table.size).max() < 4


def test_a_buried_card_that_can_still_be_read_is_not_laid_again():
    def find(picture, region=None):
        return [
            Card((label,), table.locate(piece), True, table.corners(piece))
            for label, piece in zip(LABELS, table.pieces, strict=False)
        ]

    watched = Watched(reader=SimpleNamespace(find=find))
    table = watched.table
    for label, x in zip(LABELS, (0.45, 0.52), strict=False):
        table.put(PACK.draw(label, None), (x, 0.5), 0.12)
        watched.settle(3)
    old = watched.ids_ever
    watched.settle(40)
    assert watched.ids_ever == old
    assert len(old) == 2


@pytest.mark.parametrize(
    ("design", "number"),
    [(packs.PLAIN, 0), (packs.PLAIN, 1), (DESIGNS["rookie"], 2), (DESIGNS["panels"], 6)],
)
def test_the_top_of_each_tossed_heap_is_sure_and_no_card_beneath_is(design, number):
    shot, reader = hard_shot(design, "tossed", number), reader_for(deck_for(design))
    reader.finder.card_width = 2 * shot.radius * shot.picture.shape[1]
    tally = shot.score(reader.find(shot.picture, WHOLE))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)
