"""Made-up cards as a camera would measure them, by the million, to train the colour network.

A deck's inks are those of a real home, blended with another's and nudged. They then pass through a
room's lamp and camera, a card's own shade and glare, and the blur and noise of a small picture.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.grid.arrays import Reals
from vision.grid.lattice import PLACES
from vision.grid.network import STRAY, Clues
from vision.grid.palette import DARKEST

WARMER = np.array([-1.2, 0, 0.8])
NEXT_TO = np.abs(PLACES[:, None] - PLACES) == 1
HUE_NUDGE = np.array([20, 3.5, 3.5, 3.5, 9, 6])
"""Degrees by which each ink's hue differs between makers."""


@dataclass(frozen=True)
class Room:
    """A lamp and a camera for each card."""

    gain: Reals
    excess: Reals
    """Times too bright, as when a webcam exposes for a dark table."""
    gamma: Reals
    flare: Reals
    """The share of the light that a smeared lens scatters evenly."""
    vividness: Reals
    haze: Reals
    contrast: Reals
    """The share of an S-shaped tone curve."""
    after: Reals
    """The camera balances and exposes again after its sensor has clipped."""

    def shows(self, inks: Reals) -> Reals:
        lit = np.maximum(inks * self.gain * self.excess, 0) ** self.gamma
        lit = np.sqrt(lit**2 * (1 - self.flare) + self.flare)
        grey = lit.mean(axis=-1, keepdims=True)
        lit = np.clip(grey + (lit - grey) * self.vividness + self.haze, 0, 1)
        return np.asarray((lit + self.contrast * lit * (1 - lit) * (2 * lit - 1)) * self.after)


