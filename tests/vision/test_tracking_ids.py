"""Which cards get a new id, and which keep theirs, through drawn tables and the real readers."""

from dataclasses import replace

import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, Hand, gestures
from companion.demo.brush import Brush
from companion.demo.pieces import SKIN_TONES
from companion.games.ballads import art as ballads
from companion.games.rookie import art as rookie
from companion.games.rubiks_battle import art
from tests.support.watched import Watched
from vision import Card, load_deck
from vision.reader import reader_for
from vision.tracking.patches import Place

A, B, C, D = (art.face(pattern, 160) for pattern in art.PATTERNS[:4])
RED, BLUE = (rookie.face((label,), 160) for label in ("red", "blue"))
BACK = rookie.back(160)
LEFT, RIGHT, BESIDE_LEFT = (0.3, 0.5), (0.7, 0.5), (0.32, 0.53)
WIDTH = 0.14

both_readers = pytest.mark.parametrize(
    ("deck", "one", "other"), [("rubiks-battle", A, B), ("rookie", RED, BLUE)], ids=["grid", "face"]
)


def with_cards(*cards, **options):
    """A table that was seen bare, and then with these (art, place) cards."""
    watched = Watched(**options)
    watched.settle()
    pieces = [watched.table.put(face, place, WIDTH, 5) for face, place in cards]
    watched.settle()
    return watched, pieces, [watched.at(piece).id for piece in pieces]


@pytest.mark.parametrize("rate", [5, 30])
def test_a_laid_card_settles_once_and_never_in_flight(rate):
    watched, _, _ = with_cards(rate=rate)
    scenes = watched.do(gestures.lay, A, LEFT, WIDTH, 10)
    assert watched.ids_ever == {watched.top.id}
    assert sorted(watched.top.card.shows) == sorted(art.PATTERNS[0])
    for card in (card for scene in scenes for card in scene.cards if card.settled):
        assert card.card.centre == pytest.approx(LEFT, abs=0.01)
    assert any(scene.is_busy_at(LEFT) for scene in scenes)
    assert watched.scene.still


@both_readers
def test_a_card_settles_in_two_frames_while_another_hand_moves(deck, one, other):
    watched, _, _ = with_cards(deck=deck)
    waving = gestures.hover(watched.table, (0.8, 0.5), 0, speed=0.5)
    watched.play(next(waving) for _ in range(5))
    watched.table.put(one, LEFT, WIDTH)
    first, second = watched.play(next(waving) for _ in range(2))
    assert watched.top.since == first.at
    assert not second.still
    assert not second.is_busy_at(LEFT)


@both_readers
def test_a_half_covered_card_waits_for_the_hand_to_go(deck, one, other):
    watched, _, _ = with_cards(deck=deck)
    watched.table.put(one, LEFT, WIDTH)
    watched.table.hands.append(Hand(LEFT, tone=1))
    watched.settle(12)
    assert not watched.ids_ever
    assert watched.scene.is_busy_at(LEFT)
    watched.table.hands.clear()
    watched.settle()
    assert watched.ids_ever == {watched.top.id}


@both_readers
def test_a_card_on_another_is_new_and_the_old_one_returns(deck, one, other):
    watched, (under,), (old,) = with_cards((one, LEFT), deck=deck)
    watched.do(gestures.lay, other, BESIDE_LEFT, WIDTH, -8)
    assert watched.ids == {watched.top.id} != {old}
    assert watched.top.covers == old
    watched.do(gestures.sweep, watched.table.pieces[-1:])
    assert watched.ids == {old} == {watched.at(under).id}


def test_a_twin_of_the_card_two_down_is_new_though_the_pile_has_the_same_outline():
    watched = Watched("rookie")
    for label, angle in (("blue", -2), ("x", 4), ("yellow", 4), ("red", 3), ("yellow", 0)):
        old = watched.ids_ever
        watched.do(gestures.lay, rookie.face((label,), 160), (0.5, 0.5), 0.085, angle)
        assert watched.top.id not in old


