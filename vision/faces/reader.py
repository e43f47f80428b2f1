"""Find the cards of a deck in a picture, and say how sure each reading is."""

import math
import statistics
from collections import Counter

import numpy as np

from vision.card import BACK, Card, Picture, Region
from vision.deck import Deck
from vision.deck_file import all_examples
from vision.faces import quads
from vision.faces.backs import is_odd_size, unknown_backs
from vision.faces.choosing import FEWEST_PEERS, choose
from vision.faces.cloth import is_check
from vision.faces.edges import Outline
from vision.faces.look import Style
from vision.faces.matching import Match, Matcher
from vision.faces.search import NEAR, PERFECT, WHOLE, Reading, Search
from vision.faces.view import View

COVERED = 0.3
"""A card with more than this share under others, or out of the picture, is unsure."""
NEARLY_WHOLE = 0.85
"""Among cards with perfect outlines, one with less of its own seen is something else."""
BORDER_RATIO = 1.6
"""The most that a card's area exceeds that of the window or panel printed on it."""
MIDDLING = 0.4
"""Tolerances. A card in plain view is nearer its example than this."""
LOOKALIKES = 3
"""Glare or a thumb spoils one or two cards of a label at once, and hardly ever this many."""
NEIGHBOURS, ODD_SIZE = 3, 1.75
"""A card's area is within this ratio of its nearest few neighbours', even under a tilted camera."""
MOST_ALTERNATIVES = 3
NO_FACE = "It shows no face that I know, so it may be face down."


class FaceReader:
    """Reads cards that show one thing: a coloured mark, a colour, or a symbol."""

    def __init__(self, deck: Deck) -> None:
        self._matcher = Matcher(all_examples(deck))
        # A built-in deck also meets cards from other printers, whose backs it has never seen.
        self._any_back = deck.builtin is not None

    def find(self, picture: Picture, region: Region | None = None) -> list[Card]:
        """The top cards whose centres are in `region`, backs included."""
        view = View(picture, region)
        search = Search(view, self._matcher)
        readings = choose(search.readings, search.outlines)
        readings = [one for one in readings if not _is_cloth(view, one, readings)]
        backs: list[Outline] = []
        if self._any_back:
            readings, backs = _with_unknown_backs(view, search, readings)
        cards = [
            _card(view, _with_border(one.outline, search), one.match, _doubt(view, one, readings))
            for one in readings
        ]
        cards += [_card(view, outline, None, NO_FACE) for outline in backs]
        return [card for card in cards if region is None or _within(card, region)]

    def confusable(self) -> list[tuple[str, str]]:
        """Pairs of labels that look too alike to tell apart."""
        return self._matcher.confusable()


def _is_cloth(view: View, reading: Reading, readings: list[Reading]) -> bool:
    """Whether a middling reading is of a check, much smaller than most of the cards."""
    if reading.distance < MIDDLING:
        return False
    usual = statistics.median(one.outline.area for one in readings)
    return reading.outline.area < usual / 2 and is_check(view, reading.outline.quad)


def _with_unknown_backs(
    view: View, search: Search, readings: list[Reading]
) -> tuple[list[Reading], list[Outline]]:
    """The readings that are not really backs or parts of backs, and those backs."""
    # Several cards that all fall short of one label are a back that is a little like it.
    doubtful = Counter(one.match.label for one in readings if one.distance > NEAR)
    faces = [
        one for one in readings if one.distance <= NEAR or doubtful[one.match.label] < LOOKALIKES
    ]
    backs = unknown_backs(view, search, [one.outline for one in faces])
    odd = [
        one for one in faces if one.outline.seen[0] < PERFECT and is_odd_size(one.outline, backs)
    ]
    if odd:
        return _with_unknown_backs(view, search, [one for one in faces if one not in odd])
    return faces, backs


def _doubt(view: View, reading: Reading, readings: list[Reading]) -> str:
    outline, match = reading.outline, reading.match
    above = [one.outline for one in readings if one.outline.support > outline.support]
    if view.overhang(outline.quad) > COVERED / 2:
        return "It is partly out of the picture."
    if sum(outline.share_in(other) for other in above) > COVERED:
        return "It is partly under another card."
    if match.distance > NEAR:
        return "It does not look quite like any card that I know."
    if match.rivals:
        return f"It could be {match.label} or {match.rivals[0]}."
    if reading.cost > NEAR or (
        match.look.style is Style.MARK and not match.by_shape and _oddly_faint(outline, readings)
    ):
        return "I cannot see its edges."
    if _oddly_sized(reading, readings):
        return "It is not the size of the cards beside it."
    return ""


def _oddly_faint(outline: Outline, readings: list[Reading]) -> bool:
    """Whether it lacks edges on a table where cards have them, with no neighbour to hide them."""
    others = [one.outline for one in readings if one.settled and one.outline is not outline]
    if outline.support >= NEARLY_WHOLE or len(others) < FEWEST_PEERS:
        return False
    reach = Outline(quads.grown(outline.quad, 1.1), outline.seen)
    crisp = sum(other.seen[0] >= PERFECT for other in others) > 0.8 * len(others)
    return crisp and not any(reach.share_in(other) for other in others)


def _oddly_sized(reading: Reading, readings: list[Reading]) -> bool:
    """A third of a card with three marks, or two cards together, can pass for one by colour."""
    outline, style = reading.outline, reading.match.look.style
    if reading.match.by_shape or style is not Style.MARK:
        return False
    peers = [one.outline for one in readings if one.settled and one.match.look.style is style]
    peers.sort(key=lambda other: math.dist(other.centre, outline.centre))
    nearest = [other.area for other in peers if other is not outline][:NEIGHBOURS]
    if len(nearest) < NEIGHBOURS:
        return False
    return not 1 / ODD_SIZE < outline.area / statistics.median(nearest) < ODD_SIZE


def _with_border(outline: Outline, search: Search) -> Outline:
    """The card's own edge, where what was read is a window or a panel inside it."""
    outer = [
        other
        for other in search.outlines
        if 1 < other.area / outline.area < BORDER_RATIO and other.support >= WHOLE
        if np.abs(other.centre - outline.centre).max() < 0.04 * outline.area**0.5
    ]
    return max(outer, key=lambda other: other.area, default=outline)


def _card(view: View, outline: Outline, match: Match | None, doubt: str) -> Card:
    first = int(outline.quad.sum(axis=1).argmin())
    points = np.vstack([outline.centre, outline.quad[first:], outline.quad[:first]])
    centre, *corners = view.to_fractions(points)
    label, *others = [fit.label for fit in match.ranked] if match else [BACK]
    alternatives = tuple((other,) for other in others[:MOST_ALTERNATIVES] if doubt)
    return Card((label,), centre, not doubt, tuple(corners), doubt, alternatives)


def _within(card: Card, region: Region) -> bool:
    return region[0] <= card.centre[0] <= region[2] and region[1] <= card.centre[1] <= region[3]
