"""What is believed about a deck's colours under a table's light.

Each colour has three features. A belief is a mixture of Gaussians over every colour's features at
once, so seeing one colour says something of the rest: a bluish white makes a teal green likely.
"""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vision.grid.arrays import Indices, Reals
from vision.labels import COLOURS

FITTED = Path(__file__).with_name("palette.json")

HUES = np.radians([0, 58, 20, -3, 140, 218])
"""Where each of the usual colours' hue is measured from. White's is not used."""
DARKEST = 8.0
"""Levels added to brightness, so that the noise in a black cell is not taken for colour."""
NEW_COLOUR_SPREAD = np.array([0.7, 0.6, 0.6])
"""Of the features of a colour beyond the usual six, before it is taught."""
LESSON_SPREAD = np.array([0.15, 0.02, 0.06])
"""How far one cell that is learnt from may be off, through a shadow or a highlight."""
SAME_LIGHT = 0.75
"""The chance that a card lies under the light of the cards that were learnt from."""
OTHER_DECK = 0.002
"""The chance that it has nothing to do with them."""


@dataclass(frozen=True)
class Belief:
    log_weights: Reals
    means: Reals
    """Component × (colour and feature)."""
    covariances: Reals


@dataclass(frozen=True)
class Palette:
    """A set of colours, and how their features vary."""

    names: tuple[str, ...]
    prior: Belief
    """Over every deck and every room."""
    cell_noise: Reals
    """Each feature's variance between cells of one colour on one card."""
    across_table: Reals
    """Between cards under one light."""
    across_lights: Reals
    """For one deck, between one light and another."""


@dataclass(frozen=True)
class Swatches:
    """The cells of one card, whose colours are known."""

    colours: Reals
    labels: Indices


def features(colours: Reals, count: int) -> tuple[Reals, Reals]:
    """Each pixel's features as each of `count` colours would have them, and its saturation.

    The first is log brightness. For the five usual hues the others are hue and saturation, as
    glare and exposure change the one and spare the other. White and extra colours have no fixed
    hue, so they get the same two as x and y.
    """
    blue, green, red = (colours[..., channel] for channel in range(3))
    top = np.maximum(np.maximum(blue, green), red)
    saturation = (top - np.minimum(np.minimum(blue, green), red)) / (top + DARKEST)
    hue = np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue)
    found = np.empty((*top.shape, count, 3))
    found[..., 0] = np.log(top + DARKEST)[..., None]
    found[..., 1] = (saturation * np.cos(hue))[..., None]
    found[..., 2] = (saturation * np.sin(hue))[..., None]
    found[..., 1:6, 1] = (hue[..., None] - HUES[1:] + np.pi) % (2 * np.pi) - np.pi
    found[..., 1:6, 2] = saturation[..., None]
    return found, saturation


def parse_palette(fitted: dict[str, Any]) -> Palette:
    def part(name: str) -> Reals:
        return np.array(fitted[name])

    prior = Belief(np.log(part("weights")), part("means"), part("covariances"))
    return Palette(COLOURS, prior, part("cell_noise"), part("across_table"), part("across_lights"))


@functools.cache
def usual_palette() -> Palette:
    return parse_palette(json.loads(FITTED.read_text(encoding="utf-8")))


def widened(palette: Palette, extra: Sequence[str]) -> Palette:
    """The palette with more colours, which could be anything and follow the light as white does."""
    if not extra:
        return palette
    rows = np.concatenate([np.arange(3 * len(palette.names)), np.tile(np.arange(3), len(extra))])

    def grown(covariance: Reals, own: Reals) -> Reals:
        alone = np.concatenate([np.zeros(3 * len(palette.names)), np.tile(own**2, len(extra))])
        wide: Reals = covariance[..., rows[:, None], rows] + np.diag(alone)
        return wide

    prior = palette.prior
    return Palette(
        (*palette.names, *extra),
        Belief(
            prior.log_weights, prior.means[:, rows], grown(prior.covariances, NEW_COLOUR_SPREAD)
        ),
        palette.cell_noise,
        grown(palette.across_table, NEW_COLOUR_SPREAD / 20),
        grown(palette.across_lights, NEW_COLOUR_SPREAD / 8),
    )


def learn(palette: Palette, belief: Belief, cards: Sequence[Swatches]) -> Belief:
    """What to expect of the next card, having seen these."""
    if not cards:
        return belief
    seen = belief
    for card in cards:
        seen = _observe(palette, seen, card)
    best, fallback = seen.log_weights.argmax(), belief.log_weights.argsort()[-2:]
    mean, covariance = seen.means[best], seen.covariances[best]
    covariance = covariance + palette.across_table
    return Belief(
        np.concatenate(
            [
                np.log([SAME_LIGHT, 1 - SAME_LIGHT]),
                belief.log_weights[fallback] + np.log(OTHER_DECK),
            ]
        ),
        np.stack([mean, mean, *belief.means[fallback]]),
        np.stack([covariance, covariance + palette.across_lights, *belief.covariances[fallback]]),
    )


def _observe(palette: Palette, belief: Belief, card: Swatches) -> Belief:
    """A Kalman update. Each component takes the card as under its light or another, as fits."""
    own = features(card.colours, len(palette.names))[0][np.arange(len(card.labels)), card.labels]
    counts = np.bincount(card.labels)
    present = np.flatnonzero(counts)
    rows = (3 * present[:, None] + np.arange(3)).ravel()
    measured = ((card.labels == present[:, None]) @ own / counts[present, None]).ravel()
    noise = palette.across_table[rows[:, None], rows]
    noise += np.diag(((palette.cell_noise + LESSON_SPREAD**2) / counts[present, None]).ravel())
    lights = np.stack([noise, noise + palette.across_lights[rows[:, None], rows]])

    linked = belief.covariances[:, rows]
    spread = linked[:, None, :, rows] + lights
    precision = np.linalg.inv(spread)
    surprise = measured - belief.means[:, rows]
    distance = np.einsum("ki,klij,kj->kl", surprise, precision, surprise)
    fit = np.log([SAME_LIGHT, 1 - SAME_LIGHT]) - (distance + np.linalg.slogdet(spread)[1]) / 2
    gain = linked.swapaxes(1, 2) @ precision[np.arange(len(fit)), fit.argmax(axis=1)]
    return Belief(
        belief.log_weights + fit.max(axis=1),
        belief.means + (gain @ surprise[..., None])[..., 0],
        belief.covariances - gain @ linked,
    )