@pytest.mark.parametrize("surface", ["felt", "white"])
@both_readers
def test_a_twin_on_top_is_new_but_the_same_shift_as_a_nudge_is_not(deck, one, other, surface):
    cards = (one, LEFT), (other, RIGHT)
    watched, (_, right), (old, nudged) = with_cards(
        *cards, deck=deck, conditions=Conditions(surface)
    )
    watched.do(gestures.lay, one, BESIDE_LEFT, WIDTH, 5)
    twin = watched.top
    watched.do(gestures.slide, right, (0.72, 0.53))
    assert twin.covers == old != twin.id
    assert watched.ids == {twin.id, nudged} == {twin.id, watched.at(right).id}


def recoloured(cells):
    """A as it looks with another card's cells lined up over these."""
    other = {"red": "blue", "green": "white", "blue": "red", "yellow": "blue"}
    return art.face([other[c] if n in cells else c for n, c in enumerate(art.PATTERNS[0])], 160)


@pytest.mark.parametrize("skew", [0, 0.008])
@pytest.mark.parametrize("cells", [(8,), (7, 8), (6, 7, 8)])
def test_a_card_with_anothers_cells_over_its_edge_is_no_new_card(cells, skew):
    watched, _, (old,) = with_cards((A, LEFT))
    shows = watched.top.card.shows
    watched.table.put(recoloured(cells), (LEFT[0] + skew, LEFT[1]), WIDTH, 5)
    watched.settle(25)
    assert watched.ids_ever == {old}
    assert [card.card.shows for card in watched.scene.cards] == [shows]


@pytest.mark.parametrize(("cells", "place"), [((8,), BESIDE_LEFT), ((5, 6, 7, 8), LEFT)])
def test_a_similar_card_is_new_if_it_lies_askew_or_differs_by_more_than_a_row(cells, place):
    watched, _, (old,) = with_cards((A, LEFT))
    watched.do(gestures.lay, recoloured(cells), place, WIDTH, 5)
    assert watched.top.id != old


def test_twins_laid_on_every_card_in_one_instant_are_no_bump():
    watched, _, old = with_cards((A, LEFT), (B, RIGHT))
    for face, (x, y) in ((A, LEFT), (B, RIGHT)):
        watched.table.put(face, (x + 0.012, y + 0.02), WIDTH, 5)
    scenes = watched.settle()
    assert [card.covers for card in sorted(watched.scene.cards, key=lambda c: c.card.centre)] == old
    assert all(scene.shift == (0, 0) and not scene.bumped for scene in scenes)


def test_a_twin_squarely_on_top_is_known_by_its_turned_pattern():
    watched, _, (old,) = with_cards((A, LEFT))
    watched.do(gestures.lay, A, LEFT, WIDTH, 95)
    assert watched.top.covers == old != watched.top.id


def test_a_turned_twin_that_appears_squarely_on_top_in_one_instant_covers_the_first():
    watched, _, (old,) = with_cards((A, LEFT))
    watched.table.put(A, LEFT, WIDTH, 95)
    watched.settle()
    assert watched.top.covers == old != watched.top.id


@pytest.mark.parametrize(("offset", "covering"), [(0, False), (0.02, True)])
def test_swapped_patterns_lie_on_the_old_cards_only_if_those_still_show(offset, covering):
    watched, _, old = with_cards((A, LEFT), (B, RIGHT))
    for face, (x, y) in ((B, LEFT), (A, RIGHT)):
        watched.table.put(face, (x + offset, y + offset), WIDTH, 5)
    watched.settle()
    assert {card.covers for card in watched.scene.cards} == (set(old) if covering else {None})


