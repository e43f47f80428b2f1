"""Follows the sound after one press, judging each phrase as it ends."""

import numpy as np

from companion.devices.voice.phrases import find_phrases, room_level, steady
from companion.devices.voice.recogniser import NOT_HEARD, Heard, Recogniser
from companion.devices.voice.spectra import BINS, Analyser, Floats, decibels

BEFORE_PRESS_S = 0.4
"""Players often start the word before the button is down."""
ENDED_FRAMES = 14
"""A word has ended after this much quiet: more than the hold before the "t" of "battle"."""
ROOM_FRAMES = 20
"""With less sound than this from before the call, the room's own noise is not known."""


class Listening:
    """`room` is the sound from before the call. `guess` is the answer if the time runs out."""

    def __init__(self, recogniser: Recogniser, rate: int, room: Floats) -> None:
        self._recogniser, self._analyser = recogniser, Analyser(rate)
        levels = decibels(Analyser(rate).feed(room))
        self._room = room_level(levels) if len(levels) >= ROOM_FRAMES else -np.inf
        self._spectra: Floats = np.zeros((0, BINS), np.float32)
        self._judged_until = 0
        self.guess, self._guess_level = NOT_HEARD, -np.inf

    def feed(self, samples: Floats) -> Heard | None:
        """A sure call, as soon as one has ended. Otherwise the loudest phrase gives the guess."""
        self._spectra = np.concatenate([self._spectra, self._analyser.feed(samples)])
        levels = decibels(self._spectra)
        for phrase in find_phrases(levels, self._room):
            if self._judged_until + ENDED_FRAMES < phrase.stop <= len(levels) - ENDED_FRAMES:
                self._judged_until = phrase.stop
                heard = self._recogniser.judge(self._spectra, phrase)
                if heard.sure:
                    return heard
                level = float(steady(levels)[phrase].max())
                if heard.call and level >= self._guess_level:
                    self.guess, self._guess_level = heard, level
        return None
