import copy
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.errors import Illegal, Malformed
from companion.games.rookie.cards import KINDS
from companion.games.rookie.choices import RESTART, SKIP, turn
from companion.records import replay
from tests.support.rookie import holding, lay, opening, pair, play, random_match, spread, steal
from tests.support.shared import SHARED, needs_shared

OPEN = turn(1, "red"), turn(2, "x")
X_LAID = *pair("x"), lay((1, 1), (1, 1))
MODES = st.sampled_from(["standard", "team", "kids"])


@needs_shared
def test_every_example_gives_its_result():
    folder = SHARED / "rules" / "examples"
    results = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    expected = {r.pop("file"): r for r in results if r["file"].startswith("rookie")}
    assert len(expected) == 6
    assert {name: vars(replay(folder / name)) for name in expected} == expected


@pytest.mark.parametrize(
    ("mode", "edition", "piles"),
    [
        ("standard", "full", (12,) * 9),
        ("standard", "pocket", (8,) * 9),
        ("kids", "full", (10,) * 9),
        ("kids", "pocket", (7,) * 6 + (6,) * 3),
    ],
)
def test_the_deal(mode, edition, piles):
    assert opening(mode=mode, edition=edition).piles == piles


@pytest.mark.parametrize("players", [2, 3, 5])
def test_team_mode_needs_four_or_six(players):
    with pytest.raises(Malformed, match="4 or 6"):
        opening(players, mode="team")


def test_a_miss_goes_face_down_and_play_goes_anticlockwise():
    state = play(opening(first=2), turn(1, "red"), turn(2, "blue"))
    assert (state.player, state.face_up, state.finished.winner) == (1, {}, None)
    assert play(state, SKIP).player == 3


def test_a_round_is_one_turn_and_is_won_by_a_pair():
    state = play(opening(mode="kids"), *pair("red"))
    assert (state.finished, state.player, state.scores) == (None, 1, (2, 0, 0))
    finished = play(state, turn(1, "red"), turn(2, "blue")).finished
    assert (finished.winner, finished.why) == (1, "Ann found 1 pair.")


def test_an_open_table_stays_open_through_a_miss_a_skip_and_a_colour_pair():
    state = play(opening(), *OPEN, turn(3, "blue"), SKIP, turn(4, "red"), lay((1, 1), (1, 2)))
    assert (state.player, state.open, state.face_up) == (1, True, {2: "x", 3: "blue"})
    state = play(state, RESTART)
    assert (state.player, state.open, state.face_up) == (1, False, {})


def test_the_second_x_closes_the_table_after_the_steal():
    state = play(opening(), *OPEN, turn(3, "x"), lay((3, 1), (3, 1)))
    assert (state.victims, state.face_up) == ([1], {1: "red"})
    state = play(state, steal(1))
    assert (state.player, state.open, state.face_up, state.owed) == (3, False, {}, None)


def test_three_alike_are_secured():
    state = play(holding(opening(), Ann=("red", "blue", None)), *pair("red"), lay((1, 2), (1, 3)))
    assert (state.scores, state.discards[0].cards) == ((4, 0, 0), ())


def test_a_rookie_takes_from_everyone_and_its_spread_can_be_another():
    state = holding(opening(), Ann=("x", None, None), Bo=("x", "x", None), Cy=("x", "red", None))
    state = play(state, *pair("x"), lay((1, 2), (1, 3)))
    assert (state.scores, state.owed.cards) == ((3, 0, 0), ("red", "x", "x", "x"))
    state = play(state, spread("x", "x", "x"))
    assert (state.scores, state.rookies, state.owed) == ((7, 0, 0), (2, 0, 0), None)


def test_a_rookie_on_the_partners_piles_is_the_partners_and_spares_the_player():
    state = opening(4, mode="team")
    state = holding(state, Ann=("red", None, None), Bo=("blue", None, None), Cy=("x", None, None))
    state = play(state, *pair("x"), lay((3, 2), (3, 3)))
    assert (state.actor, state.owed.cards, state.scores) == (3, ("blue",), (3, 0, 3, 0))
    state = play(state, spread("blue", None, None))
    assert (state.actor, state.discards[0].cards) == (1, ("red",))


def test_of_two_rookies_in_one_lay_the_players_own_takes_the_cards():
    two = ("x", "x", None)
    state = holding(opening(4, mode="team"), Ann=two, Bo=("blue", None, None), Cy=two)
    state = play(state, *pair("x"), lay((3, 3), (1, 3)))
    assert (state.owed.seat, state.points) == (1, (3, 0, 3, 0))


def test_the_last_pair_takes_every_unsecured_card():
    state = holding(opening(), Ann=("red", None, None), Bo=("blue", "x", None))
    state = play(replace(state, piles=(2,) + (0,) * 8), turn(1, "pink", 5), turn(1, "pink"))
    assert (state.scores, state.winners) == ((5, 0, 0), (1,))


def test_bedtime_counts_only_secured_cards_even_while_a_lay_is_owed():
    assert play(opening(), *pair("red"), {"move": "end"}).winners == (1, 2, 3)


