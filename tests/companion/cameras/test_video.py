import time
from contextlib import closing
from threading import Event

import cv2
import pytest

from companion.devices.cameras.source import Mode
from companion.devices.cameras.video import Video
from tests.support.cameras import BLUE, RED, fault_of, frame_showing, plain


def write_video(path, codec, fps, colours):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), fps, (128, 72))
    for colour in colours:
        writer.write(plain(colour))
    writer.release()


@pytest.mark.parametrize(("name", "codec"), [("a game.avi", "MJPG"), ("12:30 é.mp4", "mp4v")])
def test_a_video_plays_at_its_own_rate_and_holds_its_last_frame(tmp_path, open_feed, name, codec):
    """Pitfall: a camera library's channel names are back to front."""
    write_video(tmp_path / name, codec, 10, [BLUE] * 4 + [RED])
    opened = time.monotonic()
    feed = open_feed(tmp_path / name)
    frames = [frame_showing(feed, RED) for _ in range(4)]
    assert frames[0].at >= opened + 0.399
    assert frames[0].at < frames[-1].at
    assert feed.status.ok


def test_a_video_waits_on_its_first_frame_until_it_is_watched(tmp_path):
    write_video(tmp_path / "game.avi", "MJPG", 100, [BLUE, RED])
    video = Video(tmp_path / "game.avi", Mode(fps=100))
    with closing(video.shots(Event(), Event())) as shots:
        first, *later = (next(shots).picture for _ in range(4))
        assert all((picture == first).all() for picture in later)
        video.watched.set()
        assert (next(shots).picture != first).any()


def test_a_missing_or_damaged_video_is_explained_and_then_picked_up(tmp_path, open_feed):
    path = tmp_path / "game.avi"
    feed = open_feed(path)
    fault_of(feed, "no camera or video file")
    path.write_text("words")
    fault_of(feed, "no video that can be played")
    write_video(tmp_path / "new.avi", "MJPG", 20, [RED])
    (tmp_path / "new.avi").replace(path)
    assert frame_showing(feed, RED)
