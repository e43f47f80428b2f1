"""Small scenes round a 3×3 card, with what is true of each cell, to train the locator."""

import cmath
import json
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Reals, Spots
from vision.grid.lattice import PLACES
from vision.grid.locator import DARK, GAPLESS, WHITE
from vision.training.locator_cards import (
    PIXELS,
    SPAN,
    Style,
    any_colour,
    block,
    fill,
    hsv,
    mark,
    square,
    stroke,
    times,
)

CANVAS = SPAN * PIXELS
SIZE, PITCH = CANVAS // 2, PIXELS // 2
"""Pixels across a finished scene, and from cell to cell in it."""
TABLES = ("plain", "stock", "stock", "wood", "checks", "flowers", "photo", "photo")

_AXIS = (np.arange(SIZE, dtype=np.float32) + 0.5) / PITCH - SPAN / 2
_GRID = _AXIS + 1j * _AXIS[:, None]
_BODY = 0.14 * block(5, 5)
"""Where a cell must be in view, in cell sizes from its middle."""


@dataclass
class Truth:
    """One card of a scene. What is not known is NaN."""

    at: complex
    turn: complex
    kind: int
    side: float
    logos: Reals
    hidden: Reals
    """The share of each cell that something lies on."""
    glare: Reals
    """How near to white a reflection takes the least dazzled part of each cell."""

    @property
    def bodies(self) -> Spots:
        spots: Spots = self.at + self.turn * (PLACES[:, None] + _BODY * np.fmin(self.side, 0.9))
        return spots


@dataclass(frozen=True)
class Scene:
    picture: Picture
    cards: list[Truth]
    """From the bottom up."""
    turn: complex
    """The way that whatever is in the middle lies."""


def _under(layer: Reals, spots: Spots) -> Reals:
    x, y = (np.clip((part + SPAN / 2) * PITCH, 0, SIZE - 1) for part in (spots.real, spots.imag))
    found: Reals = layer[y.astype(int), x.astype(int)]
    return found


class Material:
    """The freely licensed photos. Cubes with gaps are left out, to measure the result on."""

    def __init__(self, photos: Path) -> None:
        lines = map(json.loads, (photos / "cube-faces.jsonl").read_text().splitlines())
        self.cubes: list[Any] = []
        self.grounds: list[Any] = []
        for line in (line for line in lines if line["gaps"] == "none"):
            photo = _opened(photos / line["file"])
            centres = np.multiply(line["centres"], photo.shape[1::-1])
            zoom = PIXELS / np.hypot(*(centres[4] - centres[3]))
            small = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            places = (np.c_[PLACES.real, PLACES.imag] + SPAN / 2) * PIXELS
            flat = cv2.findHomography(centres * zoom, places)[0]
            cube = cv2.warpPerspective(small, flat, (CANVAS,) * 2, borderMode=cv2.BORDER_REPLICATE)
            self.cubes.append((cube, [cell == "white" for cell in line["cells"]]))
            middle = centres[4] * zoom
            box = np.array([middle - 2.2 * PIXELS, middle + 2.2 * PIXELS], int).clip(0)
            parts = (
                small[:, : box[0, 0]],
                small[:, box[1, 0] :],
                small[: box[0, 1]],
                small[box[1, 1] :],
            )
            self.grounds += [part for part in parts if min(part.shape[:2]) > 2 * PIXELS]
        for path in sorted([*(photos / "set-cards").iterdir(), *(photos / "tables").iterdir()]):
            self.grounds += [cv2.pyrDown(_opened(path)), _opened(path)]
        self.hands = [
            _opened(path, cv2.IMREAD_UNCHANGED) for path in sorted((photos / "hands").iterdir())
        ]


def _opened(path: Path, flags: int = cv2.IMREAD_COLOR) -> Any:
    picture = cv2.imread(str(path), flags)
    if picture is None:
        raise FileNotFoundError(f"{path} cannot be read")
    return picture


