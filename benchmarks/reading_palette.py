"""Fits the built-in palette: `python -m benchmarks.reading_palette` rewrites it.

A home is one cube under one light: a set of photos, or a line of sticker readings. Each home's
colours are put through many made-up lamps and cameras, and Gaussians are fitted to the results.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.grid.lattice import PLACES, Lattice
from vision.grid.cells import pyramid
from vision.grid.palette import FITTED, features
from vision.grid.patch import look_at, straighten
from vision.labels import COLOURS

PHOTOS = Path(__file__).resolve().parents[2] / "shared" / "photos"
CREDIT = (
    "Fitted to LazyCube faces (SawaXV/LazyCube, CC BY 4.0), rubyrizz (tanmay-sketch/rubyrizz-data, "
    "CC BY 4.0), itsiiromiuy/model-rubik-cube-recognition-with-tensorflow.js-retinanet (MIT) and "
    "dwalton76/rubiks-color-resolver (MIT)."
)
INKS = (
    "ffffff ffd500 ff5800 b71234 009b48 0046ad",
    "f5f5f5 fae114 ff870a c81923 14a546 0f55c3",
    "ffffff ffff00 ff9000 ff0000 00b400 0000ff",
    "f0f0f0 f0dc28 f5821e d22828 28a03c 1e50c8",
    "f0f0eb ffd200 ff7800 c41e3a 009e60 0051ba",
)
"""Colours as they are commonly printed, since every real home here has a plastic cube."""
LIGHTS = 120
"""Made-up lights for each home."""
OWN_SHARE = 0.25
"""Of a colour's variance, the share that is its ink's own, since so few decks have been seen."""


@dataclass(frozen=True)
class Home:
    source: str
    cards: list[tuple[np.ndarray, np.ndarray]]
    """Each card's cell colours, and their labels."""

    def colours(self) -> np.ndarray | None:
        cells, labels = (np.concatenate(part) for part in zip(*self.cards, strict=True))
        if len(set(labels)) < len(COLOURS):
            return None
        return np.array([np.median(cells[labels == label], axis=0) for label in range(6)])


def lines(name: str) -> list[dict]:
    return [json.loads(line) for line in (PHOTOS / name).read_text().splitlines()]


def source_of(line: dict) -> str:
    return line["source"].split("/")[0]


@cache
def homes() -> list[Home]:
    def numbered(names):
        return np.array([COLOURS.index(name) for name in names])

    sets = defaultdict(list)
    for face in lines("cube-faces.jsonl"):
        sets[source_of(face), face["set"]].append((_cells_of(face), numbered(face["cells"])))
    found = [Home(source, cards) for (source, _), cards in sets.items()]
    for cube in lines("sticker-readings.jsonl"):
        sides = np.array(cube["rgb"], float)[:, ::-1].reshape(6, -1, 3)
        labels = numbered(cube["colours"]).reshape(6, -1)
        found.append(Home(source_of(cube), list(zip(sides, labels, strict=True))))
    for inks in INKS:
        colours = np.array([list(bytes.fromhex(ink))[::-1] for ink in inks.split()], float)
        found.append(Home("print", [(colours * 0.9 + 4, np.arange(6))]))
    return found


def _cells_of(face: dict) -> np.ndarray:
    picture = cv2.imread(str(PHOTOS / face["file"]))
    centres = np.array(face["centres"]) * picture.shape[1::-1]
    homography, _ = cv2.findHomography(np.c_[PLACES.real, PLACES.imag], centres)
    pitch = float(np.linalg.norm(centres[4] - centres[3]))
    lattice = Lattice(homography, np.arange(9), np.ones(9, bool), pitch, 0.8, 0)
    return look_at(straighten(pyramid(picture), lattice), lattice.fill).colours


def relit(colours: np.ndarray, rng: np.random.Generator, strength: float) -> np.ndarray:
    """The colours under `LIGHTS` other lamps and cameras."""

    def draw(spread: float) -> np.ndarray:
        return rng.normal(0, spread * strength, (LIGHTS, 1, 1))

    gain = np.exp(
        draw(0.16) * (-1.2, 0, 0.8) + draw(0.045) * (0, 1, 0) + draw(0.3) - 0.2 * strength
    )
    lit = (colours / 255) ** np.exp(draw(0.12))
    grey = lit.mean(axis=-1, keepdims=True)
    lit = grey + (lit - grey) * np.exp(draw(0.12)) + np.abs(draw(0.04))
    return np.clip(lit * gain, 0, 1) * 255


def _own_features(colours: np.ndarray) -> np.ndarray:
    own = features(colours, 6)[0][..., range(6), range(6), :]
    return own.reshape(*own.shape[:-2], 18)


def _covariance(rows: np.ndarray, own_share: float) -> np.ndarray:
    """With each colour's variance raised, except in brightness, which is mostly the light's."""
    covariance = np.cov(rows.T)
    return covariance + np.diag(np.diag(covariance) * np.tile([0.1, 1, 1], 6) * own_share)


def _cell_noise(training: list[Home]) -> np.ndarray:
    residuals = defaultdict(list)
    for cells, labels in (card for home in training for card in home.cards):
        for label in set(labels):
            own = features(cells[labels == label], 6)[0][:9, label]
            if len(own) > 1:
                residuals[label] += list((own - own.mean(0)) * np.sqrt(len(own) / (len(own) - 1)))
    noise = []
    for label in range(6):
        rows = np.array(residuals[label])
        limit = np.quantile(np.abs(rows), 0.95, axis=0)
        noise.append(np.diag(np.clip(rows, -limit, limit).var(axis=0)))
    return np.array(noise)


def fit(without: str | None = None) -> dict:
    """The contents of the palette file, from every source but `without`."""
    rng = np.random.default_rng(0)
    training = [home for home in homes() if home.source != without]
    known = [colours for home in training if (colours := home.colours()) is not None]
    mild, strong = (np.array([relit(one, rng, power) for one in known]) for power in (0.35, 1.2))
    slight = np.array([relit(one, rng, 0.25) for one in known])

    def changes(lit: np.ndarray) -> np.ndarray:
        return (_own_features(lit) - _own_features(np.array(known))[:, None]).reshape(-1, 18)

    rooms = np.concatenate([mild, strong], axis=1).reshape(-1, 6, 3)
    blue, _, red = rooms[:, 0].T
    warmth = np.log((red + 8) / (blue + 8))
    groups = np.digitize(warmth, [-0.2, 0.25])
    groups[(groups == 1) & (rooms[:, 0].min(axis=1) > 235)] = 3
    parts = [_own_features(rooms[groups == group]) for group in range(4)]
    shade = np.tile([1.0, 0, 0], 6)
    fitted = {
        "weights": [len(part) / len(rooms) for part in parts],
        "means": [part.mean(axis=0) for part in parts],
        "covariances": [_covariance(part, OWN_SHARE) for part in parts],
        "cell_noise": _cell_noise(training),
        "across_table": _covariance(changes(slight), OWN_SHARE) + 0.2**2 * np.outer(shade, shade),
        "across_lights": _covariance(changes(strong), OWN_SHARE / 2),
    }
    return {"credit": CREDIT} | {key: np.round(value, 7).tolist() for key, value in fitted.items()}


if __name__ == "__main__":
    FITTED.write_text(json.dumps(fit(), separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Wrote {FITTED}")
