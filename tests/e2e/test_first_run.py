"""A new host's way from a running table to a first round, in Chromium at a phone's size."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from companion.demo import Conditions, DrawnTable
from companion.devices.status import DeviceStatus
from companion.games.rubiks_battle import art
from companion.testing.mjpeg import MjpegServer
from companion.testing.phone import FakeCamera
from companion.testing.screens import Screens, launched
from companion.testing.served import Served
from tests.e2e import phone_game
from tests.support.browser import check_accessible
from tests.support.pages import button, headline
from tests.support.photos import PLACES, phone_photo, spread

COUNT_TAPS = """
for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(kind, () => (localStorage.taps = Number(localStorage.taps ?? 0) + 1), true);
}"""
"""Every touch and every key, on every page. `fill`, which types the names, makes neither."""


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path) as served:
        yield served


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def film(cards, **conditions):
    drawn = DrawnTable(Conditions(**conditions), size=(800, 450))
    for point, pattern in cards.items():
        drawn.put(art.face(pattern, 200), point, 0.14, angle=8)
    return drawn.frame()


def first_round(folder):
    """Gives the host's taps, from opening the table's page."""
    drawn = DrawnTable(size=(640, 360), seed=3)
    camera, faces = FakeCamera(folder, drawn.frame(), fps=8), phone_game.right_deal()
    with launched(*camera.flags) as browser, Served(folder / "data", pin=None) as table:
        screens = Screens(browser)
        screens.allow("/api/camera/picture")
        host = screens.phone(table.port, script=COUNT_TAPS)
        button(host, "I’m the host").tap()
        expect(host.get_by_label("Host’s PIN")).to_be_focused()
        host.keyboard.type(table.pin)
        button(host, "Sign in").tap()
        button(host, "A spare phone", exact=False).tap()

        url = urlsplit(phone_game.scan(host))
        check_accessible(host)
        page = url._replace(scheme="", netloc="").geturl()
        phone = screens.phone(table.port, page, ignore_https_errors=True)
        link(phone, "Continue to the warning").tap()

        button(host, "Rubik's Battle").tap()
        link(host, "Play Rubik's Battle").tap()
        host.get_by_label("Player 1", exact=True).fill("Ann")
        host.get_by_label("Player 2", exact=True).fill("Bo")
        button(host, "Start").tap()

        for name, face, place in zip(("Ann", "Bo"), faces, phone_game.PLACES, strict=True):
            expect(headline(host)).to_contain_text(name)
            wait_until_still(table, phone, cards=int(name == "Bo"))
            drawn.put(art.face(face, 240), place, 0.17)
            camera.show(drawn.frame())
        table.until(lambda state: not state["seating"])
        drawn.clear()
        camera.show(drawn.frame())
        wait_until_still(table, phone, cards=0)
        phone_game.lay(drawn, camera, faces)
        table.until(lambda state: state["moves"])
        table.press(1)
        assert phone_game.ruled(table, 1)["rounds"][0]["winner"] == 1
        assert table.record()[0]["by"] == "camera"
        assert not screens.errors
        return len(table.pin), int(host.evaluate("localStorage.taps"))


def wait_until_still(table, phone, cards):
    def is_still():
        scene = phone_game.seen_by(table)
        return scene and scene.still and len(scene.cards) == cards

    phone_game.until(phone, is_still)


def test_the_first_refereed_round_takes_twelve_taps_with_the_pins_digits(tmp_path):
    # A browser with a camera needs a Playwright of its own, and so a thread.
    with ThreadPoolExecutor() as thread:
        digits, taps = thread.submit(first_round, tmp_path).result()
    assert digits < taps <= 12


def test_buttons_are_tried_an_address_is_mended_and_the_picture_is_checked(table, screens):
    screens.allow("400", "/api/camera/picture")
    page = screens.phone(table.port, pin=table.pin)
    table.assembly.report(DeviceStatus("camera", False, "No camera was found."))
    table.assembly.report(DeviceStatus("speaker", False, "It is busy."))
    expect(page.locator(".warnings")).to_contain_text("It is busy.")
    expect(page.locator(".warnings")).not_to_contain_text("camera")
    page.get_by_label("Arcade buttons").check()
    check_accessible(page)
    button(page, "A spare phone", exact=False).tap()
    expect(page.get_by_text("Button 2", exact=True)).to_be_visible()
    table.press(2)
    expect(page.get_by_text("Button 2 works")).to_be_visible()
    link(page, "Next").tap()

    cards = {(0.3, 0.5): art.PATTERNS[0], (0.7, 0.5): art.PATTERNS[4]}
    with MjpegServer(fps=5) as app:
        app.show(film(cards, brightness=0.1))
        page.get_by_text("Use a camera app instead").tap()
        address = page.get_by_label("The stream's address")
        for typed, fault in (("rtsp://127.0.0.1/", "Only MJPEG"), (app.url + "s", "HTTP 404")):
            address.fill(typed)
            button(page, "Connect").tap()
            expect(page.locator("#address-problem")).to_contain_text(fault)
            expect(address).to_have_value(typed)
        page.reload()
        expect(address).to_have_value(app.url + "s")
        check_accessible(page)
        address.fill(app.url)
        button(page, "Connect").tap()

        expect(page.locator("#checks")).to_contain_text("too dark")
        button(page, "Rubik's Battle").tap()
        app.show(film(cards))
        expect(page.locator("#checks .good")).to_contain_text(["are good", "2 cards read"])
        page.wait_for_function("() => [...document.images].every((one) => one.naturalWidth)")
        expect(page.locator(".ways img")).to_have_count(3)
        check_accessible(page)

    page.goto("/start")
    button(page, "Just our own phones", exact=False).tap()
    expect(page.get_by_text("Scan to join")).to_be_visible()
    assert table.get("/api/camera")["source"] == "none"
    table.until(lambda state: all(device["name"] != "camera" for device in state["devices"]))
    link(page, "Choose a game").tap()
    expect(button(page, "Keep score", exact=False)).to_be_visible()
    page.goto("/start")
    page.goto("/#new/snap")
    expect(button(page, "Snap")).to_have_attribute("aria-pressed", "true")


def test_a_code_that_comes_late_moves_no_button_from_under_a_finger(table, screens):
    page, held = screens.phone(table.port, "/start", pin=table.pin), []
    page.route("**/api/camera/phone/code", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/camera/phone/code"):
        button(page, "A spare phone", exact=False).tap()
    page.get_by_text("Use a camera app instead").tap()
    check_accessible(page)
    depth = "connect => connect.getBoundingClientRect().top + scrollY"
    before = button(page, "Connect").evaluate(depth)
    held[0].continue_()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    assert button(page, "Connect").evaluate(depth) == before


def test_a_photo_is_read_and_a_deck_is_taught_from_it_with_no_camera(table, screens):
    photo = phone_photo(spread(), size=(4000, 3000), quality=100, subsampling=0)
    page = screens.phone(table.port, "/camera", pin=table.pin)
    with page.expect_file_chooser() as chooser:
        button(page, "Take a photo").tap()
    with page.expect_request("**/api/photos?*") as upload:
        chooser.value.set_files({"name": "1.jpg", "mimeType": "image/jpeg", "buffer": photo})
    assert int(upload.value.header_value("Content-Length")) < len(photo) / 2
    expect(link(page, "Teach from this photo")).to_be_visible()
    button(page, "Battle of the Ballads").tap()
    expect(page.get_by_text("6 cards read in the photo")).to_be_visible()
    check_accessible(page)

    link(page, "Teach from this photo").tap()
    expect(page.locator("#found img")).to_have_count(6)
    button(page, "Name them in order").tap()
    names = [*PLACES][::-1]  # Not what the built-in deck calls them.
    page.get_by_label("Their names").fill(", ".join(names))
    button(page, "Teach 6 cards").tap()
    button(page, "Save and use").tap()
    button(page, "Save anyway").tap()
    expect(page.get_by_text("taught from 6 cards")).to_be_visible()

    moved = dict(zip(PLACES, [*PLACES.values()][::-1], strict=True))
    heic = {
        "name": "2.HEIC",
        "mimeType": "image/heic",
        "buffer": phone_photo(spread(moved), "HEIF"),
    }
    with page.expect_response("**/api/photos?*") as answer:
        page.locator("#choose-photo").set_input_files(heic)
    read = {card["shows"][0]: card["centre"] for card in answer.value.json()["read"]}
    assert read == {name: pytest.approx(place, abs=0.02) for name, place in PLACES.items()}
    expect(page.get_by_text("6 cards read in the photo")).to_be_visible()
