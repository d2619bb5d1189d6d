"""Potboy keeps tavern games. Its public surface is the command line, and `games` for house games."""

__version__ = "1.0.0"
