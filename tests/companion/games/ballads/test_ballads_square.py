import cmath
import math
from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.engine.grid import fit_grid, turns
from companion.engine.seating import spot_of
from companion.games.ballads import SQUARE
from companion.games.ballads.pieces import SPOTS

ASPECT = 16 / 9


def find_square(points):
    return fit_grid([spot_of(point, ASPECT) for point in points], 0.08, SQUARE.cells, SPOTS, 18)


def seen(steps, turn, tilt, towards):
    """Where a camera a metre up, tilted by `tilt`, sees a place `steps` from the board's middle."""
    at = steps * 0.055 * cmath.rect(1, turn - towards)
    depth = 1 + at.imag * math.sin(tilt)
    at = complex(at.real, at.imag * math.cos(tilt)) / depth * 2 * cmath.rect(1, towards)
    return 0.5 + at.real / ASPECT, 0.5 + at.imag


@settings(max_examples=80)
@example(seed=4, degrees=229, tilt=0, missing=3)
@given(st.integers(0, 10**6), st.integers(0, 359), st.integers(0, 40), st.integers(0, 4))
def test_an_untidy_board_is_found_at_any_turn_and_tilt(seed, degrees, tilt, missing):
    rng = Random(seed)
    view = math.radians(degrees), math.radians(tilt), rng.uniform(0, math.tau)

    def untidy(spot):
        astray = complex(rng.uniform(-0.1, 0.1), rng.uniform(-0.1, 0.1))
        return seen(complex(spot.column - 3, spot.row - 3) + astray, *view)

    tiles = {spot: untidy(spot) for spot in SPOTS}
    hidden = rng.sample(SPOTS[::2], missing)
    cards = [seen(cmath.rect(rng.uniform(4, 5), rng.uniform(0, 7)), *view) for _ in range(6)]
    square = find_square([tiles[spot] for spot in SPOTS if spot not in hidden] + cards)

    true = {spot: spot_of(point, ASPECT) for spot, point in tiles.items()}
    way = min(turns(square, SQUARE.cells)[:4], key=lambda way: abs(way[1, 1] - true[1, 1]))
    assert all(min(SPOTS, key=lambda spot: abs(way[spot] - true[one])) == one for one in SPOTS)


@given(st.integers(0, 10**6), st.integers(0, 40))
def test_scattered_tiles_are_no_board(seed, count):
    rng = Random(seed)
    assert find_square([(rng.random(), rng.random()) for _ in range(count)]) is None


def test_a_heap_a_line_and_four_rows_are_no_board():
    four_rows = [(0.3 + 0.05 * x, 0.3 + 0.09 * y) for x in range(5) for y in range(4)]
    for points in ([(0.5, 0.5)] * 24, [(n / 24, 0.5) for n in range(24)], four_rows):
        assert find_square(points) is None
