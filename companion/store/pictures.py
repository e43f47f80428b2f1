"""Round pictures, within a disk budget, oldest out first."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from companion.store.folder import RESERVE_BYTES, storing
from vision.files import write_atomically

NAME = re.compile(r"(?P<serial>\d+)-(?P<game>[0-9a-f]+)-(?P<round>\d+)\.jpg")


@dataclass(frozen=True)
class _File:
    name: str
    size: int


class Pictures:
    """One thread changes the pictures, and any may read them. A serial number gives their age."""

    def __init__(self, folder: Path, budget_bytes: int) -> None:
        self._folder = folder
        self._budget = budget_bytes
        self._files: dict[tuple[str, int], _File] = {}
        self._used = 0
        self._serial = 0
        folder.mkdir(exist_ok=True)
        for unfinished in folder.glob(".*.jpg.*"):
            unfinished.unlink()
        names = filter(None, (NAME.fullmatch(path.name) for path in folder.iterdir()))
        for name in sorted(names, key=lambda name: int(name["serial"])):
            self._serial = int(name["serial"])
            key = name["game"], int(name["round"])
            self._remove(key)
            self._note(key, _File(name[0], (folder / name[0]).stat().st_size))
        self._shrink_to(budget_bytes)

    def has(self, game_id: str, round_number: int) -> bool:
        return (game_id, round_number) in self._files

    def get(self, game_id: str, round_number: int) -> bytes | None:
        file = self._files.get((game_id, round_number))
        with storing():
            try:
                return None if file is None else (self._folder / file.name).read_bytes()
            except FileNotFoundError:
                return None

    def keep(self, game_id: str, round_number: int, jpeg: bytes) -> None:
        self._remove((game_id, round_number))
        if len(jpeg) > self._budget:
            return
        self._shrink_to(self._budget - len(jpeg))
        if self.make_room(len(jpeg)):
            self._serial += 1
            file = _File(f"{self._serial}-{game_id}-{round_number}.jpg", len(jpeg))
            write_atomically(self._folder / file.name, jpeg)
            self._note((game_id, round_number), file)

    def make_room(self, size: int = 0) -> bool:
        """On a disk that is nearly full, old pictures give way to moves. True if `size` fits."""
        lacking = RESERVE_BYTES + size - shutil.disk_usage(self._folder).free
        fits = lacking <= self._used
        self._shrink_to(self._used - lacking)
        return fits

    def forget(self, game_id: str, after: int) -> None:
        for key in [key for key in self._files if key[0] == game_id and key[1] > after]:
            self._remove(key)

    def _note(self, key: tuple[str, int], file: _File) -> None:
        self._files[key] = file
        self._used += file.size

    def _remove(self, key: tuple[str, int]) -> None:
        if file := self._files.pop(key, None):
            self._used -= file.size
            (self._folder / file.name).unlink(missing_ok=True)

    def _shrink_to(self, limit: int) -> None:
        while self._files and self._used > limit:
            self._remove(next(iter(self._files)))
