"""What the turned tiles amount to: a move, a doubt, or tiles that must go back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from companion.engine.asking import readings
from companion.engine.moves import Move
from companion.engine.tops import Top, Tops
from companion.errors import Illegal
from companion.games.ballads.pieces import Spot, colour_of, line
from companion.games.ballads.rules import Ballads, Reward

STEADY_S = 0.1
"""How long a turned tile must lie before it is recorded."""
TOGETHER_S = 0.15
"""The camera cannot tell which of two tiles turned this close together was first."""
DOUBT_S = 0.8
"""How long an unsure reading has to improve, as the hand and its shadow go, before it is asked."""
ASTRAY_S = 0.6
"""How long a tile may lie the wrong way up before everyone is told."""

Trouble = Literal["unsure", "unread", "impossible", "changed", "fifth", "differs"]


@dataclass(frozen=True)
class Doubt:
    spot: Spot
    trouble: Trouble


@dataclass(frozen=True)
class Flips:
    move: Move | None = None
    doubt: Doubt | None = None
    turning: tuple[Spot, ...] = ()
    """Tiles that are turned and will count, such as the first of a line."""
    astray: tuple[Spot, ...] = ()
    """Tiles that lie the wrong way up."""
    too_many: bool = False
    """More were turned at once than the reward allows, so any of them may go back."""


def judge(state: Ballads, tiles: Tops, claimed_at: float, now: float) -> Flips:
    """`claimed_at` is when the claim that is being judged or paid began."""
    reward = state.reward
    turned = [s for s, seen in tiles.items() if seen.face_up != (s in state.face_up)]
    turned.sort(key=lambda spot: (tiles[spot].turned_at, spot))
    allowed = state.allowed(reward) if reward else []
    fresh = [spot for spot in turned if tiles[spot].fresh and tiles[spot].turned_at >= claimed_at]
    if reward is None:
        flips = Flips(turning=tuple(fresh))
    elif reward.move == "line":
        flips = _line(state, reward, tiles, fresh, now)
    else:
        due = [spot for spot in fresh if spot in allowed]
        waits = due and _follows_an_unread(tiles, allowed, claimed_at, tiles[due[0]].turned_at)
        flips = Flips(turning=tuple(due)) if waits else _single(state, reward, tiles, due, now)
    astray = tuple(
        spot
        for spot in sorted(turned)
        if spot not in flips.turning and tiles[spot].card.sure and not tiles.is_lost(tiles[spot])
        if now >= tiles[spot].noticed_at + ASTRAY_S
    )
    unread = [
        Doubt(s, "unread") for s in tiles.unread(claimed_at) if s in allowed and s not in fresh
    ]
    differing = [
        Doubt(spot, "differs")
        for spot, seen in tiles.items()
        if seen.face_up and seen.card.sure and spot in state.face_up
        if colour_of(seen.card) != state.face_up[spot]
    ]
    doubt = flips.doubt or next(iter(unread + differing), None)
    return replace(flips, astray=astray, doubt=doubt)


def _follows_an_unread(tiles: Tops, allowed: Sequence[Spot], start: float, end: float) -> bool:
    """A tile that cannot be read may have been turned first, and is asked about before any move."""
    return any(spot in allowed and tiles[spot].lost_at for spot in tiles.unreadable(start, end))


def _single(state: Ballads, reward: Reward, tiles: Tops, fresh: list[Spot], now: float) -> Flips:
    """Tiles count in the order in which they were turned."""
    if not fresh:
        return Flips()
    first = tiles[fresh[0]]
    together = [spot for spot in fresh if tiles[spot].turned_at < first.turned_at + TOGETHER_S]
    too_many = len(together) > reward.count
    colours = _colours(state, tiles, together if too_many else fresh[:1], now)
    if not isinstance(colours, list):
        return Flips(doubt=colours, turning=tuple(fresh))
    if too_many:
        return Flips(too_many=True)
    move = {"move": reward.move, "at": list(fresh[0])} | ({"colour": colours[0]} if colours else {})
    return Flips(move, turning=tuple(fresh))


def _line(state: Ballads, reward: Reward, tiles: Tops, fresh: list[Spot], now: float) -> Flips:
    """The line with most tiles turned is the one meant. It is a move once they all are."""
    if not fresh or reward.axis is None:
        return Flips()
    ((number, _),) = Counter(getattr(spot, reward.axis) for spot in fresh).most_common(1)
    spots = line(reward.axis, number)
    turning = tuple(spot for spot in spots if spot in fresh)
    colours = _colours(state, tiles, spots, now) if turning == spots else None
    if not isinstance(colours, list):
        return Flips(doubt=colours, turning=turning)
    return Flips({"move": "line", reward.axis: number, "colours": colours}, turning=turning)


def _colours(
    state: Ballads, tiles: Tops, spots: Sequence[Spot], now: float
) -> list[str] | Doubt | None:
    """The colours of those that came face up, or else a doubt. None if it is too soon to say."""
    colours = []
    for spot in spots:
        seen = tiles[spot]
        colour = _remembered(seen, state.known.get(spot))
        if now < seen.noticed_at + (STEADY_S if seen.card.sure or colour else DOUBT_S):
            return None
        if not (seen.card.sure or colour):
            return Doubt(spot, "unsure")
        if colour := colour or colour_of(seen.card):
            try:
                state = state.turned_up(spot, colour)
            except Illegal:
                clash: Trouble = "changed" if spot in state.known else "fifth"
                return Doubt(spot, clash if seen.told else "impossible")
            colours.append(colour)
    return colours


def _remembered(seen: Top, known: str | None) -> str | None:
    """A doubtful reading is settled by the colour that the tile showed before."""
    likely = [colour_of(replace(seen.card, shows=shows)) for shows in readings(seen.card)[:2]]
    return known if not seen.card.sure and None not in likely and known in likely else None
