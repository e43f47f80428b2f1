"""Presses judged at the table, from scenes with no pictures to read."""

from dataclasses import replace

import pytest

from companion.games import GAMES
from companion.testing.scenes import MIDDLE, SceneTable, card_at, in_front_of

EVERYWHERE = ((0.0, 0.0, 1.0, 1.0),)


class Table(SceneTable):
    """Pile 0 is in the middle, and the others are the seats' own."""

    def __init__(self, rule="pair", streamed=False, **options):
        super().__init__(GAMES["snap"], ("Ann", "Bo", "Cy"), rule=rule, **options)
        self.referee.table.streamed = streamed
        self.film()

    def put(self, pile, label, settled=True, **fields):
        under = self.cards.get(pile)
        spot = in_front_of(pile, 3) if pile else MIDDLE
        self.add(pile, card_at(spot, label, 0.15 + 0.21j, **fields), settled)
        self.cards[pile] = replace(self.cards[pile], covers=under and under.id)

    def hide(self, seconds, *piles):
        """Until the next frame that is filmed otherwise."""
        clear = dict(self.cards)
        self.cards |= {p: replace(clear[p], hidden=True) for p in piles if p in clear}
        self.film(seconds, busy=EVERYWHERE)
        self.cards = clear

    def lay(self, pile, *labels, **fields):
        for label in labels:
            self.hide(0.3, pile)
            self.put(pile, label, **fields)
            self.film(0.4)

    def call(self, seat, then=0.8):
        self.press(seat)
        self.film(then)

    def sweep(self):
        self.hide(0.4, *self.cards)
        self.clear(*self.cards)

    @property
    def calls(self):
        """Each call's seat, its cards or else the host's verdict, and whether it won."""
        rounds = zip(self.match.moves, self.match.rounds, strict=True)
        return [
            (move["seat"], " ".join(move.get("cards", ["host"])), bool(played.result.winner))
            for move, played in rounds
        ]

    def finish(self, number):
        return [buzz["seat"] for buzz in self.replay(number)["buzzes"]]


@pytest.mark.parametrize(
    ("rule", "piles", "laid", "judged", "right"),
    [
        ("pair", "own", "1:7h 2:kd 3:7s", "7h kd 7s", True),
        ("pair", "own", "1:7h 2:kd 1:7s", "kd 7s", False),
        ("pair", "own", "", "", False),
        ("pair", "middle", "0:kd 0:7h 0:7s", "7h 7s", True),
        ("pair", "middle", "0:7h 0:kd 0:7s", "kd 7s", False),
        ("pair", "middle", "0:owl 0:owl", "owl owl", True),
        ("pair", "middle", "1:6s 2:6s", "6s 6s", True),
        ("jack", "middle", "0:2c 0:jd", "2c jd", True),
        ("jack", "own", "1:jd 2:2c", "jd 2c", False),
        ("five", "own", "1:lime-2 2:plum-4 3:lime-3", "lime-2 plum-4 lime-3", True),
        ("five", "own", "1:lime-2 2:lime-3 3:lime-1", "lime-2 lime-3 lime-1", False),
    ],
)
def test_a_press_is_judged_on_the_cards_in_play(rule, piles, laid, judged, right):
    table = Table(rule, piles=piles)
    for pile, label in (card.split(":") for card in laid.split()):
        table.lay(int(pile), label)
    table.call(2)
    assert table.calls == [(2, judged, right)]
    assert table.shown(host=False)["view"]["last"]["cards"] == judged.split()
    pictured = table.picture(1).cards if judged else ()
    assert [card.shows[0] for card in pictured] == judged.split()
    assert not table.asked


def toss(table, label, across, onto=None):
    """So many card widths from the middle. Those that still show stay in the scene."""
    table.hide(0.3, *table.cards)
    under = table.cards.pop(onto, None)
    table.add(label, card_at(MIDDLE + 0.15 * across, label, 0.15 + 0.21j))
    table.cards[label] = replace(table.cards[label], covers=under and under.id)
    table.film(0.4)


def test_a_tossed_card_pairs_with_the_one_before_it_and_not_with_the_one_it_lands_on():
    table = Table(piles="middle")
    toss(table, "4c", 0)
    toss(table, "5d", 0.95)
    toss(table, "5c", -0.1, onto="4c")
    table.call(2)
    assert table.calls == [(2, "5d 5c", True)]


