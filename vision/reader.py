"""The front door: a reader for any deck. OpenCV is imported only when one is made."""

from typing import Protocol

import numpy as np

from vision.card import Card, Picture, Region
from vision.deck import Deck
from vision.deck_file import DEFAULT_DECK, is_playing_cards, load_deck
from vision.errors import PictureError


class Reader(Protocol):
    """Finds and reads the cards of one deck. Give each thread its own."""

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        """The top cards, backs too where the deck knows its back, in whole-picture fractions."""

    def confusable(self) -> list[tuple[str, str]]:
        """Pairs of labels that look too alike to tell apart."""


def reader_for(deck: Deck) -> Reader:
    from vision.grid import GridReader
    from vision.slips import without_slips
    from vision.symbols import SymbolReader

    if is_playing_cards(deck):
        from vision.symbols.pack_reader import PackReader

        return PackReader(deck)
    return (GridReader if deck.kind == "grid" else SymbolReader)(without_slips(deck))


def face_up(cards: list[Card]) -> list[Card]:
    return [card for card in cards if not card.face_down]


def read_cards(picture: Picture, deck: Deck | None = None) -> list[Card]:
    """The face-up cards in a picture. With no deck, it looks for untaught 3×3 cards."""
    is_array = isinstance(picture, np.ndarray) and picture.dtype == np.uint8
    if not is_array or picture.shape[2:] != (3,) or not picture.size:
        raise PictureError("a picture must be a height × width × 3 array of bytes")
    return face_up(reader_for(deck or load_deck(DEFAULT_DECK)).find(picture))
