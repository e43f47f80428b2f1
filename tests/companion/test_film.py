"""The frames that are kept for a frozen picture."""

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from companion.demo import DrawnTable, playing_cards
from companion.engine.film import UNPACKED, Film
from companion.engine.packed_picture import Packed
from vision.scene import Scene


def test_older_frames_are_packed_and_still_show_the_cards():
    table, film = DrawnTable(size=(640, 360)), Film()
    table.put(playing_cards.face("7h", 120), (0.5, 0.5), 0.2)
    picture = table.frame()
    for number in range(40):
        film.keep(Scene(number / 20, picture=picture.copy()), delay=0)
    film.hold([1.0])
    frames = film.look_at(1.0).frames
    assert len(frames) > UNPACKED
    assert all(isinstance(frame.kept, Packed) for frame in frames)
    assert all(cv2.PSNR(frame.picture, picture) > 33 for frame in frames)


@given(st.integers(1, 40), st.integers(1, 40), st.tuples(*[st.integers(0, 255)] * 3))
def test_a_packed_picture_keeps_its_size_and_colour(height, width, colour):
    picture = np.full((height, width, 3), colour, np.uint8)
    assert cv2.norm(Packed.of(picture).unpacked(), picture, cv2.NORM_INF) <= 3


def test_a_finer_camera_takes_no_more_memory():
    packed = [
        Packed.of(np.zeros((height, height * 16 // 9, 3), np.uint8)) for height in (720, 2160)
    ]
    assert [one.unpacked().shape for one in packed] == [(540, 960, 3)] * 2
    assert all(one.shade.nbytes + one.colour.nbytes < 700_000 for one in packed)
