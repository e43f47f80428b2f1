"""How well the camera keeps an untidy Rubik's Battle: `python -m benchmarks.rubiks_battle`.

Two to six scripted players sit in random places, or in a row, and throw their cards towards the
middle, where they often overlap. Every frame goes through the real finder, tracker and referee in
simulated time. Each first shows their place with a card. They call whether or not the referee
has read the cards, and pull a card back when the page asks them to. With no buzzers they only
sweep up. A round that is missed or queried counts as one tap, and one that is recorded otherwise
than it was played is wrong. Games stop before a count reaches zero, which is confirmed by design.

With `--cards shop` each game has another maker's stock and gaps, in a real cube's inks, untaught.
"""

import click
import cv2

from benchmarks.trials import Hindered, hindrance_options
from companion.testing.battle_trials import BattleTrial
from companion.testing.grid_scenes import Style, shop_style
from companion.testing.trials import MoveTally

TABLES = {
    "good light": (False, True),
    "hard": (True, True),
    "hard, no buzzers": (True, False),
}


def style_of(cards: str, seed: int) -> Style | None:
    return shop_style(seed) if cards == "shop" else None


@click.command(help=__doc__)
@click.option("--games", default=5, help="How many games to play at each kind of table.")
@click.option("--rounds", default=6, help="In each game, at most.")
@click.option("--first", default=0, help="The first seed.")
@click.option("--speed", default=1.0, help="Of the hands. At 1 a flip takes 0.7 seconds.")
@click.option("--table", "only", type=click.Choice(list(TABLES)), multiple=True)
@click.option("--cards", type=click.Choice(["ours", "shop"]), default="ours")
@click.option("--passes", default=0.0, help="The chance that a call goes unnoticed by everyone.")
@click.option("--faults", is_flag=True, help="List each question and wrong move.")
@hindrance_options
def main(
    games: int,
    rounds: int,
    first: int,
    speed: float,
    only: tuple[str, ...],
    cards: str,
    passes: float,
    faults: bool,
    hindered: Hindered,
) -> None:
    cv2.setNumThreads(1)
    print(
        f"{'tables (games)':24}{'moves':>6}{'no tap':>9}{'taps':>6}{'wrong':>7}{'spread out':>12}"
    )
    for label in only or TABLES:
        tally, spreads, (hard, buzzers) = MoveTally(), 0, TABLES[label]
        for seed in range(first, first + games):
            trial = BattleTrial(seed, hard, tally, speed, buzzers, style_of(cards, seed), passes)
            hindered(trial).run(rounds)
            spreads += trial.spreads
        right = 1 - (tally.tapped + tally.wrong) / tally.moves
        counts = f"{tally.moves:6}{right:9.1%}{tally.tapped:6}{tally.wrong:7}{spreads:12}"
        print(f"{f'{label} ({games})':24}{counts}", *tally.faults * faults, sep="\n", flush=True)


if __name__ == "__main__":
    main()
