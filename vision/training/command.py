"""The command line of each trainer that draws its scenes from `Material`."""

import argparse
import copy
import warnings
from collections.abc import Callable
from pathlib import Path

import cv2
import torch

from vision.errors import VisionError
from vision.training.drawing.material import Material, load_material


def parser_for(description: str | None, out: Path, steps: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--out", type=Path, default=out)
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--seed", type=int, default=0)
    return parser


def offer_bfloat16(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bfloat16", action="store_true", help="quicker, if the processor has it")


def save(network: torch.nn.Module, shown: torch.Tensor, free: dict[int, str], path: Path) -> None:
    """For OpenCV. `shown` is a sample input, whose `free` axes may vary in length."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            copy.deepcopy(network).eval(),
            (shown,),
            path,
            input_names=["pictures"],
            dynamic_axes={"pictures": free},
            opset_version=13,
            dynamo=False,
        )


def run(
    parser: argparse.ArgumentParser, train: Callable[[Material, argparse.Namespace], None]
) -> None:
    """On one thread, so that a seed gives the same weights again."""
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    cv2.setNumThreads(1)
    try:
        material = load_material(options.photos, options.fonts)
        options.out.mkdir(parents=True, exist_ok=True)
        train(material, options)
    except VisionError as error:
        parser.error(str(error))
