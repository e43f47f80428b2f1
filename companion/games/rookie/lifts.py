"""Signs that a face-down pile has lost its top card, to tell where a moved card came from."""

from collections import deque
from collections.abc import Collection, Mapping

from vision.scene import Tracked

LIFTING_S = 3.0
"""The longest that a card takes from its pile to a used-up place."""
UNREADABLE_S = 0.2
"""How long a pile must show no card, with no hand over it, to have been disturbed."""
KEPT = 200


class Lifts:
    def __init__(self) -> None:
        self.backs: dict[int, int] = {}
        """The id of the back that each pile last showed."""
        self.renewed: deque[tuple[float, int]] = deque(maxlen=KEPT)
        """When a pile showed a new back, with no face between: its top card was taken."""
        self.touched: dict[int, float] = {}
        """When each pile last showed no back."""
        self._at = 0.0
        self._shown_at: dict[int, float] = {}
        self._covered_at: dict[int, float] = {}
        self._unreadable: deque[tuple[float, int]] = deque(maxlen=KEPT)
        """When a back was last seen before its pile became too untidy to read."""

    def note(self, at: float, backs: Mapping[int, Tracked], busy: Mapping[int, bool]) -> None:
        """Enter the backs that lie clear in one scene. `busy` has every place."""
        self._at = at
        for place, back in backs.items():
            if self.backs.get(place, back.id) != back.id:
                self.renewed.append((back.since, place))
            elif (entry := (self._shown_at.get(place, at), place)) in self._unreadable:
                self._unreadable.remove(entry)  # It was the same back all along.
            self.backs[place], self._shown_at[place] = back.id, at
        for place in busy:
            if place not in backs:
                self.touched[place] = at
            if place in backs or busy[place] or place not in self.backs:
                self._covered_at[place] = at
            elif at - self._covered_at[place] >= UNREADABLE_S:
                entry = self._shown_at[place], place
                if entry not in self._unreadable:
                    self._unreadable.append(entry)

    def left_untidy(self, piles: Collection[int], start: float, end: float) -> list[int]:
        """Those that became unreadable in this time, if all the rest have shown a back since."""
        untidy = {pile for at, pile in self._unreadable if start <= at < end}
        others_seen = all(self._shown_at.get(p, start) >= end for p in piles if p not in untidy)
        return [pile for pile in piles if pile in untidy and others_seen]

    def explain(self, pile: int, at: float) -> None:
        """A recorded move took a card from this pile at about this time, seen yet or not."""
        lifts = [one for one in self.renewed if one[1] == pile and one[0] >= at - LIFTING_S]
        if lifts:
            self.renewed.remove(min(lifts, key=lambda one: abs(one[0] - at)))
        elif self.touched.get(pile) == self._at:
            self.backs.pop(pile, None)
