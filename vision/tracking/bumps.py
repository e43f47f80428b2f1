"""Telling a knocked camera from cards and hands that have moved."""

from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.card import Picture, Point
from vision.tracking.background import Background
from vision.tracking.cells import (
    ACROSS,
    SPECK,
    Mask,
    count,
    difference,
    parts,
    reaches_edge,
    spread,
    unlike_nearby,
    widened,
)
from vision.tracking.frame import PATIENCE, Frame
from vision.tracking.geometry import Corners, Size, distance
from vision.tracking.identities import SAME_SPOT, SQUARELY, Identities
from vision.tracking.patches import RIM
from vision.tracking.tracks import Sighting

Matrix = NDArray[np.float64]
"""2 × 3, from pixels before the move to pixels after."""

_SMALL_BUMP = 0.1  # Of the picture's width, at the corner that moves most.
_WOBBLE = 2 / ACROSS  # The same for a move that few edges vouch for.
_MUCH = 0.3  # Of the picture's detail, and of its width. A bump changes more at once than a hand.
_NEAR_HAND = 0.18  # Of the picture. The finder marks only part of a hand that fills it.
_LEFT_OVER = 0.1  # Of a change: what a true bump leaves unexplained if only cards show it.
_UPHEAVAL = 0.8  # Of the picture's forty blocks. No cards disturb so many.
_FOLLOWED = 1.0  # Half cells. Points are followed so far with no first guess.
_BAR, _BLACK = ACROSS // 10, 20  # Cells across a black bar at least, and its level at most.


def bars_changed(background: Background) -> bool:
    """A camera app puts black bars beside the picture when its phone is turned upright."""
    pictures = background.small, background.now
    sides = [np.hstack([each[:, :_BAR], each[:, -_BAR:]]) for each in pictures]
    if (sides[0].max() < _BLACK) == (sides[1].max() < _BLACK):
        return False
    middles = (each[:, 4 * _BAR : -4 * _BAR].mean() for each in pictures)
    # Otherwise the lamp has changed, or the table is black.
    return bool(min(*middles, max(side.mean() for side in sides)) > 2 * _BLACK)


def camera_move(background: Background, frame: Picture, cards: list[Corners]) -> Matrix | None:
    """How the whole picture has moved or been flipped since the last frame, if it has."""
    before = background.changed()
    if not before.any():
        return None
    places = widened(background.cells.within(cards, RIM), 2)
    if (flip := _flip(background, before, places)) is not None:
        return flip
    detail = spread(background.small) > 3 * background.least_change
    # After a wobble or a slight twist, each edge is still within a cell of where it was.
    other = before & (unlike_nearby(background.now, background.small) > background.least_change)
    slid = detail & before & ~widened(other, 2)
    much = max(2 * SPECK, _MUCH * count(detail))
    knocked = _is_widespread(background, detail & background.moving, much)
    wobbled = _is_widespread(background, slid, SPECK / 2)
    matrix = _fit(_grey(background.picture), _grey(frame)) if knocked or wobbled else None
    if matrix is None:
        return None
    matrix[:, 2] *= frame.shape[1] / (2 * ACROSS)
    after = background.changed(
        background.cells.shrink(background.shifted(background.picture, matrix))
    )
    slight = small_shift(matrix, background.cells.size, _WOBBLE) is not None
    if wobbled and slight and count(after & (slid | ~widened(before, 1))) < _MUCH * count(slid):
        return matrix
    far = small_shift(matrix, background.cells.size) is None
    if far and _is_one_arm(background, detail, matrix):
        return None
    return matrix if _explains(before, after, detail & ~places) else None


def _is_one_arm(background: Background, detail: Mask, matrix: Matrix) -> bool:
    """On a plain table, all that shows a move may be a hand and the cards that it is sweeping."""
    in_cells = matrix / (1, 1, background.cells.pixels)
    whole, size = np.ones(detail.shape, np.uint8), detail.shape[::-1]
    in_view = cv2.warpAffine(whole, in_cells, size, flags=cv2.WARP_INVERSE_MAP) > 0
    things = [part for part in parts(widened(detail, 2)) if count(part & in_view) > 2 * SPECK]
    return len(things) == 1 and reaches_edge(things[0]) and things[0].mean() < _NEAR_HAND


def _flip(background: Background, changed: Mask, places: Mask) -> Matrix | None:
    if count(background.moving) < 2 * SPECK:
        return None
    for code, scales in ((1, (-1, 1)), (0, (1, -1)), (-1, (-1, -1))):
        flipped = np.asarray(cv2.flip(background.small, code), np.uint8)
        telling = difference(flipped, background.small) > 2 * background.least_change
        before = telling & changed & background.moving
        if count(before) <= _MUCH * count(telling):
            continue  # A flip changes all of that at once.
        table = telling & ~places & ~places[:: scales[1], :: scales[0]]
        if _explains(before, telling & background.changed(flipped), table):
            return np.column_stack([np.diag(scales), np.less(scales, 0) * background.cells.size])
    return None


