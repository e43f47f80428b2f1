"""Settling which lattices are the cards on top, where cards touch or lie on one another.

The locator has no doubts about most cards. Round any other it tries the lattices nearby, and the
best one that overlaps no better card is kept. A block of touching cards is plainest at its corners,
so it is read inwards from there.
"""

from dataclasses import dataclass, replace

import numpy as np

from vision.card import Picture
from vision.grid.arrays import Flags, Reals
from vision.grid.lattice import CORNERS, PLACES, WAYS, distance_out, middle_of, posed, project
from vision.grid.locator import DARK, GAPLESS, HIDDEN, USUAL_EDGE, Located, Locator
from vision.grid.seams import cells_beside, shows_the_stock_of, with_seams_checked

CLEAN, UNCLEAR, NO_CARD = 0.008, 0.15, 0.28
"""A lattice's `doubt` up to which it is taken as it is, may be sure, and is reported at all."""
CHECKS = 0.04
"""The doubt up to which a card is reported that has no gaps, or is partly hidden and alone."""
STRETCHED = 1.45
"""A camera that leans by 35° stretches a card so much. The page's colour keys look like more."""
CLEAR_LEAD = 6.0
"""Times as much doubt that a rival for the same cells must have, for a card to be sure."""
EXPECTED = 0.25
"""The share of its doubt that is left to a card which lies just where its neighbour says."""
SAME_PLACE = 0.5
"""Pitches within which two lattices have one middle."""
JITTER = 0.3
"""Pitches by which looks at one card differ. Beyond it the locator is torn between two."""
SAME_SIZE = 1.5
"""The ratio within which a leaning camera sees two cards' pitches."""
NEARBY = 4.0
"""Pitches from a card within which other cells hint at a card that touches it."""
LEAST_PITCH = 11
"""Pixels. Smaller cells take on their neighbours' colours."""
MOST_TRIED = 150
"""Further lattices tried in one picture, which bounds the time spent on patchwork."""

_SHIFTS, _SLANTS = ([posed(way, 1) for way in ways] for ways in (WAYS, CORNERS))
_NEXT_DOOR = [posed(2 * USUAL_EDGE * way, 1) for way in WAYS]


@dataclass(frozen=True, eq=False)
class Laid:
    """A card on top."""

    place: Located
    unclear: bool
    """It is not certain where the card ends."""


def cards_on_top(
    locator: Locator, picture: Picture, found: list[Located], thorough: bool
) -> list[Laid]:
    """A `thorough` search looks beside every card, and not just where there is a hint."""
    return _Layout(locator, picture, [one for one in found if one.promising], thorough).settle()


def _apart(card: Located, place: complex) -> float:
    return abs(place - card.middle) / card.pitch


def _cells_under(card: Located, top: Located) -> Flags:
    return distance_out(project(np.linalg.inv(top.lattice) @ card.lattice, PLACES)) < 1.5


def _clashes(card: Located, top: Located) -> bool:
    """Whether it has its middle under the other card, or claims to see a cell that is."""
    if abs(card.middle - top.middle) > 1.8 * (card.pitch + top.pitch):
        return False
    under = _cells_under(card, top)
    seen = under.any() and card.hidden[under].max() < HIDDEN
    return bool(under[4] or seen or _cells_under(top, card)[4])


def _most_doubt(card: Located, alone: bool) -> float:
    """A flower can pass for a card that is partly hidden, and checks for one with no gaps."""
    hidden = card.most_hidden > HIDDEN
    if card.stretch > STRETCHED:
        return CLEAN
    if card.stock == GAPLESS or (alone and hidden):
        return CHECKS
    return UNCLEAR if alone or hidden else NO_CARD


def _is_expected(card: Located, place: complex, neighbour: Located, picture: Picture) -> bool:
    """Whether it is whole, of a sure neighbour's kind, and where that one says."""
    alike = card.stock == neighbour.stock != GAPLESS and card.most_hidden < HIDDEN
    there = neighbour.doubt < UNCLEAR and _apart(card, place) < 1.5 * SAME_PLACE
    return alike and there and shows_the_stock_of(card, neighbour, picture)


