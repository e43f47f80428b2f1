"""Reading 3×3 cards, beside the textbook methods: `python -m benchmarks.reading [--tables N]`.

Real cube faces are read untaught, then by a palette and a network that never saw their source, then
so again after being turned, shrunk, dimmed, tinted, blurred and compressed, then under tinted
lamps, then with a drawn finger or logo on a cell, and then taught from the fewest photos of their
table. Drawn cards are painted in measured colours on random hard tables, lie apart, on untidy
stacks or touching, and are taught from one picture of three cards on that table. Each is then read
again at the one scale that play uses.

The baseline for accuracy is edges, contours and fixed HSV ranges. Times are median CPU times on one
core with the card size known, beside the faster baseline: an adaptive threshold, contours and fixed
HSV ranges. For `companion read`, the baseline also decodes the file.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import cv2

from benchmarks.reading_baseline import textbook
from benchmarks.symbols import textbook as threshold_search
from benchmarks.timing import milliseconds
from companion.demo import Conditions, DrawnTable
from companion.demo.conditions import Surface
from companion.games.rubiks_battle import art
from companion.testing.cube_photos import (
    LAMPS,
    real_sets,
    under_a_finger,
    under_a_lamp,
    with_a_logo,
    worsened,
)
from companion.testing.grid_scenes import (
    LAYOUTS,
    Shot,
    hard_tables,
    measured_inks,
    score,
    taught_from,
)
from companion.testing.shots import fewest_showing_all
from companion.testing.tally import HEADING, PHOTOS, Tally
from vision import Deck, DeckError
from vision.card import WHOLE, Region
from vision.grid import GridReader
from vision.grid.network import trained
from vision.grid.palette import parse_palette
from vision.labels import COLOURS
from vision.teaching import Lesson, teach
from vision.tracking import Tracker
from vision.training.palette import fit

UNTAUGHT = Deck("grid")
HELD_OUT = Path(__file__).with_name("held_out")
"""Networks from `python -m vision.training.colours --without SOURCE --steps 10000 --out FILE`."""
FILES = 100


class Row:
    def __init__(self, name: str, readings: Iterable[tuple[Shot, GridReader]] = ()) -> None:
        self.name, self.ours, self.baseline = name, Tally(), Tally()
        for shot, reader in readings:
            self.add(shot, reader)

    def add(self, shot: Shot, reader: GridReader, region: Region | None = None) -> None:
        score(self.ours, shot, reader.find(shot.picture, region))
        score(self.baseline, shot, textbook(shot.picture))

    def __str__(self) -> str:
        return f"{self.name:44} {self.ours} {self.baseline.right / max(self.ours.cards, 1):15.1%}"


def _colours(shot: Shot) -> set[str]:
    return {colour for shows, _ in shot.cards for colour in shows}


def reader_without(source: str) -> GridReader:
    return GridReader(UNTAUGHT, parse_palette(fit(source)), trained(HELD_OUT / f"{source}.npz"))


def real_rows() -> Iterator[Row]:
    sets = real_sets()
    shots = [shot for photos in sets.values() for shot in photos]
    gapless = [shot for photos in real_sets(gaps=False).values() for shot in photos]
    tinted = [under_a_lamp(shot, lamp) for lamp in LAMPS for shot in shots]
    usual = GridReader(UNTAUGHT)
    without = {source: reader_without(source) for source in {shot.source for shot in shots}}
    for name, some, readers in (
        ("Real cube faces with gaps, untaught", shots, {}),
        ("  with their source held out", shots, without),
        ("  held out, in a poorer room", map(worsened, shots, count()), without),
        ("  under three tinted lamps", tinted, {}),
        ("  held out, under those lamps", tinted, without),
        ("  with a finger on a cell", map(under_a_finger, shots, count()), {}),
        ("  with a logo on a white cell", filter(None, map(with_a_logo, shots, count())), {}),
        ("Real cube faces with no gaps, untaught", gapless, {}),
    ):
        yield Row(name, ((shot, readers.get(shot.source, usual)) for shot in some))
    row = Row("Real cube faces with gaps, taught")
    for photos in sets.values():
        lessons = fewest_showing_all(photos, _colours)
        reader = GridReader(taught_from(lessons))
        for shot in photos:
            if shot not in lessons:
                row.add(shot, reader)
    yield row


def drawn_rows(tables: int = 112, seed: int = 0) -> list[Row]:
    """With 112 tables, the three rows hold just over 2,000 cards."""
    rows = [Row(f"Drawn 3×3 cards, taught: {layout}") for layout in LAYOUTS]
    in_play = Row("  all three again, at the size learnt")
    for lesson, shots in hard_tables(tables, measured_inks(), seed):
        try:
            reader = GridReader(taught_from([lesson]))
        except DeckError:
            reader = GridReader(UNTAUGHT)  # The table still counts, as it would for its family.
        for row, shot in zip(rows, shots, strict=True):
            row.add(shot, reader)
            in_play.add(shot, reader, WHOLE)
    return [*rows, in_play]


def _table(
    surface: Surface, cards: int = 6, height: int = 720, piles: bool = False, first: int = 0
) -> DrawnTable:
    table = DrawnTable(Conditions(surface, noise=2), 1, (height * 16 // 9, height))
    columns, rows = (3, 2) if cards == 6 else (6, 4)
    for n, shows in enumerate((art.PATTERNS * 2)[first : first + cards]):
        x, y = (n % columns + 1) / (columns + 1), (n // columns + 1) / (rows + 1)
        for depth in range(3 * piles):
            table.put(art.back(300), (x + 0.12 + 0.002 * depth, y), 0.075, 4 * depth)
        table.put(art.face(shows, 300), (x, y), 0.075, 37 * (n + first))
    return table


def _search(table: DrawnTable, back_taught: bool = False) -> list[float]:
    """With no region a reader remembers no card, so each is found and read afresh."""
    picture, deck = table.frame(), UNTAUGHT
    if back_taught:
        back = Lesson(picture, table.locate(table.pieces[2]), ("back",))
        deck = teach([back, Lesson(picture, table.locate(table.pieces[3]), art.PATTERNS[0])])
    reader = GridReader(deck)
    return milliseconds(lambda: reader.find(picture), lambda: threshold_search(picture, COLOURS))


def _unchanged_frame(table: DrawnTable) -> list[float]:
    frames, tracker = [table.frame() for _ in range(4)], Tracker(GridReader(UNTAUGHT))
    clock = count()

    def follow() -> None:
        tick = next(clock)
        tracker.update(frames[tick % len(frames)], tick / 20)

    for _ in range(20):
        follow()
    return milliseconds(follow, lambda: threshold_search(frames[0], COLOURS))


def _each_further_file(surface: Surface) -> list[float]:
    """One `companion read` of many JPEGs, less one of the first alone."""

    def spent(files: list[str]) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-m", "companion", "read", "--json", *files]
        subprocess.run(command, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{number}.jpg" for number in range(10)]
        for number, file in enumerate(files):
            picture = _table(surface, piles=True, first=3 * number).frame()
            cv2.imwrite(file, picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
        ours = (spent(files * (FILES // len(files))) - spent(files[:1])) / (FILES - 1)
        return [ours, *milliseconds(lambda: threshold_search(cv2.imread(files[0]), COLOURS))]


def speeds() -> Iterator[tuple[str, list[float]]]:
    for surface in ("felt", "pale wood", "checked", "patterned"):
        yield f"Six 3×3 cards at 720p on {surface}", _search(_table(surface))
    yield "Beside six face-down piles, on felt", _search(_table("felt", piles=True))
    yield "  with the back taught", _search(_table("felt", piles=True), back_taught=True)
    yield "Four times the cards, on felt", _search(_table("felt", cards=24))
    yield "Four times the pixels, on felt", _search(_table("felt", height=1440))
    yield "An unchanged frame", _unchanged_frame(_table("felt"))
    for surface in ("felt", "patterned"):
        yield f"Each further file, with piles on {surface}", _each_further_file(surface)


def main() -> None:
    parts = ("real", "drawn", "speed")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=112, help="how many tables to draw")
    parser.add_argument("--seed", type=int, default=0, help="another number draws other tables")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    print(f"{'':44} {HEADING}  baseline right")
    for row in real_rows() if "real" in options.only and PHOTOS.is_dir() else ():
        print(row, flush=True)
    for row in drawn_rows(options.tables, options.seed) if "drawn" in options.only else ():
        print(row)
    if "speed" in options.only:
        print(f"\n{'':44}     ms  baseline  ratio")
        for name, (ours, baseline) in speeds():
            print(f"{name:44} {ours:6.1f} {baseline:9.1f} {ours / baseline:6.2f}", flush=True)


if __name__ == "__main__":
    main()
