"""The games. Each is a folder, and one entry here."""

from companion.frame.game import Game

GAMES: dict[str, Game] = {game.name: game for game in ()}