@pytest.mark.parametrize("share", [0.9, 1.1])
def test_a_card_under_a_palm_with_no_arm_in_view_is_only_hidden(share):
    watched, (piece,), (old,) = with_cards((A, LEFT))
    palm = watched.table.put(np.full_like(A, (120, 150, 205)), LEFT, WIDTH * share, 5)
    watched.settle(25)
    assert [(card.id, card.hidden) for card in watched.scene.cards] == [(old, True)]
    watched.table.pieces.remove(palm)
    watched.settle()
    assert watched.at(piece).id == old


def test_cards_keep_their_ids_while_a_hand_is_over_the_lens():
    watched, _, old = with_cards((A, LEFT), (B, RIGHT), conditions=Conditions("dark wood"))
    skin = np.full_like(watched.table.frame(), (120, 150, 205))
    for _ in range(10):
        watched.scenes.append(watched.tracker.update(skin, len(watched.scenes) / watched.rate))
    assert not watched.scene.still
    watched.settle()
    assert watched.ids == set(old)


def test_cards_found_at_the_start_can_be_nudged_covered_and_taken():
    watched = Watched(conditions=Conditions("pale wood"))
    left, right = watched.table.put(A, LEFT, WIDTH), watched.table.put(B, RIGHT, WIDTH)
    watched.settle(1)
    old = watched.at(left).id, watched.at(right).id
    watched.do(gestures.nudge, right)
    watched.do(gestures.lay, A, BESIDE_LEFT, WIDTH)
    assert (watched.top.covers, watched.at(right).id) == old
    watched.do(gestures.sweep, watched.table.pieces)
    assert not watched.scene.cards


def test_every_turning_over_gives_a_new_id():
    watched, (piece,), ids = with_cards((BACK, LEFT), deck="rookie")
    for side, label in ((RED, "red"), (BACK, "back"), (RED, "red")):
        watched.do(gestures.turn_over, piece, side)
        assert watched.top.card.shows == (label,)
        assert watched.ids == {watched.top.id}
        ids.append(watched.top.id)
    assert len(set(ids)) == 4


@pytest.mark.parametrize(
    ("label", "dim", "place"),
    [
        ("red", Conditions("white", brightness=0.3, noise=4), LEFT),
        ("yellow", Conditions("patterned", warmth=-0.7, brightness=0.2, noise=4), (0.5, 0.5)),
        ("pink", Conditions("patterned", warmth=-0.7, brightness=0.3, noise=4), (0.7, 0.6)),
    ],
    ids=["a bare table is no sleeve", "a cloth is not yellow", "nor pink"],
)
def test_a_twin_laid_where_a_piles_last_card_lay_is_new_in_a_dim_room(label, dim, place):
    watched, (piece,), _ = with_cards((BACK, place), deck="rookie", conditions=dim, seed=32)
    face = rookie.face((label,), 160)
    watched.do(gestures.turn_over, piece, face)
    old = watched.top.id
    watched.do(gestures.sweep, [piece])
    assert not watched.scene.cards
    watched.do(gestures.lay, face, place, WIDTH, 5)
    assert watched.top.id != old


@pytest.mark.parametrize("side", [60, 120])
def test_a_card_waits_for_a_hand_that_is_lost_against_dim_wood(side):
    gloom = Conditions("pale wood", brightness=0.2, noise=5)
    watched, _, _ = with_cards(deck="rookie", conditions=gloom, rate=30)
    watched.do(gestures.lay, RED, (0.5, 0.5), WIDTH, side=side)
    assert watched.ids_ever == {watched.top.id}


@pytest.mark.parametrize("side", [60, 120])
def test_a_card_stays_under_a_hand_whose_sleeve_alone_shows_against_dim_wood(side):
    watched = Watched("rookie", Conditions("pale wood", brightness=0.25, noise=5), rate=20)
    watched.table.hand_width = 0.09
    watched.settle()
    watched.table.put(RED, (0.5, 0.5), 0.08)
    watched.settle()
    watched.do(gestures.hover, (0.5, 0.5), 10, side=side)
    watched.settle()
    assert watched.ids_ever == {watched.top.id}


