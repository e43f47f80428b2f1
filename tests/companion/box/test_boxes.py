"""The link on real pyserial ports."""

import time
from types import SimpleNamespace

import pytest
from serial.tools import list_ports

from companion.devices.box import boxes, link
from companion.devices.box.conversation import ANSWER_WITHIN, FIRST_PINGS
from companion.devices.box.finding import Finder
from companion.devices.box.link import open_port
from companion.errors import DeviceError
from companion.testing.box import PlainBox
from tests.support.cameras import eventually
from tests.support.panels import WatchedPanel


@pytest.fixture(autouse=True)
def usb(monkeypatch):
    """The list of what is plugged in, which is searched without delay."""
    plugged = []
    monkeypatch.setattr(list_ports, "comports", lambda: list(plugged))
    monkeypatch.setattr(boxes, "SEARCH_EVERY", 0)
    return plugged


def pico(path, serial_number="e66", vid=0x2E8A):
    return SimpleNamespace(device=str(path), vid=vid, pid=5, serial_number=serial_number)


def test_two_boxes_share_the_tables_clock_and_light_their_lamps(tmp_path):
    ports = [tmp_path / "one", tmp_path / "two"]
    with PlainBox(ports[0], "one") as one, PlainBox(ports[1], "two") as two:
        with WatchedPanel(tmp_path, ports=ports) as panel:
            panel.status("buzzer box", ok=True, saying="one, two")
            one.say(f"PRESS 1 1 {one.ticks()}")
            panel.pressed(1)
            assert panel.hold() == pytest.approx(0.010)
            two.say(f"PRESS 1 2 {two.ticks()}")
            assert [press.clock for press in panel.pressed(2)] == ["box:one", "box:two"]
            assert abs(panel.presses[1].at - time.monotonic()) < 5
            two.say(f"PRESS 3 3 {two.ticks()}")
            panel.pressed(3)
            assert panel.hold() == pytest.approx(0.070)
            panel.show_lamps({2: "blink"})
            eventually(lambda: {"ACK 1", "LAMP 2 blink"} <= set(two.heard))
        eventually(lambda: two.heard[-1] == "LAMP 2 off")
    assert one.heard[0] == "WHO"


def test_a_resting_link_wakes_for_a_lamp_and_to_close(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "REST", 600)
    with PlainBox(tmp_path / "box") as box:
        with WatchedPanel(tmp_path, ports=[tmp_path / "box"]) as panel:
            eventually(lambda: sum(line.startswith("PING") for line in box.heard) >= FIRST_PINGS)
            time.sleep(2 * ANSWER_WITHIN)
            panel.show_lamps({1: "on"})
            eventually(lambda: "LAMP 1 on" in box.heard)
        eventually(lambda: box.heard[-1] == "LAMP 1 off")


def test_a_box_replugged_under_another_name_has_its_seats(tmp_path):
    """Pitfall: a replugged board comes back under another name."""
    ports = [tmp_path / "ttyACM0", tmp_path / "ttyACM1"]
    with WatchedPanel(tmp_path, ports=ports) as panel:
        panel.status("buzzer box", ok=False, saying="ttyACM0 is not there")
        with PlainBox(ports[0]) as box:
            eventually(lambda: panel.switchboard.describe()["banks"])
            panel.switchboard.map_seats([2, 1])
            box.say(f"PRESS 1 4 {box.ticks()}")
            eventually(lambda: panel.switchboard.describe()["mapping"] == [1])
            panel.switchboard.map_seats([])
        panel.status("buzzer box", ok=False, saying="ttyACM0 is not there")
        with PlainBox(ports[1], boot="2") as box:
            panel.status("buzzer box", ok=True)
            box.say(f"PRESS 1 4 {box.ticks()}")
            assert [press.seat for press in panel.pressed(1)] == [2]


def test_with_no_ports_named_boxes_are_found_by_usb_id(tmp_path, usb):
    statuses = []
    with WatchedPanel(tmp_path) as panel:
        found = boxes.Boxes([], panel.switchboard, statuses.append, 1.5)
        found.start()
        with PlainBox(tmp_path / "box"):
            usb += [pico(tmp_path / "modem", vid=0x1234), pico(tmp_path / "box")]
            eventually(lambda: statuses)
            usb.clear()
        eventually(lambda: statuses[-1].detail == "box plain is unplugged")
        found.stop()
    assert (statuses[0].ok, statuses[0].detail) == (True, "connected: plain")


def test_a_named_pico_is_followed_to_its_new_name_and_no_other_is_taken(tmp_path, usb):
    named = tmp_path / "ttyACM0"
    named.touch()
    usb.append(pico(named))
    finder = Finder([str(named)])
    assert finder.paths() == [str(named)]
    named.unlink()
    usb[:] = [pico("other", serial_number="f00"), pico("renamed")]
    assert finder.paths() == ["renamed"]


def test_a_port_that_will_not_open_names_the_cause(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DeviceError, match="file is not a serial port"):
        open_port(str(tmp_path / "file"))
    with (
        PlainBox(tmp_path / "box"),
        open_port(str(tmp_path / "box")),
        pytest.raises(DeviceError, match="in use by another program"),
    ):
        open_port(str(tmp_path / "box"))
