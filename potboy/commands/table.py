"""`potboy`, `potboy record`, and whatever else runs the table with its devices."""

import logging
import threading
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from display.voice import Voice
from display.window import Window
from hardware import cameras, pins
from hardware.source import Source
from potboy import home, house, recording, storage
from potboy.commands import common
from potboy.dialogs.guide import Guide
from potboy.errors import UserError
from potboy.eye import Eye
from potboy.keeper import Keeper
from potboy.loop import Loop, stopping_on_signals
from potboy.pupil import Pupil
from potboy.settings import Settings
from potboy.table import Table
from vision import images

log = logging.getLogger(__name__)


def run(args: Namespace, prepare: Callable[[Table], object] | None = None) -> int:
    """`prepare` may begin a night or open a screen before the loop starts."""
    games, faults = house.load(home.house_games())
    try:
        settings = common.load_settings(args, games)
    except UserError as error:
        if not common.appliance():
            raise
        settings = Settings()  # with no keyboard to mend it, a table on defaults beats a blank screen
        faults.append(f"{error}. The defaults are used.")
    folder = getattr(args, "record", None)
    if folder:
        recording.check_free(folder)
    source = args.camera or settings.source
    opener: Callable[[], Source] | None = (
        None if source == "none" else partial(cameras.open_source, source, images.load, settings.width, settings.mains)
    )
    if opener and not cameras.is_live(source):
        opener().close()  # a mistyped path is an error now, not a lost camera later
        opener = partial(cameras.Paced, opener)
    keeper = Keeper.at_table(games, args.journal or home.journal())
    pupil, voice = Pupil(getattr(args, "taught", None) or home.taught()), Voice(settings.engine, settings.piper_model)
    table = Table(keeper, Eye(opener, pupil.taught), pupil, settings, voice)
    loop = Loop(table, partial(Window, settings.rotation))
    loop.closable = not common.appliance()
    recorder = None
    with stopping_on_signals(table):
        try:
            if prepare:
                prepare(table)
            elif folder:
                recorder = recording.Recorder(folder, table, common.settings_file(args))
                table.eye.tap, loop.listener = recorder.frame, recorder.event
            elif keeper.night is None and opener and not keeper.note("guided"):
                table.open(Guide(table))
            if no_buttons := loop.connect_buttons(pins.pin_factory):
                log.warning("%s Keys 1 to 4 and the on-screen labels stand in for the buttons.", no_buttons)
            for fault in filter(None, (*faults, keeper.trouble, pupil.trouble)):
                log.warning("%s", fault)
            if faults or (no_buttons and common.appliance()):
                table.warn(" ".join([*faults, no_buttons * common.appliance()]))
            if keeper.journal.path:
                threading.Thread(target=_back_up, args=(keeper.journal.path, table.eye), daemon=True).start()
            table.eye.start()
            loop.run()
        finally:
            loop.close()
            voice.close()
            if recorder:
                recorder.close()
    return 0


def _back_up(path: Path, eye: Eye) -> None:
    try:
        storage.check_and_back_up(path)
    except storage.JournalError as error:
        log.warning("%s", error)
        eye.events.put(f"No backup was made. {error}.")
