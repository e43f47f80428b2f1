"""The built-in pack: untaught on drawn and real cards, and with taught examples added."""

import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vision
from companion.demo import Conditions, DrawnTable, playing_cards
from companion.testing import film
from companion.testing.designs import DESIGNS
from companion.testing.packs import ENGLISH_PACKS, FRENCH, JUMBO, PLAIN, held
from companion.testing.shots import real_sets, taught_from
from companion.testing.symbol_scenes import laid_out, piled
from companion.testing.tally import Tally
from companion.testing.wear import out_of_focus
from tests.support.shared import SHARED, needs_shared
from vision import Deck, load_deck, read_cards, save_deck, teaching
from vision.card import BACK
from vision.deck import Example
from vision.finding import Found, Outline
from vision.playing_cards import encoding
from vision.playing_cards.evidence import Evidence
from vision.playing_cards.pack import DECK, LABELS, RANKS, SUITS
from vision.reader import face_up, reader_for
from vision.symbols.pack_recogniser import PackRecogniser

DIM = Conditions("dark wood", warmth=0.8, brightness=0.45, shadows=1, noise=3, jpeg=75)


@cache
def untaught():
    return PackRecogniser(())


def lying(art, angle=20, width=0.3, conditions=DIM):
    """A picture of one card, and its true outline."""
    table = DrawnTable(conditions, size=(320, 240))
    piece = table.put(art, (0.5, 0.5), width, angle)
    return table.frame(), Outline(np.float32(table.corners(piece)) * np.float32(table.size))


def reading(recogniser, art, **how):
    card = recogniser.read(*lying(art, **how))
    return card and (card.shows[0], card.sure)


def art_of(label, pack=PLAIN):
    return pack.draw(label, Random())


def looks(*said, rank=6, suit=5):
    """Evidence from a face and two corners: each a label, or None for a look that saw nothing."""
    answers = np.zeros((3, encoding.SUIT.stop), np.float32)
    for row, label in zip(answers, said, strict=True):
        row[encoding.SUITED if label else encoding.OTHER] = 6
        if label:
            row[encoding.RANK][RANKS.index(label[:-1])] = rank
            row[encoding.SUIT][SUITS.index(label[-1])] = suit
    return Evidence(answers)


def test_the_deck_knows_53_labels_and_has_no_examples():
    deck = load_deck(DECK)
    assert teaching.labels(deck) == list(LABELS)
    assert len(set(LABELS)) == teaching.size(deck) == 53
    assert {"10h", "as", "kd", "joker"} < set(LABELS)
    assert not teaching.warnings(deck)


@pytest.mark.parametrize("pack", [PLAIN, JUMBO], ids=["plain", "jumbo"])
def test_every_card_of_a_pack_is_read_in_dim_light(pack):
    read = [
        reading(untaught(), art_of(label, pack), angle=47 * n) for n, label in enumerate(LABELS)
    ]
    assert read == [(label, True) for label in LABELS]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(LABELS),
    st.integers(0, 3),
    st.lists(st.floats(-0.03, 0.03), min_size=8, max_size=8),
)
def test_an_outline_may_start_at_any_corner_and_be_a_little_off(label, first, slips):
    picture, outline = lying(art_of(label))
    corners = np.roll(outline.corners, first, axis=0) + np.reshape(slips, (4, 2)) * outline.width
    assert untaught().read(picture, Outline(np.float32(corners))).shows == (label,)


def test_a_card_that_a_leaning_camera_makes_wider_than_long_is_read():
    picture, outline = lying(art_of("qd"), angle=0, width=0.4, conditions=Conditions(tilt=50))
    assert outline.size[0] > outline.size[1]
    card = untaught().read(picture, outline)
    assert (card.shows, card.sure) == (("qd",), True)


@pytest.mark.parametrize(
    ("label", "score", "read"), [("joker", 0.99, True), ("joker", 0.8, False), ("7s", 0.8, True)]
)
def test_a_faint_outline_needs_an_index_to_vouch_for_it(label, score, read):
    picture, outline = lying(art_of(label))
    found = Found([replace(outline, score=score)], np.zeros((1, 1)), (0, 0, 320, 240))
    reader = reader_for(load_deck(DECK))
    with (
        patch.object(reader.finder, "find", return_value=found),
        patch.object(reader.finder, "second_looks", return_value=[]),
    ):
        assert [card.shows for card in reader.find(picture)] == [(label,)] * read


