"""Naming a card's cells together, each in the light of the others.

A beam search names one cell at a time, the most colourful first. Each line of the beam keeps its
own belief about the palette, so having called one cell red it expects orange to look different.
"""

from dataclasses import dataclass

import numpy as np

from vision.grid.arrays import Reals
from vision.grid.palette import Belief, Palette, features

BEAM = 14
"""Lines kept for each card. Wider beams read no more cards."""
TAILS = 40.0
"""Degrees of freedom of a Student's t, so that no one odd cell decides everything."""
SHADED, GLARING = 0.2, 0.01
"""The chances that an even cell is lit unlike the rest of its card, and that it reflects a lamp."""
SHADE_SPREAD = np.array([0.35, 0.04, 0.08])
GLARE_SHIFT, GLARE_SPREAD = np.array([0.15, 0, -0.35]), np.array([0.2, 0.06, 0.18])
"""What shade and glare do to log brightness, hue and saturation."""
SHEEN = 0.15
"""The range in a cell's paleness at which glare is as likely as not."""
PIXEL_NOISE = 2.5
"""Levels of error in a cell's measured colour, which makes the hue of a dull cell vague."""
MIN_SATURATION = 0.05
NEW_COLOUR_COST = 0.7
"""Nats for each further colour on a card, as cards repeat colours more often than chance would."""

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_MINORS = np.stack(
    [
        (3 * a[:, None] + b).ravel()
        for a, b in ((_NEXT, _NEXT), (_LAST, _LAST), (_NEXT, _LAST), (_LAST, _NEXT))
    ]
)


@dataclass(frozen=True)
class Naming:
    """The ways of naming one card's cells, likeliest first."""

    options: tuple[tuple[int, ...], ...]
    chances: tuple[float, ...]
    fit: float
    """Log likelihood for each cell. It is low when the colours are not this palette's at all."""


def name_cells(palette: Palette, belief: Belief, colours: Reals, sheen: Reals) -> list[Naming]:
    """Name the cells of several cards at once. `colours` is card × cell × channel."""
    cards, cells = colours.shape[:2]
    count = len(palette.names)
    seen, saturation = features(colours, count)
    order = np.argsort(sheen - saturation, axis=1)
    card = np.arange(cards)[:, None]
    seen, noise, odds = _lightings(
        palette, seen[card, order], saturation[card, order], sheen[card, order]
    )
    rows = np.arange(3 * count).reshape(count, 3)
    blocks = (rows[:, :, None] * 3 * count + rows[:, None, :]).reshape(count, 9)

    score = np.tile(belief.log_weights, (cards, 1))
    mean = np.tile(belief.means, (cards, 1, 1))
    covariance = np.tile(belief.covariances, (cards, 1, 1, 1))
    named = np.zeros((*score.shape, cells), np.intp)
    used = np.zeros((*score.shape, count), bool)
    for step in range(cells):
        spread = covariance.reshape(*score.shape, -1).take(blocks, axis=2) + noise[:, :, step, None]
        precision, determinant = _invert(spread)
        surprise = seen[:, :, step, None] - mean.reshape(*score.shape, count, 3)
        pull = np.einsum("...ij,...j->...i", precision, surprise)
        distance = np.einsum("...i,...i->...", pull, surprise)
        fit = odds[:, :, step, None] * (1 + distance / TAILS) ** (-(TAILS + 3) / 2)
        fit /= np.sqrt(determinant)
        total = score[..., None] + np.log(fit.sum(axis=0)) - NEW_COLOUR_COST * ~used
        best = np.argsort(-total.reshape(cards, -1), axis=1)[:, :BEAM]
        line, label = np.divmod(best, count)
        score, named, used = total[card, line, label], named[card, line], used[card, line]
        named[..., step] = label
        used[card, np.arange(best.shape[1]), label] = True

        chosen = (fit[:, card, line, label].argmax(axis=0), card, line, label)
        linked = covariance[card[..., None], line[..., None], rows[label]]
        gain = linked.swapaxes(2, 3) @ precision[chosen]
        mean = mean[card, line] + (gain @ surprise[chosen][..., None])[..., 0]
        covariance = covariance[card, line] - gain @ linked
    in_order = np.take_along_axis(named, order.argsort(axis=1)[:, None], axis=2)
    return [_rank(lines, scores) for lines, scores in zip(in_order, score, strict=True)]


def _lightings(
    palette: Palette, seen: Reals, saturation: Reals, sheen: Reals
) -> tuple[Reals, Reals, Reals]:
    """Each cell's features, flattened covariance and odds, if plainly lit, shaded or glaring."""
    has_hue = np.zeros(len(palette.names), bool)
    has_hue[1:6] = True
    saturation = np.maximum(saturation, MIN_SATURATION)
    magnified = np.where(has_hue, 1 / saturation[..., None], 1)
    # A cell is as noisy whatever it is called, or a face of one colour would favour a quiet name.
    lit = np.stack([np.zeros(3), SHADE_SPREAD, GLARE_SPREAD]) ** 2 + palette.cell_noise
    polar = np.tile(lit[:, None, None], (1, *saturation.shape, 1))
    grain = (PIXEL_NOISE / np.exp(seen[..., 0, 0])) ** 2
    polar[..., 1] += grain / saturation**2
    polar[..., 2] += grain
    flat = polar.copy()
    flat[..., 1:] = (np.sqrt(polar[..., 1] * polar[..., 2]) * saturation)[..., None]
    noise = np.zeros((*polar.shape[:3], len(has_hue), 9))
    noise[..., ::4] = np.where(has_hue[:, None], polar[..., None, :], flat[..., None, :])
    unglared = seen - np.where(has_hue[:, None], GLARE_SHIFT, GLARE_SHIFT * (1, 0, 0))
    uneven = np.minimum((sheen / SHEEN) ** 2, 1)
    odds = np.stack([np.ones_like(sheen), SHADED + uneven, GLARING + uneven])
    # Hue and saturation are polar, so their density is larger by the Jacobian.
    return np.stack([seen, seen, unglared]), noise, (odds / odds.sum(axis=0))[..., None] * magnified


def _invert(flat: Reals) -> tuple[Reals, Reals]:
    """Inverses and determinants of symmetric 3×3 matrices, several times faster than LAPACK."""
    a, b, c, d = (flat.take(minor, axis=-1) for minor in _MINORS)
    cofactors = a * b - c * d
    determinant = np.einsum("...i,...i->...", flat[..., :3], cofactors[..., :3])
    return (cofactors / determinant[..., None]).reshape(*determinant.shape, 3, 3), determinant


def _rank(lines: Reals, scores: Reals) -> Naming:
    weights = np.exp(scores - scores[0])
    total = float(weights.sum())
    chances: dict[tuple[int, ...], float] = {}
    for line, weight in zip(map(tuple, lines.tolist()), weights.tolist(), strict=True):
        chances[line] = chances.get(line, 0) + weight / total
    options = sorted(chances, key=chances.__getitem__, reverse=True)
    fit = (float(scores[0]) + np.log(total)) / lines.shape[1]
    return Naming(tuple(options), tuple(chances[option] for option in options), fit)
