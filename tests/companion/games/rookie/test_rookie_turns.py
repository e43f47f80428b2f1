"""Cards turned on the nine piles."""

from dataclasses import replace

import pytest

from companion.errors import Forbidden
from companion.games.rookie.choices import RESTART, SKIP, turn
from tests.support.rookie import lay, pair
from tests.support.rookie_scenes import Tabletop, opened, with_a_gap
from vision.card import BACK

MISS = [turn(1, "red"), turn(2, "blue")]
OPEN = [turn(1, "red"), turn(2, "x")]


def test_turns_are_recorded_with_no_tap_and_the_lamp_follows():
    table = Tabletop()
    assert table.referee.lamps(table.now) == {1: "on"}
    table.miss()
    table.up(1, "red")
    assert (table.moves, table.asked) == ([*MISS, turn(1, "red")], {})
    assert table.referee.lamps(table.now) == {3: "on"}


def test_two_quick_cards_are_recorded_in_the_order_of_turning():
    """Pitfall: two quick actions are read as one."""
    table = Tabletop()
    table.up(7, "red", settled=False)
    table.up(2, "blue")
    assert table.moves == []
    table.change(7, settled=True)
    assert table.moves == [turn(7, "red"), turn(2, "blue")]


def test_pictures_may_cut_from_one_try_straight_to_the_next():
    table = Tabletop()
    table.put(1, "red")
    table.up(2, "blue")
    table.put(1, BACK)
    table.put(2, "green")
    table.up(5, "pink")
    assert (table.moves, table.asked) == ([*MISS, turn(2, "green"), turn(5, "pink")], {})


def test_the_next_player_may_start_while_the_last_cards_go_down():
    table = Tabletop()
    table.up(1, "red")
    table.up(2, "blue")
    table.up(3, "green")
    table.down(1, 2)
    table.up(4, "pink")
    assert (table.moves, table.asked) == ([*MISS, turn(3, "green"), turn(4, "pink")], {})


def test_a_card_that_gets_a_new_id_under_a_hand_is_not_turned_again():
    table = Tabletop()
    table.up(1, "red")
    table.up(1, "red")
    table.up(2, "blue")
    table.down(1)
    table.up(2, "blue")
    table.down(2)
    table.film(3)
    assert (table.moves, table.asked) == (MISS, {})


def test_a_pair_stacked_on_its_way_off_is_no_move():
    table = Tabletop(mode="kids")
    table.up(1, "red")
    table.up(2, "red")
    table.carry(1, 2)
    table.film(3)
    assert (table.moves, table.asked) == ([*pair("red")], {})


@pytest.mark.parametrize(("reply", "added"), [("first card", [turn(3, "green")]), ("Don’t", [])])
def test_a_third_card_is_asked_about(reply, added):
    table = Tabletop()
    for pile, kind in enumerate(("red", "blue", "green"), 1):
        table.up(pile, kind)
    table.film(3)
    assert (table.moves, "piles 1 and 2 still face up" in table.question.text) == (MISS, True)
    table.reply(reply)
    assert (table.moves, table.referee.questions) == (MISS + added, [])


def test_a_peek_that_is_turned_back_with_the_rest_needs_no_answer():
    table = Tabletop()
    for pile, kind in enumerate(("red", "blue", "green"), 1):
        table.up(pile, kind)
    table.film(3)
    table.down(1)
    table.down(2)
    table.down(3)
    assert (table.moves, table.referee.questions) == (MISS, [])


def test_a_card_left_up_can_be_played_by_the_next_player():
    table = Tabletop()
    table.up(1, "red")
    table.up(2, "blue")
    table.down(1)
    table.up(3, "blue")
    table.film(3)
    table.reply("both")
    assert table.moves == [*MISS, *pair("blue", 2, 3)]


def test_an_unsure_card_waits_to_firm_up_and_is_then_asked_about_and_learnt():
    table = Tabletop()
    table.up(1, "pink", sure=False, alternatives=(("red",),))
    assert table.asked == {}
    table.up(2, "blue")
    table.film(1)
    assert [answer.label for answer in table.question.answers[:2]] == ["Pink", "Red"]
    assert (table.moves, table.shown(host=False)["questions"]) == ([], [])
    table.reply("Red")
    assert (table.moves, [lesson.shows for lesson in table.referee.table.lessons]) == (
        MISS,
        [("red",)],
    )


