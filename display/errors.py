"""The root of the errors that this package raises on purpose."""


class DisplayError(Exception):
    pass
