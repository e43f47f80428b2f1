"""The tracker when the lamp changes or the camera is knocked, and in random play."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable, Hand, gestures
from companion.games.rookie import art as rookie
from companion.games.rubiks_battle import art
from companion.testing import film
from companion.testing.disturbances import flicker, head, leaning, wobble
from companion.testing.random_play import Soak
from tests.support.battle import GREEN, RED
from tests.support.shared import SHARED, needs_shared
from tests.support.watched import Watched
from vision import load_deck
from vision.reader import reader_for
from vision.tracking import Tracker


def two_cards(conditions=None, **options):
    watched = Watched(conditions=conditions, seed=2, **options)
    for pattern, place in zip(art.PATTERNS, ((0.3, 0.5), (0.6, 0.45)), strict=False):
        watched.table.put(art.face(pattern, 160), place, 0.15, 8)
    watched.settle()
    assert len(watched.ids) == 2
    return watched


@pytest.mark.parametrize(
    "light",
    [{"brightness": 0.5}, {"warmth": 0.9}, {"unevenness": 0.5, "shadows": 2}, {"glare": 0.4}],
    ids=lambda light: next(iter(light)),
)
def test_a_change_of_light_changes_no_id(light):
    watched = two_cards(Conditions("pale wood"))
    old = watched.ids
    watched.table.relight(replace(watched.table.conditions, **light))
    watched.settle(3)
    assert watched.ids_ever == {card.id for card in watched.scene.cards if not card.hidden} == old
    watched.table.remove(watched.table.pieces[0])
    watched.settle(3)
    assert len(watched.scene.cards) == 1


def rookie_cards(conditions, seed):
    watched = Watched("rookie", conditions, seed=seed)
    for label, place in (("red", (0.3, 0.5)), ("blue", (0.7, 0.5))):
        watched.table.put(rookie.face((label,), 160), place, 0.12)
    watched.settle(3)
    return watched


@pytest.mark.parametrize(("seed", "warmth"), [(0, 0.9), (5, 0.9), (10, -0.9)])
def test_a_lamp_of_another_colour_is_no_arm_on_a_strongly_coloured_cloth(seed, warmth):
    watched = rookie_cards(Conditions("patterned", warmth=warmth, brightness=0.8), seed)
    watched.table.relight(replace(watched.table.conditions, warmth=-warmth))
    watched.settle(3)
    assert watched.scene.still
    assert [card.hidden for card in watched.scene.cards] == [False, False]


def test_a_card_is_read_again_once_fingertips_have_rested_on_its_rim():
    watched = rookie_cards(Conditions("pale wood"), 0)
    watched.settle(60)
    old = watched.ids
    watched.table.hands.append(Hand((0.3, 0.58), 0, 4))
    watched.settle(20)
    assert {card.id for card in watched.scene.cards if not card.hidden} == old


@pytest.mark.parametrize(
    ("disturbance", "game", "seed"),
    [(leaning, "rubiks-battle", 9004), (head, "rubiks-battle", 9013), (head, "rookie", 9001)],
)
def test_cards_are_followed_under_a_moving_shadow(disturbance, game, seed):
    soak = Soak(game, seed, disturbance=disturbance)
    soak.play(4)
    assert soak.counts["laid"] >= 2
    assert not soak.faults


@pytest.mark.parametrize(
    ("disturbance", "seed", "moves"), [(flicker, 16021, 20), (wobble, 16015, 5)]
)
def test_nudged_and_stacked_cards_keep_their_ids_in_an_unsteady_picture(disturbance, seed, moves):
    soak = Soak("rookie", seed, disturbance=disturbance)
    soak.play(moves)
    assert soak.counts["laid"] >= 3
    assert not soak.faults


@pytest.mark.parametrize("disturbance", [leaning, head, flicker])
@pytest.mark.parametrize("surface", ["white", "checked"])
def test_moving_light_hides_no_card_and_leaves_the_table_still(disturbance, surface):
    watched = rookie_cards(Conditions(surface, noise=3), 1)
    clean = watched.table.frame
    watched.table.frame = lambda: disturbance(clean(), len(watched.scenes) / watched.rate)
    scenes = watched.settle(25)
    assert all(scene.still for scene in scenes)
    assert not any(card.hidden for scene in scenes for card in scene.cards)


@pytest.mark.parametrize("surface", ["pale wood", "patterned"])
def test_a_wobbling_camera_moves_no_card_while_a_hand_is_in_view(surface):
    watched = rookie_cards(Conditions(surface, clutter=2, noise=3), 1)
    old, clean = watched.ids, watched.table.frame
    watched.table.frame = lambda: wobble(clean(), len(watched.scenes) % 3 / 10)
    scenes = watched.do(gestures.hover, (0.5, 0.85), 8)
    assert all({c.id for c in scene.cards if not c.hidden} == old for scene in scenes)


def test_a_hunting_exposure_and_a_coarse_stream_hold_up_no_card():
    watched = two_cards(Conditions("pale wood", noise=6))
    old, clean, gains = watched.ids, watched.table.frame, itertools.cycle((1, 1.04, 0.95, 1.1, 0.9))

    def as_streamed():
        exposed = cv2.convertScaleAbs(clean(), alpha=next(gains))
        return cv2.imdecode(cv2.imencode(".jpg", exposed, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], 1)

    watched.table.frame = as_streamed
    watched.settle(6)
    watched.do(gestures.lay, art.face(art.PATTERNS[5], 160), (0.82, 0.7), 0.15)
    assert watched.ids_ever == watched.ids == old | {watched.top.id}
    assert not any(card.hidden for card in watched.scene.cards)


def test_cards_are_remembered_while_the_lamp_is_off():
    watched = two_cards()
    old = watched.ids
    watched.table.relight(Conditions(brightness=0.03))
    assert all(card.hidden for scene in watched.settle(30) for card in scene.cards)
    watched.table.relight(Conditions())
    watched.settle(3)
    assert watched.ids_ever == {card.id for card in watched.scene.cards if not card.hidden} == old


@pytest.mark.parametrize("surface", ["felt", "white", "dark wood", "checked"])
def test_a_small_bump_is_followed(surface):
    """Pitfall: the camera is bumped a little."""
    watched = two_cards(Conditions(surface, noise=3))
    old = [watched.at(piece).id for piece in watched.table.pieces]
    watched.table.bump(0.03, -0.04, turn=1)
    scenes = watched.settle(3)
    assert np.sum([scene.shift for scene in scenes], axis=0) == pytest.approx(
        (0.03, -0.04), abs=0.004
    )
    assert [watched.at(piece).id for piece in watched.table.pieces] == old
    assert watched.scene.still
    assert not any(scene.bumped for scene in scenes)


def test_a_knock_along_the_grain_of_the_wood_is_followed():
    watched = Watched("rookie")
    watched.table = DrawnTable(Conditions("pale wood", noise=2))
    for label, place in (("red", (0.3, 0.5)), ("blue", (0.7, 0.5))):
        watched.table.put(rookie.face((label,), 160), place, 0.08)
    watched.settle(3)
    watched.table.bump(0.015, 0.004, 0)
    assert watched.settle(1)[0].shift == pytest.approx((0.015, 0.004), abs=0.002)


def test_the_only_cards_on_a_plain_table_are_swept_up_with_no_bump():
    watched = Watched(rate=20)
    table = watched.table = DrawnTable(seed=2)
    watched.settle(10)
    laid = ((RED, (0.5, 0.75)), (GREEN, (0.5, 0.25)))
    hands = (gestures.lay(table, art.face(pattern, 240), place, 0.12) for pattern, place in laid)
    watched.play(gestures.together(*hands))
    watched.settle(5)
    assert len(watched.ids) == 2
    scenes = watched.do(gestures.sweep, list(table.pieces))
    assert not any(scene.bumped or any(scene.shift) for scene in scenes)


@pytest.mark.parametrize("turn", [0.3, 0.6, 0.9])
def test_a_checked_cloth_is_no_arm_after_a_slight_twist_of_the_camera(turn):
    watched = two_cards(Conditions("checked", noise=5))
    old = watched.ids
    watched.table.bump(0, 0.001, turn)
    watched.settle(3)
    assert watched.ids_ever == {card.id for card in watched.scene.cards if not card.hidden} == old
    assert watched.scene.still


@pytest.mark.parametrize("surface", ["white", "pale wood", "checked"])
@pytest.mark.parametrize("knock", [(0.15, 0.3, 0), (0.05, 0.0, 25)])
def test_a_large_bump_is_reported_with_the_new_ids(surface, knock):
    """Pitfall: the camera is bumped a long way."""
    watched = two_cards(Conditions(surface))
    old = watched.ids
    watched.table.bump(*knock)
    scenes = watched.settle(3)
    (bumped,) = (scene for scene in scenes if scene.bumped)
    assert watched.ids_ever - old == {card.id for card in bumped.cards} == watched.ids
    assert not {watched.at(piece).id for piece in watched.table.pieces} & old


@pytest.mark.parametrize("level", [0, 255])
def test_cards_are_found_after_a_camera_starts_on_a_blank_picture(level):
    watched = Watched(conditions=Conditions("dark wood", brightness=0.5))
    watched.tracker.update(np.full((360, 640, 3), level, np.uint8), -0.1)
    watched.table.put(art.face(art.PATTERNS[0], 160), (0.5, 0.5), 0.15)
    watched.settle(3)
    assert watched.ids == {watched.top.id}
    assert watched.scene.still


def test_a_new_picture_size_is_a_bump_and_ids_come_from_the_given_source():
    picture = two_cards().table.frame()
    tracker = Tracker(reader_for(load_deck("rubiks-battle")), itertools.count(100))
    first, second = tracker.update(picture, 0), tracker.update(picture[:, :480], 1)
    assert ([card.id for card in first.cards], first.bumped) == ([100, 101], False)
    assert ([card.id for card in second.cards], second.bumped) == ([102, 103], True)
    assert second.aspect == 4 / 3


@pytest.mark.parametrize(
    ("game", "seed"), [("rubiks-battle", 0), ("rookie", 8), ("rubiks-battle", 1013)]
)
def test_random_play_on_a_hard_table_has_no_fault(game, seed):
    soak = Soak(game, seed)
    soak.play(14)
    assert soak.faults == []
    assert soak.counts["checks"] > 20


@pytest.mark.parametrize(("game", "seed"), [("rubiks-battle", 5012), ("rookie", 5006)])
def test_the_flowers_of_a_bare_cloth_do_not_set_the_size_of_the_cards(game, seed):
    soak = Soak(game, seed)
    soak.play(3)
    assert soak.counts["laid"] >= 2
    assert not soak.faults


@pytest.mark.parametrize("game", ["rubiks-battle", "rookie"])
def test_a_card_is_kept_under_one_whose_rim_a_hand_is_just_leaving(game):
    soak = Soak(game, 4011)
    soak.play(4)
    stacked = {pile[-1].id: pile[-2].id for pile in soak.piles if len(pile) > 1}
    assert stacked
    assert {card.id: card.covers for card in soak.scene.cards if card.covers} == stacked


@pytest.mark.parametrize(
    ("seed", "gestures_played"),
    [(7024, 11), (7002, 7), (7015, 16), (8048, 17)],
    ids=[
        "a twin is laid under glare after the lamp has changed",
        "a far card trembles",
        "a card is slid off its twin, and the arm still hides the pile",
        "an arm of the wood's colour is as soft as a shadow",
    ],
)
def test_ids_hold_where_the_pixels_are_nearly_the_same(seed, gestures_played):
    soak = Soak("rookie", seed)
    soak.play(gestures_played)
    assert not soak.faults


def _about_the_middle(degrees, scale):
    matrix = cv2.getRotationMatrix2D((320, 180), degrees, scale)
    return lambda picture: cv2.warpAffine(picture, matrix, (640, 360))


SWITCHES = {
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "upside down": lambda picture: cv2.flip(picture, 0),
    "half a turn": lambda picture: cv2.flip(picture, -1),
    "upright": lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
    "upright between bars": _about_the_middle(90, 9 / 16),
    "a quarter turn": _about_the_middle(90, 1),
    "zoomed": _about_the_middle(0, 1.3),
    "smaller": lambda picture: cv2.resize(picture, (480, 270), interpolation=cv2.INTER_AREA),
}


@pytest.mark.parametrize("surface", ["white", "pale wood"])
@pytest.mark.parametrize("switch", SWITCHES)
def test_a_switch_in_the_camera_app_is_a_bump_and_lays_no_card(switch, surface):
    watched = Watched(conditions=Conditions(surface))
    for pattern, place in zip(art.PATTERNS, ((0.5, 0.25), (0.5, 0.75)), strict=False):
        watched.table.put(art.face(pattern, 160), place, 0.15, 8)
    watched.settle()
    old, unswitched = watched.ids, watched.table.frame
    watched.table.frame = lambda: SWITCHES[switch](unswitched())
    first, *later = watched.settle(4)
    assert first.bumped
    assert not any(scene.bumped for scene in later)
    assert watched.ids_ever - old == {card.id for card in first.cards}


@pytest.mark.parametrize("surface", ["felt", "pale wood"])
def test_a_hand_that_fills_most_of_the_picture_is_no_bump(surface):
    watched = two_cards(Conditions(surface), rate=5)
    old, watched.table.hand_width = watched.ids, 0.6
    watched.do(gestures.hover, (0.5, 0.2), 15)
    watched.settle(3)
    assert not any(scene.bumped for scene in watched.scenes)
    assert watched.ids_ever == {card.id for card in watched.scene.cards if not card.hidden} == old


@needs_shared
@pytest.mark.parametrize("number", range(3))
def test_every_card_on_real_film_is_right(number):
    clip = film.clips(SHARED / "film")[number]
    scenes, _ = film.watched(SHARED / "film", clip)
    cards = len(clip["cards"])
    assert film.judged(clip, scenes) == film.Score(cards=cards, right=cards)


def test_a_hand_that_rests_on_the_last_card_and_then_drags_it_away_is_no_bump():
    watched = Watched()
    piece = watched.table.put(art.face(art.PATTERNS[0], 200), (0.4, 0.45), 0.12, 20)
    hand = Hand((0.4, 0.45), 0, 1)
    watched.table.hands.append(hand)
    watched.settle(4)
    piece.centre = hand.tip = (0.38, 0.7)
    watched.settle()
    assert not any(scene.bumped for scene in watched.scenes)
