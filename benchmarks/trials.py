"""What the benchmarks that play whole games share: the count of moves, and the command."""

from collections.abc import Callable
from dataclasses import dataclass, field

import click
import cv2
import numpy as np

NAMES = ("Fox", "Owl", "Bear", "Hare", "Otter", "Wren")


@dataclass
class Tally:
    moves: int = 0
    tapped: int = 0
    wrong: int = 0
    delays_ms: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        right = 1 - (self.tapped + self.wrong) / self.moves
        delays = "".join(f"{ms:6.0f}" for ms in np.percentile(self.delays_ms or 0, (50, 95, 99)))
        return f"{self.moves:6}{right:15.2%}{self.tapped:7}{self.wrong:7}{'':9}{delays}"


def command(play: Callable[[int, bool, Tally, float], None]) -> click.Command:
    """`play(seed, hard, tally, speed)` plays one game, on a hard table or in good light."""

    @click.command()
    @click.option("--games", default=12, help="How many games to play on hard tables.")
    @click.option("--first", default=0, help="The first seed.")
    @click.option("--speed", default=1.0, help="Of the hands. At 1 a turn takes 0.8 seconds.")
    @click.option("--faults", is_flag=True, help="List each question and wrong move.")
    def main(games: int, first: int, speed: float, faults: bool) -> None:
        cv2.setNumThreads(1)
        print(
            f"{'tables (games)':16} moves  right, no tap  asked  wrong  delay ms: p50   p95   p99"
        )
        for label, hard, count in (("good light", False, games // 4), ("hard", True, games)):
            tally = Tally()
            for seed in range(first, first + count):
                play(seed, hard, tally, speed)
            if count:
                print(f"{f'{label} ({count})':16}{tally}", *tally.faults * faults, sep="\n")

    return main
