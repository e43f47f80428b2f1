"""`companion teach`: write a deck file from examples."""

import functools
import os
import sys
from dataclasses import dataclass

import click

from vision import DeckError, VisionError, load_picture, save_deck
from vision.card import Point
from vision.deck_file import MAX_EXAMPLES
from vision.labels import tidy
from vision.teaching import Lesson, cut, deck_of, labels, warnings


@dataclass(frozen=True)
class _Argument:
    typed: str
    shows: tuple[str, ...]
    photo: str
    point: Point


@click.command()
@click.option("--out", required=True, metavar="DECK", help="The deck file to write.")
@click.argument("typed", metavar="LABEL=PHOTO@X,Y...", nargs=-1, required=True)
def command(out: str, typed: tuple[str, ...]) -> None:
    """Write a deck file from examples.

    X,Y is any point on a card, as fractions of the photo's width and height. LABEL is a word for
    what that card shows, `back` for a face-down card, or a 3×3 card's nine cells joined by +,
    starting from the corner nearest the photo's top left.
    """
    if len(typed) > MAX_EXAMPLES:
        raise DeckError(f"a deck holds {MAX_EXAMPLES} examples at most, not {len(typed)}")
    arguments = [_parse(text) for text in typed]
    if any(_same_file(out, argument.photo) for argument in arguments):
        raise DeckError(f"{out} is one of the photos: give the deck a name of its own")
    load = functools.lru_cache(maxsize=1)(load_picture)
    examples = []
    with click.progressbar(
        arguments, label="Teaching", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as progress:
        for argument in progress:
            try:
                examples.append(cut(Lesson(load(argument.photo), argument.point, argument.shows)))
            except VisionError as error:
                raise DeckError(f"{argument.typed}: {error}") from error
    deck = deck_of(examples)
    advice = warnings(deck)
    save_deck(deck, out)
    for sentence in advice:
        click.echo(f"Warning: {sentence}", err=True)
    click.echo(f"Wrote {out}, which knows {', '.join(labels(deck))}.")


def _parse(text: str) -> _Argument:
    """The first = and the last @ are the separators, so a photo's path may hold either."""
    label, _, rest = text.partition("=")
    photo, _, place = rest.rpartition("@")
    if not photo:
        raise DeckError(f"{text} is not LABEL=PHOTO@X,Y, as in red=table.jpg@0.3,0.6")
    try:
        x, y = map(float, place.split(","))
    except ValueError:
        raise DeckError(f"{text}: X,Y must be two fractions, as in 0.3,0.6") from None
    try:
        shows = tidy(_words(label))
    except DeckError as error:
        raise DeckError(f"{text}: {error}") from error
    return _Argument(text, shows, os.path.expanduser(photo), (x, y))


def _words(label: str) -> list[str]:
    """A + that joins nothing is part of a single label, as in UNO's +2."""
    words = label.split("+")
    return [label] if len(words) == 2 and not all(words) else words


def _same_file(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
