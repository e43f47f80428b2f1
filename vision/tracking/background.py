"""The table as it last lay at rest, and how each frame differs from it."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture
from vision.tracking.cells import Cells, Mask, count, spread, strongest, widened
from vision.tracking.light import (
    Gains,
    beyond_shadows,
    gain_between,
    levels_after,
    shaded,
    shadow_between,
    things_among,
)

_LEAST_CHANGE = 5.0  # Levels: below this lie rounding and JPEG, however clean the camera.
_NOISE_MARGIN = 6.0  # Times the mean flicker of a cell, which noise then almost never reaches.
_MOST_FLICKER = 3.5  # Levels. More is a change of scene: no usable camera is that noisy.
_LIGHT_SLACK = 0.04  # Of a cell's level: mains flicker and the exposure's hunting.
_TREMBLE = 1.0  # Pixels by which a fixed camera's picture may shake.
_JUMP = 1.25  # The ratio by which a picture's level changes when a lamp does, or a hand fills it.
_STALE = 0.1  # The change of light after which a gain no longer predicts every pixel well.


class Background:
    """Remembers the table with its settled cards and no hands, in the present light."""

    def __init__(self, picture: Picture, at: float) -> None:
        self.cells = Cells((picture.shape[1], picture.shape[0]))
        # Shadows are kept apart from the table, so that one which has passed leaves no trace.
        self._unshaded, self._unshaded_small = picture.copy(), self.cells.shrink(picture)
        self._shade: Gains | None = None
        self._picture: Picture | None = None
        self.small = self._unshaded_small
        self.now = self.small.copy()
        """The latest frame, shrunk."""
        self.moving = self.cells.none()
        """What differs from the frame before."""
        self.moved_at = np.full(self.cells.shape, at, float)
        self.covered_at = np.full(self.cells.shape, np.inf)
        """Since when something that is no part of the table has been in each cell."""
        self._frame = self._frame_before = picture
        self._before = self.now
        self._flicker: float | None = None
        self._relit = np.ones(3, np.float32)

    @property
    def picture(self) -> Picture:
        """At full size."""
        if self._shade is None:
            return self._unshaded
        if self._picture is None:
            self._picture = shaded(self._unshaded, self._shade)
        return self._picture

    @property
    def least_change(self) -> float:
        """The smallest difference, in levels, that is not noise."""
        return max(_LEAST_CHANGE, _NOISE_MARGIN * (self._flicker or 0.0))

    def take(self, picture: Picture) -> bool:
        """Start on a new frame. Returns whether it differs from the one before."""
        self._frame_before, self._frame = self._frame, picture
        self._before = self.now
        if picture is not self._frame_before:
            self.now = self.cells.shrink(picture)
        if self._flicker is None:
            self.measure_noise()
        self.moving = self._differs(self._before)
        return bool(self.moving.any())

    def finish(self) -> None:
        """Let go of the frame before, whose room the next one will need."""
        self._frame_before = self._frame

    def follow_light(self, hands: Callable[[], Mask]) -> bool:
        """Allow for a change of lamp or exposure. Returns False if there is nothing to see."""
        gain = gain_between(self.small, self.now)
        if gain.max() > _JUMP or gain.min() < 1 / _JUMP:
            blank = spread(self.now).max() < 3 * self.least_change < spread(self.small).max()
            if blank or hands().mean() > 0.8:
                return False  # The lamp is off, or something is over the lens.
            gain = gain_between(self.small[~hands()], self.now[~hands()])
        if np.abs(gain - 1).max() > _LIGHT_SLACK / 3:
            cv2.LUT(self._unshaded, levels_after(gain), self._unshaded)
            self._unshaded_small = self.cells.shrink(self._unshaded)
            self._cast(self._shade)
            self._relit *= gain
            levels = levels_after(gain_between(self._before, self.now))
            self._before = np.asarray(cv2.LUT(self._before, levels), np.uint8)
            self.moving = self._differs(self._before)
        return True

    def follow_shadows(self, hands: Callable[[], Mask]) -> None:
        """Allow for light that changes softly over part of the table, as when someone leans in."""
        was_shaded = self._shade is not None
        # An arm of the table's colour is as soft. The finder is slow, so it checks only a new one.
        hands = self.cells.none if was_shaded else hands
        self._cast(shadow_between(self._unshaded_small, self.now, self._differs, hands))
        if (was_shaded or self._shade is not None) and self.moving.any():
            self.moving &= beyond_shadows(self._before, self.now, self._differs)

    def freshen(self, objects: Mask) -> None:
        """Call it while the table is calm. Glare and clipping do not follow the light's gain."""
        if np.abs(self._relit - 1).max() > _STALE:
            self._restart_from(self.picture)
            self.absorb(~widened(objects, 1))
            self._relit[:] = 1

    def measure_noise(self) -> None:
        flickers = cv2.absdiff(self.now, self._before)[::3, ::3].ravel()
        if not flickers.any():
            return  # A repeated frame says nothing of the noise.
        usual = float(np.partition(flickers, len(flickers) // 2)[len(flickers) // 2])
        flicker = min(_MOST_FLICKER, float(flickers[flickers <= 3 * usual + 2].mean()))
        if self._flicker is not None:
            # One frame in which everything changes must not deafen the next.
            flicker = 0.7 * self._flicker + 0.3 * min(flicker, 2 * self._flicker + 0.5)
        self._flicker = flicker

    def shifted(self, picture: Picture, matrix: NDArray[np.float64]) -> Picture:
        """A picture as a camera moved by `matrix` would see it, filled out from the frame."""
        out = self._frame.copy()
        cv2.warpAffine(picture, matrix, self.cells.size, out, borderMode=cv2.BORDER_TRANSPARENT)
        return out

    def follow_camera(self, matrix: NDArray[np.float64]) -> None:
        self._restart_from(self.shifted(self.picture, matrix))
        before = self.cells.shrink(self.shifted(self._frame_before, matrix))
        # A slow sway was under way before the last frame, which then needs no shifting.
        if count(moving := self._differs(before)) < count(self.moving):
            self._before, self.moving = before, moving
        self.absorb(~widened(self.changed(), 1))  # Each warp blurs, so take fresh pixels.

    def changed(self, small: Picture | None = None) -> Mask:
        """Where the frame differs from the background, or from another shrunk picture."""
        return self._differs(self.small if small is None else small)

    def objects(self, changed: Mask, at: float) -> Mask:
        """The part of `changed` that is things and not light: it has sharp edges."""
        things = things_among(changed, self.small, self.now) if changed.any() else changed
        self.covered_at = np.where(things, np.minimum(self.covered_at, at), np.inf)
        return things

    def absorb(self, mask: Mask) -> None:
        """Take these cells of the frame as the table at rest."""
        left, top, across, down = cv2.boundingRect(mask.view(np.uint8))
        if not across:
            return
        width, height = self.cells.size
        rows, columns = self.cells.shape
        box = np.s_[
            top * height // rows : -(-(top + down) * height // rows),
            left * width // columns : -(-(left + across) * width // columns),
        ]
        cells = np.s_[top : top + down, left : left + across]
        small, full = self.now[cells], self._frame[box]
        if self._shade is not None:
            small, full = (
                shaded(each, np.reciprocal(self._shade[cells])) for each in (small, full)
            )
        part = mask[cells].astype(np.uint8)
        cv2.copyTo(small, part, self._unshaded_small[cells])
        fine = cv2.resize(part, full.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(full, fine, self._unshaded[box])
        self._cast(self._shade)

    def _cast(self, shade: Gains | None) -> None:
        self._shade, self._picture, self.small = shade, None, self._unshaded_small
        if shade is not None:
            self.small = shaded(self.small, shade)

    def _restart_from(self, picture: Picture) -> None:
        self._unshaded, self._unshaded_small = picture, self.cells.shrink(picture)
        self._cast(None)

    def _differs(self, small: Picture) -> Mask:
        gaps = cv2.absdiff(self.now, small)
        if gaps.max() <= self.least_change:
            return self.cells.none()
        # An edge that both pictures have may differ by as much as a tremble moves it.
        edges = cv2.min(spread(self.now), spread(small))
        tremble = _TREMBLE / max(3, self.cells.pixels)
        slack = cv2.addWeighted(strongest(small), _LIGHT_SLACK, edges, tremble, self.least_change)
        over = (strongest(gaps) > slack).view(np.uint8)
        # A changed cell counts only with two changed neighbours, which noise seldom has.
        near = cv2.boxFilter(over, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
        return np.asarray(over.view(bool) & (near >= 3))
