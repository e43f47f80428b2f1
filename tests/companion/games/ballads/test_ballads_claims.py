from dataclasses import replace
from itertools import permutations

import pytest

from companion.engine.presses import Press
from companion.errors import Forbidden
from companion.games.ballads import GAME
from companion.games.ballads.pieces import TRADES
from companion.testing import SimulatedTable
from companion.testing.scenes import card_at
from tests.support.ballads import NAMES, claim, tile
from tests.support.ballads_scenes import CARD, Tabletop
from vision.card import WHOLE

KEYS, LOCKS, ODD = ["key"] * 3, ["keylock"] * 3, ["note-red", "key", "key"]


def test_a_press_and_three_cards_are_a_claim():
    table = Tabletop()
    table.buzz(2)
    assert (table.queue, table.referee.lamps(table.now)) == ([2], {2: "on"})
    table.lay(2, *KEYS)
    assert table.match.moves == [{**claim(2, "key"), "ms": 0, "by": "camera"}]
    assert (table.queue, table.referee.lamps(table.now)) == ([], {2: "on"})


def test_cards_without_a_press_and_old_discards_do_not_count():
    table = Tabletop()
    table.lay(1, *KEYS, seconds=1)
    table.buzz(1)
    table.change(("card", 1, 0), hidden=True)
    table.change(("card", 1, 0), hidden=False)
    table.film(3)
    assert table.moves == []
    table.lay(1, *LOCKS, first=-3)
    assert table.moves == [claim(1, "keylock")]


def test_cards_that_land_while_the_press_is_on_its_way_count():
    table = Tabletop()
    pressed_at = table.now + 0.2
    table.lay(1, *KEYS, seconds=0.45)
    table.referee.press(Press(1, pressed_at, "phone:1"))
    table.film()
    assert table.moves == [claim(1, "key")]


def test_cards_in_the_first_frame_do_not_count():
    table = Tabletop()
    table.lose_sight()
    table.press(1)
    table.lay(1, *KEYS, seconds=2)
    assert table.moves == []


def test_a_cut_to_the_same_cards_in_another_place_is_a_new_claim():
    table = Tabletop()
    table.claim(1, "note-red")
    table.flip((1, 1))
    table.buzz(3)
    for number in range(3):
        moved = card_at(table.in_front(3, number), "note-red", CARD)
        table.cards["card", 1, number] = replace(table.cards["card", 1, number], card=moved)
    table.film()
    assert table.moves[-1] == claim(3, "note-red")


def test_the_first_press_wins_though_a_rival_lays_first():
    """Pitfall: two players act at once. Both are ranked, and both are told."""
    table = Tabletop()
    table.buzz(3, 2)
    table.lay(2, *LOCKS, seconds=3)
    assert (table.moves, table.queue, table.asked) == ([], [3, 2], {})
    table.lay(3, *KEYS)
    assert table.moves == [claim(3, "key")]
    assert [(one["seat"], one["ms"]) for one in table.replay(1)["buzzes"]] == [(3, 0), (2, 50)]


def test_a_false_claim_deadens_the_buzzer_and_passes_the_floor():
    table = Tabletop()
    table.buzz(1, 2)
    table.lay(1, *ODD, seconds=1.2)
    assert (table.moves, table.queue) == ([claim(1, *ODD)], [2])
    assert table.news == "Ann made a false claim. Bo is next."
    assert table.referee.lamps(table.now) == {1: "blink", 2: "on"}
    table.buzz(1)
    assert (table.queue, table.shown()["dead"]) == ([2], [1])
    table.film(3)
    table.buzz(1)
    assert table.queue == [2, 1]


def test_the_next_in_line_need_not_lay_again():
    table = Tabletop()
    table.buzz(1, 2)
    table.lay(2, *LOCKS)
    table.lay(1, *ODD, seconds=1.2)
    assert table.moves == [claim(1, *ODD), claim(2, "keylock")]


def test_a_hand_of_four_is_claimed_by_its_three_alike():
    table = Tabletop()
    table.buzz(1)
    table.lay(1, "note-red", "key", "key", first=-1, seconds=0.5)
    table.lay(1, "key", first=2)
    assert table.moves == [claim(1, "key")]


