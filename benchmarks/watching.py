"""The processor time that watching a still table takes: `python -m benchmarks.watching`.

Another process streams a drawn six-card table over loopback as MJPEG, 20 frames a second, each
with fresh sensor noise. The figure is this whole process's CPU time over the wall time, so it
includes the socket, JPEG decoding and tracking. The baseline only decodes each frame.
"""

import itertools
import multiprocessing
import socket
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

import click
import cv2
import numpy as np

from companion.camera import SceneReader
from companion.camera.showing import jpeg_of
from companion.demo import Conditions, DrawnTable
from companion.engine.seating import even_seats
from companion.games import GAMES
from companion.games.rubiks_battle import art
from companion.store import Preferences

FPS = 20
WARMING, BASELINE_S = 4.0, 3
TABLES = {
    "good light": Conditions(noise=2),
    "dim, noisy, checked cloth": Conditions(surface="checked", brightness=0.5, noise=6),
}


def frames(conditions: Conditions, size: tuple[int, int]) -> list[bytes]:
    table = DrawnTable(conditions, size=size)
    for pattern, (x, y) in zip(art.PATTERNS, even_seats(6, 16 / 9).values(), strict=False):
        table.put(art.face(pattern, 200), (x, 0.15 + 0.7 * y), 0.09)
    return [jpeg_of(table.frame()) for _ in range(7)]


def stream(jpegs: list[bytes], pipe: Connection) -> None:
    with socket.create_server(("127.0.0.1", 0)) as server:
        pipe.send(server.getsockname()[1])
        client, _ = server.accept()
        client.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace\r\n\r\n")
        start = time.monotonic()
        for number, jpeg in enumerate(itertools.cycle(jpegs)):
            time.sleep(max(0, start + number / FPS - time.monotonic()))
            client.sendall(b"--frame\r\n\r\n" + jpeg)


def share_of_a_core(seconds: float) -> float:
    time.sleep(WARMING)
    cpu, wall = time.process_time(), time.monotonic()
    time.sleep(seconds)
    return (time.process_time() - cpu) / (time.monotonic() - wall)


def measure(jpegs: list[bytes], seconds: float) -> tuple[float, float, float]:
    """The shares of a core when watching and when idle, and the scenes a second."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    phone = context.Process(target=stream, args=(jpegs, theirs), daemon=True)
    phone.start()
    source, stamps = f"http://127.0.0.1:{ours.recv()}/", []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        callbacks = (lambda scene: stamps.append(scene.at), lambda: None, lambda status: None)
        with SceneReader(source, folder, Preferences(folder), GAMES, None, *callbacks) as reader:
            idle = share_of_a_core(seconds)
            reader.watch(GAMES["rubiks-battle"])
            watching = share_of_a_core(seconds)
            rate = sum(at > time.monotonic() - seconds for at in stamps) / seconds
            phone.terminate()
    return watching, idle, rate


def decoding(jpegs: list[bytes]) -> float:
    """The share of a core that a second's frames take."""
    start = time.process_time()
    for jpeg in itertools.islice(itertools.cycle(jpegs), BASELINE_S * FPS):
        cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    return (time.process_time() - start) / BASELINE_S


@click.command()
@click.option("--seconds", default=10.0, help="How long each measurement lasts.")
@click.option("--height", default=720, help="The stream's height in pixels.")
def main(seconds: float, height: int) -> None:
    cv2.setNumThreads(1)
    print(f"{'still table':28}{'kB':>5}{'watching':>10}{'idle':>7}{'scenes/s':>10}{'baseline':>10}")
    for name, conditions in TABLES.items():
        jpegs = frames(conditions, (height * 16 // 9, height))
        watching, idle, rate = measure(jpegs, seconds)
        size, baseline = len(jpegs[0]) // 1000, decoding(jpegs)
        print(f"{name:28}{size:5}{watching:10.1%}{idle:7.1%}{rate:10.1f}{baseline:10.1%}")


if __name__ == "__main__":
    main()
