"""Filling in a tight board of plain tiles, whose middle the network takes for a checked cloth."""

from dataclasses import replace

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import Outline, clockwise

LEAST_TILES, PLAIN_SCORE = 8, 0.85
"""A board has so many tiles of this score, each beside another."""
WIDEST_PITCH = 1.35
"""Of a tile's width."""
ALIKE = 0.06
"""The share by which a tile may differ from the one beside it, in any part."""


def filled_in(picture: Picture, outlines: list[Outline]) -> list[Outline]:
    """The outlines, and each gap among a board's tiles that looks just like a tile beside it."""
    tiles = [one for one in outlines if one.score >= PLAIN_SCORE and not one.covered]
    if len(tiles) < LEAST_TILES:
        return outlines
    centres = np.array([one.centre for one in tiles])
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    pitches = np.sort(apart)[:, 1] / [one.width for one in tiles]
    if (pitches < WIDEST_PITCH).sum() < LEAST_TILES:
        return outlines
    pitch = float(np.median(pitches))
    board = cv2.convexHull(np.array([one.centre for one in outlines]))
    for tile in tiles:  # The list grows as gaps are filled.
        for side in tile.corners - np.roll(tile.corners, 1, axis=0):
            guess = Outline(np.asarray(tile.corners + pitch * side, np.float32))
            within = cv2.pointPolygonTest(board, guess.centre.tolist(), True) > -tile.width / 4
            if within and not any(one.holds(guess.centre) for one in tiles):
                twin = replace(tile, corners=clockwise(guess.corners))
                if alike(picture, tile, twin):
                    tiles.append(twin)
                    outlines = [one for one in outlines if not twin.holds(one.centre)] + [twin]
    return outlines


def alike(picture: Picture, first: Outline, second: Outline) -> bool:
    """Whether the middles of two outlines look the same."""
    one, other = first.middle(picture, 6), second.middle(picture, 6)
    return bool(cv2.norm(one, other, cv2.NORM_INF) < ALIKE * (one.max() + 50.0))
