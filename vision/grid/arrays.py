"""Names for the arrays that this package passes about."""

from typing import Any

from numpy.typing import NDArray

Reals = NDArray[Any]
Indices = NDArray[Any]
Flags = NDArray[Any]
Spots = NDArray[Any]
"""Points or offsets as complex numbers, x + iy, so that turning one is a multiplication."""
