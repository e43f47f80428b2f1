"""A story that test_camera_phone.py runs: `python -m tests.e2e.phone_film FOLDER [ADDRESS]`.

The phone's camera plays real film of a hand laying two sixes, and a game of Snap is won on them.
"""

import sys
import time
from pathlib import Path

from playwright.sync_api import expect

from companion.testing import film
from companion.testing.phone import FakeCamera, camera_page, new_code
from companion.testing.screens import TABLE_NAME
from companion.testing.served import Served
from tests.e2e.phone_game import browser_with, seen_by, until
from tests.support.shared import SHARED

FPS, BOTH_CLEAR_S = 10, 5.5


def is_won(table, state):
    """A loaded machine may stall the camera at a press. That one is dropped, and another made."""
    for question in state["questions"]:
        answers = [answer["id"] for answer in question["answers"]]
        answer = "drop" if "drop" in answers else answers[0]
        table.act("answer", question=question["id"], answer=answer)
        if answer == "drop":
            table.press(2)
    return state["over"]


def main(folder, address=None):
    frames = list(film.frames(SHARED / "film" / "two-sixes.mp4"))[: round(BOTH_CLEAR_S * FPS)]
    camera = FakeCamera(folder, frames[0], FPS)
    host = "0.0.0.0" if address else "127.0.0.1"
    with browser_with(camera, address) as browser, Served(folder / "data", host=host) as table:
        phone = camera_page(browser, *new_code(table), address or TABLE_NAME)
        table.start("snap", rule="pair", to=1)
        until(phone, lambda: seen_by(table))
        for frame in frames:
            camera.show(frame)
            time.sleep(1 / FPS)
        expect(phone.locator("polygon.sure")).to_have_count(2)
        table.press(2)
        assert table.until(lambda state: is_won(table, state))["winners"] == [2]
        calls = [(move["seat"], move["cards"], move["by"]) for move in table.record()]
        assert calls == [(2, ["6s", "6s"], "camera")]


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
