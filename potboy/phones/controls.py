"""What the keeper's pages reach beyond the night itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from games.engine.actions import Refused
from games.engine.words import Text, phrase
from potboy.config.settings import Settings
from vision.labels import Array

Area = tuple[float, float, float, float]
SCRIPTED = phrase("a script is being played, with no camera, screen or voice")


@dataclass(frozen=True)
class Option:
    """A setting. One with no `choices` is typed."""

    key: str
    title: Text
    value: Any
    choices: tuple[tuple[Any, Text], ...] = ()
    hint: Text = ""  # what an empty one stands for


@dataclass(frozen=True)
class Sight:
    frame: Array | None
    note: Text
    area: Area = (0, 0, 1, 1)
    can_focus: bool = False


class Controls:
    """Those of a script, which has only settings to be read. The panel has the rest."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def settings(self) -> Settings:
        return self._settings

    def files(self) -> dict[str, Path]:
        """What a backup holds beside the journal, by each one's name in the data folder."""
        return {}

    def tell(self, news: Text) -> None:
        """Tells the players."""

    def options(self) -> list[Option]:
        raise Refused(SCRIPTED)

    def change(self, changes: Mapping[str, Any]) -> None:
        raise Refused(SCRIPTED)

    def sight(self) -> Sight:
        raise Refused(SCRIPTED)

    def crop(self, area: Area) -> None:
        raise Refused(SCRIPTED)

    def refocus(self) -> None:
        raise Refused(SCRIPTED)
