"""Drawn tables for the demo, tests and benchmarks, and decks to print.

The hands that play on a `DrawnTable` are in `companion.drawing.gestures`.
"""

from companion.drawing.conditions import Conditions
from companion.drawing.pieces import Hand, Piece
from companion.drawing.printing import Printable, write_pdf
from companion.drawing.table import DrawnTable

__all__ = ["Conditions", "DrawnTable", "Hand", "Piece", "Printable", "write_pdf"]
