"""The root of every error that Potboy raises on purpose. This module imports nothing, so any package may import it."""


class PotboyError(Exception):
    pass


class UserError(PotboyError):
    """Something that the user can put right. The message is one line, and names the cause."""
