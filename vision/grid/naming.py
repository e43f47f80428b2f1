"""Naming a card's cells together, each in the light of the others.

A beam search names one cell at a time, the most colourful first. Each line of the beam keeps its
own belief about the palette, so having called one cell red it expects orange to look different.
"""

from dataclasses import dataclass

import numpy as np

from vision.grid.arrays import Flags, Indices, Reals
from vision.grid.palette import Belief, Palette, features

BEAM = 18
"""Lines kept for each card. Wider beams read no more cards."""
TWIN = 0.045
"""The share of their brightness within which two cells are of one colour."""
HOPELESS = 9.0
"""Nats behind the best at which a line is dropped."""
TAILS = 25.0
"""Degrees of freedom of a Student's t, so that no one odd cell decides everything."""
SHADED, GLARING = 0.2, 0.01
"""The chances that an even cell is lit unlike the rest of its card, and that it reflects a lamp."""
TWINS_LIT_ALIKE = 0.15
"""Times as likely when another cell is just the same, since both would have to be."""
SHADE_SPREAD = np.array([0.35, 0.04, 0.08])
GLARE_SHIFT, GLARE_SPREAD = np.array([0.15, 0, -0.35]), np.array([0.2, 0.04, 0.18])
"""What shade and glare do to log brightness, hue and saturation."""
TINT = 0.2
"""Of the doubt about the light's colour, the share that bends a hue in shade or under glare."""
WHITE_DRIFT = 0.03
"""How much further it moves white, which shows nothing but the light."""
SHEEN = 0.18
"""The range in a cell's paleness at which glare is as likely as not."""
PIXEL_NOISE = 3.5
"""Levels of error in a cell's measured colour, which makes the hue of a dull cell vague."""
MIN_SATURATION = 0.05
NEW_COLOUR_COST = 0.7
"""Nats for each further colour on a card, as cards repeat colours more often than chance would."""

_UPPER = np.array([(0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)])
"""A symmetric 3×3 matrix is kept as six arrays, in this order, which is far faster than LAPACK."""
_SQUARE = np.array([(0, 3, 4), (3, 1, 5), (4, 5, 2)])


@dataclass(frozen=True)
class Naming:
    """The ways of naming one card's cells, likeliest first."""

    options: tuple[tuple[int, ...], ...]
    chances: tuple[float, ...]
    stray: float = 0.0
    """The chance that some cell is none of the colours."""

    @classmethod
    def ranked(cls, chances: dict[tuple[int, ...], float], stray: float = 0.0) -> "Naming":
        options = sorted(chances, key=chances.__getitem__, reverse=True)
        return cls(tuple(options), tuple(chances[option] for option in options), stray)


def name_cells(palette: Palette, belief: Belief, colours: Reals, sheen: Reals) -> list[Naming]:
    """Name the cells of several cards at once. `colours` is card × cell × channel."""
    cards, cells = colours.shape[:2]
    count = len(palette.names)
    seen, saturation = features(colours, count)
    leader = _leaders(colours, sheen)
    follows = leader != np.arange(cells)
    steps = int((~follows).sum(axis=1).max())
    order = np.argsort(sheen - saturation + 10 * follows, axis=1)[:, :steps]
    card = np.arange(cards)[:, None]
    alone = (leader[..., None] == order[:, None]).sum(axis=1) <= 1
    seen, noise, odds = _lightings(
        palette, belief, seen[card, order], saturation[card, order], sheen[card, order], alone
    )
    rows = np.arange(3 * count).reshape(count, 3)
    own = (rows.T[_UPPER[0]] * 3 * count + rows.T[_UPPER[1]]).ravel()

    # Lines are numbered across all the cards, so that one index picks any of them.
    score = np.tile(belief.log_weights, (cards, 1))
    mean = np.tile(belief.means.astype(np.float32), (cards, 1))
    covariance = np.tile(belief.covariances.astype(np.float32), (cards, 1, 1))
    named = np.zeros((score.size, steps), np.intp)
    cost = np.full((score.size, count), NEW_COLOUR_COST)
    for step in range(steps):
        lines = score.shape[1]
        spread = covariance.reshape(score.size, -1).T[own].reshape(6, 1, count, cards, lines)
        expected = mean.T[rows.T].reshape(3, 1, count, cards, lines)
        surprise = seen[step] - expected
        precision, fit = _weigh(spread + noise[step], surprise)
        fit *= odds[step]
        total = np.log(fit.sum(axis=0) + 1e-30).transpose(1, 2, 0) + score[..., None]
        total = total - cost.reshape(total.shape)
        # A card with nothing left to name keeps its lines as they are.
        done = follows[card[:, 0], order[:, step]]
        total[done] = score[done, :, None] - 1e3 * np.arange(count)
        total = total.reshape(cards, -1)
        best = np.argsort(-total, axis=1)[:, :BEAM]
        score = total[card, best]
        alive = np.count_nonzero((score > score[:, :1] - HOPELESS).any(axis=0))
        score = score[:, :alive]
        line, label = np.divmod((best[:, :alive] + card * lines * count).ravel(), count)
        named, cost = named[line], cost[line]
        named[:, step] = label
        cost[np.arange(len(line)), label] = 0

        chosen = label * cards * lines + line
        chosen += fit.reshape(3, -1)[:, chosen].argmax(axis=0) * fit[0].size
        linked = covariance[line[:, None], rows[label]]
        inverse = precision.reshape(6, -1)[_SQUARE, chosen[:, None, None]]
        gain = linked.swapaxes(1, 2) @ inverse
        mean = mean[line] + (gain @ surprise.reshape(3, -1).T[chosen, :, None])[..., 0]
        covariance = covariance[line] - gain @ linked
    step_of = (leader[..., None] == order[:, None]).argmax(axis=2)
    named = np.take_along_axis(named.reshape(cards, -1, steps), step_of[:, None], axis=2)
    return list(map(_rank, named, score))