@pytest.mark.parametrize(("across", "judged"), [(0.8, "8s 9h"), (0.95, "9s 8s 9h")])
def test_a_card_that_shows_from_under_a_tossed_one_is_out_of_play(across, judged):
    table = Table(piles="own")
    toss(table, "9s", 0)
    toss(table, "8s", across)
    toss(table, "9h", -2)
    table.call(2)
    assert table.calls == [(2, judged, "9s" in judged)]


def test_nothing_shows_a_match_before_it_is_called():
    matching, other = Table(), Table()
    for table, label in ((matching, "7s"), (other, "2c")):
        table.lay(1, "7h")
        table.lay(2, label)
    for host in (True, False):
        assert matching.shown(host) == other.shown(host)


def test_a_slap_is_judged_at_once_from_the_last_clear_sight():
    table = Table(piles="middle")
    table.lay(0, "7h", "7s")
    table.hide(0.2, 0)
    table.press(1)
    table.hide(0.05, 0)
    assert table.calls == [(1, "7h 7s", True)]


def test_a_card_that_was_only_glimpsed_before_the_slap_counts():
    table = Table(piles="middle")
    table.lay(0, "7h")
    table.cards["under"] = replace(table.cards.pop(0), hidden=True)
    table.put(0, "7s", settled=False)
    table.film(0.1, busy=EVERYWHERE)
    del table.cards[0]
    table.film(0.1, busy=EVERYWHERE)
    table.press(1)
    table.film(0.05, busy=EVERYWHERE)
    assert table.calls == [(1, "7h 7s", True)]


def test_so_does_one_that_shows_only_after_it_together_with_the_card_that_it_barely_covers():
    table = Table(piles="middle")
    toss(table, "7h", 0)
    table.hide(0.8, "7h")
    table.press(1)
    toss(table, "7s", 0.8)
    assert table.calls == [(1, "7h 7s", True)]


def test_a_wrong_slap_is_fined_once_the_hand_has_lifted():
    table = Table(piles="middle")
    table.lay(0, "7h", "2c")
    table.hide(0.5, 0)
    table.press(1)
    table.hide(1, 0)
    assert not table.calls
    table.film()
    assert table.calls == [(1, "7h 2c", False)]


@pytest.mark.parametrize(("before", "hidden", "landing"), [("2c", 0.2, "2d"), ("7s", 0.6, "kd")])
def test_the_host_is_asked_if_a_card_may_have_landed_after_the_press(before, hidden, landing):
    table = Table(piles="middle")
    table.lay(0, "7h", before)
    table.hide(hidden, 0)
    table.press(1)
    table.hide(0.6, 0)
    table.put(0, landing)
    table.film(0.5)
    assert not table.calls
    assert table.question.detail["frozen"]
    table.reply("Right")
    table.film(1)
    table.call(2)
    assert table.calls == [(1, "host", True)]


def test_a_card_that_is_slapped_as_it_lands_wins_when_the_hand_lifts():
    table = Table(piles="middle")
    table.lay(0, "7h", "2c")
    table.hide(0.6, 0)
    table.press(1)
    table.hide(0.6, 0)
    table.put(0, "2d")
    table.film(0.05)
    assert (table.calls, table.asked) == ([(1, "2c 2d", True)], {})


def test_a_pile_that_is_swept_away_unseen_is_asked_about():
    table = Table(piles="middle")
    table.lay(0, "7h", "2c")
    table.hide(0.6, 0)
    table.press(1)
    table.sweep()
    assert "could not see" in table.question.text


def test_a_call_is_too_late_once_the_match_is_buried():
    table = Table(piles="middle")
    table.lay(0, "7h", "7s", "kd")
    table.call(1)
    assert table.calls == [(1, "7s kd", False)]


def test_a_press_can_beat_the_camera():
    table = Table()
    table.lay(1, "7h")
    table.call(2, then=0.1)
    table.put(2, "7s")
    table.film(0.05)
    assert table.calls == [(2, "7h 7s", True)]


@pytest.mark.parametrize(
    ("rule", "sure", "asked"),
    [
        ("pair", "7h 7s", False),
        ("pair", "7h kd", True),
        ("jack", "2c jd", False),
        ("five", "a-2 a-3", True),
    ],
)
def test_a_doubtful_card_is_asked_about_only_if_it_matters(rule, sure, asked):
    table = Table(rule)
    table.lay(1, "9c", sure=False)
    for pile, label in enumerate(sure.split(), 2):
        table.lay(pile, label)
    table.call(1)
    assert (table.calls, bool(table.asked)) == ([] if asked else [(1, sure, True)], asked)


