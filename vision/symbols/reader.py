"""The reader for decks whose cards show one thing."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from vision.card import BACK, STRANGE, UNLIKE, Card, Picture
from vision.deck import Deck
from vision.deck_file import all_examples
from vision.finding import Outline
from vision.finding.boards import alike
from vision.finding.lengths import longer_starts
from vision.finding.pairs import TOO_LONG, ends_of
from vision.symbols.colour_names import is_colour, is_pictured
from vision.symbols.recogniser import (
    OTHER_INDEX,
    PLAINLY_A_CARD,
    Guess,
    Recogniser,
    card_at,
)
from vision.symbols.searching import LIKELY_A_CARD, LabelReader, Read, Tries

WELL_PLACED = 0.97
"""The finder's score from which an outline is not worth a second look."""
LEAST_EDGES = 0.8
"""Below that score, a colour is believed only if this share of its outline is seen."""
BORROWED_EDGES, CERTAIN = 0.7, 0.99
"""The most of a gap's outline that the cards round it show, and the most that it scores."""
UNSEEN = 0.02
"""The finder's doubt times the share of edges not seen. A mug or a gap has more than a card."""
SQUARE = 1.42
"""The aspect that a tilt can give a square. A longer thing may be a phone."""
PLAINLY_SQUARE = 1.25
"""A longer one may be a card that was outlined with its neighbour's border."""
NEIGHBOURS, ODD_SIZE = 3, 1.75
"""A card's area is within this ratio of its nearest few neighbours', even under a tilted camera."""
FAINTER = 0.06
"""And its share of edges is at most this far below the lower quartile of the others'."""
FAMILIAR = 0.2
"""The likeness at a glance from which an unknown thing may be a pile, outlined as one card."""
ON_A_PILE = (0, 0.15, -0.15, 0.15j, -0.15j), (0, 14, -14)
"""Where a top card is sought by its print: card widths from the pile's middle, and degrees."""
BESIDE_A_RIM = 0.78
"""Or in this share of the outline, at each side in turn."""
PLACES_TRIED, WORTH_ALIGNING = 2, 0.4
"""Of those, the likeliest few are aligned, if they have this likeness at a glance."""
NO_FACE = "It shows no face that I know, so it may be face down."
NO_EDGES = "I cannot see its edges."
WRONG_SIZE = "It is not the size of the cards beside it."


