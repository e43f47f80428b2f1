"""Finding the 3×3 cards among the finder's outlines, and what keeps each from being read."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from vision.card import BACK, COVERED, WHOLE, Card, Picture, Region
from vision.deck import Example
from vision.finding import Finder, Found, Memory, Outline
from vision.finding.sizes import ON_A_SCREEN, guessed_width
from vision.grid.decoys import is_decoy, is_marked, is_pictured_on
from vision.grid.fingers import has_a_finger
from vision.grid.lattice import posed
from vision.grid.layout import CLEAN, NO_CARD, UNCLEAR, Laid, cards_on_top
from vision.grid.locator import HIDDEN, USUAL_EDGE, Located, Locator, lattice_within
from vision.grid.patch import Cells, measure
from vision.labels import CELLS
from vision.symbols.recogniser import Guess, Recogniser, card_at

GLARE = "glare hides one of its cells"
UNCLEAR_EDGE = "it is not clear where the card ends"

LEAST_SCORE, GOOD_SCORE, EASY_SCORE = 0.3, 0.8, 0.92
"""Of the finder's outlines: any that may be a card, one that likely is, and one found with ease."""
ZOOM = 1.2
"""At the finder's usual scale, nine small cells can pass for a flowered cloth."""
NEW_SIZE, SLIGHTLY_NEW = 1.25, 1.1
"""The ratio to the size sought beyond which a picture is searched again: if easy, and if not."""
BETWEEN = 0.3
"""Pitches from a card's middle beyond which its outline may have been meant for another."""
AGREED = 0.5
"""The share of its doubt that is left to a card which both networks see in one place."""
MOST_CELLS = 12
"""Outlines that are tried as one cell, in a picture that seems to hold no card."""
PLAINLY_A_BACK = 0.72
"""The likeness at a glance from which a thing with no cells needs no closer look."""
HAND = 0.9
"""The finder's chance of a hand on a cell from which that alone makes it covered."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A face-up card whose colours are yet to be named."""

    place: Located
    cells: Cells
    doubt: str


class Search:
    """`backs` are the examples of the deck's back, if it was taught."""

    def __init__(self, backs: list[Example]) -> None:
        # The locator needs only rough outlines.
        self.finder = Finder(LEAST_SCORE, exact=False, zoom=ZOOM)
        self._memory = Memory()
        self.locator = Locator()
        self.backs = Recogniser(backs) if backs else None
        self.back_shows_a_cube = any(self._is_like_a_face(back.picture) for back in backs)

    def find(self, picture: Picture, region: Region | None = None) -> tuple[list[Grid], list[Card]]:
        """The top cards that are face up, and those that are face down.

        With no region, a picture that has no card of the known size is searched at every size.
        """
        look = _Look(self, picture, self._memory.recall(picture, region))
        known = self.finder.card_width
        # A game's first flip should not wait for every size to be tried, so the usual one is first.
        sought = known or guessed_width(picture)
        look.at_size(sought, region or WHOLE)
        size_holds = (region or look.width or look.backs) if known else look.easy
        if not size_holds:
            look.at_any_size(region)
        if look.width and not (known and region):
            self.finder.card_width, slack = look.width, NEW_SIZE if look.easy else SLIGHTLY_NEW
            if not 1 / slack < look.width / sought < slack:
                look.at_size(look.width, region or WHOLE)
        self._memory.keep(picture, look.backs)
        least = ON_A_SCREEN * known if known and region else 0
        return look.grids(region or WHOLE, least), list(look.backs.values())

    def _is_like_a_face(self, back: Picture) -> bool:
        edge = Outline.of_picture(back).corners
        return self.locator.locate(back, lattice_within(edge)).doubt < 1


def _agree(face: Located, outline: Outline) -> bool:
    """Whether the finder saw this card with ease, and where the locator did."""
    return outline.score >= EASY_SCORE and abs(outline.spot - face.middle) < BETWEEN * face.pitch


def _vouched_for(face: Located, outline: Outline) -> Located:
    vouched = _agree(face, outline) and face.doubt < UNCLEAR
    return replace(face, doubt=face.doubt * AGREED) if vouched else face


