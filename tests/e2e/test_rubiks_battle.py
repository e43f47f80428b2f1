"""A whole game from real photos, over a real stream, with mock pins and Chromium."""

import json

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.demo import DrawnTable, Hand, gestures
from companion.games.rubiks_battle.rules import Battle, matches
from companion.testing.mjpeg import MjpegServer
from companion.testing.served import Served
from tests.support.shared import SHARED, needs_shared
from tests.support.stage import FilmClock, StreamStage
from vision import load_picture

PLACES = ((0.5, 0.78), (0.36, 0.3), (0.64, 0.3))
PIXELS = 240


def cut_out(label):
    """The cube's face, straightened, with its black rim for a border."""
    photo = load_picture(SHARED / "photos" / label["file"])
    centres = np.multiply(label["centres"], photo.shape[1::-1])
    cells = [
        ((0.19 + 0.31 * (n % 3)) * PIXELS, (0.19 + 0.31 * (n // 3)) * PIXELS) for n in range(9)
    ]
    return cv2.warpPerspective(
        photo, cv2.findHomography(centres, np.array(cells))[0], (PIXELS,) * 2
    )


def first_deal(labels, suits):
    """Three different faces that make the round that is wanted."""
    for three in zip(labels, labels[1:], labels[2:], strict=False):
        faces = {seat: tuple(label["cells"]) for seat, label in enumerate(three, 1)}
        state = Battle(players=(), piles=(), still_in=(1, 2, 3), cards=faces)
        if not any(map(state.matched, faces)) and suits(*(state.right_calls(s) for s in faces)):
            return three
    raise AssertionError("the photos make no such round")


@pytest.fixture
def labels():
    lines = (SHARED / "photos" / "cube-faces.jsonl").read_text().splitlines()
    one_cube = [label for label in map(json.loads, lines) if label["set"] == "lazycube-marble"]
    return one_cube + one_cube[::2] + one_cube[::3] + one_cube[::5]


@pytest.fixture
def stage(tmp_path, monkeypatch):
    clock = FilmClock(monkeypatch)
    with MjpegServer() as stream, Served(tmp_path, camera=stream.url) as served:
        served.start("rubiks-battle", ["Ann", "Bo", "Cy"])
        yield StreamStage(served, stream, table=DrawnTable(seed=2), clock=clock)


@needs_shared
def test_a_whole_game(labels, stage, screens):
    served, table = stage.served, stage.table
    phone, host = screens.phone(served.port), screens.phone(served.port, pin=served.pin)

    def flip(deal):
        hands = [
            gestures.lay(table, cut_out(label), place, 0.12, angle=table.rng.uniform(0, 360))
            for label, place in zip(deal, PLACES, strict=False)
        ]
        stage.run(gestures.together(*hands, stagger=3))
        expect_in_play(deal)

    def expect_in_play(deal):
        def shows_them(state):
            pairs = zip(state["cards"], deal, strict=False)
            return all(
                card and matches(tuple(card), tuple(label["cells"])) for card, label in pairs
            )

        served.until(shows_them)

    def expect_round(number, winner, words, scores):
        state = served.until(lambda state: len(state["rounds"]) == number)
        assert (state["rounds"][-1]["winner"], state["scores"]) == (winner, scores)
        expect(phone.get_by_text(words).first).to_be_visible()

    def sweep():
        stage.run(gestures.sweep(table, list(table.pieces)))
        stage.film(10)

    # Bo has no right call and pays. Ann, who pressed next, wins.
    flip(first_deal(labels, lambda ann, bo, cy: ann and not bo))
    served.press(2)
    served.press(1)
    expect_round(1, 1, "Ann, if they said", [23, 17, 20])
    sweep()

    # Nobody calls, so they flip again on top, and Cy takes both rounds.
    flip(first_deal(labels[4:], lambda *calls: True))
    flip(first_deal(labels[8:], lambda ann, bo, cy: cy))
    expect_round(2, None, "Nobody called rightly", [21, 15, 18])
    served.press(3)
    expect_round(3, 3, "Cy, if they said", [21, 15, 24])
    sweep()

    # Bo presses while hands still hide the new cards from the camera.
    deal = first_deal(labels, lambda ann, bo, cy: bo)
    for label, place in zip(deal, PLACES, strict=True):
        table.put(cut_out(label), place, 0.12, angle=30)
    for place in PLACES:
        table.hands.append(Hand(tip=(place[0], place[1] - 0.14), angle=0, tone=1))
    stage.film(3)
    served.press(2)
    assert served.until(lambda state: state["buzzes"][-1]["seat"] == 2)["moves"] == 7
    stage.film(3)
    table.hands.clear()
    stage.film(3)
    expect_round(4, 2, "Bo, if they said", [20, 17, 23])
    sweep()

    # Two Battles, which the host confirms.
    for number, deal, scores in (
        (5, (labels[1], labels[3], labels[1]), [44, 16, 0]),
        (6, (labels[5], labels[5]), [60, 0, 0]),
    ):
        flip(deal)
        served.press(1)
        host.get_by_role("button", name="Rubik's Battle", exact=True).click()
        expect_round(number, 1, "Ann called Rubik's Battle", scores)
        sweep()

    assert served.state()["winners"] == [1]
    expect(phone.get_by_text("Ann wins").first).to_be_visible()
    assert {move.get("by") for move in served.record() if move["move"] == "flip"} == {"camera"}
    assert served.get("/api/rounds/1/picture", host=False).startswith(b"\xff\xd8")
