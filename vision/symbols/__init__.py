"""Reading cards that show one thing: a picture, a symbol or a colour.

`reader` is the way in. Each outline from the finder becomes a `face`, which `recogniser` compares
with the deck's examples by its picture (`matching`) or by its ink (`inks`). `pack_reader` and
`pack_recogniser` do the same for the built-in playing cards, which need no examples.
"""

from vision.symbols.cutting import cut_at, cut_example
from vision.symbols.reader import SymbolReader
from vision.symbols.recogniser import Recogniser

__all__ = ["Recogniser", "SymbolReader", "cut_at", "cut_example"]
