"""The Pi's debounce. The firmware's is held to the same cases in tests/firmware."""

from hypothesis import given
from hypothesis import strategies as st

from companion.devices.buttons.contact import DEBOUNCE, LONG_PRESS, Contact
from tests.support.switches import CHATTERS, bouncing, hammering


def contact(down=False):
    return Contact(down, 0.0, DEBOUNCE, LONG_PRESS)


def presses(switch, edges):
    return [at for down, at in edges if switch.edge(down, at)]


def test_a_short_slap_counts_and_so_does_the_next():
    """Pitfall: a press shorter than the debounce time swallows the next."""
    edges = [(True, 1.0), (False, 1.005), (True, 1.030), (False, 1.035)]
    assert presses(contact(), edges) == [1.0, 1.030]


@given(st.lists(st.floats(0.005, 3), min_size=1, max_size=8), st.integers(0, 4))
def test_each_bouncing_press_counts_once_at_its_first_edge(lengths, bounces):
    starts = [4.0 * n for n in range(len(lengths))]
    pairs = zip(starts, lengths, strict=True)
    edges = [edge for at, length in pairs for edge in bouncing(at, length, bounces)]
    assert presses(contact(), edges) == starts


def test_a_child_hammering_is_not_chatter():
    switch = contact()
    assert len(presses(switch, hammering(150))) == 150
    assert switch.fault(10.0) is None


@given(st.sampled_from(CHATTERS))
def test_chatter_is_set_aside_and_taken_back(edges):
    switch = contact()
    assert all(at < 1.5 for at in presses(switch, edges))
    assert switch.fault(4.0) == "chatter"
    assert switch.fault(7.0) is None
    assert presses(switch, bouncing(7.0, 0.1)) == [7.0]


def test_a_long_press_is_told_once_and_a_short_one_never():
    switch = contact()
    presses(switch, [*bouncing(1.0, 0.2), (True, 5.0)])
    assert [switch.became_long(now) for now in (6.4, 6.5, 6.6)] == [False, True, False]
    presses(switch, [(False, 7.0), *bouncing(8.0, 0.2)])
    assert not switch.became_long(10.0)


def test_a_button_down_from_the_start_is_stuck_and_confirms_nothing():
    switch = contact(down=True)
    assert (switch.became_long(5), switch.fault(5), switch.fault(10)) == (False, None, "stuck")
    assert presses(switch, [(False, 11.0), (True, 11.001), (False, 11.002), (True, 12.0)]) == [12.0]
    assert switch.fault(12.0) is None
