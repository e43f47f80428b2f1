"""Opens the GPIO chip behind the Pi's 40-pin header, whatever number the kernel gave it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from companion.errors import DeviceError

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""Pi 5, Pi 4, and the earlier models."""


def open_pin_factory(root: Path = Path("/")) -> Any | None:
    """gpiozero's factory for the header, or None on a computer that is not a Pi."""
    chosen = os.environ.get("GPIOZERO_PIN_FACTORY", "")
    if chosen.lower() not in ("", "lgpio"):
        return _chosen_factory(chosen)
    model = root / "proc/device-tree/model"
    if not (model.exists() and b"Raspberry Pi" in model.read_bytes()):
        return None
    try:
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory
    except (ImportError, AttributeError) as error:
        raise DeviceError(f"lgpio is missing ({error}); install python3-lgpio") from error
    except OSError as error:
        raise DeviceError(f"lgpio must start in a folder that it can write to: {error}") from error
    numbers = (path.name.removeprefix("gpiochip") for path in root.glob("dev/gpiochip*"))
    chip = _header_chip(lgpio, sorted(int(number) for number in numbers if number.isdecimal()))
    factory = LGPIOFactory(chip=chip)
    if factory.chip != chip:
        factory.close()
        raise DeviceError(f"this gpiozero cannot open gpiochip{chip}; install 2.0.1.post3 or later")
    return factory


def _chosen_factory(name: str) -> Any:
    from gpiozero import BadPinFactory, Device

    try:
        Device.ensure_pin_factory()
    except (BadPinFactory, ImportError, OSError) as error:
        raise DeviceError(f"GPIOZERO_PIN_FACTORY={name} cannot be used: {error}") from error
    return Device.pin_factory


def _header_chip(lgpio: Any, chips: Iterable[int]) -> int:
    found = []
    for chip in chips:
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            found.append(f"gpiochip{chip} will not open (is this user in the gpio group?)")
            continue
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return chip
        found.append(f"gpiochip{chip} is {label}")
    raise DeviceError(f"no GPIO chip serves the header: {'; '.join(found) or 'there is none'}")
