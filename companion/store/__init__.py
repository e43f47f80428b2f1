"""Everything that the table keeps in its data folder."""

from companion.store.backups import Backup, Backups
from companion.store.log import StoredGame
from companion.store.preferences import Preferences
from companion.store.restoring import finish_restore
from companion.store.store import Store

__all__ = ["Backup", "Backups", "Preferences", "Store", "StoredGame", "finish_restore"]
