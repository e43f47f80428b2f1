"""Weighing three looks at a card: its face and its two index corners."""

import numpy as np

from vision.finding.outline import Floats
from vision.playing_cards import encoding
from vision.playing_cards.pack import JOKER, LABELS

SURE = 0.98
"""The least chance of a sure label, once it is known to be a playing card."""
PLAINLY_A_CARD = 0.8
"""The chance of a suited card or a joker that the face and one corner must each give."""
CLEAR = 0.85
"""One look must give this chance to a sure rank or suit, and none may give it to another."""
OFFERED = 0.01
"""The chance from which a label is worth offering."""
INDEPENDENCE = 0.8
"""The weight of each look. They share a font and a blur, so they err together."""


class Evidence:
    def __init__(self, answers: Floats) -> None:
        """`answers` has a row of log odds for the face, and then one for each corner."""
        groups = [answers[:, group] for group in (encoding.KIND, encoding.RANK, encoding.SUIT)]
        kinds, ranks, suits = map(_chances, groups)
        # A corner under a thumb says nothing of the card, so only the clearer one counts.
        kind = (kinds[0] + kinds[1:][kinds[1:, encoding.OTHER].argmin()]) / 2
        rank, suit = (_chances(INDEPENDENCE * group.sum(axis=0)) for group in groups[1:])
        suited, joker = kind[encoding.SUITED], kind[encoding.JOKER]
        chances = np.append(suited * np.outer(suit, rank), joker) / (suited + joker)
        order = np.argsort(-chances)[: max(1, int((chances >= OFFERED).sum()))]

        self.labels = [LABELS[place] for place in order]
        """Likeliest first."""
        self.face_up = float(suited + joker)
        """The chance that it is a playing card's face, the right way round."""
        self.face_down = float(kinds[0, encoding.BACK])
        self.strength = self.face_up * float(chances.max())
        """The chance that its first label is right."""
        seen_as = encoding.JOKER if self.labels[0] == JOKER else encoding.SUITED
        self.plain = bool(min(kinds[0, seen_as], kinds[1:, seen_as].max()) >= PLAINLY_A_CARD)
        """The face and at least one corner agree on what sort of card it is."""
        agreed = rank.max() * suit.max() >= SURE and _agree(ranks, rank) and _agree(suits, suit)
        self.sure = self.plain and (seen_as == encoding.JOKER or bool(agreed))


def _chances(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


def _agree(looks: Floats, together: Floats) -> bool:
    """Hunches alone are not enough: the corners of a card beneath give them, in a fanned pile."""
    return bool(np.flatnonzero(looks.max(axis=0) >= CLEAR).tolist() == [together.argmax()])