def test_an_impossible_reading_is_queried():
    """Pitfall: a reading is impossible under the rules."""
    table = Tabletop(mode="kids")
    table.up(1, "x")
    table.film(1)
    assert table.moves == []
    assert ("x",) not in [answer.shows for answer in table.question.answers]


@pytest.mark.parametrize(
    ("reply", "moves"),
    [
        ("no pair", [SKIP, turn(5, "green")]),
        ("starting again", [turn(5, "green")]),
        ("carry on", [turn(1, "red"), turn(5, "green")]),
    ],
)
def test_a_missed_second_card_is_asked_about_and_later_cards_are_kept(reply, moves):
    table = Tabletop()
    table.up(1, "red")
    table.down(1)
    table.up(5, "green")
    assert table.moves == [turn(1, "red")]
    table.reply(reply)
    assert (table.moves, table.referee.questions) == (moves, [])


def test_a_first_card_that_a_thumb_made_look_face_down_is_waited_for():
    table = Tabletop()
    table.up(9, "pink")
    table.up(9, BACK, sure=False)
    del table.cards[9]
    table.up(5, "blue")
    table.up(9, "pink")
    assert (table.moves, table.asked) == ([turn(9, "pink"), turn(5, "blue")], {})


def test_a_missed_card_can_be_tapped_in():
    table = Tabletop()
    table.up(1, "red")
    table.down(1)
    table.film(3)
    assert "no second" in table.question.text
    table.up(5, "green")
    table.tap(turn(2, "blue"))
    assert table.moves == [*MISS, turn(5, "green")]


def test_a_missed_card_that_is_tapped_in_late_does_not_swallow_the_next_on_its_pile():
    table = Tabletop()
    table.up(1, "red")
    table.down(1)
    table.film(3)
    table.up(5, "green")
    table.tap(turn(2, "blue"))
    table.up(2, "blue")
    assert table.moves == [*MISS, turn(5, "green"), turn(2, "blue")]


def test_a_card_that_the_tracker_takes_for_a_twin_from_beside_the_piles_is_turned():
    table = Tabletop()
    table.up((1, 1), "red")
    table.carry((1, 1), 5)
    assert table.moves == [turn(5, "red")]


def test_a_card_tapped_in_just_before_the_camera_sees_it_counts_once():
    table = Tabletop()
    for move in MISS:
        table.tap(move)
        table.up(move["pile"], move["card"])
    table.down(1, 2)
    table.film(3)
    assert (table.moves, table.asked) == (MISS, {})


def test_a_restart_is_recorded_when_the_last_card_goes_down():
    table = opened()
    table.down(2)
    assert table.moves == OPEN
    table.down(1)
    table.up(1, "red")
    assert (table.moves, table.asked) == ([*OPEN, RESTART, turn(1, "red")], {})


def test_a_restart_under_an_arm_comes_before_the_next_card():
    table = opened()
    table.change(1, hidden=True)
    table.change(2, hidden=True)
    table.up(3, "x")
    assert table.moves == OPEN
    table.down(1, 2)
    assert table.moves == [*OPEN, RESTART, turn(3, "x")]


def test_a_pair_at_an_open_table_is_no_restart():
    table = opened()
    table.up(3, "red")
    table.down(1, 3)
    table.tap(lay((3, 1), (3, 1)))
    table.film(3)
    assert (table.moves[-1]["move"], table.asked) == ("lay", {})


def test_an_open_table_that_loses_only_some_cards_is_asked_about():
    table = opened()
    table.down(1)
    table.up(4, "blue")
    table.film(3)
    assert table.moves == OPEN
    table.reply("carry on")
    assert table.moves == [*OPEN, turn(4, "blue")]


def test_a_card_on_a_used_up_place_came_from_the_pile_with_a_new_back():
    table = with_a_gap()
    table.up(9, "green")
    table.down(4)
    table.up(2, "pink")
    table.carry(2, 8)
    assert (table.moves[12:], table.asked) == ([turn(4, "green", 9), turn(2, "pink", 8)], {})


def test_or_from_the_one_pile_that_a_hand_left_too_untidy_to_read():
    table = with_a_gap()
    for pile in (3, 4):
        table.change(pile, hidden=True)
    table.change(3, hidden=False)
    table.up(9, "green")
    assert (table.moves[12:], table.asked) == ([turn(4, "green", 9)], {})


