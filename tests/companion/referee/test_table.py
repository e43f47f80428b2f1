"""The referee, the store and the routes together, over HTTP."""

import math
import threading
from dataclasses import replace

import pytest

from companion.errors import StoreError
from companion.records import parse_record
from companion.referee import views
from companion.referee.inbox import Inbox
from companion.testing.served import PATIENCE_S, Served
from tests.support import race
from tests.support.battle import GREEN, RED
from vision.scene import Scene


@pytest.fixture
def table(tmp_path):
    with Served(tmp_path) as served:
        yield served


@pytest.fixture
def flipped(table):
    table.start("rubiks-battle")
    table.move("flip", cards=[RED, GREEN])
    return table


def test_before_the_first_game_the_lists_are_empty(table):
    state = table.state(host=False)
    assert (state["game"], state["id"], state["moves"], state["over"]) == (None, None, 0, False)
    assert not any(
        state[key] for key in ("players", "scores", "winners", "rounds", "buzzes", "cards")
    )
    assert table.request("POST", "/api/undo") == (422, {"error": "No game has been started."})


def test_a_game_that_exists_only_here_needs_no_other_change(tmp_path):
    games = {"race": race.GAME}
    with Served(tmp_path, games=games) as table:
        table.start("race")
        table.press(2)
        table.until(lambda state: state["scores"] == [0, 1])
    with Served(tmp_path, games=games) as table:
        table.move("slap", seat=2)
        table.press(2)
        state = table.until(lambda state: state["over"])
        record = table.get(f"/api/games/{state['id']}/record", host=False)
    assert state["rounds"][-1]["why"] == "Bo slapped first."
    assert parse_record(record, games)[1].state.winners == (2,)


def test_a_restart_goes_on_where_the_game_was(tmp_path):
    with Served(tmp_path) as table:
        table.start("rubiks-battle")
        table.act("head-start", seat=2, ms=300)
        table.act("place", name="seat-1", point=[0.2, 0.3])
        table.move("flip", cards=[RED, GREEN])
        table.move("pass")
        table.post("/api/undo")
        before = table.move("call", seat=1, call="blue")
    with Served(tmp_path) as table:
        after = table.state()
        kept = ("id", "rev", "moves", "scores", "cards", "buzzes", "head_starts", "places", "view")
        assert {key: after[key] for key in kept} == {key: before[key] for key in kept}
        table.press(2)
        assert table.until(lambda state: state["rounds"])["scores"] == [28, 32]


def test_a_double_tap_acts_once(flipped):
    path = f"/api/undo?rev={flipped.move('pass')['rev']}"
    assert [flipped.request("POST", path)[0] for _ in range(2)] == [200, 409]
    assert flipped.state()["moves"] == 1


def test_the_end_can_be_undone(flipped):
    ended = flipped.move("end")
    assert ended["winners"] == [1, 2]
    assert flipped.request("POST", "/api/moves", {"move": "pass"})[0] == 422
    undone = flipped.post("/api/undo")
    assert not undone["over"]
    assert undone["rev"] > ended["rev"]