def test_a_doubt_about_the_suit_alone_stops_no_win():
    table = Table()
    table.lay(1, "7h", sure=False, alternatives=(("7d",),))
    table.lay(2, "7s")
    table.call(1)
    assert table.calls == [(1, "7h 7s", True)]


def test_those_just_behind_join_the_photo_finish_and_pay_nothing():
    table = Table()
    table.lay(1, "7h")
    for seat in (3, 1, 3, 2):
        table.call(seat, then=0.25)
    table.film(1)
    assert (table.calls, table.finish(1)) == ([(3, "7h", False)], [3, 1, 2])
    table.call(2)
    assert table.shown()["scores"] == [0, -1, -1]


def test_one_just_behind_a_wrong_call_wins_on_the_cards_of_their_own_moment():
    table = Table()
    table.lay(1, "7h")
    table.call(1, then=0.4)
    table.put(2, "7s")
    table.film(0.3)
    table.call(2, then=0.1)
    table.call(3)
    assert table.calls == [(1, "7h", False), (2, "7h 7s", True)]
    assert (table.finish(1), table.finish(2)) == ([1, 2], [2, 3])


@pytest.mark.parametrize("between", ["nothing", "restart", "sweep", "lost sight"])
def test_after_a_right_call_presses_count_again_once_a_card_is_laid(between):
    table = Table()
    table.lay(1, "7h")
    table.lay(2, "7s")
    table.call(1, then=2)
    steps = {"restart": table.restart, "sweep": table.sweep, "lost sight": table.lose_sight}
    steps.get(between, tuple)()
    table.film(1)
    table.call(2, then=3)
    assert (len(table.calls), table.asked) == (1, {})
    table.sweep()
    table.lay(3, "kd")
    table.call(2, then=3)
    assert table.calls[1:] == [(2, "kd", False)]


@pytest.mark.parametrize("shows", [True, False])
def test_the_first_card_after_a_win_may_be_under_the_slap(shows):
    table = Table("jack", piles="middle")
    table.lay(0, "jd")
    table.call(1)
    table.sweep()
    table.hide(0.6)
    table.press(2)
    table.hide(0.9)
    if shows:
        table.put(0, "js")
    table.film()
    assert (table.calls[1:], bool(table.asked)) == ([(2, "js", True)] * shows, not shows)


def test_a_new_pile_makes_no_pair_with_the_one_that_was_won():
    table = Table(piles="middle")
    table.lay(0, "7h", "7s")
    table.call(1, then=1)
    table.hide(0.4, 0)
    del table.cards[0]
    table.lay(0, "7d")
    table.call(2)
    assert table.calls[1:] == [(2, "7d", False)]


def test_after_a_restart_nobody_knows_what_lies_under_the_top_card():
    table = Table(piles="middle")
    table.tap({"move": "points", "seat": 1, "points": 1})
    table.lay(0, "7h", "7s")
    table.restart()
    table.film()
    table.call(1)
    assert table.question.detail["call_of"] == 1


@pytest.mark.parametrize(("landing", "asked"), [("7s", True), ("kd", False)])
def test_on_a_stream_a_fine_waits_for_newer_cards(landing, asked):
    table = Table(streamed=True)
    table.lay(1, "7h")
    table.call(2, then=1)
    table.lay(2, landing)
    assert not table.calls
    table.film(2)
    assert (table.calls, bool(table.asked)) == ([] if asked else [(2, "7h", False)], asked)


def test_on_a_stream_a_win_that_newer_cards_put_in_doubt_is_queried():
    table = Table(streamed=True, piles="middle")
    table.lay(0, "7h", "7s")
    table.call(2, then=0.5)
    table.lay(0, "kd")
    assert table.shown()["scores"] == [0, 1, 0]
    table.reply("there already")
    assert (table.shown()["scores"], table.referee.questions) == ([0, -1, 0], [])


def test_no_call_is_judged_without_a_frame_from_after_it():
    table = Table()
    table.lay(1, "7h")
    table.lay(2, "7s")
    table.wait(0.01)
    table.press(1)
    table.wait(1.9)
    assert not (table.calls or table.asked)
    table.wait(0.2)
    assert table.question.detail["call_of"] == 1


