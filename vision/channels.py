"""Comparing a picture's three channels, which NumPy is very slow to do along so short an axis."""

import cv2
from cv2.typing import MatLike


def least_and_most(colours: MatLike) -> tuple[MatLike, MatLike]:
    """Each pixel's lowest and highest channel."""
    blue, green, red = cv2.split(colours)
    return cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
