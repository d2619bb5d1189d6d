"""Bad input. Each message names the file and says why."""

from potboy.errors import PotboyError


class BadImage(PotboyError, ValueError):
    """A file that cannot be read as a picture."""


class BadTaught(PotboyError, ValueError):
    """A file of taught pictures that cannot be used. It has not been changed."""
