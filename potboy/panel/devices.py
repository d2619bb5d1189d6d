"""What the keeper's menus reach beyond the night itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from games.engine.words import Text
from hardware.network import Hotspot
from potboy.camera.worker import CameraWorker
from potboy.checks import Component
from potboy.config.settings import Settings
from potboy.panel.ui import Ui
from potboy.store.taught import TaughtStore
from potboy.text import device_wording


class Leaving(Enum):
    QUIT = auto()
    POWER_OFF = auto()
    CONSOLE = auto()
    RESTART = auto()  # to take up a restored backup


class PhoneSwitch(Protocol):
    """As much of the phones as their menu needs."""

    hotspot: Hotspot | None
    switching_hotspot: bool

    @property
    def on(self) -> bool: ...

    @property
    def wants_hotspot(self) -> bool: ...

    def hosts(self) -> list[str]: ...

    def url(self, host: str, keeper: bool = False) -> str: ...

    def switch(self, on: bool) -> None: ...

    def switch_hotspot(self, on: bool) -> None: ...

    def renew(self) -> None: ...


@dataclass
class Devices:
    camera: CameraWorker
    taught: TaughtStore
    phones: PhoneSwitch | None = None
    set_voice: Callable[[Settings], object] = lambda settings: None
    faults: dict[Component, Text] = field(default_factory=dict)  # that stand now
    screen: str = ""  # SDL's driver
    leaving: Leaving | None = None  # set to end the main loop

    def test_sound(self, ui: Ui) -> None:
        """A fault that still stands is reported afresh."""
        self.faults.pop(Component.SOUND, None)
        self.set_voice(ui.table.settings)
        ui.hush()
        ui.say([device_wording.TEST_LINE])
