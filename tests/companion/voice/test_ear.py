import sys
import time
from contextlib import ExitStack

import pytest

from companion.devices.speaker import Speaker
from companion.devices.voice import ear as ear_module
from companion.devices.voice import microphone
from companion.devices.voice.ear import Ear
from companion.devices.voice.ring import KEPT_S, Ring
from tests.support.sound import FakeSounddevice, hiss, needs_espeak, recogniser, said, wait_for

pytestmark = needs_espeak


class Rig:
    def __init__(self, stack, monkeypatch):
        self.statuses, self.answers = [], []
        self._stack, self._monkeypatch = stack, monkeypatch

    def start(self, card, wanted=None, speaker=None):
        self._monkeypatch.setitem(sys.modules, "sounddevice", card)
        self.ear = Ear(wanted, 1.5, speaker or Speaker(None), self.statuses.append)
        self._stack.enter_context(self.ear)
        return wait_for(lambda: self.statuses)[0]

    def listen(self, at, **patience):
        self.ear.listen(at, lambda *heard: self.answers.append(heard), **patience)

    def answered(self):
        return wait_for(lambda: self.answers)


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(ear_module, "Recogniser", recogniser)
    monkeypatch.setattr(ear_module, "RETRY_S", 0.05)
    with ExitStack() as stack:
        yield Rig(stack, monkeypatch)


@pytest.mark.parametrize(("rate", "channels"), [(44_100, 1), (16_000, 6)])
def test_a_word_begun_before_the_press_is_heard(rig, rate, channels):
    card, word = FakeSounddevice(rate, channels), said("yellow")
    assert rig.start(card).ok
    card.play(word, began := time.monotonic() + 0.1)
    time.sleep(0.35)
    rig.listen(began + 0.25)
    assert rig.answered() == [("yellow", True)]


def test_a_newer_request_supersedes_and_silence_is_answered_once(rig):
    rig.start(FakeSounddevice())
    rig.ear.listen(time.monotonic(), lambda *_: rig.answers.append("superseded"), patience=600)
    rig.listen(time.monotonic(), patience=0.3)
    assert rig.answered() == [(None, False)]
    assert not rig.ear.busy


def test_the_tables_own_voice_is_not_a_call(rig):
    card, word, speaker = FakeSounddevice(), said("red"), Speaker(None)
    rig.start(card, speaker=speaker)
    card.play(word, began := time.monotonic() + 0.1)
    speaker.hush = lambda until: began + len(word) / 16_000
    rig.listen(began + 0.2, patience=0.8)
    assert rig.answered() == [(None, False)]


def test_unplugging_is_one_warning_and_it_comes_back(rig, monkeypatch):
    card = FakeSounddevice()
    rig.start(card)
    rig.listen(time.monotonic(), patience=600)
    with monkeypatch.context() as hurried:
        card.plugged_in = False
        hurried.setattr(microphone, "STALLED_S", 0.1)
        assert rig.answered() == [(None, False)]
    assert not rig.ear.can_hear()
    time.sleep(0.2)  # Several tries to open it.
    card.plugged_in = True
    wait_for(lambda: rig.statuses[-1].ok)
    assert [status.ok for status in rig.statuses] == [True, False, True]
    assert "Plug in" in rig.statuses[1].detail


def test_a_name_that_fits_nothing_lists_what_there_is(rig):
    assert "USB PnP Sound Device" in rig.start(FakeSounddevice(), wanted="Yeti").detail


def test_a_microphone_in_use_is_a_warning(rig):
    card = FakeSounddevice()
    card.in_use = True
    assert "another program" in rig.start(card).detail


def test_without_the_extra_it_warns_and_stays_alive(rig):
    assert "table-companion[voice]" in rig.start(None).detail
    assert rig.ear.alive and not rig.ear.can_hear()


def test_without_portaudio_it_says_what_to_install(rig, monkeypatch):
    def fail(name):
        raise OSError("PortAudio library not found")

    monkeypatch.setattr(microphone, "import_extra", fail)
    assert "apt install libportaudio2" in rig.start(None).detail


def test_old_sound_is_forgotten():
    ring = Ring(16_000)
    for tenth in range(100):
        ring.add(hiss(0.1), tenth / 10)
    assert ring.blocks()[0].began == 10 - KEPT_S
