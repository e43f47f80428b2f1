"""A Chromium phone as the camera, over real HTTPS at an address that is not localhost."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.shared import needs_shared

ADDRESS = "192.168.77.1"
ALONE = [
    *("unshare", "--map-root-user", "--net", "sh", "-c"),
    f'ip link set lo up && ip address add {ADDRESS}/24 dev lo && exec "$@"',
    "sh",
]
"""Runs a command in a network namespace of its own, which nothing can reach or leave."""


def can_be_alone():
    probe = shutil.which("unshare") and subprocess.run([*ALONE, "true"], capture_output=True)
    return bool(probe) and probe.returncode == 0


def tell(name, folder):
    story = [sys.executable, "-m", f"tests.e2e.{name}", folder]
    command = [*ALONE, *story, ADDRESS] if can_be_alone() else story
    root = Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-6000:]


def test_a_phone_is_paired_by_its_code_and_a_game_is_refereed_through_it(tmp_path):
    tell("phone_game", tmp_path)


@needs_shared
def test_snap_is_won_through_a_phone_whose_camera_plays_real_film(tmp_path):
    tell("phone_film", tmp_path)
