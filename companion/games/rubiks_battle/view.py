"""What the page shows of Rubik's Battle. It never says which calls are right."""

from typing import Any

from companion.games.rubiks_battle.correcting import overturnable
from companion.games.rubiks_battle.watcher import BattleWatcher


def view(watcher: BattleWatcher, host: bool, now: float) -> dict[str, Any]:
    state = watcher.state
    seen = {
        seat: {"shows": laid.card.shows, "sure": laid.card.sure}
        for seat, laid in watcher.laid.fresh.items()
        if laid.settled
    }
    won = overturnable(watcher.match)
    return {
        "cards": [state.cards.get(seat) for seat in state.seats],
        "pot": state.pot,
        "still_in": state.still_in,
        "barred": state.barred,
        "in_play": bool(state.cards),
        "seen": [seen.get(seat) for seat in state.seats],
        "tapped": [watcher.next_flip.tapped.get(seat) for seat in state.seats],
        "camera": watcher.scene is not None,
        "overturn": won and {"round": won.number, "seat": won.result.winner},
    }
