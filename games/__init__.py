"""Rules, pots and purses. Nothing here reads a file, a clock or a die.

The names exported here are what a house game is written against: see docs/house-games.md.
"""

from games.engine.game import Game, Play
from games.engine.round import Round

__all__ = ["Game", "Play", "Round"]