def test_a_face_turned_down_and_up_again_is_new_though_its_back_was_misread():
    watched, (piece,), (old,) = with_cards((RED, LEFT), deck="rookie")
    for side in (BLUE, BACK, RED):
        watched.do(gestures.turn_over, piece, side)
    assert watched.top.id != old


def test_a_face_that_went_unseen_does_not_come_back_when_its_pile_is_uncovered():
    """Another face took its place during a stall, and so seemed to have been laid on it."""
    watched, (_, piece), _ = with_cards((BACK, LEFT), (RED, LEFT), deck="rookie")
    old = watched.top.id
    watched.do(gestures.turn_over, piece, BLUE, angle=4)
    assert watched.top.covers == old
    for side in (BACK, BLUE):
        watched.do(gestures.turn_over, piece, side)
    later = watched.do(gestures.slide, piece, RIGHT)
    assert old not in {card.id for scene in later for card in scene.cards}


def test_the_next_back_of_a_tidy_pile_is_new_but_a_passing_arm_changes_nothing():
    watched, (left, right), (old, passed) = with_cards((BACK, LEFT), (BACK, RIGHT), deck="rookie")
    watched.do(gestures.hover, RIGHT, 2)
    watched.table.pieces.insert(0, replace(left, centre=(LEFT[0] + 1 / 640, LEFT[1])))
    watched.do(gestures.sweep, [left])
    assert watched.at(watched.table.pieces[0]).id != old
    assert watched.at(right).id == passed


@pytest.mark.parametrize(("across", "angle"), [(0.02, 0), (0, 25), (-0.012, -20)])
def test_the_next_back_of_an_untidy_pile_is_new_but_a_pushed_one_is_not(across, angle):
    watched = Watched("rookie")
    under = watched.table.put(BACK, (LEFT[0] + across, LEFT[1]), WIDTH, 5 + angle)
    top = watched.table.put(BACK, LEFT, WIDTH, 5)
    watched.settle()
    old = watched.at(top).id
    watched.do(gestures.sweep, [top])
    assert (new := watched.at(under).id) != old
    watched.do(gestures.slide, under, (under.centre[0], LEFT[1] + 0.04))
    assert watched.at(under).id == new


@pytest.mark.parametrize(("shift", "slipped"), [(0, False), (0.5, True), (1, True)])
def test_a_faintly_printed_back_is_seen_to_slip_in_a_noisy_picture(shift, slipped):
    back = Brush(rookie.SIZE_MM, 160, (20, 110, 90))
    back.text((0, 0), "ROOKIE", 12, (50, 140, 150))
    table = DrawnTable(Conditions(noise=4), size=(640, 360))
    piece = table.put(back.picture(), LEFT, WIDTH)
    before, outline = table.frame(), np.float32(np.multiply(table.corners(piece), table.size))
    table.move(piece, (LEFT[0] + shift * 2 / 640, LEFT[1]))
    assert (Place(outline, before, table.frame(), None, 10).slip() > 0.5) == slipped


@both_readers
def test_a_card_under_a_hand_is_hidden_however_long(deck, one, other):
    watched, _, (old,) = with_cards((one, LEFT), deck=deck, rate=1)
    watched.table.hands.append(Hand((0.3, 0.12), tone=2))
    for scene in watched.settle(15):
        assert [(card.id, card.hidden) for card in scene.cards if card.settled] == [(old, True)]
        assert scene.is_busy_at(LEFT)
    watched.table.hands.clear()
    watched.settle()
    assert (watched.top.id, watched.top.hidden) == (old, False)
    assert watched.top.disturbed > watched.top.since


@pytest.mark.parametrize("rate", [5, 20])
@both_readers
def test_a_card_handed_over_keeps_its_id(deck, one, other, rate):
    watched, (moved, _), (old, under) = with_cards(
        (one, LEFT), (other, RIGHT), deck=deck, rate=rate
    )
    watched.do(gestures.slide, moved, (0.71, 0.53), 40)
    assert (watched.top.id, watched.top.covers) == (old, under)
    assert watched.ids_ever == {old, under}


