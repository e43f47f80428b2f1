"""Rubik's Battle on each kind of screen, against a whole table."""

import pytest
from playwright.sync_api import expect

from companion.testing.served import Served
from tests.support.browser import AWKWARD_NAMES, check_accessible
from tests.support.pages import button, check_fits, choose, dialog, from_menu, headline, take_seat

# Only the first card has red, and only the second lacks blue.
CARDS = [
    ["red", "white", "blue"] * 3,
    ["green", "white", "yellow"] * 3,
    ["green", "blue", "yellow"] * 3,
    ["white", "blue", "green"] * 3,
    ["yellow", "blue", "white"] * 3,
    ["blue", "yellow", "yellow"] * 3,
]


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path) as table:
        yield table


def test_a_host_runs_a_whole_game_with_no_camera_or_buttons(table, screens):
    screens.allow("401")
    page = screens.phone(table.port)
    assert page.evaluate("() => isSecureContext") is False
    button(page, "I’m the host").click()
    page.get_by_label("Host’s PIN").fill("0000")
    choose(page, "Sign in")
    expect(dialog(page)).to_contain_text("not the host's PIN")
    page.get_by_label("Host’s PIN").fill(table.pin)
    choose(page, "Sign in")
    button(page, "Start a game").click()
    button(dialog(page), "Rubik's Battle", exact=False).click()
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.get_by_label("Player 2", exact=True).fill("Bo")
    check_accessible(page)
    choose(page, "Start")

    button(page, "Tap in the cards").click()
    choose(page, "Red", "Blue", "Next card")
    expect(dialog(page)).to_contain_text("Bo")
    choose(page, "Green", "Blue", "Done")
    button(page, "Call").click()
    choose(page, "Bo", "Blue")
    expect(page.locator(".notices")).to_contain_text("Bo was wrong to call blue")
    expect(dialog(page)).to_be_hidden()
    button(page, "Ann").click()
    expect(headline(page)).to_contain_text("Ann takes 2 cards")
    assert table.record()[0]["cards"] == [["red", "blue"], ["green", "blue"]]
    button(page, "Undo Ann's right call").click()
    button(page, "Pass").click()
    expect(page.get_by_text("Pot: 2 cards")).to_be_visible()

    from_menu(page, "Adjust piles")
    choose(page, "Bo’s pile: one more")
    expect(button(page, "Set the counts")).to_be_disabled()
    page.get_by_label("Ann’s pile", exact=True).fill("20")
    choose(page, "Set the counts")
    expect(dialog(page).last).to_contain_text("9 cards will leave the game.")
    assert table.state()["scores"] == [30, 28]
    choose(page, "Yes, set them")
    table.until(lambda state: state["scores"] == [20, 29])
    expect(dialog(page)).to_have_count(0)
    from_menu(page, "End the game")
    choose(page, "End the game")
    expect(headline(page)).to_contain_text("Bo wins!")
    button(page, "Rematch").click()
    expect(headline(page)).to_contain_text("Ready to play")
    assert table.state()["players"] == ["Ann", "Bo"]


def test_a_players_call_is_shown_on_every_screen(table, screens):
    table.start("rubiks-battle", AWKWARD_NAMES)
    table.act("head-start", seat=3, ms=250)
    player = screens.phone(table.port, color_scheme="dark")
    tv = screens.tv(table.port, viewport={"width": 1280, "height": 720})
    expect(button(player, "Take a seat")).to_be_visible()
    expect(player.get_by_text("Head start: ليلى 250 ms")).to_be_visible()
    take_seat(player, "さくら")
    table.move("flip", cards=CARDS)
    table.move("call", seat=4, call="orange")
    expect(tv.locator(".notices")).to_contain_text("<b>Zoë</b> was wrong")
    expect(tv.get_by_role("img", name="Card with white, red and blue")).to_be_visible()
    check_fits(tv)
    button(player, "Blue").tap()
    why = "さくら called blue, which is on every card but theirs."
    for page in (player, tv):
        expect(headline(page)).to_contain_text(why)
        expect(page.locator("#announcer")).to_contain_text(why)
        check_accessible(page)
    expect(player.locator(".standing")).to_contain_text("1st · 16 cards")
    check_fits(tv)
    button(player, "Replay round 1", exact=False).click()
    expect(dialog(player)).to_contain_text("By phone")
    expect(dialog(player)).not_to_contain_text("Correct")


def test_a_playing_host_overturns_corrects_and_answers(table, screens):
    table.start("rubiks-battle", ["Ann", "Bo", AWKWARD_NAMES[0]])
    page = screens.phone(table.port, pin=table.pin)
    take_seat(page, "Bo")
    table.move("flip", cards=CARDS[:3])
    table.press(1)
    expect(headline(page)).to_contain_text("Ann, if they said")
    button(page, "Overturn Ann").click()
    expect(page.locator(".notices")).to_contain_text("Ann hands back")

    button(page, "Replay round 1", exact=False).click()
    choose(page, "Bo won it")
    expect(dialog(page)).to_contain_text("Bo gets 3 cards")
    check_accessible(page)
    assert table.state()["rounds"][0]["winner"] is None
    choose(page, "Make the correction")
    expect(headline(page)).to_contain_text("goes to Bo")

    table.move("flip", cards=[CARDS[0], CARDS[1], CARDS[1]])
    table.press(3)
    question = page.locator(".question")
    expect(question).to_contain_text("call?")
    check_accessible(page)
    button(question, "Ignore the press").click()
    expect(question).to_have_count(0)

    button(page, "Tap in Ann’s card", exact=False).click()
    choose(page, "Cell 2: white", "Orange")
    check_accessible(page)
    choose(page, "Done")
    table.until(lambda state: state["cards"][0][:3] == ["red", "orange", "blue"])


def test_any_round_opens_with_its_cards_and_one_can_be_mended(table, screens):
    table.start("rubiks-battle")
    for number in range(23):
        table.move("flip", cards=[["red", "blue"], ["green", "blue"]])
        table.move("call", seat=number % 2 + 1, call="red")
    page = screens.phone(table.port, pin=table.pin)
    button(page, "Earlier rounds").click()
    expect(page.locator(".round-row")).to_have_count(20)
    button(page, "Earlier rounds").click()
    expect(page.locator(".round-row")).to_have_count(23)
    page.locator(".round-row").last.click()
    expect(dialog(page).get_by_role("img", name="Card with red and blue")).to_be_visible()
    check_accessible(page)
    button(page, "Change Bo’s card").click()
    for name in ("Red", "Done"):
        button(dialog(page).last, name).click()
    expect(dialog(page)).to_have_count(1)
    expect(dialog(page)).to_contain_text("Ann was wrong to call red")
    page.keyboard.press("Escape")
    button(page, "Undo the change to Bo's card").click()
    expect(page.locator(".round-row").last).to_contain_text("Ann called red")
