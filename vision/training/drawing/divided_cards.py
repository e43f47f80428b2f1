"""Cards whose print has lines that pass for their edges: windows, captions, bars and stripes.

Only the finder's second network meets these. The first has no room to spare, and its rough
outline of such a card need only lie somewhere on it.
"""

import cv2
import numpy as np

from vision.card import Picture
from vision.training.drawing.cards import PAINTERS, WIDTH, Painters, domino, playing_card
from vision.training.drawing.dice import Colour, Dice
from vision.training.drawing.material import Material
from vision.training.drawing.prints import blank, illustration, panel, small_print, stamp


def _caption(band: Picture, dice: Dice, material: Material, ink: Colour) -> None:
    size = min(0.6 * len(band), dice.uniform(9, 20))
    if len(band) > 24 and dice.chance(0.35):
        small_print(band[3:-5, 7:-7], dice, ink, dice.randint(5, 9))
    elif size > 5:
        count = dice.randint(1, int(1.2 * WIDTH / size))
        first = dice.choice((6 + size / 2, (WIDTH - 0.7 * size * (count - 1)) / 2))
        for place in range(count):
            x = first + 0.7 * size * place
            stamp(band, dice.choice(material.letters), x, len(band) / 2, size, ink)


def framed_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """A window in a frame that is deeper at one end or both, as in Happy Families."""
    frame = deck.choice((card.vivid, card.vivid, card.muted, deck.dark, deck.pale))()
    face, side = blank(WIDTH, height, frame), deck.choice((0, *range(4, 13)))
    top, bottom = (
        round(height * deck.uniform(0.1, most)) if deck.chance(chance) else side
        for chance, most in ((0.4, 0.22), (0.85, 0.34))
    )
    window = face[top : height - bottom, side : WIDTH - side]
    down, across = window.shape[:2]
    if min(frame) > 170 or deck.chance(0.35):
        window[:] = illustration(card, material, across, down)
    else:
        panel(window, (0, 0, across, down), deck.pale(), deck.choice((0, 0, 6)))
        size = min(across, down) * card.uniform(0.5, 0.9)
        stamp(window, card.choice(material.things), across / 2, down / 2, size)
    ink = deck.dark() if sum(frame) > deck.uniform(300, 500) else deck.pale()
    for band in (face[:top], face[height - bottom :]):
        _caption(band, card, material, ink)
    return face


def barred_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """Strokes or a rule across most of it, as on mahjong tiles and double-headed cards."""
    ground = deck.pale()
    face, cut = blank(WIDTH, height, ground), round(height * card.uniform(0.3, 0.62))
    if deck.chance(0.3):
        face, cut = playing_card(deck, card, material, height), height // 2
    else:
        for part in (face[:cut], face[cut:]):
            glyphs = card.choice((material.letters, material.signs, material.things))
            size = min(len(part), WIDTH) * card.uniform(0.5, 0.85)
            if card.chance(0.75):
                stamp(part, card.choice(glyphs), WIDTH / 2, len(part) / 2, size, card.ink())
    ink, pitch = card.ink(), card.uniform(0.09, 0.2) * height
    for row in range(card.choice((1, 1, 2, 3))):
        y, end = round(cut - row * pitch), card.randint(7, 24)
        cv2.line(face, (end, y), (WIDTH - end, y), ink, card.randint(1, 6), cv2.LINE_AA)
    return face


def striped_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """Broad bands of colour within a border, as on a flag."""
    face, edge = blank(WIDTH, height, deck.choice((deck.pale, deck.dark))()), deck.randint(4, 10)
    field = face[edge:-edge, edge:-edge]
    for band in np.array_split(field, card.choice((2, 3, 3, 5)), axis=card.randrange(2)):
        band[:] = card.colour()
    if card.chance(0.5):
        glyph = card.choice(material.signs + material.things)
        stamp(face, glyph, WIDTH / 2, height / 2, card.uniform(20, 50), card.colour())
    return face


def grooved_domino(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """Its groove may nearly reach the rim, and hold a pin."""
    face, end = domino(deck, card, material, height), deck.randint(5, 12)
    cv2.line(face, (end, WIDTH), (WIDTH - end, WIDTH), face[WIDTH, WIDTH // 2].tolist(), 2)
    if deck.chance(0.4):
        cv2.circle(face, (WIDTH // 2, WIDTH), deck.randint(3, 6), deck.muted(), -1, cv2.LINE_AA)
    return face


def borderless_picture(_: Dice, card: Dice, material: Material, height: int) -> Picture:
    return illustration(card, material, WIDTH, height)


WITH_DIVIDED_CARDS: Painters = {
    **PAINTERS,
    grooved_domino: (8, 0),
    framed_card: (12, 0.15),
    barred_card: (6, 0),
    striped_card: (2, 0.2),
    borderless_picture: (6, 0.25),
}
