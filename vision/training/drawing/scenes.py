"""A whole scene: a table, cards and hands under a lamp, through a cheap camera."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import Floats
from vision.training.drawing import hands
from vision.training.drawing.camera import filmed, lit
from vision.training.drawing.cards import PAINTERS, Painters, deck_of, numbered_tile, plain_tile
from vision.training.drawing.dice import Colour, Dice
from vision.training.drawing.layouts import Layout, Spot, board, layout, runs
from vision.training.drawing.material import Material
from vision.training.drawing.prints import blank, blend, mottle, panel, tinted
from vision.training.drawing.tables import corners_of, table_top

SIDE = 336
HAND = 255
"""In `Scene.owners`, where 0 is the table and n is card n − 1."""
_MARGIN = 10
"""Pixels round a sprite, for its shadow."""


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Picture
    owners: Picture
    """What is on top at each pixel."""
    cards: Floats
    """N × 4 × 2: each card's corners, clockwise."""
    in_view: Floats
    """The share of each card, of what is in the picture, that nothing lies on."""
    decoys: list[Floats]
    """The corners of things that are not cards."""
    card_width: float
    to_find: tuple[int, ...] = ()
    """The numbers of the cards that the finder's second network should outline."""
    mistakes: tuple[Floats, ...] = ()
    """The corners of what the finder's first network wrongly takes for cards."""
    near_misses: tuple[tuple[Floats, int], ...] = ()
    """The corners of its poor outlines of true cards, each with its card's number."""


