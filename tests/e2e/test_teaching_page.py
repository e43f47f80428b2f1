"""Teaching from a phone, in Chromium, with the table's picture coming from a stream."""

import json

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.demo import DrawnTable
from companion.games.ballads import art
from companion.games.ballads.pieces import SYMBOLS
from companion.testing.mjpeg import MjpegServer
from companion.testing.served import Served
from tests.support.browser import check_accessible
from tests.support.teaching import frozen, on_picture, press, readings

PLACES = [(x, y) for y in (0.28, 0.72) for x in (0.2, 0.4, 0.6)]
BARE = (0.85, 0.5)


@pytest.fixture(scope="module")
def stream():
    drawn = DrawnTable(size=(800, 450))
    for symbol, place in zip(SYMBOLS, PLACES, strict=True):
        drawn.put(art.face((symbol,), 160), place, 0.11, angle=4)
    with MjpegServer(fps=5) as server:
        server.show(drawn.frame())
        yield server


@pytest.fixture
def table(stream, tmp_path):
    with Served(tmp_path, camera=stream.url) as served:
        yield served


def drag(page, handle, across, down):
    """With a finger: Playwright's own touchscreen can only tap."""
    box, touch = handle.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        points = [{"x": x + share * across, "y": y + share * down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(200)  # Lifted while moving, it is a fling, which swallows the next tap.
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def elongation(page, table):
    """Of the cut-out that the page shows."""
    jpeg = table.get(page.locator(".close-up").get_attribute("src"))
    sides = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).shape
    return max(sides) / min(sides)


def test_a_spread_is_numbered_then_replaced_knowingly_and_brought_back(table, screens, tmp_path):
    screens.allow("409")
    page = frozen(screens, table, "other", cards=6)
    expect(page.locator("#found img")).to_have_count(6)
    check_accessible(page)
    press(page, "Number them")
    expect(page.get_by_text("6 cards taught", exact=True)).to_be_visible()
    press(page, "Save and use")
    numbers = dict(zip("123456", PLACES, strict=True))
    assert readings(table, numbers) == numbers

    press(page, "Freeze the picture")
    press(page, "Name them in order")
    page.get_by_label("Their names").fill("up, <b>side</b>")
    expect(page.get_by_text("2 names so far, for 6 cards.")).to_be_visible()
    expect(page.get_by_role("button", name="Teach 2 cards")).to_be_disabled()
    page.get_by_label("Their names").fill("up, <b>side</b>, -, -, -, -")
    check_accessible(page)
    press(page, "Teach 2 cards")
    press(page, "Save and use")
    expect(page.get_by_role("dialog")).to_contain_text("a larger deck, of 6 cards, with one of 2")
    press(page, "Save anyway")
    expect(page.get_by_text("taught from 2 cards")).to_be_visible()
    small = tmp_path / "small.json"
    small.write_text(json.dumps(table.get("/api/decks/other")))
    assert "<b>side</b>" in small.read_text()

    press(page, "Bring back the previous deck")
    press(page, "Bring it back")
    expect(page.get_by_text("taught from 6 cards")).to_be_visible()
    page.locator("#deck-file").set_input_files(small)
    expect(page.get_by_role("dialog")).to_contain_text("a larger deck, of 6 cards, with one of 2")
    press(page, "Cancel")
    assert readings(table, numbers) == numbers


def test_corners_are_dragged_and_an_odd_cut_out_is_queried(table, screens):
    page = frozen(screens, table, "ballads", cards=6)
    page.touchscreen.tap(*on_picture(page, PLACES[0]))
    press(page, "Arrows up down")
    expect(page.locator(".example")).to_have_count(1)

    press(page, "Add a missed card")
    page.touchscreen.tap(*on_picture(page, BARE))
    corners, dialog = page.locator(".corner"), page.get_by_role("dialog")
    expect(corners).to_have_count(4)
    whole = elongation(page, table)
    for lower in (2, 3):
        drag(page, corners.nth(lower), 0, -95)
    expect(dialog).to_contain_text("much smaller than the others")
    assert elongation(page, table) > 1.2 * whole
    check_accessible(page)
    press(page, "Key")

    press(page, "Name them in order")
    page.get_by_label("Their names").fill("Arrows left right, crystal ball, keylock, -, dragon")
    expect(dialog).to_contain_text("has no “dragon”")
    page.get_by_label("Their names").fill(
        "Arrows left right, crystal ball, keylock, -, music-sheet"
    )
    press(page, "Teach 4 cards")
    expect(page.locator(".example")).to_have_count(6)
    expect(page.locator(".example.odd")).to_have_text("Key")
    press(page, "Save and use")
    expect(dialog).to_contain_text("“Key” is much smaller than the others")
