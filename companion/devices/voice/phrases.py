"""Finds where someone speaks, by loudness alone."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from companion.devices.voice.spectra import Floats, decibels

STEADY_FRAMES = 9
"""A button's click is over in 40 ms, so a median over 90 ms does not feel it."""
CLICK_DB, LOUD_CLICK_DB = 8.0, 12.0
"""A click stands this far above the sound round it, and comes this near to the voice's peak."""
RINGING_FRAMES = 2
"""A click goes on spoiling the faint, high bands for this long."""
HEADROOM = 2.0
"""Under a click, each frequency is held to this many times the sound on either side."""
VOICE_RANGE_DB = 18.0
"""Further below the loudest voice is the room, an echo, or a word's faint end."""
ABOVE_ROOM_DB = 6.0
ROOM_PERCENTILE = 20
FAINTEST_DB = -80.0
PAUSE_FRAMES = 32
"""The longest lull inside a phrase: the "k's b" of "Rubik's Battle" said with care."""
SHORTEST_FRAMES = 8
EDGE_FRAMES = 16
"""Consonants are faint, so a phrase is taken with this much on either side."""


def steady(levels: Floats) -> Floats:
    padded = np.pad(levels, STEADY_FRAMES // 2, mode="reflect")
    medians: Floats = np.median(sliding_window_view(padded, STEADY_FRAMES), axis=1)
    return medians


def room_level(levels: Floats) -> float:
    return float(np.percentile(levels, ROOM_PERCENTILE))


def find_phrases(levels: Floats, room: float) -> list[range]:
    """The frames of each run of sound that is nearly as loud as the loudest."""
    if len(levels) < SHORTEST_FRAMES:
        return []
    levels = steady(levels)
    least = max(levels.max() - VOICE_RANGE_DB, room + ABOVE_ROOM_DB, FAINTEST_DB)
    loud = np.flatnonzero(levels > least)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > PAUSE_FRAMES) + 1)
    return [range(run[0], run[-1] + 1) for run in runs if len(run) >= SHORTEST_FRAMES]


def cut_out(spectra: Floats, phrase: range) -> Floats:
    """A phrase with its edges, and with any click cut down to the sound round it."""
    spectra = spectra[max(0, phrase.start - EDGE_FRAMES) : phrase.stop + EDGE_FRAMES].copy()
    levels = decibels(spectra)
    around = steady(levels)
    clicks = (levels > around + CLICK_DB) & (levels > around.max() - LOUD_CLICK_DB)
    spoilt = np.convolve(clicks, np.ones(2 + RINGING_FRAMES))[1 : len(clicks) + 1] > 0
    clean = np.flatnonzero(~spoilt)
    for frame in np.flatnonzero(spoilt) if clean.size else ():
        place = float(np.interp(frame, clean, np.arange(len(clean))))
        before, after = spectra[clean[int(place)]], spectra[clean[math.ceil(place)]]
        between = before ** (1 - place % 1) * after ** (place % 1)
        spectra[frame] = np.minimum(spectra[frame], HEADROOM * between)
    return spectra