@pytest.mark.parametrize(("rule", "camera"), [("host", True), ("host", False), ("pair", False)])
def test_the_host_judges_each_call_in_turn(rule, camera):
    table = Table(rule) if camera else SceneTable(GAMES["snap"], ("Ann", "Bo", "Cy"), rule=rule)
    for seat in (2, 2, 3, 1):
        table.press(seat)
        table.wait(0.1)
    table.wait(3)
    assert (table.question.text, table.question.detail["frozen"]) == ("Was Bo right?", camera)
    assert [buzz["seat"] for buzz in table.shown()["buzzes"]] == [2, 3, 1]
    for verdict in ("Wrong", "Wrong", "Right"):
        table.reply(verdict)
    assert (table.shown()["scores"], table.referee.questions) == ([1, -1, 0], [])
    table.wait(0.05)
    table.press(3)
    table.wait(0.05)
    table.reply("Ignore")
    assert (len(table.moves), table.referee.questions, table.shown()["buzzes"]) == (2, [], [])


@pytest.mark.parametrize("interruption", ["undo", "restart", "pause"])
def test_a_call_is_put_to_the_host_again_after(interruption):
    table = Table("host")
    table.call(2, then=0.1)
    table.call(1)
    if interruption == "undo":
        table.reply("Wrong")
        table.act({"action": "undo"})
    elif interruption == "restart":
        table.restart()
    else:
        table.act({"action": "pause"})
        table.act({"action": "resume"})
    table.film()
    table.reply("Right")
    assert (table.calls, table.finish(1)) == ([(2, "host", True)], [2, 1])
    assert not table.referee.questions


@pytest.mark.parametrize(
    ("correction", "scores"),
    [("overturn", [1, 0, -1]), ("winner-2", [0, 1, -1]), ("no-call", [0, 0, -1])],
)
def test_any_ruling_can_be_corrected(correction, scores):
    table = Table()
    table.lay(1, "7h")
    table.call(1, then=2)
    table.call(3, then=2)
    table.act({"action": "correct", "round": 1, "correction": correction})
    assert table.shown()["scores"] == scores
    table.act({"action": "undo"})
    assert (table.shown()["scores"], table.referee.questions) == ([-1, 0, -1], [])


def test_the_frozen_picture_is_from_after_the_last_card_and_before_the_hands():
    table = Table("host")
    for width in (0.1, 0.3, 0.5, 0.3, 0.1, 0.1, 0.2, 0.4, 0.6, 0.6):
        table.film(0.1, busy=((0, 0, width, 0.5),))
    table.call(1)
    frozen = table.shown()["frozen"]
    assert -600 <= frozen["ms"][frozen["key"]] <= -400
    assert frozen["key"] >= 2
    assert max(frozen["ms"]) > 200
    assert table.shown(host=False)["frozen"] is None


def test_a_card_that_won_from_under_the_slap_is_not_a_new_one():
    table = Table()
    table.lay(1, "7h")
    table.hide(0.6)
    table.press(1)
    table.hide(0.6)
    table.put(2, "7s")
    table.film(1)
    table.call(2, then=1)
    assert table.calls == [(1, "7h 7s", True)]
    table.sweep()
    table.lay(1, "8s")
    table.call(2)
    assert (table.calls[1:], table.asked) == ([(2, "8s", False)], {})


@pytest.mark.parametrize("another_card", [False, True])
def test_one_just_behind_is_asked_about_only_if_the_cards_may_have_changed(another_card):
    table = Table()
    table.lay(1, "7h")
    table.lay(2, "9c", sure=False)
    table.call(1, then=0.4)
    if another_card:
        table.put(3, "kd")
    table.film(0.2)
    table.call(2)
    table.reply("Wrong")
    table.film(1)
    assert (table.calls, table.finish(1)) == ([(1, "host", False)], [1, 2])
    assert len(table.referee.questions) == another_card


def test_a_rulings_picture_never_leaves_out_a_card_that_was_judged():
    table = Table(piles="middle")
    table.put(0, "8c")
    table.lose_sight()
    table.lay(0, "9h")
    table.call(1)
    assert (table.calls, table.picture(1)) == ([(1, "8c 9h", False)], None)


def test_a_press_after_cards_that_cannot_be_read_is_asked_about_and_not_fined():
    table = Table()
    table.hide(0.3)
    table.film(1)
    table.call(2, then=3)
    assert table.calls == []
    assert "could not see the cards" in table.question.text


@pytest.mark.parametrize(("rule", "asked"), [("pair", True), ("jack", False)])
def test_a_first_card_that_came_in_a_stall_may_lie_on_its_twin(rule, asked):
    table = Table(rule, piles="middle")
    table.wait(1.5)
    table.put(0, "4s")
    table.film(0.4)
    table.call(1, then=3)
    assert (bool(table.asked), table.calls) == (asked, [] if asked else [(1, "4s", False)])


