"""The face-down cards of a 3×3 deck that has been taught its back."""

import cv2
import numpy as np

from vision.card import BACK, Card, Picture, Region
from vision.deck import Deck
from vision.faces import FaceReader
from vision.grid.search import search


class Backs:
    """A back shows one thing, so it is found as a single-label card is."""

    def __init__(self, deck: Deck) -> None:
        examples = tuple(example for example in deck.examples if example.shows == (BACK,))
        self._reader = FaceReader(Deck("face", examples)) if examples else None
        self._shows_a_cube = any(search(example.picture) for example in examples)

    def added_to(self, faces: list[Card], picture: Picture, region: Region | None) -> list[Card]:
        """Where a face and a back are read at one place, the face wins unless backs have grids."""
        if self._reader is None:
            return faces
        backs = [card for card in self._reader.find(picture, region) if card.sure]
        if self._shows_a_cube:
            return [face for face in faces if not any(_holds(b, face) for b in backs)] + backs
        return faces + [back for back in backs if not any(_holds(back, f) for f in faces)]


def _holds(outer: Card, inner: Card) -> bool:
    return cv2.pointPolygonTest(np.array(outer.corners, np.float32), inner.centre, False) >= 0
