"""Bad input. Each message names the file and says why."""


class VisionError(ValueError):
    """The root of the errors that this package raises on purpose."""


class BadImage(VisionError):
    """A file that cannot be read as a picture."""


class BadTaught(VisionError):
    """A file of taught pictures that cannot be used. It has not been changed."""
