"""Lays, steals and spreads, seen or tapped."""

import pytest

from companion.games.rookie.choices import RESTART, SKIP, turn
from tests.support.rookie import lay, pair, spread, steal
from tests.support.rookie_scenes import Tabletop
from vision.card import UNLIKE, WHOLE


def win(table, kind, *places):
    table.pair(kind)
    for place in places:
        table.up(place, kind)


def after_cy_has_cards():
    """Cy has red on two piles, and Bo has just laid two X on one."""
    table = Tabletop(first=3)
    win(table, "red", (3, 1), (3, 2))
    table.miss()
    win(table, "x", (2, 1))
    return table


def after_bo_spreads_three_reds():
    """Bo has stolen Cy's piles, and the spread still lies there."""
    table = Tabletop(first=3)
    win(table, "red", (3, 1), (3, 2))
    win(table, "red", (3, 1), (3, 2))
    table.miss()
    win(table, "x", (2, 1))
    table.clear((3, 1), (3, 2))
    for pile in (1, 2, 3):
        table.up((2, pile), "red")
    return table


def test_a_lay_on_two_piles_is_recorded_at_once():
    table = Tabletop()
    table.up(1, "red")
    table.up(2, "red")
    table.carry(1, (1, 1))
    table.film(3)
    assert len(table.moves) == 2
    table.carry(2, (1, 2))
    assert (table.moves[2:], table.asked) == ([lay((1, 1), (1, 2))], {})


@pytest.mark.parametrize(("place", "seen"), [((1, 2), False), ((1, 1), True)])
def test_a_thing_like_no_card_is_taken_for_a_discard_only_on_a_pile(place, seen):
    table = Tabletop()
    win(table, "blue", (1, 1), (1, 1))
    table.pair("red")
    before = len(table.moves)
    table.up(place, "red", sure=False, doubt=UNLIKE)
    table.up((1, 3), "red")
    table.up(5, "green")
    table.film(40)
    assert (len(table.moves) > before, not table.asked) == (seen, seen)


@pytest.mark.parametrize(("other", "seen"), [("red", True), ("blue", False)])
def test_a_lay_under_glare_is_seen_if_the_card_may_be_the_pairs(other, seen):
    table = Tabletop()
    table.pair("red")
    table.up((1, 1), "pink", sure=False, alternatives=((other,),))
    table.up((1, 2), "red")
    table.up(5, "green")
    table.film(40)
    assert (table.moves[2:3] == [lay((1, 1), (1, 2))], not table.asked) == (seen, seen)


def test_one_new_top_is_both_cards_once_the_next_card_is_turned():
    table = Tabletop()
    win(table, "red", (1, 1), (1, 2))
    win(table, "blue", (1, 2))
    table.up(5, "green")
    assert (table.moves[5:], table.asked) == ([lay((1, 2), (1, 2)), turn(5, "green")], {})


def test_securing_is_seen_when_the_piles_leave():
    table = Tabletop()
    win(table, "red", (1, 1), (1, 2))
    win(table, "red", (1, 3))
    table.clear((1, 1), (1, 2), (1, 3))
    assert table.match.state.scores == (4, 0, 0)


def test_piles_that_leave_with_a_card_unseen_are_asked_about():
    table = Tabletop()
    win(table, "red", (1, 1))
    win(table, "red", (1, 2))
    table.clear((1, 1), (1, 2))
    table.up(5, "green")
    assert table.match.state.owed
    table.answer(table.question.id, table.question.answers[0].id)
    assert (table.match.state.scores, table.moves[-1]) == ((4, 0, 0), turn(5, "green"))


def test_a_pair_may_go_on_the_partners_piles():
    table = Tabletop(4, mode="team")
    win(table, "red", (3, 2), (1, 3))
    assert table.moves[2:] == [lay((3, 1), (1, 1))]


def test_a_steal_and_its_spread_are_seen():
    table = after_cy_has_cards()
    table.clear((3, 1), (3, 2))
    assert table.moves[-2:] == [lay((2, 1), (2, 1)), steal(3)]
    table.up((2, 3), "red")
    table.up(5, "green")
    assert (table.moves[-2:], table.asked) == ([spread("x", "red", None), turn(5, "green")], {})


@pytest.mark.parametrize("bare_s", [0.05, 0.15])
def test_a_spread_is_secured_though_the_next_arm_hides_where_its_piles_lay(bare_s):
    table = after_bo_spreads_three_reds()
    del table.cards[2, 3]
    table.film(0.3)
    del table.cards[2, 1], table.cards[2, 2]
    table.film(bare_s)
    table.film(0.3, busy=(WHOLE,))
    table.put(5, "green")
    table.film(0.1, busy=(WHOLE,))
    assert table.moves[-2:] == [spread("red", "red", "red"), turn(5, "green")]


def test_a_spread_is_secured_though_a_card_beneath_shows_as_its_pile_is_picked_up():
    table = after_bo_spreads_three_reds()
    table.up((2, 1), "x")
    table.clear((2, 2), (2, 3))
    table.clear((2, 1))
    table.up(5, "green")
    assert (table.moves[-2:], table.asked) == ([spread("red", "red", "red"), turn(5, "green")], {})


def test_a_steal_is_seen_with_one_of_its_piles_unread():
    table = Tabletop(moves=[*pair("red"), lay((1, 1), (1, 2)), SKIP])
    table.up((1, 1), "red")
    win(table, "x", (3, 1), (3, 2))
    table.clear((1, 1))
    assert table.moves[-1] == steal(1)


