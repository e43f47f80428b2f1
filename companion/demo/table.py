"""A table that is drawn instead of filmed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.demo import sprites
from companion.demo.conditions import Conditions
from companion.demo.optics import (
    Box,
    Matrix,
    Optics,
    project,
    rotation,
    scaling,
    translation,
    view_of,
)
from companion.demo.pieces import SKIN_TONES, Hand, Piece
from companion.demo.surfaces import Size, cluttered, table_top
from vision.card import Picture, Point

_BLOCK = 16  # Pixels in a JPEG block. Redrawn parts keep to its grid, so they leave no seam.
_LIFTED = 0.12  # How much larger a piece looks at a hand's height.


@dataclass(frozen=True, eq=False)
class _Drawn:
    pose: tuple[object, ...]
    art: Picture | None
    sprite: Picture
    placed: sprites.Placed | None


class DrawnTable:
    """Put pieces on it, move them, and ask for a frame. The same seed gives the same pictures.

    Places are fractions of the table, and widths are fractions of its width. `locate` and
    `corners` say where the camera sees them.
    """

    def __init__(
        self,
        conditions: Conditions | None = None,
        seed: int = 0,
        size: Size = (1280, 720),
        hand_width: float = 0.09,
    ) -> None:
        self.conditions = conditions or Conditions()
        self.size = size
        self.hand_width = hand_width
        self.pieces: list[Piece] = []
        """From the bottom up."""
        self.hands: list[Hand] = []
        self.rng = np.random.default_rng(seed)
        self._seed = seed
        self._top = table_top(self.conditions, size, self.rng)
        self._cluttered = cluttered(self._top, self.conditions.clutter, self.rng)
        self._optics = Optics(self.conditions, size, seed)
        self._drawn: dict[Piece | Hand, _Drawn] = {}
        self._stale: list[Box] = []
        self._look_through(view_of(self.conditions, size))

    def put(
        self,
        art: Picture,
        centre: Point,
        width: float,
        angle: float = 0.0,
        underside: Picture | None = None,
    ) -> Piece:
        """Lay a new piece on top of whatever is there."""
        self.pieces.append(Piece(art, centre, width, angle, underside))
        return self.pieces[-1]

    def move(self, piece: Piece, centre: Point, angle: float | None = None) -> None:
        """Put a piece somewhere else, on top of whatever is there."""
        piece.centre = centre
        piece.angle = piece.angle if angle is None else angle
        self.pieces.remove(piece)
        self.pieces.append(piece)

    def turn_over(self, piece: Piece, art: Picture | None = None) -> None:
        """Show `art`, or else the piece's underside."""
        art = piece.underside if art is None else art
        if art is None:
            raise ValueError("this piece has no underside to show")
        piece.art, piece.underside = art, piece.art

    def remove(self, *pieces: Piece) -> None:
        for piece in pieces:
            self.pieces.remove(piece)

    def clear(self) -> None:
        self.pieces.clear()
        self.hands.clear()

    def bump(self, across: float, down: float, turn: float = 0.0) -> None:
        """Knock the camera, so the picture moves by these fractions and turns by these degrees."""
        width, height = self.size
        moved = translation(width * (0.5 + across), height * (0.5 + down))
        self._look_through(
            moved @ rotation(turn) @ translation(-width / 2, -height / 2) @ self._view
        )

    def lean(self, degrees: float) -> None:
        """Film from the bottom of the table, as a phone that is propped up there does."""
        self.conditions = replace(self.conditions, tilt=degrees, tilt_towards=0)
        self._look_through(view_of(self.conditions, self.size))

    def relight(self, conditions: Conditions) -> None:
        """Change the light, noise, blur and JPEG. The table and the camera stay as they are."""
        self.conditions = conditions
        self._optics = Optics(conditions, self.size, self._seed)
        self._stale = [(0, 0, *self.size)]

    def locate(self, what: Piece | Point) -> Point:
        """Where a piece's centre, or a place on the table, is in the picture."""
        point = what.centre if isinstance(what, Piece) else what
        x, y = project(self._view, np.array([point]) * self.size)[0] / self.size
        return float(x), float(y)

    def corners(self, piece: Piece) -> tuple[Point, ...]:
        """A piece's corners in the picture, clockwise from its art's top left."""
        width = piece.width * self.size[0]
        half = np.array([width, width * piece.art.shape[0] / piece.art.shape[1]]) / 2
        outline = half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        return tuple((x, y) for x, y in (project(self._pose(piece), outline) / self.size).tolist())

    def frame(self) -> Picture:
        """What the camera sees now, with fresh noise."""
        things: list[Piece | Hand] = [*self.pieces, *self.hands]
        before, self._drawn = self._drawn, {thing: self._draw(thing) for thing in things}
        for box in _merged(self._stale + _changed(_pieces(before), _pieces(self._drawn))):
            self._lay(box)
        for box in _merged(self._stale + _changed(before, self._drawn)):
            self._redraw(box)
        self._stale = []
        return self._optics.with_noise(self._filmed)

    def _look_through(self, view: Matrix) -> None:
        self._view = view
        bare = cv2.warpPerspective(self._top, view, self.size, borderMode=cv2.BORDER_REFLECT)
        if self.conditions.clutter:
            # The cloth goes on beyond the table's edge as its own reflection, but a mug must not.
            cv2.warpPerspective(
                self._cluttered, view, self.size, bare, borderMode=cv2.BORDER_TRANSPARENT
            )
        self._bare = np.asarray(bare, np.uint8)
        self._laid = np.empty_like(self._bare)
        self._filmed = np.empty_like(self._bare)
        self._drawn = {}
        self._stale = [(0, 0, *self.size)]

    def _pose(self, piece: Piece) -> Matrix:
        """Pixels from a piece's middle to pixels in the picture."""
        grown = 1 + _LIFTED * piece.lift
        tipped = scaling(grown * max(0.02, np.cos(np.radians(piece.roll))), grown)
        x, y = np.multiply(piece.centre, self.size)
        return self._view @ translation(x, y) @ rotation(piece.angle) @ tipped

    def _draw(self, thing: Piece | Hand) -> _Drawn:
        return self._draw_piece(thing) if isinstance(thing, Piece) else self._draw_hand(thing)

    def _draw_piece(self, piece: Piece) -> _Drawn:
        pose = (piece.width, piece.centre, piece.angle, piece.lift, piece.roll)
        old = self._drawn.get(piece)
        if old and old.art is piece.art and old.pose[0] == piece.width:
            if old.pose == pose:
                return old
            sprite = old.sprite
        else:
            sprite = sprites.piece_sprite(piece.art, max(1, round(piece.width * self.size[0])))
        middle = translation((1 - sprite.shape[1]) / 2, (1 - sprite.shape[0]) / 2)
        placed = sprites.place(sprite, self._pose(piece) @ middle, self.size)
        return _Drawn(pose, piece.art, sprite, placed)

    def _draw_hand(self, hand: Hand) -> _Drawn:
        pose = (hand.tip, hand.angle, hand.tone)
        old = self._drawn.get(hand)
        if old and old.pose == pose:
            return old
        sprite = sprites.hand_sprite(hand.tone % len(SKIN_TONES))
        zoom = self.hand_width * self.size[0] / sprites.PALM
        x, y = np.multiply(hand.tip, self.size)
        held = rotation(hand.angle) @ scaling(zoom, zoom)
        held = held @ translation(-sprites.FINGERTIPS[0], -sprites.FINGERTIPS[1])
        placed = sprites.place(sprite, self._view @ translation(x, y) @ held, self.size)
        return _Drawn(pose, None, sprite, placed)

    def _lay(self, box: Box) -> None:
        """The table with its pieces is kept, so that a passing hand repaints no piles."""
        area = np.s_[box[1] : box[3], box[0] : box[2]]
        part = self._laid[area]
        part[:] = self._bare[area]
        for drawn in _pieces(self._drawn).values():
            if drawn.placed:
                drawn.placed.paint(part, box)

    def _redraw(self, box: Box) -> None:
        left, top, right, bottom = _on_blocks(box, self.size)
        # Blur and JPEG reach beyond a pixel, so a larger part is filmed than is kept.
        wide = _on_blocks((left, top, right, bottom), self.size)
        part = self._laid[wide[1] : wide[3], wide[0] : wide[2]].copy()
        for hand in self.hands:
            if placed := self._drawn[hand].placed:
                placed.paint(part, wide)
        filmed = self._optics.film(part, wide)
        kept = filmed[top - wide[1] : bottom - wide[1], left - wide[0] : right - wide[0]]
        self._filmed[top:bottom, left:right] = kept


