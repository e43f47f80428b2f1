"""What years of play, a bare lamp and a poor lens do to the cards in a photo."""

from dataclasses import replace

import cv2
import numpy as np

from companion.testing.shots import Shot


def bent(shot: Shot, seed: int) -> Shot:
    """The picture ripples, so that a card 63 mm wide bows by about 2 mm along both its sides."""
    rng, (y, x) = np.random.default_rng(seed), _places(shot)
    waves = (np.sin(3 * way + rng.uniform(0, 2 * np.pi)) for way in (y, x))
    maps = (_width(shot) * (way + 0.035 * wave) for way, wave in zip((x, y), waves, strict=True))
    across, down = (each.astype(np.float32) for each in maps)
    picture = cv2.remap(shot.picture, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return replace(shot, picture=np.asarray(picture, np.uint8))


def in_glare(shot: Shot, seed: int) -> Shot:
    """A soft white spot lies somewhere on every card, and covers two fifths of its width."""
    rng, (y, x) = np.random.default_rng(seed), _places(shot)
    veil = np.zeros_like(x)
    for _, centre in shot.cards:
        at = np.multiply(centre, shot.picture.shape[1::-1]) / _width(shot)
        across, down = (at + rng.uniform(-0.35, 0.35, 2)).tolist()
        veil = np.maximum(veil, 1.1 * np.exp(-((x - across) ** 2 + (y - down) ** 2) / 0.05))
    lit = shot.picture + (255 - shot.picture) * np.minimum(veil, 1)[..., None]
    return replace(shot, picture=lit.astype(np.uint8))


def out_of_focus(shot: Shot, share: float) -> Shot:
    """Blurred by a Gaussian whose deviation is that share of a card's width."""
    soft = cv2.GaussianBlur(shot.picture, (0, 0), share * _width(shot))
    return replace(shot, picture=np.asarray(soft, np.uint8))


def _width(shot: Shot) -> float:
    """Of a card, roughly, in pixels."""
    return float(2.3 * shot.radius * shot.picture.shape[1])


def _places(shot: Shot) -> np.ndarray:
    """Each pixel's row and column, in card widths."""
    return np.asarray(np.indices(shot.picture.shape[:2], np.float32) / _width(shot))
