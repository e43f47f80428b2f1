"""One learned finder for every deck: a picture in, cards' outlines and hands out.

`finder` runs a search, `sizes` chooses its scale, and `networks` runs the networks.
"""

from vision.finding.finder import Finder, Found
from vision.finding.memory import Memory
from vision.finding.outline import Outline

__all__ = ["Finder", "Found", "Memory", "Outline"]