def test_a_card_slid_off_its_twin_keeps_its_id_and_so_does_the_twin():
    watched, (under,), (old,) = with_cards((RED, LEFT), deck="rookie")
    watched.do(gestures.lay, RED, BESIDE_LEFT, WIDTH, -5)
    slid = watched.top.id
    watched.do(gestures.slide, watched.table.pieces[-1], (0.12, 0.3), 10)
    assert (watched.at(under).id, watched.top.id) == (old, slid)


def test_a_twin_laid_while_an_arm_hides_the_first_is_new():
    watched, (first,), (old,) = with_cards((A, (0.5, 0.75)))
    watched.do(gestures.lay, A, (0.5, 0.25), WIDTH, side=0)
    assert watched.at(first).id == old != watched.top.id


@both_readers
def test_a_card_swept_away_and_laid_again_is_new(deck, one, other):
    watched, pieces, old = with_cards((one, LEFT), (other, RIGHT), deck=deck)
    watched.do(gestures.sweep, pieces)
    assert not watched.scene.cards
    watched.do(gestures.lay, one, LEFT, WIDTH, 5)
    assert watched.top.id not in old


def test_a_stream_that_cuts_between_stills_gives_new_cards_and_no_bump():
    watched, _, _ = with_cards()
    seen = set()
    for deal in ((A, B), (C, D), (D, C), (A, B), (), (A, B), (B, C), ()):
        watched.table.clear()
        for face, place in zip(deal, (LEFT, RIGHT), strict=False):
            watched.table.put(face, place, WIDTH)
        watched.settle()
        assert len(watched.ids - seen) == len(watched.scene.cards) == len(deal)
        assert watched.scene.still
        seen |= watched.ids
    assert not any(scene.bumped or scene.shift != (0, 0) for scene in watched.scenes)


def test_a_hand_with_no_arm_hides_a_card_and_a_back_that_is_not_known_ends_it():
    watched, (piece,), (old,) = with_cards((A, LEFT))
    watched.table.put(np.full((50, 40, 3), (140, 175, 225), np.uint8), (0.31, 0.55), 0.24, 20)
    watched.settle(15)
    assert [(card.id, card.hidden) for card in watched.scene.cards] == [(old, True)]
    watched.table.pieces.pop()
    watched.settle()
    assert watched.top.id == old
    watched.table.turn_over(piece, art.back(160))
    assert not [card for card in watched.settle()[-1].cards if not card.card.face_down]
    watched.table.turn_over(piece)
    watched.settle()
    assert watched.top.id != old


def test_a_card_that_moves_in_a_cut_keeps_its_id():
    watched, (piece, _), old = with_cards((A, LEFT), (B, RIGHT))
    watched.table.move(piece, (0.5, 0.25), 30)
    watched.settle()
    assert watched.ids_ever == watched.ids == set(old)
    assert watched.top.id == old[0]


def test_a_twin_that_comes_in_a_cut_with_fresh_cards_is_fresh_too():
    watched, pieces, old = with_cards((A, LEFT))
    watched.table.remove(*pieces)
    watched.table.put(A, RIGHT, WIDTH, 40)
    watched.table.put(B, (0.5, 0.3), WIDTH)
    watched.settle()
    assert len(watched.ids) == 2
    assert watched.ids.isdisjoint(old)


def test_only_the_turned_tile_of_a_full_board_is_new():
    watched = Watched("ballads")
    places = [(0.5 + 0.098 * (x - 2), 0.5 + 0.174 * (y - 2)) for x in range(5) for y in range(5)]
    tiles = [watched.table.put(ballads.tile_back(100), place, 0.088) for place in places]
    watched.settle()
    before = [watched.at(tile).id for tile in tiles]
    watched.do(gestures.turn_over, tiles[11], ballads.tile("red", 100), side=0)
    assert [i for i, tile in enumerate(tiles) if watched.at(tile).id != before[i]] == [11]
    assert watched.at(tiles[11]).card.shows == ("tile-red",)


