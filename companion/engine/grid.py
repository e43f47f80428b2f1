"""Fitting rows and columns to the cards in view, at any turn and any tilt of the camera.

A cell is its column + its row × j, counted from the grid's middle.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

K = TypeVar("K")
Spots = NDArray[np.complex128]

PITCHES = (0.8, 5.0)
"""In card widths: how far apart neighbouring places may lie."""
SKEW = math.radians(30)
"""How far from square a tilted camera and a young dealer may leave the rows and columns."""
ASTRAY = 0.45
"""In pitches: how far a card may lie from its place in a perfect grid."""
UNTIDY = 0.15
"""And how far on average, once the tilt is known. Scattered cards fit some grid less well."""
FOR_PERSPECTIVE = 10
"""Fewer cards than this give too wild a guess at the tilt, so they are fitted flat."""
MOST_STARTS = 14
"""The search is cubic in the cards that it starts from, so it takes those nearest the middle."""
MOST_GUESSES = 6
"""How many of the best first guesses are refined."""


def fit_grid(
    spots: Sequence[complex],
    width: float,
    cells: Mapping[K, complex],
    holding: Collection[K],
    fewest: int,
    faces: Collection[complex] = (),
    most_faces: float = math.inf,
) -> dict[K, complex] | None:
    """Every place, with the top row towards the top, if `fewest` of those `holding` a card do.

    The grid with the most backs wins, and then the neatest. `faces` are the spots that are not.
    """
    if not 2 <= fewest <= len(spots):
        return None
    points, held = np.array(spots), np.array([cells[place] for place in holding])
    backs = np.array([spot not in faces for spot in spots])
    among = points[backs] if backs.any() and most_faces < math.inf else points
    middle = complex(np.median(among.real), np.median(among.imag))
    starts = points[np.lexsort((abs(points - middle), ~backs))[:MOST_STARTS]]
    weights = np.where(backs, 1.0, 0.5 if most_faces < math.inf else 1.0)
    fits: dict[tuple[int, ...], tuple[float, float]] = {}
    guesses = (
        guess
        for anchors in _anchors(held)
        for guess in _guesses(starts, anchors, held, points, weights, width)
    )
    for found, error in (fit for one in guesses for fit in _fits_from(*one, held, points)):
        on, large = found[found >= 0], len(held) > FOR_PERSPECTIVE
        if len(on) < fewest or (~backs[on]).sum() > most_faces:
            continue
        if not large or error <= UNTIDY * len(on):
            fits[tuple(found.tolist())] = -weights[on].sum(), error
            # A large grid that lacks less than a row cannot lie a step along.
            if large and len(held) - len(on) < math.sqrt(len(held)) - 1:
                break
    if not fits:
        return None
    best = np.array(min(fits, key=fits.__getitem__))
    if not _reaches_every_edge(held, best >= 0):
        return None
    seen = {place: spots[i] for place, i in zip(holding, best.tolist(), strict=True) if i >= 0}
    return through(seen, cells) | seen


def through(known: Mapping[K, complex], cells: Mapping[K, complex]) -> dict[K, complex]:
    """Every place of the grid that passes nearest to those that are `known`."""
    source, target = np.array([cells[place] for place in known]), np.array(list(known.values()))
    corners = len(known) == 4 and len(cells) > FOR_PERSPECTIVE
    spots = _mapped(source, target, np.array(list(cells.values())), corners)
    return dict(zip(cells, spots.tolist(), strict=True))


def turns(places: Mapping[K, complex], cells: Mapping[K, complex]) -> list[dict[K, complex]]:
    """The same places named with each edge as the top, and then the mirror images of those."""
    spots = {cells[place]: spot for place, spot in places.items()}
    return [
        {
            place: spots[(cell.conjugate() if mirrored else cell) * turn]
            for place, cell in cells.items()
        }
        for mirrored in (False, True)
        for turn in (1, 1j, -1, -1j)
    ]


def places_at(
    spots: Sequence[complex], widths: Sequence[float], places: Mapping[K, complex]
) -> list[K | None]:
    """The place that each card lies on: the nearest, unless the card is outside the grid."""
    names, grid = list(places), np.array(list(places.values()))
    apart = abs(np.array(spots, complex)[:, None] - grid)
    first, second = np.argsort(apart, axis=1)[:, :2].T
    reach = np.minimum(0.6 * abs(grid[first] - grid[second]), 1.2 * np.array(widths))
    near = apart.min(axis=1) <= reach
    return [names[n] if on else None for n, on in zip(first.tolist(), near.tolist(), strict=True)]


def _area(a: complex, b: complex, c: complex) -> float:
    return ((b - a).conjugate() * (c - a)).imag


def _anchors(held: Spots) -> Iterator[tuple[complex, ...]]:
    """Up to three ways to pin the grid down, with no cell in two, so that some may be unseen."""
    left = sorted(held.tolist(), key=abs)
    if not any(_area(left[0], *two) for two in combinations(left[1:], 2)):
        yield min(left, key=lambda z: (z.imag, z.real)), max(left, key=lambda z: (z.imag, z.real))
    for _ in range(3):
        three = next((three for three in combinations(left, 3) if _area(*three)), None)
        if three:
            left = [cell for cell in left if cell not in three]
            yield three


def _guesses(
    starts: Spots,
    anchors: Sequence[complex],
    held: Spots,
    points: Spots,
    weights: NDArray[np.float64],
    width: float,
) -> Iterator[tuple[Spots, float]]:
    """The likeliest flat grids that put the anchors exactly on cards, each with its pitch."""
    chosen = starts[np.array(list(permutations(range(len(starts)), len(anchors))))]
    step, moved = anchors[1] - anchors[0], chosen[:, 1] - chosen[:, 0]
    if len(anchors) == 2:
        across, down = moved / step, moved / step * 1j
    else:
        other, also, area = anchors[2] - anchors[0], chosen[:, 2] - chosen[:, 0], _area(*anchors)
        across = (moved * other.imag - also * step.imag) / area
        down = (also * step.real - moved * other.real) / area
    pitch, longer = np.minimum(abs(across), abs(down)), np.maximum(abs(across), abs(down))
    skew = np.angle(down * across.conjugate() / 1j)
    upright = abs(np.angle(across) + skew / 2) <= math.pi / 4 + 0.1 * (len(held) > FOR_PERSPECTIVE)
    sized = (pitch >= PITCHES[0] * width) & (longer <= PITCHES[1] * width)
    kept = upright & sized & (abs(skew) <= SKEW)
    offsets, pitch = held - anchors[0], pitch[kept]
    grids = chosen[kept, :1] + across[kept, None] * offsets.real + down[kept, None] * offsets.imag
    apart = abs(grids[:, :, None] - points) / pitch[:, None, None]
    near = apart.min(axis=2)
    merit = np.where(near <= ASTRAY, weights[apart.argmin(axis=2)] - near / 4, 0).sum(axis=1)
    for index in np.argsort(-merit)[:MOST_GUESSES]:
        yield grids[index], float(pitch[index])


def _fits_from(
    guess: Spots, pitch: float, held: Spots, points: Spots
) -> Iterator[tuple[NDArray[np.intp], float]]:
    """With an anchor's card unseen, a large grid may only be guessed a step from where it lies."""
    found, error = _refined(guess, held, points, pitch)
    yield found, error
    on = found >= 0
    if on.sum() > max(FOR_PERSPECTIVE, len(held) / 2) and not _reaches_every_edge(held, on):
        for step in (1, 1j, -1, -1j):
            yield _refined(_mapped(held[on], points[found[on]], held + step), held, points, pitch)


