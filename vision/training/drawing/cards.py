"""Invented faces and backs, in the manner of many kinds of deck.

Each painter takes two dice. `deck` is thrown alike for every card of a deck, and `card` is not.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from vision.card import Picture
from vision.training.drawing.dice import Colour, Dice
from vision.training.drawing.material import Material
from vision.training.drawing.prints import (
    blank,
    illustration,
    panel,
    pattern,
    scribble,
    small_print,
    stamp,
)

WIDTH = 96
Painter = Callable[[Dice, Dice, Material, int], Picture]
Painters = dict[Painter, tuple[float, float]]
"""How often each is chosen, and how often its cards are square."""
CUBE: tuple[Colour, ...] = (
    *((240, 240, 240), (20, 220, 245), (15, 125, 250)),
    *((35, 28, 200), (70, 165, 25), (190, 85, 20)),
)


class Face(NamedTuple):
    picture: Picture
    painter: Painter


def _inside(face: Picture, margin: float) -> Picture:
    edge = round(margin * WIDTH)
    return face[edge : len(face) - edge, edge : WIDTH - edge]


def _stock(deck: Dice, height: int, ground: Colour, bordered: float) -> tuple[Picture, float]:
    """A blank card, perhaps a panel in a border, and the border's share of its width."""
    border = deck.choice((deck.pale, deck.pale, deck.pale, deck.dark, deck.dark, deck.vivid))()
    margin, radius = deck.uniform(0.035, 0.12), deck.choice((0, 3, 7))
    if not deck.chance(bordered):
        return blank(WIDTH, height, ground), 0
    if min(border) > 170 and min(ground) > 170:
        border = deck.dark()
    face, edge = blank(WIDTH, height, border), margin * WIDTH
    panel(face, (edge, edge, WIDTH - edge, height - edge), ground, radius)
    return face, margin


