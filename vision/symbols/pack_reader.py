"""The reader for playing cards."""

from dataclasses import replace

import numpy as np

from vision.card import Card, Picture
from vision.deck import Deck
from vision.deck_file import all_examples
from vision.finding import Outline
from vision.playing_cards.pack import JOKER
from vision.symbols.pack_recogniser import PackRecogniser
from vision.symbols.reader import LEAST_EDGES, PLAINLY_SQUARE
from vision.symbols.recogniser import PLAINLY_A_CARD
from vision.symbols.searching import LIKELY_A_CARD, LabelReader, Read, Tries

MOST_PILES = 13
SHAPE, LONGEST = 1.45, 2.0
"""A card's length over its width, and that under a leaning camera. A line of print is longer."""
NARROWEST, WIDEST = 40, 0.75
"""Pixels across the smallest card that can be read, and the most of a picture that a pile fills."""
ROUND_THE_FRAME = ((1.3, 1.18), (1.8, 1.5))
"""A card's width and length over its printed frame's: with plain indices, and with jumbo ones."""


class PackReader(LabelReader):
    """Reads the rank and suit of any ordinary pack, and whatever else the deck was taught."""

    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self._recogniser = PackRecogniser(all_examples(deck))

    def confusable(self) -> list[tuple[str, str]]:
        """Pairs of labels that look too alike to tell apart."""
        return self._recogniser.confusable()

    def _read(self, picture: Picture, outline: Outline) -> Card | None:
        card = self._recogniser.read(picture, outline)
        # A joker has no index to vouch for its outline, and any scrap of print can pass for one.
        scrap = outline.score < PLAINLY_A_CARD or max(outline.size) > LONGEST * outline.width
        if card and card.shows == (JOKER,) and scrap:
            return None
        return card if card and (card.sure or outline.score >= LIKELY_A_CARD) else None

    def _together(self, picture: Picture, cards: dict[Outline, Card]) -> dict[Outline, Card]:
        if self.finder.card_width:
            return cards
        # Before any card has shown its size, a cloth's checks and a phone can pass for backs.
        backs = [outline for outline, card in cards.items() if _is_untaught_back(card)]
        widest = WIDEST * min(picture.shape[:2])
        false = [one for one in backs if len(backs) > MOST_PILES or not _may_be_a_pile(one, widest)]
        return {outline: card for outline, card in cards.items() if outline not in false}

    def _suits(self, card: Card | None) -> float:
        # An untaught back shows nothing, since the squares of a cloth pass for backs.
        if card is None or _is_untaught_back(card):
            return 0
        return 1 if card.sure else 0.3

    def _may_be_misplaced(self, picture: Picture, outline: Outline, card: Card | None) -> bool:
        """An untaught back is no clearer for a better outline."""
        return not outline.covered and (card is None or not (card.sure or card.face_down))

    def _other_outlines(self, picture: Picture, outline: Outline, read: Read) -> Tries:
        yield from self.finder.parted(picture, outline, SHAPE)
        # On a white table, the finder may follow the frame that is printed inside the indices.
        for wider, longer in ROUND_THE_FRAME:
            yield [_enlarged(outline, wider, longer)]
        yield from self.finder.second_looks(picture, outline)
        if outline.hand is None and read(outline):
            yield self._top_of_pile(picture, outline, read)

    def _top_of_pile(self, picture: Picture, pile: Outline, read: Read) -> list[Outline]:
        """Among many tries one may be sure by chance, so two must agree, and none differ."""
        tries = ((one, read(one)) for one in self.finder.tops_within(picture, pile))
        sure = {one: card.shows for one, card in tries if card and card.sure}
        agreed = len(sure) > 1 and len(set(sure.values())) == 1
        return [max(sure, key=lambda one: one.edges)] if agreed else []


def _enlarged(outline: Outline, wider: float, longer: float) -> Outline:
    across, down = outline.size
    first, second = (wider, longer) if across < down else (longer, wider)
    spread = outline.corners + (outline.corners - outline.corners[[1, 0, 3, 2]]) * (first - 1) / 2
    corners = spread + (spread - spread[::-1]) * (second - 1) / 2
    return replace(outline, corners=corners.astype(np.float32), hand=None)


def _may_be_a_pile(outline: Outline, widest: float) -> bool:
    shape = max(outline.size) / outline.width
    plain = outline.edges >= LEAST_EDGES
    return plain and NARROWEST <= outline.width <= widest and PLAINLY_SQUARE <= shape <= LONGEST


def _is_untaught_back(card: Card) -> bool:
    return card.face_down and not card.sure
