"""The finder alone, on every real photo of a deck: `python -m benchmarks.finding`.

It is told the cards' width, or one that is 15% out. A card is missed unless a whole outline with a
plain score lies on it. Other outlines are those on no card that a reader would look at.
"""

from pathlib import Path

import click
import cv2
import numpy as np

from companion.testing.shots import Shot, real_sets
from vision.finding import Finder, networks
from vision.symbols.recogniser import PLAINLY_A_CARD
from vision.symbols.searching import LIKELY_A_CARD

DIM_LAMP = np.array([0.25, 0.35, 0.42], np.float32)
ROWS = (("width known", 1, False), ("15% small", 0.85, False), ("15% large", 1.15, False))


def errors(finder: Finder, shot: Shot, share: float, dim: bool) -> tuple[int, int]:
    picture, size = shot.picture, shot.picture.shape[1::-1]
    finder.card_width = share * 2 * shot.radius * size[0]
    if dim:
        blurred = cv2.GaussianBlur(picture, (0, 0), finder.card_width / 60)
        picture = cv2.convertScaleAbs(blurred * DIM_LAMP)
    whole = [one for one in finder.find(picture, (0, 0, 1, 1)).outlines if not one.covered]
    plain, likely = (
        [one.centre / size for one in whole if one.score > least]
        for least in (PLAINLY_A_CARD, LIKELY_A_CARD)
    )
    cards = [centre for _, centre in shot.cards]
    missed = sum(not any(shot.near(at, card) for at in plain) for card in cards)
    return missed, sum(not any(shot.near(at, to) for to in cards + shot.ignore) for at in likely)


@click.command(help=__doc__)
@click.option("--networks", "folder", type=click.Path(exists=True, path_type=Path))
def main(folder: Path | None) -> None:
    cv2.setNumThreads(1)
    networks.FOLDER = folder or networks.FOLDER
    sets = [*real_sets("decks").values(), *real_sets("set-cards").values()]
    shots, finder = [shot for photos in sets for shot in photos], Finder()
    click.echo(f"{sum(len(shot.cards) for shot in shots)} cards | missed | other outlines")
    for name, share, dim in (*ROWS, ("dim and blurred", 1, True)):
        missed, others = np.sum([errors(finder, shot, share, dim) for shot in shots], axis=0)
        click.echo(f"{name} | {missed} | {others}")


if __name__ == "__main__":
    main()