@pytest.mark.parametrize("deal", ["even", "any"])
@pytest.mark.parametrize(("answer", "first"), [("Green", [turn(1, "green")]), ("No, none was", [])])
def test_a_card_is_not_taken_for_the_first_while_one_before_it_cannot_be_read(deal, answer, first):
    table = Tabletop(deal=deal)
    table.clear(1)
    table.film(0.5)
    table.up(4, "green")
    table.down(1)
    table.film(1)
    assert table.moves == []
    assert table.question.text == "I could not read pile 1. Was a card turned there first?"
    table.reply(answer)
    table.film(1)
    assert table.moves == [*first, turn(4, "green")]


@pytest.mark.parametrize(("sure", "moves"), [(True, [turn(4, "green")]), (False, [])])
def test_a_pile_that_was_plainly_face_down_again_hid_no_first_card(sure, moves):
    table = Tabletop()
    table.clear(1)
    table.film(0.5)
    table.up(1, BACK, sure=sure)
    table.up(4, "green")
    table.film(1)
    assert (table.moves, bool(table.asked)) == (moves, not sure)


def test_but_it_may_have_hidden_a_second():
    table = Tabletop()
    table.up(2, "red")
    table.film(0.2)
    table.clear(1)
    table.film(0.5)
    table.down(1)
    table.up(4, "green")
    table.film(1)
    assert table.moves == [turn(2, "red")]
    assert table.question.text.startswith("I could not read pile 1.")


def test_a_pile_under_a_resting_hand_is_not_taken_for_untidy():
    table = with_a_gap()
    x, y = table.cards[4].card.centre
    hand = ((x - 0.02, y - 0.02, x + 0.02, y + 0.02),)
    table.cards[4] = replace(table.cards[4], hidden=True)
    table.film(0.4, busy=hand)
    table.put(9, "green")
    table.film(0.6, busy=hand)
    assert table.moves[12:] == []


def test_nor_is_one_with_a_fingertip_on_its_corner():
    table = Tabletop()
    x, y = table.cards[4].card.corners[0]
    finger = ((x - 0.01, y - 0.01, x + 0.01, y + 0.01),)
    table.cards[4] = replace(table.cards[4], hidden=True)
    table.film(0.4, busy=finger)
    table.put(9, "green")
    table.film(1.5, busy=finger)
    assert (table.moves, table.asked) == ([turn(9, "green")], {})


def test_a_pile_that_lost_its_card_well_after_is_not_taken_for_the_source():
    table = with_a_gap()
    table.up(9, "green")
    table.film(0.3)
    table.down(4)
    table.film(3)
    assert (table.moves[12:], "Which pile" in table.question.text) == ([], True)


def test_its_pile_is_asked_for_if_none_has_changed():
    table = with_a_gap()
    table.up(9, "green")
    table.film(3)
    table.reply("Pile 6")
    assert table.moves[12:] == [turn(6, "green", 9)]


def test_a_card_that_should_fill_a_place_is_pointed_out_until_it_does():
    table = with_a_gap()
    table.up(2, "pink")
    table.film(3)
    assert "must fill an empty place" in table.question.text
    table.carry(2, 9)
    assert (table.moves[12:], table.referee.questions) == ([turn(2, "pink", 9)], [])


@pytest.mark.parametrize("cards", [1, 2, 3])
def test_the_camera_does_not_redo_an_undone_turn(cards):
    """Pitfall: undo while something is pending leaves the game dead."""
    table = Tabletop(mode="kids")
    for pile, kind in list(enumerate(("red", "blue", "green"), 1))[:cards]:
        table.up(pile, kind)
    table.film(3)
    while table.moves:
        table.undo()
        standing = table.moves
        table.film(3)
        assert table.moves == standing
    table.down(1, 2, 3)
    table.miss()
    assert (table.moves, table.referee.questions) == (MISS, [])


def test_the_camera_does_not_redo_an_undone_restart():
    table = opened()
    table.down(1, 2)
    table.undo()
    table.film(3)
    assert (table.moves, table.asked) == (OPEN, {})


def test_nothing_turned_during_a_pause_is_recorded():
    table = Tabletop()
    table.act({"action": "pause"})
    table.miss(4, 5)
    table.act({"action": "resume"})
    table.miss()
    assert table.moves == MISS


def test_a_phone_makes_only_its_own_moves_and_leaves_turning_to_the_camera():
    table = Tabletop()
    with pytest.raises(Forbidden):
        table.tap(turn(1, "red"), seat=1)
    table.lose_sight()
    for move in pair("red"):
        table.tap(move, seat=1)
    for move, seat in ((lay((1, 1), (1, 1)), 2), ({"move": "end"}, 1), (SKIP, 1)):
        with pytest.raises(Forbidden):
            table.tap(move, seat)
    table.tap(lay((1, 1), (1, 1)), seat=1)
    assert len(table.moves) == 3


