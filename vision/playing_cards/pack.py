"""The cards of an ordinary pack."""

DECK = "playing-cards"
RANKS = ("a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k")
COURTS = RANKS[-3:]
SUITS = ("c", "d", "h", "s")
RED_SUITS = ("d", "h")
JOKER = "joker"
LABELS = (*(rank + suit for suit in SUITS for rank in RANKS), JOKER)
TWINS = {rank + a: rank + b for a, b in zip(SUITS, SUITS[::-1], strict=True) for rank in RANKS}
"""Each card's rank in the other suit of its colour."""

_FOUR = tuple((x, y) for x in (-1.0, 1.0) for y in (-1.0, 1.0))
_SIX = (*_FOUR, (-1, 0), (1, 0))
_EIGHT = (*_FOUR, *((x, y / 3) for x, y in _FOUR))
PIPS: dict[str, tuple[tuple[float, float], ...]] = {
    "a": ((0, 0),),
    "2": ((0, -1), (0, 1)),
    "3": ((0, -1), (0, 0), (0, 1)),
    "4": _FOUR,
    "5": (*_FOUR, (0, 0)),
    "6": _SIX,
    "7": (*_SIX, (0, -0.5)),
    "8": (*_SIX, (0, -0.5), (0, 0.5)),
    "9": (*_EIGHT, (0, 0)),
    "10": (*_EIGHT, (0, -2 / 3), (0, 2 / 3)),
}
"""Where the pips lie, right of and below the card's middle. The outermost are at 1."""
