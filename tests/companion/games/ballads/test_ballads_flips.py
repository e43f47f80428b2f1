import cmath
import math

import pytest

from companion.errors import Illegal
from companion.games.ballads.pieces import CORNERS, SPOTS, line
from companion.testing.scenes import ASPECT, card_at
from tests.support.ballads import TILES, claim, hide, tile
from tests.support.ballads_scenes import CARD, PITCH, TILE, Tabletop
from vision.card import BACK

NOTE, KEY, KEYLOCK = claim(1, "note-red"), claim(1, "key"), claim(1, "keylock")
THREE_UP = [KEY, tile(1, 1), tile(1, 2), tile(2, 2)]
CORNER_NAMES = ("north-west", "north-east", "south-east", "south-west")


def drag(table, *places):
    """Put the corner markers on these tiles, clockwise from the north-west."""
    for name, place in zip(CORNER_NAMES, places, strict=True):
        spot = table.spot(*place)
        table.act({"action": "place", "name": name, "point": [spot.real / ASPECT, spot.imag]})
    table.film()


def test_quick_flips_are_recorded_in_order():
    """Pitfall: two quick actions are both recorded."""
    table = Tabletop([KEY])
    for place in [(5, 4), (1, 2), (4, 1)]:
        table.flip(place, seconds=0.05)
    table.film()
    assert table.moves[1:] == [tile(5, 4), tile(1, 2), tile(4, 1)]


def test_a_cut_to_the_whole_reward_records_all_of_it():
    table = Tabletop([claim(1, "crystal-ball")])
    table.flip(*CORNERS)
    assert table.moves[1:] == [tile(*corner) for corner in sorted(CORNERS)]


def test_a_tile_turned_before_the_claim_is_read_counts():
    table = Tabletop()
    table.buzz(1)
    table.flip((2, 2), seconds=2)
    assert table.view["astray"] == []
    table.lay(1, "note-red", "note-red", "note-red")
    assert table.moves == [NOTE, tile(2, 2)]


def test_hiding():
    table = Tabletop([*THREE_UP, KEYLOCK])
    table.flip((2, 2))
    table.flip((1, 1), (1, 2))
    assert table.moves[5:] == [hide(2, 2), hide(1, 1), hide(1, 2)]


def test_a_back_that_the_tracker_takes_for_an_old_one_is_still_a_flip():
    table = Tabletop(THREE_UP)
    old_back = table.cards[4, 4]
    table.claim(1, "keylock")
    table.change((2, 2), card=card_at(table.spot(2, 2), BACK, TILE), id=0, since=old_back.since)
    assert table.moves[-1] == hide(2, 2)


def test_a_line_turned_one_tile_at_a_time_is_one_move():
    table = Tabletop([*THREE_UP, claim(1, "arrows-up-down")])
    *first, last = reversed(line("column", 2))
    for place in first:
        table.flip(place, seconds=1)
        assert table.view["reward"]["allowed"] == [list(spot) for spot in line("column", 2)]
    assert (len(table.moves), len(table.view["turning"]), table.view["astray"]) == (5, 4, [])
    table.flip(last)
    colours = [TILES[row, 2] for row in (3, 4, 5)]
    assert table.moves[5:] == [{"move": "line", "column": 2, "colours": colours}]


def test_a_line_the_wrong_way_is_pointed_out_and_the_right_one_recorded():
    table = Tabletop([claim(2, "arrows-up-down")])
    for place in line("column", 3):
        table.flip(place, seconds=0.7)
    assert table.view["astray"] == [[2, 3], [4, 3], [5, 3]]
    assert table.news == "Turn 3 marked tiles face down. Then Bo turns one line, near to far."
    table.flip((2, 3), (4, 3), (5, 3), (1, 1), (1, 2), (1, 4), (1, 5))
    assert (table.moves[-1]["row"], table.view["astray"]) == (1, [])


@pytest.mark.parametrize(
    ("moves", "place", "news"),
    [
        ([], (2, 4), "Turn the tile at row 2, column 4 face down. No reward is owed."),
        ([claim(1, "crystal-ball")], (2, 4), "face down. Then Ann turns 4 corners face up."),
        ([*THREE_UP, KEYLOCK], (2, 4), "face down. Then Ann turns 3 tiles face down."),
        ([*THREE_UP, NOTE], (1, 2), "row 1, column 2 face up. Then Ann turns 1 tile face up."),
    ],
)
def test_a_flip_that_is_not_allowed_is_pointed_out_and_not_recorded(moves, place, news):
    table = Tabletop(moves)
    table.flip(place, seconds=1)
    guest = table.shown(host=False)
    assert guest["view"]["astray"] == [list(place)]
    assert guest["news"].endswith(news)
    assert guest["announcement"]["text"] == guest["news"]
    table.flip(place, seconds=1)
    assert (table.moves, table.view["astray"], table.news, table.asked) == (moves, [], "", {})


