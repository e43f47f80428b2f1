"""When the camera writes a flip, and when it must not."""

import pytest

from tests.support.battle import GREEN, ORANGE, OTHER_PLAIN, PLAIN, RED, YELLOW, BattleTable


@pytest.fixture
def table():
    return BattleTable()


@pytest.fixture
def won(table):
    table.flip(RED, GREEN)
    table.buzz(1, "red")
    return table


def test_the_flip_waits_for_a_late_player(table):
    table.flip(RED, None)
    assert table.moves == []
    assert table.shown()["view"]["seen"][0] == {"shows": list(RED), "sure": True}
    table.flip(None, GREEN)
    assert table.shown()["cards"] == [list(RED), list(GREEN)]


def test_flipping_again_is_a_pass_even_onto_an_identical_card(table):
    table.flip(PLAIN, OTHER_PLAIN)
    table.flip(PLAIN, GREEN)
    assert table.moves == ["flip", "pass", "flip"]
    assert table.shown()["view"]["pot"] == 2
    assert not table.asked


@pytest.mark.parametrize("apart", [0, 0.6])
def test_twins_of_each_others_cards_laid_on_top_are_a_flip(won, apart):
    won.lay(1, GREEN)
    won.film(apart)
    won.hands = {2}
    won.film(apart)
    won.hands = set()
    won.flip(None, RED)
    assert won.moves == ["flip", "call 1 red", "flip"]


def test_cards_left_lying_under_passing_hands_are_no_flip(won):
    for hands in ({1}, {1, 2}, set()):
        won.hands = hands
        won.film(2)
    assert won.moves == ["flip", "call 1 red"]


@pytest.mark.parametrize("recognised", [True, False])
def test_a_card_handed_to_the_winner_is_not_their_next_flip(won, recognised):
    won.carry(2, 1, recognised)
    won.film(2)
    won.flip(None, YELLOW)
    assert won.moves == ["flip", "call 1 red"]
    won.flip(ORANGE, None)
    assert won.shown()["cards"] == [list(ORANGE), list(YELLOW)]


def test_cards_that_the_camera_loses_and_finds_are_no_flip(table):
    table.flip(RED, GREEN)
    table.carry(1, 1, recognised=False)
    table.carry(2, 2, recognised=False)
    table.film(1)
    table.buzz(2, "green")
    assert table.moves == ["flip", "call 2 green"]


@pytest.mark.parametrize("players", [2, 3])
def test_a_card_that_is_picked_up_to_be_studied_and_put_back_is_still_in_play(players):
    table = BattleTable(players)
    table.flip(*(RED, GREEN, PLAIN)[:players])
    del table.lying[2]
    table.film(5)
    table.flip(None, GREEN)
    table.buzz(2, "green", then=4)
    assert (table.moves, table.referee.questions) == (["flip", "call 2 green"], [])
    table.flip(*(YELLOW, ORANGE, RED)[:players])
    assert table.moves[2:] == ["flip"]


def test_the_same_patterns_after_a_sweep_are_a_flip(won):
    won.sweep(0.3)
    won.flip(RED, GREEN)
    assert won.moves == ["flip", "call 1 red", "flip"]


def test_an_undone_flip_is_not_made_again(table):
    """Pitfall: undo works with something pending, and the camera does not redo the move."""
    table.flip(RED, GREEN)
    table.press(1)
    table.undo()
    table.film(3)
    assert table.moves == []
    table.sweep()
    table.flip(YELLOW, GREEN)
    assert table.moves == ["flip"]


@pytest.mark.parametrize("dark_seconds", [0, 1])
def test_cards_found_after_a_restart_are_no_flip(won, dark_seconds):
    won.restart()
    won.sweep(dark_seconds)
    won.flip(RED, GREEN)
    assert won.moves == ["flip", "call 1 red"]
    won.flip(YELLOW, ORANGE)
    assert won.moves[-1] == "flip"


def test_a_tapped_flip_is_not_repeated_when_the_camera_sees_it(table):
    table.tap({"move": "flip", "cards": [RED, GREEN]})
    table.flip(RED, GREEN)
    assert table.moves == ["flip"]


def test_cards_laid_during_a_pause_are_no_flip(table):
    table.act({"action": "pause"})
    table.flip(RED, GREEN)
    table.buzz(1)
    table.act({"action": "resume"})
    table.film(1)
    assert table.moves == []


def test_cards_taught_in_a_pause_are_no_flip_if_the_new_deck_first_reads_them_after_it(table):
    table.act({"action": "pause"})
    table.flip(RED, GREEN)
    table.lose_sight()
    table.act({"action": "resume"})
    table.flip(RED, GREEN)
    table.film(1)
    assert table.moves == []


