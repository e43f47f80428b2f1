"""What the benchmarks that play whole games share: the command."""

from collections.abc import Callable
from functools import wraps
from random import Random
from typing import Any

import click
import cv2

from companion.demo import hands
from companion.games.snap import demo as snap_demo
from companion.testing.disturbances import DISTURBANCES, stalls
from companion.testing.habits import HABITS
from companion.testing.table import SimulatedStage
from companion.testing.trials import MoveTally

Hindered = Callable[[Any], Any]
ASKEW, TOSSED = (0.12, 30), (0.35, 180)
"""How far a card lies from its place, at most: in its widths, and in degrees."""


def _lean(stage: SimulatedStage, degrees: float) -> None:
    """The host then drags each seat to where its player is."""
    stage.table.lean(degrees)
    for name, place in stage.referee.table.places().items():
        if name.startswith("seat-"):
            stage.act({"action": "place", "name": name, "point": stage.table.locate(place.point)})


def hindrance_options(main: Callable[..., None]) -> Callable[..., None]:
    """Gives `main` a `hindered` argument, which puts the chosen trouble into a trial."""

    @click.option(
        "--stalls", "stalling", is_flag=True, help="Lose 0.3 to 2 s of frames about every 5 s."
    )
    @click.option("--slower", default=0.0, help="Read frames as a processor so many times slower.")
    @click.option("--habit", type=click.Choice(list(HABITS)), help="What else the players do.")
    @click.option("--disturbance", type=click.Choice(list(DISTURBANCES)), help="In every frame.")
    @click.option("--untidy", is_flag=True, help="Lay cards askew, and toss them in Snap.")
    @click.option("--lean", default=0.0, help="Prop the camera at the table's side, by degrees.")
    @click.option("--overlook", default=0, help="Let the reader miss one face in so many.")
    @wraps(main)
    def with_options(
        stalling: bool,
        slower: float,
        habit: str | None,
        disturbance: str | None,
        untidy: bool,
        lean: float,
        overlook: int,
        **others: Any,
    ) -> None:
        if untidy:
            hands.UNTIDY, snap_demo.SLOPPY = ASKEW, TOSSED

        def hindered(trial: Any) -> Any:
            trial.stage.slowness = slower
            if overlook:
                trial.stage.overlook(overlook)
            if lean:
                _lean(trial.stage, lean)
            if stalling:
                trial.stage.lost_frames = stalls(trial.seed)
            if disturbance:
                trial.stage.disturbance = DISTURBANCES[disturbance]
            if habit:
                trial.stage.interludes = HABITS[habit](trial.stage.table, Random(trial.seed))
            return trial

        main(hindered=hindered, **others)

    return with_options


def command(trial: Callable[..., Any], *options: click.Option) -> click.Command:
    """`trial(seed, hard, tally, speed, **options)` is a game on a hard table or in good light."""

    @click.command(params=list(options))
    @click.option("--games", default=12, help="How many games to play on hard tables.")
    @click.option("--first", default=0, help="The first seed.")
    @click.option("--speed", default=1.0, help="Of the hands. At 1 a turn takes 0.8 seconds.")
    @click.option("--faults", is_flag=True, help="List each question and wrong move.")
    @hindrance_options
    def main(
        games: int,
        first: int,
        speed: float,
        faults: bool,
        hindered: Hindered,
        **chosen: str,
    ) -> None:
        cv2.setNumThreads(1)
        print(
            f"{'tables (games)':16} moves  right, no tap  asked  wrong  delay ms: p50   p95   p99"
        )
        for label, hard, count in (("good light", False, games // 4), ("hard", True, games)):
            tally = MoveTally()
            for seed in range(first, first + count):
                hindered(trial(seed, hard, tally, speed, **chosen)).run()
            if count:
                print(f"{f'{label} ({count})':16}{tally}", *tally.faults * faults, sep="\n")

    return main
