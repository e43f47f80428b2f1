"""Finding the top cards in a picture, and learning how large they are."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from vision.card import Picture, Region
from vision.finding import encoding
from vision.finding.attention import Attention
from vision.finding.boards import filled_in
from vision.finding.borders import with_borders
from vision.finding.boxes import REGION_MARGIN, box_of, is_empty, is_in, near
from vision.finding.checks import without_checks
from vision.finding.exact import CLOSE_LOOKS, LEAST_SCORE, made_exact, on_edges
from vision.finding.heaps import may_be_heaps, top_of, with_tops
from vision.finding.lengths import LONGER, completes, made_whole
from vision.finding.networks import Box, Networks, Pyramid, chances, rough_outlines
from vision.finding.outline import Accept, Floats, Outline, grid_over
from vision.finding.overlaps import OVERLAP, best_apart, clash, on_top, same, shared
from vision.finding.pairs import ends_of
from vision.finding.sizes import (
    SAME_SIZE,
    confirmed_width,
    guessed_width,
    likeliest_width,
    widths_to_try,
)

UNDER_A_HAND = 0.6
"""The score below which an outline with a hand on it is only of the fingers."""
OTHER_SCALES = (0.8, 1.12)
"""Of a card's width. The networks err differently at each scale, so doubts are tried at these."""
SURE_AT_ONE_SCALE = 0.88
OUT_OF_PICTURE = 0.15
"""A card with a greater share beyond the picture's edge counts as covered."""
STRAY = 0.2
"""Card widths by which a close look may move an outline's centre."""
SOME_EDGES = 0.6
"""The least share of its edges that a close-up shows, or the upper of two cards."""
CLOSE_UP = 0.9
"""Of a picture that a card fills: where the search for its corners starts."""
WITHIN_A_PILE = (0.78, 0.86), (0, 12, -12)
"""Where the search for a pile's top card starts: shares of the pile's size, and degrees from it."""
TOP_OF_A_PILE = 0.9
"""The most of an untidy pile's area that its top card has."""

_STEPS = (np.arange(7) + 0.5) / 7
_GRID = grid_over(_STEPS)


@dataclass(frozen=True, eq=False)
class Found:
    """What lies in a picture, or in the part that was searched."""

    outlines: list[Outline]
    hands: Floats
    """For each cell of `box`, the chance of a hand, an arm or a sleeve."""
    box: Box
    other_sizes: Sequence[Outline] = ()
    """If every size was tried, all that may be a card at any of them."""

    @classmethod
    def nothing(cls, box: Box) -> "Found":
        return cls([], np.zeros((1, 1), np.float32), box)

    def hand_at(self, pixels: Floats) -> Floats:
        """The chance of a hand at each of N × 2 points."""
        left, top, right, bottom = self.box
        cells = np.array(self.hands.shape[::-1])
        places = (np.asarray(pixels) - (left, top)) / (max(right - left, 1), max(bottom - top, 1))
        across, down = (places * cells).astype(int).clip(0, cells - 1).reshape(-1, 2).T
        return np.asarray(self.hands[down, across])


