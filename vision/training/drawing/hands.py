"""Hands of every skin tone, with forearms and sleeves: photographed, or drawn in any pose."""

import math

import cv2
import numpy as np

from vision.card import Picture
from vision.training.drawing.dice import Colour, Dice
from vision.training.drawing.material import Material
from vision.training.drawing.prints import blank, mottle, pattern, tinted

LENGTH, BREADTH = 400, 110
PALM = 44
WRIST = 305
"""Pixels in a sprite, whose arm runs from its left edge to the fingertips at its right."""
_MIDDLE = BREADTH // 2


def hand_sprite(dice: Dice, material: Material, skin: Colour | None = None) -> Picture:
    """Blue, green, red and cover."""
    light = dice.uniform(0.12, 1) ** 0.67
    saturation = dice.uniform(0.35, 0.62) - 0.25 * max(0, light - 0.6) * dice.uniform(0, 2.2)
    skin = skin or dice.shade(dice.uniform(0.01, 0.085), saturation, light)
    shape, shading = _photographed(dice, material) if dice.chance(0.45) else _drawn(dice)
    colour = tinted(shading, (0, 0, 0), skin)
    if dice.chance(0.6):
        cuff, girth = int(WRIST - dice.ratio(4, 130)), dice.randint(19, 30)
        sleeve = np.array([(0, -girth - 7), (cuff, -girth), (cuff, girth), (0, girth + 7)])
        cv2.fillConvexPoly(shape, sleeve + np.array([0, _MIDDLE]), 255, cv2.LINE_AA)
        colour[:, :cuff] = _fabric(dice, material, cuff)
    if dice.chance(0.15):
        colour[:, WRIST - 12 : WRIST - 12 + dice.randint(3, 10)] = dice.colour()
    return np.dstack([colour, shape])


def _fabric(dice: Dice, material: Material, length: int) -> Picture:
    dye: Colour = dice.choice((dice.colour, dice.muted, dice.dark))()
    cloth = blank(length, BREADTH, dye)
    if dice.chance(0.3):
        cloth = pattern(dice, material, length, BREADTH, dice.ratio(3, 20))
    depth = dice.randint(130, 250)
    folds = tinted(mottle(dice, length, BREADTH, 25, 5), (depth,) * 3, (255,) * 3)
    return np.asarray(cv2.multiply(cloth, folds, scale=1 / 255), np.uint8)


def _photographed(dice: Dice, material: Material) -> tuple[Picture, Picture]:
    """The cut-out's shape, and its light and shade with its own colour taken away."""
    photo = np.asarray(cv2.resize(dice.choice(material.hands), (165, BREADTH)), np.uint8)
    # The colour key left specks of dark backdrop round each hand.
    solid = ((photo[..., 3] > 127) & (photo[..., 2] > 55)).astype(np.uint8) * 255
    opened = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    grey = photo[..., 1:3].mean(axis=2)
    levels = (grey / np.percentile(grey[opened > 0], 92)).clip(0, 1) ** dice.uniform(0.6, 1.4)
    arm = ((0, 0), (LENGTH - 163, 0))
    shape = np.pad(np.asarray(cv2.GaussianBlur(opened, (3, 3), 0), np.uint8)[:, 2:], arm, "edge")
    return shape, np.pad((255 * levels[:, 2:]).astype(np.uint8), arm, "edge")


def _drawn(dice: Dice) -> tuple[Picture, Picture]:
    shape = np.zeros((BREADTH, LENGTH), np.uint8)
    arm = np.array([(0, -27), (WRIST + 10, -15), (WRIST + 10, 15), (0, 27)])
    cv2.fillConvexPoly(shape, arm + np.array([0, _MIDDLE]), 255, cv2.LINE_AA)
    cv2.ellipse(shape, (WRIST + 26, _MIDDLE), (29, PALM // 2), 0, 0, 360, 255, -1, cv2.LINE_AA)
    spread, curl = dice.uniform(-0.03, 0.25), dice.choice((0, 0, 0.5, 0.9))
    digits = [
        ((WRIST + 44, _MIDDLE + 10.5 * n), n * spread, 46 - 5 * abs(n))
        for n in (-1.5, -0.5, 0.5, 1.5)
    ]
    digits.append(((WRIST + 14, _MIDDLE - 14), -dice.uniform(0.25, 1), 42))
    creases = np.zeros_like(shape)
    for (x, y), angle, length in digits:
        reach = length * (1 - curl * dice.random())
        ends = (
            (int(x), int(y)),
            (int(x + reach * math.cos(angle)), int(y + reach * math.sin(angle))),
        )
        cv2.line(creases, *ends, 60, 12, cv2.LINE_AA)
        cv2.line(creases, *ends, 0, 8, cv2.LINE_AA)
        cv2.line(shape, *ends, 255, dice.randint(8, 11), cv2.LINE_AA)
    creases[:, : WRIST + 48] = 0
    depth = np.sqrt((cv2.distanceTransform(shape, cv2.DIST_L2, 3) / dice.uniform(6, 20)).clip(0, 1))
    rim = dice.uniform(0.45, 1)
    blotches = (mottle(dice, LENGTH, BREADTH, 25, 7) / 255 - 1) * dice.uniform(0, 0.3) + 1
    levels = (255 - creases * dice.random()) * (rim + (1 - rim) * depth) * blotches
    return shape, levels.astype(np.uint8)
