"""Plain advice on a picture that will be hard to read."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.card import Card, Picture, Region
from vision.tracking.cells import Cells, Mask, count, parts, strongest
from vision.tracking.geometry import Corners, outline_of, region_of, side

_DARK = 60  # Levels of 255, in the brightest part of the cards. Below it noise swamps the colours.
_DARK_BARE = 30  # The same with no cards in view, when the table itself may be dark.
CLIPPED = 252  # Levels. In a channel so bright, orange is yellow and pink is white.
_WASHED_OUT = 0.3  # Of a card's area. A camera's vivid colours clip less.
_SMALL = 60  # Pixels along a card's side, in a picture 1280 wide or less.
_BLURRED = 0.055  # Of a card's side: an edge this wide closes the gaps between cells.
_GLARE_RISE = 50  # Levels above the surroundings, in every channel.
_GLARE_CELLS = 40  # About a card's cell. A smaller highlight does no harm.
_MOST_GLARE = 0.15  # Of the picture. A larger pale area is the cloth.
_FADING = 0.85  # How closely a highlight's level must fall with the distance from its middle.
_STEEP = 0.45  # Of a spot's peak, lost within two cells. Only a white thing's edge loses more.


@dataclass(frozen=True)
class Advice:
    text: str
    region: Region | None = None
    """Where the trouble is, if it is in one place."""


def advise(picture: Picture, cards: Sequence[Card]) -> list[Advice]:
    """What would make this picture easier to read, most pressing first. In good light, nothing."""
    cells = Cells((picture.shape[1], picture.shape[0]))
    small = cells.shrink(picture)
    outlines = [outline_of(card, cells.size) for card in cards if card.corners]
    faces = levels_of(picture, [card for card in cards if card.corners and not card.face_down])
    if _is_dark(small, faces):
        return [Advice("It is too dark to tell the colours apart. Switch on another lamp.")]
    if 2 * sum(map(is_washed_out, faces)) > len(faces):
        return [Advice("The cards are too bright for the camera. Lay a paler cloth under them.")]
    advice = [
        Advice("There is glare here. Move the lamp to one side, or tilt the camera a little.", spot)
        for spot in _glare(small, cells)
    ]
    if outlines and np.median([side(outline) for outline in outlines]) < _SMALL:
        advice.append(Advice("The cards are too small in the picture. Move the camera closer."))
    elif _is_blurred(picture, outlines, cells):
        advice.append(Advice("The picture is blurred. Focus the camera, and wipe its lens."))
    return advice


def levels_of(picture: Picture, cards: Sequence[Card]) -> list[Picture]:
    """For each card, the brightest channel at many places on it."""
    cells = Cells((picture.shape[1], picture.shape[0]))
    levels = strongest(cells.shrink(picture))
    return [levels[cells.within([outline_of(card, cells.size)])] for card in cards]


def is_washed_out(levels: Picture) -> bool:
    """As a card is when the camera exposes for a dark table."""
    return count(levels >= CLIPPED) > _WASHED_OUT * len(levels)


def _is_dark(small: Picture, faces: list[Picture]) -> bool:
    if any(map(len, faces)):  # On a bright table, they may be the dark backs of a new deck.
        palest = np.percentile(np.concatenate(faces), 90)
        return bool(max(palest, np.median(strongest(small))) < _DARK)
    return bool(np.percentile(strongest(small), 99.5) < _DARK_BARE)


def _glare(small: Picture, cells: Cells) -> list[Region]:
    """Pale spots that are much brighter than the table and fade into it, as no card does."""
    pale = cv2.medianBlur(small.min(axis=2), 5)
    around = cv2.morphologyEx(pale, cv2.MORPH_OPEN, np.ones((45, 45), np.uint8))
    rise = np.asarray(cv2.subtract(pale, around), np.uint8)
    return [cells.region(spot) for spot in parts(rise > _GLARE_RISE) if _fades_out(rise, spot)]


def _fades_out(rise: Picture, spot: Mask) -> bool:
    if count(spot) < _GLARE_CELLS or rise[spot].max() < 1.5 * _GLARE_RISE:
        return False
    if count(spot) > _MOST_GLARE * spot.size:
        return False
    places = np.argwhere(spot) - np.argwhere(spot).mean(axis=0)
    from_middle = np.sqrt((places @ np.linalg.pinv(np.cov(places.T)) * places).sum(axis=1))
    levels = rise[spot].astype(float)
    steps = cv2.morphologyEx(rise, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[spot]
    if np.percentile(steps, 80) > _STEEP * levels.max():
        return False
    return bool(np.corrcoef(from_middle, levels)[0, 1] < -_FADING)


def _is_blurred(picture: Picture, outlines: list[Corners], cells: Cells) -> bool:
    """Even the sharpest edges of the cards are wide. With no cards there is no telling."""
    widths = []
    for outline in outlines[:6]:
        left, top, right, bottom = np.multiply(
            region_of(outline, cells.size), cells.size * 2
        ).astype(int)
        part = picture[top : bottom + 1, left : right + 1]
        grey = cv2.GaussianBlur(
            cv2.cvtColor(part, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 0.8
        )
        slope = cv2.magnitude(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)) / 8
        contrast = np.ptp(np.percentile(grey, [2, 98]))
        widths.append(contrast / max(float(np.percentile(slope, 99)), 1e-3) / side(outline))
    return bool(widths) and bool(np.median(widths) > _BLURRED)