def test_an_unsure_card_is_asked_about_only_after_a_press(table):
    table.lay(1, RED)
    table.lay(2, PLAIN, sure=False)
    table.film(4)
    assert not table.asked
    table.buzz(2, "green")
    assert "Bo's card (glare)" in table.question().text
    table.act({"action": "card", "seat": 2, "shows": GREEN})
    assert table.moves == ["flip", "call 2 green"]
    assert table.shown()["rounds"][0]["winner"] == 2


def test_an_unsure_flip_that_nobody_called_still_goes_to_the_pot(table):
    table.lay(1, PLAIN)
    table.lay(2, OTHER_PLAIN, sure=False)
    table.film(2)
    table.flip(None, ORANGE)
    assert table.shown()["cards"][1] != list(ORANGE)
    table.flip(YELLOW, None)
    assert table.moves == ["flip", "pass", "flip"]
    assert table.shown()["cards"] == [list(YELLOW), list(ORANGE)]


@pytest.mark.parametrize("glimpse", [GREEN, YELLOW])
@pytest.mark.parametrize("carried_for", [0.05, 0.6, 2])
def test_a_card_that_a_hand_held_half_in_view_counts_where_it_is_laid(table, glimpse, carried_for):
    table.lay(1, RED)
    table.lay(2, glimpse, sure=False, at=(0.4, 0.01))
    table.film(2)
    del table.lying[2]
    table.film(carried_for)
    table.flip(None, GREEN)
    assert (table.moves, table.shown()["cards"]) == (["flip"], [list(RED), list(GREEN)])


def test_a_doubtful_card_that_is_picked_up_and_laid_again_is_judged_as_it_then_reads(table):
    table.lay(1, RED)
    table.lay(2, ("yellow", *GREEN[1:]), sure=False)
    table.film(2)
    del table.lying[2]
    table.film(2)
    table.flip(None, GREEN)
    table.buzz(2, "green")
    assert (table.moves, table.shown()["rounds"][0]["winner"]) == (["flip", "call 2 green"], 2)


@pytest.mark.parametrize("swept", [False, True])
def test_a_card_that_lay_at_the_edge_is_not_mixed_with_the_next_flip(table, swept):
    table.lay(1, PLAIN)
    table.lay(2, OTHER_PLAIN, sure=False, at=(0.4, 0.01))
    table.film(2)
    if swept:
        table.sweep(0.5)
    else:
        table.lying["edge"] = table.lying.pop(2)
    table.flip(None, ORANGE)
    table.flip(YELLOW, None)
    assert table.moves == ["flip", "pass", "flip"]
    assert table.shown()["cards"] == [list(YELLOW), list(ORANGE)]


def test_cards_cleared_with_no_call_are_asked_about_while_play_goes_on(table):
    table.flip(RED, GREEN)
    table.sweep()
    assert "Who took them?" in table.question().text
    table.flip(YELLOW, ORANGE)
    assert table.moves == ["flip", "pass", "flip"]
    table.reply("seat-2")
    assert table.moves == ["flip", "award 2", "flip"]
    table.buzz(1, "yellow")
    assert table.shown()["scores"] == [30, 30]
    assert not table.referee.questions


def test_a_seat_that_does_not_flip_may_be_out_of_cards():
    table = BattleTable(3)
    table.flip(RED, GREEN, None)
    table.film(3)
    assert table.question().text == "Cy has not flipped. Is Cy out of cards?"
    table.reply("out")
    assert table.shown()["cards"] == [list(RED), list(GREEN), None]


def test_a_twin_laid_exactly_on_its_old_card_is_settled_by_the_host(table):
    table.flip(PLAIN, OTHER_PLAIN)
    table.flip(RED, None)
    table.film(3)
    table.reply("as-read")
    assert table.shown()["cards"] == [list(RED), list(OTHER_PLAIN)]


def test_a_dragged_seat_takes_the_cards_near_it(table):
    """Pitfall: the host can drag any seat, in mid-game too."""
    table.act({"action": "place", "name": "seat-1", "point": [0.5, 0.1]})
    table.act({"action": "place", "name": "seat-2", "point": [0.5, 0.9]})
    table.flip(RED, GREEN)
    assert table.shown()["cards"] == [list(GREEN), list(RED)]


def test_cards_are_tapped_in_with_no_camera():
    table = BattleTable(camera=False)
    table.act({"action": "card", "seat": 1, "shows": ["Red", "white"]})
    table.buzz(2)
    table.act({"action": "card", "seat": 2, "shows": ["white"]})
    assert table.moves == ["flip", "call 2 red"]
