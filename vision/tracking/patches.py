"""What the pixels round a card say about it: is it still there?

A patch is a card straightened to a square, with a margin of whatever surrounds it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture
from vision.tracking.cells import Mask, count, difference, spread, unlike_nearby
from vision.tracking.geometry import Corners, grown, matched, side
from vision.tracking.prints import followed

_CARD = 72  # Pixels across the card in a patch.
_MARGIN = 20
_SIDE = _CARD + 2 * _MARGIN
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * _CARD + _MARGIN
_FACE = np.s_[_MARGIN : _MARGIN + _CARD, _MARGIN : _MARGIN + _CARD]

RIM = 1.25
"""How far a card and its shadow may reach beyond the corners that a reader gives, as a scale."""

_EDGE = 1.12  # As far as most cards reach.
_OWN_RIM = 1.04  # Beyond it, a change of light on a patterned cloth would pass for a card's rim.
_DRAGS = np.add.outer(np.arange(-3, 4) * _SIDE, np.arange(-3, 4)).ravel()
_MISFIT = (0.1, 0.7)  # Steps. Less is noise, and more may be a finger.
_STAYED, _LEFT = 24, -2  # Steps by which a place must be more like its card than what lay beneath.
_SHADED = 0.33  # Steps: the most that a card's going changes what stuck out from under it.
_CONTRAST = 0.07  # Of a patch's bright level: the least difference that is not the light's doing.
_LEAST_TRACE = 24  # Patch pixels: a sliver a third of a side long.
_SAME_LOOK = 0.13  # Of the bright level, in the worst part of a face. Red to orange is more.
_ROUGH_LOOK = 0.2  # And over the whole face. A shadow or a poor outline makes 0.13.
_MOST = 0.6  # Of the pixels that can tell. Edges, shadows and fingers may spoil the rest.
_EXPLAINED = 0.25  # Of the rest of a change. A move of a few pixels is measured only roughly.
_BARE = 0.93  # Of a card's place, that must look as it did before the card came.


class Fate(Enum):
    STAYED = auto()
    LEFT = auto()
    UNKNOWN = auto()


def patch(picture: Picture, outline: Corners) -> Picture:
    flat = _warped(picture, cv2.getPerspectiveTransform(outline, _SQUARE))
    return np.asarray(cv2.blur(flat, (3, 3)), np.uint8)


@dataclass(frozen=True, eq=False)
class Memento:
    """A patch, and where it was cut. A card's outline changes a little each time it is read."""

    flat: Picture
    outline: Corners

    def at(self, outline: Corners) -> Picture:
        if outline is self.outline:
            return self.flat
        to_picture = cv2.getPerspectiveTransform(_SQUARE, self.outline)
        return _warped(self.flat, cv2.getPerspectiveTransform(outline, _SQUARE) @ to_picture)


