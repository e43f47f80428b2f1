"""Drawing what was read onto a copy of the picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Card, Picture
from vision.finding.outline import outline_of
from vision.labels import CELLS

Ink = tuple[int, int, int]

SURE: Ink = (80, 200, 60)
UNSURE: Ink = (0, 170, 255)
BLACK: Ink = (0, 0, 0)
BLANK: Ink = (48, 48, 48)
SWATCHES: dict[str, Ink] = {
    "white": (255, 255, 255),
    "yellow": (0, 225, 255),
    "orange": (0, 140, 255),
    "red": (50, 50, 235),
    "green": (70, 185, 0),
    "blue": (245, 125, 40),
}
OTHER_SWATCH: Ink = (190, 190, 190)
KEPT_MARGIN = 1.12
"""Times a card's size that `cards_only` keeps, so that its edge can be seen."""
OUTLINE_GUESS = 0.06
"""Half the side of a card that has no corners, as a fraction of the picture's shorter side."""
SHEET_COLUMNS = 8
SHEET_CELL = (160, 196)
"""Pixels across and down for each picture of a contact sheet, with its caption."""

_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotate(picture: Picture, cards: list[Card] | tuple[Card, ...]) -> Picture:
    """Outline each card, green if sure and amber if not, and write on it what it shows."""
    return _drawn_on(picture.copy(), {card: _outline(card, picture) for card in cards})


def cards_only(picture: Picture, cards: list[Card] | tuple[Card, ...]) -> Picture:
    """As `annotate`, cropped to the cards and with the rest of the room blanked out."""
    outlines = {card: _outline(card, picture) for card in cards}
    kept = np.zeros(picture.shape[:2], np.uint8)
    for outline in outlines.values():
        middle = outline.mean(axis=0)
        cv2.fillConvexPoly(kept, (middle + (outline - middle) * KEPT_MARGIN).astype(np.int32), 255)
    left, top, width, height = cv2.boundingRect(kept)
    if not width:
        return np.full_like(picture, BLANK[0])
    box, origin = np.s_[top : top + height, left : left + width], np.array([left, top], np.float32)
    blanked = np.full_like(picture[box], BLANK[0])
    cv2.copyTo(picture[box], kept[box], blanked)
    return _drawn_on(blanked, {card: outline - origin for card, outline in outlines.items()})


def contact_sheet(captioned: Sequence[tuple[Picture, str, bool]]) -> Picture:
    """Small pictures in rows. Each has its caption beneath, green if it is sound and else amber."""
    columns = min(len(captioned), SHEET_COLUMNS)
    rows, (wide, tall) = -(-len(captioned) // columns), SHEET_CELL
    sheet = np.full((rows * tall, columns * wide, 3), BLANK, np.uint8)
    for number, (picture, caption, sound) in enumerate(captioned):
        top, left = number // columns * tall, number % columns * wide
        cell, scale = sheet[top : top + tall, left : left + wide], 0.9 * wide / max(picture.shape)
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        y, x = ((wide - side) // 2 for side in small.shape[:2])
        cell[y : y + small.shape[0], x : x + small.shape[1]] = small
        middle = np.array([wide / 2, (wide + tall) / 2], np.float32)
        _tag(cell, caption, middle, (tall - wide) / 3, SURE if sound else UNSURE)
    return sheet


def _outline(card: Card, picture: Picture) -> NDArray[np.float32]:
    height, width = picture.shape[:2]
    if card.corners:
        return outline_of(card, (width, height))
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * OUTLINE_GUESS * min(width, height)
    return np.asarray(np.multiply(card.centre, (width, height)) + square, np.float32)


def _drawn_on(picture: Picture, outlines: dict[Card, NDArray[np.float32]]) -> Picture:
    for card, outline in outlines.items():
        _draw(picture, card, outline)
    return picture


def _draw(picture: Picture, card: Card, outline: NDArray[np.float32]) -> None:
    side = float(np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1).min())
    ink = SURE if card.sure else UNSURE
    line = max(2, round(side / 50))
    cv2.polylines(picture, [outline.round().astype(np.int32)], True, ink, line, cv2.LINE_AA)
    doubt = "" if card.sure else "?"
    if len(card.shows) != CELLS:
        _tag(picture, " ".join(card.shows) + doubt, outline.mean(axis=0), side / 7, ink)
        return
    square = np.array([(0, 0), (3, 0), (3, 3), (0, 3)], np.float32)
    middles = np.array([[(x + 0.5, y + 0.5) for y in range(3) for x in range(3)]], np.float32)
    spots = cv2.perspectiveTransform(middles, cv2.getPerspectiveTransform(square, outline))[0]
    for colour, spot in zip(card.shows, spots, strict=True):
        _tag(picture, colour[0].upper(), spot, side / 13, SWATCHES.get(colour, OTHER_SWATCH))
    if doubt:
        _tag(picture, doubt, outline[0], side / 10, ink)


def _tag(picture: Picture, text: str, middle: NDArray[np.float32], height: float, ink: Ink) -> None:
    """Black text on a patch of ink, with letters `height` pixels tall."""
    tall = max(6, round(height))
    weight = max(1, tall // 9)
    scale = cv2.getFontScaleFromHeight(_FONT, tall, weight)
    (wide, tall), _ = cv2.getTextSize(text, _FONT, scale, weight)
    left, bottom, pad = int(middle[0]) - wide // 2, int(middle[1]) + tall // 2, max(1, tall // 5)
    corners = (left - pad, bottom - tall - pad), (left + wide + pad, bottom + pad)
    cv2.rectangle(picture, *corners, ink, cv2.FILLED)
    cv2.rectangle(picture, *corners, BLACK, 1)
    cv2.putText(picture, text, (left, bottom), _FONT, scale, BLACK, weight, cv2.LINE_AA)
