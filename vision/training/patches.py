"""Scenes cut into what the finder's second network should see and answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision.card import Picture
from vision.finding import encoding
from vision.finding.edges import snapped
from vision.finding.encoding import corners_from
from vision.finding.networks import Networks, Pyramid, rough_outlines
from vision.finding.outline import Floats
from vision.training.drawing.camera import exposed
from vision.training.drawing.dice import Dice
from vision.training.drawing.divided_cards import WITH_DIVIDED_CARDS
from vision.training.drawing.layouts import SQUARE
from vision.training.drawing.material import Material
from vision.training.drawing.scenes import SIDE, Scene, draw_scene
from vision.training.samples import BURIED_BELOW, FOUND_FROM, HALF_COVERED
from vision.training.shapes import parallelograms

CREDULITY = 1.2
"""Added to the first network's log odds, so that its near mistakes are learnt from too."""
CLOSE, ASTRAY = 0.82, 0.53
"""The share of their joint area that an outline has in common with a card: if it is a fair one,
and below which it is of no card."""
PART, WITHIN = 0.42, 0.8
"""But an outline of this much of a card, which lies so far within it, should grow to the whole."""

_WAYS = np.array([np.roll(np.arange(4)[::way], turns) for way in (1, -1) for turns in range(4)])
"""The eight orders in which four corners can be named."""
_first_network = cache(Networks)


def scene_with_mistakes(dice: Dice, material: Material) -> Scene:
    return with_mistakes(draw_scene(dice, material, WITH_DIVIDED_CARDS), dice)


def with_mistakes(scene: Scene, dice: Dice) -> Scene:
    """The second network must mend what the first gets wrong, whether or not it knows the size."""
    pyramid = Pyramid(exposed(scene.picture, dice), (0, 0, SIDE, SIDE))
    known = scene.card_width < 100 and dice.chance(0.7)
    width = scene.card_width * dice.ratio(0.8, 1.25) if known else dice.ratio(35, 110)
    answers = _first_network().survey(pyramid, width)
    answers[encoding.CARD] += CREDULITY
    found = [one.corners for one in rough_outlines(answers, pyramid.origin, width)]
    meant = [(one, _cards_meant(one, scene)) for one in found if _is_in_picture(one)]
    inside = (abs(scene.cards.mean(axis=1) - SIDE / 2) < SIDE / 2 - 12).all(axis=1)
    seen = inside & (scene.in_view >= FOUND_FROM) & (scene.card_width < 100)
    to_find = tuple(np.flatnonzero(seen).tolist())
    plain = {card for card in to_find if scene.in_view[card] > HALF_COVERED}
    return replace(
        scene,
        to_find=to_find,
        mistakes=tuple(one for one, cards in meant if not cards),
        near_misses=tuple(
            (one, card)
            for one, cards in meant
            for card in plain.intersection(cards)
            if len(cards) == 1 and _overlap(one, scene.cards[card])[0] < CLOSE
        ),
    )


def patch_sample(scenes: Sequence[Scene], dice: Dice) -> tuple[Picture, Floats]:
    """A patch round a rough outline, and its ten answers."""
    answers, kind, way = np.zeros(10, np.float32), dice.random(), _WAYS[dice.randrange(8)]
    if kind < 0.3:
        scene, rough = _no_card(scenes, dice)
        return exposed(encoding.cut_patch(scene.picture, rough[way]), dice), answers
    scene, card, rough = _near_miss(scenes, dice) if kind < 0.43 else _on_a_card(scenes, dice)
    rough = rough[way]
    warp = cv2.getPerspectiveTransform(rough, encoding.ROUGH)
    true = cv2.perspectiveTransform(scene.cards[card][None], warp)[0]
    moves = (true[_WAYS] - encoding.ROUGH).reshape(len(_WAYS), -1) / encoding.MOVE_UNIT
    answers[encoding.MOVES] = moves[(moves**2).sum(axis=1).argmin()]
    answers[encoding.IS_CARD], answers[encoding.IN_VIEW] = 1, min(1, scene.in_view[card])
    return exposed(encoding.cut_patch(scene.picture, rough), dice), answers


def _picked(scenes: Sequence[Scene], dice: Dice, chance: Callable[[Scene], float]) -> Scene:
    while not dice.chance(chance(scene := dice.choice(scenes))):
        pass
    return scene


def _on_a_card(scenes: Sequence[Scene], dice: Dice) -> tuple[Scene, int, Floats]:
    # A crowded scene is worth more than one with a single card.
    scene = _picked(scenes, dice, lambda one: bool(one.to_find) * (0.3 + len(one.to_find) / 12))
    card = dice.choice(scene.to_find)
    corners = scene.cards[card]
    if scene.in_view[card] > HALF_COVERED and dice.chance(0.18):
        return scene, card, _cut_short(scene.picture, corners, dice)
    return scene, card, _roughly(corners, dice, dice.choice((0.25, 0.6, 1, 1, 1.6)))