def _refined(
    grid: Spots, held: Spots, points: Spots, pitch: float
) -> tuple[NDArray[np.intp], float]:
    """The index of the card on each place or -1, and how untidy they are in all."""
    fitted = np.zeros(len(held), bool)
    for refits_left in reversed(range(4 if len(held) > FOR_PERSPECTIVE else 2)):
        apart = abs(grid[:, None] - points)
        near, found = apart.min(axis=1), apart.argmin(axis=1)
        on = (near <= ASTRAY * pitch) & (apart.argmin(axis=0)[found] == np.arange(len(held)))
        if not refits_left or on.sum() <= 3 or np.array_equal(on, fitted):
            break
        grid, fitted = _mapped(held[on], points[found[on]], held), on
    return np.where(on, found, -1), float(near[on].sum() / pitch)


def _reaches_every_edge(held: Spots, found: NDArray[np.bool_]) -> bool:
    """With an outer row or column nearly empty, the grid could as well lie one step along."""
    edges = (part == end for part in (held.real, held.imag) for end in (part.min(), part.max()))
    return all(found[edge].sum() >= math.ceil(edge.sum() / 3) for edge in edges)


def _mapped(source: Spots, target: Spots, cells: Spots, corners: bool = False) -> Spots:
    """Where `cells` lie, given that the `source` cells lie at `target`."""
    if corners or len(source) >= FOR_PERSPECTIVE:
        matrix = cv2.findHomography(_xy(source), _xy(target))[0]
        if matrix is not None:
            x, y = np.nan_to_num(cv2.perspectiveTransform(_xy(cells)[None], matrix)[0]).T
            return np.asarray(x + y * 1j, np.complex128)

    def terms(of: Spots, skewed: bool) -> Spots:
        return np.column_stack([np.ones(len(of)), of, *[of.conjugate()] * skewed])

    # Cards in one line say nothing of the skew, so the grid is then taken to be square.
    skewed = bool(np.linalg.matrix_rank(terms(source, True)) == 3)
    fitted = np.linalg.lstsq(terms(source, skewed), target)[0]
    return np.asarray(terms(cells, skewed) @ fitted, np.complex128)


def _xy(spots: Spots) -> NDArray[np.float64]:
    return np.column_stack([spots.real, spots.imag]).astype(np.float64)
