"""A second opinion on taught playing cards, from the ranks and suits in their corners.

A nine of clubs is more like a nine of spades than like itself under another lamp, so its picture
alone cannot say that it was never taught. Nor need glare or a stain put it in doubt.
"""

from collections.abc import Sequence
from functools import cached_property

from vision.card import Picture
from vision.deck import Example
from vision.finding.outline import Outline
from vision.playing_cards.networks import Networks
from vision.playing_cards.pack import TWINS


class Indices:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._cards: dict[str, set[str | None]] = {}

    def dispute(
        self, picture: Picture, outline: Outline, label: str, beaten: Sequence[str]
    ) -> bool:
        """Whether this is surely another playing card than the label's examples show."""
        taught = self._cards_of(label)
        if None in taught:
            return False
        # If it has been told from its twin, the picture is enough, and quicker.
        rivals = (card for rival in beaten for card in self._cards_of(rival) if card)
        if taught <= {TWINS[card] for card in rivals}:
            return False
        return self._card_in(picture, outline) not in {None, *taught}

    def confirm(self, picture: Picture, outline: Outline, label: str) -> bool:
        """Whether this is surely the playing card that the label shows, and that no other does."""
        taught = self._cards_of(label)
        if None in taught or (card := self._card_in(picture, outline)) not in taught:
            return False
        others = {one.shows[0] for one in self._examples} - {label}
        return not any(card in self._cards_of(other) for other in others)

    @cached_property
    def _networks(self) -> Networks:
        return Networks()

    def _cards_of(self, label: str) -> set[str | None]:
        if label not in self._cards:
            pictures = (one.picture for one in self._examples if one.shows == (label,))
            self._cards[label] = {self._card_in(one, Outline.of_picture(one)) for one in pictures}
        return self._cards[label]

    def _card_in(self, picture: Picture, outline: Outline) -> str | None:
        """Any scrap of print can pass for a joker, so that counts as no playing card."""
        seen = self._networks.look(picture, outline)
        return seen.labels[0] if seen.sure and seen.labels[0] in TWINS else None
