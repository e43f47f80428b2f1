"""Scenes cut into what each of the finder's networks should see and answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision.card import Picture
from vision.finding import encoding
from vision.finding.encoding import CELL, NARROWEST, WIDEST, corners_from, parallelograms
from vision.finding.networks import Networks, Pyramid, rough_outlines
from vision.finding.outline import Floats
from vision.training.drawing.camera import exposed
from vision.training.drawing.dice import Dice
from vision.training.drawing.layouts import SQUARE
from vision.training.drawing.scenes import HAND, SIDE, Scene, widths

CROP = 112
FOUND_FROM, BURIED_BELOW = 0.45, 0.28
"""Shares in view. Between the two, either answer will do."""
HALF_COVERED = 0.65
MIDDLE, RIM = 0.28, 0.38
"""Of a card's sides, from its centre. Between the two, either answer will do."""
TOO_WIDE = 46
"""Pixels from which a card is to be passed over, with all that is printed on it."""
CREDULITY = 0.6
"""Added to the first network's log odds, so that its near mistakes are learnt from too."""
_CELLS = CROP // CELL
_PLACES = np.add.outer(1j * (np.arange(_CELLS) + 0.5), np.arange(_CELLS) + 0.5) * CELL


def crop_sample(scenes: Sequence[Scene], dice: Dice) -> tuple[Picture, Floats]:
    """A crop, and for each cell its answers, then the weights of the first and of its shape."""
    wanted = dice.ratio(NARROWEST, WIDEST)
    scene = dice.choice(scenes)
    while (window := round(CROP * scene.card_width / wanted)) > SIDE and scene.card_width < 100:
        scene = dice.choice(scenes)
    if window > SIDE:
        window = round(dice.ratio(CROP, SIDE))
    left, top = (dice.randint(0, SIDE - window) for _ in "xy")
    part, owners = (each[top:, left:][:window, :window] for each in (scene.picture, scene.owners))
    if window >= 2 * CROP or dice.chance(0.3):
        part = np.asarray(cv2.blur(part, (3, 3)), np.uint8)
    picture = np.asarray(cv2.resize(part, (CROP, CROP)), np.uint8)
    fine = cv2.resize(owners, (2 * CROP // CELL,) * 2, interpolation=cv2.INTER_NEAREST_EXACT)
    hand = cv2.resize((fine == HAND).astype(np.float32), (_CELLS, _CELLS))
    owner = cv2.resize(owners, (_CELLS, _CELLS), interpolation=cv2.INTER_NEAREST_EXACT)
    cards = (scene.cards - np.array([left, top], np.float32)) * np.float32(CROP / window)
    if dice.chance(0.5):
        picture, hand, owner = picture.swapaxes(0, 1), hand.T, owner.T
        cards = cards[:, ::-1, ::-1]
    answers = np.zeros((encoding.ANSWERS + 2, _CELLS, _CELLS), np.float32)
    answers[encoding.HAND], answers[-2] = hand, 1
    on = (owner > 0) & (owner != HAND)
    if on.any():
        index = owner[on].astype(int) - 1
        centre, turn, stretch = (each[index] for each in parallelograms(cards))
        offset, width, in_view = centre - _PLACES[on], widths(cards)[index], scene.in_view[index]
        within = (offset * turn.conj() - offset.conj() * stretch) / (
            abs(turn) ** 2 - abs(stretch) ** 2
        )
        out = np.maximum(abs(within.real), abs(within.imag))
        inside = np.maximum(abs(centre.real - CROP / 2), abs(centre.imag - CROP / 2)) < CROP / 2
        whole = inside & (in_view >= FOUND_FROM) & (width > 0.9 * NARROWEST)
        sought = whole & (width < 1.1 * WIDEST)
        none = (out > RIM) | (in_view < BURIED_BELOW) | (width > TOO_WIDE)
        # Little of a half-covered card's middle shows, so the rest of it votes too.
        middle = sought & (out < np.where(in_view < HALF_COVERED, RIM, MIDDLE))
        answers[encoding.CARD, on] = middle
        answers[encoding.SHAPE, on] = encoding.shape_numbers(offset, turn, stretch)
        answers[-2, on] = np.where(middle, 2, none)
        # A card that is rather too wide may be missed, but must not be taken for a run of tiles.
        answers[-1, on] = whole & (out < RIM) & (width < TOO_WIDE)
    return exposed(picture, dice), answers


def with_mistakes(scene: Scene, dice: Dice) -> Scene:
    """The second network must reject what fools the first, whether or not it knows the size."""
    pyramid = Pyramid(exposed(scene.picture, dice), (0, 0, SIDE, SIDE))
    known = scene.card_width < 100 and dice.chance(0.7)
    width = scene.card_width * dice.ratio(0.8, 1.25) if known else dice.ratio(35, 110)
    answers = _first_network().survey(pyramid, width)
    answers[encoding.CARD] += CREDULITY
    found = [one.corners for one in rough_outlines(answers, pyramid.origin, width)]
    return replace(scene, mistakes=tuple(one for one in found if _is_no_card(one, scene)))


_first_network = cache(Networks)


def patch_sample(scenes: Sequence[Scene], dice: Dice) -> tuple[Picture, Floats]:
    """A patch round a rough outline, and its ten answers."""
    answers = np.zeros(10, np.float32)
    real, mistaken = dice.chance(0.68), dice.chance(0.55)
    while True:
        scene = dice.choice(scenes)
        centres = scene.cards.mean(axis=1)
        seen = (scene.in_view >= FOUND_FROM) & (abs(centres - SIDE / 2) < SIDE / 2 - 12).all(axis=1)
        cards = np.flatnonzero(seen).tolist()
        if real and cards and scene.card_width < 100:
            # A crowded scene is worth more than one with a single card.
            if dice.chance(0.3 + len(cards) / 12):
                break
        elif not real and (rough := _no_card(scene, dice, mistaken)) is not None:
            return exposed(encoding.cut_patch(scene.picture, _any_way(rough, dice)), dice), answers
    card = dice.choice(cards)
    corners = _any_way(scene.cards[card], dice)
    rough = _roughly(corners, dice, dice.choice((0.25, 0.6, 1, 1, 1.6)))
    in_patch = cv2.perspectiveTransform(
        corners[None], cv2.getPerspectiveTransform(rough, encoding.ROUGH)
    )
    answers[encoding.IS_CARD], answers[encoding.IN_VIEW] = 1, min(1, scene.in_view[card])
    answers[encoding.MOVES] = (in_patch[0] - encoding.ROUGH).ravel() / encoding.MOVE_UNIT
    return exposed(encoding.cut_patch(scene.picture, rough), dice), answers


def _no_card(scene: Scene, dice: Dice, mistaken: bool) -> Floats | None:
    """The corners of a mistake, a decoy, part of a card, two cards, or nothing much."""
    kind = dice.random()
    if mistaken:
        # A cloth that fools it many times is worth more than a scene with one mistake.
        if not dice.chance(len(scene.mistakes) / 8):
            return None
        corners = dice.choice(scene.mistakes)
    elif kind < 0.2 and scene.decoys:
        corners = dice.choice(scene.decoys)
    elif kind < 0.85 and len(scene.cards):
        third, half = dice.choice((-1, 0, 1)) / 3, dice.choice((-0.5, 0.5))
        small, corner = dice.uniform(0.2, 0.5), dice.choice((-0.5, 0.5))
        size, shift = dice.choice(
            (
                ((1, 1), (0, 0)),  # Kept only if it is buried.
                ((0.3, 0.3), (third, dice.choice((-1, 0, 1)) / 3)),
                ((0.63, 0.63), (half / 3, dice.choice((-1, 1)) / 6)),
                ((dice.uniform(0.3, 0.62),) * 2, (0, 0)),
                ((dice.uniform(0.75, 1), dice.uniform(0.33, 0.52)), (0, half / 2)),
                ((1, 1), (half * dice.uniform(0.7, 1.2), third)),
                ((1, 1), (third, half * dice.uniform(0.7, 1.2))),
                ((2.05, 1), (half, 0)),
                ((2.05, 2.05), (half, half)),
                ((3.1, 3.1), (0, 0)),
                ((small, small * dice.uniform(0.6, 1)), (half * (1 - small), corner * (1 - small))),
                ((small, small * dice.uniform(0.6, 1)), (dice.uniform(-0.3, 0.3), third)),
            )
        )
        warp = cv2.getPerspectiveTransform(SQUARE, dice.choice(scene.cards))
        corners = np.asarray(
            cv2.perspectiveTransform((SQUARE * size + shift)[None], warp)[0], np.float32
        )
    else:
        turn = dice.ratio(45, 100) * np.exp(1j * dice.uniform(0, 2 * np.pi))
        centre = complex(dice.uniform(40, SIDE - 40), dice.uniform(40, SIDE - 40))
        corners = corners_from(
            *(np.array([z]) for z in (centre, turn, turn * dice.uniform(0, 0.25)))
        )[0]
    corners = _roughly(corners, dice, 0.5)
    return corners if _is_no_card(corners, scene) else None


def _is_no_card(corners: Floats, scene: Scene) -> bool:
    """Whether it is in the picture, and too far from every card to be moved on to one."""
    area, middle = cv2.contourArea(corners), corners.mean(axis=0)
    if not 22**2 < area < 190**2 or (abs(middle - SIDE / 2) > SIDE / 2).any():
        return False
    near = np.linalg.norm(scene.cards.mean(axis=1) - middle, axis=1) < area**0.5 / 2
    for card in scene.cards[near & (scene.in_view > BURIED_BELOW)]:
        shared, _ = cv2.intersectConvexConvex(card, corners)
        if shared > 0.53 * (area + cv2.contourArea(card) - shared):
            return False
    return True


def _any_way(corners: Floats, dice: Dice) -> Floats:
    return np.ascontiguousarray(
        np.roll(corners, dice.randrange(4), axis=0)[:: dice.choice((1, -1))]
    )


def _roughly(corners: Floats, dice: Dice, error: float) -> Floats:
    """As the first network might outline it."""
    centre, turn, stretch = parallelograms(corners[None])
    slips = dice.noise(3, 2) @ np.array([1, 1j]) * error * max(abs(turn[0]), abs(stretch[0]))
    stretch *= dice.gauss(1, 0.15 * error)
    moved = (centre + 0.033 * slips[0], turn + 0.045 * slips[1], stretch + 0.03 * slips[2])
    return corners_from(*moved).reshape(4, 2)