class Dealer:
    """`homes` is home × colour × channel, and `shares` is how often each home is drawn."""

    def __init__(self, homes: Reals, shares: Reals, seed: int, count: int) -> None:
        self.homes, self.shares, self.count = homes / 255, shares, count
        self.rng = np.random.default_rng(seed)

    def _normal(self, spread: float, *shape: int) -> Reals:
        return spread * self.rng.standard_normal((self.count, *(shape or (1, 1))))

    def _uniform(self, low: float, high: float | Reals, *shape: int) -> Reals:
        return self.rng.uniform(low, high, (self.count, *(shape or (1, 1))))

    def _chance(self, share: float, *shape: int) -> Reals:
        return self._uniform(0, 1, *shape) < share

    def _inks(self, taught: Reals) -> Reals:
        first, second = self.homes[self.rng.choice(len(self.homes), (2, self.count), p=self.shares)]
        second = np.clip(second * first[:, :1] / second[:, :1], 0, 1)
        blend = self._chance(0.6) * np.clip(self._uniform(0, 0.7) + self._normal(0.3, 6, 1), 0, 1)
        hsv = cv2.cvtColor((first + blend * (second - first)).astype(np.float32), cv2.COLOR_BGR2HSV)
        nudge = self._normal(1, 6, 3) * self._uniform(0.2, 1.2)
        hsv[..., 0] = (hsv[..., 0] + nudge[..., 0] * HUE_NUDGE) % 360
        hsv[..., 1:] = np.clip(hsv[..., 1:] * np.exp(nudge[..., 1:] * (0.08, 0.09)), 0, 1)
        inks = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)
        odd = taught & self._chance(0.1) & self._chance(0.4, 6, 1)
        return np.where(odd, self._uniform(0.05, 0.95, 6, 3), inks)

    def _room(self) -> Room:
        strength = np.where(self._chance(0.5), 0.45, 1.1)
        cast = strength * (self._normal(0.17) * WARMER + self._normal(0.04, 1, 3))
        # A camera that balances its white on a coloured cloth tints everything the other way.
        cast += self._chance(0.15) * self._normal(0.12, 1, 3)
        dimming = self._chance(0.4) * self._uniform(0, 1.15) + self._uniform(0, 0.12)
        return Room(
            gain=np.exp(cast + strength * (self._normal(0.2) - 0.05)),
            excess=np.exp(self._chance(0.08) * self._uniform(0.15, 0.6)),
            gamma=np.exp(strength * self._normal(0.12)),
            flare=self._chance(0.08)
            * self._uniform(0.1, 0.5) ** 2
            * np.exp(self._normal(0.2, 1, 3)),
            vividness=np.exp(
                strength * self._normal(0.13) + self._chance(0.15) * self._uniform(-0.5, 0.6)
            ),
            haze=np.abs(strength * self._normal(0.03)) * self._chance(0.8),
            contrast=self._chance(0.12) * self._uniform(0.2, 1),
            after=np.minimum(np.exp(self._normal(0.04) * WARMER - dimming), 1),
        )

    def _elsewhere(self, shape: int = 1) -> Reals:
        """The light at another place on the table."""
        cast = self._normal(0.025, shape, 1) * WARMER + self._normal(0.01, shape, 3)
        return np.asarray(np.exp(self._normal(0.19, shape, 1) + cast * self._uniform(0, 1.5)))

    def _labels(self) -> Reals:
        sizes = self.rng.choice(6, (self.count, 1), p=(0.03, 0.07, 0.25, 0.27, 0.1, 0.28)) + 1
        colours = self.rng.permuted(np.tile(np.arange(6), (self.count, 1)), axis=1)
        return np.take_along_axis(colours, self.rng.integers(0, sizes, (self.count, 9)), axis=1)

    def _strays(self) -> tuple[Reals, Reals]:
        """Cells that are not the card's at all (one, a line or many), and their colours."""
        line = (PLACES * 1j ** self.rng.integers(0, 4, (self.count, 1))).real[..., None] > 0.5
        scattered = self._uniform(0, 1, 9, 1) < np.where(self._chance(0.25), 0.9, 0.13)
        where = self._chance(0.1) & np.where(self._chance(0.4), line, scattered)
        warm = self._uniform(0, 1, 1, 3) * (28, 0.4, 0.65) + (12, 0.25, 0.2)
        dark = self._uniform(0, 1, 1, 3) * (360, 0.3, 0.17) + (0, 0, 0.03)
        other = self._uniform(0, 1, 1, 3) * (360, 0.8, 0.8) + (0, 0, 0.1)
        hsv = np.where(self._chance(0.4), warm, np.where(self._chance(0.5), dark, other))
        colour = cv2.cvtColor(hsv.astype(np.float32), cv2.COLOR_HSV2BGR)
        return where, colour * np.exp(self._normal(0.1, 9, 1) + self._normal(0.03, 9, 3))

    def _shade(self) -> Reals:
        """A slope of light over the card, and sometimes a shadow's edge."""
        along = (PLACES * np.exp(1j * self._uniform(0, 6.3, 1))).real[..., None]
        edge = np.clip((along - self._uniform(-1.3, 1.3)) * self._uniform(0.4, 4), 0, 1)
        depth = self._chance(0.25) * self._uniform(0.05, 0.7) * edge
        return np.asarray(
            np.exp(along * self._normal(0.045) - depth * (1 + self._normal(0.1) * WARMER))
        )

    def _glare(self) -> tuple[Reals, Reals]:
        """The least and the most of a lamp's reflection on each cell."""
        broad = self._chance(0.6)
        reach = np.where(broad, self._uniform(1.5, 6), self._uniform(0.3, 1.5))
        spot = (self._normal(1) + 1j * self._normal(1)) * (0.8 + 0.5 * reach)
        apart, height = np.abs(PLACES[:, None] - spot), self._uniform(0.05, 0.7 + 0.25 * ~broad)
        far, near = (np.exp(-((np.maximum(apart + by, 0) / reach) ** 2)) for by in (0.17, -0.25))
        glaring = self._chance(0.3) * height
        return glaring * far, glaring * near

    def _known(self, inks: Reals, room: Room, present: Reals, error: float) -> Reals:
        light = np.where(self._chance(0.4), self._elsewhere(6) ** error, 1) * self._elsewhere()
        seen = room.shows(inks * light * np.exp(self._normal(0.025, 6, 1)))
        seen += self._chance(0.15 * error) * self._uniform(0, 0.12, 6, 1) * (1 - seen)
        return np.asarray(np.clip(255 * seen + self._normal(2 * error, 6, 3), 1, 255) * present)

    def deal(self) -> tuple[Clues, Reals]:
        taught, white = self._chance(0.4), self._chance(0.35)
        inks, room, labels = self._inks(taught), self._room(), self._labels()
        light = self._elsewhere()
        stock = np.where(
            white, inks[:, :1] * np.exp(self._normal(0.03, 1, 3)), self._uniform(0, 0.1)
        )
        astray, strays = self._strays()
        cells = np.where(astray, strays, np.take_along_axis(inks, labels[..., None], axis=1))
        cells, labels = cells * light * self._shade(), np.where(astray[..., 0], STRAY, labels)
        cells *= np.exp(self._chance(0.04, 9, 1) * self._normal(0.2, 9, 1))
        rough = self._uniform(0.2, 1.4) ** 2
        cells *= np.exp(rough * (self._normal(0.045, 9, 1) + self._normal(0.018, 9, 3)))
        cells, stock = room.shows(cells), room.shows(stock * light)
        cells += self._chance(0.3) * rough * np.abs(self._normal(0.04, 9, 1)) * (1 - cells)

        # Blur and JPEG mix a small cell's tint with its surroundings' more than its brightness.
        around = (NEXT_TO @ cells + (7 - NEXT_TO.sum(axis=1))[:, None] * stock) / 7 - cells
        around -= 0.7 * around.mean(axis=-1, keepdims=True)
        cells += around * self._uniform(0, 0.5) ** 2 * self._uniform(0.5, 1.5, 9, 1)
        least, most = self._glare()
        lamp = np.exp(-np.abs(self._normal(0.1)) - np.abs(self._normal(0.03, 1, 3)))
        lamp = lamp * room.excess * np.where(self._chance(0.5), room.after, 1)
        # A glossy cell that faces the lamp is washed out whole, while its gaps stay dark.
        facet = self._chance(0.14) * self._chance(0.17, 9, 1) * self._uniform(0.1, 0.8, 9, 1)
        lamp = np.maximum(
            lamp, facet.any(axis=1, keepdims=True) * cells.max(axis=(1, 2))[:, None, None]
        )
        colours, palest = (
            255 * (cells + (veil + share * (1 - veil)) * (lamp - cells))
            for veil, share in ((least, facet), (most, facet * self._uniform(1, 1.25, 9, 1)))
        )
        noise = self._uniform(0.3, 3)
        colours = np.clip(colours + noise * self._normal(1, 9, 3), 0, 255)

        def paleness(levels: Reals) -> Reals:
            return np.asarray(levels.min(axis=-1) / (levels.max(axis=-1) + DARKEST))

        grain = (noise[..., 0] * 3 + 1) / (colours.max(axis=-1) + DARKEST)
        sheen = np.maximum(paleness(palest) - paleness(colours), 0)
        sheen += (
            (grain + 0.02 * rough[..., 0]) * self._uniform(0.2, 1.8, 9) * self._uniform(0.1, 1, 1)
        )
        sheen = np.maximum(sheen, 0.4 * (sheen[:, None] * NEXT_TO).max(axis=2))
        glossy = np.minimum(self._uniform(0.1, 2.5), 1)
        stocks = 255 * (stock + (glossy * least + 0.2 * facet) * (lamp - stock))
        darkest = colours.min(axis=-1)
        gaps = (stocks.min(axis=-1) + (darkest - 20) * self._uniform(0, 0.9, 1) ** 2).clip(0)
        floors = np.where(white[..., 0], darkest.min(axis=1, keepdims=True), gaps)

        lesson = np.where(
            self._chance(0.8),
            self._known(inks, room, taught, 0.5),
            self._known(inks, self._room(), taught, 0.5),
        ) * self._chance(0.96, 6, 1)
        on_table = self._chance(0.4) & (self._uniform(0, 1, 6, 1) < self._uniform(0.4, 1.3))
        misread = np.where(self._chance(0.015), inks[:, [0, 1, 3, 2, 4, 5]], inks)
        known = np.stack([lesson, self._known(misread, room, on_table, 1)], axis=2)
        border = stocks.mean(axis=1) * np.exp(self._normal(0.03, 3) + self._normal(0.04, 1))
        stock = border.clip(1, 255) * (white & self._chance(0.93))[:, 0]
        return Clues(colours, sheen, np.minimum(floors, darkest), stock, known), labels
