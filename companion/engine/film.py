"""Frozen pictures: the last seconds of frames, and those round a press for the host to judge."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from companion.engine.moves import whole
from companion.engine.packed_picture import Packed
from companion.engine.questions import Exhibit
from companion.errors import Forbidden, NotFound, Stale
from vision.card import Picture
from vision.scene import Scene

KEPT_S = 4.0
"""Longer than a press is held, with the longest head start."""
STEP_S = 0.09
"""Between the frames that are kept. Each is megabytes, so older ones are packed and thinned out."""
THINNING = 0.25
"""The least time between two frames, as a share of how far they are from the moment."""
UNPACKED = 3
"""The newest frames, most of which are thinned out before they are worth packing."""
AFTER_S = 0.4
STEPS_BACK = 3
MOST_FROZEN = 4
"""Presses that wait behind so many others get no picture."""
STIRRING = 1.25, 0.005
"""Hands that covered this many times more of the picture, plus this share, were still leaving."""


@dataclass(eq=False)
class Frame:
    at: float
    kept: Picture | Packed
    hands: float
    """The share of the picture in which something is moving, or a hand rests."""

    @property
    def picture(self) -> Picture:
        kept = self.kept
        return kept.unpacked() if isinstance(kept, Packed) else kept

    def pack(self) -> None:
        if not isinstance(self.kept, Packed):
            self.kept = Packed.of(self.kept)


@dataclass(eq=False)
class Frozen:
    """The frames round one press. Later ones are added as they come."""

    at: float
    frames: list[Frame]
    key: int
    """The frame from just before the hands came in."""

    @property
    def id(self) -> str:
        return str(round(self.at * 1000))

    @property
    def exhibit(self) -> Exhibit:
        return Exhibit(self.frames[self.key].picture, ())


class Film:
    def __init__(self) -> None:
        self.current: Frozen | None = None
        """The one that the host is looking at. It stays after the ruling, for any argument."""
        self.shown: int | None = None
        """Which of its frames the host has put on everybody's screen."""
        self._frames: list[Frame] = []
        self._held: list[Frozen] = []

    def keep(self, scene: Scene, delay: float) -> None:
        """`delay` is how late a stream's frames may be."""
        if scene.picture is None:
            return
        hands = sum((right - left) * (bottom - top) for left, top, right, bottom in scene.busy)
        frame = Frame(scene.at, scene.picture, hands)
        self._frames = [*_thinned(self._frames, scene.at), frame]
        for older in self._frames[:-UNPACKED]:
            older.pack()
        for frozen in {*self._held, *filter(None, [self.current])}:
            step = max(STEP_S, THINNING * (frame.at - frozen.at))
            if frozen.frames[-1].at + step <= frame.at <= frozen.at + AFTER_S + delay:
                frozen.frames.append(frame)
                frame.pack()

    def hold(self, times: Iterable[float]) -> None:
        """Keep the frames round these presses, and let go of any others."""
        before, self._held = self._held, []
        for at in times:
            if len(self._held) < MOST_FROZEN and not _covering(self._held, at):
                frozen = _covering(before, at) or self._frozen(at)
                self._held += [frozen] if frozen else []

    def look_at(self, at: float) -> Frozen | None:
        """Put the picture of a press before the host, and take any other off the screens."""
        frozen = _covering(self._held, at) or _covering(filter(None, [self.current]), at)
        if frozen is not self.current:
            self.current, self.shown = frozen, None
        return frozen

    def show(self, frozen: object, frame: object) -> None:
        """The host's choice. With no frame, the picture is the host's alone again."""
        if self.current is None or frozen != self.current.id:
            raise Stale("That picture has gone.")
        last = len(self.current.frames) - 1
        self.shown = None if frame is None else whole(frame, "frame", 0, last)

    def picture(self, frozen: str, frame: int, host: bool) -> Picture:
        current = self.current if self.current and self.current.id == frozen else None
        if not (host or (current and frame == self.shown)):
            raise Forbidden("The host has not put that picture on show.")
        if current is None or frame >= len(current.frames):
            raise NotFound("That picture has gone.")
        return current.frames[frame].picture

    def view(self, host: bool) -> dict[str, Any] | None:
        """`ms` is each frame's time from the press."""
        frozen = self.current
        if frozen is None or not (host or self.shown is not None):
            return None
        view: dict[str, Any] = {"id": frozen.id, "shown": self.shown}
        if host:
            view["key"] = frozen.key
            view["ms"] = [round((frame.at - frozen.at) * 1000) for frame in frozen.frames]
        return view

    def _frozen(self, at: float) -> Frozen | None:
        frames = [frame for frame in self._frames if at - KEPT_S <= frame.at <= at + AFTER_S]
        before = sum(frame.at <= at for frame in frames)
        if not before:
            return None
        key = _before_the_hands(frames[:before])
        first = max(0, key - STEPS_BACK)
        return Frozen(at, frames[first:], key - first)


def _covering(held: Iterable[Frozen], at: float) -> Frozen | None:
    return next((frozen for frozen in held if frozen.at <= at <= frozen.at + AFTER_S), None)


def _before_the_hands(frames: list[Frame]) -> int:
    """Go back while the hands cover less, but not to before the last card was laid."""
    key, (times, more) = len(frames) - 1, STIRRING
    for index in reversed(range(key)):
        least = frames[key].hands
        if not least or frames[index].hands > least * times + more:
            break
        if frames[index].hands < least - more or not frames[index].hands:
            key = index
    return key


def _thinned(frames: list[Frame], now: float) -> list[Frame]:
    """A frame goes once its neighbours are near enough to each other, or it has more hands."""
    kept = [frame for frame in frames if frame.at >= now - KEPT_S]
    for index in reversed(range(1, len(kept) - 1)):
        earlier, frame, later = kept[index - 1 : index + 2]
        clearest = frame.hands < later.hands and frame.hands <= earlier.hands
        step = max(STEP_S, THINNING * (now - frame.at))
        if later.at - earlier.at < (0.5 if clearest else 1.5) * step:
            del kept[index]
    return kept
