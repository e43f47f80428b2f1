"""Reads a recording."""

import re
from typing import Any

import numpy as np

from companion.devices.voice.extra import import_extra
from companion.devices.voice.spectra import Floats, mono
from companion.errors import Malformed, NotFound

LONGEST_S = 30
RATES = range(6_000, 384_001)
MOST_CHANNELS = 16
UNKNOWN_LENGTH = 0x7F00_0000
"""A recorder that writes to a pipe claims at least this many bytes, since it cannot go back."""


def read_clip(path: str) -> tuple[Floats, int]:
    """One channel of samples, and their rate."""
    soundfile = import_extra("soundfile")
    try:
        with open(path, "rb") as file, soundfile.SoundFile(file) as clip:
            _check(clip)
            samples, rate = clip.read(clip.frames, "float32", always_2d=True), clip.samplerate
    except OSError as error:
        raise NotFound(f"it cannot be read: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise Malformed(f"it is not a WAV file, or is damaged: {error.error_string}") from error
    if not np.isfinite(samples).all():
        raise Malformed("it is damaged: some samples are not numbers")
    return mono(samples / np.abs(samples).max(initial=1)), rate


def _check(clip: Any) -> None:
    if clip.samplerate not in RATES:
        raise Malformed(f"its rate is {clip.samplerate} Hz, not {RATES[0]} to {RATES[-1]}")
    if clip.channels > MOST_CHANNELS:
        raise Malformed(f"it has {clip.channels} channels, and the limit is {MOST_CHANNELS}")
    if clip.frames > LONGEST_S * clip.samplerate:
        raise Malformed(f"it is longer than the limit of {LONGEST_S} s")
    # libsndfile reads what there is of a short file, and says so only in its log.
    sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", clip.extra_info, re.MULTILINE)
    if sizes and int(sizes[2]) < int(sizes[1]) < UNKNOWN_LENGTH:
        raise Malformed(f"it is cut short: it has {sizes[2]} of its {sizes[1]} bytes of sound")
