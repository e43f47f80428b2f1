"""The data folder: its names, its lock, and the place for what must not be overwritten."""

import errno
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.errors import StoreError

DATABASE = "games.sqlite3"
DATABASE_FILES = (f"{DATABASE}-shm", f"{DATABASE}-wal", DATABASE)
PREFERENCES = "preferences.json"
SETTINGS = "settings.toml"
DECKS = "decks"
PICTURES = "pictures"
BACKUPS = "backups"
LOCK = "table.lock"
SET_ASIDE = "set-aside"

RESERVE_BYTES = 20_000_000
"""Pictures and backups leave this much of the disk free: room for many evenings of moves."""

DISK_FULL = "The disk is full, so that was not saved. Make room, then try again."


class Damaged(StoreError):
    """A stored file does not hold what was written to it."""


def newer(what: str, version: int) -> StoreError:
    return StoreError(
        f"{what} is version {version}, from a newer Table Companion. Upgrade to open it."
    )


def result_code(error: sqlite3.Error) -> int:
    """SQLite's primary code for an error, or 0 if Python raised it."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def storing() -> Iterator[None]:
    """Turn the faults of the disk and the database into one clear line."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StoreError(DISK_FULL) from error
        name = Path(error.filename).name if isinstance(error.filename, str) else "the data folder"
        raise StoreError(f"Cannot use {name}: {error.strerror or error}.") from error
    except sqlite3.Error as error:
        code = result_code(error)
        if code == sqlite3.SQLITE_FULL:
            raise StoreError(DISK_FULL) from error
        if code == sqlite3.SQLITE_IOERR:
            raise StoreError(
                "The disk is full or failing, so that was not saved. Make room, then try again."
            ) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged("The games database is damaged.") from error
        raise StoreError(f"Cannot use the games database: {error}.") from error


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Be the folder's only table. SQLite's lock works on every system and dies with us."""
    with storing():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / LOCK).touch()
        lock = sqlite3.connect(folder / LOCK, timeout=0, check_same_thread=False)
    try:
        with storing():
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if result_code(error) != sqlite3.SQLITE_BUSY:
                    raise
                raise StoreError(
                    f"Another table is using {folder}. Stop it, or choose another data folder."
                ) from error
        yield
    finally:
        lock.close()


def is_claimed(folder: Path) -> bool:
    """Whether a table is using the folder. Nothing is created or changed."""
    address = f"{(folder / LOCK).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, timeout=0, uri=True)) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return result_code(error) == sqlite3.SQLITE_BUSY
    return False


def times_set_aside(folder: Path) -> int:
    names = (path.name for path in (folder / SET_ASIDE).glob("*"))
    return max((int(name) for name in names if name.isdecimal()), default=0)


def next_aside(folder: Path) -> Path:
    """An unused name for a folder of things set aside."""
    (folder / SET_ASIDE).mkdir(exist_ok=True)
    return folder / SET_ASIDE / str(times_set_aside(folder) + 1)


def set_aside(folder: Path, names: Iterable[str]) -> str:
    """Move files out of harm's way, and say where to."""
    aside = next_aside(folder)
    move_all(names, folder, aside)
    return aside.relative_to(folder).as_posix()


def move_all(names: Iterable[str], source: Path, target: Path) -> None:
    """Move those of `names` that exist."""
    target.mkdir(exist_ok=True)
    for name in names:
        if os.path.lexists(source / name):
            (source / name).rename(target / name)
    sync(target)
    sync(source)


def sync(path: Path) -> None:
    """Make a file's content, or a folder's list of names, survive a power cut."""
    if os.name != "posix" and path.is_dir():
        return
    handle = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