def test_the_top_cards_of_untidy_piles_are_read():
    shot = piled(JUMBO, Conditions("dark wood", warmth=0.5, brightness=0.7), seed=1)
    tally = shot.score(read_cards(shot.picture, load_deck(DECK)))
    assert (tally.right, tally.sure_but_wrong) == (15, 0)
    assert tally.sure_and_right >= 14


@pytest.mark.parametrize("label", ["kc", "8h"])
def test_fingers_may_hide_one_index(label):
    shot = held(PLAIN, label, DIM, seed=1)
    assert shot.score(read_cards(shot.picture, load_deck(DECK))) == Tally(1, 1, 1, 0)


@pytest.mark.parametrize(("pack", "frame"), [(PLAIN, (40, 72)), (JUMBO, (30, 54))])
def test_an_outline_on_the_printed_frame_is_widened_to_the_card(pack, frame, monkeypatch):
    picture, outline = lying(art_of("js", pack), angle=0, conditions=Conditions("white"))
    share = np.float32(frame) / np.float32(playing_cards.SIZE_MM)
    inner = Outline(outline.centre + (outline.corners - outline.centre) * share)
    reader = reader_for(load_deck(DECK))
    found = vision.finding.Found([inner], np.zeros((1, 1), np.float32), (0, 0, 320, 240))
    monkeypatch.setattr(reader.finder, "find", lambda *_: found)
    monkeypatch.setattr(reader.finder, "second_looks", lambda *_: ())
    assert [(card.shows, card.sure) for card in reader.find(picture)] == [(("js",), True)]


def test_a_court_card_with_both_indices_hidden_is_not_sure():
    art = art_of("kh").copy()
    art[:50, :26] = art[-50:, -26:] = 255
    assert reading(untaught(), art) in {None, ("jh", False), ("qh", False), ("kh", False)}


def test_an_untaught_back_is_an_unsure_back():
    assert reading(untaught(), art_of(BACK)) == (BACK, False)


@pytest.mark.parametrize("name", DESIGNS)
def test_cards_of_other_games_are_never_sure(name):
    design, rng = DESIGNS[name], Random(0)
    for label in design.labels[:5]:
        card = untaught().read(*lying(design.draw(label, rng)))
        assert card is None or not card.sure


def test_one_clear_corner_is_enough_and_none_is_not():
    assert looks("7h", "7h", None).sure
    assert not looks("7h", None, None).sure
    assert not looks(None, "7h", "7h").sure


@pytest.mark.parametrize("other", ["9h", "7d"])
def test_one_look_that_plainly_disagrees_leaves_doubt(other):
    for said in (other, "7h", "7h"), ("7h", "7h", other):
        assert looks(*said).labels[0] == "7h"
        assert not looks(*said).sure


@pytest.mark.parametrize("hunch", [{"rank": 3.5}, {"suit": 2.5}], ids=["rank", "suit"])
def test_three_hunches_that_agree_are_offered_but_not_sure(hunch):
    seen = looks("kc", "kc", "kc", **hunch)
    assert seen.labels == ["kc"]
    assert seen.strength > 0.98
    assert not seen.sure


def test_french_courts_are_taught_a_suit_at_a_time():
    hearts = laid_out(FRENCH, ["jh", "qh", "kh", BACK], Conditions(), seed=1)
    deck = Deck("face", taught_from([hearts]).examples, DECK)
    shot = laid_out(FRENCH, ["jh", "qh", "kh", BACK, "7h", "7d"], Conditions("dark wood"), seed=2)
    assert shot.score(reader_for(deck).find(shot.picture)) == Tally(6, 6, 6, 0)
    assert teaching.labels(deck) == [*LABELS, BACK]
    assert reading(PackRecogniser(deck.examples), art_of("jd", FRENCH)) != ("jh", True)