def _pieces(things: dict[Piece | Hand, _Drawn]) -> dict[Piece | Hand, _Drawn]:
    return {thing: drawn for thing, drawn in things.items() if isinstance(thing, Piece)}


def _changed(before: dict[Piece | Hand, _Drawn], now: dict[Piece | Hand, _Drawn]) -> list[Box]:
    """The boxes of whatever has come, gone, moved or changed its place in a stack."""
    old, new = list(before.values()), list(now.values())
    differing = set(old) ^ set(new)
    stayed = ([drawn for drawn in order if drawn not in differing] for order in (old, new))
    differing |= {first for first, second in zip(*stayed, strict=True) if first is not second}
    return sorted(drawn.placed.box for drawn in differing if drawn.placed)


def _on_blocks(box: Box, size: Size) -> Box:
    """`box`, grown by at least half a block to the grid of blocks."""
    left, top = (max(0, (edge - _BLOCK // 2) // _BLOCK * _BLOCK) for edge in box[:2])
    right, bottom = (-((-edge - _BLOCK // 2) // _BLOCK) * _BLOCK for edge in box[2:])
    return left, top, min(right, size[0]), min(bottom, size[1])


def _merged(boxes: list[Box]) -> list[Box]:
    """Join boxes wherever drawing one large box is less work than drawing both."""

    def area(box: Box) -> int:
        return (box[2] - box[0] + 2 * _BLOCK) * (box[3] - box[1] + 2 * _BLOCK)

    joined: list[Box] = []
    for box in sorted(boxes, key=area, reverse=True):
        for index, other in enumerate(joined):
            left, top = min(box[0], other[0]), min(box[1], other[1])
            both = (left, top, max(box[2], other[2]), max(box[3], other[3]))
            if area(both) <= area(box) + area(other):
                joined[index] = both
                break
        else:
            joined.append(box)
    return joined
