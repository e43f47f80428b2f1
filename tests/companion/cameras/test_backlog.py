from itertools import pairwise
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from companion.devices.cameras.backlog import LONGEST_WAIT, STEP, Backlog

FPS = 20


def read(costs, fps=FPS):
    """Each frame's stamp and the newest one's, for a reader that takes so many frames over each."""
    backlog, seen, frames = Backlog(), [], 0
    for cost in (1, *costs):
        for _ in range(cost):
            frames += 1
            backlog.add(SimpleNamespace(at=frames / fps))
        if frame := backlog.oldest():
            seen.append((frame.at, frames / fps))
    return seen


@given(st.lists(st.integers(1, 3)))
def test_a_reader_that_nearly_keeps_up_is_given_only_the_newest(costs):
    assert all(at == newest for at, newest in read(costs))


@given(st.integers(4, 28))
def test_one_slow_frame_leaves_no_gap_and_the_reader_catches_up(cost):
    seen = read([cost, *[1] * 20])
    assert max(later - at for (at, _), (later, _) in pairwise(seen)) < STEP
    assert seen[-1][0] == seen[-1][1]


@given(st.lists(st.integers(0, 60)), st.sampled_from([2, 5, 20, 30, 60]))
def test_frames_come_in_order_and_never_too_late(costs, fps):
    seen = read(costs, fps)
    assert all(at < later for (at, _), (later, _) in pairwise(seen))
    assert all(newest - at <= LONGEST_WAIT for at, newest in seen)


def test_nothing_old_is_kept_for_a_reader_that_has_gone_away():
    backlog = Backlog()
    backlog.add(SimpleNamespace(at=0.0))
    backlog.oldest()
    for frame in range(1, 100):
        backlog.add(SimpleNamespace(at=frame / FPS))
        assert len(backlog) <= 11
    assert (len(backlog), backlog.oldest().at) == (1, 99 / FPS)


def test_the_newest_can_be_had_at_once():
    backlog = Backlog()
    for frame in range(20):
        backlog.add(SimpleNamespace(at=frame / FPS))
        if not frame:
            backlog.oldest()
    assert len(backlog) > 1
    assert (backlog.newest().at, backlog.oldest()) == (19 / FPS, None)
