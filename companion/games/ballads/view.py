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
    state, flips, camera = watcher.state, watcher.flips, watcher.table.camera
    lapses = camera != "none" and not (watcher.asked or watcher.entering)
    floor = {
        "queue": [press.seat for press in watcher.presses.waiting],
        "turn": watcher.turn,
        "seconds": watcher.timing.claim if lapses else None,
    }
    return {
        "level": state.level,
        "chips": state.chips,
        "sides": state.sides,
        "board": [[state.face_up.get(Spot(row, column)) for column in NUMBERS] for row in NUMBERS],
        "teams": _teams(state),
        "reward": _reward(state, flips.turning),
        "turning": flips.turning,
        "astray": flips.astray,
        "floor": floor if watcher.holder and floor["queue"] and not state.over else None,
        "plea": watcher.plea,
        "notice": watcher.notice,
        "dealer": state.dealer,
        "dealing": dealing(state),
        "sits_out": state.sits_out,
        "camera": camera,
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
