"""Naming the playing card within an outline: by the networks, and by what the deck was taught."""

from collections import defaultdict
from collections.abc import Sequence

from vision.card import BACK, UNLIKE, Card, Picture
from vision.deck import Example
from vision.finding.outline import Outline
from vision.playing_cards.evidence import Evidence
from vision.playing_cards.networks import Networks
from vision.symbols.reader import NO_FACE
from vision.symbols.recogniser import Guess, Recogniser, card_at

LIKELY = 0.5
FAINT = "I cannot make out its corners."


class PackRecogniser:
    """Knows any ordinary pack. Examples add what the networks cannot read, or read wrongly."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._networks = Networks()
        self._taught = Recogniser(examples) if examples else None
        self._taken_for: dict[str, set[str | None]] = defaultdict(set)
        """What the networks make of each label's examples. None is no playing card."""
        for example in examples:
            seen = self._networks.look(example.picture, Outline.of_picture(example.picture))
            self._taken_for[example.shows[0]] |= _might_be(seen)
        self._suspect = {
            seen for label, all_seen in self._taken_for.items() for seen in all_seen - {label}
        }

    def read(self, picture: Picture, outline: Outline) -> Card | None:
        """The card, or None if it is no playing card."""
        seen = self._networks.look(picture, outline)
        guess = _guess(seen)
        own = card_at(picture, outline, guess) if guess else None
        if self._taught is None or (seen.sure and seen.labels[0] not in self._suspect):
            return own
        taught = self._taught.read(picture, outline)
        if taught is None:
            return own
        label = taught.shows[0]
        # An example must not claim a look-alike that was never taught, such as its rank in the
        # other red suit. So it counts only where the networks see this card as they saw it.
        if not _might_be(seen) & {label, *self._taken_for[label]}:
            return own or card_at(picture, outline, Guess([label], UNLIKE))
        if taught.sure or own is None or own.face_down:
            return taught
        if label != seen.labels[0] and seen.labels[0] in self._taken_for[label]:
            return card_at(picture, outline, _either([label, seen.labels[0]]))
        return own

    def confusable(self) -> list[tuple[str, str]]:
        """Pairs of taught labels that neither the pictures nor the networks tell apart."""
        pairs = self._taught.confusable() if self._taught else []
        return [(a, b) for a, b in pairs if self._taken_for[a] & self._taken_for[b]]


def _might_be(seen: Evidence) -> set[str | None]:
    labels: set[str | None] = {*seen.labels} if seen.face_up >= LIKELY else set()
    return labels if seen.plain else {*labels, None}


def _guess(seen: Evidence) -> Guess | None:
    if seen.sure:
        return Guess(seen.labels)
    if seen.face_up < LIKELY:
        return Guess([BACK], NO_FACE) if seen.face_down >= LIKELY else None
    if not seen.plain:
        return Guess(seen.labels, UNLIKE)
    return _either(seen.labels) if len(seen.labels) > 1 else Guess(seen.labels, FAINT)


def _either(labels: list[str]) -> Guess:
    return Guess(labels, f"It could be {labels[0]} or {labels[1]}.")
