"""What the lamp, the lens and the sensor do to a drawn table."""

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.demo.conditions import Conditions
from companion.demo.surfaces import Size
from vision.card import Picture

Matrix = NDArray[np.float64]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

_DISTANCE = 1.1  # Table widths from the lens to the table: a webcam's field of view.
_FULL_LIGHT = 128  # The level in a light map that leaves a colour as it is.
_NOISE_ROWS = 64  # Each frame starts at one of so many rows of the ready-made noise.


def project(matrix: Matrix, points: NDArray[np.float64]) -> NDArray[np.float64]:
    mapped = np.column_stack([points, np.ones(len(points))]) @ matrix.T
    # A long arm can end behind a tilted camera. Keep it far out on its own side.
    return np.asarray(mapped[:, :2] / mapped[:, 2:].clip(min=0.05))


def translation(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)


def rotation(degrees: float) -> Matrix:
    """Clockwise in a picture."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def scaling(x: float, y: float) -> Matrix:
    return np.diag([x, y, 1.0])


def view_of(conditions: Conditions, size: Size) -> Matrix:
    """Table pixels to picture pixels. The middle stays put, and the whole table stays in view."""
    half = np.array(size) / 2
    tilt = np.radians(conditions.tilt)
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / _DISTANCE / size[0], 1]])
    tilted = rotation(conditions.tilt_towards) @ lean @ rotation(-conditions.tilt_towards)
    corners = project(tilted, half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]))
    zoom = float((half / np.abs(corners)).min())
    return np.asarray(translation(*half) @ scaling(zoom, zoom) @ tilted @ translation(*-half))


class Optics:
    """Lights and films a scene, a part at a time."""

    def __init__(self, conditions: Conditions, size: Size, seed: int) -> None:
        self._conditions = conditions
        self._size = size
        self._rng = np.random.default_rng(seed)
        self._light = self._light_map()
        self._glare = self._glare_map()
        self._brighter, self._darker = self._noise()

    def film(self, part: Picture, box: Box) -> Picture:
        """`part`, which fills `box` of the picture, as the camera would send it but for noise."""
        left, top, right, bottom = box
        seen = cv2.multiply(part, self._light[top:bottom, left:right], scale=1 / _FULL_LIGHT)
        if self._glare is not None:
            veil = self._glare[top:bottom, left:right]
            seen = cv2.add(seen, cv2.multiply(cv2.bitwise_not(seen), veil, scale=1 / 255))
        if self._conditions.blur:
            seen = cv2.GaussianBlur(seen, (0, 0), self._conditions.blur)
        if self._conditions.jpeg:
            _, data = cv2.imencode(".jpg", seen, [cv2.IMWRITE_JPEG_QUALITY, self._conditions.jpeg])
            return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.uint8)
        return np.asarray(seen, np.uint8)

    def with_noise(self, picture: Picture) -> Picture:
        noisy, band = np.empty_like(picture), len(self._brighter)
        first = int(self._rng.integers(_NOISE_ROWS))
        for top in range(-first, len(picture), band):
            rows = slice(max(top, 0), min(top + band, len(picture)))
            grain = slice(rows.start - top, rows.stop - top)
            cv2.add(picture[rows], self._brighter[grain], dst=noisy[rows])
            cv2.subtract(noisy[rows], self._darker[grain], dst=noisy[rows])
        return noisy

    def _grid(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Coarse coordinates from the middle, in picture widths."""
        reach = self._size[1] / self._size[0] / 2
        x, y = np.meshgrid(np.linspace(-0.5, 0.5, 160), np.linspace(-reach, reach, 90))
        return x, y

    def _enlarged(self, levels: NDArray[np.float64]) -> Picture:
        return np.asarray(cv2.resize(levels.clip(0, 255).astype(np.uint8), self._size), np.uint8)

    def _light_map(self) -> Picture:
        conditions, rng = self._conditions, self._rng
        x, y = self._grid()

        def along_some_line() -> NDArray[np.float64]:
            angle = rng.uniform(0, 2 * np.pi)
            return np.asarray(x * np.cos(angle) + y * np.sin(angle))

        slope = along_some_line()
        light = 1 - conditions.unevenness * (slope - slope.min()) / np.ptp(slope)
        for _ in range(conditions.shadows):
            outside = np.abs(along_some_line() - rng.uniform(-0.3, 0.3)) - rng.uniform(0.04, 0.12)
            inside = 0.5 - 0.5 * np.tanh(outside / rng.uniform(0.008, 0.04))
            light *= 1 - rng.uniform(0.15, 0.35) * inside
        cast = 1 + conditions.warmth * np.array([-0.22, 0.0, 0.16])
        lamp = cast / cast.max() * conditions.brightness * _FULL_LIGHT
        return self._enlarged(light[..., None] * lamp)

    def _glare_map(self) -> Picture | None:
        x, y = self._grid()
        middle_x, middle_y = self._rng.uniform(-0.35, 0.35), self._rng.uniform(-0.2, 0.2)
        spread = self._rng.uniform(0.03, 0.07)
        if not self._conditions.glare:
            return None
        spot = np.exp(-((x - middle_x) ** 2 + (y - middle_y) ** 2) / (2 * spread**2))
        return self._enlarged(np.dstack([255 * self._conditions.glare * spot] * 3))

    def _noise(self) -> tuple[Picture, Picture]:
        """One band, with its two signs apart, since unsigned sums are several times quicker."""
        width, _ = self._size
        patch = self._rng.standard_normal((197, 331, 4), dtype=np.float32)
        grain = (0.8 * patch[..., :1] + 0.6 * patch[..., 1:]) * self._conditions.noise
        repeats = (1, width // patch.shape[1] + 1, 1)
        brighter, darker = (
            np.tile(side.round().clip(0, 255).astype(np.uint8), repeats)[:, :width].copy()
            for side in (grain, -grain)
        )
        return brighter, darker
