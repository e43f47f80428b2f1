"""Train the playing cards' two networks: `python -m vision.training.playing_cards PHOTOS`.

PHOTOS holds the hands and tables that the finder's training uses. It needs the `train` packages,
and the fonts that docs/playing-cards.md lists.
"""

import argparse
from collections import deque
from pathlib import Path

import numpy as np
import torch

from vision.card import Picture
from vision.finding.outline import Floats
from vision.playing_cards import encoding
from vision.training.command import offer_bfloat16, parser_for, run, save
from vision.training.drawing.dice import Dice
from vision.training.drawing.material import Material
from vision.training.muon import Muon, pace_at
from vision.training.playing_cards.faces import Printery
from vision.training.playing_cards.networks import Face, Index, losses
from vision.training.playing_cards.samples import Studio, sample

STEPS, BATCH = 12000, 64
NEW_PHOTOS, KEPT_PHOTOS = 7, 12000
"""Drawing costs more than learning, so each photo is cut about nine times."""
REPORT_EVERY = 500


class Learner:
    """One network. `half` runs it in bfloat16, which is quicker only where the processor has it."""

    def __init__(self, network: Face | Index, size: tuple[int, int], half: bool) -> None:
        self._network, self._size, self._half = network, size, half
        _, *inner, _ = (weights for weights in network.parameters() if weights.ndim == 4)
        self._muon = Muon(network, inner)
        self._losses: deque[list[float]] = deque(maxlen=REPORT_EVERY)

    def learn(self, pictures: list[Picture], answers: Floats, pace: float) -> None:
        shown = torch.from_numpy(encoding.as_input(pictures))
        with torch.autocast("cpu", enabled=self._half):
            parts = losses(self._network(shown).float(), torch.from_numpy(answers))
            self._muon.step(parts.sum(), pace)
        self._losses.append(parts.tolist())

    def save(self, folder: Path) -> str:
        """Its name and its recent losses."""
        name = type(self._network).__name__.lower()
        shown = torch.zeros(1, 3, *self._size[::-1])
        save(self._network, shown, {0: "batch"}, folder / f"{name}.onnx")
        return f"{name} {np.mean(self._losses, axis=0).round(3)}"


def train(studio: Studio, dice: Dice, folder: Path, steps: int, half: bool) -> None:
    face, index = Learner(Face(), encoding.FACE, half), Learner(Index(), encoding.INDEX, half)
    photos = [studio.photo() for _ in range(500)]
    for step in range(1, steps + 1):
        photos = photos[-KEPT_PHOTOS:] + [studio.photo() for _ in range(NEW_PHOTOS)]
        cuts, true = zip(*(sample(dice.choice(photos), dice) for _ in range(BATCH)), strict=True)
        answers, pace = np.stack(true), pace_at(step, steps)
        face.learn([encoding.face_of(cut) for cut in cuts], answers, pace)
        index.learn([encoding.indices_of(cut)[0] for cut in cuts], answers, pace)
        if step % REPORT_EVERY == 0 or step == steps:
            print(step, face.save(folder), index.save(folder), flush=True)


def _from_material(material: Material, options: argparse.Namespace) -> None:
    dice = Dice(options.seed)
    studio = Studio(dice, Printery.stocked(dice, material, options.fonts))
    train(studio, dice, options.out, options.steps, options.bfloat16)


if __name__ == "__main__":
    parser = parser_for(__doc__, Path(encoding.__file__).parent, STEPS)
    offer_bfloat16(parser)
    run(parser, _from_material)
