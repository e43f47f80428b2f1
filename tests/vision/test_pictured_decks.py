"""Decks whose cards are known by their pictures, from one example each."""

from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from unittest.mock import patch

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable, playing_cards
from companion.demo.brush import PIPS, WHITE, Brush
from companion.testing.designs import BLACK, OBLONG_MM, Design, numbered_pictures
from companion.testing.shots import Shot, later_cards, real_sets, strangers_sure, taught_from
from companion.testing.symbol_scenes import laid_out
from companion.testing.tally import Tally
from tests.support.shared import needs_shared
from vision import Deck, DeckError, load_deck
from vision.card import BACK
from vision.deck import Example
from vision.finding import Finder, Found, Outline, networks
from vision.finding.gaps import without_gaps
from vision.playing_cards.networks import Networks
from vision.reader import reader_for
from vision.spread import Spread, queries
from vision.symbols import Recogniser, SymbolReader, matching
from vision.symbols.colour_names import is_colour
from vision.symbols.cutting import cut_among
from vision.symbols.miscuts import recut
from vision.symbols.recogniser import OTHER_INDEX

DESIGN = numbered_pictures(206)


@cache
def reader(size):
    examples = (Example((label,), DESIGN.draw(label, Random())) for label in DESIGN.labels[:size])
    return SymbolReader(Deck("face", tuple(examples)))


def alone(art, angle=15):
    table = DrawnTable(Conditions("pale wood", warmth=0.6), size=(480, 360))
    table.put(art, (0.5, 0.5), 0.22, angle)
    return table.frame()


def pips(count, ink):
    brush = Brush(OBLONG_MM, 150, WHITE)
    for at in [(-13, -26), (13, -26), (-13, 26), (13, 26), (0, 0)][:count]:
        brush.shape(PIPS["red"], ink, at, 7)
    return brush.picture()


@settings(max_examples=10, deadline=None)
@given(st.sampled_from(DESIGN.labels[:200]), st.integers(0, 359))
def test_any_of_two_hundred_cards_is_read_at_any_turn(label, angle):
    (card,) = reader(200).find(alone(DESIGN.draw(label, Random()), angle))
    assert (card.shows, card.sure) == ((label,), True)


def test_a_large_deck_needs_few_more_close_looks_than_a_small_one():
    picture, laid_over = laid_out(DESIGN, DESIGN.labels[:6], Conditions(), 1).picture, []
    for size in (10, 200):
        reader(size).find(picture)
        with patch.object(matching, "aligned", side_effect=matching.aligned) as aligned:
            assert len(reader(size).find(picture)) == 6
        laid_over.append(sum(len(call.args[1]) for call in aligned.call_args_list))
    assert laid_over[1] <= 2 * laid_over[0]


def test_cards_that_were_never_taught_are_not_sure():
    shot = laid_out(DESIGN, DESIGN.labels[200:], Conditions(), 1)
    assert not [card for card in reader(200).find(shot.picture) if card.sure]


def test_one_more_pip_or_another_ink_is_another_card():
    red, black = (210, 30, 40), (25, 25, 25)
    examples = (Example(("4h",), pips(4, red)), Example(("4s",), pips(4, black)))
    fours = SymbolReader(Deck("face", examples))
    for label, ink in (("4h", red), ("4s", black)):
        assert [(card.shows, card.sure) for card in fours.find(alone(pips(4, ink)))] == [
            ((label,), True)
        ]
        assert not any(card.sure for card in fours.find(alone(pips(5, ink))))


@pytest.mark.parametrize("ink", [(240, 140, 20), (25, 25, 25), (30, 70, 200)])
def test_a_twin_in_an_ink_that_was_never_taught_is_not_sure(ink):
    red = SymbolReader(Deck("face", (Example(("4h",), pips(4, (210, 30, 40))),)))
    assert not [card for card in red.find(alone(pips(4, ink))) if card.sure]