def test_going_on_declines_the_steal():
    table = after_cy_has_cards()
    table.up(5, "green")
    assert (table.moves[-2:], table.asked) == ([steal(None), turn(5, "green")], {})


def test_a_rookie_and_its_spread_are_seen():
    table = after_cy_has_cards()
    win(table, "x", (2, 2), (2, 3))
    table.clear((2, 1), (2, 2), (2, 3))
    assert table.shown()["view"]["event"]["kind"] == "rookie"
    table.clear((3, 1), (3, 2))
    table.up((2, 2), "red")
    table.up(5, "green")
    assert (table.moves[-2:], table.asked) == ([spread("red", None, None), turn(5, "green")], {})


def test_cards_turned_while_a_tap_is_owed_are_queued_with_their_restart():
    table = Tabletop()
    table.pair("red")
    table.up(3, "x")
    table.up(4, "blue")
    table.down(3, 4)
    table.miss()
    assert (len(table.moves), table.shown(host=False)["view"]["queued"]) == (2, 4)
    assert [question["seat"] for question in table.shown(host=False)["questions"]] == [1]
    table.tap(lay((1, 1), (1, 2)), seat=1)
    later = [turn(3, "x"), turn(4, "blue"), RESTART, turn(1, "red"), turn(2, "blue")]
    assert (table.moves[3:], table.referee.questions) == (later, [])


def test_undoing_a_wrong_tap_keeps_the_queue():
    table = Tabletop()
    table.pair("x")
    table.up(5, "green")
    table.tap(lay((1, 1), (1, 1)))
    table.undo()
    table.tap(lay((1, 1), (1, 2)))
    table.tap(steal(None))
    assert table.moves == [*pair("x"), lay((1, 1), (1, 2)), steal(None), turn(5, "green")]


def test_the_camera_does_not_redo_an_undone_lay():
    table = Tabletop()
    win(table, "red", (1, 1), (1, 2))
    table.undo()
    table.film(3)
    assert table.moves == [*pair("red")]


def test_a_seat_with_a_pile_out_of_view_is_asked():
    table = Tabletop(moves=[*pair("red"), lay((1, 1), (1, 1))])
    win(table, "blue", (1, 2))
    table.up(5, "green")
    assert (len(table.moves), table.question.seat) == (5, 1)


def test_the_camera_picks_up_piles_that_were_tapped_in():
    table = Tabletop(moves=[*pair("red"), lay((1, 3), (1, 3))])
    table.up((1, 1), "red")
    win(table, "blue", (1, 1), (1, 2))
    assert table.moves[-1] == lay((1, 3), (1, 1))


def test_both_on_one_pile_need_not_wait_for_the_arm_if_the_table_had_just_rested():
    def moves_under_the_arm(reaching):
        table = Tabletop()
        win(table, "red", (1, 1))
        arm = {"busy": ((0.3, 0.4, 0.7, 1.0),)}
        table.film(reaching, **arm)
        table.put(5, "green")
        table.film(0.05, **arm)
        return table.moves[2:]

    assert moves_under_the_arm(0.4) == [lay((1, 1), (1, 1)), turn(5, "green")]
    assert moves_under_the_arm(1.0) == []


def test_one_new_top_is_not_both_cards_if_something_unread_came_beside_it():
    table = Tabletop()
    win(table, "red", (1, 1))
    table.film(0.3, unread=((0.55, 0.8, 0.62, 0.95),))
    table.up(5, "green")
    table.film(2)
    assert table.moves[2:] == []
    assert "Where did Ann lay the pair?" in table.question.text


def test_a_pair_is_not_put_on_one_pile_when_its_second_card_is_on_a_neighbours_side():
    table = Tabletop()
    win(table, "red", (1, 1), (2, 1))
    table.up(5, "green")
    table.film(2)
    assert table.moves[2:] == []
    assert "Where did Ann lay the pair?" in table.question.text


def laid_with_a_hand_over_the_second_pile(seconds):
    table = Tabletop()
    win(table, "red", (1, 1), (1, 2))
    table.pair("blue")
    table.put((1, 1), "blue")
    table.reach_over((1, 2))
    table.put(5, "green")
    table.reach_over((1, 2), seconds=seconds)
    return table


def test_nor_when_a_hand_that_never_left_the_table_still_hides_another_pile():
    table = laid_with_a_hand_over_the_second_pile(2)
    assert table.moves[5:] == []
    table.up((1, 2), "blue")
    assert table.moves[5:] == [lay((1, 1), (1, 2)), turn(5, "green")]


@pytest.mark.parametrize(("seconds", "asked"), [(3, False), (4.5, True)])
def test_a_hand_over_the_discard_piles_is_given_time_to_lift(seconds, asked):
    assert bool(laid_with_a_hand_over_the_second_pile(seconds).referee.questions) == asked


def test_a_lay_that_was_made_before_the_last_one_was_tapped_in_is_not_read_in_part():
    table = Tabletop()
    table.pair("red")
    table.pair("blue", 3, 4)
    table.up((1, 1), "red")
    table.up((1, 2), "blue")
    table.tap(lay((1, 1), (1, 1)))
    table.up((1, 3), "blue")
    table.up(5, "green")
    table.film(2)
    assert table.moves[3:] == [turn(3, "blue"), turn(4, "blue")]
    assert "Where did Ann lay the pair?" in table.question.text