def _leaders(colours: Reals, sheen: Reals) -> Indices:
    """For each cell, the first that is of just its colour. They are named once, together."""
    apart = np.abs(colours[:, :, None] - colours[:, None]).max(axis=3)
    twins = apart <= 2 + TWIN * colours.max(axis=2, keepdims=True)
    twins &= np.abs(sheen[:, :, None] - sheen[:, None]) < SHEEN / 2
    leader: Indices = twins.argmax(axis=2)
    return np.where(
        np.take_along_axis(leader, leader, 1) == leader, leader, np.arange(len(leader.T))
    )


def _lightings(
    palette: Palette, belief: Belief, seen: Reals, saturation: Reals, sheen: Reals, alone: Flags
) -> tuple[Reals, Reals, Reals]:
    """Each cell's features, flattened covariance and odds, if plainly lit, shaded or glaring."""
    likeliest = belief.covariances[belief.log_weights.argmax()]
    tint = TINT * np.sqrt((likeliest[1, 1] + likeliest[2, 2]) / 2)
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
    polar[1:, ..., 1] += (tint / saturation) ** 2
    flat = polar.copy()
    flat[..., 1:] = (np.sqrt(polar[..., 1] * polar[..., 2]) * saturation)[..., None]
    flat[1:, ..., 1:] += WHITE_DRIFT**2
    noise = np.zeros((*polar.shape[:3], len(has_hue), 6), np.float32)
    noise[..., :3] = np.where(has_hue[:, None], polar[..., None, :], flat[..., None, :])
    unglared = seen - np.where(has_hue[:, None], GLARE_SHIFT, GLARE_SHIFT * (1, 0, 0))
    uneven = np.minimum((sheen / SHEEN) ** 2, 1)
    odds = np.stack([np.ones_like(sheen), SHADED + uneven, GLARING + uneven])
    odds[1:] *= np.where(alone, 1, TWINS_LIT_ALIKE)
    # Hue and saturation are polar, so their density is larger by the Jacobian.
    odds = (odds / odds.sum(axis=0))[..., None] * magnified
    return (
        _by_cell(np.stack([seen, seen, unglared])),
        _by_cell(noise),
        _by_cell(odds[..., None])[:, 0],
    )


def _by_cell(values: Reals) -> Reals:
    """Reorder as cell × feature × lighting × colour × card × line."""
    return np.ascontiguousarray(values.transpose(2, 4, 0, 3, 1), np.float32)[..., None]


def _weigh(spread: Reals, surprise: Reals) -> tuple[Reals, Reals]:
    """The inverse of each covariance, and the density of each surprise under it."""
    a, b, c, d, e, f = spread
    x, y, z = surprise
    inverse = np.array(
        [b * c - f * f, a * c - e * e, a * b - d * d, e * f - c * d, d * f - b * e, d * e - a * f]
    )
    determinant = a * inverse[0] + d * inverse[3] + e * inverse[4]
    inverse /= determinant
    a, b, c, d, e, f = inverse
    distance = x * (a * x + 2 * (d * y + e * z)) + y * (b * y + 2 * f * z) + c * z * z
    falloff = np.minimum(np.log(1 + distance / TAILS) * ((TAILS + 3) / 2), 60)
    return inverse, np.exp(-falloff) / np.sqrt(determinant)


def _rank(lines: Reals, scores: Reals) -> Naming:
    weights = np.exp(scores - scores[0])
    total = float(weights.sum())
    chances: dict[tuple[int, ...], float] = {}
    for line, weight in zip(map(tuple, lines.tolist()), weights.tolist(), strict=True):
        chances[line] = chances.get(line, 0) + weight / total
    return Naming.ranked(chances)
