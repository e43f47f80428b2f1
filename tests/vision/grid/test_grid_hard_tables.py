"""One drawn table for each kind of card that is hard to read, and the choice among overlaps."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.faces_scenes import Tally
from benchmarks.reading_scenes import LAYOUTS, hard_table, measured_inks, score, taught_from
from tests.support.shared import needs_shared
from vision.grid import GridReader
from vision.grid.packing import best_packing

READ_IN_FULL = {
    "borderless cards that touch": (1008, "touching"),
    "bare cells beside gaps that JPEG has tinted": (1000, "apart"),
    "a cell with no edge, of the same ink as another": (1014, "stack"),
    "nearly bare white cards among flowers": (1015, "stack"),
    "cells of the cloth's own colour and size": (1057, "apart"),
    "a card veiled by a reflection": (1020, "apart"),
    "small cards that only a close look finds": (1080, "stack"),
    "a block of checks that dwarfs the cards": (5, "touching"),
    "a tidy block in which one card was missed": (95, "touching"),
    "a small logo, blurred into its cell": (3046, "apart"),
    "small discs of like hues on black": (2029, "stack"),
}
NEVER_MISREAD = {
    "a bare line, and the line of the card beneath": (1044, "stack"),
    "a white stack on a white table": (1056, "stack"),
    "dim, blurred borderless cards that touch": (1034, "touching"),
}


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


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 5), st.integers(1, 9)), max_size=7))
def test_the_packing_is_the_best_that_has_no_overlap(cards):
    def overlap(a, b):
        return a != b and all(abs(cards[a][axis] - cards[b][axis]) < 3 for axis in (0, 1))

    items, values = range(len(cards)), [value for *_, value in cards]
    clashes = [sum(overlap(a, b) << b for b in items) for a in items]
    possible = [
        set(some)
        for count in range(len(cards) + 1)
        for some in combinations(items, count)
        if not any(overlap(*pair) for pair in combinations(some, 2))
    ]
    chosen = best_packing(values, clashes, items)
    assert chosen in possible
    assert sum(values[n] for n in chosen) == max(sum(values[n] for n in s) for s in possible)