class Wavering:
    """The real reader, but for a time doubtful of one cell, and wrong about it."""

    def __init__(self, deck="rubiks-battle"):
        self.reader, self.doubtful = reader_for(load_deck(deck)), True

    def find(self, picture, region=None):
        cards = self.reader.find(picture, region)
        wrong = [replace(card, shows=("pink", *card.shows[1:]), sure=False) for card in cards]
        return wrong if self.doubtful else cards


@pytest.mark.parametrize("buried", [False, True])
def test_a_doubtful_card_does_not_borrow_the_reading_of_one_that_it_covers(buried):
    reader = Wavering("rookie")
    reader.doubtful = False
    green = rookie.face(("green",), 160)
    watched, _, _ = with_cards((green, LEFT), reader=reader, conditions=Conditions(brightness=0.5))
    if buried:
        watched.do(gestures.lay, RED, LEFT, WIDTH, 5)
    old, reader.doubtful = watched.ids_ever, True
    watched.do(gestures.lay, BLUE, LEFT, WIDTH, 5)
    watched.settle()
    assert not watched.top.card.sure
    reader.doubtful = False
    watched.settle(5)
    assert watched.top.card.shows == ("blue",)
    assert watched.top.id not in old


def test_a_wavering_reading_keeps_its_id_and_its_best_reading():
    watched = Watched(reader=(reader := Wavering()))
    watched.settle()
    piece = watched.table.put(A, LEFT, WIDTH)
    watched.settle(3)
    assert not watched.top.card.sure
    reader.doubtful = False
    watched.settle(5)
    assert watched.top.card.sure
    reader.doubtful = True
    watched.do(gestures.nudge, piece)
    assert (watched.top.card.sure, watched.top.card.shows) == (True, art.PATTERNS[0])
    assert len(watched.ids_ever) == 1


class Scripted:
    """A reader with no finder, which reports the pieces as `as_read` has them."""

    def __init__(self):
        self.table, self.as_read = None, {}

    def find(self, picture, region=None):
        return [
            Card(centre=self.table.locate(piece), corners=self.table.corners(piece), **reading)
            for piece, reading in self.as_read.items()
        ]


def scripted():
    watched = Watched(reader=(reader := Scripted()))
    reader.table = watched.table
    watched.settle()
    return watched, reader.as_read


def test_a_doubtful_card_at_the_edge_is_not_settled_by_a_repeated_frame():
    watched, as_read = scripted()
    watched.settle()
    coming_in = watched.table.put(RED, (0.5, 0.95), WIDTH)
    as_read[coming_in] = {"shows": ("red",), "sure": False, "covered": True}
    watched.settle(3)
    assert [card.settled for card in watched.scene.cards] == [False]
    watched.settle(5)
    assert [card.settled for card in watched.scene.cards] == [True]


@pytest.mark.parametrize("carried", [False, True])
def test_a_doubtful_flower_does_not_borrow_the_reading_of_a_card_that_has_gone(carried):
    watched, as_read = scripted()
    bare = Brush(rookie.SIZE_MM, 160, (48, 98, 72))
    bare.disc((0, 0), 14, (220, 40, 40))
    flower = watched.table.put(bare.picture(), LEFT, WIDTH)
    card = watched.table.put(RED, (0.4, 0.5) if carried else LEFT, WIDTH)
    cover = watched.table.put(BLUE, LEFT, WIDTH) if carried else card
    as_read |= {cover: {"shows": ("blue",), "sure": True}, card: {"shows": ("red",), "sure": True}}
    watched.settle(10)
    as_read.clear()
    watched.table.pieces[:] = [flower]
    as_read[flower] = {"shows": ("red",), "sure": False}
    watched.settle(15)
    assert [one.card.sure for one in watched.scene.cards] == [False]


