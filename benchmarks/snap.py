"""How well the camera referees Snap and Slapjack: `python -m benchmarks.snap`.

Scripted players lay a drawn playing card a second, on their own piles or one in the middle. A
quarter of the cards make a call right, and 8% of the rest get a false one. The first press comes
0.35 to 0.9 s after the card lands, its slap lands within 0.1 s of it, and a rival often presses
just behind. Every frame goes through the untaught reader, the tracker and the referee in simulated
time. A call is wrong if the camera ruled it wrongly, passed it over or made it up. The delay runs
from a right call's press to the frame that rules on it, plus that frame's processor time.

With --live, the frames and presses of games in good light are also played in real time to a whole
table on loopback, with mock pins. The delay then ends when the stored ruling is broadcast.
"""

import json
import logging
import tempfile
import time
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.trials import Hindered, hindrance_options
from companion.cli.serve import share_threads_finely
from companion.demo.stage import FRAMES_A_SECOND
from companion.testing.mjpeg import MjpegServer, jpeg_of
from companion.testing.served import Served
from companion.testing.snap_trial import CallTally, SnapTrial


class Recorded(SnapTrial):
    """Keeps each frame, and each call with its time from the first frame."""

    def __init__(self, seed: int, calls: int) -> None:
        super().__init__(seed, False, CallTally(), calls)
        self.jpegs: list[bytes] = []
        self.presses: list[tuple[float, int, bool]] = []

    def each_frame(self) -> None:
        stage = self.simulated
        assert stage.referee.table.scene
        assert stage.referee.table.scene.picture is not None
        self.jpegs.append(jpeg_of(stage.referee.table.scene.picture))
        for move in self.truth.moves[len(self.presses) :]:
            at = (len(self.jpegs) - 1) / FRAMES_A_SECOND + stage.pressed_at - stage.now
            self.presses.append((at, move["seat"], move["right"]))


def play_live(game: Recorded, tally: CallTally) -> None:
    state = game.simulated.shown()
    events = [(n / FRAMES_A_SECOND, jpeg, 0, False) for n, jpeg in enumerate(game.jpegs)]
    events += [(at, b"", seat, right) for at, seat, right in game.presses]
    events.append((len(game.jpegs) / FRAMES_A_SECOND + 3, game.jpegs[-1], 0, False))
    with (
        tempfile.TemporaryDirectory() as data,
        MjpegServer() as stream,
        Served(Path(data), camera=stream.url) as table,
    ):
        live = table.assembly.table
        table.assembly.owner.wiring.streamed = lambda: False  # It stands in for a wired camera.
        stream.show_jpeg(game.jpegs[0])
        table.start("snap", state["players"], **state["options"])
        table.until(lambda _: table.assembly.owner.referee.table.scene)
        began, calls, serial = time.monotonic(), list[tuple[float, bool]](), 0
        ruled = 0
        for at, jpeg, seat, right in sorted(events, key=lambda event: event[0]):
            while (left := began + at - time.monotonic()) > 0:
                snapshot = live.wait(serial, left)
                serial, shown = snapshot.serial, json.loads(snapshot.host)
                if ruled < min(shown["moves"], len(calls)):
                    pressed_at, true = calls[ruled]
                    tally.wrong += bool(shown["rounds"][ruled - shown["moves"]]["winner"]) != true
                    ruled += 1
                    tally.delays_ms += [1000 * (time.monotonic() - pressed_at)] * true
                elif shown["questions"]:
                    tally.faults.append(f"seed {game.seed}: {shown['questions'][0]['text']}")
                    answer = "right" if calls[ruled][1] else "wrong"
                    table.act("answer", question=shown["questions"][0]["id"], answer=answer)
                    tally.asked, ruled = tally.asked + 1, ruled + 1
            if jpeg:
                stream.show_jpeg(jpeg)
            else:
                calls.append((time.monotonic(), right))
                table.press(seat)
        tally.calls += len(calls)
        tally.wrong += len(calls) - ruled


@click.command(help=__doc__)
@click.option(
    "--games", default=8, show_default=True, help="On hard tables, and half as many in good light."
)
@click.option("--calls", default=10, show_default=True, help="In each game.")
@click.option("--first", default=0, help="The first seed.")
@click.option("--live", default=0, help="How many games to play in real time.")
@click.option("--faults", is_flag=True, help="List each question and wrong ruling.")
@hindrance_options
def main(games: int, calls: int, first: int, live: int, faults: bool, hindered: Hindered) -> None:
    cv2.setNumThreads(1)
    share_threads_finely()
    logging.disable(logging.WARNING)  # The live table misses its buzzer box.
    click.echo(f"{'tables (games)':16} calls  no question  wrong  delay ms: p50   p95")
    for label, count in (("good light", games // 2), ("hard", games), ("live", live)):
        tally = CallTally()
        for seed in range(first, first + count):
            if label == "live":
                (game := Recorded(seed, calls)).run()
                play_live(game, tally)
            else:
                hindered(SnapTrial(seed, label == "hard", tally, calls)).run()
        if count:
            p50, p95 = np.percentile(tally.delays_ms or 0, (50, 95))
            figures = f"{tally.calls:6}{1 - tally.asked / tally.calls:13.1%}{tally.wrong:7}"
            click.echo(f"{f'{label} ({count})':16}{figures}{p50:15.0f}{p95:6.0f}")
            click.echo("".join(f"{fault}\n" for fault in tally.faults * faults), nl=False)


if __name__ == "__main__":
    main()
