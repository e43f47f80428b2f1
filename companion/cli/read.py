"""`companion read`: find the face-up cards in pictures."""

from itertools import count
from pathlib import Path

import click
import cv2

from companion.appliance.memory import keep_room_for_pictures
from companion.cli.batch import Result, json_option, run_batch
from companion.errors import StoreError
from vision import Card, load_deck, load_picture
from vision.annotate import annotate
from vision.card import Picture
from vision.deck_file import BUILTIN, DEFAULT_DECK
from vision.files import write_atomically
from vision.reader import face_up, reader_for

DECIMALS = 4
"""Enough to name one pixel of a 10,000-pixel picture."""


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option(
    "--deck",
    default=DEFAULT_DECK,
    metavar="DECK",
    show_default=True,
    help=f"A deck file, or one of {', '.join(BUILTIN)}.",
)
@click.option(
    "--annotate",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save a copy of each picture here, with what was read drawn on it.",
)
@json_option
def command(images: tuple[str, ...], deck: str, folder: Path | None, as_json: bool) -> None:
    """Find the face-up cards in pictures."""
    keep_room_for_pictures()
    # The steps are so short that more threads only spin between them.
    cv2.setNumThreads(1)
    reader = reader_for(load_deck(deck))
    copies = Copies(folder) if folder else None

    def read(file: str) -> Result:
        picture = load_picture(file)
        cards = face_up(reader.find(picture))
        result: Result = {"cards": [_as_json(card) for card in cards]}
        if copies:
            result["annotated"] = str(copies.save(file, annotate(picture, cards)))
        return result

    run_batch(images, read, _describe, as_json)


class Copies:
    """Saves annotated pictures under names that no other file has."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"the folder {folder} cannot be made: {error.strerror}") from error
        self._folder = folder

    def save(self, original: str, picture: Picture) -> Path:
        stem = Path(original).stem
        names = (f"{stem}.jpg" if number == 1 else f"{stem}-{number}.jpg" for number in count(1))
        path = self._folder
        try:
            path = next(free for name in names if not (free := self._folder / name).exists())
            encoded, jpeg = cv2.imencode(".jpg", picture)
            if not encoded:
                raise StoreError("the picture is too long and thin to save as a JPEG")
            write_atomically(path, jpeg.tobytes())
        except OSError as error:
            raise StoreError(f"{path} cannot be written: {error.strerror}") from error
        return path


def _as_json(card: Card) -> Result:
    result: Result = {
        "shows": card.shows,
        "centre": [round(fraction, DECIMALS) for fraction in card.centre],
        "sure": card.sure,
        "corners": [[round(fraction, DECIMALS) for fraction in point] for point in card.corners],
    }
    if not card.sure:
        result.update(doubt=card.doubt, alternatives=card.alternatives)
    return result


def _describe(result: Result) -> str:
    cards = result["cards"]
    lines = [{0: "no cards", 1: "1 card"}.get(len(cards), f"{len(cards)} cards")]
    for card in cards:
        x, y = card["centre"]
        doubt = "" if card["sure"] else f" (unsure: {card['doubt']})"
        lines.append(f"  {'+'.join(card['shows'])} at {x:.2f},{y:.2f}{doubt}")
    if "annotated" in result:
        lines.append(f"  drawn in {result['annotated']}")
    return "\n".join(lines)
