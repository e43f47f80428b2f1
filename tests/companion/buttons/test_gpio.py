import sys
import time
import types

import pytest
from gpiozero import Device, InputDevice
from gpiozero.pins.mock import MockFactory, MockPin

from companion.devices.buttons import BUTTON_PINS, LAMP_PINS, contact, gpio
from companion.devices.buttons.chip import open_pin_factory
from companion.errors import DeviceError
from tests.support.cameras import eventually
from tests.support.panels import WatchedPanel
from tests.support.switches import CHATTERS


def play(pin, edges, origin):
    """Deliver edges as lgpio does, each with the kernel's stamp."""
    for down, at in edges:
        pin.when_changed(origin + at, int(not down))


def test_presses_carry_the_kernels_stamps_and_not_their_arrival(tmp_path):
    with WatchedPanel(tmp_path, BUTTON_PINS) as panel:
        then = time.monotonic() - 1
        play(panel.pins.pin(26), [(True, 0.0001)], then)
        play(panel.pins.pin(5), [(True, 0.0)], then)
        found = [(press.seat, press.at, press.clock) for press in panel.pressed(2)]
        assert found == [(6, then + 0.0001, "gpio"), (1, then, "gpio")]
        assert panel.alive and panel.hold() == 0.010
    assert not panel.alive


def test_stamps_from_a_clock_with_another_origin_keep_their_spacing(tmp_path):
    with WatchedPanel(tmp_path, BUTTON_PINS) as panel:
        before = time.monotonic()
        play(panel.pins.pin(5), [(True, 0.0)], 1.7e9)
        play(panel.pins.pin(6), [(True, -0.002)], 1.7e9)
        first, second = panel.pressed(2)
    assert before - 1e-6 <= first.at <= time.monotonic()
    assert first.at - second.at == pytest.approx(0.002, abs=1e-6)


def test_a_held_button_is_a_long_press_then_stuck_then_taken_back(tmp_path, monkeypatch):
    monkeypatch.setattr(contact, "STUCK_AFTER", 0.1)
    with WatchedPanel(tmp_path, BUTTON_PINS, long_press=0.05) as panel:
        panel.pins.pin(6).drive_low()
        panel.status("button 2 on the Pi", ok=False, saying="stuck")
        panel.pins.pin(6).drive_high()
        panel.status("button 2 on the Pi", ok=True)
    assert panel.long_presses == [2]


def test_a_chattering_button_is_reported(tmp_path):
    with WatchedPanel(tmp_path, BUTTON_PINS) as panel:
        play(panel.pins.pin(5), CHATTERS[1], time.monotonic() - 4)
        assert "loose wire" in panel.status("button 1 on the Pi", ok=False).detail


def test_lamps_light_blink_and_go_out(tmp_path):
    with WatchedPanel(tmp_path, BUTTON_PINS, LAMP_PINS) as panel:
        lamps = [panel.pins.pin(pin) for pin in LAMP_PINS]
        panel.show_lamps({1: "on", 3: "blink"})
        eventually(lambda: len(lamps[2].states) > 2)
        assert [change.state for change in lamps[0].states] == [False, True]
        panel.show_lamps({})
        eventually(lambda: not any(lamp.state for lamp in lamps))


@pytest.mark.parametrize(
    ("pins", "lamps", "cause"),
    [
        ((5, 40), (), "button 2 cannot use GPIO 40: the header has GPIO 0 to 27"),
        ((5, 5), (), "button 2 cannot use GPIO 5: another button or lamp"),
        ((5,), (5,), "lamp 1 cannot use GPIO 5: another button or lamp"),
    ],
)
def test_a_wrong_pin_is_named_and_the_others_work(tmp_path, pins, lamps, cause):
    with WatchedPanel(tmp_path, pins, lamps) as panel:
        assert cause in panel.status("buttons", ok=False).detail
        panel.pins.pin(5).drive_low()
        assert panel.pressed(1)[0].seat == 1


def test_a_busy_pin_is_taken_up_when_it_is_free(tmp_path, monkeypatch):
    monkeypatch.setattr(gpio, "RETRY_AFTER", 0.01)
    factory = MockFactory()
    other = InputDevice(5, pin_factory=factory)
    with WatchedPanel(tmp_path, [5], pin_factory=factory) as panel:
        panel.status("buttons", ok=False)
        other.close()
        panel.status("buttons", ok=True)


def test_a_listener_that_fails_does_not_end_the_buttons(tmp_path):
    with WatchedPanel(tmp_path, BUTTON_PINS) as panel:
        panel.switchboard.pressed = None
        panel.pins.pin(5).drive_low()
        panel.status("buttons", ok=False, saying="failed")
        del panel.switchboard.pressed
        panel.pins.pin(6).drive_low()
        assert panel.pressed(1)[0].seat == 2


def test_off_a_pi_the_pins_are_quietly_absent(tmp_path, monkeypatch):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpio, "open_pin_factory", lambda: open_pin_factory(tmp_path))
    with WatchedPanel(tmp_path, BUTTON_PINS, pin_factory=None) as panel:
        assert panel.alive and "buttons" not in panel.statuses


def test_the_environment_may_choose_the_pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "nonsense")
    with pytest.raises(DeviceError, match="GPIOZERO_PIN_FACTORY=nonsense"):
        open_pin_factory()
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    assert isinstance(open_pin_factory().pin(5), MockPin)


@pytest.fixture
def pi_with(tmp_path, monkeypatch):
    """A Pi's /proc and /dev, and a stand-in for lgpio beneath gpiozero's real factory."""

    def make(labels):
        (tmp_path / "proc/device-tree").mkdir(parents=True)
        (tmp_path / "proc/device-tree/model").write_bytes(b"Raspberry Pi 5 Model B\0")
        (tmp_path / "dev").mkdir()
        for chip in labels:
            (tmp_path / f"dev/gpiochip{chip}").touch()

        def gpiochip_open(chip):
            if labels[chip] is None:
                raise KeyError(chip)
            return chip

        lgpio = types.SimpleNamespace(
            **dict.fromkeys(["SET_PULL_NONE", "BOTH_EDGES", "RISING_EDGE", "FALLING_EDGE"], 0),
            error=KeyError,
            gpiochip_open=gpiochip_open,
            gpiochip_close=lambda handle: 0,
            gpio_get_chip_info=lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]],
        )
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        return tmp_path

    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    yield make
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize("chip", [0, 4, 15])
def test_the_header_is_found_by_its_label(pi_with, chip):
    """Pitfall: a kernel update renumbers the Pi 5's GPIO chip."""
    root = pi_with({1: "gpio-brcmstb@107d508500", 2: None, chip: "pinctrl-rp1"})
    assert open_pin_factory(root).chip == chip


def test_a_chip_that_will_not_open_names_the_cause(pi_with):
    with pytest.raises(DeviceError, match=r"gpiochip0 will not open .* gpio group"):
        open_pin_factory(pi_with({0: None}))
