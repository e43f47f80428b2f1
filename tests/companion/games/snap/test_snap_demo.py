from random import Random

import pytest

from companion.testing.habits import tidying
from companion.testing.snap_trial import CallTally, SnapTrial


@pytest.fixture
def untidy(monkeypatch):
    monkeypatch.setattr("companion.demo.hands.UNTIDY", (0.12, 30))
    monkeypatch.setattr("companion.games.snap.demo.SLOPPY", (0.35, 180))


def test_the_demos_slaps_are_ruled_by_the_camera():
    tally = CallTally()
    SnapTrial(0, False, tally, calls=2).run()
    assert (tally.calls, tally.faults) == (2, [])
    assert tally.delays_ms


@pytest.mark.parametrize(
    ("seed", "calls"),
    [(70, 3), (75, 7)],
    ids=["a white pile swept off a white cloth", "a slap by a hand of the wood's colour"],
)
def test_a_card_is_gone_only_once_it_has_gone(seed, calls):
    tally = CallTally()
    SnapTrial(seed, True, tally, calls).run()
    assert (tally.calls, tally.faults) == (calls, [])


@pytest.mark.parametrize(
    ("seed", "calls"),
    [(620, 4), (669, 1), (744, 1), (722, 2), (777, 1)],
    ids=[
        "the covered card is read before the one on it",
        "only a few pips change",
        "what shows of the lower card is outlined as a whole one",
        "the lower card has the plainer edges",
        "the lower card is read again while a hand is leaving the upper",
    ],
)
def test_a_tossed_card_is_seen_on_its_heap(monkeypatch, seed, calls):
    monkeypatch.setattr("companion.games.snap.demo.SLOPPY", (0.35, 180))
    tally = CallTally()
    SnapTrial(seed, True, tally, calls).run()
    assert (tally.calls, tally.faults) == (calls, [])


def test_a_buried_corner_is_no_new_card_while_the_top_one_comes_to_rest(untidy):
    tally = CallTally()
    SnapTrial(928, True, tally, calls=3).run()
    assert (tally.calls, tally.faults) == (3, [])


@pytest.mark.parametrize(
    ("seed", "calls"),
    [(1100, 5), (1102, 5)],
    ids=["a card is pushed square on its look-alike", "an old card shows beside the slap"],
)
def test_a_heap_that_is_tidied_now_and_then_is_followed(untidy, seed, calls):
    trial = SnapTrial(seed, True, CallTally(), calls)
    trial.simulated.interludes = tidying(trial.table, Random(seed))
    trial.run()
    assert (trial.tally.calls, trial.tally.faults) == (calls, [])


def test_the_demos_host_does_not_give_a_win_to_a_press_behind_the_call_before():
    trial = SnapTrial(1, False, CallTally(), calls=2)
    stage = trial.simulated
    stage.film(2)
    for seat in (1, 2):  # The camera has stalled, so the host is asked about each.
        stage.wait(0.1)
        stage.press(seat)
    stage.wait(3)
    trial.called({"move": "call", "seat": 1, "right": False})
    trial.settle(trial.truth.moves[-1])
    assert "just behind" in stage.referee.questions[0].text
    stage.press(1)
    stage.wait(3)
    trial.called({"move": "call", "seat": 1, "right": True})
    for _ in range(2):
        trial.settle(trial.truth.moves[-1])
    assert [(move["seat"], move["right"]) for move in stage.match.moves] == [(1, False), (1, True)]