class SymbolReader(LabelReader):
    """Reads cards that show one thing: a picture, a symbol or a colour."""

    def __init__(self, deck: Deck) -> None:
        super().__init__()
        examples = all_examples(deck)
        self._recogniser = Recogniser(examples, deck.builtin is None)
        sides = [sorted(one.picture.shape[:2]) for one in examples]
        self._shape = statistics.median([long / short for short, long in sides] or [1])
        # A built-in deck also meets cards from other printers, whose backs it has never seen.
        self._any_back = deck.builtin is not None

    def confusable(self) -> list[tuple[str, str]]:
        """Pairs of labels that look too alike to tell apart."""
        return self._recogniser.confusable()

    def _together(self, picture: Picture, cards: dict[Outline, Card]) -> dict[Outline, Card]:
        # This comes after the second looks, since corners can be read in a poor outline.
        cards = {one: self._recogniser.confirmed(picture, one, card) for one, card in cards.items()}
        backs = [one for one, card in cards.items() if card.doubt == NO_FACE and _is_likely(one)]
        for outline, card in list(cards.items()):
            # Anything round is a little like a coloured dot. Few things are like a picture.
            vague = card.unfamiliar and is_colour(card.shows[0])
            faint = (vague or card.doubt == NO_FACE) and not _is_likely(outline)
            if faint or card.doubt == UNLIKE:
                if any(alike(picture, outline, back) for back in backs[:NEIGHBOURS]):
                    cards[outline] = card_at(picture, outline, Guess([BACK], NO_FACE))
                elif faint:
                    del cards[outline]
        sure = {*self._memory, *(one for one, card in cards.items() if card.sure)}
        for outline, card in list(cards.items()):
            if is_pictured(card) or len(rest := sure - {outline}) < NEIGHBOURS:
                continue
            others = sorted(rest, key=lambda one: abs(one.spot - outline.spot))
            if _is_the_cloth(outline, others):
                del cards[outline]
            elif card.sure and (doubt := self._oddness(card.shows[0], outline, others)):
                cards[outline] = replace(card, sure=False, doubt=doubt)
        return cards

    def _suits(self, card: Card | None) -> float:
        if card is None:
            return 0.02
        return 0.3 if card.covered or card.unfamiliar or card.doubt in (NO_FACE, NO_EDGES) else 1

    def _may_be_misplaced(self, picture: Picture, outline: Outline, card: Card | None) -> bool:
        if outline.hand is not None and (card is None or card.doubt in (STRANGE, NO_FACE)):
            return False  # Only a near miss is worth it, since the hand will soon lift.
        if card is None:
            if outline.score < WELL_PLACED or self._is_misshapen(outline):
                return True
            return self._recogniser.likeness_at_a_glance(picture, outline) > FAMILIAR
        if card.doubt == NO_FACE:  # An untaught back is no clearer for it, if that is what it is.
            return outline.score < WELL_PLACED or max(outline.size) > PLAINLY_SQUARE * outline.width
        return not card.sure and card.doubt != OTHER_INDEX

    def _other_outlines(self, picture: Picture, outline: Outline, read: Read) -> Tries:
        for near in self._likeliest_places(picture, outline, read(outline)):
            if placed := self._recogniser.placed(picture, near):
                yield [placed]
        if not outline.covered:
            yield from self.finder.parted(picture, outline, self._shape)
            yield from self.finder.second_looks(picture, outline)

    def _likeliest_places(
        self, picture: Picture, outline: Outline, card: Card | None
    ) -> Iterator[Outline]:
        """Where its card may lie, if it was cut short or outlined together with its pile."""
        if outline.hand is not None:
            return  # No outline would make a card with a thumb on it fit well enough.
        if card and not outline.covered:
            yield outline
        places, width = self._longer_starts(outline), self.finder.card_width or outline.width
        if not outline.covered:
            zoom = width * math.sqrt(self._shape / outline.area)
            for step, degrees in product(*ON_A_PILE):
                places.append(outline.posed(outline.spot + step * width, zoom, degrees))
            for side, ends in product((0, 1), ((0, BESIDE_A_RIM), (1 - BESIDE_A_RIM, 1))):
                places.append(outline.span(side, *ends))
        glances = {one: self._recogniser.likeness_at_a_glance(picture, one) for one in places}
        likely = (one for one in places if glances[one] > WORTH_ALIGNING)
        yield from sorted(likely, key=lambda one: -glances[one])[:PLACES_TRIED]

    def _is_misshapen(self, outline: Outline) -> bool:
        width = self.finder.card_width or outline.width
        return any(self._longer_starts(outline)) or any(ends_of(outline, width, self._shape))

    def _longer_starts(self, outline: Outline) -> list[Outline]:
        return list(longer_starts(outline, self.finder.card_width or outline.width, [self._shape]))

    def _read(self, picture: Picture, outline: Outline) -> Card | None:
        card = self._recogniser.read(picture, outline)
        # A picture that matches vouches for its outline. A mere colour does not.
        if is_pictured(card):
            return card
        # A blank back in a regular board scores low. `_together` checks it against the others.
        if outline.score < LIKELY_A_CARD and (card or not self._may_be_a_back(outline)):
            return None
        edged = outline.edges >= LEAST_EDGES or outline.score >= WELL_PLACED
        if card and card.sure and not (edged and outline.score >= PLAINLY_A_CARD):
            return replace(card, sure=False, doubt=NO_EDGES)
        if (card is None or card.doubt == STRANGE) and self._may_be_a_back(outline):
            return card_at(picture, outline, Guess([BACK], NO_FACE))
        return card

    def _oddness(self, label: str, outline: Outline, others: list[Outline]) -> str:
        """A lid or a flower can pass for a card by its colour, but not beside real ones."""
        usual = statistics.median(other.area for other in others[:NEIGHBOURS])
        if not 1 / ODD_SIZE < outline.area / usual < ODD_SIZE:
            return WRONG_SIZE
        alone = abs(others[0].spot - outline.spot) > 1.1 * max(outline.size)
        faint = outline.edges < statistics.quantiles(one.edges for one in others)[0] - FAINTER
        return NO_EDGES if alone and faint and self._recogniser.knows_by_colour_alone(label) else ""

    def _may_be_a_back(self, outline: Outline) -> bool:
        square = max(outline.size) < SQUARE * outline.width
        return self._any_back and square and not outline.covered


def _is_likely(outline: Outline) -> bool:
    """Whether its outline alone makes it a card."""
    return outline.score >= LIKELY_A_CARD and (1 - outline.score) * (1 - outline.edges) < UNSEEN


def _is_the_cloth(outline: Outline, others: list[Outline]) -> bool:
    """A gap that has no edges but those of the cards round it, or a flower smaller than them."""
    usual = statistics.median(max(other.size) for other in others[:NEIGHBOURS])
    faint = outline.edges < BORROWED_EDGES and outline.score < CERTAIN
    small = ODD_SIZE * outline.area < min(other.area for other in others)
    return faint and (small or max(outline.size) > TOO_LONG * usual)