class Finder:
    """Outlines cards and tiles of any deck. Give each thread its own.

    A reader that checks outlines by its own means may lower `least_score`, or do without the
    close look that makes corners `exact`. One whose cards are finely printed may `zoom` in.
    """

    def __init__(
        self, least_score: float = LEAST_SCORE, exact: bool = True, zoom: float = 1
    ) -> None:
        self.card_width: float | None = None
        """Pixels across the table's cards, once some have been seen."""
        self._least_score, self._exact, self._zoom = least_score, exact, zoom
        self._networks = Networks()
        self.attention = Attention()

    @contextmanager
    def paying(self, attention: Attention) -> Iterator[None]:
        """For the searches that are made meanwhile."""
        before, self.attention = self.attention, attention
        try:
            yield
        finally:
            self.attention = before

    def find(
        self,
        picture: Picture,
        region: Region | None = None,
        accept: Accept | None = None,
        known: Collection[Outline] = (),
        piles: Collection[Outline] = (),
    ) -> Found:
        """The top cards whose centres are in `region`, those `known` to lie there included.

        It looks for cards of the size that it knows. It tries every size if it knows none, or if
        a whole picture holds no such card. `accept` may be asked about one outline many times.
        However plain a card on `piles` looks, another is sought on top of it.
        """
        width = self.card_width
        if width and region:  # A few cards in one corner say little of a leaning camera's others.
            return self.find_at(picture, region, width, known, piles)
        box = box_of(picture, region, 0)
        if is_empty(box):
            return Found.nothing(box)
        pyramid = Pyramid(picture, box)

        def weight(outline: Outline) -> float:
            return outline.score**2 * (accept(outline) if accept else 1) / (1 + outline.covered)

        found = None
        if width:
            found = self._at_scale(pyramid, width / self._zoom, box, known, piles)
        learnt = found and confirmed_width(found.outlines, weight, width)
        if not (found and learnt):
            sweep = self._at_every_size(pyramid)
            if likeliest := likeliest_width(picture, sweep, accept):
                width = likeliest
                found = replace(self._around_scale(pyramid, width), other_sizes=sweep)
                if not accept:  # A deck can say for itself whether an outline is too short.
                    found = self._made_whole(picture, found, likeliest)
            found = found or self._at_scale(pyramid, guessed_width(picture), box)
            # Only one of the deck's cards may change the size, and no bare cloth's pattern.
            if not (self.card_width and accept) or 1 in map(accept, found.outlines):
                learnt = confirmed_width(found.outlines, weight, width)
        self.card_width = learnt or self.card_width
        return self._with_gaps_filled(picture, found)

    def find_at(
        self,
        picture: Picture,
        region: Region,
        width: float,
        known: Collection[Outline] = (),
        piles: Collection[Outline] = (),
    ) -> Found:
        """The same for cards of a given width alone. Nothing is learnt from them."""
        box, wanted = box_of(picture, region, REGION_MARGIN * width), box_of(picture, region, 0)
        if is_empty(box):
            return Found.nothing(box)
        found = self._at_scale(Pyramid(picture, box), width / self._zoom, wanted, known, piles)
        return self._with_gaps_filled(picture, found)

    def sharpened(self, picture: Picture, rough: Outline) -> Outline | None:
        """For a finder that is not `exact`: the exact outline, unless it proves to be no card."""
        for exact in self.settled(picture, [rough]):
            return replace(exact, covered=exact.covered or rough.covered, hand=rough.hand)
        return None

    def second_looks(self, picture: Picture, outline: Outline) -> Iterator[list[Outline]]:
        """The top card of a heap there, and what lies within at each other scale, such as two."""
        width = self.card_width or outline.width
        pyramid, wanted = (near(picture, [outline], by) for by in (width, 0))
        if not is_empty(pyramid.box):
            if top := top_of(self._networks, picture, outline, width):
                yield [top]
            for share in OTHER_SCALES:
                others = self._at_scale(pyramid, share * width, wanted.box).outlines
                yield [one for one in others if outline.holds(one.centre)]

    def tops_within(self, picture: Picture, pile: Outline) -> Iterator[Outline]:
        """Where the top card may be, if this outline goes round the whole of an untidy pile."""
        pyramid = near(picture, [pile], pile.width)
        for share, degrees in product(*WITHIN_A_PILE):
            start = pile.posed(pile.spot, share, degrees)
            for one in self._made_exact(pyramid, [start]):
                if one.area <= TOP_OF_A_PILE * pile.area:
                    yield one

    def settled(self, picture: Picture, starts: list[Outline]) -> list[Outline]:
        """The exact outline near each guess that proves to be a card."""
        return starts and self._made_exact(near(picture, starts, starts[0].width), starts)

    def parted(self, picture: Picture, outline: Outline, shape: float) -> list[list[Outline]]:
        """The upper and lower card, plainest first, if it is large enough to be round two.

        A mere strip beyond the upper one is left out, since it may be the next card's border.
        """
        pyramid = near(picture, [outline], outline.width)
        pairs = [
            [top] if clash(top, lower) else [top, lower]
            for upper, lower in ends_of(outline, self.card_width or outline.width, shape)
            for top in (on_edges(upper, pyramid), *self._made_exact(pyramid, [upper], looks=1))
            if top.area < LONGER * upper.area and top.edges > SOME_EDGES
        ]
        return sorted(pairs, key=lambda pair: -pair[0].edges)

    def hands(self, picture: Picture) -> Floats:
        """A small map of the whole picture: the chance of a hand, an arm or a sleeve."""
        pyramid = Pyramid(picture, box_of(picture, None, 0))
        answers = self._networks.survey(pyramid, self.card_width or guessed_width(picture))
        return chances(answers[encoding.HAND])

    def _with_gaps_filled(self, picture: Picture, found: Found) -> Found:
        return replace(found, outlines=filled_in(picture, found.outlines)) if self._exact else found

    def _at_every_size(self, pyramid: Pyramid) -> list[Outline]:
        """All that may be a card at any scale. Some may be mats, or panels printed on cards."""
        widths = widths_to_try(pyramid.whole, min(pyramid.size))
        scales = (self._at_scale(pyramid, width, pyramid.box) for width in widths)
        return best_apart([one for found in scales for one in found.outlines], same)

    def _at_scale(
        self,
        pyramid: Pyramid,
        width: float,
        wanted: Box,
        known: Collection[Outline] = (),
        piles: Collection[Outline] | None = None,
    ) -> Found:
        """Unless `piles` is None, the top cards of heaps are sought too."""
        answers = self._networks.survey(pyramid, width)
        found = Found([], chances(answers[encoding.HAND]), pyramid.box)
        rough = without_checks(rough_outlines(answers, pyramid.origin, width), pyramid, width)
        # One that goes well beyond a known card may hold another too.
        rough = [
            one for one in rough if all(shared(one, old) < OVERLAP * one.area for old in known)
        ]
        # A card in the margin matters only if it may lie on one that is wanted.
        wants = self.attention.wants
        inside = [one for one in rough if is_in(one, wanted, STRAY * width) and wants(one)]
        rough = [one for one in rough if one in inside or any(shared(one, it) for it in inside)]
        outlines = rough
        if self._exact:
            outlines = self._made_exact(pyramid, rough) + self._close_up(pyramid, width)
        if self._exact and piles is not None:
            doubted = may_be_heaps(inside, outlines, piles, width, found.hand_at)
            looks = (top_of(self._networks, pyramid.whole, heap, width) for heap in doubted)
            outlines = with_tops(outlines, [top for top in looks if top])
        likely = [one for one in outlines if one.score >= self._least_score]
        likely = [one for one in likely if not any(clash(one, old) for old in known)]
        tops = on_top([*known, *_checked(likely, pyramid.whole, found)], width)
        return replace(found, outlines=[one for one in tops if is_in(one, wanted) and wants(one)])

    def _made_exact(
        self, pyramid: Pyramid, rough: list[Outline], looks: int = CLOSE_LOOKS
    ) -> list[Outline]:
        return made_exact(self._networks, pyramid, rough, self._least_score, looks)

    def _close_up(self, pyramid: Pyramid, width: float) -> list[Outline]:
        """A card that all but fills the picture. The first network needs more table round one."""
        frame = Outline.of_picture(pyramid.whole)
        if frame.width > SAME_SIZE * width:
            return []
        exact = self._made_exact(pyramid, [frame.posed(frame.spot, CLOSE_UP, 0)])
        return [
            # With no edge where it ends, it is a scan that was cropped to the card.
            one if one.edges > SOME_EDGES else replace(one, corners=frame.corners)
            for one in exact
            if one.score > SURE_AT_ONE_SCALE
        ]

    def _around_scale(self, pyramid: Pyramid, width: float) -> Found:
        """The best outline of each card at this scale or near it."""
        found = self._at_scale(pyramid, width, pyramid.box, piles=())
        nearby = [self._at_scale(pyramid, share * width, pyramid.box) for share in OTHER_SCALES]
        others = [one for each in nearby for one in each.outlines]
        # What only one scale sees is less likely a card.
        agreed = [
            one
            for one in others
            if one.score > SURE_AT_ONE_SCALE
            or any(same(one, other) for other in (*found.outlines, *others) if other is not one)
        ]
        # A hand of the table's colour can be lost at just one scale.
        hands = [cv2.resize(each.hands, found.hands.shape[::-1]) for each in (found, *nearby)]
        return Found(on_top(found.outlines + agreed, width), np.median(hands, axis=0), found.box)

    def _made_whole(self, picture: Picture, found: Found, width: float) -> Found:
        def lengthened(part: Outline, starts: list[Outline]) -> list[Outline]:
            wholes = [one for one in self.settled(picture, starts) if completes(one, part)]
            wholes = [replace(one, score=min(one.score, part.score)) for one in wholes]
            return list(_checked(wholes, picture, found))

        outlines = with_borders(picture, made_whole(picture, found.outlines, width, lengthened))
        return replace(found, outlines=on_top(outlines, width))


def _checked(outlines: list[Outline], picture: Picture, found: Found) -> Iterator[Outline]:
    """Each outline, with what the hands and the picture's edge hide of it."""
    height, width = picture.shape[:2]
    corners = np.array([one.corners for one in outlines]).reshape(-1, 4, 2)
    hands = found.hand_at(_GRID @ corners).reshape(-1, len(_STEPS), len(_STEPS))
    for one, hand, most in zip(outlines, hands, hands.max(axis=(1, 2)).tolist(), strict=True):
        near_edge = not is_in(one, (0, 0, width, height), -one.reach)
        cut = near_edge and (
            shared(one, Outline.of_picture(picture)) < (1 - OUT_OF_PICTURE) * one.area
        )
        if most > 0.5 and one.score < UNDER_A_HAND:
            continue
        if cut or most > 0.5:
            one = replace(one, covered=one.covered or cut, hand=hand if most > 0.5 else None)
        yield one
