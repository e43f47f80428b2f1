import json
import sys
from pathlib import Path

import numpy as np
import pytest

from companion.devices.cameras import ribbon, sources
from companion.devices.cameras.shots import YuvShot
from tests.support.cameras import RED, eventually, fault_of, frame_showing


@pytest.fixture
def pi(tmp_path, monkeypatch):
    script = Path(__file__).with_name("fake_rpicam_vid.py").read_text()
    (tmp_path / "rpicam-vid").write_text(f"#!{Path(sys.executable).resolve()} -S\n{script}")
    (tmp_path / "rpicam-vid").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(ribbon, "SETTLING", 0.1)
    monkeypatch.setattr(sources, "usb_cameras", lambda root: [])
    return tmp_path


def runs(pi, count):
    eventually(lambda: (pi / "runs").exists() and (pi / "runs").read_text().count("\n") >= count)
    return [json.loads(line) for line in (pi / "runs").read_text().splitlines()[:count]]


def test_red_is_red_at_a_width_whose_rows_would_be_padded(pi, open_feed):
    """Pitfall: a camera library's channel names are back to front."""
    assert frame_showing(open_feed("pi", size=(200, 100)), RED).picture.shape == (128, 256, 3)


def test_highlights_and_shadows_keep_their_detail():
    luma = bytes([4, 12, 240, 250] * 2)
    picture = YuvShot(luma + bytes([128] * 4), (4, 2), 0.0).decode()
    assert np.array_equal(picture[0, :, 1], [4, 12, 240, 250])


def test_it_settles_locks_to_whole_flickers_and_locks_again_when_asked(pi, open_feed):
    feed = open_feed("pi", mains_hz=60)
    measuring, locked = runs(pi, 2)
    assert measuring["mode"] == locked["mode"] == "2304:1296:10:P"
    assert (measuring["shutter"], measuring["flicker_period"]) == (None, "8333us")
    assert (locked["shutter"], locked["gain"], locked["awbgains"]) == (
        33333,
        "1.980",
        "1.500,2.250",
    )
    assert feed.source.exposure == "locked"
    feed.relock()
    assert [run["shutter"] for run in runs(pi, 4)[2:]] == [None, 33333]


@pytest.mark.parametrize("source", ["pi", "auto"])
def test_it_takes_stops_off_its_gain_and_then_its_shutter_with_no_new_measurement(
    pi, open_feed, source
):
    feed = open_feed(source)
    for stops in (1, 2, 4):
        runs(pi, 2 + stops // 2)
        feed.source.stops = stops
    locks = [(run["shutter"], run["gain"]) for run in runs(pi, 5)[1:]]
    assert locks == [(30000, "2.200"), (30000, "1.100"), (10000, "1.650"), (4125, "1.000")]


@pytest.mark.parametrize(("state", "held"), [(2, True), (1, False)])
def test_the_lens_is_held_only_once_it_has_focused(state, held):
    metadata = "ExposureTime=5000\nAnalogueGain=1\nColourGains=[ 1, 1 ]\nLensPosition=1.25\n"
    options = " ".join(ribbon.locking_options(f"{metadata}AfState={state}\n", 50))
    assert ("--lens-position 1.25" in options) == held


@pytest.mark.parametrize(
    "metadata", ["", "ExposureTime=3", "ExposureTime=0\nAnalogueGain=1\nColourGains=[ 1, 1 ]\n"]
)
def test_nothing_is_locked_to_values_that_the_camera_did_not_give(metadata):
    assert ribbon.locking_options(metadata, 50) == []


@pytest.mark.parametrize(
    ("source", "fault", "words"),
    [
        ("pi", "missing", "(no cameras available)"),
        ("pi", "frozen", "has frozen"),
        ("auto", "missing", "No camera was found"),
    ],
)
def test_a_fault_is_explained_and_outlived(pi, open_feed, monkeypatch, source, fault, words):
    monkeypatch.setattr(ribbon, "SILENCE", 0.2)
    (pi / "fault").write_text(fault)
    feed = open_feed(source)
    fault_of(feed, words)
    (pi / "fault").write_text("")
    eventually(lambda: feed.status.ok)
    assert feed.status.detail == "Pi camera"
    assert frame_showing(feed, RED)


def test_a_missing_program_is_named(pi, open_feed):
    (pi / "rpicam-vid").unlink()
    fault_of(open_feed("pi"), "apt install rpicam-apps")