class _Look:
    """What has been found in one picture so far."""

    _found: Found

    def __init__(self, search: Search, picture: Picture, known: dict[Outline, Card]) -> None:
        self._search, self._picture, self._known = search, picture, known
        self._card_width = search.finder.card_width or 0
        self._sharpened = cache(partial(search.finder.sharpened, picture))
        self._as_backs: dict[Outline, Card | None] = dict(known)
        self._faces: dict[Outline, Located] = {}
        self._cards: list[Laid] = []
        self.backs: dict[Outline, Card] = {}
        self.easy = False
        """Whether the finder saw cards at the size sought, and each just where it lies."""

    @property
    def width(self) -> float | None:
        """Pixels across the cards that are plainly cards, if there are any."""
        pitches = [card.place.pitch for card in self._cards if not card.unclear]
        return 2 * USUAL_EDGE * statistics.median(pitches) if pitches else None

    def at_size(self, width: float, region: Region) -> None:
        self._found = self._search.finder.find_at(self._picture, region, width, self._known)
        outlines = self._found.outlines
        faces = self._located(outlines)
        agreed = [_agree(face, one) for one, face in faces.items() if face.doubt < CLEAN]
        # An outline that is astray, or too wide, may be of cards that touch.
        widest = max((one.width for one in outlines if one.score >= GOOD_SCORE), default=0)
        self.easy = min(agreed, default=False) and widest < NEW_SIZE * width
        self._settle(outlines, thorough=not self.easy)

    def at_any_size(self, region: Region | None) -> None:
        def suits(outline: Outline) -> float:
            face = self._located([outline]).get(outline)
            if face is None or self._back(outline):
                return 1
            return 1 - face.doubt if face.doubt < 1 and not self._is_only_a_picture(face) else 0

        self._found = self._search.finder.find(self._picture, region, suits)
        self._settle(self._found.outlines)
        if not (self.width or self.backs):
            self._settle(self._found.outlines, self._hints())

    def grids(self, region: Region, least_width: float) -> list[Grid]:
        size = self._picture.shape[1::-1]
        left, top, right, bottom = np.multiply(region, size * 2).tolist()
        grids = []
        cards = [one for one in self._cards if 2 * USUAL_EDGE * one.place.pitch > least_width]
        places = [card.place for card in cards]
        for card, cells in zip(cards, measure(self._picture, places), strict=True):
            if is_decoy(card.place, cells, self._picture, self._search.locator):
                continue
            x, y = card.place.middle.real, card.place.middle.imag
            on_a_back = any(one.holds((x, y)) for one in self.backs)
            if left <= x <= right and top <= y <= bottom and not on_a_back:
                grids.append(Grid(card.place, cells, self._doubt(card, cells)))
        return grids

    def _settle(
        self, outlines: list[Outline], more: Sequence[Located] = (), thorough: bool = True
    ) -> None:
        faces = self._located(outlines)
        self.backs = {one: card for one in outlines if (card := self._back(one))}
        seen = [*(face for one, face in faces.items() if one not in self.backs), *more]
        # Cards that the finder met at other sizes count too.
        seen += [one for one in self._faces.values() if one.doubt < NO_CARD and one not in seen]
        cards = cards_on_top(self._search.locator, self._picture, seen, thorough)
        self._cards = [card for card in cards if not self._is_only_a_picture(card.place)]

    def _is_only_a_picture(self, face: Located) -> bool:
        """Of a cube, on an untaught back. Its size would be learnt, and no card found again."""
        backs = [one for one in self._faces if is_pictured_on(face, one)]
        # One of the cards' own size need not show its edges.
        if any(1 / NEW_SIZE < self._card_width / one.width < NEW_SIZE for one in backs):
            return True
        exact = filter(None, map(self._sharpened, backs))
        return any(
            one.score * one.edges > GOOD_SCORE and is_pictured_on(face, one) for one in exact
        )

    def _located(self, outlines: list[Outline]) -> dict[Outline, Located]:
        """What the locator makes of each, but for those that are known to be backs."""
        outlines = [one for one in outlines if one not in self._known]
        new = [one for one in outlines if one not in self._faces]
        guesses = [lattice_within(one.corners) for one in new]
        faces = self._search.locator.locate_all(self._picture, guesses)
        self._faces |= zip(new, map(_vouched_for, faces, new), strict=True)
        return {one: self._faces[one] for one in outlines}

    def _back(self, outline: Outline) -> Card | None:
        if outline not in self._as_backs:
            self._as_backs[outline] = self._read_back(outline)
        return self._as_backs[outline]

    def _read_back(self, outline: Outline) -> Card | None:
        backs, cube = self._search.backs, self._search.back_shows_a_cube
        face = self._faces.get(outline)
        if backs is None or (not cube and face and face.doubt < NO_CARD):
            return None
        card: Card | None
        if not cube and backs.likeness_at_a_glance(self._picture, outline) > PLAINLY_A_BACK:
            card = card_at(self._picture, outline, Guess([BACK]))
        else:
            exact = self._sharpened(outline)
            card = backs.read(self._picture, exact) if exact else None
        return card if card and card.sure else None

    def _hints(self) -> list[Located]:
        """An outline may be of one cell, and a card may fill the picture."""
        height, width = self._picture.shape[:2]
        likeliest = sorted(self._faces, key=lambda one: -one.score)[:MOST_CELLS]
        guesses = [lattice_within(one.corners) @ posed(0, 3.5) for one in likeliest]
        guesses.append(posed(complex(width, height) / 2, min(width, height) / 2 / USUAL_EDGE))
        found = self._search.locator.locate_all(self._picture, guesses)
        return [one for one in found if one.doubt < 2 * NO_CARD]

    def _doubt(self, card: Laid, cells: Cells) -> str:
        place = card.place
        height, width = self._picture.shape[:2]
        in_view = [0 < spot.real < width and 0 < spot.imag < height for spot in place.spots]
        if all(in_view):
            hidden = place.most_hidden > HIDDEN or has_a_finger(place, cells, self._picture)
        else:
            # Beyond the picture's edge a cut cell is smeared out, which looks like a finger.
            hidden = place.most_hidden > 2 * HIDDEN or not all(in_view[:CELLS])
        pixels = np.array(place.spots[:CELLS])[:, None].view(float)
        if hidden or self._found.hand_at(pixels).max() > HAND:
            return COVERED
        if cells.dazzled:
            return GLARE
        return UNCLEAR_EDGE if card.unclear or is_marked(place, cells) else ""