class Painter:
    def __init__(self, photos: Path, seed: int) -> None:
        self._rng, self._material = Random(seed), Material(photos)
        self._noise = np.random.default_rng(seed).standard_normal((400, 400, 3), np.float32)

    def scene(self) -> Scene:
        rng = self._rng
        style, turn = Style.random(rng), self._heading()
        cards: list[Truth] = []
        kind = rng.choices(["cards", "cube", "table", "decoys"], [64, 8, 13, 15])[0]
        if kind == "cube":
            canvas, cards = self._real_cube(style)
        elif kind == "table":
            canvas = self._table(style, turn, rng.choice(["checks", "checks", "flowers", "photo"]))
        else:
            canvas = self._table(style, self._heading(), rng.choice(TABLES))
            cards = (self._lay if kind == "cards" else self._decoys)(canvas, style, turn)
        picture = cv2.resize(canvas, (SIZE, SIZE), interpolation=cv2.INTER_AREA).astype(np.float32)
        if rng.random() < (0.42 if cards else 0.15):
            hand, alpha = self._real_hand() if rng.random() < 0.2 else self._fingers()
            picture = cv2.blendLinear(hand, picture, alpha, 1 - alpha)
            for card in cards:
                card.hidden = np.maximum(card.hidden, _under(alpha, card.bodies).mean(axis=1))
        return Scene(self._filmed(self._lit(picture, cards)), cards, turn)

    def grain(self, height: int, width: int) -> Reals:
        top, left = (self._rng.randrange(len(self._noise) - SIZE) for _ in range(2))
        return self._noise[top : top + height, left : left + width]

    def _heading(self, length: float = 1.0) -> complex:
        return cmath.rect(length, self._rng.uniform(0, 2 * np.pi))

    def _near(self, spread: float) -> complex:
        return complex(self._rng.gauss(0, spread), self._rng.gauss(0, spread))

    def _table(self, style: Style, heading: complex, kind: str) -> Any:
        """A check or a flower lies squarely in the middle, as the finder would outline it."""
        rng = self._rng
        if kind == "photo":
            photo = rng.choice(self._material.grounds)
            middle = [rng.uniform(0, side) for side in photo.shape[1::-1]]
            turn = cv2.getRotationMatrix2D(middle, rng.uniform(0, 360), rng.uniform(0.8, 2))
            turn[:, 2] += CANVAS / 2 - np.array(middle)
            return cv2.warpAffine(photo, turn, (CANVAS,) * 2, borderMode=cv2.BORDER_REFLECT)
        colour = rng.choice([any_colour(rng), times(style.inks[0], rng.uniform(0.88, 1))])
        if kind == "stock":
            colour = times(
                style.stock, rng.uniform(0.9, 1.05) if style.kind == WHITE else 2 * rng.random()
            )
        elif kind == "wood":
            colour = hsv(rng.uniform(15, 40), rng.uniform(0.3, 0.7), rng.uniform(0.15, 0.85))
        mottle = self.grain(rng.choice([4, 40]), rng.choice([4, 40]))[..., :1]
        shade = 1 + mottle * rng.uniform(0, 0.15 if kind == "wood" else 0.03)
        canvas: Any = cv2.resize((shade * colour).clip(0, 255).astype(np.uint8), (CANVAS,) * 2)
        if kind == "checks":
            stripes = np.add.outer(np.arange(40) % 2, np.arange(40) % 2) % rng.choice([2, 3, 3])
            dye = any_colour(rng)
            checks = np.linspace(colour, dye, 3).astype(np.uint8)[stripes]
            size = rng.choice([1, 1, rng.uniform(0.4, 1.2), rng.uniform(1, 3.5)])
            x, y = rng.choice([20, 21, 20, 21, 20.5]), rng.choice([20, 21, 20, 21, 20.5])
            turn = cv2.getRotationMatrix2D((x, y), -np.degrees(np.angle(heading)), PIXELS * size)
            turn[:, 2] += CANVAS / 2 - np.array([x, y])
            return cv2.warpAffine(checks, turn, (CANVAS,) * 2, flags=cv2.INTER_NEAREST)
        for flower in range(rng.randint(2, 12) if kind == "flowers" else 0):
            petals = np.exp(0.4j * np.pi * np.arange(5))[:, None] * self._heading(
                rng.uniform(0.15, 1)
            )
            petal, at = square(1, 1), self._near(2.5 if flower else 0.2)
            fill(canvas, at + petals * (1 + petal.real + 0.5j * petal.imag), [any_colour(rng)] * 5)
            fill(canvas, at + petals[:1] * petal / 2, [any_colour(rng)])
        return canvas

    def _places(self, style: Style, turn: complex) -> list[tuple[complex, complex]]:
        """Alone, on a stack, in a block of touching cards, or in a heap. From the bottom up."""
        rng = self._rng
        layout = rng.choices(["alone", "stack", "block", "heap"], [25, 35, 27, 13])[0]
        if layout == "block":
            slack = rng.choice([0, 0, 0, 0.02, 0.06])
            step, share = 2 * (style.edge + slack), rng.uniform(0.4, 0.9)
            return [
                (turn * step * place + self._near(slack), turn * cmath.rect(1, rng.gauss(0, slack)))
                for place in PLACES.tolist()
                if not place or rng.random() < share
            ]
        spread, askew = rng.choice([0.2, 0.55, 0.55, 0.8]), rng.choice([0.03, 0.26, 0.26, 0.6])
        places = [
            (self._near(spread), turn * cmath.rect(1, rng.gauss(0, askew)))
            for _ in range(rng.randint(1, 3) if layout == "stack" else 0)
        ]
        if places and rng.random() < 0.1:
            places[-1] = (turn * rng.choice(PLACES.tolist()) + self._near(0.04), turn)
        places.append((0j, turn))
        for _ in range(rng.randint(1, 2) if layout == "heap" else 0):
            places.append((self._heading(rng.uniform(1.8, 3.4)), self._heading()))
        return places

    def _lay(self, canvas: Picture, style: Style, turn: complex) -> list[Truth]:
        rng = self._rng
        cards: list[Truth] = []
        places = self._places(style, turn)
        if len(places) == 1 and rng.random() < 0.4:
            for _ in range(rng.randint(1, 4)):
                at = self._heading(rng.uniform(1.7, 2.2))
                finger = np.array([at, at + self._heading(3)])
                stroke(canvas, finger, self._skin(), rng.uniform(0.7, 1.6))
            style.cube_side(canvas, 0, turn, rng)
        for at, turn in places:
            for card in cards:
                spots = (card.bodies - at) / turn
                share = (np.maximum(abs(spots.real), abs(spots.imag)) < style.edge).mean(axis=1)
                card.hidden = np.maximum(card.hidden, share)
            if at and rng.random() < 0.15:
                style.other(canvas, at, turn, rng)
            else:
                logos = np.array(style.face(canvas, at, turn, rng), float)
                cards.append(
                    Truth(at, turn, style.kind, style.side, logos, np.zeros(9), np.zeros(9))
                )
        return cards

    def _decoys(self, canvas: Picture, style: Style, turn: complex) -> list[Truth]:
        """Other cards, a cell or four of a large card, or tiles, keys or patchwork."""
        rng = self._rng
        kind = rng.choices(["large", "cards", "tiles", "keys", "patchwork"], [38, 42, 7, 6, 7])[0]
        if kind == "cards":
            for at, own in self._places(style, turn):
                style.other(canvas, at, own, rng)
        elif kind == "large":
            one_cell = rng.random() < 0.75
            at = rng.choice(PLACES.tolist()) if one_cell else 0.5 + 0.5j
            turn *= rng.uniform(2.6, 4.2) if one_cell else rng.uniform(1.65, 1.9)
            style.face(canvas, turn * at, turn, rng)
        else:
            places = turn * (
                block(rng.randint(4, 8), rng.randint(4, 8)) + rng.choice([0, 0.5 + 0.5j])
            )
            cell = turn * square(style.side / 2, style.rounding)
            fill(canvas, places[:, None] + turn * square(0.6), [style.stock] * len(places))
            colour = rng.choice([any_colour(rng), style.inks[0]])
            fill(canvas, places[:, None] + cell, [colour] * len(places))
            if kind == "patchwork":
                style.cells(canvas, places, turn, rng)
            pen = [rng.choice([(255.0,) * 3, (20.0,) * 3, any_colour(rng)])]
            for place in places.tolist() if kind == "keys" else ():
                mark(canvas, place, 0.25, pen, rng)
        return []

    def _real_cube(self, style: Style) -> tuple[Any, list[Truth]]:
        """A photo, which may have gaps drawn between its cells."""
        rng = self._rng
        photo, whites = rng.choice(self._material.cubes)
        canvas, kind = photo.copy(), GAPLESS
        if style.kind != GAPLESS and rng.random() < 0.5:
            kind = style.kind
            shapes = np.array([square(1.55, 0.08)])
            gaps = np.zeros_like(canvas)
            fill(gaps, shapes, [(1, 1, 1)])
            fill(gaps, PLACES[:, None] + square(style.side / 2, style.rounding), [(0, 0, 0)] * 9)
            light = np.quantile(photo[::8, ::8], 0.99) / 255 if kind != DARK else 1
            canvas[gaps[..., 0] > 0] = np.clip(times(style.stock, float(light)), 0, 255)
        logos = np.where((PLACES == 0) & whites, np.nan, 0)
        return canvas, [Truth(0j, 1 + 0j, kind, np.nan, logos, np.zeros(9), np.zeros(9))]

    def _skin(self) -> tuple[float, ...]:
        rng = self._rng
        return hsv(rng.uniform(5, 30), rng.uniform(0.2, 0.62), rng.uniform(0.25, 1))

    def _fingers(self) -> tuple[Any, Any]:
        """Fingers that reach in, or now and then a coin or a pen, and their opacity."""
        rng = self._rng
        card_wide = rng.random() < 0.7
        tip = self._heading(rng.uniform(0.9, 1.5) if card_wide else rng.uniform(0, 2.5))
        along = tip / abs(tip) * cmath.rect(1, rng.gauss(0, 0.5))
        half, colour, length = rng.uniform(0.28, 0.6), self._skin(), 9.0
        if rng.random() < 0.12:
            colour, length = rng.choice([any_colour(rng), colour]), rng.choice([0.0, 9.0])
            half = rng.uniform(0.55, 0.8) if not length else half
        spots = ((_GRID - tip) / along).astype(np.complex64)
        depth = np.full((SIZE, SIZE), -1, np.float32)
        for finger in range(rng.choice([1, 1, 1, 2, 4]) if length else 1):
            own = spots - finger * complex(rng.uniform(0, 0.6), 2.05 * half)
            depth = np.maximum(depth, half - np.abs(own - own.real.clip(0, length)))
        shade = 1 - rng.choice([0, 0.15, 0.3, 0.4]) * (1 - depth / (0.6 * half)).clip(0, 1)
        if rng.random() < 0.4:
            shade += rng.uniform(-0.08, 0.2) * (np.abs(spots) < 0.65 * half)
        alpha = (0.5 + depth * rng.uniform(6, 16)).clip(0, 1)
        return cv2.merge([shade * level for level in colour]), alpha

    def _real_hand(self) -> tuple[Any, Any]:
        rng = self._rng
        hand = rng.choice(self._material.hands)
        turn = cv2.getRotationMatrix2D((150, 100), rng.uniform(0, 360), rng.uniform(0.45, 0.8))
        at = self._heading(rng.uniform(2.5, 5.5) * PITCH)
        turn[:, 2] += np.array([SIZE / 2 - 150 + at.real, SIZE / 2 - 100 + at.imag])
        placed = cv2.warpAffine(hand, turn, (SIZE, SIZE)).astype(np.float32)
        tone = np.array(self._skin(), np.float32) / np.array([140, 160, 195], np.float32)
        return placed[..., :3] * tone, placed[..., 3] / np.float32(255)

    def _lit(self, picture: Any, cards: list[Truth]) -> Any:
        """Shadows, and a lamp's reflection."""
        rng = self._rng
        if rng.random() < 0.5:
            edge = ((_GRID * self._heading()).real - rng.uniform(-2, 2)) * rng.uniform(0.2, 2) ** 2
            light = (1 - rng.uniform(0.1, 0.5) * edge.clip(0, 1)).astype(np.float32)
            picture = picture * cv2.merge([light] * 3)
        if rng.random() < 0.3:
            broad = rng.random() < 0.5
            reach = rng.uniform(1.5, 5) if broad else rng.uniform(0.15, 1)
            apart = np.abs(_GRID - self._near(2 if broad else 0.8)) / reach
            height = rng.uniform(0.15, 0.7) if broad else min(1, rng.uniform(0.4, 1.3))
            veil = (height * np.exp(-(apart ** rng.choice([2, 4])))).astype(np.float32)
            picture = picture + (255 - picture) * cv2.merge([veil] * 3)
            for card in cards:
                card.glare = np.sort(_under(veil, card.bodies))[:, 4]
        return picture

    def _filmed(self, picture: Any) -> Any:
        """A cast, dimness, blur and JPEG."""
        rng = self._rng
        cast = np.exp(rng.gauss(0, 0.14) * np.array([-1.2, 0, 0.8]))
        gain = cast / cast.max() * rng.choice([rng.uniform(0.16, 0.75), rng.uniform(0.7, 1.2)])
        picture = cv2.transform(picture, np.c_[np.diag(gain), np.full(3, rng.random() ** 3 * 20)])
        if rng.random() < 0.65:
            picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, rng.choice([0.8, 1.6])))
        picture = cv2.convertScaleAbs(picture)
        if rng.random() < 0.4:
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92)])[1]
            return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
        return picture
