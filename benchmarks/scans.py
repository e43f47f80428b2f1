"""Other people's card art on drawn tables: `python -m benchmarks.scans FOLDER...`.

Each folder is one deck, with a picture file for each card. The deck is taught from spreads of
eight on one hard table, with no cut-out put right. It is then read on other hard tables, a quarter
of them with cards that touch. The baseline is that of `decks`.
"""

from dataclasses import replace
from pathlib import Path
from random import Random

import click
import cv2

from benchmarks.decks import Textbook
from benchmarks.symbols import Row
from companion.demo import Conditions
from companion.testing.designs import Design
from companion.testing.shots import Shot, taught_from
from companion.testing.symbol_scenes import hard_shot, laid_out
from companion.testing.tally import HEADING
from vision.deck import Deck
from vision.errors import DeckError, VisionError
from vision.pictures import load_picture
from vision.symbols import SymbolReader

SPREAD = 8
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def design_in(folder: Path) -> Design:
    files = enumerate(sorted(folder.iterdir()), 1)
    try:
        faces = {str(number): load_picture(file) for number, file in files}
    except VisionError as error:
        raise click.ClickException(str(error)) from error
    if not faces:
        raise click.ClickException(f"{folder} holds no pictures")
    return Design(tuple(faces), lambda label, _: faces[label])


def spreads(design: Design, seed: int) -> list[Shot]:
    room = replace(Conditions.hard(Random(f"lesson {seed}")), glare=0, clutter=0)
    firsts = range(0, len(design.labels), SPREAD)
    return [laid_out(design, design.labels[at : at + SPREAD], room, seed + at) for at in firsts]


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("--rooms", default=3, help="Times that each deck is taught.")
@click.option("--tables", default=8, help="On which it is read each time.")
@click.option("--seed", default=0)
@click.option("--piles", is_flag=True, help="Read the top cards of untidy piles instead.")
def main(folders: tuple[Path, ...], rooms: int, tables: int, seed: int, piles: bool) -> None:
    cv2.setNumThreads(1)
    click.echo(f"{'':44} {HEADING}  baseline right")
    total, dice = Row("All"), Random(seed)
    for folder in folders:
        row, design = Row(folder.name), design_in(folder)
        for first in [dice.randrange(10**6) for _ in range(rooms)]:
            lessons = spreads(design, first)
            try:
                deck = taught_from(lessons)
            except DeckError as error:
                click.echo(f"{folder.name}: REFUSED, so its cards count as missed: {error}")
                deck = Deck("face")
            baseline = Textbook(lessons)
            for table in range(tables):
                layout = "heaps" if piles else "rows" if table % 4 else "crowded"
                shot = hard_shot(design, layout, first + table)
                ours, theirs = SymbolReader(deck).find(shot.picture), baseline.find(shot.picture)
                for each in (row, total):
                    each.score(shot, ours, theirs)
        click.echo(row)
    click.echo(total)


if __name__ == "__main__":
    main()
