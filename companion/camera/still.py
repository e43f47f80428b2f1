"""A frozen picture or a photo, which the host checks the deck on and teaches from."""

from typing import Any

from vision import Deck, DeckError, teaching
from vision.annotate import annotate
from vision.card import BACK, Card, Picture, Point
from vision.labels import CELLS, COLOURS
from vision.reader import reader_for
from vision.spread import CutOut, Spread, queries
from vision.tracking import Advice, advise

Place = tuple[Point, ...]
"""One point on a card, or its four corners."""


class Still:
    def __init__(self, picture: Picture, deck: Deck, photo: bool = False) -> None:
        self.photo = photo
        # The camera is fixed, so its stills' cards compare in size. Each photo is taken afresh.
        view = object() if photo else picture.shape
        self.spread = spread = Spread(picture, view)
        self._found = [
            CutOut(teaching.cut_along(picture, outline, (BACK,)), outline, view)
            for outline in spread.cards + spread.covered
        ]
        self.read_with(deck)

    def read_with(self, deck: Deck) -> None:
        reader = reader_for(deck)
        if finder := getattr(reader, "finder", None):
            finder.card_width = self.spread.card_width  # It need not try every size again.
        self._readings = reader.find(self.spread.picture)
        """By the deck in use, which may read them badly or not at all."""
        self._any_label = COLOURS[:1] * (CELLS if deck.kind == "grid" else 1)
        self._last: tuple[Place, CutOut] | None = None

    def summary(self) -> dict[str, Any]:
        picture, read = self.spread.picture, sorted(self._readings, key=self._position)
        return {
            "size": picture.shape[1::-1],
            "photo": self.photo,
            "cards": self.cards(),
            "read": [{"shows": c.shows, "centre": c.centre, "sure": c.sure} for c in read],
            "advice": list(dict.fromkeys(each.text for each in self._advice())),
        }

    def _advice(self) -> list[Advice]:
        """A new deck's cards are not read yet, and it matters most that they are seen well."""
        spread = self.spread
        read = [spread.outline_at(card.centre) for card in self._readings]
        unread = [
            Card((), spread.middle_of(one), False, one.fractions(spread.picture))
            for one in spread.cards
            if one not in read
        ]
        return advise(spread.picture, self._readings + unread)

    def _position(self, card: Card) -> int:
        """In the order of `cards`. One that has no outline comes last."""
        outline = self.spread.outline_at(card.centre)
        places = (at for at, each in enumerate(self._found) if each.outline is outline)
        return next(places, len(self._found))

    def annotated(self) -> Picture:
        return annotate(self.spread.picture, self._readings)

    def cards(self) -> list[dict[str, Any]]:
        """Every card found: those that lie clear in reading order, and then the covered ones."""
        judged = zip(self._found, queries(self._found), strict=True)
        return [self._described(cut_out, query) for cut_out, query in judged]

    def card(self, place: Place) -> dict[str, Any]:
        """Raises DeckError when there is no card."""
        cut_out = self.unlabelled(place)
        own = cut_out.outline
        others = [e for e in self._found if not (own and e.outline and e.outline.holds(own.centre))]
        return self._described(cut_out, queries([cut_out, *others])[0])

    def _described(self, cut_out: CutOut, query: str) -> dict[str, Any]:
        outline, picture = cut_out.outline, self.spread.picture
        if outline is None:
            return {
                "centre": None,
                "corners": None,
                "covered": False,
                "shows": None,
                "query": query,
            }
        height, width = picture.shape[:2]
        read = (
            c for c in self._readings if outline.holds((c.centre[0] * width, c.centre[1] * height))
        )
        return {
            "centre": self.spread.middle_of(outline),
            "corners": outline.fractions(picture),
            "covered": outline.covered,
            "shows": next((card.shows for card in read), None),
            "query": query,
        }

    def unlabelled(self, place: Place) -> CutOut:
        """Cut out before anyone has said what it shows."""
        # The page asks about a card and then for its picture, and a cut may be slow on a Pi.
        if (last := self._last) and last[0] == place:
            return last[1]
        try:
            self._last = last = place, self.spread.cut(place, self._any_label)
            return last[1]
        except DeckError as error:
            if len(place) > 1:
                raise
            raise DeckError(
                "there is no card there. Tap an outlined one, or add a missed card"
            ) from error
