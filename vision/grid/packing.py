"""Choosing the set of would-be cards that is worth most, with no two overlapping."""

from collections.abc import Sequence

BEAM = 64
"""Partial choices kept. A block of touching cards needs fewer, and patchwork is cut short."""


def best_packing(values: Sequence[float], clashes: Sequence[int], order: Sequence[int]) -> set[int]:
    """`clashes` has a bit for each item that an item overlaps. `order` sweeps across the table."""
    # Choices that rule out the same later items have the same future, so only the best is kept.
    choices: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    later = (1 << len(values)) - 1
    for item in order:
        later ^= 1 << item
        options = list(choices.items())
        options += [
            (barred | clashes[item], (total + values[item], (*chosen, item)))
            for barred, (total, chosen) in options
            if not barred >> item & 1
        ]
        options.sort(key=lambda option: option[1][0])
        choices = {barred & later: choice for barred, choice in options[-2 * BEAM :]}
    return set(choices[0][1])
