"""Says which call a phrase is, and whether that is sure."""

from dataclasses import dataclass

import numpy as np

from companion.devices.voice.acoustics import Acoustics
from companion.devices.voice.features import Phrase
from companion.devices.voice.phrases import (
    VOICE_RANGE_DB,
    cut_out,
    find_phrases,
    room_level,
    steady,
)
from companion.devices.voice.search import Chains
from companion.devices.voice.spectra import Analyser, Floats, decibels
from companion.devices.voice.sphinx_files import SILENCE, STATES, SphinxFiles
from companion.devices.voice.vocabulary import PRONUNCIATIONS, TABLE_TALK

# Costs and leads are in nats a frame.
WARPS = {0.92: 0.0, 1.0: 0.0, 1.1: 0.5, 1.2: 1.3, 1.32: 2.2}
"""Sizes of voice, from a large man's to a small child's. The small ones have a cost, because noise
and distortion also fit better when they are stretched."""
LEFT_OUT_COST = (2.5, 10.0)
"""For taking a frame as background: from the room's own noise to the voice at its loudest."""
LONGEST_FRAMES = 250
"""The slowest "Rubik's Battle" is shorter."""
LEAST_LEAD = 1.9
"""Over the next call, to be sure. Two voices at once, and most mistakes, leave less. They do not
lead the table talk either, so a lead over that can make up half of it."""
AMPLE_LEAD = 5.0
"""More says only that the other calls are far off, which is as true of a rhyme."""
ODDS = (0.35, 0.6, 1.2, 3.6)
"""The log odds that a call was really said: a weight for each lead, and a constant. They come
from a logistic regression on recorded and synthetic words, rounded."""
HOPELESS_ODDS = -7.0
"""Below this the best call is not worth showing, even as a guess."""


@dataclass(frozen=True)
class Heard:
    call: str | None
    sure: bool


NOT_HEARD = Heard(None, False)


@dataclass(frozen=True)
class Evidence:
    """The call that fits best, and its lead over each other account of the sound."""

    call: str
    over_next_call: float
    over_table_talk: float
    over_any_phones: float

    def verdict(self) -> Heard:
        lead = min(self.over_next_call, AMPLE_LEAD)
        odds = float(np.dot(ODDS, (lead, self.over_table_talk, self.over_any_phones, 1)))
        if odds < HOPELESS_ODDS:
            return NOT_HEARD
        alone = lead + min(max(self.over_table_talk, 0), lead) > LEAST_LEAD
        return Heard(self.call, odds > 0 and alone)


class Recogniser:
    """Raises DeviceError without the voice extra."""

    def __init__(self) -> None:
        files = SphinxFiles.installed()
        self._calls = np.array([call for call, ways in PRONUNCIATIONS.items() for _ in ways])
        calls = [way for ways in PRONUNCIATIONS.values() for way in ways]
        words = [files.states(way) for way in calls + files.pronounce(set(TABLE_TALK.split()))]
        phones = [[(n, int(s)) for s in files.senones[n]] for n in range(len(files.phones))]
        self._rough = Acoustics(files, (state for phone in phones for state in phone))
        self._acoustics = Acoustics(files, (state for chain in words + phones for state in chain))
        column = self._acoustics.column
        self._words = Chains([[column[state] for state in word] for word in words])
        self._plain = [column[state] for phone in phones for state in phone]
        self._silence = [column[state] for state in phones[files.phones.index(SILENCE)]]
        self._phones = Chains(np.arange(len(self._plain)).reshape(-1, STATES).tolist())
        variants: list[set[int]] = [set() for _ in self._plain]
        for chain in words + phones:
            for place, state in enumerate(chain):
                variants[state[0] * STATES + place % STATES].add(column[state])
        self._variants = np.concatenate([sorted(columns) for columns in variants])
        self._first_variants = np.cumsum([0, *map(len, variants[:-1])])

    def hear(self, samples: Floats, rate: int) -> Heard:
        """The call in a whole recording. One with two different calls is not sure."""
        spectra = Analyser(rate).feed(samples)
        if not len(spectra):
            return NOT_HEARD
        levels = decibels(spectra)
        room = min(room_level(levels), float(steady(levels).max()) - VOICE_RANGE_DB)
        phrases = sorted(find_phrases(levels, room), key=lambda frames: -levels[frames].max())
        heard = [self.judge(spectra, frames) for frames in phrases]
        if sure := [one.call for one in heard if one.sure]:
            return Heard(sure[0], len(set(sure)) == 1)
        return next((one for one in heard if one.call), NOT_HEARD)

    def judge(self, spectra: Floats, frames: range) -> Heard:
        if len(frames) > LONGEST_FRAMES:
            return NOT_HEARD
        phrase = Phrase(cut_out(spectra, frames))
        return self.weigh(phrase).verdict() if phrase.stands_out else NOT_HEARD

    def weigh(self, phrase: Phrase) -> Evidence:
        scores, background = self._scores(phrase)
        words, frames = self._words.each(scores, background), phrase.loud.sum()
        calls, talk = np.split(words, [len(self._calls)])
        call = str(self._calls[calls.argmax()])
        in_any_context = np.maximum.reduceat(scores[:, self._variants], self._first_variants, 1)
        others = (
            calls[self._calls != call].max(),
            talk.max(),
            self._phones.any_run(in_any_context, background),
        )
        return Evidence(call, *(float((calls.max() - other) / frames) for other in others))

    def _scores(self, phrase: Phrase) -> tuple[Floats, Floats]:
        """Each frame's fit to each state, and to the background."""
        scores = self._acoustics.scores(self._best_warped(phrase))
        left_out = np.interp(phrase.presence, (0, 1), LEFT_OUT_COST).astype(np.float32)
        background = np.maximum(
            scores[:, self._silence].max(axis=1), scores[:, self._plain].max(axis=1) - left_out
        )
        return scores, background

    def _best_warped(self, phrase: Phrase) -> Floats:
        warped, sampled = (
            [phrase.features(warp) for warp in WARPS],
            np.flatnonzero(phrase.loud)[::3],
        )
        scores = self._rough.scores(np.concatenate([one[:, sampled] for one in warped], axis=1))
        fits = scores.max(axis=1).reshape(len(WARPS), -1).mean(axis=1)
        return warped[np.argmax(fits - list(WARPS.values()))]
