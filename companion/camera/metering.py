"""Exposing for the cards. A camera exposes for the table, and on a dark one it bleaches them."""

import math
from dataclasses import replace

import numpy as np

from companion.devices.cameras import Camera, Feed
from companion.devices.cameras.source import Source
from vision.card import Card, Picture
from vision.reader import face_up
from vision.scene import Scene
from vision.tracking.advice import CLIPPED, is_washed_out, levels_of

MOST_STOPS = 4
"""White stock is sixteen times as bright as a black mat."""
MOST_GUESSED = 2
"""Stops that are taken off before a face has been read. What is bright may be a phone's screen."""
SOMETHING = 0.003
"""Of the picture: a small pile, or a few fingers."""
DIM = 100
"""Levels, in the faces' brightest parts. Below this a stop is given back."""
LASTING = 4
"""Readings in a row for that, since someone may be leaning over the table."""
EAGER_S, USUAL_S = 0.25, 1.0
"""Between readings. The longer gives a change the time to take effect."""
TOO_BRIGHT = "it is too bright for the camera, which is adjusting"


class CardMeter:
    """Sets the `stops` of one camera's source, while its exposure is locked."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.source = camera.source if isinstance(camera, Feed) else Source("one with no controls")
        self._due = -math.inf
        self._proven = False
        """Whether faces have been seen well exposed since the light was last measured."""
        self._dim_readings = 0

    def checked(self, picture: Picture, cards: list[Card]) -> list[Card]:
        """A sure reading stands for good, so a bleached card is doubted until the light is cut."""
        can_cut = self.source.exposure in ("settling", "locked") and self.source.stops < MOST_STOPS
        if self._proven or not can_cut:
            return cards
        return [
            replace(card, sure=False, doubt=TOO_BRIGHT)
            if card.sure and not card.face_down and is_washed_out(levels)
            else card
            for card, levels in zip(cards, levels_of(picture, cards), strict=True)
        ]

    def see(self, scene: Scene) -> None:
        if scene.picture is None or self.source.exposure != "locked":
            self._due, self._proven = scene.at + USUAL_S, False
        elif scene.at >= self._due:
            stops = self.source.stops
            if step := self._step(scene, scene.picture, stops):
                self.source.stops = stops + step
            # Frames that are waiting to be read were taken before any change.
            now = max(scene.at, self.camera.newest_at if isinstance(self.camera, Feed) else 0)
            self._due = now + (USUAL_S if step or self._proven else EAGER_S)

    def _step(self, scene: Scene, picture: Picture, stops: int) -> int:
        faces = face_up([one.card for one in scene.cards if one.settled and not one.hidden])
        if not any(card.sure or card.doubt == TOO_BRIGHT for card in faces):
            return int(not self._proven and stops < MOST_GUESSED and _is_partly_clipped(picture))
        levels = levels_of(picture, faces)
        # One card among several may only have caught a reflection.
        if sum(map(is_washed_out, levels)) >= min(2, len(levels)):
            return int(stops < MOST_STOPS)
        self._proven = True
        dim = stops > 0 and np.percentile(np.concatenate(levels), 95) < DIM
        self._dim_readings = self._dim_readings + 1 if dim else 0
        return -int(self._dim_readings >= LASTING)


def _is_partly_clipped(picture: Picture) -> bool:
    return bool((picture[::8, ::8] >= CLIPPED).any(axis=2).mean() > SOMETHING)
