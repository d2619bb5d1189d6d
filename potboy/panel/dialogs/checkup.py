"""The doctor's report, on the table's own screen. The devices are in use, so it asks those who hold them."""

from functools import partial

from display import page
from games.engine.words import Text, phrase, plural
from potboy import checks
from potboy.checks import Component, Finding
from potboy.config import paths
from potboy.panel.devices import Devices
from potboy.panel.dialogs.widgets import Pages
from potboy.panel.ui import Ui
from potboy.text import wording


class Checkup(Pages):
    def __init__(self, ui: Ui, devices: Devices) -> None:
        super().__init__(ui, phrase("Check the table"), [])
        self._faults = devices.faults
        devices.test_sound(ui)
        camera, frame, journal = devices.camera, devices.camera.frame, ui.table.session.journal
        file = ui.table.settings_file
        self._found: dict[Component, Finding] = {
            Component.SETTINGS: Finding(True, str(file) if file else phrase("the defaults")),
            Component.GAMES: Finding(True, plural("{count} game", "{count} games", len(ui.table.session.games))),
            Component.LIGHT: checks.finding(partial(checks.light, frame)),
            Component.BUTTONS: Finding(True, checks.buttons(ui.table.settings)),
            Component.SCREEN: Finding(True, phrase("driver {name}", name=devices.screen)),
            Component.SOUND: Finding(True, phrase("muted in the menu"))
            if ui.table.settings.muted
            else checks.finding(partial(checks.speaker, ui.table.settings)),
            Component.STORAGE: checks.finding(
                partial(checks.room, journal.path.parent if journal.path else paths.folder())
            )
            if journal.saving
            else Finding(False, phrase("Tonight is NOT being saved.")),
        }
        slow = {Component.READER: checks.reader}
        if frame is None:
            self._found[Component.CAMERA] = Finding(not camera.fault, camera.fault or wording.CAMERA[camera.state])
        else:
            slow = {Component.CAMERA: partial(checks.picture, frame), **slow}
        for part, check in slow.items():
            camera.submit(partial(checks.finding, check), partial(self._found.__setitem__, part))

    def _findings(self) -> dict[Component, Finding | None]:
        faults = {part: Finding(False, fault) for part, fault in self._faults.items()}
        return {part: faults.get(part) or self._found.get(part) for part in Component}

    def body(self) -> page.Text:
        def line(part: Component, finding: Finding | None) -> Text:
            if finding is None:
                return phrase("{part}: checking…", part=part.value)
            if finding.good:
                return phrase("{part}: {found}", part=part.value, found=finding.text)
            return phrase("{part} FAILS: {found}", part=part.value, found=finding.text)

        failing_first = sorted(self._findings().items(), key=lambda found: found[1] is None or found[1].good)
        return page.Text(tuple(self.ui.words.say(line(*found)) for found in failing_first), self.turned)
