"""The textbook reader of 3×3 cards: edges, square contours in a group of nine, fixed HSV ranges."""

import cv2
import numpy as np

from vision.card import Card, Picture

HUE_LIMITS = (
    (5, "red"),
    (20, "orange"),
    (40, "yellow"),
    (90, "green"),
    (140, "blue"),
    (180, "red"),
)
"""In OpenCV's half degrees."""
WHITE_BELOW = 70
"""Saturation out of 255."""


def colour_at(picture: Picture, x: float, y: float) -> str:
    patch = cv2.getRectSubPix(picture, (5, 5), (float(x), float(y)))
    mean = patch.mean(axis=(0, 1), keepdims=True).astype(np.uint8)
    hue, saturation, _ = cv2.cvtColor(mean, cv2.COLOR_BGR2HSV)[0, 0]
    if saturation < WHITE_BELOW:
        return "white"
    return next(name for limit, name in HUE_LIMITS if hue < limit)


def textbook(picture: Picture) -> list[Card]:
    """It is always sure."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    even = ~cv2.dilate(cv2.Canny(grey, 20, 40), np.ones((3, 3), np.uint8))
    squares = []
    for contour in cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if (area := -cv2.contourArea(contour, True)) > 60:
            (x, y), sides, angle = cv2.minAreaRect(contour)
            if area > 0.7 * sides[0] * sides[1] and max(sides) < 1.4 * min(sides):
                squares.append((complex(x, y), area**0.5, np.exp(1j * np.radians(angle))))
    centres, sizes, _ = np.array(squares, complex).reshape(-1, 3).T
    cards = []
    for centre, size, heading in squares:
        near = centres[(abs(centres - centre) < 2.4 * size) & (abs(sizes / size - 1) < 0.3)]
        if len(near) == 9:
            rows = near[np.argsort((near / heading).imag)].reshape(3, 3)
            cells = np.take_along_axis(rows, np.argsort((rows / heading).real), 1).ravel()
            shows = tuple(colour_at(picture, cell.real, cell.imag) for cell in cells)
            height, width = picture.shape[:2]
            cards.append(Card(shows, (centre.real / width, centre.imag / height), True))
    return cards
