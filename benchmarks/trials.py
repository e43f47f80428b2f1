"""What the benchmarks that play whole games share: the command."""

from collections.abc import Callable
from typing import Any

import click
import cv2

from companion.testing.disturbances import stalls
from companion.testing.trials import MoveTally

stalls_option = click.option(
    "--stalls", "stalling", is_flag=True, help="Lose 0.3 to 2 s of frames about every 5 s."
)
slower_option = click.option(
    "--slower", default=0.0, help="Read frames as a processor so many times slower would."
)


def filmed(trial: Any, stalling: bool, slower: float) -> Any:
    if stalling:
        trial.stage.lost_frames = stalls(trial.seed)
    trial.stage.slowness = slower
    return trial


def command(trial: Callable[..., Any], *options: click.Option) -> click.Command:
    """`trial(seed, hard, tally, speed, **options)` is a game on a hard table or in good light."""

    @click.command(params=list(options))
    @click.option("--games", default=12, help="How many games to play on hard tables.")
    @click.option("--first", default=0, help="The first seed.")
    @click.option("--speed", default=1.0, help="Of the hands. At 1 a turn takes 0.8 seconds.")
    @click.option("--faults", is_flag=True, help="List each question and wrong move.")
    @stalls_option
    @slower_option
    def main(
        games: int,
        first: int,
        speed: float,
        faults: bool,
        stalling: bool,
        slower: float,
        **chosen: str,
    ) -> None:
        cv2.setNumThreads(1)
        print(
            f"{'tables (games)':16} moves  right, no tap  asked  wrong  delay ms: p50   p95   p99"
        )
        for label, hard, count in (("good light", False, games // 4), ("hard", True, games)):
            tally = MoveTally()
            for seed in range(first, first + count):
                filmed(trial(seed, hard, tally, speed, **chosen), stalling, slower).run()
            if count:
                print(f"{f'{label} ({count})':16}{tally}", *tally.faults * faults, sep="\n")

    return main
