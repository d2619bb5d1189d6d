"""`potboy`, `potboy record`, and whatever else runs the table with its devices."""

import logging
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from display.voice import Voice
from display.window import Window
from hardware import cameras, pins
from hardware.source import Source
from potboy import paths, plugins
from potboy.camera_worker import CameraWorker
from potboy.commands import common
from potboy.errors import UserError
from potboy.inbox import Inbox
from potboy.loop import Loop, stopping_on_signals
from potboy.panel.guide import Guide
from potboy.panel.home import HOMES
from potboy.panel.panel import Panel
from potboy.recording.recorder import Recorder, check_free
from potboy.session import Session
from potboy.settings import Settings
from potboy.store.journal import Journal
from potboy.store.taught import TaughtStore
from vision import images

log = logging.getLogger(__name__)


def run(args: Namespace, prepare: Callable[[Panel], object] | None = None) -> int:
    """`prepare` may begin a night or open a screen before the loop starts."""
    games, faults = plugins.load(paths.house_games())
    try:
        settings = common.load_settings(args, games)
    except UserError as error:
        if not common.appliance():
            raise
        settings = Settings()  # with no keyboard to mend it, a table on defaults beats a blank screen
        faults.append(f"{error}. The defaults are used.")
    folder = getattr(args, "record", None)
    if folder:
        check_free(folder)
    source = args.camera or settings.source
    opener: Callable[[], Source] | None = (
        None if source == "none" else partial(cameras.open_source, source, images.load, settings.width, settings.mains)
    )
    if opener and not cameras.is_live(source):
        opener().close()  # a mistyped path is an error now, not a lost camera later
        opener = partial(cameras.Paced, opener)
    session = Session.resuming(games, Journal.at_table(args.journal or paths.journal()))
    taught, inbox = TaughtStore(getattr(args, "taught", None) or paths.taught()), Inbox()
    camera = CameraWorker(opener, taught.taught, inbox, live=cameras.is_live(source))
    voice = Voice(settings.engine, settings.piper_model)
    panel = Panel(session, camera, taught, settings, HOMES, voice)
    loop = Loop(panel, inbox, partial(Window, settings.rotation))
    loop.closable = not common.appliance()
    recorder = None
    with stopping_on_signals(panel):
        try:
            if prepare:
                prepare(panel)
            elif folder:
                recorder = Recorder(folder, loop, common.settings_file(args))
            elif not session.has_night and opener and not session.journal.note("guided"):
                panel.open(Guide(panel))
            if no_buttons := loop.connect_buttons(pins.pin_factory):
                log.warning("%s Keys 1 to 4 and the on-screen labels stand in for the buttons.", no_buttons)
            for fault in faults:
                log.warning("%s", fault)
            if faults or (no_buttons and common.appliance()):
                panel.warn(" ".join([*faults, no_buttons * common.appliance()]))
            session.journal.back_up()
            panel.tick(0)  # so that the first frame has its order
            camera.start()
            loop.run()
        finally:
            loop.close()
            voice.close()
            if recorder:
                recorder.close()
    return 0
