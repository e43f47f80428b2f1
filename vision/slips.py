"""Finding the examples that got the wrong label, by a slip of the host's finger.

One wrong example spoils a label for good, so each is checked against what was known without it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vision.card import BACK, STRANGE
from vision.deck import Deck, Example, Kind
from vision.deck_file import all_examples
from vision.grid.examples import colours_of, swatches_of
from vision.grid.naming import name_cells
from vision.grid.palette import learn
from vision.grid.reader import SURE
from vision.labels import CELLS
from vision.symbols.colour_names import is_colour
from vision.symbols.recogniser import Recogniser

_RING = ("red", "orange", "yellow", "green", "blue", "white", "yellow")
NEIGHBOURS = [{*pair} for pair in pairwise(_RING)]
"""The colours that a lamp can turn into each other."""


class Check(NamedTuple):
    example: Example
    changes: dict[tuple[str, str], bool]
    """For each label as it was read and as it was given, whether a reader may well err so."""
    sure: bool


def without_slips(deck: Deck) -> Deck:
    """An unlikely correction must be made twice, and again for each later card that belies it."""
    taught = [one for one in all_examples(deck) if not one.corrected]
    checks = _checks(deck.kind, taught, [one for one in deck.examples if one.corrected])
    made = Counter(change for check in checks for change in check.changes)
    # A card that the taught deck reads well needed correcting only through an earlier correction.
    plain = [one.example.shows if one.sure and not one.changes else () for one in checks]
    slips = [
        check.example
        for place, check in enumerate(checks)
        for (read, given), likely in check.changes.items()
        if made[read, given] + likely < 2 + sum(read in shows for shows in plain[place:])
    ]
    return replace(deck, examples=tuple(one for one in deck.examples if one not in slips))


def mislabelled(deck: Deck, like: str | None) -> list[tuple[Example, str, str]]:
    """Taught examples that the built-in deck `like` reads as something else: what, for what."""
    known = all_examples(Deck(deck.kind, builtin=like))
    checks = _checks(deck.kind, known, [one for one in deck.examples if not one.corrected])
    odd = [(one, [pair for pair, likely in one.changes.items() if not likely]) for one in checks]
    return [(one.example, *pairs[0]) for one, pairs in odd if pairs and one.sure]


def _checks(kind: Kind, known: Sequence[Example], examples: Sequence[Example]) -> list[Check]:
    if kind != "grid":
        return list(_check_faces(known, examples)) if known and examples else []
    known, examples = ([e for e in some if len(e.shows) == CELLS] for some in (known, examples))
    return list(_check_cells(known, examples)) if examples else []


def _check_faces(known: Sequence[Example], examples: Sequence[Example]) -> Iterator[Check]:
    recogniser, faces = Recogniser(known), {one.shows[0] for one in known} - {BACK}
    for one in examples:
        if guess := recogniser.guess_at(one):
            given, (read, *others) = one.shows[0], guess.labels
            rivals = others[:1] if guess.doubt or is_colour(read) else guess.beaten
            likely = given in rivals or given not in faces or guess.doubt == STRANGE
            yield Check(one, {(read, given): likely} if read != given else {}, not guess.doubt)


def _check_cells(known: Sequence[Example], examples: Sequence[Example]) -> Iterator[Check]:
    palette, swatches = swatches_of(known)
    colours = np.array([colours_of(one) for one in examples])
    belief = learn(palette, palette.prior, swatches)
    namings = name_cells(palette, belief, colours, sheen=np.zeros(colours.shape[:2]))
    for one, naming in zip(examples, namings, strict=True):
        pairs = zip((palette.names[cell] for cell in naming.options[0]), one.shows, strict=True)
        changes = {
            (read, given): {read, given} in NEIGHBOURS or given not in palette.names
            for read, given in pairs
            if read != given
        }
        yield Check(one, changes, naming.chances[0] >= SURE)
