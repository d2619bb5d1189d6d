"""Finds the Pi's 40-pin header."""

import importlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from hardware.errors import HardwareError

HEADERS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class PinError(HardwareError):
    """The buttons or lamps cannot be used. The message says why."""


def header_chip(lgpio: Any, numbers: Iterable[int]) -> int:
    """The header's chip, found by its label: on a Pi 5 its number changes with the kernel."""
    for number in numbers:
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            continue
        try:
            if lgpio.gpio_get_chip_info(handle)[3] in HEADERS:
                return number
        finally:
            lgpio.gpiochip_close(handle)
    raise PinError("No Raspberry Pi header can be opened: on a Pi, add this user to the group gpio.")


@contextmanager
def _in_scratch_folder() -> Iterator[None]:
    home = os.getcwd()
    os.chdir(tempfile.mkdtemp(prefix="potboy-"))
    try:
        yield
    finally:
        with suppress(PermissionError):  # a folder that may not be entered held nothing for us
            os.chdir(home)


def import_lgpio() -> Any:
    """Importing lgpio makes a FIFO in the working directory, which a service may not be able to write."""
    try:
        with nullcontext() if os.access(".", os.W_OK | os.X_OK) else _in_scratch_folder():
            return importlib.import_module("lgpio")
    except ImportError as error:
        raise PinError("The buttons need lgpio: on a Pi, `sudo apt install python3-lgpio`.") from error


def pin_factory() -> Any:
    lgpio = import_lgpio()
    chip = header_chip(lgpio, sorted(int(path.name[8:]) for path in Path("/dev").glob("gpiochip[0-9]*")))
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    from gpiozero.pins.local import LocalPiFactory

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        """gpiozero 2.0.1 ignores its `chip` argument."""

        def __init__(self) -> None:
            LocalPiFactory.__init__(self)
            self._handle, self._chip, self.pin_class = lgpio.gpiochip_open(chip), chip, LGPIOPin

    return HeaderFactory()