def _warped(picture: Picture, matrix: cv2.typing.MatLike) -> Picture:
    flat = cv2.warpPerspective(picture, matrix, (_SIDE, _SIDE), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(flat, np.uint8)


def look(flat: Picture) -> NDArray[np.float32]:
    """A patch's face in a few blocks, with the light's strength taken out."""
    blocks = cv2.resize(flat[_FACE], (9, 9), interpolation=cv2.INTER_AREA).astype(np.float32) + 8
    return np.asarray(blocks / blocks.max(), np.float32)


def look_alike(one: NDArray[np.float32], other: NDArray[np.float32]) -> bool:
    return any(gaps.max() < _SAME_LOOK for gaps in _gaps(one, other))


def roughly_alike(one: NDArray[np.float32], other: NDArray[np.float32]) -> bool:
    return any(gaps.mean() < _ROUGH_LOOK for gaps in _gaps(one, other))


def _gaps(one: NDArray[np.float32], other: NDArray[np.float32]) -> Iterator[NDArray[np.float32]]:
    """Between two looks, each way up."""
    return (np.abs(np.rot90(one, turn) - other) for turn in range(4))


class Place:
    """One card's place: as it was with the card at rest, as it is now, and as it was without it."""

    def __init__(
        self, outline: Corners, before: Picture, now: Picture, beneath: Memento | None, noise: float
    ) -> None:
        self._outline = outline
        self._before, self._now = patch(before, outline), patch(now, outline)
        levels = np.sort(self._before[::4, ::4], axis=None, kind="stable")  # Quickest for bytes.
        self._step = noise + _CONTRAST * float(levels[len(levels) * 19 // 20])
        self._memento, self._noise = beneath, noise
        self._followed: dict[bytes, Corners] = {}

    # Most places are only asked whether they are as they were, so the rest waits until needed.
    @cached_property
    def _remembered(self) -> Picture | None:
        return self._memento.at(self._outline) if self._memento else None

    @cached_property
    def _known(self) -> bool:
        """What lies beneath was seen, and not with the card or its twin already there."""
        return (
            self._remembered is not None
            and count(difference(self._remembered, self._before) > self._step) >= _LEAST_TRACE
        )

    @cached_property
    def _beneath(self) -> Picture:
        around, beneath = ~_inside(grown(_SQUARE, RIM)), self._remembered
        if beneath is None or not self._known:
            return np.full_like(self._before, np.median(self._before[around], axis=0))
        gain = np.median((self._before[around][::7] + 1.0) / (beneath[around][::7] + 1.0), axis=0)
        return np.asarray((beneath * gain).clip(0, 255), np.uint8)

    @cached_property
    def _as_before(self) -> Mask:
        return difference(self._now, self._before) < self._step

    @cached_property
    def _as_beneath(self) -> Mask:
        return difference(self._now, self._beneath) < self._step

    @cached_property
    def _telling(self) -> Mask:
        return difference(self._before, self._beneath) > 1.5 * self._step

    def is_as_it_was(self) -> bool:
        """Nothing has changed on the card but the light."""
        before, now = (flat[_FACE] + np.float32(8) for flat in (self._before, self._now))
        ratio = now / before
        gain = np.median(ratio[::4, ::4], axis=(0, 1))
        if gain.max() > 1.3 * gain.min() or not 0.4 < gain.mean() < 2.5:
            return False  # A plain tile of another colour.
        return count(np.abs(now / gain - before) > 1.5 * self._step) < _LEAST_TRACE

    def has_only_trembled(self) -> bool:
        """Nothing has changed on the card by more than a shift of a pixel would."""
        return count(unlike_nearby(self._now, self._before)[_FACE] > self._step) < _LEAST_TRACE

    def may_be_there(self) -> bool:
        """Its print or its colours are, so it may only have been nudged or lit differently."""
        before, now = (flat[::2, ::2].copy() for flat in (self._before, self._now))
        face = np.s_[_MARGIN // 2 : -_MARGIN // 2, _MARGIN // 2 : -_MARGIN // 2]
        if cv2.matchTemplate(now, before[face], cv2.TM_CCOEFF_NORMED).max() > _MOST:
            return True
        # In dim light all levels are near, and only its tints tell a card from a pale cloth.
        gaps = np.abs(_spread_of_colours(now[face]) - _spread_of_colours(before[face]))
        return bool(gaps[:, :3].mean() < self._step and gaps[:, 3:].max() < 2 * self._step)

    def slip(self) -> float:
        """How many pixels the card's corners have moved, when that is only a few."""
        return self._slip_from(self._before) * side(self._outline)

    def slip_beneath(self) -> float:
        """Sides by which what shows has moved from what this card was laid on, if that is known."""
        return self._slip_from(self._beneath) if self._known else 0.0

    def _slip_from(self, earlier: Picture) -> float:
        before, now = (
            cv2.cvtColor(flat[_FACE], cv2.COLOR_BGR2GRAY).astype(np.float64)
            for flat in (earlier, self._now)
        )
        down, across = np.gradient((before + now) / 2)
        y, x = np.mgrid[-1 : 1 : _CARD * 1j, -1 : 1 : _CARD * 1j]
        causes = np.stack(
            [across, down, x * down - y * across, before, before * x, before * y, x * 0 + 1]
        ).reshape(7, -1)
        change = (now - before).ravel()
        amounts = np.linalg.lstsq(causes @ causes.T, causes @ change)[0]
        if np.var(amounts[:3] @ causes[:3]) < _EXPLAINED * np.var(change - amounts @ causes):
            return 0.0  # Noise or a shadow's edge explains far more of the change than a move.
        pixels = np.hypot(*amounts[:2]) + np.sqrt(2) * abs(amounts[2])
        return float(pixels) / _CARD

    def is_bare(self) -> bool:
        """It shows what it did before the card came."""
        if not self._known:
            return False
        off = difference(self._now, self._beneath)[_FACE]
        return bool((off < self._step).mean() > _BARE and off.mean() < self._noise)

    def is_under_something_plain(self) -> bool:
        """What shows in the card's place is of one colour, and that is not the table's."""
        changed = self._now[_FACE][~self._as_before[_FACE]]
        if len(changed) < _LEAST_TRACE:
            return False
        colour = np.full_like(self._now, np.median(changed, axis=0))
        plain = (difference(self._now, colour) < self._step) & ~self._as_beneath
        table = (difference(self._before, colour) < self._step)[~_inside(grown(_SQUARE, RIM))]
        return count(plain[_FACE]) > _MOST * len(changed) and bool(table.mean() < 1 - _BARE)

    def glimpse(self) -> Fate:
        """What the parts of the card that no hand covers say."""
        telling = self._telling[_FACE]
        # Plain stock can match a plain table by chance, but its print cannot.
        before, now = (spread(flat)[_FACE] > self._step for flat in (self._before, self._now))
        there = count(telling & before & now & self._as_before[_FACE])
        gone = count(telling & self._as_beneath[_FACE])
        if there > max(_LEAST_TRACE, 0.25 * count(telling & before), gone):
            return Fate.STAYED
        if self._known and gone > max(_LEAST_TRACE, _MOST * count(telling)):
            return Fate.LEFT
        return Fate.UNKNOWN

    def has_moved_to(self, outline: Corners) -> bool:
        """The face fits the picture better there than where it was. Readers' corners wander."""
        corners = self._as_outlined(outline)
        moved, inside = self._carried_to(corners), _inside(corners)
        return bool(
            difference(self._now, moved)[inside].sum()
            < difference(self._now, self._before)[inside].sum()
        )

    def lay_on(self, outline: Corners) -> bool:
        """Whether the card at `outline` was there all along: what stuck out is still there."""
        own, other = (grown(one, _EDGE) for one in (_SQUARE, self._in_patch(outline)))
        stuck_out = _inside(other) & ~_inside(own)
        return self._misfit(self._before, stuck_out) < _SHADED * count(stuck_out)

    def under(self, outline: Corners) -> Fate:
        """Whether the card still lies here, now that one is seen at `outline`.

        If it does, what that one leaves of its place looks as it did. If not, what lay beneath
        shows there. Either may have been dragged a little.
        """
        there = self._following(outline)
        left = _inside(grown(_SQUARE, _OWN_RIM)) & ~_inside(there)
        # Whichever card is there, its own rim and shadow lie beside it and tell nothing.
        rim = unlike_nearby(self._now, self._carried_to(there))
        lead = self._misfit(self._beneath, left, rim) - self._misfit(self._before, left, rim)
        return Fate.STAYED if lead > _STAYED else Fate.LEFT if lead < _LEFT else Fate.UNKNOWN

    def without_card(self, outline: Corners, background: Picture) -> Memento | None:
        """What lies beneath this card, if that is known, now that it has moved to `outline`."""
        if not self._known:
            return None
        there = self._following(outline)
        around = _inside(grown(there, RIM)) & ~_inside(grown(there, _EDGE))
        pushed = _warped(self._beneath, cv2.getPerspectiveTransform(_SQUARE, there))
        # A whole pile may have been pushed, and not just its top card.
        unlike_pushed = count(around & (difference(self._now, pushed) > self._step))
        as_one = 2 * unlike_pushed < count(around & ~self._as_beneath)
        flat = patch(background, outline)
        matrix = cv2.getPerspectiveTransform(self._in_patch(outline), _SQUARE)
        lifted = _inside(cv2.perspectiveTransform(grown(_SQUARE, RIM)[None], matrix)[0])
        lifted |= _inside(grown(_SQUARE, RIM)) & as_one
        flat[lifted] = _warped(pushed if as_one else self._beneath, matrix)[lifted]
        return Memento(flat, outline)

    def _following(self, outline: Corners) -> Corners:
        """Where its print now lies, near `outline`. One arrival asks this several times."""
        if (key := outline.tobytes()) not in self._followed:
            near = self._as_outlined(outline)
            exact = followed(self._before, _SQUARE, self._now, near)
            self._followed[key] = near if exact is None else exact
        return self._followed[key]

    def _misfit(self, flat: Picture, where: Mask, at_most: Picture | None = None) -> float:
        """Steps by which the picture differs from `flat`, once the cards in that are best shifted.

        They are summed, since no one pixel shows a white card's edge on a white cloth.
        """
        at = np.flatnonzero(where)
        if not len(at):
            return 0
        shifted = flat.reshape(-1, 3).take(at + _DRAGS[:, None], axis=0, mode="clip")
        gaps = difference(shifted, np.tile(self._now[where], (len(_DRAGS), 1, 1)))
        gaps = gaps if at_most is None else np.minimum(gaps, at_most[where])
        steps = np.minimum(gaps, gaps[len(_DRAGS) // 2]) / np.float32(self._step)
        return float(steps.clip(*_MISFIT).sum(axis=1).min())

    def _in_patch(self, outline: Corners) -> Corners:
        matrix = cv2.getPerspectiveTransform(self._outline, _SQUARE)
        return np.asarray(cv2.perspectiveTransform(outline[None], matrix)[0], np.float32)

    def _as_outlined(self, outline: Corners) -> Corners:
        """In the patch: this card's corners, were it the one at `outline`."""
        return self._in_patch(matched(outline, self._outline))

    def _carried_to(self, corners: Corners) -> Picture:
        """The patch as it would be with everything in it moved there."""
        return _warped(self._before, cv2.getPerspectiveTransform(_SQUARE, corners))


def _spread_of_colours(face: Picture) -> NDArray[np.float64]:
    """Five percentiles of each channel, and then of the two differences between channels."""
    levels = face.astype(np.float32)
    layers = np.dstack([levels, np.diff(levels, axis=2)])
    return np.asarray(np.percentile(layers, (10, 30, 50, 70, 90), axis=(0, 1)))


def _inside(outline: NDArray[np.generic]) -> Mask:
    mask = np.zeros((_SIDE, _SIDE), np.uint8)
    cv2.fillConvexPoly(mask, np.rint(np.asarray(outline, float)).astype(np.int32), 1)
    return mask.view(bool)
