"""Each player puts down a card in turn, and the camera then knows whose a card is."""

import cmath
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.seating import even_seats, nearest_seat, point_of, spot_of
from companion.errors import Illegal
from companion.games import GAMES
from companion.testing.scenes import ASPECT, MIDDLE, SceneTable, card_at, in_front_of
from tests.support.battle import GREEN, NAMES, ORANGE, PLAIN, RED
from tests.support.rookie_scenes import Tabletop

SIZE = 0.12 + 0.12j
FACES = (RED, GREEN, PLAIN, ORANGE)
LEARN = {"action": "learn-seats"}


def sofa(y):
    return [complex(x * ASPECT, y) for x in (0.8, 0.6, 0.4, 0.2)]


def battle(players):
    table = SceneTable(GAMES["rubiks-battle"], NAMES[:players])
    table.act(LEARN)
    table.film()
    return table


def put(table, key, spot, shows=RED, **fields):
    table.add(key, card_at(spot, shows, SIZE, **fields))
    table.film(0.8)


def asked(table):
    seating = table.shown(host=False)["seating"]
    return seating and (seating["seat"], seating["trouble"])


@pytest.mark.parametrize(
    "spots",
    [[in_front_of(seat % 4 + 1, 4) for seat in range(1, 5)], sofa(0.8), sofa(0.5)],
    ids=["one chair round", "a sofa", "a sofa across the middle of the picture"],
)
def test_a_right_call_wins_wherever_people_sit(spots):
    table = battle(4)
    for seat, spot in enumerate(spots, 1):
        assert asked(table) == (seat, "")
        assert NAMES[seat - 1] in table.shown()["announcement"]["text"]
        table.press(seat)
        put(table, seat, spot, FACES[-seat])
    table.film(3)
    assert (asked(table), table.moves, table.shown()["buzzes"]) == (None, [], [])
    for seat, spot in enumerate(spots, 1):
        table.add(seat, card_at(spot + (MIDDLE - spot) * 0.1, FACES[seat - 1], SIZE))
    table.film(1)
    table.press(1, "red")
    table.film(1)
    assert [tuple(card) for card in table.moves[0]["cards"]] == list(FACES)
    assert (table.shown()["rounds"][0]["winner"], table.asked, table.taps) == (1, {}, 1)


def test_a_card_that_could_be_anybodys_teaches_nothing():
    table = SceneTable(GAMES["rubiks-battle"], NAMES[:2])
    table.act(LEARN)
    put(table, "lying there", 0.3 + 0.3j)
    put(table, "face down", 0.6 + 0.3j, "back")
    put(table, "unsure", 0.9 + 0.3j, sure=False)
    assert asked(table) == (1, "")
    table.add("one", card_at(0.3 + 0.8j, RED, SIZE))
    put(table, "and another", 1.3 + 0.8j, GREEN)
    assert asked(table) == (1, "One at a time, please. Pick the cards up and try again.")
    table.clear(*table.cards)
    put(table, 1, 0.3 + 0.8j)
    put(table, 2, 0.39 + 0.8j, GREEN)
    assert asked(table) == (2, "That is too close to Ann’s place. Move it further away.")
    table.act({"action": "keep-seats"})
    assert (asked(table), table.referee.table.placed, table.moves) == (None, {}, [])


@pytest.mark.parametrize(("covered", "next_seat"), [(False, 2), (True, 1)])
def test_a_card_whose_colour_is_in_doubt_still_shows_a_seat(covered, next_seat):
    table = battle(2)
    put(table, 1, in_front_of(1, 2), sure=False, covered=covered, alternatives=(ORANGE,))
    table.film(2)
    assert asked(table) == (next_seat, "")


def test_it_survives_going_back_a_pause_a_bump_and_a_restart():
    table = battle(3)
    put(table, 1, 0.3 + 0.3j)
    put(table, 2, 0.9 + 0.3j)
    table.act(LEARN | {"seat": 2})
    table.act({"action": "pause"})
    put(table, "in the pause", 0.9 + 0.8j)
    assert asked(table) is None
    table.act({"action": "resume"})
    table.film(1)
    assert asked(table) == (2, "")
    table.film(0.05, bumped=True)
    assert asked(table) == (1, "")
    table.restart()
    table.film(1)
    assert (asked(table), table.moves) == ((1, ""), [])


def test_with_no_camera_nobody_is_asked_and_any_move_ends_it():
    table = SceneTable(GAMES["rubiks-battle"], NAMES[:2])
    table.act(LEARN)
    assert asked(table) is None
    table.tap({"move": "flip", "cards": [RED, GREEN]})
    table.film()
    assert asked(table) is None
    with pytest.raises(Illegal, match="does not need to know"):
        SceneTable(GAMES["buzzer"], NAMES[:2]).act(LEARN)


def test_rookie_waits_until_the_cards_are_back_on_the_piles():
    table = Tabletop(players=2)
    table.act(LEARN)
    table.film()
    for chair in (2, 1):
        table.up((chair, 2), "red")
        table.film(0.8)
    table.film(5)
    assert asked(table) == (None, "")
    table.clear((1, 2), (2, 2))
    assert asked(table) is None
    assert table.referee.table.seat_at(point_of(table.spot((2, 1)), ASPECT)) == 1
    table.miss()
    assert ([move["move"] for move in table.moves], table.asked) == (["turn", "turn"], {})


@given(st.integers(2, 12), st.floats(0, math.tau), st.floats(0.01, 0.5))
def test_seats_that_nobody_has_placed_go_by_angle(count, angle, radius):
    turns = angle / math.tau * count
    card = point_of(MIDDLE + radius * 1j * cmath.exp(1j * angle), ASPECT)
    nearest = {round(turns + slack) % count + 1 for slack in (-1e-6, 1e-6)}
    assert nearest_seat(card, even_seats(count, ASPECT), ASPECT) in nearest


@given(
    st.floats(0.65, 0.9),
    st.integers(1, 4),
    st.floats(0, 0.25),
    st.complex_numbers(max_magnitude=0.04),
)
def test_on_a_sofa_a_card_may_go_forwards_or_towards_the_middle(y, seat, thrown, aside):
    seats = {n: point_of(spot, ASPECT) for n, spot in enumerate(sofa(y), 1)}
    place = spot_of(seats[seat], ASPECT) + aside
    for landed in (place + (MIDDLE - place) * thrown, place - 0.5j * thrown):
        assert nearest_seat(point_of(landed, ASPECT), seats, ASPECT) == seat
