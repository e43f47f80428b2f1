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
TAILS = 7.0
"""Degrees of freedom of the Student's t that lets a shaded or glaring cell be an outlier."""
PIXEL_NOISE = 1.5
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


def name_cells(palette: Palette, belief: Belief, colours: Reals) -> list[Naming]:
    """Name the cells of several cards at once. `colours` is card × cell × channel."""
    cards, cells = colours.shape[:2]
    count = len(palette.names)
    seen, saturation = features(colours, count)
    order = np.argsort(-saturation, axis=1)
    card = np.arange(cards)[:, None]
    seen, saturation = seen[card, order], np.maximum(saturation[card, order], MIN_SATURATION)
    noise, stretch = _noise(palette, seen, saturation)
    rows = np.arange(3 * count).reshape(count, 3)
    blocks = (rows[:, :, None] * 3 * count + rows[:, None, :]).reshape(count, 9)

    score = np.tile(belief.log_weights, (cards, 1))
    mean = np.tile(belief.means, (cards, 1, 1))
    covariance = np.tile(belief.covariances, (cards, 1, 1, 1))
    named = np.zeros((*score.shape, cells), np.intp)
    used = np.zeros((*score.shape, count), bool)
    for step in range(cells):
        spread = covariance.reshape(*score.shape, -1).take(blocks, axis=2) + noise[:, step, None]
        precision, determinant = _invert(spread)
        surprise = seen[:, step, None] - mean.reshape(*score.shape, count, 3)
        pull = np.einsum("cblij,cblj->cbli", precision, surprise)
        distance = np.einsum("cbli,cbli->cbl", pull, surprise)
        fit = -np.log(determinant) / 2 - (TAILS + 3) / 2 * np.log1p(distance / TAILS)
        total = score[..., None] + fit + stretch[:, step, None] - NEW_COLOUR_COST * ~used
        best = np.argsort(-total.reshape(cards, -1), axis=1)[:, :BEAM]
        line, label = np.divmod(best, count)
        chosen = (card, line, label)
        score, named, used = total[chosen], named[card, line], used[card, line]
        named[..., step] = label
        used[card, np.arange(best.shape[1]), label] = True

        trust = np.minimum(1, (TAILS + 3) / (TAILS + distance[chosen]))[..., None, None]
        linked = covariance[card[..., None], line[..., None], rows[label]]
        gain = linked.swapaxes(2, 3) @ (precision[chosen] * trust)
        mean = mean[card, line] + (gain @ surprise[chosen][..., None])[..., 0]
        covariance = covariance[card, line] - gain @ linked
    in_order = np.take_along_axis(named, order.argsort(axis=1)[:, None], axis=2)
    return [_rank(lines, scores) for lines, scores in zip(in_order, score, strict=True)]


def _noise(palette: Palette, seen: Reals, saturation: Reals) -> tuple[Reals, Reals]:
    """Each cell's flattened covariance as each colour, and the log Jacobian of its features."""
    has_hue = np.isin(np.arange(len(palette.names)), (1, 2, 3, 4, 5))
    magnified = np.where(has_hue, 1 / saturation[..., None], 1)
    grain = (PIXEL_NOISE / np.exp(seen[..., 0])) ** 2
    noise = np.tile(palette.cell_noise.reshape(-1, 9), (*saturation.shape, 1, 1))
    noise[..., 4] += grain * magnified**2
    noise[..., 8] += grain
    return noise, np.log(magnified)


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
