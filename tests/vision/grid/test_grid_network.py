"""The network that names colours, on the made-up cards that it is trained with."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from companion.games.rubiks_battle import art
from vision.grid.network import STRAY, Clues, ColourNetwork, log_chances, trained, typical
from vision.grid.palette import Swatches
from vision.labels import COLOURS
from vision.training.colour_samples import Dealer

SHIPPED = ColourNetwork()
LEVELS = st.integers(0, 255)


def test_the_weights_fit_the_code_and_their_chances_mean_what_they_say():
    home = np.array([[art.PALETTE[colour] for colour in COLOURS]], float)
    clues, labels = Dealer(home, np.ones(1), seed=1, count=600).deal()
    chances = np.exp(SHIPPED.log_chances(clues))
    right = chances.argmax(axis=2) == labels
    assert right.mean() > 0.95
    assert abs(chances.max(axis=2).mean() - right.mean()) < 0.015
    assert right[labels == STRAY].mean() > 0.5


@given(arrays(float, (1, 9, 3), elements=LEVELS), arrays(float, (1, 6, 2, 3), elements=LEVELS))
def test_the_onnx_file_gives_any_colours_the_chances_that_its_weights_do(colours, known):
    clues = Clues(colours, np.zeros((1, 9)), colours.min(axis=2), np.zeros((1, 3)), known)
    chances = np.exp(SHIPPED.log_chances(clues))
    assert np.allclose(chances.sum(axis=2), 1, atol=1e-3)
    assert np.allclose(chances, np.exp(log_chances(trained(), clues)), atol=1e-3)


def test_one_mislabelled_cell_does_not_move_a_taught_colour():
    colours = np.array([[10.0, 20, 200], [12, 22, 204], [200, 90, 10]])
    usual = typical([Swatches(colours, np.array([3, 3, 3]))])
    assert usual[3].tolist() == [12, 22, 200]
    assert not np.delete(usual, 3, axis=0).any()