@pytest.mark.parametrize(("taught", "twin"), [("9c", "9s"), ("4s", "4c"), ("7h", "7d")])
def test_a_playing_card_is_not_taken_for_its_taught_twin_in_the_other_suit(taught, twin):
    one = SymbolReader(Deck("face", (Example(("lucky",), playing_cards.face(taught, 150)),)))
    (card,) = one.find(alone(playing_cards.face(taught, 150)))
    assert (card.shows, card.sure) == (("lucky",), True)
    (card,) = one.find(alone(playing_cards.face(twin, 150)))
    assert (card.sure, card.doubt) == (False, OTHER_INDEX)


def test_twins_that_were_both_taught_need_no_look_at_their_corners():
    nines = tuple(Example((label,), playing_cards.face(label, 150)) for label in ("9c", "9s"))
    both, picture = SymbolReader(Deck("face", nines)), alone(nines[0].picture)
    both.find(picture)
    with patch.object(Networks, "look", side_effect=AssertionError):
        assert [(card.shows, card.sure) for card in both.find(picture)] == [(("9c",), True)]


@pytest.mark.parametrize("rank", ["4", "8", "10"])
def test_a_card_whose_example_has_a_thumb_on_it_is_not_surely_its_twin(rank):
    club, spade = (playing_cards.face(rank + suit, 150) for suit in "cs")
    thumbed = cv2.circle(spade.copy(), (150, 105), 24, (40, 40, 40), -1)
    deck = Deck("face", (Example(("club",), club), Example(("spade",), thumbed)))
    (card,) = SymbolReader(deck).find(alone(spade))
    assert card.shows == ("spade",) or not card.sure


def number_card(number):
    brush = Brush(OBLONG_MM, 150, WHITE)
    brush.panel(3.8, (220, 35, 35))
    brush.oval((0, 0), (42, 62), WHITE)
    brush.text((0, 0), number, 26, (220, 35, 35))
    return brush.picture()


@pytest.mark.parametrize("number", "0358")
def test_a_card_taught_in_poor_light_is_not_taken_for_a_twin_taught_in_good(number):
    pictures = {each: number_card(each) for each in "01234578ABCDE"}
    washed_out = cv2.GaussianBlur(pictures[number], (0, 0), 2.5) * (0.5, 0.45, 0.35) + 50
    pictures[number] = washed_out.astype(np.uint8)
    deck = Deck("face", tuple(Example((label,), one) for label, one in pictures.items()))
    (card,) = SymbolReader(deck).find(alone(number_card(number)))
    assert (card.shows, card.sure) == ((number,), True)


