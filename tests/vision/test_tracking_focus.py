"""The tracker while the lens hunts for its focus."""

import numpy as np
import pytest

from companion.demo import Conditions, gestures
from companion.games.rookie import art
from companion.testing.disturbances import blurred
from tests.support.watched import Watched
from vision.tracking.background import Background
from vision.tracking.focus import is_out_of_focus


class Unfocused(Watched):
    blur = 0.0

    def see(self, picture, at):
        return super().see(blurred(picture, self.blur), at)


def two_piles(surface):
    watched = Unfocused("rookie", Conditions(surface, noise=2, warmth=0.6))
    watched.table.put(art.face(("red",), 160), (0.3, 0.5), 0.09)
    watched.table.put(art.back(160), (0.6, 0.5), 0.09)
    watched.settle(3)
    assert len(watched.ids) == 2
    return watched


@pytest.mark.parametrize("surface", ["felt", "pale wood", "checked"])
def test_no_card_is_read_while_the_lens_hunts_and_none_is_new_afterwards(surface):
    watched = two_piles(surface)
    before = [(one.id, one.card.shows) for one in watched.scene.cards]
    watched.blur = 1 / 200
    during = watched.settle(10)
    watched.blur = 0
    after = watched.settle(3)
    assert all(one.hidden for scene in during for one in scene.cards)
    for scene in during + after:
        assert [(one.id, one.card.shows) for one in scene.cards] == before
    assert watched.scene.still
    assert not any(one.hidden for one in watched.scene.cards)


def test_a_card_that_is_laid_meanwhile_is_read_once_the_picture_is_sharp():
    watched = two_piles("felt")
    old, watched.blur = watched.ids, 1 / 200
    watched.do(gestures.lay, art.face(("blue",), 160), (0.8, 0.5), 0.09)
    watched.blur = 0
    watched.settle(3)
    assert watched.ids_ever == old | {watched.top.id}
    assert (watched.top.card.shows, watched.top.card.sure) == (("blue",), True)


def test_a_lens_that_stays_out_of_focus_does_not_blind_the_table_for_good():
    watched = two_piles("felt")
    watched.blur = 1 / 300
    watched.settle(30)
    watched.do(gestures.lay, art.face(("blue",), 160), (0.8, 0.5), 0.09)
    assert (watched.top.card.shows, watched.top.hidden) == (("blue",), False)


@pytest.mark.parametrize("seed", range(3))
def test_faint_specks_that_leave_a_bare_table_are_no_blur(seed):
    bare = np.full((90, 160, 3), 100, np.uint8)
    specked, random = bare.copy(), np.random.default_rng(seed)
    specked[5::10, 5::10] = random.choice([85, 115], (9, 16, 1))
    specked, bare = (one.repeat(8, axis=0).repeat(8, axis=1) for one in (specked, bare))
    background = Background(specked, 0)
    background.take(bare)
    assert not is_out_of_focus(background)
