"""Making rough outlines exact, by the second network and then by the picture's edges."""

import math
from dataclasses import replace

import numpy as np

from vision.finding.edges import snapped
from vision.finding.networks import Networks, Pyramid
from vision.finding.outline import Outline, clockwise

LEAST_SCORE = 0.5
CLOSE_LOOKS, STILL = 3, 0.05
"""The most close looks at one outline, and the move, in card widths, after which none is needed."""
HOPELESS, PLAIN_EDGES = 0.1, 0.93
"""Nor is one needed below this score, or with more than this share of its edges seen."""
EDGE_WIDTH = 70
"""Pixels across a card at which its edges are sought."""


def made_exact(
    networks: Networks,
    pyramid: Pyramid,
    rough: list[Outline],
    least_score: float,
    looks: int = CLOSE_LOOKS,
) -> list[Outline]:
    """Each is looked at closely, and again while it is still moving and misses its edges."""
    if not rough:
        return []
    close = networks.look_closely(pyramid, [one.corners for one in rough])
    done, unsettled = [], []
    for before, after in zip(rough, close, strict=True):
        scored = replace(after, score=math.sqrt(before.score * after.score))
        exact = on_edges(scored, pyramid) if scored.score >= least_score else None
        moved = np.abs(after.corners - before.corners).max() > STILL * before.width
        plain = exact and exact.edges > PLAIN_EDGES
        if moved and looks > 1 and after.score > HOPELESS and not plain:
            unsettled.append(replace(after, score=before.score))
        elif exact:
            done.append(exact)
    return done + made_exact(networks, pyramid, unsettled, least_score, looks - 1)


def on_edges(outline: Outline, pyramid: Pyramid) -> Outline:
    level, zoom = pyramid.at_least(EDGE_WIDTH / max(outline.width, 1))
    corners, edges = snapped(level, (outline.corners - pyramid.origin) * np.float32(zoom))
    return replace(
        outline, corners=clockwise(corners / np.float32(zoom) + pyramid.origin), edges=edges
    )
