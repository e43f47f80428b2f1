"""Pictures of single-label cards with their right answers: scoring, teaching, and real photos."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, count
from random import Random
from typing import TypeVar

import cv2
import numpy as np

from companion.testing.tally import PHOTOS, Tally
from vision.card import Card, Picture, Point
from vision.deck import Deck, Example
from vision.errors import DeckError
from vision.finding import Finder
from vision.pictures import load_picture
from vision.symbols import SymbolReader
from vision.symbols.cutting import cut_among

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Shot:
    name: str
    picture: Picture
    cards: list[tuple[str, Point]]
    radius: float
    """How near its centre a card must be found, as a share of the picture's width."""
    ignore: list[Point] = field(default_factory=list)

    def near(self, a: Point, b: Point) -> bool:
        height, width = self.picture.shape[:2]
        return math.hypot(a[0] - b[0], (a[1] - b[1]) * height / width) <= self.radius

    def score(self, found: Sequence[Card], tally: Tally | None = None) -> Tally:
        """Add these readings of the picture to the tally, or to a new one."""
        tally = tally or Tally()
        spare = [card for card in found if not any(self.near(card.centre, p) for p in self.ignore)]
        for label, centre in self.cards:
            hits = [c for c in spare if c.shows == (label,) and self.near(c.centre, centre)]
            tally.cards += 1
            if hits:
                best = max(hits, key=lambda card: card.sure)
                spare.remove(best)
                tally.right += 1
                tally.sure_and_right += best.sure
        tally.sure_but_wrong += sum(card.sure for card in spare)
        return tally


def real_sets(name: str, only: str | None = None) -> dict[str, list[Shot]]:
    """The photos of `decks` or `set-cards`, by the table that they were taken on."""
    sets = defaultdict(list)
    for line in map(json.loads, (PHOTOS / f"{name}.jsonl").read_text().splitlines()):
        if only not in (None, line["set"]):
            continue
        cards = [(one.get("label") or one["colour"], tuple(one["centre"])) for one in line["cards"]]
        picture = load_picture(PHOTOS / line["file"])
        sets[line["set"]].append(Shot(line["file"], picture, cards, line["radius"], line["ignore"]))
    return dict(sets)


def fewest_showing_all(shots: list[T], labels: Callable[[T], set[str]]) -> tuple[T, ...]:
    def shown(some: Sequence[T]) -> set[str]:
        return {label for shot in some for label in labels(shot)}

    every = shown(shots)
    return next(some for n in count(1) for some in combinations(shots, n) if shown(some) == every)


def taught_from(shots: Sequence[Shot], rng: Random | None = None) -> Deck:
    """A deck with one example of each label: the first, or one picked by `rng`.

    Raises DeckError if such a card is not found.
    """
    cards = [(shot, label, centre) for shot in shots for label, centre in shot.cards]
    if rng:
        rng.shuffle(cards)
    chosen = {label: (shot, centre) for shot, label, centre in reversed(cards)}
    found = {shot: Finder().find(shot.picture) for shot in dict(chosen.values())}
    examples: list[Example] = []
    for label, (shot, centre) in chosen.items():
        try:
            outlines, others = found[shot].outlines, found[shot].other_sizes
            examples.append(cut_among(shot.picture, outlines, centre, (label,), others))
        except DeckError as error:
            raise DeckError(f"{shot.name}: {error}") from error
    return Deck("face", tuple(examples))


def later_cards(shots: Sequence[Shot]) -> Iterator[Shot]:
    """Each shot with only the cards that an earlier one showed. The rest count neither way."""
    seen: set[str] = set()
    for shot in shots:
        if later := [card for card in shot.cards if card[0] in seen]:
            first = [centre for label, centre in shot.cards if label not in seen]
            yield replace(shot, cards=later, ignore=[*shot.ignore, *first])
        seen |= {label for label, _ in shot.cards}


def strangers_sure(shots: Sequence[Shot]) -> Iterator[bool]:
    """Whether each later card is sure for a deck that lacks it.

    One deck learns every other label by name, which parts look-alikes, and another the rest.
    """
    examples = sorted(taught_from(shots).examples, key=lambda one: one.shows)
    for half in (examples[::2], examples[1::2]):
        reader, known = SymbolReader(Deck("face", tuple(half))), {one.shows[0] for one in half}
        for shot in later_cards(shots):
            read = [card.centre for card in reader.find(shot.picture) if card.sure]
            for label, centre in shot.cards:
                if label not in known:
                    yield any(shot.near(at, centre) for at in read)


def on_another_evening(shot: Shot, seed: int) -> Shot:
    """As a webcam in another room would see it: turned, leaning, smaller, tinted and noisy."""
    rng, size = np.random.default_rng(seed), np.array(shot.picture.shape[1::-1])
    zoom = min(1.0, rng.uniform(70, 130) / (2 * shot.radius * size[0]))
    small = cv2.resize(shot.picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    warp = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1), (0, 0, 1)])
    warp[1] *= rng.uniform(0.8, 1)
    warp[2, :2] = rng.uniform(-0.1, 0.1, 2) / size / zoom

    def seen(points: Sequence[Point]) -> np.ndarray:
        return np.asarray(cv2.perspectiveTransform(np.array([points]) * size * zoom, warp)[0])

    rim = seen([(0, 0), (1, 0), (1, 1), (0, 1)])
    (left, top), frame = rim.min(axis=0), np.ptp(rim, axis=0).astype(int)
    warp = np.array([(1, 0, -left), (0, 1, -top), (0, 0, 1)]) @ warp
    table = np.median(small[[0, -1]], axis=(0, 1)).tolist()
    picture = cv2.warpPerspective(small, warp, frame.tolist(), borderValue=table)
    cast = np.exp(rng.uniform(-1, 1) * np.array([-0.25, 0, 0.15])) * rng.uniform(0.45, 1.05)
    lit = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 0.9)) * cast
    noisy = (lit + rng.normal(0, rng.uniform(1, 4), lit.shape)).clip(0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 90))])[1]

    def moved(point: Point) -> Point:
        x, y = (seen([point])[0] / frame).tolist()
        return x, y

    return Shot(
        shot.name,
        np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8),
        [(label, moved(centre)) for label, centre in shot.cards],
        shot.radius * size[0] * zoom / frame[0],
        [*map(moved, shot.ignore)],
    )


def set_readings() -> Iterator[tuple[Shot, SymbolReader]]:
    """Each photo of SET cards, and a reader taught from the fewest others of its table."""
    for shots in real_sets("set-cards").values():
        lessons = fewest_showing_all(shots, lambda shot: {label for label, _ in shot.cards})
        reader = SymbolReader(taught_from(lessons))
        yield from ((shot, reader) for shot in shots if shot not in lessons)
