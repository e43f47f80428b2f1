"""A story that test_camera_phone.py runs: `python -m tests.e2e.phone_game FOLDER [ADDRESS]`.

With an address, this process is alone in a network namespace that has it. Without one, Chromium
reaches loopback by a name that is not localhost.
"""

import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import Error, expect

from companion.demo import DrawnTable, Hand
from companion.engine.moments import SAME_RACE_S
from companion.games.rubiks_battle import art
from companion.games.rubiks_battle.rules import Battle
from companion.testing.phone import FakeCamera
from companion.testing.screens import PHONE, TABLE_NAME, Screens, launched
from companion.testing.served import PATIENCE_S, Served
from tests.support.browser import check_accessible

PLACES = ((0.5, 0.76), (0.5, 0.24))
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def scan(host):
    """What the code on the host's screen says."""
    code = host.get_by_role("img", name="QR code that makes a phone the camera")
    host.wait_for_function("(code) => code.complete", arg=code.element_handle())
    picture = cv2.imdecode(np.frombuffer(code.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]


def pair(browser, url):
    """A browser that has not passed the warning is stopped by it, and one that has gets in."""
    wary = browser.new_page(**PHONE)
    wary.goto(url)
    check_accessible(wary)
    secure = wary.get_by_role("link", name="Continue to the warning").get_attribute("href")
    with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
        wary.goto(secure)
    wary.close()
    phone = browser.new_page(ignore_https_errors=True, **PHONE)
    phone.goto(secure)
    return phone


def right_deal():
    """Two cards, and a colour that is right for seat 1."""
    for faces in zip(art.PATTERNS, art.PATTERNS[1:], strict=False):
        state = Battle(players=(), piles=(), still_in=(1, 2), cards=dict(enumerate(faces, 1)))
        if state.right_calls(1) and not state.matched(1):
            return faces
    raise AssertionError("the deck has no such deal")


def lay(drawn, camera, faces):
    for face, place in zip(faces, PLACES, strict=True):
        drawn.put(art.face(face, 240), place, 0.17, angle=20)
        drawn.hands.append(Hand((place[0], place[1] - 0.1)))
    camera.show(drawn.frame())
    time.sleep(0.2)
    drawn.hands.clear()
    camera.show(drawn.frame())


def until(phone, condition):
    """Playwright hears from the page only while it is asked something."""
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        phone.wait_for_timeout(20)


def seen_by(table):
    return table.assembly.owner.referee.table.scene


def ruled(table, rounds):
    """A loaded machine may stall the camera at a press. The host then says which cards it was."""

    def is_ruled(state):
        for question in state["questions"]:
            answers = [answer["id"] for answer in question["answers"]]
            for answer in {"old-cards", "battle"}.intersection(answers):
                action = {"action": "answer", "question": question["id"], "answer": answer}
                table.request("POST", "/api/actions", action)
        return len(state["rounds"]) == rounds

    return table.until(is_ruled)


def play(table, phone, drawn, camera):
    faces = right_deal()
    for number, deal in enumerate((faces, faces[:1] * 2), 1):
        lay(drawn, camera, deal)
        table.until(lambda state, moves=2 * number - 1: state["moves"] == moves)
        expect(phone.locator("polygon.sure")).to_have_count(2)
        table.press(1)
        state = ruled(table, number)
        assert state["rounds"][-1]["winner"] == 1
        drawn.clear()
        camera.show(drawn.frame())
        until(phone, lambda: (scene := seen_by(table)) and scene.still and not scene.cards)
        expect(phone.locator("polygon")).to_have_count(0)
        time.sleep(SAME_RACE_S)  # A press any sooner would be for the last cards.
    assert state["winners"] == [1]
    assert [move["by"] for move in table.record() if move["move"] == "flip"] == ["camera"] * 2


def check_a_still_table_and_a_dropout(phone):
    bodies, held = [], []
    phone.route("**/api/phone/frames*", lambda route: held.append(route))

    def pass_on():
        while held:
            bodies.append(bool(held[0].request.post_data_buffer))
            held.pop(0).continue_()
        return bodies[-2:] == [False, False]

    until(phone, pass_on)
    expect(phone.get_by_text("Cannot reach the table")).to_be_visible()
    phone.unroute_all(behavior="ignoreErrors")
    expect(phone.get_by_text("This phone is the camera.")).to_be_visible()


def browser_with(camera, address):
    names = f"MAP {TABLE_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE {address or '127.0.0.1'}"
    return launched(*camera.flags, f"--host-resolver-rules={names}")


def main(folder, address=None):
    drawn = DrawnTable(size=(640, 360), seed=3)
    camera = FakeCamera(folder, drawn.frame(), fps=8)
    plan = {"host": "0.0.0.0" if address else "127.0.0.1"}
    with browser_with(camera, address) as browser:
        screens, errors = Screens(browser), []
        screens.allow("404")  # The live picture, while there is none.
        with Served(folder / "data", **plan) as table:
            host = screens.phone(table.port, "/camera", pin=table.pin)
            host.get_by_role("button", name="A spare phone").click()
            url = urlsplit(scan(host))
            assert address in (None, url.hostname)
            phone = pair(
                browser, url._replace(netloc=f"{address or TABLE_NAME}:{url.port}").geturl()
            )
            phone.on("pageerror", lambda error: errors.append(error))
            expect(phone.get_by_text("This phone is the camera.")).to_be_visible()
            assert phone.url.startswith(f"https://{address or TABLE_NAME}:")
            expect(host.get_by_text("The phone is sending its picture.")).to_be_visible()

            phone.evaluate(SET_HIDDEN, True)
            expect(host.get_by_text("locked, or showing another app").first).to_be_visible()
            check_accessible(host)
            check_accessible(phone)
            assert not screens.errors, screens.errors
            screens.close()

        # The table restarts, and the phone wakes and finds it again.
        with Served(folder / "data", camera=None, **plan) as table:
            phone.evaluate(SET_HIDDEN, False)
            table.start("rubiks-battle")
            until(phone, lambda: seen_by(table))
            play(table, phone, drawn, camera)
            check_a_still_table_and_a_dropout(phone)
            table.post("/api/camera/phone/revoke")
            expect(phone.get_by_text("This phone is not the camera.")).to_be_visible()
            assert phone.evaluate("() => !document.querySelector('video').srcObject.active")
        assert not errors, errors


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
