"""What the camera tests share."""

import time

import numpy as np

RED, GREEN, BLUE = (0, 0, 255), (0, 255, 0), (255, 0, 0)
PATIENCE = 30


def plain(colour, size=(128, 72)):
    return np.full((size[1], size[0], 3), colour, np.uint8)


def is_plain(picture, colour, within=12):
    return np.abs(picture.astype(int) - colour).max() <= within


def eventually(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def frame_showing(feed, colour):
    def showing():
        frame = feed.newest(0.1)
        return frame if frame and is_plain(frame.picture, colour) else None

    return eventually(showing)


def fault_of(feed, words=""):
    """The status line of a fault that holds these words, once there is one."""
    return eventually(lambda: (s := feed.status) and not s.ok and words in s.detail and s.detail)
