"""Finding and following the nine piles."""

import cmath
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.layout import Layout
from companion.engine.seating import point_of
from companion.games.rookie import NINE_PILES
from companion.games.rookie.cards import PILES
from companion.games.rookie.choices import turn
from tests.support.rookie import opening, pair
from tests.support.rookie_scenes import ASPECT, MIDDLE, PITCH, Tabletop, card_at, cell
from vision.card import BACK
from vision.scene import Scene, Tracked

MISS = [turn(1, "red"), turn(2, "blue")]


def find_piles(cards, holding):
    layout, piles = Layout(NINE_PILES), tuple(pile in holding for pile in PILES)
    scene = Scene(0.0, tuple(Tracked(n, card, 0.0) for n, card in enumerate(cards)))
    layout.follow(scene, replace(opening(), piles=piles), {})
    return layout.places


@given(
    st.floats(-0.6, 0.6),
    st.floats(1, 2.5),
    st.floats(-0.12, 0.12),
    st.sets(st.sampled_from(PILES), max_size=3),
    st.randoms(),
)
def test_a_turned_stretched_and_tilted_square_is_found(angle, stretch, tilt, used_up, rng):
    def spot(pile):
        at = cell(pile)
        flat = complex(at.real * stretch, at.imag) / (1 + tilt * at.imag)
        return MIDDLE + flat * PITCH * cmath.rect(1, angle)

    holding = [pile for pile in PILES if pile not in used_up]
    cards = [card_at(spot(pile)) for pile in holding]
    cards += [card_at(MIDDLE + PITCH * complex(x, 3), "red") for x in (-1, 0, 1)]
    rng.shuffle(cards)
    found = find_piles(cards, holding)
    assert all(abs(found[pile] - spot(pile)) < 0.6 * PITCH * stretch for pile in PILES)
    assert all(abs(found[pile] - spot(pile)) < 1e-6 for pile in holding)


@pytest.mark.parametrize(("count", "shows"), [(6, BACK), (9, "red")])
def test_too_few_piles_or_nine_faces_are_not_the_square(count, shows):
    cards = [card_at(MIDDLE + PITCH * cell(pile), shows) for pile in PILES[:count]]
    assert find_piles(cards, PILES) is None


@pytest.mark.parametrize("unseen", [(5,), (1, 4), (5, 9), (3, 7)])
def test_two_of_the_nine_backs_may_go_unseen(unseen):
    spots = {pile: MIDDLE + PITCH * cell(pile) for pile in PILES}
    cards = [card_at(spot) for pile, spot in spots.items() if pile not in unseen]
    assert find_piles(cards, PILES) == pytest.approx(spots)


@pytest.mark.parametrize("reading", [BACK, "green"])
def test_an_unknown_back_is_learnt(reading):
    table = Tabletop(back=(reading, False))
    table.miss()
    table.film(3)
    assert (table.moves, table.asked) == (MISS, {})
    assert [lesson.shows for lesson in table.referee.table.lessons] == [(BACK,)]


@pytest.mark.parametrize("reading", [BACK, "green"])
def test_a_doubtful_face_is_asked_about_while_the_back_is_still_unknown(reading):
    table = Tabletop(back=(reading, False))
    table.up(1, "blue")
    table.up(2, "pink", sure=False)
    table.film(30)
    assert table.moves == [turn(1, "blue")]
    assert [one.text for one in table.referee.questions] == ["Which card was turned on pile 2?"]


def test_a_game_is_picked_up_with_piles_used_up_and_a_card_face_up():
    moves = [move for kind in ("red", "blue") * 3 for move in pair(kind, 7, 8)]
    table = Tabletop(moves=[*moves, turn(1, "green", 7)], mode="kids", edition="pocket")
    table.lose_sight()
    table.up(7, "green")
    table.up(8, "pink")
    table.down(9)
    assert (table.moves[13:], table.asked) == ([turn(9, "pink", 8)], {})


def test_places_that_the_host_drags_stand_in_for_backs_that_cannot_be_seen():
    """Pitfall: automatic calibration is slightly off and cannot be changed."""
    table = Tabletop()
    table.cards.clear()
    table.lose_sight()
    table.film()
    assert table.shown()["view"]["camera"] == "searching"
    for pile in PILES:
        point = point_of(table.spot(10 - pile), ASPECT)
        table.act({"action": "place", "name": f"pile-{pile}", "point": list(point)})
    table.film()
    table.up(9, "red")
    table.up(8, "blue")
    table.clear(9, 8)
    table.up(9, "red")
    assert (table.moves, table.asked) == ([*MISS, turn(1, "red")], {})


@pytest.mark.parametrize("bumped", [True, False])
def test_the_piles_are_found_again_when_they_or_the_camera_move(bumped):
    """Pitfall: the camera is bumped."""
    table = Tabletop()
    table.offset = 0.31 + 0.1j
    for pile in PILES:
        table.put(pile, BACK)
    table.film(0.05, bumped=bumped)
    table.miss()
    assert (table.moves, table.asked) == (MISS, {})


def test_the_last_pile_is_still_known_after_the_camera_drops_out():
    table = Tabletop(mode="kids", edition="pocket")
    table.match.states[-1] = replace(table.match.state, piles=(0, 0, 2, 0, 0, 0, 0, 0, 0))
    table.clear(1, 2, 4, 5, 6, 7, 8, 9)
    table.lose_sight()
    table.film()
    table.up(5, "red")
    assert table.moves == [turn(3, "red", 5)]
