"""Rebuilds the peaks that a shout loses when it overloads the microphone."""

import numpy as np
from numpy.typing import NDArray

FLAT_WITHIN = 0.995
"""Samples this near to their frame's peak are on a flat top."""
FLAT_SHARE = 0.02
"""Unclipped speech has fewer such samples than this."""
MOMENTUM = 0.9
"""Carrying on in the last direction does the work of several passes."""
THRESHOLDS = np.geomspace(0.3, 0.02, 20).astype(np.float32)
"""As shares of the strongest harmonic. Each pass lets in weaker ones."""


def unclipped(
    frames: NDArray[np.float32], window: NDArray[np.float32], size: int
) -> NDArray[np.float32]:
    """The windowed frames. Flat tops are filled from the harmonics that explain the rest."""
    peaks = np.abs(frames).max(axis=1, keepdims=True)
    flat = np.abs(frames) > FLAT_WITHIN * peaks
    clipped = flat.mean(axis=1) > FLAT_SHARE
    windowed: NDArray[np.float32] = (frames - frames.mean(axis=1, keepdims=True)) * window
    if not clipped.any():
        return windowed
    known = guess = windowed[clipped]
    outwards = np.sign(frames[clipped]) * flat[clipped]
    earlier = guess
    for threshold in THRESHOLDS:
        spectrum = np.fft.rfft(guess + MOMENTUM * (guess - earlier), size)
        power = np.abs(spectrum) ** 2
        least = threshold**2 * power.max(axis=1, keepdims=True) + np.finfo(np.float32).tiny
        smooth = np.fft.irfft(spectrum * (power / (power + least)), size)[:, : len(window)]
        earlier, guess = guess, known + outwards * np.maximum(outwards * (smooth - known), 0)
    windowed[clipped] = guess
    return windowed
