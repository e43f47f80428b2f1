"""A card is missed, nobody can call, and the players flip again on top."""

from itertools import permutations

import pytest

from tests.support.battle import GREEN, ORANGE, OTHER_PLAIN, PLAIN, RED, YELLOW, BattleTable

NEXT = {1: RED, 2: YELLOW, 3: ORANGE}


def flip_in_turn(table, order, apart=0.3):
    for seat in order:
        table.lay(seat, NEXT[seat])
        table.film(apart)


def short_of_one(players=3):
    table = BattleTable(players)
    table.hands = {players}
    table.flip(*(PLAIN, GREEN)[: players - 1])
    table.hands = set()
    table.film(1.5)
    return table


@pytest.mark.parametrize("order", [*permutations((1, 2)), *permutations((1, 2, 3))], ids=str)
def test_two_flips_are_never_taken_for_one(order):
    table = short_of_one(len(order))
    flip_in_turn(table, order)
    assert table.shown()["cards"] == [list(NEXT[seat]) for seat in sorted(order)]
    table.buzz(1, "red")
    assert table.moves == ["flip", "call 1 red"]
    table.reply("pot")
    assert table.moves == ["unseen", "pass", "flip", "call 1 red"]
    assert table.shown()["scores"][0] == 60 // len(order) - 2 + 2 * len(order)


def test_each_flip_that_was_missed_after_a_pass_is_asked_about():
    table = BattleTable(3)
    for faces in ((OTHER_PLAIN,) * 3, (PLAIN, GREEN), (ORANGE, YELLOW), (RED, GREEN, PLAIN)):
        table.flip(*faces)
        table.film(1.5)
    table.reply("pot")
    table.reply("pot")
    assert table.moves == ["flip", "pass", *["unseen", "pass"] * 2, "flip"]
    assert (table.shown()["view"]["pot"], table.referee.questions) == (9, [])


@pytest.mark.parametrize(("pressed", "seconds"), [(True, 0.1), (False, 1.1)])
def test_a_late_card_still_completes_its_flip(pressed, seconds):
    table = short_of_one()
    table.lay(3, ORANGE)
    table.film(0.2)
    if pressed:
        table.press(3, "orange")
    table.film(seconds)
    assert (table.moves, table.asked) == (["flip", "call 3 orange"][: 1 + pressed], {})


def test_a_card_that_is_laid_again_beside_the_late_one_begins_no_flip():
    table = short_of_one()
    table.flip(PLAIN, None, ORANGE)
    table.film(1)
    assert (table.moves, table.asked) == (["flip"], {})
    assert table.shown()["cards"] == [list(PLAIN), list(GREEN), list(ORANGE)]


def test_one_card_that_was_turned_too_soon_is_no_round():
    table = BattleTable(3)
    table.flip(GREEN)
    table.film(1.5)
    flip_in_turn(table, (1, 2, 3))
    assert (table.shown()["cards"], table.asked) == ([list(one) for one in NEXT.values()], {})


def test_a_press_on_the_flip_that_was_missed_is_not_judged_on_the_next():
    table = short_of_one(2)
    table.buzz(1, "green", then=0.3)
    flip_in_turn(table, (1, 2), apart=0.1)
    assert (table.moves, table.shown()["cards"]) == (["flip"], [list(RED), list(YELLOW)])


@pytest.mark.parametrize("thrown", [True, False])
def test_nor_on_the_flip_before_once_both_are_swept_up(thrown):
    table = BattleTable()
    table.flip(RED, GREEN)
    table.film(2)
    table.hands = {2} if thrown else set()
    table.flip(YELLOW, None)
    table.hands = set()
    table.buzz(1, "yellow", then=3)
    table.sweep()
    assert table.shown()["news"] == ""
    table.flip(PLAIN, ORANGE)
    for asked, answer in (("taken-", "pot"), ("lost-", "seat-1")):
        (question,) = (one for one in table.referee.questions if one.id.startswith(asked))
        table.answer(question.id, answer)
    assert table.moves == ["flip", "pass", "unseen", "award 1", "flip"]
    assert (table.shown()["scores"], table.referee.questions) == ([31, 27], [])


@pytest.mark.parametrize("hidden_for", [1.5, 4])
def test_an_old_card_that_shows_again_does_not_stand_in_for_the_missed_one(hidden_for):
    table = BattleTable()
    table.flip(RED, GREEN)
    del table.lying[2]
    table.flip(YELLOW, None)
    table.film(hidden_for - 0.5)
    table.flip(None, GREEN)
    table.film(1.5)
    assert table.moves == ["flip"]


def test_a_host_who_has_begun_to_tap_it_in_can_finish_after_the_sweep():
    table = BattleTable(3)
    table.hands = {2, 3}
    table.flip(RED)
    table.hands = set()
    table.buzz(1, "red", then=3)
    table.act({"action": "card", "seat": 2, "shows": list(GREEN)})
    table.sweep()
    for seat, shows in ((1, RED), (3, PLAIN)):
        table.act({"action": "card", "seat": seat, "shows": list(shows)})
    table.film(3)
    assert (table.moves, table.referee.questions) == (["flip", "call 1 red"], [])


@pytest.mark.parametrize("trouble", ["pause", "restart", "dark", "undo"])
def test_the_next_flip_is_whole_whatever_came_between(trouble):
    table = BattleTable(3)
    table.flip(RED, GREEN, OTHER_PLAIN)
    table.buzz(1, "red")
    table.sweep()
    table.flip(PLAIN, GREEN)
    table.film(1.5)
    if trouble == "pause":
        table.act({"action": "pause"})
        table.act({"action": "resume"})
    elif trouble == "dark":
        table.wait(4)
    else:
        getattr(table, trouble)()
    table.film(0.2)
    flip_in_turn(table, (1, 3, 2))
    assert table.shown()["cards"] == [list(one) for one in NEXT.values()]


def test_a_press_in_the_stall_that_hid_the_missed_flip_is_not_judged_on_the_one_before():
    table = BattleTable()
    table.flip(RED, GREEN)
    table.film(2)
    table.wait(1)
    table.press(1, "yellow")
    table.wait(0.8)
    table.flip(YELLOW, None)
    table.film(3)
    table.sweep()
    assert table.moves == ["flip"]
