"""The drawn scenes that the finder learns from, and the answers that go with them."""

from dataclasses import replace
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from tests.support.material import small_material
from vision.finding import encoding
from vision.finding.outline import Outline
from vision.training.drawing.dice import Dice
from vision.training.drawing.scenes import SIDE, Scene
from vision.training.patches import patch_sample, scene_with_mistakes, with_mistakes
from vision.training.samples import CROP, crop_sample


@pytest.fixture(scope="module")
def scenes():
    dice = Dice(1)
    return [scene_with_mistakes(dice, small_material()) for _ in range(12)]


def test_one_seed_draws_the_same_scenes(scenes):
    assert np.array_equal(scene_with_mistakes(Dice(1), small_material()).picture, scenes[0].picture)
    assert not np.array_equal(scenes[1].picture, scenes[0].picture)


def test_each_card_in_full_view_owns_the_pixels_within_its_corners(scenes):
    checked = 0
    for scene in scenes:
        for number in np.flatnonzero(scene.in_view > 0.99):
            within = np.zeros_like(scene.owners)
            cv2.fillConvexPoly(within, scene.cards[number].astype(np.int32), 1)
            if within.sum() > 1500:
                assert (scene.owners[within > 0] == number + 1).mean() > 0.85
                checked += 1
    assert checked > 20


def test_the_cells_in_the_middle_of_a_card_describe_an_outline_round_them(scenes):
    dice, checked = Dice(2), 0
    for _ in range(10):
        picture, answers = crop_sample(scenes, dice)
        assert picture.shape == (CROP, CROP, 3)
        rows, columns = np.nonzero(answers[encoding.CARD])
        places = (columns + 0.5 + 1j * (rows + 0.5)) * encoding.CELL
        offsets, turns, stretches = encoding.shape_from(answers[encoding.SHAPE, rows, columns])
        outlines = map(Outline, encoding.corners_from(places + offsets, turns, stretches))
        for place, outline in zip(places, outlines, strict=True):
            assert outline.holds((place.real, place.imag))
            assert 0.85 * encoding.NARROWEST < outline.width < 1.15 * encoding.WIDEST
            checked += 1
    assert checked > 100


def test_patches_show_both_cards_and_things_that_are_not(scenes):
    dice = Dice(3)
    answers = np.array([patch_sample(scenes, dice)[1] for _ in range(100)])
    real = answers[:, encoding.IS_CARD] == 1
    assert 50 < real.sum() < 90
    assert 0.1 < np.abs(answers[real, encoding.MOVES]).mean() < 1
    assert not answers[~real].any()


def test_only_outlines_that_miss_every_card_are_kept_as_mistakes(scenes):
    scene = max(scenes, key=lambda one: (one.in_view > 0.99).sum())
    bare = replace(scene, cards=scene.cards[:0], in_view=scene.in_view[:0])
    rough = [Outline(corners + 2) for corners in scene.cards[scene.in_view > 0.99]]
    with patch("vision.training.patches.rough_outlines", return_value=rough):
        assert with_mistakes(scene, Dice(4)).mistakes == ()
        assert len(with_mistakes(bare, Dice(4)).mistakes) > 2


@pytest.mark.parametrize(("length", "kind"), [(0.3, "mistake"), (0.5, "near miss"), (0.97, "fair")])
def test_an_outline_that_is_cut_short_is_learnt_as_its_whole_card(scenes, length, kind):
    card = np.array([(100, 80), (180, 80), (180, 240), (100, 240)], np.float32)
    scene = replace(scenes[0], cards=card[None], in_view=np.ones(1), card_width=80)
    short = card[[0, 1, 1, 0]] + np.float32(length) * (card - card[[0, 1, 1, 0]])
    with patch("vision.training.patches.rough_outlines", return_value=[Outline(short)]):
        scene = with_mistakes(scene, Dice(4))
    assert (len(scene.mistakes), len(scene.near_misses)) == (kind == "mistake", kind == "near miss")


def test_the_moves_of_every_patch_lead_to_its_cards_corners():
    card = np.array([(100, 80), (180, 80), (180, 240), (100, 240)], np.float32)
    picture = np.zeros((SIDE, SIDE, 3), np.uint8)
    picture[80:240, 100:180] = 255
    half = np.array([(100, 80), (180, 80), (180, 160), (100, 160)], np.float32)
    scene = Scene(picture, picture[..., 0], card[None], np.ones(1), [], 80, (0,), (half + 130,))
    scene, dice, grown = replace(scene, near_misses=((half, 0),)), Dice(5), 0
    with patch("vision.training.patches.exposed", lambda picture, _: picture):
        samples = [patch_sample([scene], dice) for _ in range(60)]
    for shown, answers in (one for one in samples if one[1][encoding.IS_CARD]):
        corners = encoding.ROUGH + answers[encoding.MOVES].reshape(4, 2) * encoding.MOVE_UNIT
        within = cv2.fillConvexPoly(np.zeros(shown.shape[:2]), corners.round().astype(np.int32), 1)
        assert ((shown[..., 0] > 127) == within).mean() > 0.93
        grown += abs(answers[encoding.MOVES]).max() * encoding.MOVE_UNIT > encoding.SPAN / 2
    assert grown > 5
