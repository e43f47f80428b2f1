"""One frame, as the ledger needs it."""

from dataclasses import dataclass, field

from vision.card import Picture
from vision.live.backdrop import Backdrop
from vision.live.evidence import Place
from vision.live.tracks import Sighting, Track


@dataclass(eq=False)
class Moment:
    at: float
    picture: Picture
    backdrop: Backdrop
    sudden: bool
    """The table changed from one frame to the next, with no movement seen."""
    sightings: list[Sighting] = field(default_factory=list)
    """The cards that lie still where none like them did."""
    _places: dict[Sighting, Place] = field(default_factory=dict)

    def place(self, track: Track) -> Place:
        if track.seen not in self._places:
            before, noise = self.backdrop.picture, self.backdrop.least_change
            self._places[track.seen] = Place(
                track.outline, before, self.picture, track.beneath, noise
            )
        return self._places[track.seen]

    def came_to_rest(self, sighting: Sighting) -> float:
        return float(self.backdrop.moved_at[sighting.cells].max(initial=-float("inf")))
