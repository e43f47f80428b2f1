import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import Illegal, Malformed
from companion.games.ballads.pieces import CARDS, COLOURS, CORNERS, TEAMS, TRADES
from companion.records import replay
from tests.support.ballads import TILES, claim, hide, opening, play, random_match, spots_of, tile
from tests.support.shared import SHARED, needs_shared

LEVELS = st.sampled_from(["beginner", "expert", "extreme"])
ROYALTY, QUIETUDE = TEAMS.values()


def row(number, *colours):
    return {"move": "line", "row": number, "colours": list(colours)}


def column(number, *colours):
    return {"move": "line", "column": number, "colours": list(colours)}


@needs_shared
def test_every_example_gives_its_result():
    folder = SHARED / "rules" / "examples"
    results = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    expected = {r.pop("file"): r for r in results if r["file"].startswith("ballads")}
    assert len(expected) == 3
    assert {name: vars(replay(folder / name)) for name in expected} == expected


@pytest.mark.parametrize(
    ("players", "sides"),
    [(2, "sn"), (3, "swn"), (4, "swne"), (5, "sswne"), (6, "sswnne")],
)
def test_the_default_chips_and_sides(players, sides):
    state = opening(players)
    assert state.chips == ("purple", "yellow", "red", "green", "orange", "blue")[:players]
    assert "".join(side[0] for side in state.sides) == sides


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"chips": ["red", "red"]}, "different colour"),
        ({"chips": ["red", "orange"]}, "Quietude needs a player"),
        ({"chips": ["red"]}, "list of 2"),
        ({"chips": ["red", "pink"]}, "pink"),
        ({"sides": ["south", "up"]}, "up"),
        ({"level": "easy"}, "easy"),
    ],
)
def test_bad_options_are_refused(options, reason):
    with pytest.raises(Malformed, match=reason):
        opening(**options)


def test_at_extreme_there_are_no_teams():
    state = opening(level="extreme", chips=["red", "orange"], up=[(1, 1), (1, 3)])
    assert state.scores == (1, 0)


@pytest.mark.parametrize("card", CARDS)
def test_at_beginner_every_good_claim_wins_one_tile(card):
    state = play(opening(level="beginner"), claim(1, card), tile(2, 2))
    assert (state.reward, state.sits_out, state.dealer, state.scores) == (None, None, 2, (1, 0))


@pytest.mark.parametrize("level", ["expert", "extreme"])
@pytest.mark.parametrize(
    ("cards", "up", "move", "count"),
    [
        (["note-purple"], [], "tile", 2),
        (["note-red"], [], "tile", 1),
        (["key", *TRADES], [], "tile", 1),
        (["key"], [], "tile", 3),
        (["keylock"], [(1, 1), (1, 2), (1, 3), (1, 4)], "hide", 3),
        (["keylock"], [(1, 1), (1, 2)], "hide", 2),
        (["crystal-ball"], [], "tile", 4),
        (["crystal-ball"], [(1, 1), (2, 2)], "tile", 3),
        (["crystal-ball"], CORNERS, "tile", 1),
        (["music-sheet"], [], "tile", 1),
    ],
)
def test_the_rewards(level, cards, up, move, count):
    reward = play(opening(level=level, up=up), claim(1, *cards)).reward
    assert (reward.seat, reward.move, reward.count) == (1, move, count)


def test_a_keylock_with_nothing_to_hide_still_wins_the_round():
    state = play(opening(), claim(2, "keylock"))
    assert (state.reward, state.finished.winner, state.dealer) == (None, 2, 2)


@pytest.mark.parametrize(
    ("seat", "away", "across"),
    [(1, "column", "row"), (2, "row", "column"), (3, "column", "row"), (4, "row", "column")],
)
def test_arrows_run_as_the_player_sees_them(seat, away, across):
    assert play(opening(4), claim(seat, "arrows-up-down")).reward.axis == away
    assert play(opening(4), claim(seat, "arrows-left-right")).reward.axis == across


def test_a_line_turns_every_tile_over_and_skips_the_centre():
    state = opening(up=[(1, 3), (4, 3)])
    state = play(state, claim(1, "arrows-up-down"), column(3, "orange", "green"))
    assert state.face_up == {(2, 3): "orange", (5, 3): "green"}


def test_a_music_sheet_sits_out_until_a_plain_claim_ends_the_pass_round():
    state = play(opening(3), claim(2, "music-sheet"), tile(1, 1))
    assert (state.sits_out, state.dealer) == (2, 1)
    assert play(state, claim(1, "key", "key", "keylock")).sits_out == 2
    for card in ("key", "music-sheet", "keylock"):
        after = play(state, claim(3, card), tile(1, 2))
        assert (after.reward, after.sits_out, after.dealer) == (None, None, 2)


def test_a_false_claim_wins_nothing_and_is_a_mistake_of_the_round():
    state = play(opening(), claim(2, "key", "key", "trade-left"))
    assert (state.reward, state.finished, state.dealer) == (None, None, 1)
    finished = play(state, claim(1, "note-red")).finished
    assert (finished.why, finished.mistakes) == ("Ann showed three red notes.", (2,))