def test_a_failed_commit_changes_nothing_and_a_press_is_kept_for_later(flipped, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(flipped.assembly.store, "append", full)
        refusal = flipped.request("POST", "/api/moves", {"move": "pass"})
        assert refusal == (424, {"error": "The disk is full."})
        flipped.press(2)
        assert (
            flipped.until(lambda s: s["buzzes"] and not s["buzzes"][0]["provisional"])["moves"] == 1
        )
    assert flipped.until(lambda state: state["rounds"])["rounds"][0]["winner"] == 2


def test_presses_show_while_a_commit_hangs_and_its_move_does_not(table, monkeypatch):
    table.start("buzzer")
    table.move("open")
    store, writing, go = table.assembly.store, threading.Event(), threading.Event()
    append = store.append

    def slow(*arguments):
        writing.set()
        go.wait(PATIENCE_S)
        return append(*arguments)

    monkeypatch.setattr(store, "append", slow)
    table.press(2)
    assert writing.wait(PATIENCE_S)
    table.press(1)
    assert table.until(lambda state: len(state["buzzes"]) == 2)["moves"] == 1
    go.set()
    assert table.until(lambda state: state["moves"] == 3)["view"]["queue"] == [2, 1]


def test_a_ruling_waits_for_the_press_that_the_host_can_already_see(table):
    table.start("buzzer")
    table.move("open")
    table.assembly.owner.wiring.hold = lambda: 0.25
    table.press(1)
    table.until(lambda state: state["buzzes"])
    assert table.move("right")["scores"] == [1, 0]


def test_a_fault_in_a_watcher_does_not_stop_the_table(tmp_path, caplog):
    class Faulty(race.RaceWatcher):
        def decide(self, now):
            assert all(press.seat == 2 for press in self.presses.waiting), "a bug"
            return super().decide(now)

    with Served(tmp_path, games={"race": replace(race.GAME, watcher=Faulty)}) as table:
        table.start("race")
        table.press(1)
        table.until(lambda state: "a bug" in caplog.text and not state["buzzes"])
        table.press(2)
        state = table.until(lambda state: state["scores"] == [0, 1])
        assert "had a fault" in state["questions"][0]["text"]
        assert table.assembly.alive


def test_what_time_alone_changes_reaches_the_page_of_a_quiet_table(table, monkeypatch):
    monkeypatch.setattr("companion.referee.inbox.LIVELY_S", 0)
    monkeypatch.setattr(views, "FALSE_START_SHOWN_S", 1)
    table.start("buzzer")
    table.press(1)
    table.until(lambda state: state["false_starts"] == [1])
    table.until(lambda state: not state["false_starts"])


def test_only_a_scene_that_differs_stirs_the_table():
    inbox = Inbox()
    inbox.stirred_at = 0
    inbox.see(Scene(1))
    assert inbox.stirred_at == 0 and len(inbox.scenes) == 1
    inbox.see(Scene(2, busy=((0, 0, 1, 1),)))
    assert inbox.stirred_at > 0


def test_frames_of_a_quiet_table_wait_for_the_owners_tick_and_a_change_does_not():
    inbox = Inbox()
    inbox.see(Scene(1))
    assert inbox.wait(0)
    inbox.stirred_at = -math.inf
    inbox.see(Scene(2))
    assert not inbox.wait(0)
    inbox.see(Scene(3, busy=((0, 0, 1, 1),)))
    assert inbox.wait(0) and [scene.at for scene in inbox.scenes] == [1, 2, 3]


def test_the_first_pressers_lamp_lights(flipped):
    flipped.press(2)
    flipped.until(lambda _: flipped.lamp(2).state)
    assert not flipped.lamp(1).state


def test_a_long_press_starts_a_rematch(tmp_path):
    (tmp_path / "settings.toml").write_text("[buttons]\nlong_press_ms = 500\n")
    with Served(tmp_path) as table:
        table.start("buzzer", to=3)
        first = table.move("end")
        table.until(lambda _: table.lamp(1).state)
        table.button(1).drive_low()
        second = table.until(lambda state: state["id"] != first["id"])
        assert (second["players"], second["options"]) == (first["players"], first["options"])


@pytest.mark.parametrize(
    "action",
    [
        {},
        {"action": ["pause"]},
        {"action": "answer", "question": {}, "answer": []},
        {"action": "place", "name": "seat-1", "point": [2, "x"]},
        {"action": "place", "name": [], "point": [0, 0]},
        {"action": "head-start", "seat": 1, "ms": 2001},
        {"action": "correct", "round": 1, "correction": "pot"},
        {"action": "card", "seat": 1, "shows": "red"},
        {"action": "overturn", "round": 1},
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(flipped, action):
    before = flipped.state()
    status, body = flipped.request("POST", "/api/actions", action)
    assert 400 <= status < 500
    assert body["error"]
    assert flipped.state() == before