def test_both_trade_cards_are_a_claim():
    table = Tabletop()
    table.buzz(4)
    table.lay(4, *TRADES, "key")
    assert table.match.state.reward.seat == 4


@pytest.mark.parametrize("cards", [["key", *TRADES], ["note-red", "keylock", "key"]])
def test_a_claim_is_recorded_alike_whichever_card_is_read_first(cards):
    for order in permutations(range(3)):
        table = Tabletop()
        table.buzz(4)
        for number in order:
            table.lay(4, cards[number], first=number, seconds=0.05)
        table.film(1.2)
        assert table.moves == [claim(4, *cards)]


def test_a_bystanders_card_does_not_make_a_false_claim_good():
    table = Tabletop()
    table.buzz(1)
    table.lay(3, "key")
    table.lay(1, *ODD, seconds=1.2)
    assert table.moves == [claim(1, *ODD)]


def test_a_lone_claimants_cards_count_anywhere_after_a_moment():
    table = Tabletop()
    table.buzz(1)
    table.lay(3, *KEYS, seconds=1)
    assert table.moves == []
    table.film(1)
    assert table.moves == [claim(1, "key")]


def test_a_claim_lapses_and_the_next_buzzer_has_the_floor():
    table = Tabletop()
    table.buzz(1, 2)
    wait = table.film
    wait(7.7)
    assert table.queue == [1, 2]
    wait(0.6)
    assert (table.queue, table.news) == ([2], "Ann showed no cards in time. Bo is next.")
    wait(7.5)
    assert table.queue == [2]
    wait(1)
    assert (table.queue, table.moves) == ([], [])


def test_cards_laid_too_late_are_not_given_to_the_next_in_line_unasked():
    table = Tabletop()
    table.buzz(1, 2)
    table.film(8.5)
    table.lay(1, *KEYS, seconds=2)
    table.reply("someone else")
    table.lay(2, *LOCKS)
    assert table.moves == [claim(2, "keylock")]


def test_an_unsure_card_is_asked_about_and_holds_the_floor_and_is_learnt():
    table = Tabletop()
    table.buzz(1, 2)
    table.lay(1, "note-red", "note-red")
    table.lay(1, "note-orange", first=2, sure=False, alternatives=(("note-red",),), seconds=10)
    assert (table.moves, table.queue) == ([], [1, 2])
    assert table.shown(host=False)["questions"] == []
    table.clear(*(("card", 1, number) for number in range(3)))
    table.reply("Three red notes")
    assert table.moves == [claim(1, "note-red")]
    assert [(one.card.shows, one.shows) for one in table.referee.table.lessons] == [
        (("note-orange",), ("note-red",))
    ]


def test_two_cards_are_asked_about_until_the_third_comes():
    table = Tabletop()
    table.buzz(1)
    table.lay(1, "key", "key", seconds=2.2)
    assert [answer.label for answer in table.question.answers] == ["Three keys", "No claim"]
    table.lay(1, "key", first=2)
    assert (table.moves, table.referee.questions) == ([claim(1, "key")], [])


def test_a_card_that_never_comes_to_rest_delays_a_ruling_only_a_moment():
    table = Tabletop()
    table.buzz(1)
    table.add("held", card_at(table.in_front(3, 0), "keylock", CARD), settled=False)
    table.lay(1, *ODD, seconds=1.5)
    assert table.moves == []
    table.film(1)
    assert table.moves == [claim(1, *ODD)]


def test_old_cards_that_a_hand_carries_to_the_claimant_do_not_count():
    table = Tabletop()
    table.lay(3, *KEYS, seconds=1)
    table.buzz(1)
    for number in range(3):
        table.change(("card", 3, number), hidden=True)
    table.film()
    for number in range(3):
        moved = card_at(table.in_front(1, number), "key", CARD)
        table.change(("card", 3, number), card=moved, hidden=False)
    table.film(3)
    assert (table.moves, table.asked) == ([], {})


