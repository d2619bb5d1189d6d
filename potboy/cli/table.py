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
from potboy.app.loop import Loop
from potboy.checks import Component
from potboy.cli import common
from potboy.config import paths, settings
from potboy.config.keeper_code import KeeperCode
from potboy.config.settings import Settings
from potboy.errors import EXPECTED
from potboy.inbox import Callback, Inbox
from potboy.panel.devices import Leaving
from potboy.play.session import Session
from potboy.play.table import Table
from potboy.plugins import house_games
from potboy.recording.recorder import check_free
from potboy.store import bundle
from potboy.store.files import JournalError
from potboy.store.journal import Journal
from potboy.text import device_wording, wording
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
            _try_film(chosen.source)
    except (*EXPECTED, OSError) as error:
        fault = settings.Fault(("camera", "source"), phrase("camera.source: {why}", why=str(error)))
        chosen, faults = replace(chosen, source=Settings.source), [*faults, settings.in_file(path, fault)]
    return chosen, [fault.text for fault in faults]


def _try_film(name: str) -> None:
    """A mistyped name is a fault now, and not a lost camera later."""
    if cameras.is_film(name):
        cameras.open_source(name, images.load).close()


def _opener(name: str, chosen: Settings) -> Callable[[], Source] | None:
    opener = partial(cameras.open_source, name, images.load, chosen.width, chosen.mains)
    return None if name == "none" else opener if cameras.is_live(name) else partial(cameras.Paced, opener)


def run(args: Namespace, prepare: Callable[[Loop], object] | None = None) -> int:
    """`prepare` may begin a night or open a screen before the loop starts."""
    folder = getattr(args, "record", None)
    if folder:
        check_free(folder)
    if args.camera:
        _try_film(args.camera)
    replaced = _finish_restoring()
    games, game_faults = house_games.load(paths.house_games())
    chosen, settings_faults = usable_settings(args, games)
    source = args.camera or chosen.source
    trial = cameras.is_film(source) and not args.journal  # like a script, it stores nothing unless it is told where
    journal = Journal() if trial else Journal.at_table(args.journal or paths.journal(), keep_alive)
    session = Session.resuming(games, journal)
    table = Table(session, common.with_language(args, chosen), args.settings or paths.settings())
    table.code = KeeperCode(paths.keeper_code())

    def voice_failed(error: VoiceError) -> None:
        faults = [device_wording.voice_fault(error)]
        inbox.put(Callback(lambda: _report(loop, Component.SOUND, faults, system.is_service())))

    inbox = Inbox()  # before the voice, whose thread may fail at once
    voice = Voice(checks.manner(table.settings), voice_failed)
    loop = Loop(
        table,
        _opener(source, chosen),
        is_film=cameras.is_film(source),
        taught_file=getattr(args, "taught", None) or paths.taught(),
        keeps_lessons=not trial or bool(getattr(args, "taught", None)),
        voice=voice,
        inbox=inbox,
        open_window=lambda: Window(table.settings.rotation),
    )
    loop.devices.set_voice = lambda changed: voice.change(checks.manner(changed))
    loop.closable = not system.is_service()
    recorder, phones, stick = None, loop.connect_phones(paths.phones()), loop.watch_for_stick()
    with loop.stopping_on_signals():
        try:
            if args.phones:  # first, so that an address which is refused begins no night
                phones.listen(args.phones)
            if prepare:
                prepare(loop)
            elif folder:
                recorder = loop.record(folder)
            elif not session.has_night and loop.camera.open_source and not session.journal.note("guided"):
                loop.panel.menus.guide()
            loop.resume_phones()
            _report(loop, Component.SETTINGS, settings_faults)
            _report(loop, Component.GAMES, list(game_faults))
            if no_buttons := loop.controls.connect(pins.pin_factory):
                instead = phrase("Keys 1 to 4 and the on-screen labels stand in for the buttons.")
                _report(loop, Component.BUTTONS, [no_buttons, instead], system.is_service())
            session.journal.back_up()
            loop.panel.refresh()  # so that the first frame has its order
            if cameras.is_live(source):
                loop.camera.keep_pose(paths.camera_pose())
            if replaced:
                loop.panel.ui.warn(replaced, lasting=True)
            if not (trial or args.journal):
                stick.start()
            loop.camera.start()
            loop.run()
        finally:
            stick.stop()
            loop.close()
            voice.close()
            if recorder:
                recorder.close()
    return run(args) if loop.devices.leaving is Leaving.RESTART and loop.closable else 0  # or else systemd does that


def _finish_restoring() -> Text:
    try:
        kept = bundle.finish(paths.folder())
    except JournalError as error:
        return phrase("The backup was not restored. {why}.", why=wording.cause(error))
    return phrase("The backup is restored. What it replaced is kept in {folder}.", folder=kept.name) if kept else ""


def _report(loop: Loop, component: Component, faults: list[Text], on_screen: bool = True) -> None:
    """A desk's computer is not expected to have buttons or a speaker, so their faults may be only logged."""
    if faults:
        words = loop.devices.faults[component] = " ".join(map(loop.table.words.sentence, faults))
        log.warning("%s", words)
        if on_screen:
            loop.panel.ui.warn(words, lasting=True)
