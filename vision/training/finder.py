"""Train one of the finder's two networks: `python -m vision.training.finder PHOTOS NETWORK`.

PHOTOS is a folder with `hands/*.webp` (cut-outs, the wrist at the left) and `tables/*.jpg`. It
needs the `train` packages, and Debian's fonts-dejavu-core and fonts-noto-color-emoji.
"""

import argparse
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
import torch

from vision.finding import encoding
from vision.training.command import offer_bfloat16, parser_for, run, save
from vision.training.drawing.dice import Dice
from vision.training.drawing.material import Material
from vision.training.drawing.scenes import draw_scene
from vision.training.muon import Muon, pace_at
from vision.training.networks import Corners, Places
from vision.training.samples import crop_sample, patch_sample

STEPS = 16000
KEPT_SCENES = 3000
"""One new scene is drawn for every second step, and the oldest is dropped."""
REPORT_EVERY = 1000

LESSONS = {
    "places": (Places, crop_sample, encoding.as_cells, 20, {2: "height", 3: "width"}),
    "corners": (Corners, patch_sample, encoding.as_patches, 56, {0: "batch"}),
}
"""Each network, its samples and their encoding, its batch, and its input's axes that may vary."""


def train(material: Material, options: argparse.Namespace) -> None:
    kind, sample, prepare, batch, free = LESSONS[options.network]
    network: Any = kind()
    dice, steps = Dice(options.seed), options.steps
    _, *inner, _ = (weights for weights in network.parameters() if weights.ndim == 4)
    muon, recent = Muon(network, inner), deque[list[float]](maxlen=REPORT_EVERY)
    scenes = [draw_scene(dice, material) for _ in range(100)]
    for step in range(1, steps + 1):
        if step % 2:
            scenes = [*scenes[-KEPT_SCENES:], draw_scene(dice, material)]
        pictures, answers = zip(*(sample(scenes, dice) for _ in range(batch)), strict=True)
        shown = torch.from_numpy(prepare(np.stack(pictures)))
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            said = network(shown.contiguous(memory_format=torch.channels_last))
        losses = network.losses(said.float(), torch.from_numpy(np.stack(answers)))
        muon.step(losses.sum(), pace_at(step, steps))
        recent.append(losses.tolist())
        if step % REPORT_EVERY == 0 or step == steps:
            print(step, np.mean(recent, axis=0).round(3), flush=True)
            save(network, shown[:1], free, options.out / f"{options.network}.onnx")


if __name__ == "__main__":
    parser = parser_for(__doc__, Path(encoding.__file__).parent, STEPS)
    parser.add_argument("network", choices=LESSONS)
    offer_bfloat16(parser)
    run(parser, train)
