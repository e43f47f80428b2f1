"""The network that moves a rough outline on to a card's cells, and the scenes that train it."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable
from companion.games.rubiks_battle import art
from tests.support.shared import SHARED, needs_shared
from vision.grid.lattice import CORNERS, PLACES, lattice_in, project, straighten
from vision.grid.locator import CROP, CROP_PITCH, Locator, lattice_within
from vision.training import locator_crops

LOCATOR = Locator()
SQUARE = np.c_[CORNERS.real, CORNERS.imag]


def table_with_a_card():
    table = DrawnTable(Conditions("pale wood"), 1, (320, 320))
    piece = table.put(art.face(art.PATTERNS[3], 300), (0.5, 0.5), 0.35, 20)
    return table.frame(), np.multiply(table.corners(piece), table.size)


PICTURE, EDGE = table_with_a_card()


@settings(max_examples=25)
@given(x=st.floats(-28, 28), y=st.floats(-28, 28), zoom=st.floats(0.85, 1.2))
def test_a_rough_outline_is_moved_on_to_the_cells(x, y, zoom):
    found = LOCATOR.locate(PICTURE, lattice_within((EDGE - 160) * zoom + (160 + x, 160 + y)))
    true = project(lattice_in(EDGE - 0.5, 0.5 / 0.2983), PLACES)
    assert found.doubt < 0.1
    assert np.abs(project(found.lattice, PLACES) - true).max() < 0.15 * found.pitch


def test_several_guesses_at_once_give_what_each_does_alone():
    guesses = [lattice_within(EDGE + shift) for shift in (0, 30, -25, 140)]
    for guess, together in zip(guesses, LOCATOR.locate_all(PICTURE, guesses), strict=True):
        alone = LOCATOR.locate(PICTURE, guess)
        assert np.allclose(together.spots, alone.spots, atol=0.1)
        assert np.allclose(together.hidden, alone.hidden, atol=0.01)
    assert LOCATOR.locate_all(PICTURE, []) == []


def test_one_cell_is_not_a_card():
    assert LOCATOR.locate(PICTURE, lattice_within((EDGE - 160) * 0.3 + 160)).doubt > 0.9


@given(pitch=st.floats(8, 90))
def test_a_straightened_card_keeps_its_middle_at_any_size(pitch):
    ramp = np.dstack([*np.indices((255, 255))[::-1], np.zeros((255, 255))]).astype(np.uint8)
    patch = straighten(ramp, lattice_in(SQUARE * pitch + (120, 130), 1), 21, 9)
    assert np.abs(patch[10, 10].astype(int) - (120, 130, 0)).max() <= 1


@needs_shared
def test_the_shipped_network_agrees_with_the_answers_that_train_it(monkeypatch):
    monkeypatch.setattr(locator_crops, "POOL", 2000)
    crops, answers, _ = locator_crops.Cropper(SHARED / "photos", seed=7).batch(160)
    guess = lattice_in(SQUARE * CROP_PITCH + (CROP - 1) / 2, 1)
    found = [LOCATOR.locate(crop, guess) for crop in crops]
    is_card = answers[:, 0] == 1
    assert np.mean([one.doubt < 0.9 for one in found] == is_card) > 0.85
    middles = project(
        guess, np.nan_to_num(answers[:, 1:9]).reshape(-1, 4, 2).mean(axis=1) @ (1, 1j)
    )
    errors = np.abs([one.middle for one in found] - middles)[is_card] / CROP_PITCH
    assert np.median(errors) < 0.15
