"""Cards turned while the camera stalls for a second, which is too short to hide a whole turn."""

import pytest

from companion.games.rookie.choices import RESTART, SKIP, turn
from tests.support.rookie import lay, pair
from tests.support.rookie_scenes import Tabletop, opened, with_a_gap
from vision.card import BACK, WHOLE

OPEN = [turn(1, "red"), turn(2, "x")]


def stall(table, *cards):
    """The picture returns with an arm in it, which uncovers these cards one by one."""
    table.wait(1)
    table.film(0.05, busy=(WHOLE,))
    for place, kind in cards:
        table.put(place, kind)
        table.film(0.1, busy=(WHOLE,))
    table.film()


def test_the_two_cards_of_a_try_are_recorded_in_either_order():
    table = Tabletop()
    stall(table, (5, "red"), (3, "blue"))
    assert (table.moves, table.asked) == ([turn(5, "red"), turn(3, "blue")], {})


def test_so_are_two_that_make_no_pair_at_an_open_table():
    table = opened()
    stall(table, (5, "green"), (3, "blue"))
    assert (table.moves[2:], table.asked) == ([turn(5, "green"), turn(3, "blue")], {})


@pytest.mark.parametrize("by", ["answer", "tap"])
def test_the_host_says_which_was_first_if_that_decides_who_wins_a_pair(by):
    table = opened()
    stall(table, (3, "red"), (5, "green"))
    assert table.moves == OPEN
    assert table.question.text.endswith("piles 3 and 5 were turned. Which was first?")
    if by == "answer":
        table.reply("Pile 5")
    else:
        table.tap(turn(5, "green"))
    assert table.moves[2:] == [turn(5, "green"), turn(3, "red")]
    assert table.match.state.owed.seat == 2


def test_a_card_whose_place_was_seen_clear_after_the_stall_came_later():
    table = opened()
    stall(table, (5, "green"))
    table.up(3, "red")
    assert (table.moves[2:], table.asked) == ([turn(5, "green"), turn(3, "red")], {})


def test_the_card_that_filled_the_one_empty_place_was_turned_first():
    table = with_a_gap()
    table.up(1, "pink")
    table.carry(1, 8)
    table.up(2, "green")
    table.carry(2, 9)
    table.down(8, 9)
    table.up(9, "green")
    table.up(3, "green")
    table.clear(9)
    table.down(3)
    done = len(table.moves)
    stall(table, (6, "pink"), (9, "yellow"), (4, BACK))
    assert (table.moves[done:], table.asked) == ([turn(4, "yellow", 9), turn(6, "pink")], {})


def test_a_pile_that_an_arm_hid_as_the_picture_returned_is_not_taken_for_the_source():
    table = with_a_gap()
    table.reach_over(*range(1, 8))
    table.film(4)
    table.wait(1)
    table.put(8, "pink")
    table.reach_over(5)
    table.film(1)
    assert table.question.text == "Which pile did the card on place 8 come from?"


@pytest.mark.parametrize("stalled", [False, True])
def test_a_first_card_that_is_turned_again_may_be_the_next_players(stalled):
    table = Tabletop()
    table.up(1, "red")
    table.wait(stalled)
    table.down(1)
    table.up(1, "red")
    assert bool(table.referee.questions) == stalled
    if stalled:
        table.reply("Ann found no pair")
    assert table.moves == [SKIP] * stalled + [turn(1, "red")]


@pytest.mark.parametrize("next_card", [False, True])
def test_an_open_tables_cards_that_go_in_a_stall_may_have_been_won(next_card):
    table = opened()
    stall(table, (1, BACK), (2, BACK), *[(5, "blue")] * next_card)
    table.film(2)
    assert table.moves == OPEN
    table.reply("started again")
    assert table.moves[2:] == [RESTART] + [turn(5, "blue")] * next_card


def test_a_stall_long_before_them_casts_no_doubt_on_a_restart():
    table = opened()
    stall(table)
    table.film(4)
    table.down(1, 2)
    assert (table.moves[2:], table.asked) == ([RESTART], {})


def test_a_pair_that_was_tapped_in_explains_its_piles_new_back():
    moves = [move for _ in range(3) for move in pair("red", 8, 9)]
    table = Tabletop(moves=[*moves, *pair("blue", 8, 9) * 2], mode="kids", edition="pocket")
    table.up(8, "green")
    table.wait(1)
    table.clear(8)
    table.down(2)
    table.tap(turn(2, "green"))
    table.up(8, "pink")
    table.down(3)
    assert table.moves[-1] == turn(3, "pink", 8)


def test_a_card_that_was_tapped_in_unseen_can_be_turned_again_at_once():
    table = Tabletop()
    table.up(1, "red")
    table.wait(1)
    table.tap(turn(2, "blue"))
    table.down(1)
    table.up(3, "blue")
    table.up(2, "blue")
    assert table.moves[2:] == [turn(3, "blue"), turn(2, "blue")]


def test_a_discard_pile_that_has_not_shown_since_may_have_the_other_card():
    table = Tabletop()
    table.pair("red")
    table.up((1, 1), "red")
    table.up((1, 2), "red")
    table.pair("blue")
    table.change((1, 2), hidden=True)
    stall(table, ((1, 1), "blue"), (5, "green"))
    assert table.match.state.owed
    table.up((1, 2), "blue")
    assert table.moves[5:] == [lay((1, 1), (1, 2)), turn(5, "green")]


@pytest.mark.parametrize("another", [False, True])
def test_a_new_back_from_before_the_hand_set_out_waits_for_the_other_piles(another):
    table = with_a_gap()
    done = len(table.moves)
    table.down(1)
    table.reach_over(6)
    table.put(8, "pink")
    table.reach_over(6)
    table.down(*[6] * another)
    table.film(1)
    assert table.moves[done:] == [turn(1, "pink", 8)] * (not another)
    assert bool(table.asked) == another


def test_an_open_table_that_is_cleared_after_an_unread_card_is_no_sure_restart():
    table = opened()
    table.clear(4)
    table.down(2, 4)
    table.down(1)
    table.film(1)
    assert table.moves == OPEN
    assert table.question.detail["tap"]
    table.reply("started again")
    assert table.moves[2:] == [RESTART]


def test_a_new_back_that_an_earlier_card_explains_is_not_used_twice():
    table = with_a_gap()
    table.up(9, "green")
    table.film(3)
    table.reply("Pile 6")
    table.down(6)
    table.reach_over(3, 6)
    table.up(8, "pink")
    table.film(3)
    assert table.moves[12:] == [turn(6, "green", 9)]
    assert "Which pile" in table.question.text


@pytest.mark.parametrize(("frame_s", "moves"), [(0.05, [turn(3, "pink", 8)]), (0.2, [])])
def test_the_only_pile_that_was_touched_is_the_source_unless_frames_are_few(frame_s, moves):
    table = with_a_gap()
    table.reach_over(*range(1, 8))
    table.film()
    table.up(9, "green")
    table.down(4)
    table.wait(frame_s - 0.05)
    table.reach_over(3)
    table.up(8, "pink")
    table.film(3)
    assert table.moves[13:] == moves