class _Layout:
    def __init__(
        self, locator: Locator, picture: Picture, found: list[Located], thorough: bool
    ) -> None:
        self._locator, self._picture = locator, picture
        self._all = [self._checked(one) for one in found]
        self._waiting, self._thorough = list(self._all), thorough
        self._kept: list[Located] = []
        self._explored: list[Located] = []
        self._tries = MOST_TRIED

    def settle(self) -> list[Laid]:
        while self._waiting:
            card = min(self._waiting, key=lambda one: one.flaws)
            self._waiting.remove(card)
            buried = any(_clashes(card, top) for top in self._kept)
            if buried or card.pitch < LEAST_PITCH or self._is_odd(card):
                continue
            if card.flaws > CLEAN and not self._was_explored(card):
                self._explore(card)
            elif card.doubt < _most_doubt(card, alone=not self._kept):
                self._kept.append(card)
                if self._thorough or any(
                    SAME_PLACE < _apart(card, one.middle) < NEARBY for one in self._all
                ):
                    self._try_next_door(card)
        return [Laid(card, self._is_unclear(card)) for card in self._kept]

    def _is_unclear(self, card: Located) -> bool:
        if card.doubt > UNCLEAR or self._is_rivalled(card):
            return True
        # With spare cells beside it, it may be put together from a card and the one beneath.
        beside = cells_beside(card, self._picture) if self._thorough and card.stock == DARK else []
        return any(all(_apart(top, row) > 2 for top in self._kept) for row in beside)

    def _is_odd(self, card: Located) -> bool:
        """Whether it is in doubt, and unlike every card so far. A table has one deck."""
        alike = (
            1 / SAME_SIZE < card.pitch / top.pitch < SAME_SIZE
            for top in self._kept
            if top.stock in (card.stock, GAPLESS)  # Blur can hide a card's thin gaps.
        )
        return card.flaws > UNCLEAR / 2 and bool(self._kept) and not any(alike)

    def _was_explored(self, card: Located) -> bool:
        return any(_apart(card, one.middle) < SAME_PLACE for one in self._explored)

    def _explore(self, card: Located) -> None:
        """A cell along each way, and aslant too unless it is nearly clean."""
        self._explored.append(card)
        self._waiting.append(card)
        moves = _SHIFTS + _SLANTS * (card.flaws > 2 * CLEAN)
        for _, new in self._try([card.lattice @ move for move in moves]):
            self._add(new)

    def _try_next_door(self, card: Located) -> None:
        for guessed, new in self._try([card.lattice @ step for step in _NEXT_DOOR]):
            if _is_expected(new, guessed, card, self._picture):
                new = replace(new, doubt=new.doubt * EXPECTED)
                self._explored.append(new)
            self._add(new)

    def _try(self, guesses: list[Reals]) -> list[tuple[complex, Located]]:
        """The middle of each guess that is worth a look, and what is found from it."""
        height, width = self._picture.shape[:2]

        def is_open(at: complex) -> bool:
            in_view = 0 < at.real < width and 0 < at.imag < height
            return in_view and not any(_apart(top, at) < 2 for top in self._kept)

        guesses = [guess for guess in guesses if is_open(middle_of(guess))][: self._tries]
        self._tries -= len(guesses)
        found = map(self._checked, self._locator.locate_all(self._picture, guesses))
        return list(zip(map(middle_of, guesses), found, strict=True))

    def _checked(self, card: Located) -> Located:
        return with_seams_checked(card, self._picture) if CLEAN < card.doubt < 0.8 else card

    def _add(self, card: Located) -> None:
        # Only a likely card is worth exploring from, or a cloth would be searched all over.
        if card.doubt < 2 * NO_CARD:
            self._all.append(card)
            self._waiting.append(card)

    def _is_rivalled(self, card: Located) -> bool:
        """Whether another lattice is nearly as good, and has only this card in its way."""
        return any(
            rival.flaws < CLEAR_LEAD * card.flaws + CLEAN
            and JITTER < _apart(card, rival.middle) < NEARBY
            and [top for top in self._kept if _clashes(rival, top)] == [card]
            for rival in self._all
        )
