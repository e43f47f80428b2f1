"""One drawn table for each kind of card that is hard to read."""

from functools import cache

import pytest

from companion.testing.grid_scenes import LAYOUTS, hard_table, measured_inks, score, taught_from
from companion.testing.tally import Tally
from tests.support.shared import needs_shared
from vision.grid import GridReader

READ_IN_FULL = {
    "bare cells beside gaps that JPEG has tinted": (1000, "apart"),
    "nearly bare white cards among flowers": (1015, "stack"),
    "cells of the cloth's own colour and size": (1057, "apart"),
    "a card veiled by a reflection": (1020, "apart"),
    "a block of checks that dwarfs the cards": (5, "touching"),
    "a tidy block in which one card was missed": (95, "touching"),
    "a small logo, blurred into its cell": (3046, "apart"),
    "small, pale cards": (1080, "stack"),
    "pale yellow discs, which are no logos": (10, "apart"),
    "a cell with no edge, of the same ink as another": (1014, "stack"),
    "small discs of like hues on black": (2029, "stack"),
    "borderless cards that touch": (1008, "touching"),
}
NEVER_MISREAD = {
    "a bare line, and the line of the card beneath": (1044, "stack"),
    "a white stack on a white table": (1056, "stack"),
    "gingham beside a white stack, where the next card would lie": (99, "stack"),
    "dim, blurred borderless cards that touch": (1034, "touching"),
}


@cache
def tally_of(number, layout):
    lesson, shots = hard_table(number, measured_inks())
    shot, tally = shots[LAYOUTS.index(layout)], Tally()
    score(tally, shot, GridReader(taught_from([lesson])).find(shot.picture))
    return tally


@needs_shared
@pytest.mark.parametrize("kind", READ_IN_FULL)
def test_every_card_is_sure_and_right(kind):
    tally = tally_of(*READ_IN_FULL[kind])
    assert (tally.sure_and_right, tally.sure_but_wrong) == (6, 0)


@needs_shared
@pytest.mark.parametrize("kind", NEVER_MISREAD)
def test_no_sure_card_is_made_of_two(kind):
    tally = tally_of(*NEVER_MISREAD[kind])
    assert tally.right > 0
    assert tally.sure_but_wrong == 0
