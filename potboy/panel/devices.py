"""What the owner's menus need to know of the machine that the table runs on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from games.engine.words import Text, phrase
from potboy.config.settings import Settings
from potboy.phones.host.service import Phones

BUTTONS = (phrase("Stick"), phrase("Twist"), phrase("Split"), phrase("Burn"))


class Component(Enum):
    """What the doctor checks."""

    SETTINGS = phrase("Settings")
    GAMES = phrase("Games")
    CAMERA = phrase("Camera")
    LIGHT = phrase("Light")
    BUTTONS = phrase("Buttons")
    SCREEN = phrase("Screen")
    SOUND = phrase("Sound")
    STORAGE = phrase("Storage")
    READER = phrase("Reader")


@dataclass
class Appliance:
    settings_file: Path | None = None  # with none, a change lasts only as long as the process
    set_voice: Callable[[Settings], object] = lambda settings: None
    faults: dict[Component, Text] = field(default_factory=dict)  # that stand now
    screen: str = ""  # SDL's driver
    phones: Phones | None = None
