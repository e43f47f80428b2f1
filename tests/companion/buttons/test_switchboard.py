import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.devices.banks import Button
from companion.devices.buttons.seat_map import SeatMap
from companion.devices.buttons.switchboard import MAPPING_PATIENCE, Switchboard
from companion.errors import StoreError
from companion.store import Preferences


class Notes(dict):
    def set(self, key, value):
        self[key] = value


class Bench:
    def __init__(self, preferences):
        self.now, self.presses, self.long = 0.0, [], []
        self.board = Switchboard(
            SeatMap(preferences), self.presses.append, self.long.append, print, lambda: self.now
        )
        self.board.attached("gpio", 4)
        self.board.attached("box:a", 4)

    def press(self, number, bank="gpio"):
        """The seat that the game heard, if any."""
        self.board.pressed(Button(bank, number), self.now, 0.0)
        return self.presses.pop().seat if self.presses else None


def test_players_press_in_turn_and_those_presses_are_not_played(tmp_path):
    bench = Bench(Preferences(tmp_path))
    bench.board.map_seats([1, 2])
    assert [bench.press(3), bench.press(3)] == [None, None]
    assert bench.board.describe()["mapping"] == [2]
    assert bench.board.lamps("gpio") == {3: "on"}
    assert [bench.press(1, "box:a"), bench.press(1, "box:a")] == [None, None]
    bench.now += 2
    bench.board.held(Button("box:a", 1))
    assert bench.long == []
    for table in (bench, Bench(Preferences(tmp_path))):
        assert [table.press(number) for number in (1, 2, 3, 4)] == [None, None, 1, 4]
        assert table.press(1, "box:a") == 2
        table.board.show_lamps({1: "on", 2: "blink"})
        assert (table.board.lamps("gpio"), table.board.lamps("box:a")) == ({3: "on"}, {1: "blink"})
    bench.board.reset_seats()
    assert Bench(Preferences(tmp_path)).press(3) == 3


def test_a_mapping_that_is_stopped_or_abandoned_gives_the_buttons_back():
    bench = Bench(Notes())
    bench.board.map_seats([1])
    bench.board.map_seats([])
    assert bench.press(2) == 2
    bench.board.map_seats([1])
    bench.now += MAPPING_PATIENCE
    assert bench.press(2) == 2


def test_a_seat_can_be_mapped_again_straight_away():
    bench = Bench(Notes())
    for seat in (1, 2):
        bench.board.map_seats([seat])
        bench.press(4)
    bench.now += 2
    assert bench.press(4) == 2


def test_a_mapping_that_cannot_be_saved_says_so_and_changes_nothing():
    class Full(Notes):
        def set(self, key, value):
            raise StoreError("The disk is full.")

    bench = Bench(Full())
    bench.board.map_seats([1])
    bench.press(2)
    shown = bench.board.describe()
    assert (shown["problem"], shown["mapping"]) == ("The disk is full.", [1])
    assert shown["banks"][0]["buttons"][1]["seat"] == 2


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), max_size=12))
def test_no_seat_ever_has_two_buttons_of_one_bank(choices):
    seats = SeatMap(Notes())
    for number, seat in choices:
        seats.give(Button("gpio", number), seat)
        assert seats.seat_of(Button("gpio", number)) == seat
    owners = [owner for number in range(1, 7) if (owner := seats.seat_of(Button("gpio", number)))]
    assert len(owners) == len(set(owners))


@pytest.mark.parametrize("saved", [[], "x", {"one": ["gpio", 2]}, {"1": None}, {"1": [2]}])
def test_a_saved_map_that_makes_no_sense_leaves_the_defaults(saved):
    assert Bench(Notes(buttons=saved)).press(2) == 2
