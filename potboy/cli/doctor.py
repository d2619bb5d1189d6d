"""`potboy doctor`: opens each device, checks each part, and says how to mend what fails."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from display.audio.mixer import Line
from display.audio.speech import VoiceError
from display.audio.voice import Voice
from display.screen.window import UNSEEN, NoScreen, Window
from games.engine import words
from games.engine.words import ENGLISH, Text, listed
from hardware import cameras, pins
from hardware.buttons import Buttons
from potboy import checks
from potboy.checks import BUTTONS, Component
from potboy.cli import common, table
from potboy.config import paths
from potboy.errors import UserError
from potboy.plugins import house_games
from potboy.store.journal import examine
from potboy.text import device_wording
from vision import images, samples
from vision.labels import Array


class Doctor:
    """Each check returns what it found, or raises with the remedy."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._games, self._game_faults = house_games.load(paths.house_games())
        self._settings, self._settings_faults = table.usable_settings(args, self._games)
        self._frame: Array | None = None

    def settings(self) -> Text:
        if self._settings_faults:
            raise UserError(" ".join(map(ENGLISH.sentence, self._settings_faults)))
        return str(common.settings_file(self._args) or f"the defaults, since there is no {paths.settings()}")

    def games(self) -> Text:
        if self._game_faults:
            raise UserError(" ".join(self._game_faults))
        return words.count(len(self._games), "game")

    def camera(self) -> Text:
        name = self._args.camera or self._settings.source
        if name == "none":
            return checks.SWITCHED_OFF
        with closing(cameras.open_source(name, images.load, self._settings.width, self._settings.mains)) as source:
            for _ in range(25):  # until exposure has settled
                frame = source.read()
                self._frame = cameras.flipped(frame.image, self._settings.flip) if frame else self._frame
        assert self._frame is not None
        return checks.picture(self._frame)

    def light(self) -> Text:
        return checks.light(self._frame)

    def buttons(self) -> Text:
        with closing(
            Buttons(pins.pin_factory(), self._settings.pins, self._settings.lamps, lambda *edge: None)
        ) as wired:
            stuck = [name for name, down in zip(BUTTONS, wired.held_down(), strict=True) if down]
        if stuck:
            raise UserError(f"{listed(stuck)} reads as pressed: use the switch's normally open contacts.")
        return checks.buttons(self._settings)

    def screen(self) -> Text:
        try:
            with closing(Window(self._settings.rotation)) as window:
                if window.driver in UNSEEN:
                    raise NoScreen(f"SDL_VIDEODRIVER asks for {window.driver}, which shows nothing")
                return f"driver {window.driver}"
        except NoScreen as error:
            raise UserError(
                f"{error}. Connect it before switching on, and stop any desktop or Potboy that owns it."
            ) from None

    def sound(self) -> Text:
        faults: list[VoiceError] = []
        with closing(Voice(checks.manner(self._settings), faults.append)) as voice:
            voice.say([Line(str(device_wording.TEST_LINE))])
            voice.wait()
        if faults:
            raise UserError(" ".join(str(device_wording.voice_fault(fault)) for fault in faults))
        return checks.speaker(self._settings)

    def storage(self) -> Text:
        journal: Path = self._args.journal or paths.journal()
        found = checks.room(journal.parent)
        if reports := examine(journal):
            raise UserError(" ".join(map(self._settings.wording.report, reports)))
        if paths.taught().exists():
            samples.load(paths.taught())
        return found

    def reader(self) -> Text:
        return checks.reader()


def run(args: Namespace) -> int:
    doctor, status = Doctor(args), 0
    for name in (part.name.lower() for part in Component):
        finding = checks.finding(getattr(doctor, name))
        status |= not finding.good
        print(f"{'ok' if finding.good else 'FAIL':5}{name:9}{finding.text}", flush=True)
    return status
