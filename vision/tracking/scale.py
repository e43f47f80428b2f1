"""How large a table's cards are, and what may change that.

The page on a tablet shows cards too, at a third of their size, and they read as well as real ones.
"""

from collections.abc import Callable, Sequence
from statistics import median

from vision.card import Card, Region
from vision.finding.sizes import ON_A_SCREEN, guessed_width
from vision.labels import CELLS
from vision.symbols.colour_names import is_pictured
from vision.tracking.frame import Frame
from vision.tracking.geometry import outline_of, side
from vision.tracking.tracks import Track

_SMALL = 0.7  # Of the usual width. Cards so small may be pictures of larger ones.
_LARGER = 3.1  # Times the width in use. A search at that size sees from 1.7 to 4 times.
_SETTLED = 3  # Cards laid. One or two things of another size may be the game's box and its lid.


class Scale:
    def __init__(self) -> None:
        self.side = 0.0
        """Pixels, or 0 while all that has been seen may be the cloth."""
        self._laid: set[int] = set()
        self._grids = self._read_a_picture = False

    @property
    def is_proven(self) -> bool:
        """A sure card was seen to be laid."""
        return bool(self._laid)

    def note(self, tracks: Sequence[Track]) -> None:
        # Even a sure card may be a flower, if it is alone and nobody was seen to lay it.
        cards = [track for track in tracks if not track.may_be_cloth]
        laid = [track for track in cards if track.beneath is not None]
        if len(cards) > 1 or laid:
            self.side = max(side(track.outline) for track in cards)
        if len(self._laid) < _SETTLED:
            self._laid.update(track.id for track in laid if track.seen.card.sure)
        self._grids |= any(track.seen.is_grid for track in cards)

    def prepare(self, now: Frame, read: Callable[[Region], list[Card]], change: Region) -> None:
        """Before a change is read, set the finder to the size that it may need."""
        finder, width = now.finder, now.finder.card_width
        if not (self.side or self._read_a_picture):
            finder.card_width = None  # It may be the size of a cloth's flowers.
        elif width and self._may_be_on_a_screen(width, now):
            finder.card_width = _LARGER * width
            size = now.picture.shape[1::-1]
            sides = [side(outline_of(one, size)) for one in read(change) if _tells(one)]
            larger = [one for one in sides if ON_A_SCREEN * one > width]
            finder.card_width = median(larger or [width])

    def checked(self, now: Frame, search: Callable[[], list[Card]]) -> list[Card]:
        """The cards of a whole search, unless it has found only far smaller ones than were laid."""
        before = now.finder.card_width or 0
        cards = search()
        if len(self._laid) >= _SETTLED and (now.finder.card_width or 0) < ON_A_SCREEN * before:
            now.finder.card_width = before
            return []
        self._read_a_picture = any(map(is_pictured, cards))
        return cards

    def _may_be_on_a_screen(self, width: float, now: Frame) -> bool:
        # Among single labels, a phone or a square of piles could pass for a larger card.
        return width < _SMALL * guessed_width(now.picture) and (self._grids or not self.is_proven)


def _tells(card: Card) -> bool:
    """Nothing but a card reads so."""
    return card.sure and (len(card.shows) == CELLS or (is_pictured(card) and not card.face_down))
