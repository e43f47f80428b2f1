"""What is remembered about each card."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from vision.card import COVERED, Card, Picture, Region
from vision.finding import Outline
from vision.labels import CELLS
from vision.scene import Tracked
from vision.symbols.colour_names import is_pictured
from vision.tracking import patches
from vision.tracking.cells import Cells, Mask
from vision.tracking.geometry import Corners, nearest_start, outline_of, region_of

_TURNS = [np.rot90(np.arange(CELLS).reshape(3, 3), turn).ravel().tolist() for turn in range(4)]
_NEARLY = 7  # Cells of nine on which a doubtful reading agrees with a good one of the same card.
_A_PART = 0.83  # Of a card's length or width. Its printed panel is smaller both ways.
_BUT_A_ROW = 6  # Cells that still show when another card lies over one edge.


class Sighting:
    """A card as a reader found it in one frame."""

    def __init__(self, card: Card, picture: Picture, cells: Cells) -> None:
        self.card = card
        self.read_surely = card.sure
        """The reader was sure in this very frame, and `card` is not from an earlier one."""
        self.outline = outline_of(card, cells.size)
        self.region = region_of(self.outline, cells.size)
        self.cells: Mask = cells.within([self.outline])
        self.look: NDArray[np.float32] = patches.look(patches.patch(picture, self.outline))

    @property
    def is_grid(self) -> bool:
        return len(self.card.shows) == CELLS

    @property
    def turns(self) -> list[tuple[str, ...]]:
        """What it shows, read from each corner in turn."""
        if not self.is_grid:
            return [self.card.shows] * 4
        return [tuple(self.card.shows[cell] for cell in order) for order in _TURNS]

    def resembles(self, other: "Sighting") -> bool:
        """They may be one card: they read the same, or a doubt or their look explains why not."""
        if other.card.shows in self.turns:
            # A flower that a red card has left bare reads as a doubtful red.
            telling = self.card.sure or self.card.covered or self.is_grid
            return telling or patches.roughly_alike(self.look, other.look)
        if self.card.face_down != other.card.face_down:
            return False
        grids = self.is_grid and other.is_grid
        nearly = grids and max(map(other.agreement, self.turns)) >= _NEARLY
        alike = patches.look_alike(self.look, other.look)
        return (nearly and alike) if self.card.sure and other.card.sure else (nearly or alike)

    def is_turned_from(self, other: "Sighting") -> bool:
        """Its pattern lies more than an eighth of a turn from the other's."""
        agreements = [other.agreement(turn) for turn in self.turns]
        return agreements[nearest_start(self.outline, other.outline)] < max(agreements) - 1

    def is_partly(self, other: "Sighting") -> bool:
        """Both are sure, and as they lie they differ, but by no more than a row's worth."""
        if not (self.is_grid and other.is_grid and self.card.sure and other.card.sure):
            return False
        shows = self.turns[nearest_start(self.outline, other.outline)]
        return _BUT_A_ROW <= other.agreement(shows) < CELLS

    def is_a_part_of(self, other: "Sighting") -> bool:
        """It reads the same, but has lost an end or a side. A reader may outline what shows."""
        own, whole = (np.sort(Outline(one.outline).size) for one in (self, other))
        less, more = sorted(own / whole)
        return self.card.shows == other.card.shows and less < _A_PART * min(more, 1)

    def take_as_covered(self) -> None:
        self.card = replace(self.card, sure=False, doubt=COVERED, covered=True)
        self.read_surely = False

    def agreement(self, shows: tuple[str, ...]) -> int:
        return sum(mine == theirs for mine, theirs in zip(self.card.shows, shows, strict=False))


@dataclass(eq=False)
class Track:
    id: int
    seen: Sighting
    since: float
    beneath: patches.Memento | None = None
    """The patch of its place before it came, if that was seen."""
    covers: int | None = None
    hidden: bool = False
    disturbed: float | None = None
    trail: list[Region] = field(default_factory=list)
    """Where the hand that last covered it may have taken it."""
    trail_fades: int = 0
    """How many more frames the trail lasts with nothing moving on it."""
    left_at: float = 0.0
    touched: bool = False
    """An arm has been over it since it was last looked at closely."""
    missed: int = 0
    """Whole searches since a reader last found it."""
    read_before_a_lesson: bool = False
    """The deck has changed since, and may now give the same card another label."""

    @property
    def outline(self) -> Corners:
        return self.seen.outline

    @property
    def may_be_cloth(self) -> bool:
        """It is doubtful, and nobody was seen to lay it."""
        return self.beneath is None and not self.seen.card.sure

    def is_contradicted_by(self, sighting: Sighting) -> bool:
        """They are surely two pictures, however alike."""
        differ = sighting.card.shows != self.seen.card.shows and not self.read_before_a_lesson
        return differ and is_pictured(self.seen.card) and is_pictured(sighting.card)

    def see(self, sighting: Sighting) -> None:
        """Take a new position, and the new reading unless it is a doubtful one after a sure one."""
        if self.seen.card.sure and not sighting.card.sure:
            shows = max(self.seen.turns, key=sighting.agreement)
            sighting.card = replace(
                sighting.card, shows=shows, sure=True, doubt="", alternatives=(), covered=False
            )
        self.seen = sighting
        self.hidden = False

    def tracked(self, settled: bool = True) -> Tracked:
        return Tracked(
            self.id, self.seen.card, self.since, settled, self.hidden, self.covers, self.disturbed
        )
