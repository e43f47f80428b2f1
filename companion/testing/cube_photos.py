"""Real photos of cube faces with their right answers, and ways of making them harder."""

import json
from collections import defaultdict
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from companion.testing.grid_scenes import Shot
from companion.testing.tally import PHOTOS
from vision import load_picture

SKINS = ((150, 175, 225), (135, 150, 200), (120, 150, 205), (90, 120, 175), (55, 75, 115))
LOGO_INKS = ((175, 75, 15), (40, 30, 190), (70, 165, 20), (20, 120, 245), (30, 30, 30))
LAMPS = ((0.7, 0.88, 1), (0.55, 0.8, 1), (1, 0.85, 0.6))
"""Warm, very warm and cool: what a camera that cannot balance them keeps of each channel."""
LOGOS = ("ring", "disc", "star", "letter", "word", "frame")


def real_sets(gaps: bool = True) -> dict[str, list[Shot]]:
    """The photos of cube faces with gaps, or of those without, by the table they were taken on."""
    sets = defaultdict(list)
    for line in map(json.loads, (PHOTOS / "cube-faces.jsonl").read_text().splitlines()):
        if (line["gaps"] != "none") == gaps:
            picture = load_picture(PHOTOS / line["file"])
            centres = np.array(line["centres"])
            pitch = np.hypot(*(centres[4] - centres[3]) * picture.shape[1::-1])
            cards = [(tuple(line["cells"]), tuple(centres[4]))]
            source = line["source"].split("/")[0]
            shot = Shot(line["file"], picture, cards, pitch / 2, source, line["centres"])
            sets[line["set"]].append(shot)
    return dict(sets)


def worsened(shot: Shot, seed: int) -> Shot:
    """A real photo as a webcam in a poorer room would have taken it: turned, small, dim, noisy."""
    rng = np.random.default_rng(seed)
    (shows, centre), size = shot.cards[0], np.array([426, 360])
    pitch = rng.uniform(20, 60)
    zoom = pitch / (2 * shot.radius)
    picture = cv2.resize(shot.picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    middle = np.multiply(centre, picture.shape[1::-1])
    turn = cv2.getRotationMatrix2D(tuple(middle), rng.uniform(0, 360), 1)
    turn[:, 2] += size / 2 - middle
    table = np.median(picture[0], axis=0).tolist()
    picture = cv2.warpAffine(picture, turn, size.tolist(), borderValue=table)
    cast = np.exp(rng.uniform(-1, 1) * np.array([-0.25, 0, 0.15]) + rng.normal(0, 0.03, 3))
    lit = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.2)) * cast * rng.uniform(0.45, 1.05)
    noisy = np.clip(lit + rng.normal(0, rng.uniform(1, 5), lit.shape), 0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 90))])[1]
    filmed = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
    return Shot(shot.name, filmed, [(shows, (0.5, 0.5))], pitch / 2, shot.source)


def under_a_lamp(shot: Shot, lamp: tuple[float, float, float]) -> Shot:
    return replace(shot, picture=np.asarray(cv2.transform(shot.picture, np.diag(lamp)), np.uint8))


def under_a_finger(shot: Shot, seed: int) -> Shot:
    """A drawn finger reaches in, with its tip squarely on one of a lone card's outer cells."""
    rng, pitch = Random(seed), 2 * shot.radius
    cells = np.multiply(shot.cells, shot.picture.shape[1::-1])
    tip = cells[rng.choice([0, 1, 2, 3, 5, 6, 7, 8])]
    width, mask = pitch * rng.uniform(0.7, 1.05), np.zeros(shot.picture.shape[:2], np.uint8)
    ends = np.array([tip, tip + 4 * (tip - cells[4])], int).tolist()
    cv2.line(mask, ends[0], ends[1], 255, int(width))
    roundness = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (0.3 * width), 1)
    skin = np.multiply.outer((0.7 + 0.3 * roundness) * rng.uniform(0.7, 1), rng.choice(SKINS))
    cover = cv2.GaussianBlur(mask, (0, 0), pitch / 30)[..., None] / 255
    return replace(shot, picture=(shot.picture * (1 - cover) + skin * cover).astype(np.uint8))


def with_a_logo(shot: Shot, seed: int) -> Shot | None:
    """A logo is printed on a lone card's white cell, the middle one if it can be."""
    rng, size = Random(seed), 2 * shot.radius * 0.8
    whites = [cell for cell in (4, *rng.sample(range(9), 9)) if shot.cards[0][0][cell] == "white"]
    if not whites:
        return None
    x, y = (
        np.multiply(shot.cells[whites[0]], shot.picture.shape[1::-1]).round().astype(int).tolist()
    )
    kind, radius = LOGOS[seed % len(LOGOS)], round(size * rng.uniform(0.24, 0.34))
    mask, line = np.zeros(shot.picture.shape[:2], np.uint8), max(1, round(size / 9))
    if kind in ("ring", "disc"):
        cv2.circle(mask, (x, y), radius, 255, line if kind == "ring" else -1)
    elif kind in ("star", "frame"):
        marker = cv2.MARKER_STAR if kind == "star" else cv2.MARKER_SQUARE
        cv2.drawMarker(mask, (x, y), 255, marker, round(1.7 * radius), line)
    else:
        text = "R" if kind == "letter" else "CUBE"
        scale = 2 * radius / max(cv2.getTextSize(text, 0, 1, 2)[0])
        (width, height), _ = cv2.getTextSize(text, 0, scale, 2)
        cv2.putText(mask, text, (x - width // 2, y + height // 2), 0, scale, 255, 2)
    ink = cv2.GaussianBlur(mask, (0, 0), 0.7)[..., None] / 255
    printed = shot.picture * (1 - ink + ink * np.array(rng.choice(LOGO_INKS)) / 245)
    return replace(shot, picture=printed.astype(np.uint8))
