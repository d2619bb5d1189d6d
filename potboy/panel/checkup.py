"""The doctor's report, on the table's own screen. The devices are in use, so it asks those who hold them."""

from functools import partial

from display import page
from games.words import Text, phrase, plural
from potboy import checks, paths, wording
from potboy.appliance import Part
from potboy.checks import Finding
from potboy.panel import options
from potboy.panel.panel import Panel
from potboy.panel.widgets import Pages


class Checkup(Pages):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, phrase("Check the table"), [])
        options.test_sound(panel)
        camera, frame, journal = panel.camera, panel.camera.frame, panel.session.journal
        file = panel.appliance.settings_file
        self._found: dict[Part, Finding] = {
            Part.SETTINGS: Finding(True, str(file) if file else phrase("the defaults")),
            Part.GAMES: Finding(True, plural("{count} game", "{count} games", len(panel.session.games))),
            Part.LIGHT: checks.finding(partial(checks.light, frame)),
            Part.BUTTONS: Finding(True, checks.buttons(panel.settings)),
            Part.SCREEN: Finding(True, phrase("driver {name}", name=panel.appliance.screen)),
            Part.SOUND: Finding(True, phrase("muted in the menu"))
            if panel.muted
            else checks.finding(partial(checks.speaker, panel.settings)),
            Part.STORAGE: checks.finding(partial(checks.room, journal.path.parent if journal.path else paths.folder()))
            if journal.saving
            else Finding(False, phrase("Tonight is NOT being saved.")),
        }
        slow = {Part.READER: checks.reader}
        if frame is None:
            self._found[Part.CAMERA] = Finding(not camera.fault, camera.fault or wording.CAMERA[camera.state])
        else:
            slow = {Part.CAMERA: partial(checks.picture, frame), **slow}
        for part, check in slow.items():
            camera.submit(partial(checks.finding, check), partial(self._found.__setitem__, part))

    def _findings(self) -> dict[Part, Finding | None]:
        faults = {part: Finding(False, fault) for part, fault in self.panel.appliance.faults.items()}
        return {part: faults.get(part) or self._found.get(part) for part in Part}

    def body(self) -> page.Text:
        def line(part: Part, finding: Finding | None) -> Text:
            if finding is None:
                return phrase("{part}: checking…", part=part.value)
            if finding.good:
                return phrase("{part}: {found}", part=part.value, found=finding.text)
            return phrase("{part} FAILS: {found}", part=part.value, found=finding.text)

        failing_first = sorted(self._findings().items(), key=lambda found: found[1] is None or found[1].good)
        return page.Text(tuple(self.panel.words.say(line(*found)) for found in failing_first), self.turned)
