"""Which outlines are worth reading. The box round an arm holds many that are not."""

from functools import cached_property

from vision.finding import Outline
from vision.finding.attention import Attention
from vision.tracking.cells import Mask, count, parts, reaches_edge, widened
from vision.tracking.changes import ASTIR
from vision.tracking.frame import REPEATING, Frame
from vision.tracking.patches import RIM

IN_MOTION = 0.2
"""Of a card. With more of it moving, it will not be at rest in the next frame."""


class OnChanges(Attention):
    """`places` are to be read, and `objects` are all that differs from the table at rest."""

    def __init__(self, now: Frame, objects: Mask, places: Mask) -> None:
        self._now, self._objects, self._places = now, objects, places
        self.put_off = now.background.cells.none()
        """Where a second look waits for an arm to go."""

    def wants(self, outline: Outline) -> bool:
        cells, near = (self._now.background.cells.within([outline.corners], by) for by in (1, RIM))
        at_rest = count(cells & self._now.background.moving) <= IN_MOTION * count(cells)
        return at_rest and bool((near & self._places).any())

    def allows_a_second_look(self, outline: Outline) -> bool:
        """It costs several frames' time, and the card may be plain once the arm has gone."""
        cells = self._now.background.cells.within([outline.corners])
        if handled := any((cells & arm).any() for arm in self._arms_at_work):
            self.put_off |= cells
        return not handled

    @cached_property
    def _arms_at_work(self) -> list[Mask]:
        arms = filter(reaches_edge, parts(widened(self._objects, 1)))
        return [arm for arm in arms if self._now.still_for(arm, ASTIR) < REPEATING]
