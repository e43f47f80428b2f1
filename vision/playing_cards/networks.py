"""Running the two networks on one cut card."""

from pathlib import Path

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.networks import load_network
from vision.finding.outline import Floats, Outline
from vision.playing_cards import encoding
from vision.playing_cards.evidence import Evidence

FOLDER = Path(__file__).parent
TILTED = 1.35
"""A card that looks no longer than this may be lying across the view of a leaning camera."""


class Networks:
    """OpenCV's networks hold their own buffers, so each thread needs its own."""

    def __init__(self) -> None:
        self._face = load_network(FOLDER / "face.onnx")
        self._index = load_network(FOLDER / "index.onnx")

    def look(self, picture: Picture, outline: Outline) -> Evidence:
        across, down = outline.size
        upright = np.roll(outline.corners, int(across > down), axis=0)
        seen = self._look_one_way(picture, upright)
        if seen.sure or max(across, down) > TILTED * outline.width:
            return seen
        turned = self._look_one_way(picture, np.roll(upright, 1, axis=0))
        return max(seen, turned, key=lambda one: (one.sure, one.strength))

    def _look_one_way(self, picture: Picture, corners: Floats) -> Evidence:
        """What the card shows, if its top runs from the first corner to the second."""
        card = encoding.cut(picture, corners)
        face = _answers(self._face, [encoding.face_of(card)])
        return Evidence(np.vstack([face, _answers(self._index, encoding.indices_of(card))]))


def _answers(network: cv2.dnn.Net, pictures: list[Picture]) -> Floats:
    network.setInput(np.ascontiguousarray(encoding.as_input(pictures)))
    return np.asarray(network.forward(), np.float32)
