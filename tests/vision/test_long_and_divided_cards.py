"""Cards whose print has a line across it that passes for their end."""

from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.demo import Conditions, DrawnTable
from companion.demo.brush import WHITE, Brush
from companion.testing.designs import BLACK, OBLONG_MM, Design, numbered_pictures
from companion.testing.shots import taught_from
from companion.testing.symbol_scenes import laid_out
from vision import Deck
from vision.deck import Example
from vision.finding import Outline
from vision.finding.lengths import longer_starts, made_whole
from vision.finding.outline import clockwise
from vision.symbols import SymbolReader

LABELS = tuple("123456")
PICTURES = numbered_pictures(12)


def landscape(label, _):
    """A clear sky over a busy town, with no border."""
    sky = Brush(OBLONG_MM, 150, (110 + 10 * int(label), 160, 225)).picture()
    horizon = 60 + 8 * int(label)
    town = PICTURES.draw(label, Random())[30:-30, 20:-20] // 3 * 2
    sky[horizon:] = cv2.resize(town, (150, len(sky) - horizon))
    return sky


def trump(label, _):
    """Two scenes back to back, each under its number, on a tarot's long card."""
    brush = Brush((60, 56), 150, WHITE)
    for x in (-17, 17):
        brush.text((x, -17), label, 17, BLACK)
    halves = [brush.picture(), brush.picture()]
    for half, scene in zip(halves, (label, str(int(label) + 6)), strict=True):
        half[52:-1, 5:-5] = cv2.resize(PICTURES.draw(scene, Random())[30:-30, 20:-20], (140, 87))
        cv2.rectangle(half, (5, 5), (144, 139), BLACK)
    return np.vstack([halves[0], halves[1][::-1, ::-1]])


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("draw", [landscape, trump])
def test_they_are_taught_whole(draw, seed):
    deck = taught_from([laid_out(Design(LABELS, draw), LABELS, Conditions("pale wood"), seed)])
    shapes = [np.divide(*example.picture.shape[:2]) for example in deck.examples]
    assert shapes == pytest.approx([np.divide(*draw("1", None).shape[:2])] * 6, rel=0.1)


@pytest.mark.parametrize("draw", [landscape, trump])
def test_each_is_read_whole_as_it_is_laid_alone(draw):
    reader = SymbolReader(Deck("face", tuple(Example((one,), draw(one, None)) for one in LABELS)))
    reader.finder.card_width = 80
    for number, label in enumerate(LABELS * 2):
        table = DrawnTable(Conditions("pale wood", warmth=0.4), number, (400, 300))
        table.put(draw(label, None), (0.5, 0.5), 0.2, 31 * number)
        cards = reader.find(table.frame(), (0, 0, 1, 1))
        assert [(card.shows, card.sure) for card in cards] == [((label,), True)]


def box(left, top, right, bottom):
    return Outline(Outline.of_box(right - left, bottom - top).corners + np.float32([left, top]))


@given(st.floats(0, 360), st.floats(0.4, 0.85), st.sampled_from([0, 0.5, 1]))
def test_one_start_lies_on_the_whole_card_whichever_end_was_missed(degrees, kept, share_before):
    top = round(180 * (1 - kept) * share_before)
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    whole, part = (
        Outline(clockwise(cv2.transform(one.corners[None], turn)[0]))
        for one in (box(0, 0, 100, 180), box(0, top, 100, top + round(180 * kept)))
    )
    assert any(
        np.linalg.norm(start.corners[:, None] - whole.corners, axis=2).min(axis=0).max() < 2
        for start in longer_starts(part, 100, [1.8])
    )


def test_tiles_that_could_all_run_on_along_a_cloth_do_not_vouch_for_each_other():
    longer = {UPPER: [WHOLE], SQUARE: [LONG]}
    mended = made_whole(painted(WHOLE, LONG), [*longer], 100, lambda part, _: longer.get(part, []))
    assert mended == [UPPER, SQUARE]


def test_a_lone_card_does_not_grow_along_the_checks_of_a_cloth():
    rows, columns = (np.mgrid[:400, :600] + 50) // 100 % 2
    picture = np.repeat(60 + 60 * (rows + columns)[..., None], 3, axis=2).astype(np.uint8)
    picture[50:150, 50:150] = WHITE
    assert made_whole(picture, [UPPER], 100, lambda part, _: [WHOLE] * (part is UPPER)) == [UPPER]


def painted(*outlines):
    picture = np.full((400, 600, 3), (50, 90, 30), np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(picture, outline.corners.astype(np.int32), WHITE)
    return picture


WHOLE, UPPER, LOWER = box(50, 50, 150, 250), box(50, 50, 150, 150), box(50, 150, 150, 250)
LONG, SQUARE = box(300, 50, 400, 250), box(300, 50, 400, 150)
NEXT = box(50, 252, 150, 390)
TILES = [box(450, 50, 550, 150), box(450, 200, 550, 300)]


@pytest.mark.parametrize(
    ("there", "found", "grows"),
    [
        pytest.param([WHOLE], [UPPER], True, id="a lone card"),
        pytest.param([WHOLE, LONG], [UPPER, LOWER, LONG], True, id="halves beside a whole card"),
        pytest.param([WHOLE], [UPPER, LOWER], False, id="two tiles that touch"),
        pytest.param([WHOLE, LONG, *TILES], [UPPER, LOWER, LONG, *TILES], False, id="and a phone"),
        pytest.param([WHOLE, SQUARE], [UPPER, SQUARE], False, id="as large as the others"),
        pytest.param([UPPER], [UPPER], False, id="bare table beyond it"),
        pytest.param([WHOLE, NEXT], [UPPER, NEXT], False, id="up to the next card"),
    ],
)
def test_an_outline_grows_only_where_the_picture_bears_it_out(there, found, grows):
    mended = made_whole(painted(*there), found, 100, lambda part, _: [WHOLE] * (part is UPPER))
    assert set(mended) == set(there if grows else found)
