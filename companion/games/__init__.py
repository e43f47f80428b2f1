"""The games. Each is a folder, and one entry here."""

from companion.frame.game import Game
from companion.games import rookie

GAMES: dict[str, Game] = {game.name: game for game in (rookie.GAME,)}
