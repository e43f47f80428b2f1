"""Whole games of Ballads: through a camera stream and buzzers, and by taps alone."""

from itertools import chain, groupby, repeat

import pytest
from playwright.sync_api import expect

from companion.demo import DrawnTable, gestures
from companion.demo.stage import until
from companion.games.ballads.demo import Party, Style
from companion.games.ballads.pieces import TRADES
from companion.settings import SETTINGS_FILE
from companion.testing.mjpeg import MjpegServer
from companion.testing.served import Served
from companion.testing.trials import essence
from tests.support.ballads import NAMES, TILES, claim, hide, new_match, spots_of, tile
from tests.support.browser import AWKWARD_NAMES, check_accessible
from tests.support.pages import (
    button,
    check_fits,
    choose,
    dialog,
    expect_winners,
    from_menu,
    take_seat,
)
from tests.support.stage import FilmClock, StreamStage

HURRIED = Style(speed=4, luck=1, slips=0, turn=8)
SPECIALS = ("note-purple", "keylock", "arrows-up-down", "crystal-ball", "arrows-left-right")


@pytest.fixture(autouse=True)
def patient_claims(tmp_path):
    """A loaded machine plays slowly, and a claim must not lapse meanwhile."""
    (tmp_path / SETTINGS_FILE).write_text("[timing]\nclaim_ms = 60000\n")


@pytest.fixture
def stage(tmp_path, monkeypatch):
    clock = FilmClock(monkeypatch)
    with MjpegServer() as stream, Served(tmp_path, camera=stream.url) as served:
        yield StreamStage(served, stream, table=DrawnTable(size=(800, 450)), clock=clock)


@pytest.fixture
def served(tmp_path):
    with Served(tmp_path) as table:
        yield table


def three(seat, card):
    return seat, [card] * 3


def cut(gesture):
    """The gesture as still pictures: no hand is seen, only how the table lies afterwards."""
    list(gesture)
    return gestures.wait(2)


@pytest.mark.parametrize(
    ("level", "hands", "rounds"),
    [
        ("beginner", False, [[three(1, "keylock"), three(2, "key")]]),
        ("expert", False, [[three(1, card)] for card in SPECIALS]),
        ("extreme", True, [[three(2, "music-sheet"), three(1, "key")], [(3, ["key", *TRADES])]]),
    ],
)
def test_the_camera_and_buzzers_keep_a_whole_game(level, hands, rounds, stage, screens):
    served = stage.served
    served.start("ballads", NAMES[:4], level=level)
    party = Party(stage, HURRIED)
    if not hands:
        party.props.in_turn = lambda moves, frames=0: cut(chain(*moves))
        party.props.gather = lambda gather=party.props.gather: cut(gather())
    stage.run(until(lambda: stage.shown()["view"]["camera"] == "following"))
    for claims in chain(rounds, repeat([three(2, "key")])):
        stage.run(party.play_round(claims))
        if party.truth.state.over:
            break

    record, truth = served.record(), party.truth
    assert by_round(record) == by_round(truth.moves)
    assert all(move.get("by") == "camera" for move in record)
    expect_winners(screens.phone(served.port), truth.state)


def test_a_claimant_whose_cards_are_stacked_is_told_so_on_every_phone(stage, screens):
    served = stage.served
    served.start("ballads", NAMES[:4])
    props, page = Party(stage, HURRIED).props, screens.phone(served.port)
    stage.run(until(lambda: stage.shown()["view"]["camera"] == "following"))
    stage.press(1)
    stage.run(props.show(1, ["key"]))
    stage.run(until(lambda: stage.shown()["view"]["plea"]))
    expect(page.get_by_text("Lay Ann’s three cards side by side, please.").first).to_be_visible()


def by_round(moves):
    """A cut shows a reward's tiles all at once, in no order."""
    groups = groupby(map(essence, moves), lambda move: move["move"] == "claim")
    return [sorted(sorted(move.items()) for move in group) for _, group in groups]


def place(page, row, column):
    return button(page, f"Row {row}, column {column},", exact=False)


