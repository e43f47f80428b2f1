"""Naming the card within an outline, and saying how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vision.card import BACK, STRANGE, UNLIKE, Card, Picture
from vision.deck import Example
from vision.finding.edges import snapped
from vision.finding.outline import Floats, Outline, clockwise
from vision.symbols.colour_names import is_colour
from vision.symbols.face import Face, laid_over
from vision.symbols.glare import without_glare
from vision.symbols.indices import Indices
from vision.symbols.inks import Nearness, Palette
from vision.symbols.matching import GOOD_FIT, Album, Fit
from vision.symbols.miscuts import recut

LIKE, LIKE_IN_PART = 0.5, 0.27
"""The correlation from which a card is offered as an example's: in full view, and covered."""
RIVALS_INK = 0.82
"""The same where its ink already says that it is one of the colours."""
GLANCE, RIVALS_GLANCE = 0.05, 0.6
"""What is worth aligning, in each case. A dark border on one side only spoils a glance."""
SURE = (0.7, 0.42, 0.33), (0.8, 0.22, 0.18), (0.8, 0.2, 0.15)
"""A sure card's least likeness, and its worst blemish: anywhere, and clear of the rim, where the
table may show. It must be nearer for each way in which a wrong example could fit: a poor outline,
and a deck with look-alikes, which may well have more that were never taught."""
MOST_OF_IT = 0.65
"""Of an example's print, that must be compared. The rest could make it another card."""
PICTURE_LEAD = 0.35
PLAINLY_A_CARD, WELL_LIKE, SOME_PRINT = 0.9, 0.82, 0.35
"""The finder's score from which a colour is believed. Below it, or below this likeness, this
share of print must show."""
NEAR_INK, FAR_INK = 1.0, 1.7
"""Tolerances from an example's ink: to be sure of it, and to be offered at all."""
FAIRLY_LIKE, FAIRLY_NEAR_INK = 0.68, 1.35
"""A card further off than these may well be something else, such as an untaught back."""
INK_LEAD, INK_RATIO = 0.22, 1.55
"""A sure colour is nearer than the next by both."""
WITH_ITS_BORDER = (0.0, -0.045)
"""Insets for a back, whose border shows the lamp's colour. On a pale table it is not outlined."""
LEAST_EDGES = 0.75
SAME_TONE = 0.22
"""A phone may have a back's hue, but it is far darker than the table or as pale as its own rim."""
BY_ITS_PRINT = 0.7
"""The score of an outline that only its print vouches for."""
PLACINGS = 2
"""Moves within which it must come to rest. One that goes on moving may be dodging a pip."""
MISPLACED, BENT = 0.065, 0.1
"""An example's shift from which the outline was wrong, and from which a look-alike may fit."""
MOST_ALTERNATIVES = 3

OTHER_INDEX = "Its corners show a rank or a suit that I was not taught."
GLARE = "Glare hides part of it."
IN_PART = "Part of it is covered, or out of the picture."


@dataclass(frozen=True)
class Guess:
    labels: list[str]
    """Likeliest first."""
    doubt: str = ""
    beaten: tuple[str, ...] = ()
    """Look-alikes that fit well, but less well. Any other may have lost through a thumb on it."""
    warp: Floats | None = None
    """From the face to the example, if it is sure and its print lies away from the outline."""


