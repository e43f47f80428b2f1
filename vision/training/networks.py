"""The finder's networks, in plain convolutions that OpenCV runs quickly, and their losses.

OpenCV is quickest where the channels are a multiple of 16.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.finding import encoding

_SHAPE_WEIGHTS = torch.tensor([1, 1, 1, 1, 2, 2, 1.5]).view(-1, 1, 1)
"""A card that is outlined too short loses its index, so its length counts for more."""


def layer(before: int, after: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, side, stride, side // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Places(nn.Module):
    """A U-Net that marks hands and cards' middles, and says what shape each card has."""

    def __init__(self) -> None:
        super().__init__()
        self.to_eighth = nn.Sequential(
            layer(3 * encoding.CELL**2, 32, side=1), layer(32, 48, 2), layer(48, 48)
        )
        self.to_sixteenth = nn.Sequential(layer(48, 64, 2), layer(64, 64))
        self.context = nn.Sequential(layer(64, 64), layer(64, 64))
        self.from_sixteenth = layer(64, 48, side=1)
        self.to_cells = nn.Sequential(
            layer(48, 64), layer(64, 80, side=1), nn.Conv2d(80, 4 * encoding.ANSWERS, 1)
        )

    def forward(self, cells: Tensor) -> Tensor:
        eighth = self.to_eighth(cells)
        sixteenth = self.to_sixteenth(eighth)
        sixteenth = sixteenth + self.context(sixteenth)
        eighth = eighth + functional.interpolate(self.from_sixteenth(sixteenth), scale_factor=2.0)
        return functional.pixel_shuffle(self.to_cells(eighth), 2)

    @staticmethod
    def losses(said: Tensor, true: Tensor) -> Tensor:
        odds, on_card = functional.binary_cross_entropy_with_logits, true[:, -1]
        card = odds(said[:, encoding.CARD], true[:, encoding.CARD], true[:, -2])
        hand = odds(said[:, encoding.HAND], true[:, encoding.HAND])
        slips = (said[:, encoding.SHAPE] - true[:, encoding.SHAPE]).abs()
        slip = (slips * _SHAPE_WEIGHTS).mean(dim=1)
        return torch.stack([8 * card, 2 * hand, 2 * (slip * on_card).sum() / (on_card.sum() + 1)])


class Corners(nn.Module):
    """Looks at one rough outline: is it a card, how much shows, and where are its corners?"""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(layer(3 * encoding.CELL**2, 48, side=1), layer(48, 32)),
            *(layer(32, 48, 2), layer(48, 48), layer(48, 64, 2), layer(64, 64)),
            *(nn.Conv2d(64, 128, 4, bias=False), nn.BatchNorm2d(128), nn.ReLU()),
            nn.Conv2d(128, 10, 1),
        )

    def forward(self, patches: Tensor) -> Tensor:
        answers: Tensor = self.layers(patches)
        return answers.flatten(1)

    @staticmethod
    def losses(said: Tensor, true: Tensor) -> Tensor:
        odds, real = functional.binary_cross_entropy_with_logits, true[:, encoding.IS_CARD]
        card = odds(said[:, encoding.IS_CARD], real)
        in_view = odds(said[:, encoding.IN_VIEW], true[:, encoding.IN_VIEW], real)
        slips = (said[:, encoding.MOVES] - true[:, encoding.MOVES]).abs().mean(dim=1)
        return torch.stack([card, 2 * in_view, 5 * (slips * real).sum() / (real.sum() + 1)])