def playing_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    face = blank(WIDTH, height, deck.pale())
    index, four, framed = deck.choice((9, 13, 15, 18, 26)), deck.chance(0.4), deck.chance(0.65)
    pip, inset, tint = deck.uniform(14, 29), deck.uniform(0.07, 0.21), deck.chance(0.15)
    ink = card.choice(((25, 22, 22), (40, 35, card.randint(180, 240))))
    suit, rank = card.choice(material.suits), card.choice(material.letters)
    field = _inside(face, inset + 0.05 * (index > 20))
    down, across = field.shape[:2]
    if tint:
        field[:] = deck.pale()
    if court := card.chance(0.35):
        robes = [(30, 30, 200), (40, 200, 235), (140, 60, 30), (20, 20, 20), card.colour()]
        scribble(field, card, robes, card.randint(15, 45))
        stamp(field, card.choice(material.people), across / 2, down * 0.2, across * 0.6)
    else:
        for row in range(rows := card.choice((0, 1, 1, 2, 2))):
            for x in card.choice(((0.5,), (0.17, 0.83), (0.17, 0.83))):
                stamp(field, suit, x * across, (0.12 + 0.52 * row / rows) * down, pip, ink)
    if (court and framed) or (index > 20 and framed):
        cv2.rectangle(field, (0, 0), (across - 1, down - 1), card.ink(), 1)
    for x in (0.55 * index + 2, WIDTH - 0.55 * index - 2)[: 1 + four]:
        stamp(face, rank, x, 0.6 * index + 4, index, ink)
        stamp(face, suit, x, 1.5 * index + 5, 0.7 * index, ink)
    face[height - height // 2 :] = face[: height // 2][::-1, ::-1]
    if not court and (not rows or card.chance(0.5)):
        stamp(face, suit, WIDTH / 2, height / 2, pip * (1 if rows else card.uniform(1, 2.8)), ink)
    return face


def _cross(face: Picture, dice: Dice, ink: Colour) -> None:
    """It may reach the corners, and so cut the card into four."""
    far, reach = np.array(face.shape[1::-1]), dice.uniform(0.22, 0.52)
    thickness = dice.randint(5, 22)
    for way in ((1, 1), (1, -1)):
        start, end = ((far * (0.5 + side * reach * np.array(way))).astype(int) for side in (-1, 1))
        cv2.line(face, start.tolist(), end.tolist(), ink, thickness, cv2.LINE_AA)


def marked_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """A few marks, a number or a drawing on plain stock."""
    ground = deck.pale() if deck.chance(0.82) else deck.choice((deck.dark, deck.colour))()
    face, _ = _stock(deck, height, ground, bordered=0.35)
    kind, ink = deck.randrange(6), card.ink() if max(ground) > 100 else card.vivid()
    if card.chance(0.08):
        _cross(face, card, ink if card.chance(0.4) else card.dark())
    elif kind < 2:
        count, fill = card.randint(1, 3 if height > 120 else 1), card.choice((0, 0.3, 1))
        paler = np.add(ground, fill * np.subtract(ink, ground)).tolist()
        corners = card.choice((4, 24))
        turns = np.arange(corners) * 2 * np.pi / corners
        shape = np.stack([33 * np.cos(turns), 15 * np.sin(turns)], axis=1)
        for place in range(count):
            middle = (WIDTH / 2, height / 2 + 0.27 * height * (place - (count - 1) / 2))
            points = (shape + middle).astype(np.int32)
            cv2.fillPoly(face, [points], paler, cv2.LINE_AA)
            cv2.polylines(face, [points], True, ink, card.randint(1, 2), cv2.LINE_AA)
    elif kind == 2:
        cv2.circle(face, (WIDTH // 2, height // 2), card.randint(15, 40), ink, -1, cv2.LINE_AA)
    else:
        glyphs = (material.signs, material.letters, material.things)[kind - 3]
        size, y = deck.uniform(35, 75), deck.choice((0.5, 0.5, 0.35)) * height
        if deck.chance(0.8):
            stamp(face, card.choice(glyphs), WIDTH / 2, y, size, ink)
        else:
            for _ in range(card.randint(2, 6)):
                x, y = card.uniform(0.25, 0.75) * WIDTH, card.uniform(0.2, 0.8) * height
                stamp(face, card.choice(glyphs), x, y, size / 2, ink)
    if deck.chance(0.3):
        sign = card.choice(material.signs)
        for x, y in ((18, 18), (WIDTH - 18, height - 18)):
            stamp(face, sign, x, y, 12, ink)
    return face


def suited_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """Cups, coins or a figure in colour, as on Spanish and Italian cards and mahjong tiles."""
    face, size = blank(WIDTH, height, deck.pale()), deck.uniform(20, 38)
    out, end = deck.uniform(0.19, 0.33), deck.uniform(0.04, 0.14)
    if deck.chance(0.4):
        edge = deck.randint(5, 10)
        cv2.rectangle(face, (edge, edge), (WIDTH - edge, height - edge), deck.dark(), 1)
    thing, rows = card.choice(material.things + material.people), card.randint(0, 5)
    for row in range(rows):
        y = (end + (1 - 2 * end) * (row + 0.5) / rows) * height
        for x in card.choice(((0,), (-out, out), (-out, out), (-out, 0, out))):
            stamp(face, thing, (0.5 + x) * WIDTH, y, size)
    if not rows:
        figure = np.asarray(cv2.resize(thing, (WIDTH // 2, height // 2)), np.uint8)
        stamp(face, figure, WIDTH / 2, height / 2, height * card.uniform(0.6, 0.88))
    return face


def domino(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    ground, ink = (deck.pale(), card.ink()) if deck.chance(0.75) else (deck.dark(), deck.pale())
    face, radius = blank(WIDTH, 2 * WIDTH, ground), deck.randint(7, 10)
    cv2.line(face, (10, WIDTH), (WIDTH - 10, WIDTH), ink, deck.randint(2, 4))
    for middle in (WIDTH // 2, 3 * WIDTH // 2):
        pips = card.randint(0, 6)
        places = [(1, 1), (1, -1), (1, 0)][: pips // 2] + [(0, 0)] * (pips % 2)
        for x, y in [*places, *((-x, -y) for x, y in places)]:
            cv2.circle(face, (WIDTH // 2 + 25 * x, middle + 25 * y), radius, ink, -1, cv2.LINE_AA)
    return face


def numbered_tile(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """A number or a sign off the middle of a plain tile, with at most a faint stamp beside it."""
    ground = deck.pale()
    face, y = blank(WIDTH, height, ground), deck.uniform(0.25, 0.45)
    if deck.chance(0.6):
        faint = [level * deck.uniform(0.82, 0.96) for level in ground[:1]] * 3
        cv2.circle(
            face, (WIDTH // 2, int(0.72 * height)), deck.randint(10, 26), faint, 2, cv2.LINE_AA
        )
    size, ink, count = deck.uniform(32, 54), card.ink(), card.choice((1, 1, 2))
    for place in range(count):
        x = WIDTH / 2 + (place - (count - 1) / 2) * 0.55 * size
        stamp(face, card.choice(material.letters), x, y * height, size, ink)
    return face


def plain_tile(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """Alone it could be anything, so it is only ever laid in a board."""
    return blank(WIDTH, height, deck.choice((deck.vivid, deck.muted))())


def colour_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """A panel of colour with an emblem, as on shedding games' cards, tiles and plain backs."""
    ground = card.choice((card.vivid, card.vivid, card.dark, card.muted))()
    face, _ = _stock(deck, height, ground, bordered=0.75)
    ink, middle = deck.choice((deck.pale, deck.pale, deck.colour))(), (WIDTH // 2, height // 2)
    if deck.chance(0.5):
        axes, turn = (
            (deck.randint(24, 36), int(height * deck.uniform(0.27, 0.4))),
            deck.randint(0, 30),
        )
        solid = deck.chance(0.5)
        cv2.ellipse(face, middle, axes, turn, 0, 360, ink, -1 if solid else 3, cv2.LINE_AA)
        ink = ground if solid else ink
    if card.chance(0.05):
        _cross(face, card, card.colour())
    elif deck.chance(0.85):
        glyph = card.choice(deck.choice((material.letters, material.signs, material.things)))
        stamp(face, glyph, *middle, deck.uniform(22, 62), ink)
    return face


def trading_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """A picture above a box of small print."""
    face, margin = _stock(deck, height, card.colour(), bordered=0.9)
    frame = _inside(face, margin)
    if card.chance(0.5):
        frame[:] = cv2.addWeighted(frame, 0.6, material.photo(card, *frame.shape[1::-1]), 0.4, 0)
    body, split = _inside(face, margin + deck.uniform(0.02, 0.06)), deck.uniform(0.5, 0.68)
    art, text = body[10 : int(split * len(body))], body[int(split * len(body)) + 5 :]
    art[:] = illustration(card, material, art.shape[1], art.shape[0])
    if deck.chance(0.6):
        text[:] = body[:8] = card.pale() if card.chance(0.7) else card.muted()
    small_print(text, card, card.dark(), card.randint(5, 9))
    small_print(body[:9], card, card.dark(), 4)
    return face


def picture_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    face, margin = _stock(deck, height, deck.muted(), bordered=0.7)
    art = _inside(face, margin)[: deck.choice((height, height, int(0.7 * height)))]
    art[:] = illustration(card, material, art.shape[1], art.shape[0])
    if deck.chance(0.3):
        stamp(face, card.choice(material.letters), 18, 20, 20, card.colour())
    return face


def patterned_back(deck: Dice, _: Dice, material: Material, height: int) -> Picture:
    face, margin = _stock(deck, height, deck.muted(), bordered=0.8)
    field = _inside(face, margin)
    field[:] = pattern(deck, material, field.shape[1], field.shape[0], deck.ratio(3, 18))
    if deck.chance(0.4):
        stamp(face, deck.choice(material.signs), WIDTH / 2, height / 2, 45, deck.colour())
    return face


def grid_card(deck: Dice, card: Dice, material: Material, height: int) -> Picture:
    """Nine coloured cells, as on a card or on a face of a cube."""
    ground = deck.dark() if deck.chance(0.7) else deck.pale()
    face, margin = _stock(deck, height, ground, bordered=0.2)
    gap, radius = deck.choice((0.6, 2, 3, 3, 4, 6, 8)), deck.choice((0, 2, 3, 6, 11, 15))
    edge = margin * WIDTH + deck.choice((0, gap / 2, gap, 7, 9))
    side, lined = (WIDTH - 2 * edge - 2 * gap) / 3, min(ground) > 170 and deck.chance(0.6)
    printed = np.array(CUBE) * deck.choice((1, 1, deck.uniform(0.35, 1)))
    inks = [np.clip(ink + 16 * deck.noise(3), 0, 255).tolist() for ink in printed]
    inks = card.sample(inks, card.choice((1, 3, 3, 4, 4, 6, 6)))
    for row, column in np.ndindex(3, 3):
        x, y = edge + column * (side + gap), edge + row * (side + gap) + (height - WIDTH) / 2
        if lined:
            panel(face, (x - 0.5, y - 0.5, x + side + 0.5, y + side + 0.5), (120,) * 3, radius)
        panel(face, (x + 0.4, y + 0.4, x + side - 0.4, y + side - 0.4), card.choice(inks), radius)
    if card.chance(0.1):
        stamp(face, card.choice(material.signs), WIDTH / 2, height / 2, 16, card.ink())
    return face


PAINTERS: Painters = {
    playing_card: (20, 0),
    marked_card: (22, 0.35),
    suited_card: (8, 0),
    domino: (2, 0),
    numbered_tile: (9, 0.05),
    plain_tile: (3, 0.85),
    colour_card: (15, 0.4),
    trading_card: (10, 0),
    picture_card: (11, 0.35),
    patterned_back: (6, 0.4),
    grid_card: (18, 0.88),
}


def deck_of(dice: Dice, material: Material, faces: int, painters: Painters) -> list[Face]:
    """A few cards of one invented deck, often with its back."""
    (painter,) = dice.choices(list(painters), [weight for weight, _ in painters.values()])
    oblong = dice.uniform(1.33, 1.62) if dice.chance(0.85) else dice.uniform(1.1, 1.9)
    height = WIDTH if dice.chance(painters[painter][1]) else round(WIDTH * oblong)
    style = dice.getrandbits(32)
    cards = [Face(painter(Dice(style), dice, material, height), painter) for _ in range(faces)]
    if dice.chance(0.35):
        back = dice.choice((patterned_back, colour_card))
        picture = back(dice, dice, material, len(cards[0].picture))
        cards += [Face(picture, back)] * dice.choice((1, 2, 8))
    return cards