GAPPED = replace(opening(), piles=(0, 1, 2, 2, 2, 2, 2, 2, 1))
ROBBING = play(holding(opening(), Bo=("red", "blue", None)), *X_LAID, steal(2))
AFTER_A_ROOKIE = play(
    holding(opening(), Ann=("x", None, None), Bo=("red", None, None)),
    *pair("x"),
    lay((1, 2), (1, 3)),
)


@pytest.mark.parametrize(
    ("state", "move", "reason"),
    [
        (GAPPED, turn(1, "red"), "Pile 1 is used up"),
        (GAPPED, turn(3, "red"), "must go on a used-up place"),
        (GAPPED, turn(3, "red", 4), "must go on a used-up place"),
        (GAPPED, turn(2, "red", 1), "the pile's last"),
        (opening(), turn(2, "red", 1), "no place is used up"),
        (play(opening(), turn(1, "red")), turn(1, "red"), "already face up"),
        (replace(opening(), left={"red": 0}), turn(1, "red"), "Every red card"),
        (opening(mode="kids"), turn(1, "x"), "no X"),
        (play(opening(), turn(1, "x")), RESTART, "Only an open table"),
        (play(opening(), turn(1, "x")), SKIP, "must turn another"),
        (play(opening(), *pair("red")), turn(3, "red"), "Ann must lay first"),
        (play(opening(), *pair("red")), SKIP, "Ann must lay first"),
        (play(opening(), *pair("x")), steal(2), "Ann must lay first"),
        (play(opening(), *OPEN, turn(3, "red")), RESTART, "Cy must lay first"),
        (play(opening(), *pair("red")), lay((1, 1), (2, 1)), "not on Bo's"),
        (play(opening(4, mode="team"), *pair("red")), lay((3, 1), (4, 1)), "Ann's or Cy's"),
        (play(opening(mode="kids"), *pair("red")), lay((1, 1), (1, 1)), "nothing to lay"),
        (opening(), steal(None), "nothing to steal"),
        (opening(), spread("red", None, None), "nothing to spread"),
        (play(opening(4), *X_LAID), steal(3), "only from Bo or Di"),
        (play(opening(), *X_LAID), steal(1), "only from Bo or Cy"),
        (play(opening(), *OPEN, turn(3, "x"), lay((3, 1), (3, 1))), steal(2), "only from Ann"),
        (ROBBING, spread(None, "red", "blue"), "cannot become empty"),
        (ROBBING, spread("x", "red", "red"), "Too few"),
        (ROBBING, spread("x", "x", "red"), "Too few"),
        (AFTER_A_ROOKIE, spread(None, None, None), "at least one pile"),
        (AFTER_A_ROOKIE, steal(2), "Ann must spread first"),
        (play(opening(), {"move": "end"}), SKIP, "over"),
    ],
)
def test_illegal_moves_are_refused_with_the_reason(state, move, reason):
    with pytest.raises(Illegal, match=reason):
        state.apply(move)


@pytest.mark.parametrize(
    "move",
    [
        turn(0, "red"),
        turn(10, "red"),
        turn(True, "red"),
        turn(1, "purple"),
        turn(1, "red", 10),
        {"move": "turn", "pile": 1},
        {"move": "flip"},
        {"move": "steal"},
        steal(4),
        lay((1, 1)),
        lay((1, 1), (1, 4)),
        lay((1, 1), (7, 1)),
        {"move": "lay", "on": [1, 2]},
        spread("red", "red"),
        spread("red", "red", 3),
    ],
)
def test_malformed_moves_are_refused(move):
    with pytest.raises(Malformed):
        opening().apply(move)


@settings(max_examples=15)
@given(st.integers(0, 10**6), MODES)
def test_cards_are_conserved(seed, mode):
    states = random_match(seed, mode).states
    total = sum(states[0].piles)
    for state in states:
        unsecured = sum(len(piles.cards) for piles in state.discards)
        in_hand = len(state.owed.cards) if state.owed else 0
        assert sum(state.piles) + unsecured + in_hand + sum(state.points) == total
        assert sum(state.piles) == sum(state.left.values())
        assert not any(piles.alike for piles in state.discards)
    assert sum(states[-1].points) == total


NUMBERS = st.integers(0, 10)
CARDS = st.sampled_from([*KINDS, None])
ANY_MOVE = st.one_of(
    st.builds(turn, NUMBERS, CARDS, st.none() | NUMBERS),
    st.builds(lay, st.tuples(NUMBERS, NUMBERS), st.tuples(NUMBERS, NUMBERS)),
    st.builds(steal, st.none() | NUMBERS),
    st.builds(spread, CARDS, CARDS, CARDS),
    st.sampled_from([RESTART, SKIP]),
)


@settings(max_examples=10)
@given(st.integers(0, 10**6), MODES, st.lists(ANY_MOVE, min_size=3, max_size=6))
def test_no_move_changes_the_state_that_it_is_tried_on(seed, mode, moves):
    for state in random_match(seed, mode).states[::7]:
        before = copy.deepcopy(state)
        for move in moves:
            try:
                assert state.apply(move) != before
            except (Illegal, Malformed) as refusal:
                assert str(refusal).endswith(".")
        assert state == before
