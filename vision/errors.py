"""Bad input. Each message names the file and says why."""


class BadImage(ValueError):
    """A file that cannot be read as a picture."""


class BadTaught(ValueError):
    """A file of taught pictures that cannot be used. It has not been changed."""