class Recogniser:
    """Knows the labels of one deck. A colour is known by its ink, and all else by its picture."""

    def __init__(self, examples: Sequence[Example], may_be_playing_cards: bool = False) -> None:
        self._indices = Indices(examples) if may_be_playing_cards else None
        self._faces = [(example.shows[0], Face.of(example.picture)) for example in examples]
        pictured = [pair for pair in self._faces if not is_colour(pair[0])]
        shown = pictured + [pair for pair in recut(examples) if not is_colour(pair[0])]
        self._album = Album([label for label, _ in shown], [face for _, face in shown])
        whole = (Face.of(one.picture, inset=0) for one in examples if one.shows == (BACK,))
        backs = [face for face in whole if face.finely_patterned]
        self._patterns = Palette([BACK] * len(backs), backs) if backs else None
        self._back_tones = [face.tone for face in backs]
        self._palette = None
        self._free_of_form = {BACK}
        """The labels whose print does not say where their card ends."""
        if len(pictured) < len(self._faces):
            # Among colours, an X or a wild card may vary as freely as they do.
            few = len({label for label, _ in pictured} - {BACK}) <= 2
            inked = [
                pair for pair in self._faces if is_colour(pair[0]) or (few and pair[0] != BACK)
            ]
            self._palette = Palette([label for label, _ in inked], [face for _, face in inked])
            self._free_of_form |= {label for label, _ in inked}

    def read(self, picture: Picture, outline: Outline) -> Card | None:
        """The card, or None if it is nothing like the deck's."""
        guess = self._guess(Face.at(picture, outline), outline)
        if guess and guess.warp is not None and guess.labels[0] not in self._free_of_form:
            # On a pile the finder often takes in the rims beneath. The print shows the top card.
            corners, _ = snapped(picture, laid_over(outline, guess.warp).corners)
            outline = replace(outline, corners=clockwise(corners))
        if (guess is None or guess.doubt) and self._has_the_backs_pattern(picture, outline):
            guess = Guess([BACK])
        elif guess and self._is_disputed(picture, outline, guess):
            guess = Guess(guess.labels, OTHER_INDEX)
        return card_at(picture, outline, guess) if guess else None

    def confirmed(self, picture: Picture, outline: Outline, card: Card) -> Card:
        """A doubtful playing card is sure if its corners agree with its picture."""
        label, hopeless = card.shows[0], card.covered or card.doubt in (STRANGE, OTHER_INDEX)
        if card.sure or hopeless or self._indices is None or is_colour(label):
            return card
        agree = self._indices.confirm(picture, outline, label)
        return card_at(picture, outline, Guess([label])) if agree else card

    def guess_at(self, example: Example) -> Guess | None:
        """What a card that is cut out already shows."""
        return self._guess(Face.of(example.picture), Outline.of_picture(example.picture))

    def placed(self, picture: Picture, near: Outline) -> Outline | None:
        """Where a card near an outline lies, if it is surely the example that it is most like."""
        fits = self._album.fits(Face.at(picture, near), GLANCE)
        if not fits or fits[0].likeness < LIKE:
            return None
        outline, warp = replace(near, score=BY_ITS_PRINT), fits[0].warp
        for _ in range(PLACINGS):
            outline = laid_over(outline, warp)
            # Any box round some ink would do for a colour or an X, so only a picture may vouch.
            guess = self._by_picture(Face.at(picture, outline), LIKE, GLANCE, faint=True)
            if guess is None or guess.doubt:
                break
            if guess.warp is None:
                return outline
            warp = guess.warp
        return None

    def likeness_at_a_glance(self, picture: Picture, outline: Outline) -> float:
        """To the nearest example. It is quick, and needs only a rough outline."""
        return self._album.likeness_at_a_glance(Face.at(picture, outline)) if self._album else 0

    def knows_by_colour_alone(self, label: str) -> bool:
        """Whether any shape in the right ink would pass for this label."""
        return self._palette is not None and label in self._palette.shapeless

    def confusable(self) -> list[tuple[str, str]]:
        """The pairs of labels whose examples a small change of light would mix up."""
        pairs = set()
        for label, face in self._faces:
            if self._palette and is_colour(label):
                near = self._palette.distances(face)
                twins = [one.label for one in near if one.distance < 1.5 * INK_LEAD]
            else:
                fits = self._album.fits(face, RIVALS_GLANCE, but=label)
                twins = [fit.label for fit in fits if fit.is_the_same]
            pairs |= {(min(label, twin), max(label, twin)) for twin in twins if twin != label}
        return sorted(pairs)

    @cached_property
    def _mimicked(self) -> set[str]:
        """The colours that some picture of the deck may pass for."""
        faces = (face for label, face in self._faces if not is_colour(label))
        near = (one for face in faces if self._palette for one in self._palette.distances(face))
        return {one.label for one in near if one.distance < FAR_INK}

    def _is_disputed(self, picture: Picture, outline: Outline, guess: Guess) -> bool:
        if self._indices is None or guess.doubt or outline.covered or is_colour(guess.labels[0]):
            return False
        return self._indices.dispute(picture, outline, guess.labels[0], guess.beaten)

    def _has_the_backs_pattern(self, picture: Picture, outline: Outline) -> bool:
        # The table between two pale cards is a plain panel too, but it has no edge at its ends.
        if (patterns := self._patterns) is None or outline.edges < LEAST_EDGES:
            return False
        faces = (Face.at(picture, outline, inset) for inset in WITH_ITS_BORDER)
        return any(
            face.finely_patterned
            and any(abs(face.tone - tone) < SAME_TONE for tone in self._back_tones)
            and patterns.distances(face)[0].distance < NEAR_INK
            for face in faces
        )

    def _guess(self, face: Face, outline: Outline) -> Guess | None:
        by_ink = _by_ink(self._palette.distances(face)) if self._palette else None
        near = by_ink if by_ink and by_ink.doubt not in (UNLIKE, STRANGE) else None
        plain = False
        if near and is_colour(near.labels[0]):
            # A dot, suitably stretched, fits the picture of a plain back in its own colour.
            if near.labels[0] not in self._mimicked:
                return near
            plain = not near.doubt
        like = LIKE_IN_PART if outline.covered else LIKE
        bounds = (RIVALS_INK, RIVALS_GLANCE) if plain else (like, GLANCE)
        by_picture = self._by_picture(face, *bounds, faint=outline.score < PLAINLY_A_CARD)
        if by_ink is None or by_picture is None:
            return by_ink or by_picture
        if not by_picture.doubt:
            return by_picture
        if by_ink.labels[0] == by_picture.labels[0]:
            return by_ink
        if plain:
            return Guess([*by_picture.labels[:1], *by_ink.labels], UNLIKE)
        return near or by_picture

    def _by_picture(self, face: Face, like: float, glance: float, faint: bool) -> Guess | None:
        guess = self._as_shown(face, like, glance, faint)
        if (guess and not guess.doubt) or not (clear := without_glare(face)):
            return guess
        again = self._as_shown(clear, like, glance, faint=True)
        if again and not again.doubt and again.labels[0] in self._album.twinned:
            return Guess(again.labels, GLARE)  # It may hide all that tells this from a look-alike.
        better = again and (guess is None or guess.doubt == STRANGE or not again.doubt)
        return again if better else guess

    def _as_shown(self, face: Face, like: float, glance: float, faint: bool) -> Guess | None:
        fits = self._album.fits(face, glance)
        if not fits or fits[0].likeness < like:
            return None
        guess = self._judged(fits, faint)
        if guess.doubt == UNLIKE and (flat := self._album.fits(fits[0].flattened(), glance)):
            # Bending is one more way in which a wrong example could fit.
            again = self._judged(flat, faint=True)
            if not again.doubt and again.labels[0] == guess.labels[0]:
                return again
        return guess

    def _judged(self, fits: list[Fit], faint: bool) -> Guess:
        best, *rivals = fits
        labels = [fit.label for fit in fits]
        risks = (faint or best.shift > BENT) + (best.label in self._album.twinned)
        least, worst, worst_inner = SURE[risks]
        blemish, inner_blemish = best.blemishes
        marred = blemish > worst or inner_blemish > worst_inner
        weak = faint or best.likeness < WELL_LIKE
        bare = weak and best.label != BACK and best.print_shown < SOME_PRINT
        unlike = best.likeness < least or marred or bare or best.in_another_ink
        if unlike or best.coverage < MOST_OF_IT:
            return Guess(labels, UNLIKE if best.likeness > FAIRLY_LIKE else STRANGE)
        close = [rival.label for rival in rivals if best.lead_over(rival) < PICTURE_LEAD]
        beaten = tuple(one.label for one in rivals if GOOD_FIT <= one.likeness < best.likeness)
        if close:
            return Guess(labels, f"It could be {best.label} or {close[0]}.", beaten)
        return Guess(labels, "", beaten, best.warp if best.shift > MISPLACED else None)


def _by_ink(ranked: list[Nearness]) -> Guess | None:
    best, *others = ranked
    if best.distance > FAR_INK:
        return None
    labels = [one.label for one in ranked]
    if best.distance > NEAR_INK:
        return Guess(labels, UNLIKE if best.distance < FAIRLY_NEAR_INK else STRANGE)
    close = [one.label for one in others if _is_close(*one.against_best)]
    return Guess(labels, f"It could be {best.label} or {close[0]}." if close else "")


def _is_close(rival: float, best: float) -> bool:
    return rival < max(best + INK_LEAD, best * INK_RATIO)


def card_at(picture: Picture, outline: Outline, guess: Guess) -> Card:
    height, width = picture.shape[:2]
    x, y = outline.centre.tolist()
    doubt = IN_PART if outline.covered else guess.doubt
    label, *others = guess.labels
    return Card(
        (label,),
        (x / width, y / height),
        not doubt,
        outline.fractions(picture),
        doubt,
        tuple((other,) for other in others[:MOST_ALTERNATIVES] if doubt),
        outline.covered,
    )
