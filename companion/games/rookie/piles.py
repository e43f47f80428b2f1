"""Finds the nine piles, and keeps up with them as they drift."""

from collections import Counter
from dataclasses import replace

from companion.games.rookie.cards import PILES
from companion.games.rookie.layout import find_piles, pile_at, spot_of, usual_places, width_of
from companion.games.rookie.rules import Rookie
from vision.card import BACK, Card
from vision.scene import Scene

DRIFT = 0.05
"""The share of the way that a place moves towards its pile in each frame."""
ALIKE = 6
"""So many of the nine piles reading as the same unsure thing show a back that the deck lacks."""


class PileFinder:
    def __init__(self) -> None:
        self.places: dict[int, complex] | None = None
        self.strange_back: Card | None = None
        """A back that the deck does not know yet."""
        self._searched: object = None

    def spots(self, aspect: float) -> dict[int, complex]:
        return self.places or usual_places(aspect)

    def forget(self) -> None:
        self.places = self._searched = None

    def follow(self, scene: Scene, state: Rookie) -> bool:
        """Take in a scene. True if the piles have just been found, or found somewhere else."""
        cards = [one.card for one in scene.cards if one.settled and not one.hidden]
        holding = [pile for pile in PILES if state.piles[pile - 1]]
        if self.places is not None:
            shift = spot_of(scene.shift, scene.aspect)
            self.places = {pile: spot + shift for pile, spot in self.places.items()}
            present = self._drift(self.places, cards, scene.aspect)
            if not scene.still or len(present.intersection(holding)) > len(holding) * 2 / 3:
                return False
        key = holding, [(round(card.centre[0], 2), round(card.centre[1], 2)) for card in cards]
        if key == self._searched or (self.places is not None and len(holding) < len(PILES)):
            return False
        self._searched = key
        found = find_piles(cards, scene.aspect, holding, len(state.face_up))
        if found is None:
            return False
        self.places = found
        self._note_back([c for c in cards if spot_of(c.centre, scene.aspect) in found.values()])
        return True

    def with_backs(self, scene: Scene) -> Scene:
        """The scene, with every card that reads as the strange back taken for a back."""
        if self.strange_back is None:
            return scene
        shows = self.strange_back.shows
        cards = [
            replace(one, card=replace(one.card, shows=(BACK,)))
            if one.card.shows == shows and not one.card.sure
            else one
            for one in scene.cards
        ]
        return replace(scene, cards=tuple(cards))

    def _note_back(self, piles: list[Card]) -> None:
        readings = Counter(card.shows for card in piles if not card.sure)
        common = [card for card in piles if not card.sure and readings[card.shows] >= ALIKE]
        self.strange_back = common[0] if common else None

    @staticmethod
    def _drift(places: dict[int, complex], cards: list[Card], aspect: float) -> set[int]:
        """Move each place a little towards the card on it, and give the places that have one."""
        present = set()
        for card in cards:
            spot = spot_of(card.centre, aspect)
            if pile := pile_at(spot, places, width_of(card, aspect)):
                present.add(pile)
                if card.face_down:
                    places[pile] += DRIFT * (spot - places[pile])
        return present