@pytest.mark.parametrize("cleared_for", [0.4, 4])
def test_but_cards_that_were_cleared_before_the_press_are_new_whatever_their_ids(cleared_for):
    table = Tabletop()
    table.claim(1, "note-red")
    table.flip((1, 1))
    old = [table.cards.pop(("card", 1, number)) for number in range(3)]
    table.film(cleared_for, busy=(WHOLE,))
    table.buzz(3)
    for number, tracked in enumerate(old):
        moved = card_at(table.in_front(3, number), "note-red", CARD)
        table.cards["card", 3, number] = replace(tracked, card=moved)
    table.film()
    assert table.moves[-1] == claim(3, "note-red")


def test_the_host_may_say_that_there_is_no_claim():
    table = Tabletop()
    table.buzz(1, 2)
    table.lay(1, "key", "key", seconds=2.2)
    table.reply("No claim")
    assert (table.queue, table.referee.questions) == ([2], [])


def test_presses_during_a_reward_join_its_round_and_do_not_carry_forward():
    """Pitfall: hammering before the round does not pay."""
    table = Tabletop()
    table.claim(1, "note-red")
    table.buzz(2, 2, 2)
    assert [buzz["seat"] for buzz in table.shown()["buzzes"]] == [1, 2]
    table.flip((1, 1))
    assert (table.queue, table.shown()["buzzes"], table.news) == ([], [], "Bo deals.")


def test_a_press_after_the_last_flip_counts_though_the_flip_waits_for_an_answer():
    table = Tabletop()
    table.claim(1, "note-red")
    table.flip((1, 1), sure=False, seconds=1)
    table.buzz(3)
    table.lay(3, *KEYS)
    table.reply("Red")
    assert table.moves[1:] == [tile(1, 1), claim(3, "key")]


def test_a_seat_that_sits_out_cannot_buzz():
    table = Tabletop([claim(1, "music-sheet"), tile(1, 1)])
    table.buzz(1, 2)
    assert (table.queue, table.view["sits_out"]) == ([2], 1)


def test_with_no_camera_only_the_claimant_and_the_host_may_tap():
    table = SimulatedTable(GAME, NAMES[:3])
    for seat in (2, 3):
        table.press(seat)
        table.wait(0.05)
    for move, seat in [(claim(3, "key"), 3), (claim(3, "key"), 2), (claim(2, "key"), 3)]:
        with pytest.raises(Forbidden):
            table.tap(move, seat)
    with pytest.raises(Forbidden, match="floor"):
        table.act({"action": "withdraw"}, 3)
    table.act({"action": "withdraw"}, 2)
    table.tap(claim(3, "key"), 3)
    assert [buzz["seat"] for buzz in table.replay(1)["buzzes"]] == [2, 3]
    with pytest.raises(Forbidden):
        table.tap(tile(1, 1), 3)


def test_a_program_may_post_the_moves_while_buttons_press():
    table = SimulatedTable(GAME, NAMES[:3])
    table.tap(claim(3, "key"))
    assert [(one["seat"], one["ms"]) for one in table.shown()["buzzes"]] == [(3, None)]
    table.tap(tile(1, 1))
    for seat in (2, 1):
        table.press(seat)
        table.wait(0.02)
    assert [(one["seat"], one["ms"]) for one in table.shown()["buzzes"]] == [(2, 0), (1, 20)]
    table.tap(claim(1, *ODD))
    assert (table.shown()["view"]["floor"]["queue"], table.shown()["dead"]) == ([2], [1])


@pytest.mark.parametrize("cards", [KEYS, ODD])
def test_an_undone_claim_is_not_made_again(cards):
    """Pitfall: undo works in every state, and the camera does not redo the move."""
    table = Tabletop()
    table.buzz(1, 2)
    table.lay(1, *cards, seconds=1.2)
    table.undo()
    table.buzz(1)
    table.film(3)
    assert (table.moves, table.queue) == ([], [1])
    table.lay(1, *LOCKS)
    assert table.moves == [claim(1, "keylock")]


def test_undo_clears_a_question_about_the_next_claim():
    table = Tabletop([claim(1, *ODD)])
    table.buzz(2)
    table.lay(2, *KEYS, sure=False, seconds=1.2)
    assert table.question
    table.undo()
    table.film(2)
    assert (table.referee.questions, table.queue, table.moves) == ([], [], [])