def test_a_whole_game_is_tapped_in(served, screens):
    served.start("ballads", NAMES[:2], level="extreme", chips=["red", "blue"])
    host, match = (
        screens.phone(served.port, pin=served.pin),
        new_match(2, "extreme", chips=["red", "blue"]),
    )

    def tap(move, *keys):
        for key in keys:
            (place(host, *key) if isinstance(key, tuple) else button(host, key)).click()
        match.play(move)
        served.until(lambda state: state["moves"] == len(match.moves))

    tap(
        claim(2, "key", "key", "keylock"),
        "Bo",
        "Other cards",
        "Key",
        "Key",
        "Keylock",
        "Record the claim",
    )
    tap(claim(2, *TRADES, "key"), "Bo", "Both trade cards", "Key", "Record the claim")
    tap(tile(1, 2), (1, 2), "Orange")
    tap(claim(2, "keylock"), "Bo", "Three keylocks")
    tap(hide(1, 2), (1, 2))
    tap(claim(1, "arrows-left-right"), "Ann", "Three left-right arrows")
    colours = [TILES[1, column] for column in range(1, 6)]
    tap({"move": "line", "row": 1, "colours": colours}, (1, 4), *map(str.capitalize, colours))
    tap(claim(1, "key"), "Ann", "Three keys")
    for spot in spots_of("red")[1:]:
        tap(tile(*spot), spot, "Red")

    assert list(map(essence, served.record())) == list(map(essence, match.moves))
    assert match.state.winners == (1,)
    expect_winners(host, match.state)


def test_a_player_sees_the_board_from_their_side_and_claims_from_their_phone(served, screens):
    served.start("ballads", AWKWARD_NAMES, level="expert")
    served.move(claim(1, "music-sheet"))
    served.move(tile(1, 5))
    player, tv = screens.phone(served.port, color_scheme="dark"), screens.tv(served.port)
    take_seat(player, AWKWARD_NAMES[2])
    far_left = player.locator(".bd-place").first
    expect(far_left).to_have_accessible_name("Row 1, column 5, blue")
    expect(tv.locator(".bd-place").first).to_have_accessible_name("Row 1, column 1, face down")

    button(player, "Buzz").tap()
    expect(button(player, "Three crystal balls")).to_be_visible()
    check_accessible(player)
    button(player, "Three crystal balls").click()
    expect(tv.get_by_text("Turn 1 tile face up.")).to_be_visible()
    check_accessible(tv)
    check_fits(tv)


def test_the_host_corrects_a_tile_and_nobody_sees_it_once_it_is_hidden(served, screens):
    served.start("ballads", AWKWARD_NAMES, level="extreme")
    served.move(claim(1, "note-red"))
    served.move(tile(2, 2, "green"))
    host, guest = screens.phone(served.port, pin=served.pin), screens.phone(served.port)
    from_menu(host, "Correct a tile")
    place(host, 2, 2).click()
    check_accessible(host)
    button(host, "Blue").click()
    expect(guest.get_by_role("img", name="Row 2, column 2, blue")).to_be_visible()
    check_accessible(guest)

    button(host, "Bo").click()
    button(host, "Three keylocks").click()
    place(host, 2, 2).click()
    for page in (guest, host):
        expect(page.get_by_label("Row 2, column 2, face down")).to_be_visible()
        expect(page.locator(".bd-tile[data-colour]")).to_have_count(0)


def test_a_seated_host_sees_the_whole_board_for_a_line_and_swaps_tiles_at_the_end(served, screens):
    served.start("ballads", NAMES[:4], level="expert")
    host = screens.phone(served.port, pin=served.pin, viewport={"width": 375, "height": 667})
    take_seat(host, "Ann")
    served.move(claim(1, "arrows-left-right"))
    expect(host.get_by_text("Tap any tile")).to_be_visible()
    for key in (
        place(host, 5, 2),
        *(button(host, c) for c in ("Red", "Blue", "Red", "Red", "Red")),
    ):
        expect(host.locator(".bd-square")).to_be_in_viewport(ratio=0.99)
        key.click()

    button(host, "Pause").click()
    expect(button(host, "Buzz")).to_have_count(0)
    served.move("end")
    from_menu(host, "Correct a tile")
    for column in (1, 2):
        place(dialog(host), 5, column).click()
    choose(host, "Swap them")
    expect(host.get_by_role("img", name="Row 5, column 1, blue")).to_be_visible()

    button(host, "How to play").click()
    expect(dialog(host).locator(".example")).to_have_count(3)
    check_accessible(host)