def _cut_short(picture: Picture, corners: Floats, dice: Dice) -> Floats:
    """Stopping at whatever line is printed there. A card's corners start with its short side."""
    lost = min(0.5, dice.uniform(0.08, 0.58))
    rim = dice.uniform(0, 0.1) if lost < 0.4 and dice.chance(0.5) else 0
    shift = dice.choice((-1, 1)) * (lost - rim) / 2
    part = _part_of(corners, (1 - 2 * rim, 1 - lost - rim), (0, shift))
    return _roughly(snapped(picture, part)[0], dice, 0.4)


def _near_miss(scenes: Sequence[Scene], dice: Dice) -> tuple[Scene, int, Floats]:
    scene = _picked(scenes, dice, lambda one: len(one.near_misses) / 4)
    rough, card = dice.choice(scene.near_misses)
    return scene, card, _roughly(rough, dice, 0.5)


def _no_card(scenes: Sequence[Scene], dice: Dice) -> tuple[Scene, Floats]:
    mistaken = dice.chance(0.55)
    while True:
        # A cloth that fools it many times is worth more than a scene with one mistake.
        scene = _picked(scenes, dice, lambda one: len(one.mistakes) / 8 if mistaken else 1)
        corners = _roughly(
            dice.choice(scene.mistakes) if mistaken else _decoy(scene, dice), dice, 0.5
        )
        if _is_in_picture(corners) and not _cards_meant(corners, scene):
            return scene, corners


def _decoy(scene: Scene, dice: Dice) -> Floats:
    """The corners of some other thing, part of a card, several cards, or nothing much."""
    kind = dice.random()
    if kind < 0.2 and scene.decoys:
        return dice.choice(scene.decoys)
    if kind < 0.85 and len(scene.cards):
        third, half = dice.choice((-1, 0, 1)) / 3, dice.choice((-0.5, 0.5))
        small, corner = dice.uniform(0.2, 0.5), dice.choice((-0.5, 0.5))
        size, shift = dice.choice(
            (
                ((1, 1), (0, 0)),  # Kept only if it is buried.
                ((0.3, 0.3), (third, dice.choice((-1, 0, 1)) / 3)),
                ((0.6, 0.6), (half / 3, dice.choice((-1, 1)) / 6)),
                ((dice.uniform(0.3, 0.62),) * 2, (0, 0)),
                ((dice.uniform(0.75, 1), dice.uniform(0.28, 0.4)), (0, half / 2)),
                ((1, 1), (half * dice.uniform(0.7, 1.2), third)),
                ((1, 1), (third, half * dice.uniform(0.7, 1.2))),
                ((2.05, 1), (half, 0)),
                ((2.05, 2.05), (half, half)),
                ((3.1, 3.1), (0, 0)),
                ((small, small * dice.uniform(0.6, 1)), (half * (1 - small), corner * (1 - small))),
                ((small, small * dice.uniform(0.6, 1)), (dice.uniform(-0.3, 0.3), third)),
            )
        )
        return _part_of(dice.choice(scene.cards), size, shift)
    turn = dice.ratio(45, 100) * np.exp(1j * dice.uniform(0, 2 * np.pi))
    centre = complex(dice.uniform(40, SIDE - 40), dice.uniform(40, SIDE - 40))
    shape = (np.array([z]) for z in (centre, turn, turn * dice.uniform(0, 0.25)))
    return corners_from(*shape).reshape(4, 2)


def _part_of(card: Floats, size: tuple[float, float], shift: tuple[float, float]) -> Floats:
    """Both are shares of the card's sides, and the shift is from its centre."""
    warp = cv2.getPerspectiveTransform(SQUARE, card)
    return np.asarray(cv2.perspectiveTransform((SQUARE * size + shift)[None], warp)[0], np.float32)


def _is_in_picture(corners: Floats) -> bool:
    inside = (abs(corners.mean(axis=0) - SIDE / 2) <= SIDE / 2).all()
    return bool(inside) and 22**2 < cv2.contourArea(corners) < 190**2


def _cards_meant(corners: Floats, scene: Scene) -> list[int]:
    """The cards that an outline is near enough to be moved on to."""
    apart = np.linalg.norm(scene.cards.mean(axis=1) - corners.mean(axis=0), axis=1)
    near = (apart < cv2.contourArea(corners) ** 0.5) & (scene.in_view > BURIED_BELOW)
    overlaps = {
        card: _overlap(corners, scene.cards[card]) for card in np.flatnonzero(near).tolist()
    }
    return [
        card
        for card, (joint, within) in overlaps.items()
        if joint > (PART if within > WITHIN else ASTRAY)
    ]


def _overlap(outline: Floats, card: Floats) -> tuple[float, float]:
    """What they have in common, as a share of their joint area and of the outline's."""
    shared, area = cv2.intersectConvexConvex(card, outline)[0], cv2.contourArea(outline)
    return shared / (area + cv2.contourArea(card) - shared), shared / area


def _roughly(corners: Floats, dice: Dice, error: float) -> Floats:
    """As the first network might outline it."""
    centre, turn, stretch = parallelograms(corners[None])
    slips = dice.noise(3, 2) @ np.array([1, 1j]) * error * max(abs(turn[0]), abs(stretch[0]))
    stretch *= dice.gauss(1, 0.15 * error)
    moved = (centre + 0.033 * slips[0], turn + 0.045 * slips[1], stretch + 0.03 * slips[2])
    return corners_from(*moved).reshape(4, 2)
