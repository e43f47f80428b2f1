"""Chromium as the camera phone, with a camera that shows what it is given, and poor Wi-Fi."""

import asyncio
import math
import socket
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import Any, Self

import cv2

from companion.testing.screens import PHONE, TABLE_NAME
from companion.testing.served import Served
from vision.card import Picture


def new_code(table: Served) -> tuple[str, int]:
    """A code that makes a phone the camera, and the HTTPS port."""
    code = table.post("/api/camera/phone/code", {})["url"].partition("=")[2]
    return code, table.assembly.camera_phone.port_for(code)


def camera_page(browser: Any, code: str, port: int, host: str = TABLE_NAME) -> Any:
    """On a phone that has passed the browser's warning."""
    page = browser.new_page(ignore_https_errors=True, **PHONE)
    page.goto(f"https://{host}:{port}/phone/camera#{code}")
    return page


class FakeCamera:
    """Chromium reads its fake camera's file afresh for every frame. This is a film of one frame,
    which `show` writes over."""

    def __init__(self, folder: Path, first: Picture, fps: int = 20) -> None:
        self._path = folder / "camera.y4m"
        height, width = first.shape[:2]
        self._head = f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
        self._path.write_bytes(self._head)
        self.show(first)

    @property
    def flags(self) -> list[str]:
        """For `launched`."""
        return [
            "--use-fake-device-for-media-stream",
            "--use-fake-ui-for-media-stream",
            f"--use-file-for-fake-video-capture={self._path}",
        ]

    def show(self, picture: Picture) -> None:
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes()
        with self._path.open("r+b", buffering=0) as film:
            film.seek(len(self._head))
            film.write(planes)


class PoorLink:
    """A way to a port on loopback that delays what passes, each way, and can drop out."""

    def __init__(self, port: int, delays: tuple[float, float], seed: int = 0) -> None:
        self._target, self._delays, self._rng = port, delays, Random(seed)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        self._back_at = -math.inf
        self._closing = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join()

    def drop_out(self, seconds: float) -> None:
        """As TCP does, it delivers afterwards what was sent meanwhile."""
        self._back_at = time.monotonic() + seconds

    async def _serve(self) -> None:
        with closing(await asyncio.start_server(self._join, sock=self._listener)):
            await asyncio.to_thread(self._closing.wait)

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError), closing(writer):
            back, onward = await asyncio.open_connection("127.0.0.1", self._target)
            with closing(onward):
                await asyncio.gather(self._carry(reader, onward), self._carry(back, writer))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        parcels: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def collect() -> None:
            with suppress(OSError):
                while data := await reader.read(2**20):
                    parcels.put_nowait((time.monotonic() + self._rng.uniform(*self._delays), data))
            parcels.put_nowait((0.0, b""))

        collecting = asyncio.create_task(collect())
        while (parcel := await parcels.get())[1]:
            while (wait := max(parcel[0], self._back_at) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            writer.write(parcel[1])
        writer.close()
        await collecting
