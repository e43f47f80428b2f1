"""One frame in which something has changed, and the questions that are asked of it."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from vision.card import Picture
from vision.finding import Finder
from vision.tracking.background import Background
from vision.tracking.cells import SPECK, Mask, count, parts, spread
from vision.tracking.patches import Place
from vision.tracking.tracks import Sighting, Track

REPEATING = 0.2
"""Seconds for which a slow camera may show one frame."""
MOMENT = 0.3
"""Seconds. Something that stays still for less may only have paused."""
PATIENCE = 1.0
"""Seconds to wait for a better view of a card before deciding without one."""
LONGEST_REACH = 8.0
"""Seconds that a hand may carry a card, or lie unseen on one."""


@dataclass(eq=False)
class Frame:
    at: float
    picture: Picture
    background: Background
    finder: Finder
    sudden: bool = False
    """The table changed from one frame to the next, with no movement seen."""
    dealt: bool = False
    """In that one frame a card came from somewhere, which may be the top of a pile."""
    arrivals: list[Sighting] = field(default_factory=list)
    """The cards that lie still where none like them did."""
    _places: dict[Sighting, Place] = field(default_factory=dict)

    @cached_property
    def hands(self) -> Mask:
        """Where the finder sees hands, arms and sleeves. Most frames never need to ask."""
        return self._hands_in(self.picture, self.background.now)

    @cached_property
    def former_hands(self) -> Mask:
        """The same in the remembered table."""
        return self._hands_in(self.background.picture, self.background.small)

    def _hands_in(self, picture: Picture, small: Picture) -> Mask:
        chances = cv2.resize(self.finder.hands(picture), small.shape[1::-1])
        hands, edges = np.asarray(chances > 0.5), spread(small) > self.background.least_change
        # A stretch of plain table in dim light can pass for a sleeve, but it has no edge.
        for part in parts(hands):
            if count(part & edges) < SPECK:
                hands &= ~part
        return hands

    def place(self, track: Track) -> Place:
        if track.seen not in self._places:
            before, noise = self.background.picture, self.background.least_change
            self._places[track.seen] = Place(
                track.outline, before, self.picture, track.beneath, noise
            )
        return self._places[track.seen]

    def came_to_rest(self, cells: Mask, but: float = 0) -> float:
        """All `but` a share of them."""
        times = self.background.moved_at[cells]
        if spared := int(but * len(times)):
            times = np.partition(times, -spared)[:-spared]
        return float(times.max(initial=-np.inf))

    def still_for(self, cells: Mask, but: float = 0) -> float:
        return self.at - self.came_to_rest(cells, but)