def test_a_card_that_was_missed_on_one_much_like_it_is_soon_sought_again():
    watched, as_read = scripted()
    under = watched.table.put(RED, LEFT, WIDTH)
    as_read[under] = {"shows": ("red",), "sure": True}
    watched.settle(70)
    (old,) = watched.ids
    del as_read[under]
    over = watched.table.put(RED, (LEFT[0] + 0.25 * WIDTH, LEFT[1]), WIDTH)
    watched.settle(2)
    as_read[over] = {"shows": ("red",), "sure": True}
    watched.settle(5)
    assert watched.top.id != old


def test_a_card_tucked_under_another_is_covered_until_that_one_goes():
    watched, as_read = scripted()
    over = watched.table.put(RED, LEFT, WIDTH)
    as_read[over] = {"shows": ("red",), "sure": True}
    watched.settle()
    under = watched.table.put(BLUE, (LEFT[0] + WIDTH / 2, LEFT[1]), WIDTH)
    watched.table.move(over, LEFT)
    as_read[under] = {"shows": ("red",), "sure": False, "covered": True}
    watched.settle(3)
    assert [(c.card.covered, c.settled, c.hidden) for c in watched.scene.cards] == [
        (False, True, False),
        (True, True, False),
    ]
    old = watched.at(under).id
    watched.table.remove(over)
    del as_read[over]
    as_read[under] = {"shows": ("blue",), "sure": True}
    watched.settle(3)
    (card,) = watched.scene.cards
    assert (card.id, card.card.shows, card.card.covered) == (old, ("blue",), False)


@pytest.mark.parametrize("shift", [0.3, 0.8])
def test_a_known_card_that_is_then_partly_covered_is_not_laid_again(shift):
    watched, as_read = scripted()
    under = watched.table.put(BLUE, LEFT, WIDTH)
    as_read[under] = {"shows": ("blue",), "sure": True}
    watched.settle()
    (old,) = watched.ids
    over = watched.table.put(RED, (LEFT[0] + shift * WIDTH, LEFT[1]), WIDTH)
    as_read[under] = {"shows": ("x",), "sure": False, "covered": True}
    as_read[over] = {"shows": ("red",), "sure": True}
    watched.settle(15)
    assert watched.ids_ever == {old, watched.top.id}
    assert all(card.card.sure for card in watched.scene.cards)


def test_a_card_that_is_mostly_in_view_is_kept_though_the_reader_no_longer_finds_it():
    watched, as_read = scripted()
    under = watched.table.put(BLUE, LEFT, WIDTH)
    as_read[under] = {"shows": ("blue",), "sure": True}
    watched.settle()
    (old,) = watched.ids
    over = watched.table.put(RED, (LEFT[0] + 0.8 * WIDTH, LEFT[1]), WIDTH)
    del as_read[under]
    as_read[over] = {"shows": ("red",), "sure": True}
    watched.settle(15)
    assert {card.id for card in watched.scene.cards if not card.hidden} == {old, watched.top.id}
    watched.table.clear()
    as_read.clear()
    watched.settle(3)
    assert not watched.scene.cards


@pytest.mark.parametrize("tone", range(len(SKIN_TONES)))
def test_a_hand_is_never_a_red_card(tone):
    watched, _, _ = with_cards(deck="rookie", conditions=Conditions("white", warmth=0.9), rate=5)
    watched.table.hands.append(Hand((0.5, 0.2), 60 * tone, tone))
    watched.settle(10)
    assert not watched.ids_ever
    assert not watched.scene.still


@pytest.mark.parametrize("together", [True, False])
def test_what_stops_just_as_a_sleeve_does_may_be_under_its_unseen_hand(together):
    watched, _ = scripted()
    watched.table.hands.append(hand := Hand((0.75, 0.6)))
    watched.settle(0 if together else 5)
    watched.table.put(RED, LEFT, WIDTH)
    watched.settle(8)
    assert watched.scene.is_busy_at(LEFT) == together
    watched.table.hands.remove(hand)
    watched.settle(5)
    assert watched.scene.still
