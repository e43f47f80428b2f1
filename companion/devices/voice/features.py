"""Makes a phrase sound as the model expects, whatever the voice, microphone and room."""

import numpy as np

from companion.devices.voice.phrases import VOICE_RANGE_DB, steady
from companion.devices.voice.spectra import COSINES, NOTHING, Floats, decibels, mel_bands

USUAL_WORD = np.array([0, 18, -2, 18, -14, -2, -10, -8.5, -3.5, -2, 2.5, -1.5, 1.5], np.float32)
"""The mean cepstrum of a spoken colour, over recorded and synthetic voices."""
USUAL_OFFSET = np.array([-5, 6.3, -2, 10, -8, -2, -8, -6.4, -0.7, -0.8, 2, -1.5, 0.4], np.float32)
"""What must be taken from such a word for it to fit the model best."""
FROM_CHANNEL = np.array([1, 0.7, 0.42, 0.4, 0.38, *[0.5] * 8], np.float32)
"""How much of a word's difference from the usual is put down to the speaker and microphone: all
the loudness, but only half of the rest, since the mean of one word is mostly its vowel."""
FLOOR = 10 ** (-36 / 10)
"""Added to every band, as a share of the voice's power, so that all quiet rooms sound alike."""
QUIET_SHARE = 0.2
"""This share of a phrase's frames, the quietest, is taken for the room."""
NOISE_BELOW_DB = 12.0
"""If they are nearer than this to the peak, they are the word itself, closely trimmed."""
FAINT_DB, CLEAR_DB = -32.0, -8.0
"""From where a frame may be part of the word to where it surely is, below the peak."""
FLUTTER_DB = 4.0
"""A steady noise varies by less than this, and a word by more."""


class Phrase:
    """`loud` marks the voice's frames, and `presence` rises from 0 for the room to 1 for it."""

    def __init__(self, spectra: Floats) -> None:
        levels = _below_peak(decibels(spectra))
        room = float(np.quantile(levels, QUIET_SHARE))
        self._spectra, self.loud = spectra, levels > -VOICE_RANGE_DB
        if room < -NOISE_BELOW_DB:
            self.loud &= levels > room + FLUTTER_DB
        self.stands_out = bool(levels.min() < -FLUTTER_DB)
        # The bands favour high sounds, such as the end of "orange".
        crisp = _below_peak(10 * np.log10((spectra @ mel_bands(1.0)).sum(axis=1) + NOTHING))
        self.presence = np.maximum(_presence(levels), _presence(crisp))

    def features(self, warp: float) -> Floats:
        """The cepstrum, its slope and its curve: streams by frames by cepstra."""
        bands = self._spectra @ mel_bands(warp) + NOTHING**2
        voice = bands[self.loud].mean(axis=0)
        cepstra = np.log(bands + FLOOR * (voice + voice.mean()) / 2) @ COSINES
        cepstra -= USUAL_OFFSET + FROM_CHANNEL * (cepstra[self.loud].mean(axis=0) - USUAL_WORD)
        c = np.pad(cepstra, ((3, 3), (0, 0)), mode="edge")
        return np.stack([cepstra, c[5:-1] - c[1:-5], (c[6:] - c[2:-4]) - (c[4:-2] - c[:-6])])


def _below_peak(levels: Floats) -> Floats:
    levels = steady(levels)
    return levels - np.float32(levels.max())


def _presence(levels: Floats) -> Floats:
    room = min(float(np.quantile(levels, QUIET_SHARE)) + FLUTTER_DB, -NOISE_BELOW_DB)
    return np.interp(levels, [max(FAINT_DB, room), CLEAR_DB], [0, 1]).astype(np.float32)
