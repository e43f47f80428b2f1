"""Past games, and what they say about each player."""

from companion.history.history import History

__all__ = ["History"]
