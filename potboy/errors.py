"""The errors that are told to people as they stand. Any other is a fault in Potboy, and is logged."""

from display.errors import DisplayError
from games.engine.actions import Refused
from hardware.errors import HardwareError
from vision.errors import VisionError


class UserError(Exception):
    """Something that the user can put right. The message is one line, and names the cause."""


EXPECTED = (UserError, Refused, VisionError, HardwareError, DisplayError)
