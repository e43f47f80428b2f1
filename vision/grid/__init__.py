"""Reading cards that show 3×3 coloured cells.

A picture passes through `cells`, `lattice`, `patch` and `search`, which find the cards, and then
through `namer`, which names their colours. `reader` joins the two halves.
"""

from vision.grid.examples import cut_example
from vision.grid.reader import GridReader

__all__ = ["GridReader", "cut_example"]
