"""`potboy`, `potboy record`, and whatever else runs the table with its devices."""

import logging
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from display.audio.speech import VoiceError
from display.audio.voice import Voice
from display.screen.window import Window
from games.engine.game import Game
from games.engine.words import Text, phrase
from hardware import cameras, pins, system
from hardware.source import Source
from potboy import checks
from potboy.app.keep_alive import keep_alive
from potboy.app.loop import Loop, stopping_on_signals
from potboy.camera.worker import CameraWorker
from potboy.cli import common
from potboy.config import paths, settings
from potboy.config.settings import Settings
from potboy.errors import EXPECTED
from potboy.inbox import Callback, Inbox
from potboy.panel import phone_controls
from potboy.panel.devices import Component
from potboy.panel.dialogs.guide import Guide
from potboy.panel.dialogs.home import HOMES
from potboy.panel.panel import Panel
from potboy.play.session import Session
from potboy.plugins import house_games
from potboy.recording.recorder import Recorder, check_free
from potboy.store.journal import Journal
from potboy.store.taught import TaughtStore
from potboy.text import device_wording
from vision import images

log = logging.getLogger(__name__)


def usable_settings(args: Namespace, games: Mapping[str, Game]) -> tuple[Settings, list[Text]]:
    """With no keyboard to mend a setting, a table that names the fault and goes on beats a blank screen."""
    path = common.settings_file(args)
    if path is None:
        return Settings(), []
    chosen, faults = settings.read(path, games)
    try:
        if not args.camera:
            _try_recording(chosen.source)
    except (*EXPECTED, OSError) as error:
        fault = settings.Fault(("camera", "source"), phrase("camera.source: {why}", why=str(error)))
        chosen, faults = replace(chosen, source=Settings.source), [*faults, settings.in_file(path, fault)]
    return chosen, [fault.text for fault in faults]


def _try_recording(name: str) -> None:
    """A mistyped name is a fault now, and not a lost camera later."""
    if name != "none" and not cameras.is_live(name):
        cameras.open_source(name, images.load).close()


def _opener(name: str, chosen: Settings) -> Callable[[], Source] | None:
    opener = partial(cameras.open_source, name, images.load, chosen.width, chosen.mains)
    return None if name == "none" else opener if cameras.is_live(name) else partial(cameras.Paced, opener)


def run(args: Namespace, prepare: Callable[[Panel], object] | None = None) -> int:
    """`prepare` may begin a night or open a screen before the loop starts."""
    folder = getattr(args, "record", None)
    if folder:
        check_free(folder)
    if args.camera:
        _try_recording(args.camera)
    games, game_faults = house_games.load(paths.house_games())
    chosen, settings_faults = usable_settings(args, games)
    chosen = common.with_language(args, chosen)
    source = args.camera or chosen.source
    session = Session.resuming(games, Journal.at_table(args.journal or paths.journal(), keep_alive))
    taught_file = getattr(args, "taught", None) or paths.taught()
    taught, inbox = TaughtStore(taught_file), Inbox()
    camera = CameraWorker(_opener(source, chosen), taught.taught, inbox, live=cameras.is_live(source))

    def voice_failed(error: VoiceError) -> None:
        inbox.put(
            Callback(lambda: _report(panel, Component.SOUND, [device_wording.voice_fault(error)], system.is_service()))
        )

    voice = Voice(checks.manner(chosen), voice_failed)
    panel = Panel(session, camera, taught, chosen, HOMES, voice)
    panel.appliance.settings_file = args.settings or paths.settings()
    panel.appliance.set_voice = lambda changed: voice.change(checks.manner(changed))
    loop = Loop(panel, inbox, lambda: Window(panel.settings.rotation))
    loop.closable = not system.is_service()
    recorder, phones = None, phone_controls.connect(panel, inbox, paths.phones(), taught_file)
    with stopping_on_signals(panel):
        try:
            if args.phones:  # first, so that an address which is refused begins no night
                phones.listen(args.phones)
            if prepare:
                prepare(panel)
            elif folder:
                recorder = Recorder(folder, loop, common.settings_file(args))
            elif not session.has_night and camera.open_source and not session.journal.note("guided"):
                panel.open(Guide(panel))
            phone_controls.start(panel, phones)
            _report(panel, Component.SETTINGS, settings_faults)
            _report(panel, Component.GAMES, list(game_faults))
            if no_buttons := loop.connect_buttons(pins.pin_factory):
                instead = phrase("Keys 1 to 4 and the on-screen labels stand in for the buttons.")
                _report(panel, Component.BUTTONS, [no_buttons, instead], system.is_service())
            session.journal.back_up()
            loop.instruct_camera()
            if cameras.is_live(source):
                camera.keep_pose(paths.camera_pose())
            camera.start()
            loop.run()
        finally:
            loop.close()
            voice.close()
            if recorder:
                recorder.close()
    return 0


def _report(panel: Panel, part: Component, faults: list[Text], on_screen: bool = True) -> None:
    """A desk's computer is not expected to have buttons or a speaker, so their faults may be only logged."""
    if faults:
        words = panel.appliance.faults[part] = " ".join(map(panel.words.sentence, faults))
        log.warning("%s", words)
        if on_screen:
            panel.warn(words, lasting=True)
