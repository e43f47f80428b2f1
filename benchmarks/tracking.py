"""How well ids follow cards, and what a frame costs.

Seeded hands lay, stack, nudge, slide, turn, uncover and sweep cards on hard drawn tables, at
several speeds, while the lamp changes and the camera is knocked. Two frames after each gesture,
every top card that the reader can read in that frame is compared with the truth. Cards that
the reader cannot read, or finds on the bare table at the start, are counted apart. A card is
misread if the tracker is sure of another label than the reader then gives. Times are CPU time
on one thread, beside a textbook pass of adaptive threshold and contours.

Given folders of card pictures, as `scans` takes them, it plays with eight cards from each in turn,
which are taught from one picture of another table.
"""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import click
import cv2

from benchmarks.scans import FOLDER, SPREAD, design_in
from companion.demo import Conditions, DrawnTable
from companion.games.rubiks_battle import art as rubiks
from companion.testing.designs import Design
from companion.testing.disturbances import DISTURBANCES
from companion.testing.random_play import FAULTS, PLACES, WIDTH, Soak
from vision import load_deck
from vision.card import Picture
from vision.reader import reader_for
from vision.tracking import Tracker


def _textbook(picture: Picture) -> None:
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    edges = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 51, 5)
    cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)


def unchanged_frames(conditions: Conditions, frames: int) -> tuple[float, float]:
    """Mean milliseconds on a still six-card table at 20 frames a second: ours, and textbook."""
    table = DrawnTable(conditions)
    for pattern, place in zip(rubiks.PATTERNS, PLACES, strict=False):
        table.put(rubiks.face(pattern, 200), place, WIDTH)
    tracker = Tracker(reader_for(load_deck("rubiks-battle")))
    ours = textbook = 0.0
    for frame in range(-40, frames):
        picture, start = table.frame(), time.process_time()
        tracker.update(picture, frame / 20)
        middle = time.process_time()
        if frame >= 0:
            _textbook(picture)
            ours, textbook = ours + middle - start, textbook + time.process_time() - middle
    return 1000 * ours / frames, 1000 * textbook / frames


def _some_cards(folders: tuple[Path, ...], seed: int) -> Design:
    design = design_in(folders[seed % len(folders)])
    labels = Random(seed).sample(design.labels, min(SPREAD, len(design.labels)))
    return replace(design, labels=tuple(labels))


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--tables", default=24, help="Hard tables for each game.")
@click.option("--moves", default=25, help="Gestures on each table.")
@click.option("--first-seed", default=1000)
@click.option("--disturbance", type=click.Choice(list(DISTURBANCES)), help="In every frame.")
@click.option("--jostled", is_flag=True, help="Let each card drag the one beneath a little.")
def main(
    folders: tuple[Path, ...],
    tables: int,
    moves: int,
    first_seed: int,
    disturbance: str | None,
    jostled: bool,
) -> None:
    cv2.setNumThreads(1)
    for surface in ("felt", "checked"):
        ours, textbook = unchanged_frames(Conditions(surface=surface, noise=5), 240)
        click.echo(f"unchanged frame, {surface}: {ours:.2f} ms, textbook {textbook:.2f} ms")
    columns = ("checks", "laid", *FAULTS, "unreadable", "on bare table")
    click.echo(" | ".join(["game", *columns, "ms a frame"]))
    for game in ["taught"] if folders else ["rubiks-battle", "rookie"]:
        counts: Counter[str] = Counter()
        seconds = 0.0
        for seed in range(first_seed, first_seed + tables):
            cards = _some_cards(folders, seed) if folders else game
            soak = Soak(
                cards, seed, disturbance=DISTURBANCES.get(disturbance or ""), jostled=jostled
            )
            soak.play(moves)
            counts, seconds = counts + soak.counts, seconds + soak.seconds
        cost = f"{1000 * seconds / counts['frames']:.1f}"
        click.echo(" | ".join([game, *(str(counts[column]) for column in columns), cost]))


if __name__ == "__main__":
    main()
