"""The root of the errors that this package raises on purpose."""


class HardwareError(Exception):
    pass
