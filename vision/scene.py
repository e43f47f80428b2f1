"""What lies on the table at one moment, as followed from frame to frame."""

from dataclasses import dataclass, field

from vision.card import Card, Picture, Point, Region, holds


@dataclass(frozen=True)
class Tracked:
    """One physical card, followed over time."""

    id: int
    """Stays the same while the card is left lying, nudged, slid, carried or passed over by a hand.

    A card that is laid down or turned over gets a new id, even on top of an identical one.
    """
    card: Card
    """The reading from the latest frame in which it lay clear."""
    since: float
    """When it was first seen showing this."""
    settled: bool = True
    """It has lain in one place, reading the same, long enough to trust."""
    hidden: bool = False
    """Something is over it now, so `card` is from memory."""
    covers: int | None = None
    """The id of the card that it was laid on."""
    disturbed: float | None = None
    """When it was last hidden or moved."""


@dataclass(frozen=True)
class Scene:
    """The top cards, face up and face down, in one frame."""

    at: float
    """When the frame was taken, in seconds on the table's monotonic clock."""
    cards: tuple[Tracked, ...] = ()
    aspect: float = 16 / 9
    """The picture's width over its height."""
    busy: tuple[Region, ...] = ()
    """Where something is moving, or a hand rests. A card there may be unseen."""
    shift: Point = (0.0, 0.0)
    """How far a small bump has just moved the whole picture."""
    bumped: bool = False
    """The camera has just moved too far to follow, so every id is new and no card was laid."""
    picture: Picture | None = field(default=None, compare=False, repr=False)
    """The frame itself. Keeping a scene keeps its frame in memory."""
    idle: tuple[Region, ...] = ()
    """Those of `busy` where an arm has only lain for some seconds, on no known card."""
    unread: tuple[Region, ...] = ()
    """Where something as large as a card has just come to rest, and has not been read."""

    @property
    def active(self) -> tuple[Region, ...]:
        """The rest of `busy`."""
        return tuple(region for region in self.busy if region not in self.idle)

    @property
    def still(self) -> bool:
        return not self.active

    def is_busy_at(self, point: Point) -> bool:
        return any(holds(region, point) for region in self.busy)
