"""What real switches do, as `(down, seconds)` edges."""

from itertools import accumulate
from random import Random


def bouncing(at, length, bounces=3):
    """One press, which bounces for up to 4 ms at each end."""
    rattle = range(2 * bounces + 1)
    closing = [(n % 2 == 0, at + n * 0.0005) for n in rattle]
    return closing + [(n % 2 == 1, at + length + n * 0.0005) for n in rattle]


def hammering(count):
    """Fifteen presses a second, about the most that a hand can make."""
    return [edge for n in range(count) for edge in bouncing(n / 15, 0.03)]


def _chatter(gaps):
    times = [at for at in accumulate(gaps) if at < 4.0]
    return [(n % 2 == 0, at) for n, at in enumerate(times[: len(times) // 2 * 2])]


_rng = Random(2)
CHATTERS = [
    _chatter([0.02] * 200),
    _chatter([0.01] * 400),
    _chatter([0.002] * 2000),
    _chatter(_rng.expovariate(150) for _ in range(800)),
]
"""Four seconds each of a rattle, mains hum, a buzz and a loose wire."""