def test_one_tile_too_many_goes_back():
    table = Tabletop([NOTE])
    table.flip((4, 4))
    table.flip((1, 1), seconds=1)
    assert (table.moves[1:], table.view["astray"]) == ([tile(4, 4)], [[1, 1]])


def test_of_two_turned_at_once_the_one_that_stays_counts():
    table = Tabletop([NOTE])
    table.flip((1, 1), (4, 4), seconds=1)
    assert (table.moves[1:], table.view["astray"]) == ([], [[1, 1], [4, 4]])
    assert "Too many" in table.news
    table.flip((1, 1))
    assert table.moves[1:] == [tile(4, 4)]


def test_a_tile_left_lying_wrongly_is_not_the_next_reward():
    table = Tabletop()
    table.flip((1, 1), seconds=1)
    table.claim(2, "note-red")
    table.film(1)
    assert (len(table.moves), table.view["astray"]) == (1, [[1, 1]])
    table.tap(tile(1, 1))
    assert table.view["astray"] == []


def test_tapped_tiles_that_are_not_turned_yet_are_no_hide():
    table = Tabletop()
    for move in [*THREE_UP, KEYLOCK]:
        table.tap(move)
    table.film(1)
    assert (len(table.moves), len(table.view["astray"])) == (5, 3)
    table.flip((1, 1), (1, 2), (2, 2))
    assert (len(table.moves), table.view["astray"]) == (5, [])


def test_a_card_on_the_board_is_no_tile():
    table = Tabletop([*THREE_UP, KEYLOCK])
    table.add((2, 2), card_at(table.spot(2, 2), BACK, CARD))
    table.film(1)
    assert len(table.moves) == 5


def test_an_unsure_tile_is_asked_about_and_learnt():
    table = Tabletop([claim(1, "note-purple")])
    table.flip((1, 1), colour="orange", sure=False)
    table.flip((1, 3), seconds=1)
    assert (table.moves[1:], table.view["astray"]) == ([], [])
    table.reply("Red")
    table.film(1)
    assert (table.moves[1:], table.referee.questions) == ([tile(1, 1), tile(1, 3)], [])
    assert [lesson.shows for lesson in table.referee.table.lessons] == [("tile-red",)]


def test_an_unsure_tile_that_has_been_seen_before_needs_no_question():
    table = Tabletop([NOTE, tile(1, 1), KEYLOCK, hide(1, 1), NOTE])
    table.flip((1, 1), colour="orange", sure=False, alternatives=(("tile-red",),))
    assert table.moves[-1] == tile(1, 1)


def test_a_tile_that_cannot_be_read_at_all_is_asked_about():
    table = Tabletop([NOTE])
    table.clear((1, 2))
    assert table.referee.questions == []
    table.film(3)
    table.reply("Orange")
    table.film(4)
    assert (table.moves[1:], table.view["astray"], table.referee.questions) == (
        [tile(1, 2)],
        [],
        [],
    )


def test_a_tile_that_is_turned_after_an_unreadable_one_does_not_take_its_reward():
    table = Tabletop([NOTE])
    table.clear((1, 2))
    table.film(0.5)
    table.flip((5, 4), seconds=3)
    assert table.moves[1:] == []
    table.reply("Orange")
    table.film(1)
    assert (table.moves[1:], table.view["astray"]) == ([tile(1, 2)], [[5, 4]])


def test_a_hand_resting_on_the_board_raises_no_question():
    table = Tabletop([NOTE])
    for place in [(4, 2), (4, 3), (5, 2), (5, 3)]:
        table.change(place, hidden=True)
    table.film(4, busy=((0.3, 0.5, 0.6, 1.0),))
    assert table.asked == {}


def test_a_tile_that_changes_colour_is_queried_and_the_record_can_be_put_right():
    """Pitfall: an impossible reading is queried, never recorded."""
    table = Tabletop([NOTE, tile(1, 1, "orange"), KEYLOCK, hide(1, 1), NOTE])
    table.flip((1, 1))
    assert len(table.moves) == 5
    assert "orange" not in table.question.text
    table.reply("Red")
    assert table.question.detail == {"at": [1, 1], "trouble": "changed", "colour": "red"}
    table.act({"action": "recolour", "at": [1, 1], "colour": "red"})
    assert table.moves == [NOTE, tile(1, 1), KEYLOCK, hide(1, 1), NOTE, tile(1, 1)]


