"""A card laid squarely across half of another, so that the two make one wider shape."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable, playing_cards
from companion.testing.designs import numbered_pictures
from vision import Deck, load_deck
from vision.deck import Example
from vision.finding import Outline
from vision.finding.pairs import ends_of
from vision.reader import reader_for

PICTURES = numbered_pictures(4)
PACK = ("3h", "8s", "kd", "5c")


def taught(faces):
    return Deck("face", tuple(Example((label,), face) for label, face in faces.items()))


@pytest.mark.parametrize("kind", ["pictures", "taught pack", "built-in pack"])
def test_the_upper_card_is_read_and_the_lower_is_never_sure(kind):
    faces = {label: playing_cards.face(label, 150) for label in PACK}
    if kind == "pictures":
        faces = {label: PICTURES.draw(label, Random()) for label in PICTURES.labels}
    deck = load_deck("playing-cards") if kind == "built-in pack" else taught(faces)
    labels = list(faces) * 2
    for number, (lower, upper) in enumerate(pairwise(labels)):
        table, reader = DrawnTable(Conditions(noise=2), number, (400, 300)), reader_for(deck)
        way = (-1) ** number * (0.4 + 0.03 * number)
        table.put(faces[lower], (0.5, 0.5), 0.22)
        table.put(faces[upper], (0.5 + 0.22 * way, 0.505), 0.22, number % 3 - 1)
        reader.finder.card_width = 88
        cards = reader.find(table.frame(), (0, 0, 1, 1))
        assert [card.shows for card in cards if card.sure] == [(upper,)]


@given(st.floats(0.25, 0.9), st.booleans())
def test_both_cards_are_among_the_ends_of_their_joint_outline(shift, side_by_side):
    step = np.float32([100 * shift, 0] if side_by_side else [0, 150 * shift])
    card, both = Outline.of_box(100, 150), Outline.of_box(*(step + np.float32([100, 150])))
    pairs = [(upper.corners, lower.corners) for upper, lower in ends_of(both, 100, 1.5)]
    for true in ((card.corners, card.corners + step), (card.corners + step, card.corners)):
        assert any(np.allclose(pair, true, atol=0.01) for pair in pairs)


@pytest.mark.parametrize("size", [(100, 150), (150, 100), (112, 170), (85, 130)])
def test_one_card_under_a_leaning_camera_is_not_parted(size):
    assert not list(ends_of(Outline.of_box(*size), 100, 1.5))
