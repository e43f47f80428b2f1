"""Cards that lie a finger's width apart are outlined apart, for teaching too."""

from itertools import islice

import cv2
import numpy as np
import pytest

from companion.testing.film import frames
from tests.support.shared import SHARED, needs_shared
from vision.finding import Finder, Outline
from vision.finding.edges import snapped
from vision.finding.lengths import made_whole
from vision.finding.overlaps import shared


def test_a_side_that_was_put_on_the_next_cards_edge_comes_back():
    picture = np.full((220, 240, 3), (20, 20, 120), np.uint8)
    picture[50:170, 40:110] = picture[50:170, 121:191] = 210
    start = np.float32([(40, 50), (121, 50), (121, 170), (40, 170)])
    corners, _ = snapped(cv2.blur(picture, (3, 3)), start)
    assert corners[:, 0] == pytest.approx([40, 110, 110, 40], abs=2)


@pytest.mark.parametrize(("between", "cards"), [((20, 20, 120), 3), ((20, 20, 20), 2)])
def test_two_halves_are_joined_across_a_printed_bar_but_not_across_the_table(between, cards):
    def box(left, top, right, bottom):
        return Outline(np.float32([(left, top), (right, top), (right, bottom), (left, bottom)]))

    picture = np.full((300, 400, 3), (20, 20, 120), np.uint8)
    picture[70:220, 60:160] = picture[70:220, 240:340] = 210
    picture[140:150, 60:160] = between
    found = [box(60, 70, 160, 140), box(60, 150, 160, 220), box(240, 70, 340, 220)]
    whole = [box(60, 70, 160, 220)]
    mended = made_whole(picture, found, 100, lambda part, _: whole * (part in found[:2]))
    assert len(mended) == cards


@needs_shared
@pytest.mark.parametrize(("squash", "far"), [(0.6, 0.7), (0.6, 0.9), (0.7, 0.8), (0.7, 0.9)])
def test_two_real_cards_far_from_a_leaning_camera_are_not_joined(far, squash):
    (frame,) = islice(frames(SHARED / "film" / "sueca.mp4"), 176, 177)
    height, width = frame.shape[:2]
    inset, low = width * (1 - far) / 2, round(squash * height)
    seen = np.float32([(width, low), (0, low), (inset, 0), (width - inset, 0)])
    warp = cv2.getPerspectiveTransform(Outline.of_picture(frame).corners, seen)
    picture = cv2.warpPerspective(frame, warp, (width, low), borderValue=(10, 10, 150))
    outlines = Finder().find(picture).outlines
    for card in Finder().find(frame).outlines:
        true = Outline(cv2.perspectiveTransform(card.corners[None], warp)[0])
        assert max(shared(one, true) / max(one.area, true.area) for one in outlines) > 0.85