def draw_scene(
    dice: Dice, material: Material, painters: Painters = PAINTERS, usual: Layout = layout
) -> Scene:
    # Close-ups teach that a panel or a cell printed on a card is not itself a card.
    width = dice.ratio(110, 260) if dice.chance(0.08) else dice.ratio(40, 72)
    view = _viewpoint(dice)
    faces = deck_of(dice, material, dice.randint(2, 5), painters)
    first = faces[0].picture
    # A border in the table's colour cannot be seen, so only cards with none lie on their own stock.
    borderless = np.array_equal(first[1, 1], first[len(first) // 2, 13])
    plain = faces[0].painter is plain_tile
    stock = first[1, 1].tolist() if borderless and not plain and dice.chance(0.18) else None
    top, decoys = table_top(dice, material, SIDE, width, stock)
    picture = cv2.warpPerspective(top, view, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    tiles = faces[0].painter is numbered_tile
    in_runs = dice.chance(0.65 if tiles else 0.04)
    flush = in_runs and dice.chance(0.7 if tiles else 0.2)
    canvas = _Canvas(np.asarray(picture, np.uint8), dice, flush)
    if dice.chance(0.1):
        canvas.reach(hands.hand_sprite(dice, material), width, None)
    others = deck_of(dice, material, 1, painters) if dice.chance(0.15) else []
    others = [face for face in others if face.painter is not plain_tile]
    arrange = board if plain else runs if in_runs else usual
    for spot in arrange(dice, SIDE, width, width * len(first) / first.shape[1])[:200]:
        odd = bool(others) and not in_runs and dice.chance(0.25)
        face = dice.choice(others if odd else faces).picture
        across = width * (dice.uniform(0.75, 1.25) if odd else 1)
        corners = _seen(spot.corners(across, across * face.shape[0] / face.shape[1]), view)
        # A card near a leaning camera's horizon would be drawn without end.
        if abs(corners).max() < 3 * SIDE and cv2.isContourConvex(corners):
            canvas.lay(face, corners + dice.noise(4, 2) * np.float32(0.006 * width))
    for _ in range(dice.choice((0, 0, 0, 1, 1, 2))):
        target = dice.choice(canvas.cards).mean(axis=0) if canvas.cards else None
        skin = _like_skin(top, dice) if dice.chance(0.6) else None
        canvas.reach(hands.hand_sprite(dice, material, skin), width, target)
    seen = np.bincount(canvas.owners.ravel(), minlength=HAND)[1 : len(canvas.cards) + 1]
    cards = np.array(canvas.cards, np.float32).reshape(-1, 4, 2)
    return Scene(
        filmed(lit(canvas.picture, dice), dice),
        canvas.owners,
        cards,
        (seen / np.maximum(canvas.areas, 1)).astype(np.float32),
        [_seen(corners_of(box), view) for box in decoys],
        float(np.median(widths(cards))) if len(cards) else width,
    )


def _like_skin(top: Picture, dice: Dice) -> Colour | None:
    """Nearly the table's colour, if a hand could have that, as it could a wood's."""
    blue, green, red = top[::16, ::16].mean(axis=(0, 1)) * dice.uniform(0.95, 1.25)
    if not 0.3 * red < blue < green < 0.9 * red:
        return None
    return (
        min(255, round(blue * dice.uniform(1, 1.3))),
        min(255, round(green)),
        min(255, round(red)),
    )


def widths(cards: Floats) -> Floats:
    """The short side of each card."""
    sides = np.linalg.norm(cards - cards[:, [1, 2, 3, 0]], axis=2)
    return np.asarray((sides[:, :2] + sides[:, 2:]).min(axis=1) / 2, np.float32)


class _Canvas:
    """Tiles that lie `flush` are one way up, shade only the table, and hardly show their seams."""

    def __init__(self, picture: Picture, dice: Dice, flush: bool) -> None:
        self.picture, self.owners = picture, np.zeros((SIDE, SIDE), np.uint8)
        self.cards: list[Floats] = []
        self.areas: list[int] = []
        self._dice, self._flush = dice, flush
        self._rounding = dice.choice((0, 0.03, 0.05, 0.08, 0.12))
        self._rim = dice.uniform(0.88 if flush else 0.7, 1)
        self._shadow, self._fall = dice.uniform(0.05, 0.5), dice.noise(2) * dice.ratio(0.4, 2.5)
        self._thickness = dice.noise(2) * 3 if dice.chance(0.12) and not flush else None

    def lay(self, face: Picture, corners: Floats) -> None:
        dice = self._dice
        width = max(8, round(float(widths(corners[None])[0]) * 1.15))
        height = round(width * face.shape[0] / face.shape[1])
        upside_down = dice.chance(0.05 if self._flush else 0.5)
        art = cv2.resize(face[::-1, ::-1] if upside_down else face, (width, height))
        art = cv2.convertScaleAbs(art, alpha=dice.uniform(0.98 if self._flush else 0.93, 1))
        if not self._flush and dice.chance(0.15):  # It is bent, or worn.
            blotches = mottle(dice, width, height, dice.randint(2, 5), dice.randint(2, 5))
            shading = tinted(blotches, (dice.randint(170, 240),) * 3, (255,) * 3)
            art = cv2.multiply(art, shading, scale=1 / 255)
        for edge in (art[0], art[-1], art[:, 0], art[:, -1]):
            edge[:] = edge * self._rim
        cover = np.zeros((height + 2, width + 2), np.uint8)
        panel(cover, (1.5, 1.5, width + 0.5, height + 0.5), (255,) * 3, self._rounding * width)
        sprite = np.dstack([cv2.copyMakeBorder(art, 1, 1, 1, 1, cv2.BORDER_REPLICATE), cover])
        flat = corners_of((0.5, 0.5, width + 0.5, height + 0.5))
        if self._thickness is not None:
            wall = np.dstack([blank(width + 2, height + 2, art[2, 2].tolist()) // 3 * 2, cover])
            self._paste(wall, cv2.getPerspectiveTransform(flat, corners + self._thickness), 0, 1)
        self.cards.append(corners)
        warp = cv2.getPerspectiveTransform(flat, corners - np.float32(0.5))
        self.areas.append(self._paste(sprite, warp, len(self.cards), 1))

    def reach(self, sprite: Picture, card_width: float, target: Floats | None) -> None:
        dice = self._dice
        if target is None or dice.chance(0.3):
            target = np.array([dice.uniform(0.1, 0.9) * SIDE for _ in "xy"], np.float32)
        zoom = card_width * dice.ratio(0.8, 2.6) / hands.PALM
        angle = dice.uniform(0, math.tau)
        # The sprite's middle is behind its fingertips, which come near the target.
        back = zoom * (hands.LENGTH / 2 - dice.uniform(0, 45))
        x, y = target + dice.noise(2) * 0.4 * card_width
        spot = Spot(x - back * math.cos(angle), y - back * math.sin(angle), angle)
        corners = spot.corners(zoom * hands.LENGTH, zoom * hands.BREADTH * dice.choice((-1, 1)))
        if dice.chance(0.3):
            sprite = np.asarray(
                cv2.blur(sprite, (dice.randint(1, 9), dice.randint(1, 9))), np.uint8
            )
        flat = corners_of((0, 0, hands.LENGTH, hands.BREADTH))
        self._paste(sprite, cv2.getPerspectiveTransform(flat, corners), HAND, 4)

    def _paste(self, sprite: Picture, warp: cv2.typing.MatLike, owner: int, lift: float) -> int:
        """Lay a sprite and its shadow, and say how many pixels it took."""
        outline = _seen(corners_of((0, 0, sprite.shape[1], sprite.shape[0])), warp)
        left, top = (outline.min(axis=0) - _MARGIN).clip(0, SIDE).astype(int).tolist()
        right, bottom = (outline.max(axis=0) + _MARGIN).clip(0, SIDE).astype(int).tolist()
        if right - left < 2 or bottom - top < 2:
            return 0
        size, part = (right - left, bottom - top), self.picture[top:bottom, left:right]
        moved = np.array([(1, 0, -left), (0, 1, -top), (0, 0, 1)]) @ warp
        placed = np.asarray(cv2.warpPerspective(sprite, moved, size), np.uint8)
        cover = np.ascontiguousarray(placed[..., 3])
        fallen = cv2.warpAffine(cover, np.column_stack([np.eye(2), self._fall * lift]), size)
        shade = cv2.convertScaleAbs(
            cv2.blur(fallen, (int(4 * lift),) * 2), None, -self._shadow, 255
        )
        if self._flush and owner != HAND:
            shade[self.owners[top:bottom, left:right] > 0] = 255
        part[:] = cv2.multiply(part, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        blend(part, np.asarray(cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), np.uint8), cover)
        solid = cover > 127
        self.owners[top:bottom, left:right][solid] = owner
        return int(solid.sum())


def _viewpoint(dice: Dice) -> cv2.typing.MatLike:
    """From the table to the picture, for a camera that is turned and leans by up to 52°."""

    def turn(angle: float) -> cv2.typing.MatLike:
        cos, sin = math.cos(angle), math.sin(angle)
        return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])

    lean = math.radians(dice.uniform(0, dice.choice((40, 40, 52))) * dice.chance(0.65))
    squash = np.array(
        [(1, 0, 0), (0, math.cos(lean), 0), (0, math.sin(lean) / dice.ratio(450, 1200), 1)]
    )
    towards = dice.uniform(0, math.tau)
    roll = dice.uniform(0, math.tau) if dice.chance(0.5) else dice.randrange(4) * math.pi / 2
    centred = np.array([(1, 0, -SIDE / 2), (0, 1, -SIDE / 2), (0, 0, 1)])
    leaning = turn(towards) @ squash @ turn(roll - towards)
    return np.asarray(np.linalg.inv(centred) @ leaning @ centred)


def _seen(corners: Floats, warp: cv2.typing.MatLike) -> Floats:
    return np.asarray(cv2.perspectiveTransform(corners[None], warp)[0], np.float32)
