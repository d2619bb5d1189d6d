"""`potboy doctor`: checks each part, and says how to mend what fails."""

import shutil
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from display import voice
from display.window import UNSEEN, NoScreen, Window
from games import words
from hardware import cameras, pins
from hardware.buttons import Panel
from potboy import paths, plugins, simulated_camera
from potboy.commands import common
from potboy.errors import PotboyError, UserError
from potboy.panel.guide import BUTTONS
from potboy.settings import Settings
from potboy.store.journal import examine
from vision import images, rig, samples
from vision.detect import stills
from vision.labels import Array

LEAST_FREE = 100_000_000


class Doctor:
    """Each check returns what it found, or raises with the remedy."""

    def __init__(self, args: Namespace) -> None:
        self._args, self._settings = args, Settings()
        self._games, self._faults = plugins.load(paths.house_games())
        self._frame: Array | None = None

    def settings(self) -> str:
        self._settings = common.load_settings(self._args, self._games)
        return str(common.settings_file(self._args) or f"the defaults, since there is no {paths.settings()}")

    def games(self) -> str:
        if self._faults:
            raise UserError(" ".join(self._faults))
        return words.count(len(self._games), "game")

    def camera(self) -> str:
        name = self._args.camera or self._settings.source
        if name == "none":
            return "switched off in the settings"
        with closing(cameras.open_source(name, images.load, self._settings.width, self._settings.mains)) as source:
            for _ in range(25):  # until exposure has settled
                frame = source.read()
                self._frame = frame.image if frame else self._frame
        assert self._frame is not None
        return f"{self._frame.shape[1]}x{self._frame.shape[0]}. {rig.die_size(self._frame).text}"

    def light(self) -> str:
        if self._frame is None:
            return "not checked, with no camera"
        check = rig.light(self._frame)
        if not check.good:
            raise UserError(check.text)
        return check.text

    def buttons(self) -> str:
        with closing(Panel(pins.pin_factory(), self._settings.pins, self._settings.lamps, lambda *edge: None)) as panel:
            stuck = [name for name, down in zip(BUTTONS, panel.held_down(), strict=True) if down]
        if stuck:
            raise UserError(f"{words.listed(stuck)} reads as pressed: use the switch's normally open contacts.")
        return f"GPIO {words.listed(self._settings.pins)}, all released"

    def screen(self) -> str:
        try:
            with closing(Window(self._settings.rotation)) as window:
                if window.driver in UNSEEN:
                    raise NoScreen(f"SDL_VIDEODRIVER asks for {window.driver}, which shows nothing")
                return f"driver {window.driver}"
        except NoScreen as error:
            raise UserError(
                f"{error}. Connect it before switching on, and stop any desktop or Potboy that owns it."
            ) from None

    def sound(self) -> str:
        if self._settings.engine == "off":
            return "switched off in the settings"
        engine = voice.engine(self._settings.engine, self._settings.piper_model)
        if not engine:
            raise UserError("There is no voice: `sudo apt install espeak-ng`. Play does not need one.")
        if engine != "piper" and (self._settings.engine == "piper" or self._settings.piper_model):
            raise UserError(
                "Piper needs `piper` and `aplay` on the path and the file voice.piper_model; espeak-ng stands in."
            )
        if (
            shutil.which("aplay")
            and b"card " not in subprocess.run(["aplay", "-l"], capture_output=True, timeout=10).stdout
        ):
            raise UserError("There is no sound card: plug in a USB speaker. Play does not need one.")
        return engine

    def storage(self) -> str:
        journal: Path = self._args.journal or paths.journal()
        try:
            journal.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=journal.parent).close()
        except OSError as error:
            raise UserError(f"{journal.parent}: {error.strerror}. Run this as the user who owns it.") from None
        free = shutil.disk_usage(journal.parent).free
        if free < LEAST_FREE:
            raise UserError(f"Only {free // 10**6} MB is free: delete old recordings.")
        if reports := examine(journal):
            raise UserError(" ".join(map(self._settings.wording.report, reports)))
        if paths.taught().exists():
            samples.load(paths.taught())
        return f"{journal.parent}, with {free // 10**6} MB free"

    def reader(self) -> str:
        times = []
        for kind, name, value in (("d6", "d6-5", 5), ("cards", "QH", "QH")):
            picture = simulated_camera.compose([(name, 400, 300, 20)])
            for _ in range(2):  # the first loads the networks
                started = time.perf_counter()
                if stills.read(picture, kind).values != (value,):
                    raise UserError(f"It misread its own test picture of {name}: install Potboy again.")
            times.append((time.perf_counter() - started) * 1000)
        return f"a still of a die takes {times[0]:.0f} ms here, and of a card {times[1]:.0f} ms"


def run(args: Namespace) -> int:
    doctor, status = Doctor(args), 0
    checks: list[Callable[[], str]] = [
        doctor.settings,
        doctor.games,
        doctor.camera,
        doctor.light,
        doctor.buttons,
        doctor.screen,
        doctor.sound,
        doctor.storage,
        doctor.reader,
    ]
    for check in checks:
        try:
            verdict, found = "ok", check()
        except (PotboyError, OSError, subprocess.TimeoutExpired) as error:
            verdict, found, status = "FAIL", str(error), 1
        print(f"{verdict:5}{check.__name__:9}{found}", flush=True)
    return status
