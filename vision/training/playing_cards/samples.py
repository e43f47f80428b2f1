"""One invented card as a camera sees it on a table, and cuts of it as the finder might make."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import Floats
from vision.playing_cards import encoding
from vision.playing_cards.encoding import BACK, JOKER, OTHER, SUITED
from vision.playing_cards.pack import COURTS, RANKS, SUITS
from vision.training.drawing import cards, hands
from vision.training.drawing.camera import exposed, filmed, lit
from vision.training.drawing.dice import Dice
from vision.training.drawing.prints import blend, panel
from vision.training.drawing.tables import corners_of, table_top
from vision.training.playing_cards import faces
from vision.training.playing_cards.faces import HEIGHT, WIDTH, Printery

EDGE = 28
"""Pixels of table round the card."""
SIZE = (WIDTH + 2 * EDGE, HEIGHT + 2 * EDGE)
KINDS = {SUITED: 80, JOKER: 5, BACK: 5, OTHER: 10}
"""How often each is drawn."""
RANK_WEIGHTS = [2.6 if rank in COURTS else 1 for rank in RANKS]
"""A court card has no pips to count, so it needs more practice."""
OUT_OF_FOCUS, FOCUS_BLUR = 0.25, (0.008, 0.032)
"""How often, and by what share of a card's width. There a spade must give doubt, and no club."""
_CORNERS = corners_of((EDGE, EDGE, EDGE + WIDTH, EDGE + HEIGHT))
_STRANGERS = [
    one for one in cards.PAINTERS if one not in (cards.playing_card, cards.patterned_back)
]


@dataclass(frozen=True, eq=False)
class Photo:
    picture: Picture
    kind: int
    rank: int
    suit: int

    @property
    def corners(self) -> Floats:
        return np.asarray(_CORNERS * self.picture.shape[1::-1] / SIZE, np.float32)


