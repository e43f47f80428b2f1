"""The table as it last lay at rest, and how each frame differs from it."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture
from vision.tracking.cells import Cells, Mask, count, parts, spread, strongest, widened

_LEAST_CHANGE = 5.0  # Levels: below this lie rounding and JPEG, however clean the camera.
_NOISE_MARGIN = 6.0  # Times the mean flicker of a cell, which noise then almost never reaches.
_MOST_FLICKER = 3.5  # Levels. More is a change of scene: no usable camera is that noisy.
_LIGHT_SLACK = 0.04  # Of a cell's level: mains flicker and the exposure's hunting.
_TREMBLE = 1.0  # Pixels by which a fixed camera's picture may shake.
_JUMP = 1.25  # The ratio by which a picture's level changes when a lamp does, or a hand fills it.
_STALE = 0.1  # The change of light after which a gain no longer predicts every pixel well.
_BROAD = 60
Gains = NDArray[np.float32]
_SHARP = 6  # Half steps of _LOG between neighbours, about 14%: an object's edge, not a shadow's.
_LOG = np.round(96 * np.log1p(np.arange(256) / 20)).astype(np.uint8)


class Background:
    """Remembers the table with its settled cards and no hands, in the present light."""

    def __init__(self, picture: Picture, at: float) -> None:
        self.cells = Cells((picture.shape[1], picture.shape[0]))
        self.picture = picture.copy()
        self.small = self.cells.shrink(picture)
        self.now = self.small.copy()
        """The latest frame, shrunk."""
        self.moving = self.cells.none()
        """What differs from the frame before."""
        self.moved_at = np.full(self.cells.shape, at, float)
        self._frame = self._frame_before = picture
        self._before = self.now
        self._flicker: float | None = None
        self._relit = np.ones(3, np.float32)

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
        gain = _gain(self.small, self.now)
        if gain.max() > _JUMP or gain.min() < 1 / _JUMP:
            blank = spread(self.now).max() < 3 * self.least_change < spread(self.small).max()
            if blank or hands().mean() > 0.8:
                return False  # The lamp is off, or something is over the lens.
            gain = _gain(self.small[~hands()], self.now[~hands()])
        if np.abs(gain - 1).max() > _LIGHT_SLACK / 3:
            cv2.LUT(self.picture, _levels(gain), self.picture)
            self.small = self.cells.shrink(self.picture)
            self._relit *= gain
            levels = _levels(_gain(self._before, self.now))
            self._before = np.asarray(cv2.LUT(self._before, levels), np.uint8)
            self.moving = self._differs(self._before)
        self._follow_shadows()
        return True

    def _follow_shadows(self) -> None:
        """Allow for light that changes softly over part of the table, as when someone leans in."""
        if (shade := self._shade_since(self.small)) is None:
            return
        self.picture = _shaded(self.picture, shade)
        self.small = _shaded(self.small, shade)
        self._relit *= shade.flat[np.abs(shade - 1).argmax()]
        if (shade := self._shade_since(self._before)) is not None:
            self._before = _shaded(self._before, shade)
            self.moving = self._differs(self._before)

    def _shade_since(self, old: Picture) -> Gains | None:
        changed = self._differs(old)
        if count(changed) < _BROAD:
            return None
        things = _objects(old, self.now, changed)
        if count(changed & ~things) < _BROAD:
            return None
        return _shade(old, self.now, ~widened(things, 1))

    def freshen(self, objects: Mask) -> None:
        """Call it while the table is calm. Glare and clipping do not follow the light's gain."""
        if np.abs(self._relit - 1).max() > _STALE:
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
        self.picture = self.shifted(self.picture, matrix)
        self.small = self.cells.shrink(self.picture)
        self._before = self.cells.shrink(self.shifted(self._frame_before, matrix))
        self.moving = self._differs(self._before)
        self.absorb(~widened(self.changed(), 1))  # Each warp blurs, so take fresh pixels.

    def changed(self, small: Picture | None = None) -> Mask:
        """Where the frame differs from the background, or from another shrunk picture."""
        return self._differs(self.small if small is None else small)

    def objects(self, changed: Mask) -> Mask:
        """The part of `changed` that is things and not light: it has sharp edges."""
        return _objects(self.small, self.now, changed) if changed.any() else changed

    def absorb(self, mask: Mask) -> None:
        """Take these cells of the frame as the table at rest."""
        left, top, across, down = cv2.boundingRect(mask.view(np.uint8))
        if not across:
            return
        self.small[mask] = self.now[mask]
        height, width = self.picture.shape[:2]
        rows, columns = self.cells.shape
        box = np.s_[
            top * height // rows : -(-(top + down) * height // rows),
            left * width // columns : -(-(left + across) * width // columns),
        ]
        part = mask[top : top + down, left : left + across].astype(np.uint8)
        fine = cv2.resize(part, self.picture[box].shape[1::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(self._frame[box], fine, self.picture[box])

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


def _objects(before: Picture, now: Picture, changed: Mask) -> Mask:
    new = cv2.LUT(_floored(now), _LOG)
    edges = changed
    for old in (before, _shaded(before, _shade(before, now, np.ones_like(changed)))):
        ratio = cv2.addWeighted(new, 0.5, cv2.LUT(_floored(old), _LOG), -0.5, 128)
        edges = edges & (spread(np.asarray(ratio, np.uint8)) > _SHARP)
    solid = changed & widened(edges, 3)
    beside_table = widened(~changed, 1)
    for smooth in parts(changed & ~solid):
        # A smooth patch inside an object is part of it, unless it is as large as a lamp's.
        if count(smooth) < smooth.size / 4 and not (smooth & beside_table).any():
            solid |= smooth
    return solid


def _shade(before: Picture, now: Picture, table: Mask) -> Gains:
    levels = cv2.merge([(strongest(one) + np.float32(1)) * table for one in (before, now)])
    near, far = (cv2.blur(cv2.blur(levels, (side, side)), (side, side)) for side in (5, 21))
    old, new = cv2.split(near + 0.05 * far + 1e-3)
    return np.asarray(new / old, np.float32)


def _shaded(picture: Picture, shade: Gains) -> Picture:
    gains = cv2.resize(cv2.merge([cv2.convertScaleAbs(shade, alpha=128)] * 3), picture.shape[1::-1])
    return np.asarray(cv2.multiply(picture, gains, scale=1 / 128), np.uint8)


def _floored(small: Picture, ratio: int = 3) -> Picture:
    """The weak channels of a strong colour are mostly noise, so they follow its brightest."""
    return np.asarray(cv2.max(small, cv2.merge([strongest(small) // ratio] * 3)), np.uint8)


def _gain(before: Picture, now: Picture) -> NDArray[np.float32]:
    """By how much each channel has been multiplied, if most of the picture agrees."""
    # Over many cells the noise cancels, and a red cloth's blue may be all that tells of the lamp's.
    old, new = (_floored(one.reshape(-1, 1, 3)[::23], 12) + np.float32(1) for one in (before, now))
    ratios = np.sort(new / old, axis=0)[:, 0]
    tenth = len(ratios) // 10
    return np.asarray(ratios[4 * tenth : len(ratios) - 4 * tenth].mean(axis=0), np.float32)


def _levels(gain: NDArray[np.float32]) -> Picture:
    """What each level of each channel becomes."""
    levels = np.arange(1, 257)[:, None, None] * gain - 1
    return np.asarray(levels.round().clip(0, 255), np.uint8)