@pytest.mark.parametrize(("later", "asked"), [(["4d"], True), (["2s", "4d"], False)])
def test_nobody_is_fined_on_a_card_that_seems_to_have_come_back_to_the_top(later, asked):
    table = Table(piles="middle")
    table.lay(0, "9c")
    beneath = table.cards[0]
    table.lay(0, "4c")
    table.hide(0.4, 0)
    table.cards[0] = beneath
    table.film(0.4)
    table.lay(0, *later)
    table.call(1, then=3)
    assert (bool(table.asked), table.calls) == (asked, [] if asked else [(1, "2s 4d", False)])


def with_something_unread(piles):
    table = Table(piles=piles)
    table.lay(1, "7h")
    spot = in_front_of(2, 3)
    x, y = spot.real * 9 / 16, spot.imag
    return table, ((x - 0.04, y - 0.1, x + 0.04, y + 0.1),)


@pytest.mark.parametrize("piles", ["own", "middle"])
def test_nobody_is_fined_while_a_card_that_was_not_read_may_be_in_play(piles):
    table, place = with_something_unread(piles)
    table.film(0.3, unread=place)
    table.lay(3, "kd")
    table.call(1)
    assert not table.calls
    assert "I could not see the cards" in table.question.text


def test_but_they_are_once_everyone_has_laid_another():
    table, place = with_something_unread("own")
    table.film(0.3, unread=place)
    for pile, label in ((3, "kd"), (1, "2c"), (2, "9s")):
        table.lay(pile, label)
    table.call(1)
    assert table.calls == [(1, "kd 2c 9s", False)]


def test_or_once_it_has_been_read_after_all():
    table, place = with_something_unread("own")
    table.put(2, "kd")
    late = table.cards.pop(2)
    table.film(0.3, unread=place)
    table.cards[2] = late
    table.film(0.4)
    table.call(1)
    assert table.calls == [(1, "7h kd", False)]


def hold(table, label, seconds):
    """In front of the third seat, with fingers on its near edge."""
    table.put(3, label)
    x, y = table.cards[3].card.centre
    fingers = ((x - 0.02, y + 0.08, x + 0.02, y + 0.2),)
    table.film(seconds, busy=fingers)
    return fingers


@pytest.mark.parametrize(("held", "calls"), [("7s", []), ("2c", [(1, "7h kd 2c", False)])])
def test_a_card_that_is_still_held_is_asked_about_if_the_ruling_rests_on_it(held, calls):
    table = Table()
    table.lay(1, "7h")
    table.lay(2, "kd")
    fingers = hold(table, held, 0.5)
    table.press(1)
    table.film(2.5, busy=fingers)
    assert table.calls == calls
    asked = ["may not have been played" in one.text for one in table.referee.questions]
    assert asked == [True] * (not calls)


def test_it_counts_once_it_has_been_let_go():
    table = Table()
    table.lay(1, "7h")
    fingers = hold(table, "7s", 0.5)
    table.press(1)
    table.film(0.5, busy=fingers)
    table.film(0.05)
    assert (table.calls, table.asked) == ([(1, "7h 7s", True)], {})


def test_a_card_that_was_held_in_view_and_taken_back_parts_no_pair():
    table = Table(piles="middle")
    table.lay(0, "7h")
    hold(table, "2c", 1)
    table.hide(0.3, 3)
    table.clear(3)
    table.lay(0, "7s")
    table.call(1)
    assert (table.calls, table.asked) == ([(1, "7h 7s", True)], {})


@pytest.mark.parametrize(("piles", "places"), [("middle", (0, 0)), ("own", (1, 2, 3) * 2)])
def test_a_card_beside_no_pile_wins_nothing_unasked(piles, places):
    table = Table("jack", piles=piles)
    for rank, pile in enumerate(places, 2):
        table.lay(pile, f"{rank}c")
    toss(table, "js", -4)
    table.call(1, then=3)
    assert not table.calls
    assert "may not have been played" in table.question.text


def test_nor_does_it_cost_the_call_on_a_new_piles_first_card():
    table = Table("jack", piles="middle")
    table.lay(0, "2c")
    table.lay(0, "jh")
    table.call(1)
    table.hide(0.3, 0)
    table.clear(0)
    table.lay(0, "jd")
    toss(table, "5d", -4)
    table.call(2, then=3)
    assert len(table.calls) == 1
    assert "may not have been played" in table.question.text