def test_a_fifth_of_a_colour_is_queried():
    reds = [tile(*spot) for spot in SPOTS if TILES[spot] == "red"]
    table = Tabletop([KEY, *reds[:3], KEY, reds[3]])
    table.flip((1, 2), colour="red")
    table.reply("Red")
    assert (len(table.moves), table.question.detail["trouble"]) == (6, "fifth")
    table.reply("Orange")
    assert table.moves[-1] == tile(1, 2)


def test_a_face_up_tile_that_differs_from_the_record_is_asked_about_once():
    table = Tabletop([NOTE, tile(1, 1, "orange")])
    assert table.question.text.endswith("as orange, but it looks red.")
    table.reply("Orange")
    table.film(1)
    assert table.referee.questions == []


def test_undo_does_not_redo_the_flip():
    """Pitfall: the camera does not at once redo an undone move."""
    table = Tabletop([NOTE])
    table.flip((1, 1))
    table.undo()
    table.film(2)
    assert (table.moves, table.view["astray"]) == ([NOTE], [[1, 1]])
    table.flip((1, 1))
    table.flip((1, 1))
    assert table.moves == [NOTE, tile(1, 1)]


def test_a_pause_makes_no_move_of_what_was_turned():
    table = Tabletop([NOTE])
    table.act({"action": "pause"})
    table.flip((1, 1))
    table.act({"action": "resume"})
    table.film(1)
    assert (table.moves, table.view["astray"]) == ([NOTE], [[1, 1]])


@pytest.mark.parametrize("degrees", [0, 40, 100, 180, 250])
def test_after_a_restart_the_face_up_tiles_say_where_north_is(degrees):
    table = Tabletop([*THREE_UP, NOTE], turn=cmath.rect(1, math.radians(degrees)))
    table.film(1)
    assert (table.view["camera"], table.view["astray"], table.asked) == ("following", [], {})
    table.flip((4, 5))
    assert table.moves[-1] == tile(4, 5)


def test_an_unknown_back_is_followed_and_learnt_once():
    table = Tabletop([NOTE, tile(1, 1), KEYLOCK], sure_backs=False)
    table.flip((1, 1))
    assert (table.moves[-1], table.asked) == (hide(1, 1), {})
    assert [lesson.shows for lesson in table.referee.table.lessons] == [(BACK,)]


@pytest.mark.parametrize("bumped", [False, True])
def test_a_board_that_moves_a_step_is_followed_and_makes_no_move(bumped):
    """Pitfall: the camera is bumped."""
    table = Tabletop([*THREE_UP, NOTE])
    table.offset = PITCH
    for place in SPOTS:
        table.put(place)
    table.film(0.05, bumped=bumped)
    table.film(1)
    assert (len(table.moves), table.view["astray"]) == (5, [])
    table.flip((4, 5))
    assert table.moves[-1] == tile(4, 5)


def test_dragged_corners_say_where_north_is():
    """Pitfall: the host can drag any place, in mid-game too."""
    table = Tabletop([NOTE])
    drag(table, (1, 5), (5, 5), (5, 1), (1, 1))
    table.flip((2, 5))
    assert table.moves[-1] == tile(1, 2, TILES[2, 5])


def test_dragged_corners_find_a_board_that_is_half_unseen():
    table = Tabletop([NOTE])
    table.lose_sight()
    table.clear(*SPOTS[10:])
    assert table.view["camera"] == "searching"
    drag(table, *CORNERS)
    table.flip((2, 2))
    assert table.moves[-1] == tile(2, 2)


def test_corners_dragged_for_an_earlier_board_give_way_to_this_one():
    table = Tabletop([NOTE])
    drag(table, *CORNERS)
    table.offset = 1.2 * PITCH
    table.lay_board()
    table.flip((2, 2))
    assert table.moves[-1] == tile(2, 2)


def test_corners_dragged_onto_one_point_do_no_harm():
    table = Tabletop([NOTE])
    drag(table, *[(2, 2)] * 4)
    table.flip((2, 2))
    assert table.moves[-1]["colour"] == TILES[2, 2]


def test_only_a_tile_that_has_been_seen_can_be_recoloured():
    with pytest.raises(Illegal, match="not been face up"):
        Tabletop(THREE_UP).act({"action": "recolour", "at": [5, 5], "colour": "red"})
