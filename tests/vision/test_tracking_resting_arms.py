"""Players leave their arms on the table, and play goes on round them."""

import pytest

from companion.demo import Conditions, Hand, gestures
from companion.games.rookie import art as rookie
from companion.games.rubiks_battle import art
from tests.support.watched import Watched

GRIDS = [art.face(pattern, 160) for pattern in art.PATTERNS[:2]]
DOTS = [rookie.face((label,), 160) for label in ("red", "blue")]
MIDDLE, WIDTH = (0.5, 0.5), 0.14


def with_an_arm(tip, deck="rookie"):
    watched = Watched(deck, rate=5)
    watched.settle()
    watched.table.hands.append(hand := Hand(tip, 90))
    assert not any(scene.still for scene in watched.settle(10))
    watched.settle(8)
    return watched, hand


def test_the_table_is_still_while_an_arm_only_fidgets():
    watched, hand = with_an_arm((0.3, 0.5))
    for step in (0.01, -0.01, 0.005):
        hand.tip = 0.3 + step, 0.5 - step
        assert all(scene.still and scene.is_busy_at((0.2, 0.5)) for scene in watched.settle(3))
    hand.tip = 0.45, 0.5
    assert not watched.settle(1)[0].still


def test_an_arm_that_rested_for_long_leaves_no_trace():
    watched, _ = with_an_arm((0.3, 0.5))
    assert watched.settle(60)[-1].is_busy_at((0.2, 0.5))
    watched.table.hands.clear()
    assert not watched.settle()[-1].busy


@pytest.mark.parametrize(("deck", "faces"), [("rookie", DOTS), ("rubiks-battle", GRIDS)])
def test_a_pile_that_is_swept_from_beside_a_resting_hand_is_gone(deck, faces):
    watched, _ = with_an_arm((0.425, 0.5), deck)
    for face in faces:
        watched.do(gestures.lay, face, MIDDLE, WIDTH, side=270)
    old = watched.ids_ever
    assert len(old) == 2
    watched.do(gestures.sweep, list(watched.table.pieces), side=270)
    assert not watched.scene.cards
    watched.do(gestures.lay, faces[-1], MIDDLE, WIDTH, side=270)
    assert watched.top.id not in old


def test_a_card_that_is_slid_under_a_resting_finger_waits_for_it():
    watched, _ = with_an_arm((0.47, 0.5), "rubiks-battle")
    watched.do(gestures.lay, GRIDS[0], MIDDLE, WIDTH, side=270)
    watched.settle(10)
    assert not watched.ids_ever
    watched.table.hands.clear()
    watched.settle(3)
    assert watched.top.card.sure


@pytest.mark.parametrize("surface", ["checked", "patterned"])
def test_an_arm_in_the_first_frame_leaves_no_ghost(surface):
    watched = Watched(conditions=Conditions(surface))
    piece = watched.table.put(GRIDS[0], MIDDLE, WIDTH)
    watched.table.hands.append(Hand((0.47, 0.5), 90))
    watched.settle()
    watched.table.hands.clear()
    watched.settle(5)
    assert watched.scene.still
    assert watched.at(piece).card.sure and not watched.at(piece).hidden


def test_a_card_that_is_held_still_for_long_is_not_yet_laid():
    watched = Watched("rookie", rate=5)
    watched.settle()
    watched.table.put(DOTS[0], MIDDLE, WIDTH)
    watched.table.hands.append(Hand((0.5, 0.42), 90))
    assert any(scene.cards for scene in watched.settle(25))
    assert not watched.ids_ever


def test_an_arms_ghost_goes_in_a_stream_that_never_stops_flickering_somewhere():
    class Flickering(Watched):
        def see(self, picture, at):
            picture[176:184, 160:168] = 255 * (len(self.scenes) % 2)
            return super().see(picture, at)

    watched = Flickering(conditions=Conditions("checked"))
    watched.table.hands.append(Hand((0.47, 0.5), 90))
    watched.settle()
    watched.table.hands.clear()
    watched.settle(5)
    assert all(right - left < 0.05 for left, _, right, _ in watched.scene.busy)
