"""A host's wrong tap is a correction too, and must not spoil the deck."""

import math
from dataclasses import replace
from random import Random

import pytest

from companion.demo import Conditions, DrawnTable
from companion.games.rubiks_battle import art
from companion.games.rubiks_battle.rules import matches
from companion.testing.designs import DESIGNS
from companion.testing.symbol_scenes import laid_out
from vision import load_deck
from vision.reader import reader_for
from vision.slips import without_slips
from vision.teaching import Lesson, teach, warnings, with_correction

DIM = Conditions.hard(Random(3))


def shot(name, *labels):
    return laid_out(DESIGNS[name], labels, DIM, seed=1)


def corrected(deck, picture, *labels):
    """Its first cards, each called by one of these labels."""
    for (_, point), label in zip(picture.cards, labels, strict=False):
        deck = with_correction(deck, picture.picture, point, (label,))
    return deck


def sure_labels(deck, picture):
    cards = reader_for(deck).find(picture.picture)
    nearest = (min(cards, key=lambda one: math.dist(one.centre, at)) for _, at in picture.cards)
    return [card.shows[0] if card.sure else None for card in nearest]


@pytest.mark.parametrize(
    ("name", "true", "tapped"),
    [
        ("rookie", "x", "blue"),
        ("rookie", "red", "green"),
        ("rookie", "back", "yellow"),
        ("ballads", "key", "keylock"),
        ("tiles", "tile-green", "tile-red"),
    ],
)
def test_one_wrong_tap_changes_no_reading(name, true, tapped):
    picture = shot(name, true, true, tapped, "back")
    deck = corrected(load_deck(DESIGNS[name].builtin), picture, tapped)
    assert (len(deck.examples), without_slips(deck).examples) == (1, ())
    assert sure_labels(deck, picture) == [true, true, tapped, "back"]


def test_an_unlikely_correction_counts_once_it_is_made_twice():
    deck = corrected(load_deck("rookie"), shot("rookie", "red", "red"), "green", "green")
    assert without_slips(deck).examples == deck.examples


@pytest.mark.parametrize("tapped", ["pink", "back", "a-new-label"])
def test_a_likely_one_counts_at_once_until_a_plain_card_belies_it(tapped):
    picture = shot("rookie", "red", "red", "red", "x")
    deck = corrected(load_deck("rookie"), picture, tapped)
    assert sure_labels(deck, picture)[0] != "red"
    deck = corrected(deck, replace(picture, cards=picture.cards[1:]), "red")
    assert sure_labels(deck, picture) == ["red", "red", "red", "x"]


def test_and_it_counts_again_if_the_host_insists():
    deck = corrected(load_deck("rookie"), shot("rookie", *["red"] * 3), "pink", "red", "pink")
    assert without_slips(deck).examples == deck.examples


def grids(seed):
    rng, table = Random(seed), DrawnTable(Conditions.hard(Random(seed % 10)), 1)
    faces = rng.sample(art.PATTERNS, 6)
    for place, face in enumerate(faces):
        table.put(art.face(face, 200), (0.3 + 0.2 * (place % 3), 0.3 + 0.4 * (place // 3)), 0.09)
    return table.frame(), faces, table.locate(table.pieces[0])


@pytest.mark.parametrize("slip", ["a cell", "another card"])
@pytest.mark.parametrize("seed", range(3, 7))
def test_nor_does_a_wrong_cell_or_another_players_card(slip, seed):
    picture, (face, other, *_), point = grids(seed)
    cell = {"red": "green", "orange": "blue"}.get(face[0], "red")
    shows = (cell, *face[1:]) if slip == "a cell" else other
    deck = with_correction(load_deck("rubiks-battle"), picture, point, shows)
    picture, faces, _ = grids(seed + 10)
    sure = [card.shows for card in reader_for(deck).find(picture) if card.sure]
    assert all(any(matches(face, shows) for shows in sure) for face in faces)
    assert not without_slips(deck).examples


def test_a_red_that_reads_as_orange_is_learnt_at_once():
    picture, (face, *_), point = grids(0)
    assert "orange" in face
    shows = tuple("red" if cell == "orange" else cell for cell in face)
    deck = with_correction(load_deck("rubiks-battle"), picture, point, shows)
    assert without_slips(deck).examples == deck.examples


@pytest.mark.parametrize("slip", [False, True])
def test_a_taught_cell_with_another_colours_name_gets_a_warning(slip):
    picture, (face, *_), point = grids(0)
    shows = (*face[:2], "blue" if slip else face[2], *face[3:])
    expected = "On the card that begins white, blue, blue, a cell that is called “blue” looks like"
    found = warnings(teach([Lesson(picture, point, shows)]))
    assert found == [f"{expected} “orange”. Check its label."] * slip


@pytest.mark.parametrize(("names", "warned"), [("red x green", 0), ("green x red", 2)])
def test_so_do_cards_that_were_named_in_the_wrong_order(names, warned):
    spread = shot("shop rookie", "red", "x", "green")
    named = zip(spread.cards, names.split(), strict=True)
    deck = teach(Lesson(spread.picture, point, (name,)) for (_, point), name in named)
    assert sum("Check its label" in one for one in warnings(deck, like="rookie")) == warned
