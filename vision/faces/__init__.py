"""Reading cards that show one thing: a coloured mark, a colour, or a symbol.

A picture goes through `view`, `outlines` and `around` (where cards may lie), `edges`, `marks` and
`panels` (what each looks like), `matching`, `search` and `reader`.
"""

from vision.faces.cutting import cut_example
from vision.faces.reader import FaceReader

__all__ = ["FaceReader", "cut_example"]
