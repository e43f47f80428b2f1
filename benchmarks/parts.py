"""The command line of a benchmark that prints rows of readings, in parts that can be chosen."""

import argparse
from collections.abc import Callable, Iterable, Mapping

import cv2

from companion.testing.tally import HEADING, PHOTOS

Rows = Callable[[int], Iterable[object]]
"""From the number of tables to draw."""


def print_parts(description: str | None, tables: int, parts: Mapping[str, Rows]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tables", type=int, default=tables, help="drawn tables for each deck")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    options = parser.parse_args()
    if not PHOTOS.is_dir():
        parser.error(f"the real photos are not in {PHOTOS}")
    cv2.setNumThreads(1)
    print(f"{'':44} {HEADING}  baseline right")
    for part in options.only:
        for row in parts[part](options.tables):
            print(row, flush=True)
