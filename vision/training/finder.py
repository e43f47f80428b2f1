"""Train one of the finder's networks: `python -m vision.training.finder PHOTOS NETWORK`.

`corners` learns from the mistakes of the `places` that is in the package. PHOTOS is a
folder with `hands/*.webp` (cut-outs, the wrist at the left) and `tables/*.jpg`. It needs the
`train` packages, and Debian's fonts-dejavu-core and fonts-noto-color-emoji.
"""

import argparse
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from vision.card import Picture
from vision.finding import encoding
from vision.finding.outline import Floats
from vision.training.command import offer_bfloat16, parser_for, run, save
from vision.training.drawing.cards import PAINTERS, marked_card, plain_tile, playing_card
from vision.training.drawing.dice import Dice
from vision.training.drawing.layouts import heaps, layout
from vision.training.drawing.material import Material
from vision.training.drawing.scenes import Scene, draw_scene
from vision.training.muon import Muon, pace_at
from vision.training.networks import Corners, Places
from vision.training.patches import patch_sample, scene_with_mistakes
from vision.training.samples import crop_sample, heap_sample

STEPS = 48000
KEPT_SCENES = 3000
"""One new scene is drawn for every second step, and the oldest is dropped."""
REPORT_EVERY = 1000


@dataclass(frozen=True)
class Course:
    network: type[Places] | type[Corners]
    draw: Callable[[Dice, Material], Scene]
    sample: Callable[[Sequence[Scene], Dice], tuple[Picture, Floats]]
    batch: int
    free_axes: dict[int, str]
    """Those of its input that may vary in length."""


PALE_CARDS = PAINTERS | {playing_card: (45, 0), marked_card: (35, 0.35), plain_tile: (0, 0)}
"""White on white is the hardest heap."""


def scene_with_heaps(dice: Dice, material: Material) -> Scene:
    while True:
        scene = draw_scene(dice, material, PALE_CARDS, heaps if dice.chance(0.85) else layout)
        if scene.card_width < 100:  # It is never shown a close-up.
            return scene


COURSES = {
    "heaps": Course(Places, scene_with_heaps, heap_sample, 20, {2: "height", 3: "width"}),
    "places": Course(Places, draw_scene, crop_sample, 20, {2: "height", 3: "width"}),
    "corners": Course(Corners, scene_with_mistakes, patch_sample, 56, {0: "batch"}),
}


def train(material: Material, options: argparse.Namespace) -> None:
    course, path = COURSES[options.network], options.out / f"{options.network}.onnx"
    network, dice, steps = course.network(), Dice(options.seed), options.steps
    _, *inner, _ = (weights for weights in network.parameters() if weights.ndim == 4)
    muon, recent = Muon(network, inner), deque[list[float]](maxlen=REPORT_EVERY)
    scenes = [course.draw(dice, material) for _ in range(100)]
    for step in range(1, steps + 1):
        if step % 2:
            scenes = [*scenes[-KEPT_SCENES:], course.draw(dice, material)]
        samples = [course.sample(scenes, dice) for _ in range(course.batch)]
        pictures, answers = zip(*samples, strict=True)
        shown = torch.from_numpy(encoding.as_cells(np.stack(pictures)))
        with torch.autocast("cpu", torch.bfloat16, enabled=options.bfloat16):
            said = network(shown.contiguous(memory_format=torch.channels_last))
        losses = network.losses(said.float(), torch.from_numpy(np.stack(answers)))
        muon.step(losses.sum(), pace_at(step, steps))
        recent.append(losses.tolist())
        if step % REPORT_EVERY == 0 or step == steps:
            print(step, np.mean(recent, axis=0).round(3), flush=True)
            save(network, shown[:1], course.free_axes, path)


if __name__ == "__main__":
    parser = parser_for(__doc__, Path(encoding.__file__).parent, STEPS)
    parser.add_argument("network", choices=COURSES)
    offer_bfloat16(parser)
    run(parser, train)
