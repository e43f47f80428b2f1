"""Sorting what has changed on the table into arms, and things that lie there."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2

from vision.finding.sizes import guessed_width
from vision.tracking.cells import SPECK, Mask, count, parts, reaches_edge, spread, widened
from vision.tracking.frame import LONGEST_REACH, MOMENT, Frame

IDLE = 2.5
"""Seconds in one place, after which an arm is only lying on the table."""
LONGEST_REST = 60.0
"""Seconds. No arm keeps quite still for longer, so it must be a coat."""
LEAST_OF_A_CARD = 0.25
"""The area that a pale card changes on a pale table, in squares of its width."""
ASTIR = 0.01
"""Of a change that lies still. In a real stream, a few cells of any large area flicker."""
FIDGET = 4
"""Cells by which an idle arm and its shadow may shift."""


@dataclass(frozen=True, eq=False)
class Blob:
    """A connected area that differs from the table at rest."""

    cells: Mask
    still_for: float
    intrudes: bool
    """Something other than a card has come there."""
    is_arm: bool
    idle: bool
    """It has been there for some seconds, as an arm that a player rests on the table has."""


def blobs(now: Frame, objects: Mask, cards: Mask, hidden: Mask) -> list[Blob]:
    """An arm is what the finder says is one, or has just reached in from the picture's edge."""
    found, background = [], now.background
    # Where something has gone, or a shadow has, there are no new edges.
    edges = cv2.subtract(spread(background.now), spread(background.small)) > background.least_change
    for cells, idle in _groups(objects, background.covered_at <= now.at - IDLE, cards):
        joined = widened(cells, 1)
        still_for = now.still_for(joined, ASTIR)
        outside, over_a_card = cells & ~cards, bool((cells & hidden).any())
        intrudes = count(outside) >= SPECK and count(outside & edges) > SPECK / 2
        intrudes = intrudes and not (still_for and _is_a_ghost(now, outside))
        # If the finder missed a hand on a card, that card would be lost and then laid again.
        reaching = reaches_edge(joined) and still_for < (LONGEST_REACH if over_a_card else MOMENT)
        resting = still_for > 0 and (over_a_card or still_for < LONGEST_REST)
        is_arm = intrudes and (reaching or (resting and count(outside & now.hands) >= SPECK))
        found.append(Blob(cells, still_for, intrudes, is_arm, idle))
    return found


def _groups(objects: Mask, old: Mask, cards: Mask) -> Iterator[tuple[Mask, bool]]:
    """What happens beside an idle arm is no part of it."""
    old = objects & (old | (widened(old, FIDGET) & ~cards))
    for group, idle in ((old, True), (objects & ~old, False)):
        for joined in parts(widened(group, 1)) if group.any() else ():
            yield joined & group, idle


def _is_a_ghost(now: Frame, cells: Mask) -> bool:
    """An arm has left that was taken for the table, as one in the first frame is."""
    gone = count(cells & now.hands) < SPECK
    return gone and 3 * count(cells & widened(now.former_hands, 2)) > count(cells)


def may_be_a_card(now: Frame, cells: Mask) -> bool:
    """It is large enough, and its rim is new. What has gone had its rim before."""
    background, width = now.background, now.finder.card_width or guessed_width(now.picture)
    squares = count(cells) * (background.cells.pixels / width) ** 2
    if squares < LEAST_OF_A_CARD or reaches_edge(cells) or count(cells & now.hands) >= SPECK:
        return False
    rim = cells & widened(~cells, 1)
    return bool(spread(background.now)[rim].sum() > spread(background.small)[rim].sum())
