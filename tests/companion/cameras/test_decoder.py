import cv2
import numpy as np
import pytest

from companion.demo import Conditions, DrawnTable
from companion.devices.cameras.decoder import Decoder
from companion.devices.cameras.light import LightMeter
from companion.devices.cameras.shots import JpegShot, PictureShot
from companion.devices.cameras.tears import MOST_TORN
from companion.testing.mjpeg import jpeg_of
from tests.support.cameras import plain

SIZE = (320, 176)


def noisy(number, mark=None):
    picture = np.random.default_rng(number).normal(120, 5, (SIZE[1], SIZE[0], 3)).astype(np.uint8)
    if mark:
        picture[44:56, 44:56] = mark
    return JpegShot(jpeg_of(picture), SIZE, number / 20)


def fresh(decoder, shots):
    """For each shot after the first, whether it was decoded."""
    pictures = [decoder.picture_of(shot) for shot in shots]
    return [pictures[n] is not pictures[n - 1] for n in range(1, len(pictures))]


def test_a_still_table_is_decoded_about_once_a_second():
    assert sum(fresh(Decoder(), map(noisy, range(70)))[10:]) in (2, 3)


def test_a_small_change_is_decoded_at_once_and_so_are_the_frames_that_settle_it():
    shots = [noisy(n, (120, 120, 170) if n >= 15 else None) for n in range(30)]
    decoded = fresh(Decoder(), shots)
    assert not any(decoded[10:14])
    assert all(decoded[14:22])
    assert not any(decoded[25:])


def test_a_change_that_is_undone_is_not_left_showing():
    decoder = Decoder()
    for number in range(40):
        marked = 15 < number < 23
        shot = noisy(number, (0, 0, 255) if marked else (255, 0, 0) if number >= 15 else None)
        assert (decoder.picture_of(shot)[50, 50, 2] > 200) == marked


def test_a_damaged_frame_gives_nothing_and_is_not_taken_for_the_last():
    decoder = Decoder()
    decoder.picture_of(noisy(0))
    damaged = JpegShot(b"\xff\xd8\xff\xd9", SIZE, 0.05)
    assert decoder.picture_of(damaged) is None
    assert decoder.picture_of(damaged) is None


@pytest.mark.parametrize("restart_every", [0, 8, 40], ids="restart marks every {} blocks".format)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_frame_that_lost_a_packet_is_left_out(share, restart_every):
    table, decoder = DrawnTable(Conditions("pale wood", noise=3), size=(640, 360)), Decoder()
    options = [cv2.IMWRITE_JPEG_RST_INTERVAL, restart_every, cv2.IMWRITE_JPEG_QUALITY, 85]
    for number in range(6):
        jpeg, torn = cv2.imencode(".jpg", table.frame(), options)[1].tobytes(), number in (2, 3)
        cut = int(share * len(jpeg))
        shot = JpegShot(jpeg[:cut] + jpeg[cut + 1000 * torn :], table.size, number / 20)
        assert shot.decode() is not None
        assert (decoder.picture_of(shot) is None) == torn


def test_a_table_that_really_is_mid_grey_is_soon_shown_and_then_loses_no_frame():
    decoder, shown = Decoder(), []
    for number in range(12):
        picture = np.full((SIZE[1], SIZE[0], 3), 128 if number else 90, np.uint8)
        picture[:100, : 200 - 16 * number] = (90, 130, 200)  # A hand draws back.
        shown.append(decoder.picture_of(JpegShot(jpeg_of(picture), SIZE, number / 20)) is not None)
    assert shown == [True] + [False] * MOST_TORN + [True] * (11 - MOST_TORN)


def test_a_lamp_is_a_change_of_light_and_a_passing_shadow_is_not():
    def changes(levels):
        meter = LightMeter()
        shots = (PictureShot(plain(level), second) for second, level in enumerate(levels))
        return any(meter.has_changed(shot, locked=True) for shot in shots)

    assert changes([60] * 3 + [200] * 5)
    assert not changes([120, 40, 40, 120] * 5)
    assert not changes([1] * 3 + [4] * 9)
