"""Drawn hands that lay, stack, slide and sweep cards at random, with the tracker checked."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from companion.demo import Conditions, DrawnTable, Piece, gestures
from companion.games.rookie import art as rookie
from companion.games.rubiks_battle import art as rubiks
from companion.testing.designs import Design
from companion.testing.disturbances import Disturbance
from companion.testing.habits import jostling
from companion.testing.symbol_scenes import deck_for
from vision import load_deck
from vision.card import Card, Picture, Point
from vision.reader import reader_for
from vision.scene import Scene
from vision.tracking import Tracker

PLACES = ((0.5, 0.78), (0.27, 0.66), (0.27, 0.3), (0.5, 0.22), (0.73, 0.3), (0.73, 0.66))
FAULTS = (
    "false new id",
    "missed new id",
    "lost",
    "left behind",
    "stray id",
    "false bump",
    "misread",
)
WIDTH = 0.095
_SIDE = 0.09  # Of a square with the area of a design's card.
_FRAME_RATES = (5, 10, 20, 30)


@dataclass(eq=False)
class _Lying:
    """One card as laid, with the id that it was given."""

    piece: Piece
    id: int | None = None


class Soak:
    """One table on which hands play at random, with a game's own cards or with a design's."""

    def __init__(
        self,
        game: str | Design,
        seed: int,
        hard: bool = True,
        disturbance: Disturbance | None = None,
        jostled: bool = False,
    ) -> None:
        self._disturbance = disturbance
        self.rng = np.random.default_rng(seed)
        self.table = DrawnTable(Conditions.hard(self.rng) if hard else None, seed)
        self._jostles = jostling(self.table, Random(seed)) if jostled else iter(())
        self.rate = _FRAME_RATES[seed % len(_FRAME_RATES)]
        self.speed = 20 / self.rate
        self.game = game
        if isinstance(game, Design):
            self.faces = [game.draw(label, Random(seed)) for label in game.labels]
            height, width = self.faces[0].shape[:2]
            deck, self._width = deck_for(game, seed), _SIDE * math.sqrt(width / height)
        else:
            self.faces = faces_for(game, seed)
            deck, self._width = load_deck(game), WIDTH * (0.8 if game == "rookie" else 1)
        self.reader, self.tracker = reader_for(deck), Tracker(reader_for(deck))
        self.piles: list[list[_Lying]] = [[] for _ in PLACES]
        self.counts: Counter[str] = Counter()
        self.faults: list[tuple[str, str, int]] = []
        self.seconds = 0.0
        self._phantoms: set[int] = set()
        self._given: set[int] = set()
        self._settled: set[int] = set()
        self._doing = "start"

    def play(self, moves: int) -> None:
        self._phantoms = {card.id for card in self._watch(gestures.wait(3)).cards}
        self._given |= self._phantoms
        self.counts["on bare table"] = len(self._phantoms)
        for _ in range(moves):
            self._watch(self._gesture())
            self._check(self._watch(gestures.wait(2)))

    def _watch(self, gesture: Iterator[object]) -> Scene:
        for _ in gesture:
            next(self._jostles, None)
            self.counts["frames"] += 1
            picture, at = self.table.frame(), self.counts["frames"] / self.rate
            if self._disturbance:
                picture = self._disturbance(picture, at)
            start = time.process_time()
            self.scene = self.tracker.update(picture, at)
            self.seconds += time.process_time() - start
            self._settled |= {card.id for card in self.scene.cards if card.settled}
            if self.scene.bumped:
                self._fault("false bump")
        return self.scene

    def _gesture(self) -> Iterator[object]:
        index = int(self.rng.integers(len(PLACES)))
        pile = self.piles[index]
        choices = ["lay", "lay", "twin", "nudge", "hover", "take", "sweep", "slide", "room"]
        self._doing = str(self.rng.choice(choices)) if pile else "lay"
        return getattr(self, f"_{self._doing}")(pile, PLACES[index])  # type: ignore[no-any-return]

    def _lay(self, pile: list[_Lying], place: Point, art: Picture | None = None) -> Iterator[None]:
        art = self.faces[self.rng.integers(len(self.faces))] if art is None else art
        centre = self._beside(pile[-1].piece.centre, place) if pile else place
        any_way_up = self.game == "rubiks-battle"
        angle = self.rng.uniform(-15, 15) + 90 * self.rng.integers(4) * any_way_up
        piece = yield from gestures.lay(
            self.table, art, centre, self._width, angle, speed=self.speed
        )
        pile.append(_Lying(piece))

    def _twin(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        yield from self._lay(pile, place, pile[-1].piece.art)

    def _nudge(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        yield from gestures.nudge(self.table, pile[-1].piece, speed=self.speed)

    def _hover(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        frames = int(self.rng.uniform(0.1, 1.5) * self.rate)
        yield from gestures.hover(self.table, place, frames, speed=self.speed)

    def _take(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        yield from gestures.sweep(self.table, [pile.pop().piece], speed=self.speed)

    def _sweep(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        yield from gestures.sweep(self.table, [card.piece for card in pile], speed=self.speed)
        pile.clear()

    def _slide(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        empty = [index for index, other in enumerate(self.piles) if not other]
        if empty:
            card, to = pile.pop(), int(self.rng.choice(empty))
            angle = card.piece.angle + self.rng.uniform(-20, 20)
            yield from gestures.slide(self.table, card.piece, PLACES[to], angle, speed=self.speed)
            self.piles[to].append(card)

    def _room(self, pile: list[_Lying], place: Point) -> Iterator[None]:
        if self.rng.random() < 0.5:
            self._doing = "bump"
            across, down = self.rng.uniform(-0.015, 0.015, 2)
            self.table.bump(across, down, self.rng.uniform(-0.7, 0.7))
        else:
            self._doing = "lamp"
            brightness, warmth = self.rng.uniform(0.55, 1), self.rng.uniform(-0.7, 0.7)
            self.table.relight(replace(self.table.conditions, brightness=brightness, warmth=warmth))
        yield

    def _beside(self, top: Point, place: Point) -> Point:
        """A tenth to a fifth of a card from the top card, on the whole towards the pile's place."""
        towards = np.arctan2(place[1] - top[1], place[0] - top[0]) + self.rng.uniform(-1.5, 1.5)
        step = self.rng.uniform(0.1, 0.2) * self._width
        return top[0] + step * np.cos(towards), top[1] + step * np.sin(towards) * 16 / 9

    def _check(self, scene: Scene) -> None:
        assert scene.picture is not None
        readable = self.reader.find(scene.picture)
        unclaimed = {card.id: card.card for card in scene.cards if card.settled}
        for pile in filter(None, self.piles):
            top = pile[-1]
            near = [key for key, card in unclaimed.items() if self._is_at(card, top, 0.7)]
            found = next((key for key in near if self._is_at(unclaimed[key], top, 0.08)), None)
            kept = {key: unclaimed.pop(key) for key in near}
            read = [card for card in readable if card.sure and self._is_at(card, top, 0.08)]
            if not read:
                self.counts["unreadable"] += 1
                top.id = found or top.id
            else:
                self._judge(top, found)
                card = kept[found] if found else read[0]
                if card.sure and sorted(card.shows) != sorted(read[0].shows):
                    self._fault("misread")
            self._given |= set(near)
        if unclaimed.keys() - self._phantoms:
            self._fault("left behind")
        if self._settled - self._given:
            self._fault("stray id")
        self._given |= self._settled

    def _judge(self, top: _Lying, found: int | None) -> None:
        self.counts["checks"] += 1
        self.counts["laid"] += top.id is None
        if found is None:
            self._fault("lost")
        elif top.id is None and found in self._given:
            self._fault("missed new id")
        elif top.id is not None and found != top.id:
            self._fault("false new id")
        top.id = found or top.id

    def _is_at(self, card: Card, lying: _Lying, widths: float) -> bool:
        gap = np.subtract(card.centre, self.table.locate(lying.piece)) * (1, 9 / 16)
        return bool(np.hypot(*gap) < widths * self._width)

    def _fault(self, kind: str) -> None:
        self.counts[kind] += 1
        self.faults.append((kind, self._doing, self.counts["frames"]))


def faces_for(game: str, seed: int) -> list[Picture]:
    if game == "rookie":
        return [rookie.face((label,), 200) for label in ("red", "green", "blue", "yellow", "x")]
    stocks: tuple[rubiks.Stock, ...] = ("black", "white", "none")
    return [rubiks.face(pattern, 200, stocks[seed % 3]) for pattern in rubiks.PATTERNS]
