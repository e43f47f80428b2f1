"""What the page does for any game, shown with states that a test makes up."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_accessible, serving
from tests.support.fake_table import FakeTable
from tests.support.pages import button, choose, dialog, from_menu, headline
from web import create_app
from web.access import Gate

PIN = "1234"


def won(number, why):
    return {"rounds": [{"number": number, "winner": 1, "why": why, "hands": ""}], "rev": number}


def buzz(seat, ms, **marks):
    plain = {"source": "phone", "uncertainty_ms": 4, "close": False, "late": False}
    return {"seat": seat, "ms": ms, "provisional": False} | plain | marks


@pytest.fixture
def table():
    return FakeTable(
        game="whist", id="1", title="Whist", players=["Ann", "Bo", "Cy"], scores=[1, 2, 3]
    )


@pytest.fixture
def app(table):
    return create_app(table, Gate(lambda: PIN, b"secret"))


@pytest.fixture
def port(app):
    with serving(app) as port:
        yield port


def test_a_game_with_no_module_has_a_usable_page(port, table, screens):
    """Pitfall: when two players act at once, both are ranked and both are told."""
    page = screens.phone(port, pin=PIN)
    table.show(
        buzzes=[buzz(2, 0, close=True), buzz(1, 0.4, close=True), buzz(3, 1250, late=True)],
        heard={"seat": 2, "call": "red", "sure": True},
        devices=[
            {"name": "microphone", "ok": True, "detail": ""},
            {"name": "buzzer box", "ok": False, "detail": "Plug it in."},
        ],
    )
    lanes = ["Bo.*first.*by lot", r"Ann.*\+0.4 ms.*by lot", r"Cy.*\+1.25 s.*late"]
    expect(page.locator(".lane")).to_have_text([re.compile(lane) for lane in lanes])
    expect(page.locator(".score")).to_have_text(["1", "2", "3"])
    expect(page.get_by_text("Mic on")).to_be_visible()
    expect(page.locator(".notices")).to_contain_text("Heard Bo say Red")
    page.get_by_text("Check the buzzer box").click()
    table.show(news="Something new.")
    expect(page.locator("#announcer")).to_have_text("Something new.")
    expect(page.get_by_text("Plug it in.")).to_be_visible()
    check_accessible(page)
    from_menu(page, "Enter a move")
    dialog(page).get_by_role("textbox").fill('{"move": "snap"}')
    choose(page, "Record it")
    expect(dialog(page)).to_have_count(0)
    assert table.asked == [("move", {"move": "snap"}, 0, None)]


def test_a_new_state_keeps_the_focus_the_typing_and_a_tap_in_progress(port, table, screens):
    table.show(moves=1, undo={"id": "1", "label": "the last move"})
    page = screens.phone(port, pin=PIN)
    button(page, "Undo", exact=False).hover()
    page.mouse.down()
    table.show(**won(1, "First."))
    expect(headline(page)).to_contain_text("First.")
    with page.expect_response("**/api/actions"):
        page.mouse.up()
    expect(button(page, "Undo", exact=False)).to_be_focused()

    from_menu(page, "Enter a move")
    field = dialog(page).get_by_role("textbox")
    field.fill("half typ")
    table.show(**won(3, "Second."))
    expect(headline(page)).to_contain_text("Second.")
    expect(field).to_be_focused()
    expect(field).to_have_value("half typ")


def test_the_page_says_when_it_is_stale_and_catches_up_after_a_restart(app, table, screens):
    screens.allow("net::ERR")
    with serving(app) as port:
        table.show(**won(5, "Before."))
        page = screens.phone(port)
        expect(headline(page)).to_contain_text("Before.")
    expect(page.get_by_text("may be out of date")).to_be_visible()
    notice = page.get_by_text("may be out of date").bounding_box()
    assert notice["y"] + notice["height"] <= headline(page).bounding_box()["y"]
    table.show(**won(1, "From a backup, with a lower rev."))
    with serving(app, port):
        expect(headline(page)).to_contain_text("From a backup")
        expect(page.get_by_text("may be out of date")).to_have_count(0)


# Stands for iOS, which kills a stream without telling the page.
KILL_STREAMS_SILENTLY = """
    const opened = [];
    window.EventSource = class extends EventSource {
        constructor(url) { super(url); opened.push(this); }
    };
    window.killStreams = () => opened.forEach((stream) => stream.close());
"""


def test_a_link_that_died_silently_is_replaced(port, table, screens):
    """Pitfall: on plain HTTP, the tab's return or a missed heartbeat brings the whole state."""
    page = screens.phone(port, script=KILL_STREAMS_SILENTLY)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.reload()
    expect(headline(page)).to_contain_text("Ready to play")
    page.evaluate("() => killStreams()")
    table.show(**won(1, "While it was locked."))
    page.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
    expect(headline(page)).to_contain_text("While it was locked.")
    page.evaluate("() => killStreams()")
    table.show(**won(2, "While it was silent."))
    page.clock.run_for(8100)
    expect(headline(page)).to_contain_text("While it was silent.")


COUNT_NOTES = """
    window.notes = 0;
    window.OscillatorNode = class extends OscillatorNode {
        start(when) { notes += 1; super.start(when); }
    };
    window.AudioContext = class extends AudioContext { get state() { return "running"; } };
"""


def test_the_theme_and_silence_are_remembered(port, table, screens):
    page = screens.phone(port, script=COUNT_NOTES)
    from_menu(page, "Dark")
    table.show(**won(1, "Aloud."))
    expect(headline(page)).to_contain_text("Aloud.")
    assert page.evaluate("() => notes") > 0
    page.get_by_label("Sounds").uncheck()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    headline(page).click()
    table.show(**won(2, "In silence."))
    expect(headline(page)).to_contain_text("In silence.")
    assert page.evaluate("() => notes") == 0


def test_a_sheet_that_fails_to_arrive_says_so_and_comes_once_the_table_is_back(port, screens):
    screens.allow("ERR_FAILED", "Failed to fetch dynamically imported module")
    page = screens.phone(port, pin=PIN)
    expect(button(page, "Menu")).to_be_visible()
    page.route("**/*", lambda route: route.abort())
    button(page, "Menu").click()
    expect(page.locator("#toasts")).to_contain_text("The table did not answer")
    page.unroute_all()
    # Some browsers fetch it afresh, and others must reload first.
    page.evaluate("window.unreloaded = true")
    button(page, "Menu").click()
    page.wait_for_function("() => !window.unreloaded || document.querySelector('dialog[open]')")
    if not dialog(page).count():
        button(page, "Menu").click()
    expect(dialog(page)).to_contain_text("Sign out")
