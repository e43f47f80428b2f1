"""The built-in pack, untaught: `python -m benchmarks.playing_cards [--tables N] [--only PART...]`.

The baseline is the textbook's: a threshold, contours, and the blobs in a card's corner matched with
those of one pack. Here that is our drawn pack, since it may not see the real ones either.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.film import FILM
from benchmarks.parts import Rows, print_parts
from benchmarks.symbols import Row
from companion.demo import playing_cards
from companion.testing import film, packs
from companion.testing.shots import Shot, real_sets
from companion.testing.wear import out_of_focus
from vision import load_deck
from vision.card import Card, Picture
from vision.finding.outline import Outline, clockwise, straighten
from vision.playing_cards.pack import DECK, RANKS, SUITS
from vision.reader import face_up, reader_for
from vision.symbols.pack_recogniser import PackRecogniser

SMALL = 48
"""Pixels across a card, as when a 720p camera sees a table 1.7 m wide."""


class Textbook:
    """It is always sure."""

    def __init__(self) -> None:
        self._ranks = {rank: self._index(playing_cards.face(rank + "s", 200))[0] for rank in RANKS}
        self._suits = {suit: self._index(playing_cards.face("a" + suit, 200))[1] for suit in SUITS}

    def find(self, picture: Picture) -> list[Card]:
        grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (5, 5), 0)
        light = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
        cards = []
        for contour in cv2.findContours(light, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            # A pale thing's contour runs one way, and a hole's the other.
            if not 0.002 < -cv2.contourArea(contour, oriented=True) / grey.size < 0.3:
                continue
            corners = cv2.approxPolyDP(contour, 0.03 * cv2.arcLength(contour, True), True)
            if len(corners) == 4:
                outline = Outline(clockwise(np.float32(corners[:, 0])))
                upright = np.roll(outline.corners, int(outline.size[0] > outline.size[1]), axis=0)
                if len(signs := self._index(straighten(picture, upright, (200, 280)))) == 2:
                    label = "".join(map(self._nearest, signs, (self._ranks, self._suits)))
                    cards.append(Card((label,), tuple(outline.centre / grey.shape[::-1]), True))
        return cards

    @staticmethod
    def _index(face: Picture) -> list[Picture]:
        """The first two bands of ink down the corner: the rank and the suit."""
        corner = face[4:115, 3:35, 1]
        ink = cv2.threshold(corner, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        rows = np.flatnonzero((ink > 0).sum(axis=1) > 1)
        bands = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        signs = []
        for band in [band for band in bands if len(band) > 8][:2]:
            left, _, width, _ = cv2.boundingRect(ink[band])
            signs.append(cv2.resize(ink[band, left : left + width], (24, 32)))
        return signs

    @staticmethod
    def _nearest(sign: Picture, known: dict[str, Picture]) -> str:
        return min(known, key=lambda name: cv2.norm(sign, known[name], cv2.NORM_L1))


def row_of(name: str, shots: Iterable[Shot]) -> Row:
    """Each picture has a new reader, which does not know the cards' size."""
    row, baseline = Row(name), Textbook()
    for shot in shots:
        ours = face_up(reader_for(load_deck(DECK)).find(shot.picture))
        row.score(shot, ours, baseline.find(shot.picture))
    return row


def spoilt(shot: Shot) -> Shot:
    """Small cards, under a warm lamp at 40% of the light, with noise and a coarse JPEG."""
    zoom = SMALL / (2 * shot.radius * shot.picture.shape[1])
    small = cv2.resize(shot.picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    dim = small * (0.3, 0.4, 0.48) + np.random.default_rng(0).normal(0, 3, small.shape)
    _, jpeg = cv2.imencode(
        ".jpg", dim.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75]
    )
    return replace(shot, picture=cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def real_rows() -> Iterator[Row]:
    sets = real_sets("decks")
    for name in (*packs.ENGLISH_PACKS, *packs.GERMAN_PACKS):
        yield row_of(name + ", held out" * (name == packs.HELD_OUT), sets[name])
    english = [shot for name in packs.ENGLISH_PACKS for shot in sets[name]]
    yield row_of("The English packs, small and dim", map(spoilt, english))
    soft = (out_of_focus(shot, share) for share in (0.014, 0.02, 0.026) for shot in english)
    yield row_of("The English packs, out of focus", soft)


def stranger_rows() -> Iterator[str]:
    sets = real_sets("decks") | real_sets("set-cards")
    others = set(sets) - {*packs.ENGLISH_PACKS, *packs.GERMAN_PACKS}
    tally = row_of("", (shot for name in sorted(others) for shot in sets[name])).ours
    yield f"Real cards of other games: {tally.sure_but_wrong} of {tally.cards} sure"


def drawn_rows(tables: int) -> Iterator[Row]:
    for name, pack in (("plain", packs.PLAIN), ("jumbo", packs.JUMBO)):
        for layout, count in (("rows", tables), ("piles", tables // 2), ("held", 3 * tables)):
            yield row_of(f"Drawn, {name}: {layout}", packs.pack_shots(pack, layout, count))


def film_rows() -> Iterator[str]:
    for clip in film.clips(FILM):
        if clip["file"] in ("sueca.mp4", "two-sixes.mp4"):
            scenes, _ = film.watched(FILM, clip, deck=load_deck(DECK))
            yield f"{clip['file']}: {film.judged(clip, scenes)}"


def speed_rows(repeats: int = 200) -> Iterator[str]:
    picture, recogniser = playing_cards.face("7h", 100), PackRecogniser(())
    outline, times = Outline.of_picture(picture), []
    for _ in range(repeats):
        start = time.process_time()
        recogniser.read(picture, outline)
        times.append(time.process_time() - start)
    yield f"Naming one outlined card: {1000 * np.median(times):.2f} ms"


def main() -> None:
    parts: dict[str, Rows] = {
        "real": lambda _: real_rows(),
        "strangers": lambda _: stranger_rows(),
        "drawn": drawn_rows,
        "film": lambda _: film_rows(),
        "speed": lambda _: speed_rows(),
    }
    print_parts(__doc__, 16, parts)


if __name__ == "__main__":
    main()
