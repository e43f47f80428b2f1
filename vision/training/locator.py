"""Trains the network that locates a card's cells: `python -m vision.training.locator`."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.grid.locator import CHANNELS, CROP, MAP, TRAINED, as_crops
from vision.training.command import offer_bfloat16
from vision.training.locator_crops import Cropper
from vision.training.muon import Muon, pace_at
from vision.training.networks import layer

PHOTOS = Path(__file__).resolve().parents[3] / "shared" / "photos"
BATCH, STEPS, RATE = 96, 20000, 0.01
MISPLACED = 0.4
"""Pitches by which a corner must be wrong for the network to learn to doubt its answer."""


class Network(nn.Module):
    """Answers for the whole crop, and maps of it at a quarter of its size."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(CHANNELS, 48, side=1), layer(48, 32), layer(32, 32))
        self.coarse = nn.Sequential(layer(32, 48, 2), layer(48, 48))
        self.whole = nn.Sequential(
            nn.Flatten(),
            nn.Linear(48 * (CROP // 8) ** 2, 128),
            nn.ReLU(),
            nn.Linear(128, 128),
            nn.ReLU(),
        )
        self.answers = nn.Linear(128, 14)
        self.spread = nn.Conv2d(48, 32, 1)
        self.maps = nn.Sequential(layer(32, 32, side=1), nn.Conv2d(32, 8, 1))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(crops)
        coarse = self.coarse(fine)
        context = functional.interpolate(self.spread(coarse), scale_factor=2)
        return self.answers(self.whole(coarse)), self.maps(torch.relu(fine + context))


def _known_mean(losses: Tensor, truth: Tensor) -> Tensor:
    known = ~truth.isnan()
    return (losses * known).sum() / known.sum().clamp(min=1)


def _surprise(logits: Tensor, truth: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(
        logits, truth.nan_to_num(), reduction="none"
    )
    return _known_mean(losses, truth)


def _error(found: Tensor, truth: Tensor) -> Tensor:
    return _known_mean((found - truth.nan_to_num()).abs(), truth)


def losses(found: Tensor, drawn: Tensor, answers: Tensor, maps: Tensor) -> dict[str, Tensor]:
    is_card, corners, side, kind = answers[:, 0], answers[:, 1:9], answers[:, 9], answers[:, 10]
    worst = (found[:, 1:9].detach() - corners).abs().amax(dim=1)
    stocks = functional.cross_entropy(found[:, 11:], kind.nan_to_num().long(), reduction="none")
    return {
        "card": _surprise(found[:, 0], is_card),
        "corners": 4 * _error(found[:, 1:9], corners),
        "side": 2 * _error(0.8 + found[:, 9] / 4, side),
        "misplaced": _surprise(found[:, 10], (worst - MISPLACED).sign() / 2 + 0.5 + 0 * worst),
        "stock": 0.3 * _known_mean(stocks, kind),
        "hidden": 4 * _surprise(drawn[:, 0], maps[:, 0]),
        "logo": 4 * _surprise(drawn[:, 1], maps[:, 1]),
        "glare": 4 * _surprise(drawn[:, 2], maps[:, 2]),
        "inside": _surprise(drawn[:, 3], maps[:, 3]),
        "waves": 0.5 * _error(drawn[:, 4:], maps[:, 4:]),
    }


def train(network: Network, crops: Cropper, steps: int, bfloat16: bool) -> None:
    network.train().to(memory_format=torch.channels_last)
    hidden = [one for one in network.parameters() if one.dim() > 1 and len(one) > 14]
    muon, history = Muon(network, hidden, RATE, RATE / 3), []
    for step in range(1, steps + 1):
        pictures, answers, maps = crops.batch(BATCH)
        shown = torch.from_numpy(as_crops(pictures)).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            found, drawn = network(shown)
        parts = losses(found.float(), drawn.float(), *map(torch.from_numpy, (answers, maps)))
        muon.step(torch.stack(list(parts.values())).sum(), pace_at(step, steps))
        history.append([part.item() for part in parts.values()])
        if step % 500 == 0:
            means = zip(parts, np.mean(history[-500:], axis=0), strict=True)
            report = ", ".join(f"{name} {loss:.3f}" for name, loss in means)
            print(f"{step} of {steps}, {time.process_time():.0f} s: {report}", flush=True)
    network.eval()


def export(network: Network, path: Path) -> None:
    torch.onnx.export(
        network,
        (torch.zeros(1, CHANNELS, MAP, MAP),),
        path,
        input_names=["crops"],
        dynamic_axes={"crops": {0: "batch"}},
        output_names=["answers", "maps"],
        dynamo=False,
    )
    print(f"Wrote {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, default=PHOTOS, help="the freely licensed photos")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=TRAINED)
    offer_bfloat16(parser)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    network = Network()
    train(network, Cropper(options.photos, options.seed), options.steps, options.bfloat16)
    export(network, options.out)


if __name__ == "__main__":
    main()
