"""Turns sound at any rate into spectra, and spectra into what the speech model was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from companion.devices.voice.clipping import unclipped
from companion.devices.voice.sphinx_files import CEPSTRA

Floats = NDArray[np.float32]

# The model's own front end.
FRAME_S, WINDOW_S = 0.010, 0.0256
LOWEST_HZ, HIGHEST_HZ, BANDS = 130.0, 6800.0, 25
MODEL_RATE, EMPHASIS, LIFTER = 16_000, 0.97, 22

BIN_HZ = 31.25
BINS = 256
"""Spectra stop at 8 kHz, whatever the rate."""
FREQUENCIES = np.arange(BINS) * BIN_HZ
VOICE_BINS = slice(int(250 / BIN_HZ), int(4000 / BIN_HZ))
"""Loudness is measured here, above hum and thumps and below hiss."""
CANCELLED = 0.1
"""A mix with less than this share of its loudest channel's power has lost the voice."""
NOTHING = 1e-12
"""The power of digital silence: 120 dB below full scale."""


def mono(channels: Floats) -> Floats:
    """The mean of the columns, or the loudest where they cancel, as a miswired pair does."""
    mean: Floats = channels.mean(axis=1)
    powers = (channels**2).sum(axis=0)
    return mean if mean @ mean >= CANCELLED * powers.max() else channels[:, powers.argmax()]


class Analyser:
    """Gives a power spectrum for each 10 ms of a sound that arrives in pieces."""

    def __init__(self, rate: int) -> None:
        self._hop = rate * FRAME_S
        self._size = round(rate / BIN_HZ)
        window = np.hanning(round(rate * WINDOW_S))
        self._window = (window * np.sqrt(2 / (self._size * window @ window))).astype(np.float32)
        self._kept: Floats = np.zeros(0, np.float32)
        self._next = 0.0

    def feed(self, samples: Floats) -> Floats:
        sound, width = np.concatenate([self._kept, samples]), len(self._window)
        starts = np.arange(self._next, len(sound) - width, self._hop)
        spectra = np.zeros((len(starts), BINS), np.float32)
        if starts.size:
            frames = sliding_window_view(sound, width)[starts.astype(int)]
            frames = unclipped(frames, self._window, self._size)
            power = np.abs(np.fft.rfft(frames, self._size)[:, :BINS]) ** 2
            spectra[:, : power.shape[1]] = power
            self._next = starts[-1] + self._hop
        self._kept, self._next = sound[int(self._next) :], self._next % 1
        return spectra


def decibels(spectra: Floats) -> Floats:
    """Each frame's loudness, relative to full scale."""
    levels: Floats = 10 * np.log10(spectra[:, VOICE_BINS].sum(axis=1) + NOTHING)
    return levels


@cache
def mel_bands(warp: float) -> Floats:
    """Bins by bands, for a voice whose resonances are `warp` times an average adult's."""
    mels = np.linspace(np.log1p(LOWEST_HZ / 700), np.log1p(HIGHEST_HZ / 700), BANDS + 2)
    edges = 700 * np.expm1(mels)
    top, knee = FREQUENCIES[-1], 5000 / max(warp, 1)
    heard_as = np.interp(FREQUENCIES, [0, knee * warp, top], [0, knee, min(top, top / warp**0.5)])
    shapes = np.stack([np.interp(heard_as, edges[n : n + 3], [0, 1, 0]) for n in range(BANDS)], 1)
    emphasis = np.abs(1 - EMPHASIS * np.exp(2j * np.pi * heard_as / MODEL_RATE)) ** 2
    bands: Floats = (shapes / shapes.sum(axis=0) * emphasis[:, None]).astype(np.float32)
    return bands


def _cosines() -> Floats:
    order = np.arange(CEPSTRA)
    basis = np.cos(np.pi * np.outer(np.arange(BANDS) + 0.5, order) / BANDS)
    lifter = 1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER)
    cosines: Floats = (basis / np.linalg.norm(basis, axis=0) * lifter).astype(np.float32)
    return cosines


COSINES = _cosines()