def test_an_example_overrides_the_networks_for_its_own_card_only():
    recogniser = PackRecogniser([Example(("wild",), art_of("2h"))])
    assert reading(recogniser, art_of("2h")) == ("wild", True)
    assert reading(recogniser, art_of("2d")) == ("2d", True)
    assert reading(recogniser, art_of("3h")) == ("3h", True)


def test_a_card_that_no_pack_has_can_be_added():
    art = DESIGNS["symbols"].draw(DESIGNS["symbols"].labels[0], Random(0))
    assert reading(PackRecogniser([Example(("extra",), art)]), art) == ("extra", True)


def test_a_built_in_deck_may_add_to_the_pack(tmp_path):
    shutil.copytree(Path(vision.__file__).parent, tmp_path / "vision")
    deck = Deck("face", (Example((BACK,), art_of(BACK)),), DECK)
    save_deck(deck, tmp_path / "vision/decks/club.json")
    program = "import vision.teaching as t, vision; print(len(t.labels(vision.load_deck('club'))))"
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert run.stdout == b"54\n"


@needs_shared
def test_real_english_packs_are_read_untaught():
    tally = Tally()
    for name in ENGLISH_PACKS:
        reader = reader_for(load_deck(DECK))
        for shot in real_sets("decks", name)[name]:
            shot.score(face_up(reader.find(shot.picture)), tally)
    assert tally.cards == 147
    assert tally.right >= 0.97 * tally.cards
    assert tally.sure_and_right >= 0.9 * tally.cards
    assert tally.sure_but_wrong <= 1


@needs_shared
def test_a_real_pack_that_is_a_little_out_of_focus_has_no_spade_for_a_club():
    tally = Tally()
    for shot in real_sets("decks", "green-felt")["green-felt"]:
        soft = out_of_focus(shot, 0.014).picture
        shot.score(face_up(reader_for(load_deck(DECK)).find(soft)), tally)
    assert tally.sure_and_right >= 0.9 * tally.cards
    assert tally.sure_but_wrong == 0


@needs_shared
@pytest.mark.parametrize(("photos", "name"), [("decks", "rummikub"), ("decks", "magic-dark")])
def test_real_cards_of_other_games_are_never_sure(photos, name):
    shot = real_sets(photos, name)[name][0]
    assert not any(card.sure for card in read_cards(shot.picture, load_deck(DECK)))


@needs_shared
def test_the_tracker_reads_both_sixes_on_real_film():
    (clip,) = (one for one in film.clips(SHARED / "film") if one["file"] == "two-sixes.mp4")
    scenes, _ = film.watched(SHARED / "film", clip, deck=load_deck(DECK))
    assert film.judged(clip, scenes) == film.Score(cards=2, right=2)


@pytest.mark.parametrize("seed", [0, 31, 43])
def test_the_top_card_is_read_where_the_finder_outlines_a_whole_untidy_pile(seed):
    rng = Random(seed)
    table = DrawnTable(Conditions.hard(rng) if seed % 2 else None, seed, size=(480, 360))
    labels = rng.sample(LABELS[:-1], 6)
    for label in labels:
        centre = 0.5 + rng.uniform(-0.03, 0.03), 0.5 + rng.uniform(-0.04, 0.04)
        table.put(playing_cards.face(label, 252), centre, 0.26, rng.uniform(-14, 14))
    cards = reader_for(load_deck(DECK)).find(table.frame())
    assert [card.shows[0] for card in cards if card.sure] == labels[-1:]


@needs_shared
def test_a_line_of_print_on_another_games_card_is_no_joker():
    for shot in real_sets("decks", "magic-dark")["magic-dark"][1:4]:
        assert not [card for card in reader_for(load_deck(DECK)).find(shot.picture) if card.sure]


@pytest.mark.parametrize("seed", [26, 121, 20], ids=["bare", "with a phone", "the whole picture"])
def test_a_checked_cloth_teaches_no_size_and_shows_no_piles(seed):
    table = DrawnTable(replace(Conditions.hard(Random(seed)), surface="checked"), seed)
    reader = reader_for(load_deck(DECK))
    assert not [card for card in reader.find(table.frame()) if card.sure or card.face_down]
    assert reader.finder.card_width is None
