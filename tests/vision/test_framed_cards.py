"""Cards that show one picture, and differ only in the colour of a thin frame."""

from random import Random

import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable
from companion.testing.designs import DESIGNS, Design, numbered_pictures
from companion.testing.shots import real_sets, taught_from
from companion.testing.symbol_scenes import deck_for, hard_shots, laid_out
from companion.testing.tally import Tally
from tests.support.shared import needs_shared
from vision.deck import Deck, Example
from vision.finding import Finder, Outline
from vision.finding.borders import with_borders
from vision.symbols import SymbolReader

DESIGN = DESIGNS["reframed"]


@pytest.mark.parametrize("seed", range(3))
def test_the_frame_tells_them_apart(seed):
    reader, tally = SymbolReader(deck_for(DESIGN, seed)), Tally()
    for shot in hard_shots(DESIGN, "rows", 4, seed):
        shot.score(reader.find(shot.picture), tally)
    assert (tally.right, tally.sure_but_wrong) == (tally.cards, 0)
    assert tally.sure_and_right >= 0.9 * tally.cards


def test_only_an_example_that_was_cut_without_its_frame_is_reported():
    cards = {label: DESIGN.draw(label, Random()) for label in ("1-blue", "1-red", "1-green")}
    cards["1-green"] = cards["1-green"][13:-13, 13:-13]
    deck = Deck("face", tuple(Example((label,), art) for label, art in cards.items()))
    assert SymbolReader(deck).confusable() == [("1-blue", "1-green"), ("1-green", "1-red")]


def test_an_example_with_no_frame_does_not_surely_claim_a_frame_that_is_unlike_the_rest():
    cards = {label: DESIGN.draw(label, Random()) for label in ("1-blue", "1-green")}
    cards["1-green"] = cards["1-green"][13:-13, 13:-13]
    reader = SymbolReader(Deck("face", tuple(Example((x,), art) for x, art in cards.items())))
    shot = laid_out(DESIGN, ["1-red", "1-blue"], Conditions("white"), 1)
    assert [card.shows for card in reader.find(shot.picture) if card.sure] == [("1-blue",)]


def box(half_width, half_height):
    top_left = np.float32([320 - half_width, 180 - half_height])
    return Outline(Outline.of_box(2 * half_width, 2 * half_height).corners + top_left)


@pytest.mark.parametrize("surface", ["white", "pale wood", "felt"])
def test_an_outline_on_the_frames_inner_edge_is_grown_over_it(surface):
    table = DrawnTable(Conditions(surface), size=(640, 360))
    table.put(DESIGN.draw("1-red", Random()), (0.5, 0.5), 112 / 640)
    (grown,) = with_borders(table.frame(), [box(47, 78)])
    assert abs(grown.corners - box(56, 87).corners).max() < 2.5
    assert with_borders(table.frame(), [grown]) == [grown]


def test_so_is_one_that_holds_a_side_of_it_already_and_has_a_close_neighbour():
    table = DrawnTable(Conditions("felt"), size=(640, 360))
    for label, across in (("1-red", 320), ("1-blue", 438)):
        table.put(DESIGN.draw(label, Random()), (across / 640, 0.5), 112 / 640)
    part = Outline(box(47, 78).corners - np.float32([(9, 0), (0, 0), (0, 0), (9, 0)]))
    neighbour = Outline(box(56, 87).corners + np.float32([118, 0]))
    grown, same = with_borders(table.frame(), [part, neighbour])
    assert abs(grown.corners - box(56, 87).corners).max() < 2.5
    assert same is neighbour


@needs_shared
@pytest.mark.parametrize("name", ["red-shadow", "german-courts"])
def test_the_table_between_real_cards_is_no_border(name, monkeypatch):
    monkeypatch.setattr("vision.finding.finder.with_borders", lambda _, outlines: outlines)
    for shot in real_sets("decks", name)[name]:
        outlines = Finder().find(shot.picture).outlines
        assert with_borders(shot.picture, outlines) == outlines


@pytest.mark.parametrize("seed", range(3))
def test_one_card_that_is_taught_under_two_labels_is_reported(seed):
    pictures = numbered_pictures(3)
    design = Design(("1a", "2a", "3a", "3b", "2b", "1b"), lambda x, rng: pictures.draw(x[0], rng))
    shot = laid_out(design, design.labels, Conditions.hard(Random(seed)), seed)
    assert SymbolReader(taught_from([shot])).confusable() == [(f"{n}a", f"{n}b") for n in "123"]
