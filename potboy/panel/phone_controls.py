"""The table's settings and camera, as the keeper's phone reaches them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from games.engine.words import Text, phrase, term
from hardware import speakers
from hardware.source import Focus
from potboy.config import paths
from potboy.config.settings import Settings
from potboy.inbox import Inbox
from potboy.panel.dialogs import options
from potboy.panel.dialogs.phone_menu import Showing
from potboy.panel.panel import Panel
from potboy.phones.controls import Area, Controls, Option, Sight
from potboy.phones.host.service import Phones
from potboy.text import coaching, languages, wording

ON, OFF = term("a switch", "On"), term("a switch", "Off")
SWITCHES: dict[str, tuple[Text, Mapping[Any, Text]]] = {  # which the journal remembers, by the panel's name for each
    "muted": (phrase("Voice"), {False: ON, True: OFF}),
    "odds": (phrase("Show the odds"), {True: ON, False: OFF}),
    "coach": (phrase("Hints"), coaching.MODES),
}


class PanelControls(Controls):
    def __init__(self, panel: Panel, taught: Path | None) -> None:
        self._panel, self._taught = panel, taught

    def settings(self) -> Settings:
        return self._panel.settings

    def files(self) -> dict[str, Path]:
        named = {paths.settings().name: self._panel.appliance.settings_file, paths.taught().name: self._taught}
        house_games = {f"games/{path.name}": path for path in sorted(paths.house_games().glob("*.py"))}
        return {name: path for name, path in named.items() if path} | house_games

    def tell(self, news: Text) -> None:
        self._panel.warn(news)

    def options(self) -> list[Option]:
        panel = self._panel

        def one_of(key: str, title: Text, names: Mapping[Any, Text]) -> Option:
            value = getattr(panel if key in SWITCHES else panel.settings, key)
            unlisted = () if value in names else ((value, str(value)),)
            return Option(key, title, value, (*unlisted, *names.items()))

        coin = panel.settings.coin
        heard = {speakers.AUTO: phrase("Automatic")} | {found.name: found.name for found in speakers.connected()}
        return [
            one_of("language", phrase("The table's language"), languages.available()),
            Option("coin", phrase("One coin"), coin * (coin != Settings.coin), hint=phrase("coin")),
            Option("coins", phrase("Several coins"), panel.settings.coins),
            *(one_of(key, *switch) for key, switch in SWITCHES.items()),
            one_of("volume", phrase("Volume"), {level: str(level) for level in options.VOLUMES}),
            one_of("speaker", phrase("Speaker"), heard),
            one_of("rotation", phrase("Screen"), options.ROTATIONS),
            one_of("large_type", phrase("Lettering"), options.TYPE_SIZES),
            one_of("flip", phrase("Picture"), options.FLIPS),
            one_of("d13", phrase("For the d13"), options.STAND_INS),
            one_of("v", phrase("A card marked V"), options.V_CARDS),
        ]

    def change(self, changes: Mapping[str, Any]) -> None:
        panel = self._panel
        if stored := {key: value for key, value in changes.items() if key not in SWITCHES}:
            options.change(panel, **stored | ({"coin": Settings.coin} if stored.get("coin") == "" else {}))
        for key in changes.keys() & SWITCHES.keys():
            setattr(panel, key, changes[key])
            panel.session.journal.set_note(key, changes[key])
            panel.hush()

    def sight(self) -> Sight:
        camera = self._panel.camera
        note = camera.fault or wording.CAMERA[camera.state]
        return Sight(camera.frame, note, self._panel.area, camera.focus is not Focus.BY_HAND)

    def crop(self, area: Area) -> None:
        self._panel.area = area
        self._panel.session.journal.set_note("area", area)

    def refocus(self) -> None:
        self._panel.camera.refocus()


def connect(panel: Panel, inbox: Inbox, file: Path | None = None, taught: Path | None = None) -> Phones:
    """Gives a panel its phones, which are off."""
    phones = panel.appliance.phones = Phones(panel.session, inbox, PanelControls(panel, taught), file)
    return phones


def start(panel: Panel, phones: Phones, seconds: float | None = None) -> None:
    """As they were left. If `--phones` has them listening already, the screen shows their code."""
    asked = phones.on
    phones.resume()
    if asked:
        panel.open(Showing(panel, phones, seconds))
