"""Results as CSV, one row for each seat of each game."""

import csv
import io
import re
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from companion.history.index import Entry

COLUMNS = (
    "Game number",
    "Started",
    "Game",
    "Finished",
    "Seat",
    "Player",
    "Score",
    "Won",
    "Rounds won",
    "Mistakes",
    "Average reaction (ms)",
    "Fastest reaction (ms)",
)

TRUTH = re.compile(r"true|false|wahr|falsch|vrai|faux|verdadero|falso|vero|waar|onwaar", re.I)
DATE_OR_MONEY = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mai|mär|okt|dez|ene|abr|ago|dic|fév|avr"
    r"|jui|aoû|déc)[^\W\d]*[\W\d]*\d.*|(r|rs|kr|chf|eur|usd|gbp)\W*\d.*",
    re.I,
)
AFTER_SEMICOLON = re.compile(r";(?=[\s\"]*[=+\-@])")
"""Much of Europe splits cells at semicolons, which could uncover a formula."""


def results_csv(entries: Iterable[Entry], title_of: Callable[[str], str]) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles all but Latin names."""
    text = io.StringIO()
    # Quoted text also keeps a spreadsheet that guesses the separator from guessing the hyphen.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for entry in entries:
        writer.writerows(_rows(entry, as_text(title_of(entry.game))))
    return text.getvalue().encode("utf-8-sig")


def as_text(name: str) -> str:
    """Put an apostrophe before a name that could pass for a formula, number, date or truth."""
    wordlike = name[0].isalpha() or unicodedata.category(name[0]) == "So"
    plain = wordlike and not TRUTH.fullmatch(name) and not DATE_OR_MONEY.fullmatch(name)
    return ("" if plain else "'") + AFTER_SEMICOLON.sub(";'", name)


def _rows(entry: Entry, title: str) -> Iterator[tuple[object, ...]]:
    summary = entry.summary
    started = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.started))
    game = entry.number, started, title, "yes" if summary.winners else "no"
    seats = zip(entry.players, summary.scores, summary.tallies, strict=True)
    for seat, (name, score, tally) in enumerate(seats, 1):
        won = "" if not summary.winners else "yes" if seat in summary.winners else "no"
        average = round(tally.total_ms / tally.reactions) if tally.reactions else ""
        fastest = "" if tally.fastest_ms is None else round(tally.fastest_ms)
        play = tally.rounds_won, tally.mistakes, average, fastest
        yield *game, seat, as_text(name), score, won, *play
