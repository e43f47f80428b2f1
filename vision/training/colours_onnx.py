"""Writes the colour network's trained weights as an ONNX file, for OpenCV to run."""

import numpy as np
import torch

from vision.grid.network import EXPORTED, INPUTS, forward, inputs, trained
from vision.training.colour_samples import Dealer
from vision.training.homes import palettes


class _Network(torch.nn.Module):
    def forward(self, *features: torch.Tensor) -> torch.Tensor:
        weights = {name: torch.from_numpy(layer) for name, layer in trained().items()}
        chances: torch.Tensor = forward(torch, weights, *features)
        return chances


def export() -> None:
    clues, _ = Dealer(palettes()[0][None], np.ones(1), seed=0, count=2).deal()
    torch.onnx.export(
        _Network(),
        tuple(map(torch.from_numpy, inputs(clues))),
        EXPORTED,
        input_names=list(INPUTS),
        dynamic_axes={name: {0: "cards"} for name in INPUTS},
        dynamo=False,
    )
    print(f"Wrote {EXPORTED}")


if __name__ == "__main__":
    export()