def test_with_no_camera_a_claim_does_not_lapse_while_it_is_tapped_in():
    table = SimulatedTable(GAME, NAMES[:3])
    for seat in (2, 3):
        table.press(seat)
        table.wait(30)
    assert table.shown()["view"]["floor"] | {"turn": 0} == {
        "queue": [2, 3],
        "turn": 0,
        "seconds": None,
    }
    table.tap(claim(2, "key"), 2)
    assert table.replay(1, host=False)["cards"] == [{"seat": 2, "shows": KEYS}]


def test_nor_with_a_camera_once_the_tapping_has_begun():
    table = Tabletop()
    table.buzz(1, 2)
    table.act({"action": "entering", "seat": 1}, 1)
    table.film(12)
    assert table.queue == [1, 2]


def test_a_claim_whose_time_fell_in_a_stall_is_asked_about():
    table = Tabletop()
    table.buzz(1, 2)
    table.wait(4)
    table.film(6)
    assert (table.queue, table.question.detail) == ([1, 2], {"claim_of": 1})


def test_the_host_is_asked_about_the_seats_at_the_first_press_after_a_bump():
    table = Tabletop()
    table.film(0.05, bumped=True)
    table.film(1)
    assert table.asked == {}
    table.buzz(1)
    table.reply("seats are right")
    assert table.referee.questions == []


@pytest.mark.parametrize("thinking", [0.5, 7.5])
def test_cards_that_cannot_be_read_are_asked_about_and_the_claim_does_not_lapse(thinking):
    table = Tabletop()
    table.buzz(1, 2)
    table.film(thinking)
    table.film(0.3, unread=((0.4, 0.75, 0.6, 0.95),))
    table.film(2)
    assert "I cannot read Ann’s cards" in table.question.text
    table.film(10)
    assert table.queue == [1, 2]
    table.reply("No claim")
    assert table.queue == [2]
    table.film(3)
    assert not table.referee.questions


def test_a_tile_that_lies_beside_unread_cards_does_not_explain_them():
    table = Tabletop()
    table.buzz(1)
    table.film(0.3, unread=((0.4, 0.45, 0.6, 0.95),))
    table.film(2)
    assert "I cannot read Ann’s cards" in table.question.text


@pytest.mark.parametrize("shows", ["the top card", "covered cards", "nothing readable"])
def test_a_fanned_claim_is_mended_by_its_player_with_no_tap(shows):
    table = Tabletop()
    table.buzz(1)
    if shows == "nothing readable":
        table.film(0.2, unread=((0.4, 0.75, 0.6, 0.95),))
    else:
        table.lay(1, "key", first=2, seconds=0.05)
        table.lay(1, *["key"] * 2 * (shows == "covered cards"), sure=False, covered=True)
    assert table.news == "Ann buzzed first."
    table.film(1)
    said = table.shown(host=False)["announcement"]["text"]
    assert said == table.news == "Lay Ann’s three cards side by side, please."
    table.lay(1, *KEYS)
    assert (table.moves, table.referee.questions, table.news) == ([claim(1, "key")], [], "")


def test_a_claim_that_shows_only_its_top_card_does_not_lapse():
    table = Tabletop()
    table.buzz(1, 2)
    table.lay(1, "key", seconds=12)
    assert (table.queue, table.question.text) == (
        [1, 2],
        "I can see 1 new card by Ann. What is the claim?",
    )
    table.reply("Three keys")
    assert table.moves == [claim(1, "key")]


@pytest.mark.parametrize("own", [0, 1])
def test_a_hand_that_a_loser_throws_down_is_not_the_claimants_false_claim(own):
    table = Tabletop()
    table.buzz(1)
    table.lay(3, *("keylock", "note-red", "music-sheet")[own:])
    table.lay(1, *KEYS[:own], seconds=3)
    assert table.moves == []
    assert "Are they Ann’s?" in table.question.text
    table.lay(1, *KEYS)
    assert (table.moves, table.referee.questions) == ([claim(1, "key")], [])
