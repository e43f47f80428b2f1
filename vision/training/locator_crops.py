"""Crops of scenes about roughly right outlines, with the locator's right answers."""

import cmath
from collections import deque
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from vision.card import Picture
from vision.grid.arrays import Reals
from vision.grid.lattice import CORNERS, PLACES, distance_out, pitch_of, posed, project
from vision.grid.locator import CROP, CROP_PITCH, MAP
from vision.training.locator_cards import SPAN
from vision.training.locator_scenes import PITCH, Painter, Scene, Truth

Batch = tuple[Picture, Reals, Reals]
"""Crops, their answers and their maps. An answer that is not asked for is NaN."""

ECHO = 100
"""Batches after which a crop is seen again."""
POOL, FRESH = 8000, 0.17
"""Scenes kept to crop from, and new scenes for each crop."""
REACHES = (1.4, 1.8)
"""Pitches from a crop's middle within which a card is the one meant: at first, and failing that."""
HIDDEN, DAZZLED = (0.05, 0.2), (0.6, 0.8)
"""Shares below which a cell is clear and above which it is not. Between, either answer will do."""
SCALES = (0.55, 1.7)
"""A crop's pitch, in the card's, beyond which it is a crop of something else."""
MOST_HIDDEN = 5
"""Cells of a card that is still worth reporting as covered."""

_NO_CARD = Truth(0j, 1 + 0j, 0, 0, np.zeros(9), np.zeros(9), np.zeros(9))
_AXIS = ((np.arange(MAP) + 0.5) / MAP - 0.5) * CROP / CROP_PITCH
_MAP_SPOTS = (_AXIS + 1j * _AXIS[:, None]).ravel()
_HALF = (SPAN * PITCH - 1) / 2
_TO_SCENE = np.array([[PITCH, 0, _HALF], [0, PITCH, _HALF], [0, 0, 1]])
_FROM_CROP = np.array([[1, 0, 0.5 - CROP], [0, 1, 0.5 - CROP], [0, 0, 2 * CROP_PITCH]])


def _verdict(shares: Reals, limits: tuple[float, float]) -> Reals:
    return np.where(shares <= limits[0], 0, np.where(shares >= limits[1], 1, np.nan))


def _mirrored(crops: Picture, answers: Reals, maps: Reals) -> Batch:
    """With x and y changed over."""
    offsets, waves = [2, 1, 8, 7, 6, 5, 4, 3], [6, 7, 4, 5]
    return (
        crops.swapaxes(1, 2),
        answers[:, [0, *offsets, 9, 10]],
        maps[:, [0, 1, 2, 3, *waves]].swapaxes(2, 3),
    )


