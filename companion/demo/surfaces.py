"""Table tops, and the things that families leave on them."""

from __future__ import annotations  # Naming `np.random` would load it in every table.

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.demo.conditions import Conditions, Surface
from vision.card import Picture

Size = tuple[int, int]
Colour = tuple[int, int, int]

_DYES: tuple[Colour, ...] = (
    (50, 45, 180),
    (150, 85, 40),
    (70, 125, 55),
    (60, 175, 215),
    (60, 55, 55),
    (130, 70, 130),
)
_LINEN: Colour = (218, 226, 230)


def table_top(conditions: Conditions, size: Size, rng: np.random.Generator) -> Picture:
    """The bare table from straight above, in white light."""
    return _PAINTERS[conditions.surface](size, rng)


def cluttered(bare: Picture, things: int, rng: np.random.Generator) -> Picture:
    """The table with a mug or a phone in some of its corners."""
    top = bare.copy() if things else bare
    height, width = top.shape[:2]
    for spot in rng.permutation(4)[:things]:
        x = width * (rng.uniform(0.05, 0.07) + 0.88 * (spot % 2))
        y = height * (rng.uniform(0.14, 0.18) + 0.68 * (spot // 2))
        (_mug if rng.random() < 0.5 else _phone)(top, (int(x), int(y)), rng)
    return top


def _dye(rng: np.random.Generator) -> Colour:
    return _DYES[rng.integers(len(_DYES))]


def _mottle(size: Size, cells: Size, rng: np.random.Generator) -> NDArray[np.float32]:
    coarse = rng.standard_normal(cells[::-1], dtype=np.float32)
    return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC), np.float32)


def _shaded(colour: Colour, shade: NDArray[np.floating]) -> Picture:
    channels = [cv2.convertScaleAbs(shade, alpha=level, beta=level) for level in colour]
    return np.asarray(cv2.merge(channels), np.uint8)


def _plain(colour: Colour, weave: float) -> Callable[[Size, np.random.Generator], Picture]:
    return lambda size, rng: _shaded(colour, weave * _mottle(size, (400, 225), rng))


def _wood(colour: Colour) -> Callable[[Size, np.random.Generator], Picture]:
    def paint(size: Size, rng: np.random.Generator) -> Picture:
        grain = 0.07 * _mottle(size, (9, 200), rng) + 0.06 * _mottle(size, (4, 18), rng)
        plank = int(size[1] * rng.uniform(0.2, 0.35))
        grain[plank // 2 :: plank] = -0.5
        return _shaded(colour, grain)

    return paint


def _checked(size: Size, rng: np.random.Generator) -> Picture:
    width, height = size
    check = width * rng.uniform(0.018, 0.05)
    stripes = np.add.outer(np.arange(height) // check % 2, np.arange(width) // check % 2)
    shades = np.linspace(_LINEN, _dye(rng), 3).astype(np.uint8)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-20, 20), 1)
    square = shades.take(stripes.astype(np.uint8), axis=0)
    return np.asarray(cv2.warpAffine(square, turn, size, borderMode=cv2.BORDER_REFLECT), np.uint8)


def _patterned(size: Size, rng: np.random.Generator) -> Picture:
    width, height = size
    cloth = _shaded(_LINEN if rng.random() < 0.6 else _dye(rng), 0.01 * _mottle(size, (9, 9), rng))
    for _ in range(110):
        x, y = rng.uniform(0, width), rng.uniform(0, height)
        petal, colour = width * rng.uniform(0.005, 0.014), _dye(rng)
        for angle in rng.uniform(0, 72) + 72 * np.arange(5):
            middle = (x + petal * np.cos(np.radians(angle)), y + petal * np.sin(np.radians(angle)))
            cv2.ellipse(cloth, (middle, (2 * petal, petal), angle), colour, -1, cv2.LINE_AA)
        cv2.circle(cloth, (int(x), int(y)), int(petal / 2), _dye(rng), -1, cv2.LINE_AA)
    return cloth


def _mug(top: Picture, centre: tuple[int, int], rng: np.random.Generator) -> None:
    radius, glaze, angle = int(top.shape[1] * 0.045), _dye(rng), rng.uniform(0, 2 * np.pi)
    handle = (
        int(centre[0] + 1.45 * radius * np.cos(angle)),
        int(centre[1] + 1.45 * radius * np.sin(angle)),
    )
    cv2.line(top, centre, handle, glaze, max(1, radius // 3), cv2.LINE_AA)
    for share, colour in ((1.0, glaze), (0.88, _LINEN), (0.74, (35, 65, 105))):
        cv2.circle(top, centre, int(radius * share), colour, -1, cv2.LINE_AA)


def _phone(top: Picture, centre: tuple[int, int], rng: np.random.Generator) -> None:
    width, angle = top.shape[1] * 0.075, rng.uniform(-30, 30)
    screen = (235, 230, 225) if rng.random() < 0.4 else (38, 32, 30)
    for inset, colour in ((0.0, (20, 20, 22)), (0.12 * width, screen)):
        box = cv2.boxPoints((centre, (width - inset, 2.05 * width - inset), angle))
        cv2.fillConvexPoly(top, box.astype(np.int32), colour, cv2.LINE_AA)


_PAINTERS: dict[Surface, Callable[[Size, np.random.Generator], Picture]] = {
    "felt": _plain((72, 98, 48), weave=0.025),
    "white": _plain((230, 233, 234), weave=0.004),
    "pale wood": _wood((120, 165, 200)),
    "dark wood": _wood((32, 48, 76)),
    "checked": _checked,
    "patterned": _patterned,
}
