"""Find the cards of a deck in a picture, and say how sure each reading is."""

import numpy as np

from vision.card import Card, Picture, Region
from vision.deck import Deck
from vision.deck_file import all_examples
from vision.faces.matching import Match, Matcher
from vision.faces.search import FAR, NEAR, Reading, Search, best_of_each
from vision.faces.view import View

SURE_SUPPORT = 0.6
"""The share of a sure card's outline that must be seen."""


class FaceReader:
    """Reads cards that show one thing: a coloured mark, a colour, or a symbol."""

    def __init__(self, deck: Deck) -> None:
        self._matcher = Matcher(all_examples(deck))

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        view = View(picture, region)
        search = Search(view, self._matcher)
        readings = best_of_each(one for one in search.readings if one.distance < FAR)
        cards = [_card(view, one, one.match) for one in readings if one.match]
        return [card for card in cards if region is None or _within(card, region)]

    def confusable(self) -> list[tuple[str, str]]:
        return self._matcher.confusable()


def _card(view: View, reading: Reading, match: Match) -> Card:
    quad = reading.outline.quad
    corners = view.to_fractions(np.roll(quad, -int(quad.sum(axis=1).argmin()), axis=0))
    (centre,) = view.to_fractions(reading.outline.centre[None])
    doubt = ""
    if match.distance > NEAR:
        doubt = "It looks like no card of this deck."
    elif match.rivals:
        doubt = f"It could be {match.label} or {match.rivals[0]}."
    elif reading.outline.support < SURE_SUPPORT:
        doubt = "Its edges cannot be seen."
    others = tuple((label,) for _, label in match.ranked[1:4]) if doubt else ()
    return Card((match.label,), centre, not doubt, corners, doubt, others)


def _within(card: Card, region: Region) -> bool:
    return region[0] <= card.centre[0] <= region[2] and region[1] <= card.centre[1] <= region[3]
