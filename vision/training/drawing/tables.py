"""Table tops, and things on them that are not cards."""

import cv2
import numpy as np

from vision.card import Picture
from vision.finding.outline import Floats
from vision.training.drawing.dice import Colour, Dice
from vision.training.drawing.material import Material, crop
from vision.training.drawing.prints import (
    Box,
    blank,
    mottle,
    panel,
    pattern,
    scribble,
    stamp,
    tinted,
)


def table_top(
    dice: Dice, material: Material, side: int, card: float, ground: Colour | None = None
) -> tuple[Picture, list[Box]]:
    """A table for cards `card` pixels wide, and the boxes on it that might be taken for one."""
    top, decoys = _surface(dice, material, side, card, ground)
    if dice.chance(0.25):
        # A mat, a sheet of paper, or the floor beyond the table's edge.
        left, above = (dice.randint(-side // 2, side // 2) for _ in "xy")
        part = np.s_[max(above, 0) : above + side, max(left, 0) : left + side]
        top[part] = _surface(dice, material, side, card)[0][part]
        decoys = []
    for _ in range(dice.choice((0, 0, 0, 1, 2, 4))):
        decoys.append(_clutter(top, dice, material, card))
    return top, decoys


def corners_of(box: Box) -> Floats:
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def _surface(
    dice: Dice, material: Material, side: int, card: float, ground: Colour | None = None
) -> tuple[Picture, list[Box]]:
    kinds = {"plain": 5.0, "checks": 4, "cloth": 4}
    if ground:
        dimming = dice.uniform(0.8, 0.98)
        blue, green, red = (round(level * dimming) for level in ground)
        ground = blue, green, red
    else:
        kinds |= {"white": 2, "wood": 4, "photo": 2.5, "print": 0.8}
    (kind,) = dice.choices(list(kinds), list(kinds.values()))
    if kind == "print":
        return _printed(dice, material, side, card), []
    if kind == "checks":
        return _checks(dice, side, card, ground or dice.pale())
    if kind == "wood":
        return _wood(dice, material, side), []
    if kind == "cloth":
        return _cloth(dice, material, side, card, ground), []
    if kind == "photo":
        return material.photo(dice, side, side), []
    colour = dice.pale if kind == "white" else dice.choice((dice.colour, dice.dark))
    return _plain(dice, side, ground or colour()), []


def _plain(dice: Dice, side: int, colour: Colour) -> Picture:
    base = np.array(colour) * dice.uniform(0.8, 1)
    depth, grain = dice.ratio(0.01, 0.1 if min(colour) > 170 else 0.4), int(dice.ratio(3, 200))
    low, high = ((base * (1 + way * depth)).clip(0, 255).tolist() for way in (-1, 1))
    return tinted(mottle(dice, side, side, grain, grain), low, high)


def _wood(dice: Dice, material: Material, side: int) -> Picture:
    if dice.chance(0.4):
        wood = crop(dice.choice(material.woods), dice, side, side)
        top = np.asarray(cv2.convertScaleAbs(wood, alpha=dice.ratio(0.6, 2.2)), np.uint8)
    else:
        hue, strength, light = (
            dice.uniform(0.03, 0.11),
            dice.uniform(0.25, 0.75),
            dice.uniform(0.25, 1),
        )
        grain = mottle(dice, side, side, dice.randint(2, 8), dice.randint(15, 150))
        darker = dice.shade(hue - 0.01, strength + 0.1, light * dice.uniform(0.5, 0.9))
        top = tinted(grain, darker, dice.shade(hue, strength, light))
    if dice.chance(0.4):
        top[dice.randrange(60) :: dice.randint(50, 200)] //= 2
    return top


def _checks(dice: Dice, side: int, card: float, ground: Colour) -> tuple[Picture, list[Box]]:
    check = max(4, int(card * dice.ratio(0.15, 1.05)))
    # A plaid or a fold makes some of the checks as oblong as a card.
    uneven = dice.choice((0, 0, 0.1, 0.3))
    down, across = (
        np.cumsum(
            [0, *(dice.ratio(1.3, 2) if dice.chance(uneven) else 1 for _ in range(side // 4))]
        )
        * check
        for _ in "yx"
    )
    rows, columns = (edges.searchsorted(np.arange(side), "right") % 2 for edges in (down, across))
    levels = np.add.outer(rows, columns) * 127
    levels = levels if dice.chance(0.75) else (levels == 127) * 255
    top = tinted(levels.astype(np.uint8), ground, dice.choice((dice.ink, dice.muted))())
    places = [[dice.randrange(max(1, side // check - 2)) for _ in "xy"] for _ in range(6)]
    return top, [
        (across[x], down[y], across[x + span], down[y + span])
        for (x, y), span in zip(places, (1, 1, 1, 2, 3, 3), strict=True)
    ]


def _cloth(
    dice: Dice, material: Material, side: int, card: float, ground: Colour | None
) -> Picture:
    if not ground and dice.chance(0.35):
        return pattern(dice, material, side, side, card * dice.ratio(0.08, 0.7))
    top = blank(side, side, ground or (dice.pale() if dice.chance(0.6) else dice.colour()))
    flowers = [_flower(dice) for _ in range(3)]
    glyphs = dice.sample(dice.choice((material.signs, material.things, flowers, flowers)), 3)
    inks, size = [dice.colour() for _ in range(4)], card * dice.uniform(0.25, 0.85)
    for _ in range(dice.randint(8, 60)):
        x, y = dice.uniform(0, side), dice.uniform(0, side)
        stamp(top, dice.choice(glyphs), x, y, size * dice.uniform(0.6, 1.2), dice.choice(inks))
    return top


def _flower(dice: Dice) -> Picture:
    """A stencil."""
    flower, petals = np.zeros((64, 64), np.uint8), dice.randint(4, 8)
    size = (dice.uniform(24, 32), dice.uniform(10, 20))
    for angle in dice.uniform(0, 90) + 360 / petals * np.arange(petals):
        middle = 32 + 16 * np.exp(1j * np.radians(angle))
        cv2.ellipse(flower, ((middle.real, middle.imag), size, angle), 255, -1, cv2.LINE_AA)
    cv2.circle(flower, (32, 32), dice.randint(0, 9), 0, -1, cv2.LINE_AA)
    return flower


def _printed(dice: Dice, material: Material, side: int, card: float) -> Picture:
    """A newspaper or a poster, which is also how a card looks from very near."""
    top, ink = blank(side, side, dice.pale()), dice.dark()
    if dice.chance(0.4):
        scribble(top, dice, [ink, *(dice.colour() for _ in range(4))], dice.randint(30, 120))
        return top
    size = card * dice.ratio(0.25, 1.2)
    glyphs = material.letters if dice.chance(0.65) else [dice.choice(material.suits)]
    ink = dice.ink() if len(glyphs) == 1 else ink
    for y in np.arange(0, side, size * dice.uniform(1.2, 1.8)).tolist():
        for x in np.arange(0, side, size * (1.4 if len(glyphs) == 1 else 0.8)).tolist():
            if dice.chance(0.8):
                stamp(top, dice.choice(glyphs), x, y, size, ink)
    return top


def _clutter(top: Picture, dice: Dice, material: Material, card: float) -> Box:
    x, y = (dice.uniform(0, len(top)) for _ in "xy")
    across = down = card * dice.uniform(0.3, 0.8)
    kind = dice.randrange(7)
    if kind == 0:  # A mug or a coaster.
        for share in (1, dice.uniform(0.7, 0.95), dice.uniform(0.3, 0.8)):
            cv2.circle(top, (int(x), int(y)), int(across * share), dice.colour(), -1, cv2.LINE_AA)
    elif kind == 1:  # A phone.
        down = across * dice.uniform(2.02, 2.2)
        screen = dice.dark() if dice.chance(0.7) else dice.colour()
        for inset, colour in ((0, dice.dark()), (0.1 * across, screen)):
            wide, high = across - inset, down - inset
            panel(top, (x - wide, y - high, x + wide, y + high), colour, dice.choice((0, 5)))
    elif kind == 2:  # The place for a card, printed on a mat.
        down, ink = across * dice.uniform(1, 1.5), dice.choice((dice.pale, dice.vivid))()
        ends = (int(x - across), int(y - down)), (int(x + across), int(y + down))
        cv2.rectangle(top, *ends, ink, dice.randint(2, 3))
    elif kind == 3:  # Lettering on a mat.
        ink = dice.colour()
        for place in range(-2, 3):
            stamp(top, dice.choice(material.letters), x + place * across, y, across * 1.1, ink)
    elif kind == 4:  # A pen or a cable.
        end = (int(x + dice.gauss(0, 2 * card)), int(y + dice.gauss(0, 2 * card)))
        cv2.line(top, (int(x), int(y)), end, dice.colour(), dice.randint(2, 9), cv2.LINE_AA)
    elif kind == 5:  # A whole mat from afar, with tiny cards on it.
        down, speck = across * dice.uniform(1, 1.6), max(2.5, across * dice.uniform(0.08, 0.14))
        panel(
            top,
            (x - across, y - down, x + across, y + down),
            dice.choice((dice.dark, dice.muted))(),
        )
        for _ in range(dice.randint(5, 14)):
            at = (x + dice.uniform(-0.75, 0.75) * across, y + dice.uniform(-0.75, 0.75) * down)
            card_box = cv2.boxPoints(
                (at, (2 * speck, 3 * speck), dice.choice((0, dice.uniform(0, 180))))
            )
            cv2.fillConvexPoly(top, card_box.astype(np.int32), dice.pale(), cv2.LINE_AA)
    else:
        stamp(top, dice.choice(material.things), x, y, 2 * across)
    return x - across, y - down, x + across, y + down
