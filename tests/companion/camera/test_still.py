"""What the host is told about the picture that a new deck is taught from."""

import numpy as np
import pytest

from companion.camera.still import Still
from companion.demo import Conditions, DrawnTable, playing_cards
from vision import load_deck


def advice(conditions, art, width=0.1):
    table = DrawnTable(conditions)
    for x in (0.3, 0.5, 0.7):
        table.put(art, (x, 0.5), width, 5)
    summary = Still(table.frame(), load_deck("rubiks-battle")).summary()
    assert (len(summary["cards"]), summary["read"]) == (3, [])
    return summary["advice"]


@pytest.mark.parametrize(
    ("conditions", "width", "words"),
    [
        (Conditions("dark wood", brightness=1.6), 0.1, "too bright"),
        (Conditions(brightness=0.8), 0.035, "too small"),
    ],
)
def test_cards_that_no_deck_reads_yet_get_advice(conditions, width, words):
    (only,) = advice(conditions, playing_cards.face("8s", 150), width)
    assert words in only


def test_black_backs_in_good_light_are_not_too_dark():
    back = np.full((210, 150, 3), 25, np.uint8)
    back[::10] = 50
    assert advice(Conditions("pale wood", brightness=0.8), back) == []