def _is_widespread(background: Background, cells: Mask, least: float) -> bool:
    left, top, right, bottom = background.cells.region(cells)
    return count(cells) >= least and max(right - left, bottom - top) >= _MUCH


def _explains(before: Mask, after: Mask, table: Mask) -> bool:
    """Whether allowing for a move leaves little changed. Hands may, if the table moved too."""
    table_moved = count(table & before & ~after) > max(2 * SPECK, count(table & before) / 2)
    allowed = 0.5 if table_moved else _LEFT_OVER
    return count(before) > 2 * SPECK and count(after) < allowed * count(before)


def is_upheaval(now: Frame, objects: Mask) -> bool:
    """The table has changed all over, if only in its grain, and not just under a large hand."""
    blocks = cv2.resize(objects.astype(np.float32), (8, 5), interpolation=cv2.INTER_AREA)
    return bool((blocks > _LEFT_OVER).mean() > _UPHEAVAL and now.hands.mean() < _NEAR_HAND)


def is_lost(now: Frame, known: Identities, sightings: list[Sighting], upheaval: bool) -> bool:
    """Whether the cards show that the camera points somewhere new, where no pixels could."""
    twins = {seen: [top for top in known.tops if seen.resembles(top.seen)] for seen in sightings}
    if upheaval and not sightings:
        return now.at - float(np.median(now.background.moved_at)) > 2 * PATIENCE
    displaced = [seen for seen in sightings if twins[seen] and not known.over(seen, SQUARELY)]
    stayed = sum(map(bool, twins.values())) - len(displaced)
    if upheaval and 2 * len(displaced) >= len(sightings) and len(displaced) > stayed:
        return True
    # On a plain table, all that shows is that every card has moved a long way, and all as one.
    pairs = [(same[0].outline, seen.outline) for seen, same in twins.items() if len(same) == 1]
    if len(pairs) < 2 or not all(top.hidden for top in known.tops):
        return False
    old, new = (np.array([pair[end].mean(axis=0) for pair in pairs]) for end in (0, 1))
    matrix = cast(Matrix | None, cv2.estimateAffinePartial2D(old, new)[0])
    # Two cards that change places look like half a turn of the camera.
    if matrix is None or matrix[0, 0] < -0.5 or small_shift(matrix, now.background.cells.size):
        return False
    as_one = all(distance(cv2.transform(a[None], matrix)[0], b) < SAME_SPOT for a, b in pairs)
    return as_one and (now.sudden or count(now.hands) < SPECK)


def small_shift(matrix: Matrix, size: Size, most: float = _SMALL_BUMP) -> Point | None:
    """How far the picture's middle moves, or None if a corner moves too far to follow."""
    frame = [(0, 0), (1, 0), (1, 1), (0, 1)]
    travel = moved(frame, matrix, size) - frame
    if np.linalg.norm(travel * size, axis=1).max() > most * size[0]:
        return None
    across, down = travel.mean(axis=0).tolist()
    return across, down


def moved(points: Sequence[Point], matrix: Matrix, size: Size) -> NDArray[np.float64]:
    """Fractions of the picture, after the camera's move."""
    return np.asarray(cv2.transform(np.multiply([points], size, dtype=float), matrix)[0] / size)


def _grey(picture: Picture) -> Picture:
    width, height = 2 * ACROSS, max(2, round(2 * ACROSS * picture.shape[0] / picture.shape[1]))
    double = cv2.cvtColor(cv2.resize(picture, (2 * width, 2 * height)), cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _fit(before: Picture, now: Picture) -> Matrix | None:
    points = cv2.goodFeaturesToTrack(before, 120, 0.02, 7)
    if points is None:
        return None
    # Following points alone would slip by one check on a checked cloth.
    first, second = (cv2.pyrDown(each).astype(np.float32) for each in (before, now))
    window = cv2.createHanningWindow(first.shape[::-1], cv2.CV_32F) ** 0.25
    guess = 2 * np.array(cv2.phaseCorrelate(first, second, window)[0])
    best, most = None, max(8, _MUCH * len(points)) - 1
    for start in [guess] * bool(abs(guess).max() > _FOLLOWED) + [np.zeros(2)]:
        followed, found, _ = cv2.calcOpticalFlowPyrLK(
            before,
            now,
            points,
            (points + start).astype(np.float32),
            winSize=(15, 15),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        kept = found.ravel() == 1
        if count(kept) > most:
            matrix, agree = cv2.estimateAffinePartial2D(
                points[kept], followed[kept], ransacReprojThreshold=1.0
            )
            if matrix is not None and agree.sum() > most:
                best, most = np.asarray(matrix, np.float64), int(agree.sum())
    return best