@pytest.mark.parametrize(("taught", "read"), [(-0.8, 0.8), (0.8, -0.8)])
def test_art_with_no_white_is_read_under_a_lamp_of_another_colour(taught, read):
    def dunes(label, _):
        art = np.full((210, 150, 3), (200, 150, 125), np.uint8)
        ridge = [(0, 150), (35 * int(label), 40), (150, 120), (150, 210), (0, 210)]
        return cv2.fillPoly(art, [np.array(ridge)], (125, 160, 185), cv2.LINE_AA)

    design = Design(("1", "2", "3"), dunes)
    deck = taught_from([laid_out(design, design.labels, Conditions(warmth=taught, noise=2), 1)])
    later = laid_out(design, design.labels * 2, Conditions(warmth=read, noise=2), 2)
    tally = later.score(SymbolReader(deck).find(later.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)


def test_a_pair_that_was_taught_under_two_labels_is_not_sure():
    pairs = Design(("1a", "1b", "2a", "2b", "3a", "3b"), lambda label, _: number_card(label[0]))
    deck = taught_from([laid_out(pairs, pairs.labels, Conditions(unevenness=0.4, noise=3), 1)])
    cards = SymbolReader(deck).find(
        laid_out(pairs, pairs.labels, Conditions("dark wood"), 2).picture
    )
    assert sorted((card.shows[0][0], card.sure) for card in cards) == [(n, False) for n in "112233"]


@pytest.mark.parametrize("surface", ["felt", "white", "pale wood"])
@pytest.mark.parametrize("tone", [(245, 130, 130), (130, 130, 130)])
def test_a_back_whose_pattern_is_too_fine_to_see_is_known_under_another_lamp(tone, surface):
    brush = Brush(OBLONG_MM, 150, WHITE)
    brush.panel(2.5, tone)
    backs = Design((BACK,), lambda *_: brush.picture())
    deck = taught_from([laid_out(backs, [BACK], Conditions(warmth=-0.8, brightness=0.5), 1)])
    later = laid_out(backs, [BACK] * 6, Conditions(surface, warmth=0.8, unevenness=0.3, blur=1), 2)
    tally = later.score(SymbolReader(deck).find(later.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)


def test_a_card_that_is_hard_to_see_is_found_where_it_is_pointed_at():
    shot = laid_out(DESIGN, DESIGN.labels[:2], Conditions("pale wood"), 1)
    (_, missed), (_, beside) = shot.cards
    seen = [
        one for one in Spread(shot.picture).cards if shot.near(one.centre / (1280, 720), beside)
    ]
    with patch.object(Finder, "find", return_value=Found.nothing((0, 0, 1280, 720))):
        example = cut_among(shot.picture, seen, missed, ("1",))
        with pytest.raises(DeckError, match="no card"):
            cut_among(shot.picture, seen, (0.15, 0.5), ("1",))
    (card,) = SymbolReader(Deck("face", (example,))).find(alone(DESIGN.draw("1", Random())))
    assert card.sure


@pytest.mark.parametrize("surface", ["white", "checked"])
def test_a_card_whose_art_the_finder_doubts_is_taught_but_the_cloth_is_not(surface):
    def doubting(self, pyramid, rough):
        return [replace(one, score=0.15 * one.score) for one in look_closely(self, pyramid, rough)]

    look_closely = networks.Networks.look_closely
    shot = laid_out(DESIGN, DESIGN.labels[:2], Conditions(surface), 1)
    (_, doubted), (_, beside) = shot.cards
    seen = [Spread(shot.picture).outline_at(beside)]
    with (
        patch.object(Finder, "find", return_value=Found.nothing((0, 0, 1280, 720))),
        patch.object(networks.Networks, "look_closely", doubting),
    ):
        example = cut_among(shot.picture, seen, doubted, ("1",))
        for bare in product((0.1, 0.13, 0.16, 0.87, 0.9), (0.2, 0.5, 0.8)):
            with pytest.raises(DeckError, match="no card"):
                cut_among(shot.picture, seen, bare, ("1",))
    (card,) = SymbolReader(Deck("face", (example,))).find(alone(DESIGN.draw("1", Random())))
    assert card.sure


def test_only_a_card_that_has_changed_is_read_again():
    def table(count):
        drawn = DrawnTable(Conditions(noise=3), count, (640, 360))
        drawn.put(pips(2, red), (0.3, 0.5), 0.15, 10)
        drawn.put(pips(count, red), (0.7, 0.5), 0.15, -10)
        return drawn.frame()

    red, everywhere = (210, 30, 40), (0, 0, 1, 1)
    examples = tuple(Example((f"{count}h",), pips(count, red)) for count in (2, 4, 5))
    hearts = SymbolReader(Deck("face", examples))
    assert {card.shows[0] for card in hearts.find(table(4))} == {"2h", "4h"}
    with patch.object(Recogniser, "read", autospec=True, side_effect=Recogniser.read) as read:
        assert {card.shows[0] for card in hearts.find(table(5), everywhere)} == {"2h", "5h"}
        assert read.call_count == 1
        assert hearts.find(DrawnTable(size=(640, 360)).frame(), everywhere) == []


def test_a_card_that_is_partly_covered_says_so():
    table = DrawnTable(size=(640, 400))
    table.put(DESIGN.draw("1", Random()), (0.4, 0.5), 0.16)
    table.put(DESIGN.draw("2", Random()), (0.49, 0.52), 0.16, 8)
    table.put(DESIGN.draw("3", Random()), (0.8, 0.5), 0.16, -5)
    cards = reader.__wrapped__(10).find(table.frame())
    lower, upper, _ = sorted(cards, key=lambda card: card.centre)
    assert (lower.sure, lower.covered) == (False, True)
    assert (upper.shows, upper.sure, upper.covered) == (("2",), True, False)


@pytest.mark.parametrize("label", ["red", "light blue", "grün", "rojo"])
def test_a_colour_is_named_in_several_languages(label):
    assert is_colour(label)
    assert not is_colour(f"{label}7")


def test_a_deck_file_of_the_last_release_still_reads_its_own_examples():
    deck = load_deck(Path(__file__).parents[1] / "samples" / "deck-faces-v1.json")
    for example in deck.examples:
        (card,) = reader_for(deck).find(alone(example.picture))
        assert (card.shows, card.sure) == (example.shows, True)


@needs_shared
def test_real_decks_meet_their_target():
    tally = Tally()
    for shots in real_sets("decks").values():
        taught = SymbolReader(taught_from(shots))
        for shot in later_cards(shots):
            shot.score(taught.find(shot.picture), tally)
    assert tally.cards == 142
    assert tally.right >= 0.99 * tally.cards
    assert tally.sure_and_right >= 0.96 * tally.cards
    assert tally.sure_but_wrong <= 1


@needs_shared
def test_a_real_tile_that_was_never_taught_is_not_taken_for_a_like_number():
    (shots,) = real_sets("decks", "rummikub").values()
    assert list(strangers_sure(shots)) == [False] * 57


def domino(label, _):
    brush = Brush((24, 48), 130, WHITE)
    brush.stroke((-10, 0), (10, 0), 0.6, BLACK)
    for count, middle in zip(map(int, label), (-12, 12), strict=True):
        places = [(1, 1), (1, -1), (1, 0)][: count // 2] + [(0, 0)] * (count % 2)
        for x, y in places:
            for way in (1, -1):
                brush.disc((6.5 * x * way, middle + 6.5 * y * way), 4.2, BLACK)
    return brush.picture()


def barred(label, _):
    """As on a mahjong tile of the characters."""
    brush = Brush((21, 28), 150, (225, 222, 200))
    for row in range(int(label[0]) % 3 + 1):
        brush.stroke((-8, -2 - 4 * row), (8, -2 - 4 * row), 1.2, (30, 40, 130))
    brush.text((0, 6.5), label, 11, (190, 40, 40))
    return brush.picture()


TILES = ("10", "21", "32", "43", "54", "66")


def test_dominoes_are_taught_and_read_whole():
    design = Design(TILES, domino)
    deck = taught_from([laid_out(design, TILES, Conditions(noise=2), 1)])
    for example in deck.examples:
        assert np.divide(*example.picture.shape[:2]) == pytest.approx(2, rel=0.1)
    later = laid_out(design, TILES, Conditions("dark wood", warmth=0.5, tilt=15), 2)
    tally = later.score(SymbolReader(deck).find(later.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)


def test_a_barred_tile_is_seldom_cut_short_and_is_then_queried():
    shot = laid_out(Design(TILES, barred), TILES, Conditions(noise=2), 1)
    spread = Spread(shot.picture)
    cut_outs = [spread.cut([centre], (label,)) for label, centre in shot.cards]
    short = [one.shape < 1.2 for one in cut_outs]
    assert sum(short) <= 1
    assert [*map(bool, queries(cut_outs))] == short


def miscut(art, start, end):
    """From `start` to `end` of its height, with some table beyond the card."""
    table = cv2.copyMakeBorder(art, len(art), len(art), 0, 0, 0, value=(60, 110, 150))
    return table[round((1 + start) * len(art)) : round((1 + end) * len(art))]


def reader_with(first, draw=DESIGN.draw, labels=DESIGN.labels[:6]):
    examples = [Example((label,), draw(label, Random())) for label in labels[1:]]
    return SymbolReader(Deck("face", (Example((labels[0],), first), *examples)))


@pytest.mark.parametrize(("start", "end"), [(0, 0.72), (0.28, 1), (0.17, 0.83), (0, 1.4)])
def test_an_example_that_was_cut_too_short_or_too_long_still_serves(start, end):
    art = DESIGN.draw("1", Random())
    cards = reader_with(miscut(art, start, end)).find(alone(art))
    assert [(card.shows, card.sure) for card in cards] == [(("1",), True)]


@pytest.mark.parametrize("angle", [15, 100, 200])
@pytest.mark.parametrize("laid", "12")
def test_look_alikes_that_differ_only_where_one_was_cut_off_are_never_surely_wrong(laid, angle):
    def draw(label, rng):
        art = DESIGN.draw("1" if label == "2" else label, rng)
        return cv2.circle(art, (75, 205), 14, (0, 0, 0), -1) if label == "2" else art

    short = miscut(draw("1", Random()), 0, 0.72)
    (card,) = reader_with(short, draw).find(alone(draw(laid, Random()), angle))
    assert (laid,) in (card.shows, *card.alternatives)


def test_tiles_among_cards_are_not_taken_for_miscut_cards():
    def examples(tiles):
        heights = [*np.linspace(100, 122, tiles), *np.linspace(135, 160, 21 - tiles)]
        return [Example((str(h),), np.zeros((int(h), 100, 3), np.uint8)) for h in heights]

    assert [any(label == "100.0" for label, _ in recut(examples(n))) for n in (1, 7)] == [
        True,
        False,
    ]


@given(st.lists(st.tuples(*[st.sampled_from([8, 30, 128, 512])] * 2), max_size=9))
@settings(max_examples=40)
def test_examples_of_any_shapes_are_recut_to_at_least_half_a_card(sizes):
    examples = [Example(("1",), np.zeros((*size, 3), np.uint8)) for size in sizes]
    assert all(face.span[1] - face.span[0] > 0.4 for _, face in recut(examples))


def test_a_bare_horizon_is_not_surely_a_card_that_has_print_on_the_same_horizon():
    bare = np.full((180, 128, 3), (225, 160, 90), np.uint8)
    bare[140:] = 70, 90, 110
    grain = cv2.resize(np.random.default_rng(0).normal(0, 32, (45, 32)), (128, 180))
    printed = (bare + grain[..., None]).clip(0, 255).astype(np.uint8)
    recogniser, outline = Recogniser([Example(("town",), printed)]), Outline.of_picture(bare)
    assert [recogniser.read(one, outline).sure for one in (printed, bare)] == [True, False]


@pytest.mark.parametrize("seed", range(3))
def test_the_wood_between_cards_is_no_card_of_a_spread(seed):
    table, rng = DrawnTable(Conditions("pale wood", blur=0.8), seed), Random(seed)
    for place, label in enumerate(DESIGN.labels[:14]):
        centre = 0.17 + 0.11 * (place % 7), 0.3 + 0.3 * (place // 7)
        table.put(DESIGN.draw(label, rng), centre, 0.058, rng.gauss(0, 2))
    assert len(Spread(table.frame()).cards) == 14


def test_a_faint_card_amid_others_on_a_white_table_is_no_gap():
    table, brush = DrawnTable(Conditions("white")), Brush(OBLONG_MM, 150, WHITE)
    brush.disc((0, 0), 20, (235, 225, 235))
    row = [table.put(brush.picture(), (x, 0.5), 0.08) for x in (0.42, 0.5, 0.58)]
    found = [Outline(np.float32(table.corners(piece)) * np.float32(table.size)) for piece in row]
    assert without_gaps(table.frame(), found) == found


def test_a_taught_card_is_read_though_it_is_far_nearer_than_the_rest():
    labels = ("kh", "qs", "jd", "9c", "4h")
    faces = {label: playing_cards.face(label, 300) for label in labels}
    reader = SymbolReader(Deck("face", tuple(Example((k,), face) for k, face in faces.items())))
    table = DrawnTable()
    table.put(faces["kh"], (0.8, 0.5), 0.19, 4)
    for place, label in enumerate(labels[1:]):
        table.put(faces[label], (0.1 + 0.14 * place, 0.5), 0.065, -6)
    assert {card.shows[0] for card in reader.find(table.frame()) if card.sure} == set(labels)


def test_look_alikes_that_were_taught_lying_different_ways_are_told_apart_by_a_steep_camera():
    def shot(*angles):
        table = DrawnTable(Conditions(tilt=55))
        arts = {label: playing_cards.face(label, 200) for label in ("8c", "8s")}
        pieces = map(table.put, arts.values(), [(0.38, 0.6), (0.62, 0.6)], [0.14] * 2, angles)
        cards = list(zip(arts, map(table.locate, pieces), strict=True))
        return Shot("", table.frame(), cards, 0.04)

    later = shot(90, 0)
    tally = later.score(SymbolReader(taught_from([shot(0, 90)])).find(later.picture))
    assert (tally.sure_and_right, tally.sure_but_wrong) == (2, 0)
