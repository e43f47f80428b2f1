"""A deck: the examples from which a reader knows what cards show."""

from dataclasses import dataclass
from typing import Literal

from vision.card import Picture

Kind = Literal["grid", "face"]
"""`grid` cards show 3×3 colours. `face` cards show one thing: a mark, a colour or a symbol."""


@dataclass(frozen=True, eq=False)
class Example:
    """One card cut from a photo. Pixels are kept, so a better reader can use an old deck."""

    shows: tuple[str, ...]
    picture: Picture
    """The card, straightened and small, in its true proportions."""
    corrected: bool = False
    """It came from a host's correction in play, and can be forgotten."""


@dataclass(frozen=True, eq=False)
class Deck:
    """What the cards of one game look like."""

    kind: Kind
    examples: tuple[Example, ...] = ()
    builtin: str | None = None
    """The built-in deck that these examples add to, if any."""
