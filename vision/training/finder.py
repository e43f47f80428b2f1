"""Train the card finder's two networks: `python -m vision.training.finder PHOTOS`.

PHOTOS is a folder with `hands/*.webp` (cut-outs, the wrist at the left) and `tables/*.jpg`. It
needs the `train` packages, and Debian's fonts-dejavu-core and fonts-noto-color-emoji.
"""

import argparse
import copy
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from vision.card import Picture
from vision.finding import encoding
from vision.finding.outline import Floats
from vision.training.command import parser_for, run
from vision.training.drawing.dice import Dice
from vision.training.drawing.material import Material
from vision.training.drawing.prints import blank
from vision.training.drawing.scenes import Scene, draw_scene
from vision.training.muon import Muon, pace_at
from vision.training.networks import Corners, Places
from vision.training.samples import crop_sample, patch_sample

STEPS = 18000
KEPT_SCENES = 3000
"""One new scene is drawn for each step, and the oldest is dropped."""
REPORT_EVERY = 1000

Sampler = Callable[[Sequence[Scene], Dice], tuple[Picture, Floats]]


class Pupil:
    """One network, with what it learns from."""

    def __init__(
        self,
        network: Places | Corners,
        sample: Sampler,
        prepare: Callable[[Picture], Floats],
        batch: int,
    ) -> None:
        self._network, self._sample, self._prepare, self._batch = network, sample, prepare, batch
        self.name = type(network).__name__.lower()
        _, *inner, _ = (weights for weights in network.parameters() if weights.ndim == 4)
        self._muon = Muon(network, inner)
        self.losses: deque[list[float]] = deque(maxlen=REPORT_EVERY)

    def learn(self, scenes: Sequence[Scene], dice: Dice, pace: float) -> None:
        pictures, answers = zip(
            *(self._sample(scenes, dice) for _ in range(self._batch)), strict=True
        )
        shown = torch.from_numpy(self._prepare(np.stack(pictures)))
        with torch.autocast("cpu", torch.bfloat16):
            said = self._network(shown.contiguous(memory_format=torch.channels_last))
        losses = self._network.losses(said.float(), torch.from_numpy(np.stack(answers)))
        self._muon.step(losses.sum(), pace)
        self.losses.append(losses.tolist())

    def save(self, folder: Path) -> None:
        free = {0: "batch"} if isinstance(self._network, Corners) else {2: "height", 3: "width"}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                copy.deepcopy(self._network).eval(),
                (
                    torch.from_numpy(
                        self._prepare(blank(encoding.PATCH, encoding.PATCH, (0, 0, 0))[None])
                    ),
                ),
                folder / f"{self.name}.onnx",
                input_names=["pictures"],
                dynamic_axes={"pictures": free},
                opset_version=13,
                dynamo=False,
            )


def train(material: Material, options: argparse.Namespace) -> None:
    dice, steps = Dice(options.seed), options.steps
    pupils = (
        Pupil(Places(), crop_sample, encoding.as_cells, batch=20),
        Pupil(Corners(), patch_sample, encoding.as_patches, batch=56),
    )
    scenes = [draw_scene(dice, material) for _ in range(100)]
    for step in range(1, steps + 1):
        scenes = [*scenes[-KEPT_SCENES:], draw_scene(dice, material)]
        for pupil in pupils:
            pupil.learn(scenes, dice, pace_at(step, steps))
            if step % REPORT_EVERY == 0 or step == steps:
                print(step, pupil.name, np.mean(pupil.losses, axis=0).round(3), flush=True)
                pupil.save(options.out)


if __name__ == "__main__":
    run(parser_for(__doc__, Path(encoding.__file__).parent, STEPS), train)
