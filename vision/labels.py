"""The words for what cards show."""

import unicodedata
from collections.abc import Sequence

from vision.card import BACK
from vision.errors import DeckError

CELLS = 9
COLOURS = ("white", "yellow", "orange", "red", "green", "blue")
"""The colours that a 3×3 deck knows without teaching."""
MAX_COLOURS = 12
"""More than this cannot be told apart under household light."""
MAX_LABEL_LENGTH = 40


def tidy(shows: Sequence[str]) -> tuple[str, ...]:
    """One label or nine, trimmed and in lower case. Raises DeckError."""
    words = tuple(unicodedata.normalize("NFKC", " ".join(word.split())).lower() for word in shows)
    if len(words) not in (1, CELLS):
        raise DeckError(f"a card shows one label, or nine cells joined by +, not {len(words)}")
    for word in words:
        if not word:
            raise DeckError("a label is empty")
        if len(word) > MAX_LABEL_LENGTH:
            raise DeckError(f"a label is over the limit of {MAX_LABEL_LENGTH} characters")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in word):
            raise DeckError(f"the label {word!r} holds a character that cannot be shown")
    if len(words) == CELLS and BACK in words:
        raise DeckError(f"“{BACK}” stands alone: it is no colour of a cell")
    return words


def check_kind(kind: str, shown: Sequence[tuple[str, ...]]) -> None:
    """Raise DeckError unless cards that show these belong in a deck of this kind."""
    size = CELLS if kind == "grid" else 1
    if any(len(shows) != size and shows != (BACK,) for shows in shown):
        raise DeckError("a deck holds 3×3 cards or cards with one label, but not both")
    colours = {word for shows in shown for word in shows}.union(COLOURS) - {BACK}
    if kind == "grid" and len(colours) > MAX_COLOURS:
        raise DeckError(f"a 3×3 deck has {MAX_COLOURS} colours at most, the usual six included")
