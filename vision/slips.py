"""Leaving out the corrections that were a slip of the host's finger.

One wrong example spoils a label for good, so each is checked against the deck as it was taught.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vision.card import BACK
from vision.deck import Deck, Example
from vision.deck_file import all_examples
from vision.grid.examples import colours_of, swatches_of
from vision.grid.naming import name_cells
from vision.grid.palette import learn
from vision.grid.reader import SURE
from vision.labels import CELLS
from vision.symbols.colour_names import is_colour
from vision.symbols.recogniser import STRANGE, Recogniser

_RING = ("red", "orange", "yellow", "green", "blue", "white", "yellow")
NEIGHBOURS = [{*pair} for pair in pairwise(_RING)]
"""The colours that a lamp can turn into each other."""


class Check(NamedTuple):
    changes: dict[tuple[str, str], bool]
    """For each label as read and as corrected, whether that is a likely mistake."""
    confirms: set[str]
    """Its labels, if they were all read surely. Then only an earlier correction made it needed."""


def without_slips(deck: Deck) -> Deck:
    """An unlikely change must be made twice, and once more for each later card that belies it."""
    corrections = [one for one in deck.examples if one.corrected and _is_of(deck, one)]
    if not corrections:
        return deck
    taught = [one for one in all_examples(deck) if not one.corrected and _is_of(deck, one)]
    checks = list((_check_cells if deck.kind == "grid" else _check_faces)(taught, corrections))
    made = Counter(change for check in checks for change in check.changes)
    slips = [
        corrections[place]
        for place, check in enumerate(checks)
        for (read, told), likely in check.changes.items()
        if made[read, told] + likely < 2 + sum(read in later.confirms for later in checks[place:])
    ]
    return replace(deck, examples=tuple(one for one in deck.examples if one not in slips))


def _is_of(deck: Deck, example: Example) -> bool:
    return deck.kind != "grid" or len(example.shows) == CELLS


def _check_faces(taught: Sequence[Example], corrections: Sequence[Example]) -> Iterator[Check]:
    recogniser, known = Recogniser(taught), {one.shows[0] for one in taught} - {BACK}
    for one in corrections:
        told, guess = one.shows[0], recogniser.guess_at(one)
        if guess is None or guess.labels[0] == told:
            yield Check({}, {told} if guess and not guess.doubt else set())
        else:
            read, *others = guess.labels
            vague = guess.doubt == STRANGE or told not in known
            rivals = others[:1] if guess.doubt or is_colour(read) else guess.beaten
            yield Check({(read, told): vague or told in rivals}, set())


def _check_cells(taught: Sequence[Example], corrections: Sequence[Example]) -> Iterator[Check]:
    palette, swatches = swatches_of(taught)
    colours = np.array([colours_of(one) for one in corrections])
    belief = learn(palette, palette.prior, swatches)
    namings = name_cells(palette, belief, colours, sheen=np.zeros(colours.shape[:2]))
    for one, naming in zip(corrections, namings, strict=True):
        pairs = zip((palette.names[cell] for cell in naming.options[0]), one.shows, strict=True)
        changes = {
            (read, told): {read, told} in NEIGHBOURS or told not in palette.names
            for read, told in pairs
            if read != told
        }
        yield Check(changes, {*one.shows} if naming.chances[0] >= SURE and not changes else set())
