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
from vision.training.drawing.scenes import draw_scene
from vision.training.samples import CROP, crop_sample, patch_sample, with_mistakes


@pytest.fixture(scope="module")
def scenes():
    dice = Dice(1)
    return [with_mistakes(draw_scene(dice, small_material()), dice) for _ in range(12)]


def test_one_seed_draws_the_same_scenes(scenes):
    assert np.array_equal(draw_scene(Dice(1), small_material()).picture, scenes[0].picture)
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
    with patch("vision.training.samples.rough_outlines", return_value=rough):
        assert with_mistakes(scene, Dice(4)).mistakes == ()
        assert len(with_mistakes(bare, Dice(4)).mistakes) > 2
