"""A phone as the camera: how soon a flip reaches the page, and whether poor Wi-Fi misleads.

A whole table runs on loopback. Headless Chromium is the camera phone, over HTTPS, with a fake
camera of 1280×720 at 20 frames a second, and has a player's page open too. A flip is timed from
the moment that the last of six cards lies clear in front of that camera, so the wait for its next
frame is included, until the page has handled the state. The phone's work shares this machine.

Then the phone's link is given 5 to 150 ms of delay each way, and a 2 s dropout near every second
flip. One player calls on each flip, rightly or wrongly, and the ruling is compared with the truth.
"""

import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np

from benchmarks.latency import PLACES, PLAYERS, delay, open_page
from companion.cli.serve import share_threads_finely
from companion.demo import DrawnTable, Hand
from companion.engine.presses import Press
from companion.games.rubiks_battle import art
from companion.games.rubiks_battle.rules import Battle
from companion.testing.phone import FakeCamera, PoorLink, camera_page, new_code
from companion.testing.screens import Screens, launched
from companion.testing.served import Served

DELAYS_S = (0.005, 0.150)
DROPOUT_S = 2.0
RULING_S = 4.0
"""By then a call has been ruled on or asked about."""


class Filming:
    def __init__(self, folder: Path) -> None:
        self.rng, self.drawn = Random(0), DrawnTable()
        self.bare = self.drawn.frame()
        self.camera = FakeCamera(folder, self.bare)

    def sweep(self) -> None:
        self.camera.show(self.bare)
        time.sleep(1)

    def deal(self) -> tuple[Battle, list[Any]]:
        """Six cards on which seat 1 has a right call, and their pictures: under hands and clear."""
        while True:
            faces = dict(enumerate(self.rng.sample(art.PATTERNS, len(PLACES)), 1))
            truth = Battle(players=(), piles=(), still_in=tuple(faces), cards=faces)
            if truth.right_calls(1) and not truth.matched(1):
                break
        self.drawn.clear()
        for face, place in zip(faces.values(), PLACES, strict=True):
            self.drawn.put(art.face(face, 240), place, 0.1, self.rng.uniform(0, 360))
            self.drawn.hands.append(Hand((place[0], place[1] - 0.1)))
        covered = self.drawn.frame()
        self.drawn.hands.clear()
        return truth, [covered, self.drawn.frame()]

    def flip(self, pictures: list[Any]) -> float:
        """Gives the time of day at which the cards lay clear."""
        self.camera.show(pictures[0])
        time.sleep(0.2)
        self.camera.show(pictures[1])
        return time.time()


def paired(browser: Any, table: Served, code: str, port: int) -> Any:
    page = camera_page(browser, code, port)
    while not table.get("/api/camera/phone")["sending"]:
        time.sleep(0.1)
    return page


def flip_delays(browser: Any, table: Served, filming: Filming, flips: int) -> list[float]:
    phone, delays = paired(browser, table, *new_code(table)), list[float]()
    page = open_page(Screens(browser), table)
    for _ in range(flips):
        table.start("rubiks-battle", PLAYERS)
        pictures = filming.deal()[1]
        filming.sweep()
        clear_at = filming.flip(pictures)
        time.sleep(0.6)
        page.wait_for_function("() => handled.at(-1).moves === 1")
        delays.append(delay(page, clear_at, lambda state: state["moves"] == 1))
        filming.sweep()
    page.close()
    phone.close()
    return delays


def call(table: Served, filming: Filming, link: PoorLink, drops_out: bool) -> str:
    rng = filming.rng
    table.start("rubiks-battle", PLAYERS)
    truth, pictures = filming.deal()
    right = truth.right_calls(1)
    wrong = sorted({colour for face in truth.cards.values() for colour in face} - set(right))
    colour = rng.choice(wrong if wrong and rng.random() < 0.3 else sorted(right))
    if drops_out:
        threading.Timer(rng.uniform(0, 2), link.drop_out, [DROPOUT_S]).start()
    filming.sweep()
    filming.flip(pictures)
    time.sleep(rng.uniform(0.3, 1))
    table.assembly.inbox.press(Press(1, time.monotonic(), call=colour))
    deadline = time.monotonic() + RULING_S
    while (state := table.state())["moves"] < 2 and time.monotonic() < deadline:
        time.sleep(0.1)
    filming.sweep()
    if state["moves"] < 2:
        return "the host was asked" if state["questions"] else "unheard"
    won = [each["winner"] for each in state["rounds"]] == [1]
    return "ruled right" if won == (colour in right) else "ruled wrong"


@click.command(help=__doc__)
@click.option("--flips", type=click.IntRange(1), default=20, show_default=True)
@click.option("--calls", type=click.IntRange(0), default=12, show_default=True)
def main(flips: int, calls: int) -> None:
    share_threads_finely()
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder, "data")) as table:
        filming = Filming(Path(folder))
        with launched(*filming.camera.flags) as browser:
            median, p95 = (
                np.percentile(flip_delays(browser, table, filming, flips), [50, 95]) * 1000
            )
            click.echo(f"Cards clear to the flip, {flips} times (target p95 250 ms)")
            click.echo(f"  median {median:.0f} ms, p95 {p95:.0f} ms")
            table.post("/api/camera/phone/revoke")
            code, port = new_code(table)
            with PoorLink(port, DELAYS_S) as link:
                paired(browser, table, code, link.port)
                ends = Counter(call(table, filming, link, n % 2 == 1) for n in range(calls))
    click.echo(f"{calls} calls on poor Wi-Fi (target none wrong or unheard)")
    for end in ("ruled right", "the host was asked", "ruled wrong", "unheard"):
        click.echo(f"  {end}: {ends[end]}")


if __name__ == "__main__":
    main()