KEY, KEYLOCK, ARROWS = claim(1, "key"), claim(1, "keylock"), claim(1, "arrows-left-right")
FOUR_RED = [KEY, *(tile(2, n, "red") for n in (1, 2, 3))]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ([KEY, claim(2, "key")], "Ann must first turn 3 tiles face up"),
        ([claim(1, "music-sheet"), tile(2, 2), claim(1, "key", "key", "keylock")], "sits out"),
        ([tile(2, 2)], "No reward is owed"),
        ([hide(1, 1)], "No reward is owed"),
        ([row(1, "orange", "yellow", "green", "blue")], "No reward is owed"),
        ([KEY, hide(1, 1)], "must turn 3 tiles face up"),
        ([KEYLOCK, tile(2, 2)], "must turn 1 tile face down"),
        ([ARROWS, tile(2, 2)], "must turn one line"),
        ([KEY, tile(1, 1)], "already face up"),
        ([KEYLOCK, hide(2, 2)], "already face down"),
        ([claim(1, "crystal-ball"), tile(2, 2)], "corners"),
        ([ARROWS, column(1, "red", "red", "blue", "blue")], "a row, not a column"),
        ([ARROWS, row(1, "red")], "4 face-down tiles"),
        ([KEYLOCK, hide(1, 1), KEY, tile(1, 1, "blue")], "keeps its colour"),
        ([KEYLOCK, hide(1, 1), ARROWS, row(1, *COLOURS[1:])], "keeps its colour"),
        ([*FOUR_RED, KEY, tile(4, 4, "red")], "fifth"),
        ([KEYLOCK, hide(1, 1), *FOUR_RED, KEY, tile(4, 4, "red")], "fifth"),
        ([ARROWS, row(3, "red", "red", "red", "red")], "fifth"),
        ([{"move": "end"}, KEY], "over"),
    ],
)
def test_illegal_moves_are_refused_without_naming_a_colour(moves, reason):
    state = play(opening(up=[(1, 1)]), *moves[:-1])
    with pytest.raises(Illegal, match=reason) as refusal:
        state.apply(moves[-1])
    assert not set(COLOURS) & set(str(refusal.value).strip(".").split())


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (claim(3, "key"), "seat"),
        (claim(1, "key", "key"), "list of 3"),
        (claim(1, "joker"), "joker"),
        (tile(3, 3, "red"), "centre"),
        (tile(0, 1, "red"), "row"),
        (tile(1, 6, "red"), "column"),
        (tile(1, 1, "pink"), "pink"),
        ({"move": "hide"}, '"at" is missing'),
        ({"move": "line", "colours": []}, "either"),
        ({**row(1), "column": 1}, "either"),
        (row(6), "row"),
    ],
)
def test_malformed_moves_are_refused(move, reason):
    with pytest.raises(Malformed, match=reason):
        opening().apply(move)


def test_a_team_wins_in_the_middle_of_a_rivals_reward():
    last, *rest = spots_of(*QUIETUDE)
    state = play(opening(4, up=rest), KEY, tile(*last))
    assert (state.winners, state.scores, state.reward) == ((2, 4), (0, 12, 0, 12), None)


@pytest.mark.parametrize(("mover", "winners"), [(1, (1,)), (2, (2,)), (3, (1, 2))])
def test_the_mover_wins_a_tie_alone_and_others_share_it(mover, winners):
    up = [spot for spot in spots_of("red", "orange") if spot.row != 1]
    state = opening(3, "extreme", up, chips=["red", "orange", "blue"], sides=["south"] * 3)
    assert play(state, claim(mover, "arrows-left-right"), row(1, *COLOURS[:5])).winners == winners


def test_at_bedtime_the_leading_team_wins():
    assert play(opening(3, up=[(1, 1)]), KEY, {"move": "end"}).winners == (1, 3)


@given(st.integers(0, 10**6), st.integers(2, 6), LEVELS)
def test_whole_games_keep_the_tiles_straight(seed, players, level):
    match = random_match(Random(seed), players, level)
    needed = 4 if level == "extreme" else 12
    for state in match.states:
        assert state.face_up.items() <= state.known.items() <= TILES.items()
        assert state.over == (max(state.scores) == needed)
        assert all(state.scores[seat - 1] == needed for seat in state.winners)
        assert not state.reward or 1 <= state.reward.count <= len(state.allowed(state.reward))
    deals = Counter(match.states[played.end].sits_out is None for played in match.rounds)
    assert match.state.dealer == deals[True] % players + 1


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 7) | st.sampled_from([*CARDS, *COLOURS, ""]),
    lambda inner: st.lists(inner, max_size=5),
    max_leaves=6,
)
FIELDS = st.sampled_from(["seat", "cards", "at", "colour", "colours", "row", "column"])


@given(
    st.integers(0, 60),
    st.sampled_from(["claim", "tile", "hide", "line"]),
    st.dictionaries(FIELDS, JUNK),
)
def test_any_move_is_played_or_refused_and_changes_nothing_in_place(length, name, fields):
    state = random_match(Random(length), 3, "expert", length).state
    before = repr(state)
    try:
        state.apply({"move": name, **fields})
    except (Illegal, Malformed) as refusal:
        assert "\n" not in str(refusal)
    assert repr(state) == before