class Cropper:
    def __init__(self, photos: Path, seed: int) -> None:
        self._painter, self._rng = Painter(photos, seed), Random(seed + 1)
        self._pool = [self._painter.scene() for _ in range(POOL // 20)]
        self._past: deque[Batch] = deque(maxlen=ECHO)

    def batch(self, count: int) -> Batch:
        """Half are new, and half are mirror images of earlier ones, which cost nothing to make."""
        self._past.append(self._new(count // 2))
        pairs = zip(self._past[-1], _mirrored(*self._past[0]), strict=True)
        crops, answers, maps = map(np.concatenate, pairs)
        return crops, answers, maps

    def _new(self, count: int) -> Batch:
        self._pool = self._pool[-POOL:] + [self._painter.scene() for _ in range(int(count * FRESH))]
        scenes = self._rng.sample(self._pool, count)
        views = np.array([self._view(scene) for scene in scenes])
        crops = np.array(list(map(self._crop, scenes, views)))
        return crops, *_answers(list(map(_meant, scenes, views)), views)

    def _view(self, scene: Scene) -> Reals:
        """The crop's pitches to the scene's: near a card, and now and then a whole cell off."""
        rng = self._rng
        near = [card for card in scene.cards if not card.at or rng.random() < 0.1]
        near = [card for card in near if abs(card.at) < 2.5]
        at, turn = (near[-1].at, near[-1].turn) if near else (0j, scene.turn)
        rough = rng.choice([0.3, 1, 1, 2.2])
        shift = complex(rng.gauss(0, 0.15), rng.gauss(0, 0.15)) * rough
        if rng.random() < (0.36 if near else 0.1):
            anywhere = complex(rng.uniform(0, 1.5), rng.uniform(0, 1.2))
            shift += rng.choice([1, 1, 1 + 1j, *[anywhere] * 4]) * 1j ** rng.randrange(4)
        error = cmath.exp(complex(0.02 + rng.gauss(0, 0.075), rng.gauss(0, 0.08)) * rough)
        if rng.random() < 0.06:
            # The outline of one cell, of several cards, or of a card whose sides were mistaken.
            error *= rng.choice([0.33, 2.2, cmath.rect(1, 0.5), cmath.rect(1, 0.75)])
        a, b, c, d, e, f = (rng.gauss(0, 0.04 * rough) for _ in range(6))
        bend = np.array([[1 + a, b, 0], [c, rng.choice([1, -1]) + d, 0], [e / 3, f / 3, 1]])
        view: Reals = posed(at + turn * shift, turn * error * 1j ** rng.randrange(4)) @ bend
        return view

    def _crop(self, scene: Scene, view: Reals) -> Any:
        rng = self._rng
        large = cv2.warpPerspective(
            scene.picture,
            _TO_SCENE @ view @ _FROM_CROP,
            (2 * CROP, 2 * CROP),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        crop: Any = cv2.resize(large, (CROP, CROP), interpolation=cv2.INTER_AREA)
        if rng.random() < 0.12:
            # The picture ends here, and its last pixels are repeated.
            turned, last = np.rot90(crop, rng.randrange(4)), rng.randint(1, 6)
            turned[:last] = turned[last]
        crop = cv2.transform(crop, np.diag([rng.gauss(1, 0.05) for _ in range(3)]))
        grain = self._painter.grain(CROP, CROP)
        return cv2.addWeighted(crop, 1, grain, rng.uniform(0, 3), 0, dtype=cv2.CV_8U)


def _meant(scene: Scene, view: Reals) -> Truth:
    """The top card near the middle of the view, if enough of it shows."""
    if not SCALES[0] < pitch_of(view) < SCALES[1]:
        return _NO_CARD
    for reach, card in product(REACHES, reversed(scene.cards)):
        off = (complex(view[0, 2], view[1, 2]) - card.at) / card.turn
        if max(abs(off.real), abs(off.imag)) < reach:
            return card if (card.hidden > 0.5).sum() <= MOST_HIDDEN else _NO_CARD
    return _NO_CARD


def _answers(cards: list[Truth], views: Reals) -> tuple[Reals, Reals]:
    """Whether each is a card, its corners' offsets, its cells' side and its stock; and the maps."""
    to_card = np.array([posed(-card.at / card.turn, 1 / card.turn) for card in cards]) @ views
    to_crop = np.linalg.inv(to_card)
    ring = project(to_crop, 1.5 * CORNERS)
    ring = np.take_along_axis(ring, np.argsort(np.angle(ring - ring.mean(1, keepdims=True))), 1)
    offsets = np.ascontiguousarray(ring - 1.5 * CORNERS).view(float)
    answers = np.c_[np.ones(len(cards)), offsets, [(card.side, card.kind) for card in cards]]

    spots = project(to_card, _MAP_SPOTS)
    inside, nearest = distance_out(spots) < 1.5, np.round(spots)
    cell = (nearest.real.clip(-1, 1) + 3 * nearest.imag.clip(-1, 1) + 4).astype(int)
    hidden, logos, glare = np.array([(c.hidden, c.logos, c.glare) for c in cards]).swapaxes(0, 1)
    # Glare is taught so that it is not taken for a finger. The reader does not use its map.
    flags = np.array([_verdict(hidden, HIDDEN), logos, _verdict(glare, DAZZLED)])
    flags[1:, hidden > HIDDEN[0]] = np.nan
    central = inside & (distance_out(spots - nearest) < 0.36)
    flags = np.where(central, np.take_along_axis(flags, cell[None], 2), np.nan)
    # Where each place lies within its cell, which is far quicker to learn from than corners.
    phase = 2 * np.pi * (_MAP_SPOTS - np.take_along_axis(project(to_crop, PLACES), cell, 1))
    waves = [
        wave(np.float32(part)) for part in (phase.real, phase.imag) for wave in (np.cos, np.sin)
    ]
    maps = np.stack([*flags, inside, *np.where(inside, waves, np.nan)], axis=1)

    none = np.array([card is _NO_CARD for card in cards])
    answers[none], answers[none, 0], maps[none] = np.nan, 0, np.nan
    return answers.astype(np.float32), maps.reshape(len(cards), -1, MAP, MAP).astype(np.float32)
