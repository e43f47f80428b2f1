"""Many evenings of Rubik's Battle on loopback, with power cuts and loose cables.

The camera streams throughout. Most rounds are posted as fast as the table commits them. First the
table is killed at random moments in play, and each time its record must hold every acknowledged
move. Then it plays on without a kill, in laps: in each, the camera and the box drop out, come
back, and must decide a round between them. Memory, threads and open files are read after each
lap, and the last third of the laps is compared with the middle third. Linux only.
"""

import http.client
import json
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import click

from benchmarks.rig import Rig, State, Usage, usage_of
from companion.games.rubiks_battle.rules import COLOURS

ROUNDS_A_GAME = 200
ROUNDS_AMONG_KILLS = 0.2
"""The share of the rounds. The rest make the long stretch."""
KILL_WITHIN_S = 0.03
"""Several commits, so that a kill lands at any point of one."""
FLAT = {"megabytes": 9, "threads": 2, "files": 3}
"""Growth that is noise: three 720p frames in flight, or a connection that is still closing."""


class Evening:
    """Plays, and remembers what the table acknowledged."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.rng = rig, Random(1)
        self.rounds = self.checked = self.lost = 0
        self._new_game()

    def _new_game(self) -> None:
        self._state: State = self.rig.table.start("rubiks-battle")
        self._acknowledged: dict[int, dict[str, Any]] = {}
        """By place in the record."""

    def play(self, rounds: int) -> None:
        for _ in range(rounds):
            if len(self._acknowledged) >= 2 * ROUNDS_A_GAME:
                self.check()
                self._new_game()
            scores = self._state["scores"]
            seat = scores.index(min(scores)) + 1
            colour, *others = self.rng.sample(COLOURS, 4)
            cards = [[colour, *others] if each == seat else others for each in (1, 2)]
            self._post({"move": "flip", "cards": cards})
            self._post({"move": "call", "seat": seat, "call": colour})
            self.rounds += 1

    def _post(self, move: dict[str, Any]) -> None:
        self._state = self.rig.table.move(move)
        self._acknowledged[self._state["moves"] - 1] = move

    def film(self) -> None:
        self._state = self.rig.film_a_round()
        self.rounds += 1

    def check(self) -> None:
        text = self.rig.table.get(f"/api/games/{self._state['id']}/record")
        record = dict(enumerate(map(json.loads, text.splitlines()[1:])))
        self.checked += len(self._acknowledged)
        self.lost += sum(not _holds(record.get(n, {}), m) for n, m in self._acknowledged.items())

    def cut_the_power(self) -> None:
        killer = threading.Timer(self.rng.uniform(0, KILL_WITHIN_S), self.rig.process.kill)
        killer.start()
        with suppress(ConnectionError, http.client.HTTPException, json.JSONDecodeError):
            self.play(ROUNDS_A_GAME)
        killer.join()
        self.rig.start()
        self.check()
        self._state, self._acknowledged = self.rig.table.state(), {}
        if self._state["moves"] >= 2 * ROUNDS_A_GAME:
            self._new_game()
        elif self._state["view"]["in_play"]:
            self._post({"move": "award", "seat": 1})


def _holds(stored: dict[str, Any], sent: dict[str, Any]) -> bool:
    """The referee adds keys of its own, and may put a card's colours in order."""

    def plain(move: dict[str, Any], key: str) -> object:
        return list(map(set, move.get(key, ()))) if key == "cards" else move.get(key)

    return all(plain(stored, key) == plain(sent, key) for key in sent)


def lap(evening: Evening, rounds: int) -> Usage:
    rig = evening.rig
    rig.wait_for_devices(working=True)
    rig.unplug()
    evening.play(rounds // 10)
    rig.wait_for_devices(working=False)
    rig.plug_in()
    evening.play(rounds - rounds // 10 - 1)
    rig.wait_for_devices(working=True)
    evening.film()
    return usage_of(rig.process.pid)


def report_growth(laps: Sequence[Usage]) -> bool:
    """Whether everything stayed flat. The first third is left out, while caches fill."""
    third, flat = len(laps) // 3, True
    click.echo(f"{'after a lap':14}{'first':>8}{'middle':>8}{'last':>8}{'growth':>8}{'allowed':>9}")
    for name, allowed in FLAT.items():
        values = [getattr(usage, name) for usage in laps]
        first, middle, last = map(median, (values[:third], values[third:-third], values[-third:]))
        click.echo(f"{name:14}{first:8.1f}{middle:8.1f}{last:8.1f}{last - middle:8.1f}{allowed:9}")
        flat = flat and last - middle <= allowed
    return flat


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(30, 1_000_000), default=10_000, show_default=True)
@click.option("--kills", type=click.IntRange(0, 10_000), default=100, show_default=True)
@click.option("--dropouts", type=click.IntRange(3, 1000), default=18, show_default=True)
def main(rounds: int, kills: int, dropouts: int) -> None:
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        rig.start()
        evening = Evening(rig)
        for _ in range(kills):
            evening.play(int(rounds * ROUNDS_AMONG_KILLS / kills))
            evening.cut_the_power()
        before = evening.rounds
        a_lap = max(2, -((before - rounds) // dropouts))
        laps = [lap(evening, a_lap) for _ in range(dropouts)]
        evening.check()
        tracebacks = Path(folder, "log").read_text().count("Traceback")
    click.echo(
        f"{evening.rounds:,} rounds, {kills} kills and {dropouts} dropouts in "
        f"{time.monotonic() - began:.0f} s, the last {evening.rounds - before:,} without a kill.\n"
        f"{evening.lost} of {evening.checked:,} acknowledged moves lost. {tracebacks} tracebacks."
    )
    if not report_growth(laps) or evening.lost or tracebacks:
        raise click.ClickException("The soak failed.")


if __name__ == "__main__":
    main()
