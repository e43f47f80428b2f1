"""Cards that are tossed or dealt on one another each get one new id."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from companion.demo import Conditions, DrawnTable, gestures, playing_cards
from companion.testing import packs
from companion.testing.dealing import RIGHT, Dealing
from companion.testing.designs import DESIGNS
from companion.testing.symbol_scenes import deck_for
from tests.support.watched import Watched
from vision import load_deck
from vision.card import WHOLE
from vision.finding import Finder
from vision.reader import reader_for
from vision.tracking.focus import LONGEST_HUNT


def outcomes(design, manner, seed, cards):
    return list(Dealing(design, deck_for(design), seed).outcomes(manner, cards))


@pytest.mark.parametrize(
    ("design", "manner", "seed", "cards"),
    [
        (packs.PLAIN, "fanned", 13, 5),
        (DESIGNS["panels"], "tossed", 411, 2),
        (DESIGNS["panels"], "tossed", 430, 5),
    ],
    ids=["the tail of a fan", "half of the card before", "most of the card before"],
)
def test_what_still_shows_of_older_cards_is_no_new_one(design, manner, seed, cards):
    assert outcomes(design, manner, seed, cards) == [RIGHT] * cards


@pytest.mark.parametrize(
    ("design", "seed"),
    [(packs.PLAIN, 14), (DESIGNS["marks"], 510)],
    ids=["the lower card still reads surely", "the two make one plain outline"],
)
def test_a_card_is_sought_on_one_that_has_changed(design, seed):
    assert outcomes(design, "fanned", seed, 2) == [RIGHT] * 2


def test_a_thin_mark_tossed_on_a_white_heap_is_a_new_card():
    assert outcomes(DESIGNS["marks"], "tossed", 50509, 6) == [RIGHT] * 6


def test_a_remembered_card_does_not_hide_one_that_is_outlined_together_with_it():
    finder, table = Finder(), DrawnTable(Conditions(brightness=0.4))
    table.put(playing_cards.face("6s", 240), (0.51, 0.43), 0.1, 65)
    (lower,) = finder.find(table.frame()).outlines
    table.put(playing_cards.face("6h", 240), (0.52, 0.55), 0.1, 87)
    found = finder.find(table.frame(), WHOLE, known=[lower]).outlines
    assert any(abs(one.spot - (666 + 396j)) < 10 and not one.covered for one in found)


def test_a_card_that_was_blurred_for_a_moment_is_not_laid_on_itself():
    reader = reader_for(load_deck("playing-cards"))
    watched = Watched(reader=reader)
    watched.do(gestures.lay, playing_cards.face("9s", 240), (0.5, 0.5), 0.13)
    before = watched.top
    watched.table.relight(Conditions(blur=4))
    astray = tuple((x + 0.02, y) for x, y in before.card.corners)
    misread = replace(before.card, shows=("5h",), sure=False, corners=astray)
    with patch.object(reader, "find", return_value=[misread]):
        watched.do(gestures.hover, (0.5, 0.5), 2)
        watched.settle(round(LONGEST_HUNT * watched.rate))  # Until then, a blur is not read at all.
    assert (watched.top.covers, watched.top.card) == (before.id, misread)
    with patch.object(reader, "find", return_value=[before.card]):
        watched.settle(15)
    assert [(one.id, one.card) for one in watched.scene.cards] == [(before.id, before.card)]
