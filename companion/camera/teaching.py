"""What the host's teaching page sees and does: the decks in use, and a draft for each game."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from companion.camera import fitting
from companion.camera.decks import is_named
from companion.camera.fitting import OTHER_CARDS, OtherCards, Owner
from companion.camera.photo import open_photo
from companion.camera.scene_reader import SceneReader
from companion.camera.showing import jpeg_of, refusing
from companion.camera.still import Place, Still
from companion.errors import Illegal, Malformed, NotFound, Stale
from vision import Deck, teaching
from vision.card import BACK
from vision.deck_file import MAX_EXAMPLES, dump_deck, parse_deck
from vision.labels import CELLS, tidy
from vision.reader import reader_for
from vision.spread import CutOut, next_numbers, queries

Json = Mapping[str, Any]

_STILLS = 3
"""Frozen pictures kept, each of several megabytes. An example needs its own no longer."""
_PATIENCE = 10.0
"""Seconds to wait for a picture. The first search of a large spread tries every size of card."""


class Teaching:
    """Drafts live in memory, so a phone can reload, and nothing is in use until it is saved."""

    def __init__(self, reader: SceneReader) -> None:
        self._reader, self._decks = reader, reader.decks
        self._stills: dict[str, Still] = {}
        self._drafts: dict[str, dict[str, CutOut]] = defaultdict(dict)
        self._lock = threading.Lock()

    def decks(self) -> list[Json]:
        return [self._described(game) for game in self._decks.games.values()]

    def create(self, title: object) -> str:
        return self._decks.create(title).name

    def delete(self, name: str) -> None:
        game = self._decks.game(name)
        self._decks.delete(game)
        with self._lock:
            self._drafts.pop(name, None)
        if self._reader.previewed is game:
            self._reader.previewed = OTHER_CARDS

    def download(self, name: str) -> bytes:
        return dump_deck(self._decks.in_use(self._decks.game(name)).deck)

    def upload(self, name: str, data: bytes, careful: bool = False) -> None:
        """With `careful`, raises Stale rather than replace a larger deck."""
        game = self._decks.game(name)
        with refusing():
            deck = parse_deck(data)
            reader_for(deck)  # A deck that no reader can use is refused now, not in mid-game.
            if careful and fitting.fit(deck, game) and (loss := self._loss(game, deck)):
                raise Stale(loss)
            self._decks.replace(game, deck)

    def use_builtin(self, name: str) -> None:
        self._decks.use_builtin(self._decks.game(name))

    def bring_back(self, name: str) -> None:
        with refusing():
            self._decks.bring_back(self._decks.game(name))

    def forget_corrections(self, name: str) -> None:
        self._decks.amend(self._decks.game(name), teaching.without_corrections)

    def freeze(self, name: str) -> Json:
        game = self._decks.game(name)
        picture = self._reader.look(_PATIENCE).picture
        assert picture is not None
        return self._keep(Still(picture, self._decks.in_use(game).deck))

    def photograph(self, name: str, data: bytes) -> Json:
        deck = self._decks.in_use(self._decks.game(name)).deck
        return self._keep(Still(open_photo(data), deck, photo=True))

    def read_again(self, name: str, picture: str) -> Json:
        still = self._still(picture)
        still.read_with(self._decks.in_use(self._decks.game(name)).deck)
        return {"picture": picture, **still.summary()}

    def annotated(self, picture: str) -> bytes:
        return jpeg_of(self._still(picture).annotated())

    def _keep(self, still: Still) -> Json:
        key = secrets.token_hex(6)
        with self._lock:
            self._stills = dict([*self._stills.items(), (key, still)][-_STILLS:])
        return {"picture": key, **still.summary()}

    def frozen(self, picture: str, place: Place) -> bytes:
        """The whole picture, or the card at a place, straightened as it will be learnt."""
        still = self._still(picture)
        with refusing():
            return jpeg_of(
                still.unlabelled(place).example.picture if place else still.spread.picture
            )

    def card(self, picture: str, place: Place) -> Json:
        """Its outline, and what the deck in use makes of it. Refused if there is no card."""
        with refusing():
            return self._still(picture).card(place)

    def draft(self, name: str, adding: bool) -> Json:
        """With `adding`, the warnings are for the deck in use and the draft together."""
        game = self._decks.game(name)
        draft = dict(self._drafts[name])
        cut_outs = list(draft.values())
        examples = [
            {"id": key, "shows": each.example.shows, "query": query}
            for (key, each), query in zip(draft.items(), queries(cut_outs), strict=True)
        ]
        with refusing():
            deck = self._deck(game, cut_outs, adding)
            warnings = teaching.warnings(deck, fitting.builtin_deck(game).builtin) if draft else []
        taught = {word for example in deck.examples for word in example.shows}
        known = set(teaching.labels(deck)) if deck.builtin and deck.kind == "face" else taught
        return {
            "examples": examples,
            "warnings": warnings + (self._reused_numbers(game, cut_outs) if adding else []),
            "missing": [word for word in (*fitting.labels_of(game), BACK) if word not in known],
            "replaces": self._loss(game, deck) if draft else "",
        }

    def add_examples(
        self,
        name: str,
        picture: str,
        cards: Sequence[tuple[Place, list[str] | None]] | None,
        adding: bool = False,
    ) -> list[Json]:
        """Teach all of them or none. Those with no label are numbered.

        With no `cards`, it is every card that lies clear in the picture.
        """
        game, spread = self._decks.game(name), self._still(picture).spread
        if cards is None:
            cards = [((spread.middle_of(outline),), None) for outline in spread.cards]
        if not isinstance(game, OtherCards) and any(shows is None for _, shows in cards):
            raise Malformed(f"{game.title} has its own names for its cards, so none is numbered.")
        with self._lock, refusing():
            draft = self._drafts[name]
            if len(draft) + len(cards) > MAX_EXAMPLES:
                raise Illegal(f"A deck holds {MAX_EXAMPLES} examples at most.")
            taken = teaching.labels(self._deck(game, list(draft.values()), adding))
            taken += [word for _, shows in cards for word in shows or ()]
            numbers = iter(next_numbers(taken, len(cards)))
            cut_outs = {
                secrets.token_hex(6): spread.cut(
                    place, _checked(game, tidy([next(numbers)] if shows is None else shows))
                )
                for place, shows in cards
            }
            draft.update(cut_outs)
        return [{"id": key, "shows": each.example.shows} for key, each in cut_outs.items()]

    def example_picture(self, name: str, example: str) -> bytes:
        found = self._drafts[self._decks.game(name).name].get(example)
        if found is None:
            raise NotFound("That card is no longer in the draft.")
        return jpeg_of(found.example.picture)

    def remove_example(self, name: str, example: str) -> None:
        with self._lock:
            self._drafts[self._decks.game(name).name].pop(example, None)

    def discard_draft(self, name: str) -> None:
        with self._lock:
            self._drafts[self._decks.game(name).name] = {}

    def save(self, name: str, adding: bool) -> None:
        game = self._decks.game(name)
        with self._lock, refusing():
            cut_outs = list(self._drafts[name].values())
            deck = self._deck(game, cut_outs, adding)
            only_backs = not deck.builtin and all(e.shows == (BACK,) for e in deck.examples)
            if not cut_outs or (only_backs and not adding):
                raise Illegal("Teach at least one face-up card first.")
            self._decks.replace(game, deck)
            self._drafts[name], self._stills = {}, {}

    def _deck(self, game: Owner, cut_outs: list[CutOut], adding: bool) -> Deck:
        current = self._decks.in_use(game).deck
        # A pack's examples are its odd cards, so the built-in deck goes on reading the rest.
        builtin = fitting.builtin_deck(game).builtin if fitting.groups_of(game) else None
        base = current if adding else Deck(current.kind, builtin=builtin)
        return replace(base, examples=(*base.examples, *(each.example for each in cut_outs)))

    def _loss(self, game: Owner, deck: Deck) -> str:
        return teaching.shrinkage(self._decks.in_use(game).deck, deck)

    def _reused_numbers(self, game: Owner, cut_outs: list[CutOut]) -> list[str]:
        """Cards that were numbered before the host chose to add them start from 1 again."""
        numbers = {each.example.shows[0] for each in cut_outs if each.example.shows[0].isdecimal()}
        reused = sorted(numbers & set(teaching.labels(self._decks.in_use(game).deck)), key=int)
        if not reused:
            return []
        return [f"The deck in use has a card {reused[0]} already. Both would be read as that."]

    def _still(self, picture: str) -> Still:
        still = self._stills.get(picture)
        if still is None:
            raise NotFound("That picture has gone. Take a new one.")
        return still

    def _described(self, game: Owner) -> Json:
        in_use, previous = self._decks.in_use(game), self._decks.previous(game)
        corrections = sum(example.corrected for example in in_use.deck.examples)
        return {
            "game": game.name,
            "title": game.title,
            "kind": in_use.deck.kind,
            "labels": fitting.labels_of(game),
            "groups": list(fitting.groups_of(game).items()),
            "named": is_named(game),
            "empty": in_use.empty,
            "origin": in_use.origin,
            "examples": len(in_use.deck.examples) - corrections,
            "corrections": corrections,
            "previous": teaching.size(previous) if previous else None,
        }


def _checked(game: Owner, shows: tuple[str, ...]) -> tuple[str, ...]:
    size = CELLS if fitting.builtin_deck(game).kind == "grid" else 1
    if isinstance(game, OtherCards) and len(shows) != size:
        raise Malformed("Such a card has one label.")
    if game.labels and shows != (BACK,) and not (len(shows) == size and game.labels >= set(shows)):
        amount = "nine cells, each" if size == CELLS else "one"
        choices = ", ".join(fitting.labels_of(game))
        raise Malformed(f"A {game.title} card shows its back, or {amount} of: {choices}.")
    return shows