def test_a_misread_that_is_undone_and_tapped_in_teaches_the_deck():
    table = Tabletop()
    table.up(1, "pink")
    table.undo()
    table.tap(turn(1, "red"))
    table.up(2, "blue")
    assert (table.moves, [lesson.shows for lesson in table.referee.table.lessons]) == (
        MISS,
        [("red",)],
    )


def test_a_missed_card_tapped_in_is_not_taken_for_a_later_one_on_its_pile():
    table = Tabletop()
    table.up(1, "red")
    table.down(1)
    table.up(2, "green")
    table.tap(turn(2, "blue"))
    assert (table.moves, table.referee.table.lessons) == ([*MISS, turn(2, "green")], [])


@pytest.mark.parametrize(("pile", "seconds"), [(1, 0.1), (5, 2)])
def test_an_old_id_on_a_card_that_is_turned_anew_is_a_new_turn(pile, seconds):
    table = Tabletop()
    table.up(1, "red")
    red = table.cards[1]
    table.up(2, "blue")
    table.down(1, 2)
    table.film(seconds)
    table.put(pile, "red")
    table.change(pile, id=red.id)
    assert table.moves == [*MISS, turn(pile, "red")]


def test_a_rounds_picture_shows_both_of_its_cards():
    table = Tabletop()
    table.miss(4, 5)
    table.up(1, "green")
    table.up(2, "pink")
    pictures = [[card.shows for card in table.picture(number).cards] for number in (1, 2)]
    assert pictures == [[("red",), ("blue",)], [("green",), ("pink",)]]


def test_two_quick_cards_on_used_up_places_each_get_their_own_pile():
    table = with_a_gap()
    table.up(9, "green", settled=False)
    table.down(4)
    table.film(0.1)
    table.put(2, BACK)
    table.film(0.05)
    table.up(8, "pink")
    table.change(9, settled=True)
    assert (table.moves[12:], table.asked) == ([turn(4, "green", 9), turn(2, "pink", 8)], {})


def test_a_stall_that_could_hide_a_turn_is_asked_about_while_play_goes_on():
    table = Tabletop()
    table.wait(3)
    table.miss()
    assert table.moves == MISS
    table.reply("Ann had a turn")
    assert (table.moves, table.referee.questions) == ([SKIP, *MISS], [])
    assert (table.picture(1), len(table.picture(2).cards)) == (None, 2)


def test_a_replay_keeps_its_cards_from_guests_until_the_end():
    table = Tabletop(moves=MISS)
    assert (table.replay(1, host=False)["cards"], len(table.replay(1)["cards"])) == ([], 2)
    table.tap({"move": "end"})
    assert [one["shows"] for one in table.replay(1, host=False)["cards"]] == [["red"], ["blue"]]


def test_a_button_does_nothing():
    table = Tabletop()
    table.press(1)
    table.film()
    assert table.shown()["buzzes"] == []


def test_a_pause_does_not_hide_a_stall():
    table = Tabletop()
    table.act({"action": "pause"})
    table.act({"action": "resume"})
    table.wait(3)
    table.film()
    assert table.question.detail["missed"]


def rest_an_arm_on(table, piles, seconds):
    """When it lifts, each of those piles has a new back."""
    table.reach_over(*piles, seconds=seconds)
    table.down(*piles)


@pytest.mark.parametrize(
    ("piles", "seconds", "asked"), [((3, 9), 2, True), ((3, 9), 0.6, False), ((3,), 2, False)]
)
def test_a_whole_try_under_a_resting_arm_is_asked_about_once(piles, seconds, asked):
    table = Tabletop()
    table.miss()
    rest_an_arm_on(table, piles, seconds)
    assert bool(table.referee.questions) == asked
    if asked:
        table.reply("found no pair")
    table.up(5, "green")
    assert table.moves == [*MISS, *[SKIP] * asked, turn(5, "green")]
    assert len(table.asked) == asked


def test_a_second_card_under_a_resting_arm_is_asked_about_though_the_first_is_turned_again():
    table = Tabletop()
    table.up(5, "green")
    rest_an_arm_on(table, [3], 2)
    table.down(5)
    table.up(5, "green")
    table.reply("Ann found no pair")
    assert table.moves == [SKIP, turn(5, "green")]
