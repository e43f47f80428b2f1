"""One pass over some cells in search of 3×3 cards, the likeliest places first."""

from collections.abc import Sequence

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Indices
from vision.grid.cells import Cells
from vision.grid.evidence import Sighting, examine
from vision.grid.guesses import Guesses, guess_lattices
from vision.grid.lattice import fit_lattices
from vision.grid.second_guesses import like_the_others, next_door, shifted
from vision.grid.stacks import Table, kindred

SEEDS, CROWDED_SEEDS = 320, 12
"""Cells tried at once, and how many of them may be from a crowd until one proves to be a card's."""
AT_ONCE = 24
"""Guesses examined together."""
PATIENCE, FORGIVEN = 12, 2
"""Guesses after which the search ends, and how many are forgiven for each that is like a card."""
SAME_PLACE = 0.35
"""Pitches within which two guesses have one middle."""
SAME_AXES = 0.6
"""How far the fourth powers of their steps may differ: about 8°, or a seventh of the length."""
UNDER = 2.5
"""Pitches between the middles of two cards within which they must overlap."""
SHIFT_ROUNDS = 3
"""Times that cards are moved on by a place. Each round can set right a card of a touching row."""
SAME_SHIFT = 0.2
"""Pitches within which a moved card has been tried already."""
BESIDE_CARD = 1.8
"""Pitches from a card's middle beyond which a cell may be of a card that touches it."""


def sweep(levels: Sequence[Picture], cells: Cells) -> Table:
    picture = levels[0]
    crowded, vivid = cells.crowded, cells.vividness
    queue = np.argsort(crowded - vivid, kind="stable")
    table = Table(cells)
    allowed = CROWDED_SEEDS
    while len(queue):
        count = min(SEEDS, np.count_nonzero(~crowded[queue]) + allowed)
        seeds, queue = queue[:count], queue[count:]
        _try_guesses(levels, cells, guess_lattices(picture, cells, seeds), table)
        queue = queue[~claimed(cells, queue, table.top)]
        if len(queue) and crowded[queue[0]]:
            if not claimed(cells, seeds[crowded[seeds]], table.top).any():
                break
            allowed *= 4
    _try_loose_cells(levels, cells, np.argsort(crowded - vivid)[: np.sum(~crowded)], table)
    try_shifts(levels, cells, table)
    return table


def _try_loose_cells(levels: Sequence[Picture], cells: Cells, loose: Indices, table: Table) -> None:
    """Cells too few or too odd to suggest a card alone may still fit one like the others."""
    cards = [one for one in table.top if not one.doubt]
    loose = loose[~claimed(cells, loose, cards, BESIDE_CARD)]
    if cards and len(loose):
        guesses = like_the_others(cells, loose, cards)
        if guesses and (picks := _pick(guesses, np.ones(len(guesses.middle), bool), [])):
            table.add(_examined(levels, cells, guesses.only(np.array(picks))))


def try_shifts(levels: Sequence[Picture], cells: Cells, table: Table) -> None:
    """Give each unsettled card its rivals, which either replace it or put it in doubt."""
    done: set[complex] = set()
    tried = [one.middle for one in table.sightings if not _worth_refitting(one)]
    for _ in range(SHIFT_ROUNDS):
        parts = []
        for one in table.unsettled():
            if one.middle not in done and (near := kindred(one, cells)).any():
                done.add(one.middle)
                guesses = Guesses.joined([shifted(cells, near, one), next_door(cells, one)])
                apart = np.abs(guesses.middle[:, None] - np.array(tried))
                parts.append(guesses.only((apart > SAME_SHIFT * one.pitch).all(axis=1)))
                tried += parts[-1].middle.tolist()
        if not any(len(part.middle) for part in parts):
            return
        table.add(_examined(levels, cells, Guesses.joined(parts)))


def _worth_refitting(sighting: Sighting) -> bool:
    """On white stock, a bare patch that was taken for a cell may have bent the lattice."""
    return bool(sighting.doubt) or sighting.white_stock is not None


def _examined(levels: Sequence[Picture], cells: Cells, guesses: Guesses) -> list[Sighting]:
    lattices = fit_lattices(cells, guesses.members, guesses.middle, guesses.axes)
    return examine(levels, lattices, guesses.handicap)


def claimed(cells: Cells, which: Indices, sightings: list[Sighting], reach: float = 1.5) -> Flags:
    """Which of these cells are within `reach` pitches of a card that was seen whole."""
    middles = np.array([one.middle for one in sightings])
    pitches = np.array([0 if one.doubt or one.split else one.pitch for one in sightings])
    flags: Flags = np.any(np.abs(cells.centre[which, None] - middles) < reach * pitches, axis=1)
    return flags


def _try_guesses(levels: Sequence[Picture], cells: Cells, guesses: Guesses, table: Table) -> None:
    untried = np.ones(len(guesses.middle), bool)
    failures = 0
    while failures < PATIENCE and (picks := _pick(guesses, untried, table.top)):
        new = _examined(levels, cells, guesses.only(np.array(picks)))
        failures = max(0, failures + len(picks) - FORGIVEN * len(new))
        table.add(new)


def _pick(guesses: Guesses, untried: Flags, known: list[Sighting]) -> list[int]:
    """Take the best distinct guesses out of `untried`. Weaker ones under them wait their turn."""
    pitch, heading = np.abs(guesses.axes[:, 0]), np.square(guesses.axes.prod(axis=1))
    ready = untried & ~_outclassed(guesses, known)
    picks: list[int] = []
    while len(picks) < AT_ONCE and ready.any():
        best = int(ready.argmax())
        picks.append(best)
        apart = np.abs(guesses.middle - guesses.middle[best])
        near = np.flatnonzero(apart < UNDER * pitch[best])
        same = np.abs(heading[near] - heading[best]) < SAME_AXES * abs(heading[best])
        untried[near[same & (apart[near] < SAME_PLACE * pitch[best])]] = False
        ready[near] &= untried[near] & (guesses.support[near] > guesses.support[best] - 2)
    return picks


def _outclassed(guesses: Guesses, sightings: list[Sighting]) -> Flags:
    """Guesses that overlap a card seen whole, and have too few cells to be on top of it."""
    whole = [(one.middle, one.pitch, one.seen) for one in sightings if not (one.doubt or one.split)]
    middle, pitch, seen = np.array(whole, complex).reshape(-1, 3).T
    under = np.abs(guesses.middle[:, None] - middle) < UNDER * pitch.real
    flags: Flags = np.any(under & (guesses.support[:, None] <= seen.real - 2), axis=1)
    return flags
