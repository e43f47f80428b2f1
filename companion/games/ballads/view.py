"""What the page shows. It reads the face-up tiles, and never `Ballads.known`.

The host plays too, so the host's view is the same as everyone's.
"""

from collections import Counter
from typing import Any

from companion.games.ballads.asking import dealing
from companion.games.ballads.pieces import NUMBERS, TEAMS, TILES_OF_A_COLOUR, Spot, line
from companion.games.ballads.rules import Ballads
from companion.games.ballads.watcher import BalladsWatcher


def view(watcher: BalladsWatcher, host: bool, now: float) -> dict[str, Any]:
    state, floor, flips = watcher.state, watcher.floor, watcher.flips
    claiming = floor.holder and not state.over
    seconds = None if watcher.asked else watcher.timing.claim
    return {
        "level": state.level,
        "chips": state.chips,
        "sides": state.sides,
        "board": [[state.face_up.get(Spot(row, column)) for column in NUMBERS] for row in NUMBERS],
        "teams": _teams(state),
        "reward": _reward(state, flips.turning),
        "turning": flips.turning,
        "astray": flips.astray,
        "floor": {"queue": floor.seats, "turn": floor.turn, "seconds": seconds}
        if claiming
        else None,
        "notice": watcher.notice,
        "dealer": state.dealer,
        "dealing": dealing(state),
        "sits_out": state.sits_out,
        "camera": "following" if watcher.board.square else "searching" if watcher.scene else "none",
    }


def _teams(state: Ballads) -> list[dict[str, Any]]:
    """The sides that race each other. At extreme each player is one, and it has no name."""
    showing = Counter(state.face_up.values())
    names = {colours: name for name, colours in TEAMS.items()}
    return [
        {
            "name": names.get(colours),
            "seats": [seat for seat in state.seats if state.colours_of(seat) == colours],
            "tiles": [{"colour": colour, "up": showing[colour]} for colour in colours],
            "needs": len(colours) * TILES_OF_A_COLOUR,
        }
        for colours in dict.fromkeys(map(state.colours_of, state.seats))
    ]


def _reward(state: Ballads, turning: tuple[Spot, ...]) -> dict[str, Any] | None:
    reward = state.reward
    if reward is None or state.over:
        return None
    begun = line(reward.axis, getattr(turning[0], reward.axis)) if reward.axis and turning else None
    return {
        "seat": reward.seat,
        "move": reward.move,
        "count": reward.count,
        "axis": reward.axis,
        "text": str(reward),
        "allowed": begun or state.allowed(reward),
    }
