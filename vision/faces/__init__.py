"""Reading cards that show one thing: a coloured mark, a colour, or a symbol.

`reader` is the way in. `search` guesses outlines (`outlines`, `ragged`, `prints`, `around`) and
fits them to `edges`. Each is described as a `look` (`marks`, `panels`, `emblems`), which
`matching` compares with the deck's `examples`. `choosing` then keeps one reading of each card.
"""

from vision.faces.cutting import cut_example
from vision.faces.reader import FaceReader

__all__ = ["FaceReader", "cut_example"]