class Studio:
    """Keeps the tables and hands, which are slow to draw, and the last few cards for piles."""

    def __init__(self, dice: Dice, printery: Printery, props: int = 300) -> None:
        self._dice, self._printery = dice, printery
        material = printery.material
        self._tables = [table_top(dice, material, 336, WIDTH)[0] for _ in range(props)]
        self._hands = [hands.hand_sprite(dice, material) for _ in range(props)]
        self._earlier: deque[Picture] = deque(maxlen=20)

    def photo(self) -> Photo:
        dice = self._dice
        (kind,) = dice.choices(list(KINDS), list(KINDS.values()))
        (rank,), suit = dice.choices(range(len(RANKS)), RANK_WEIGHTS), dice.randrange(len(SUITS))
        face, picture = self._face(kind, RANKS[rank], SUITS[suit]), self._table()
        if self._earlier and dice.chance(0.4):
            for _ in range(dice.randint(1, 3)):
                x, y = dice.noise(2) * dice.ratio(5, 40)
                self._lay(
                    picture, dice.choice(self._earlier), x, y, dice.gauss(0, 1) * dice.ratio(3, 40)
                )
        if face is not None:
            sprite = self._sprite(face)
            self._lay(picture, sprite, 0, 0, 0)
            self._earlier.append(sprite)
        if dice.chance(0.2):
            self._touch(picture)
        return Photo(self._filmed(picture), kind, rank, suit)

    def _face(self, kind: int, rank: str, suit: str) -> Picture | None:
        dice, printery = self._dice, self._printery
        if kind == SUITED:
            return faces.suited_card(dice, printery, rank, suit)
        if kind != OTHER:
            return (faces.joker if kind == JOKER else faces.back)(dice, printery)
        if dice.chance(0.15):
            return None
        art = dice.choice([*_STRANGERS, cards.marked_card])(dice, dice, printery.material, 134)
        return np.asarray(cv2.resize(art, (WIDTH, HEIGHT)), np.uint8)

    def _table(self) -> Picture:
        table = self._dice.choice(self._tables)
        left, top = (self._dice.randint(0, len(table) - side) for side in SIZE)
        return table[top : top + SIZE[1], left : left + SIZE[0]].copy()

    def _sprite(self, face: Picture) -> Picture:
        """On tinted stock, with round corners and an edge."""
        dice = self._dice
        if dice.chance(0.06):  # A sleeve, a printed border, or a line drawn on the film.
            cv2.rectangle(face, (0, 0), (WIDTH, HEIGHT), dice.ink(), dice.randint(2, 9))
        sprite = cv2.cvtColor(cv2.transform(face, np.diag(dice.pale()) / 265), cv2.COLOR_BGR2BGRA)
        rim = int(dice.uniform(90, 230))
        cv2.rectangle(sprite, (0, 0), (WIDTH - 1, HEIGHT - 1), (rim,) * 3, dice.choice((1, 1, 2)))
        cover = np.zeros((HEIGHT, WIDTH), np.uint8)
        panel(cover, (0, 0, WIDTH, HEIGHT), (255,) * 3, dice.uniform(2, 13))
        sprite[..., 3] = cover
        return np.asarray(sprite, np.uint8)

    def _lay(self, picture: Picture, sprite: Picture, x: float, y: float, degrees: float) -> None:
        warp = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), degrees, 1)
        warp[:, 2] += np.array([EDGE + x, EDGE + y])
        _paste(picture, sprite, warp)

    def _touch(self, picture: Picture) -> None:
        """Fingers from beyond the card, most often over an index."""
        dice = self._dice
        corner = _CORNERS[dice.choice((0, 0, 0, 1, 2, 2, 2, 3))]
        inwards = _CORNERS.mean(axis=0) - corner
        tip = corner + inwards * dice.uniform(0.15, 0.6) + dice.noise(2) * 12
        heading = math.degrees(math.atan2(inwards[1], inwards[0])) + dice.gauss(0, 35)
        fingertips = (hands.LENGTH - 8, hands.BREADTH / 2)
        warp = cv2.getRotationMatrix2D(fingertips, -heading, dice.uniform(3, 5))
        warp[:, 2] += tip - fingertips
        _paste(picture, dice.choice(self._hands), warp)

    def _filmed(self, picture: Picture) -> Picture:
        dice = self._dice
        zoom, lean = dice.ratio(0.27, 1), dice.choice((1, 1, dice.uniform(0.6, 1)))
        across, down = dice.sample((zoom, zoom * lean), 2)
        if dice.chance(0.12):
            streak = dice.sample((1, dice.randint(2, 6)), 2)
            picture = np.asarray(cv2.blur(picture, streak), np.uint8)
        if dice.chance(OUT_OF_FOCUS):
            spread = WIDTH * dice.uniform(*FOCUS_BLUR)
            picture = np.asarray(cv2.GaussianBlur(picture, (0, 0), spread), np.uint8)
        if dice.chance(0.25):  # Overexposed white eats into thin print.
            curve = 255 * (np.arange(256) / 255) ** dice.ratio(0.5, 1.6) * dice.uniform(1, 1.3)
            soft = cv2.blur(picture, (3, 3))
            picture = np.asarray(cv2.LUT(soft, curve.clip(0, 255).astype(np.uint8)), np.uint8)
        small = cv2.resize(cv2.blur(picture, (int(1 / zoom) | 1,) * 2), None, fx=across, fy=down)
        return filmed(lit(np.asarray(small, np.uint8), dice), dice)


def _paste(picture: Picture, sprite: Picture, warp: cv2.typing.MatLike) -> None:
    placed = np.asarray(cv2.warpAffine(sprite, warp, SIZE), np.uint8)
    colour = np.asarray(cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), np.uint8)
    blend(picture, colour, placed[..., 3])


def sample(photo: Photo, dice: Dice) -> tuple[Picture, Floats]:
    """A cut of the photo, and its kind, rank and suit."""
    corners, kind = np.roll(photo.corners, dice.choice((0, 2)), axis=0), photo.kind
    middle, size = corners.mean(axis=0), np.ptp(corners, axis=0)
    if dice.chance(0.07):
        corners, kind = _amiss(corners, dice), BACK if kind == BACK else OTHER
    slip = dice.choice((0.004, 0.008, 0.015, 0.025))
    sides = 1 + dice.noise(2) * 2 * slip + dice.choice((0, 0, 0, dice.uniform(-0.08, 0.16)))
    corners = middle + (corners - middle) * sides + (dice.noise(4, 2) + dice.noise(2)) * slip * size
    card = encoding.cut(exposed(photo.picture, dice), corners.astype(np.float32))
    return card, np.array([kind, photo.rank, photo.suit], np.float32)


def _amiss(corners: Floats, dice: Dice) -> Floats:
    """The card on its side, or only a part of it."""
    if dice.chance(0.7):
        return np.roll(corners, 1, axis=0)
    hub = dice.choice([*corners[1::2], corners.mean(axis=0)])
    share = np.array([dice.uniform(0.35, 0.6), dice.uniform(0.35, 0.55)], np.float32)
    return np.asarray(np.roll(hub + (corners - hub) * share, dice.randrange(4), axis=0), np.float32)
