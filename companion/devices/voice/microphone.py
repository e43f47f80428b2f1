"""A microphone, through PortAudio, at whatever rate and with however many channels it has."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from types import ModuleType
from typing import Any

from companion.devices.voice.extra import import_extra
from companion.devices.voice.ring import Ring
from companion.devices.voice.spectra import Floats, mono
from companion.errors import DeviceError

BLOCK_S = 0.02
STALLED_S = 2.0
"""An unplugged microphone may raise no error, and just send nothing more."""
UNPLUGGED = "Plug in a USB microphone. Until then, a press is ruled on without its call."


def portaudio() -> ModuleType:
    try:
        return import_extra("sounddevice")
    except OSError as error:
        raise DeviceError(
            "The microphone needs PortAudio. Install it with: sudo apt install libportaudio2"
        ) from error


class Microphone:
    """Fills `ring`, and calls `on_sound` after each block, on PortAudio's thread."""

    def __init__(self, device: dict[str, Any], on_sound: Callable[[], None]) -> None:
        self.name: str = device["name"]
        self.ring = Ring(round(device["default_samplerate"]))
        self._on_sound = on_sound
        self._heard_at = time.monotonic()

    def check(self) -> None:
        if time.monotonic() > self._heard_at + STALLED_S:
            raise DeviceError(UNPLUGGED)

    def take(self, channels: Floats, count: int, times: Any, _: object) -> None:
        self._heard_at = now = time.monotonic()
        # PortAudio has a clock of its own, and some drivers leave these times at zero.
        age = times.currentTime - times.inputBufferAdcTime
        if not 0 < age < STALLED_S:
            age = count / self.ring.rate
        self.ring.add(mono(channels.copy()), now - age)
        self._on_sound()


@contextmanager
def open_microphone(wanted: str | None, on_sound: Callable[[], None]) -> Iterator[Microphone]:
    """`wanted` is part of its name. Otherwise it is a USB one, or else the system's default."""
    sounddevice = portaudio()
    try:
        # PortAudio lists devices only as it starts. This is its maintainer's way to look again.
        if sounddevice._initialized:
            sounddevice._terminate()
        sounddevice._initialize()
        device = _choose(sounddevice, wanted)
        microphone = Microphone(device, on_sound)
        with closing(_stream(sounddevice, device, microphone)) as stream:
            stream.start()
            yield microphone
    except sounddevice.PortAudioError as error:
        raise DeviceError(
            f"The microphone cannot be opened ({error.args[0]}). Is another program using it?"
        ) from error


def _choose(sounddevice: ModuleType, wanted: str | None) -> dict[str, Any]:
    inputs = [device for device in sounddevice.query_devices() if device["max_input_channels"]]
    if not inputs:
        raise DeviceError(UNPLUGGED)
    named = [one for one in inputs if (wanted or "usb").casefold() in one["name"].casefold()]
    if wanted and not named:
        names = ", ".join(device["name"] for device in inputs)
        raise DeviceError(f'No microphone has "{wanted}" in its name. These were found: {names}.')
    default = [device for device in inputs if device["index"] == sounddevice.default.device[0]]
    chosen: dict[str, Any] = (named or default or inputs)[0]
    return chosen


def _stream(sounddevice: ModuleType, device: dict[str, Any], microphone: Microphone) -> Any:
    def with_channels(count: int) -> Any:
        return sounddevice.InputStream(
            device=device["index"],
            samplerate=microphone.ring.rate,
            blocksize=round(microphone.ring.rate * BLOCK_S),
            latency="high",
            channels=count,
            dtype="float32",
            callback=microphone.take,
        )

    try:
        return with_channels(min(2, device["max_input_channels"]))
    except sounddevice.PortAudioError:  # An array of microphones may offer only all of them.
        return with_channels(device["max_input_channels"])
