"""Builds the table from its parts, and runs the main loop."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from display.screen.window import UNSEEN, NoScreen, Window
from games.engine.words import phrase
from hardware import system
from hardware.source import Source
from potboy.app.stick_watch import StickWatch
from potboy.camera.orders import CameraState, Observation
from potboy.camera.worker import CameraWorker
from potboy.config import journal_notes, paths
from potboy.inbox import Edge, Inbox
from potboy.panel.controls import Controls
from potboy.panel.devices import Devices, Leaving
from potboy.panel.dialogs import rescue
from potboy.panel.dialogs.phone_menu import Showing
from potboy.panel.panel import Panel
from potboy.panel.ui import VoiceOutput
from potboy.phones.host.errands import Errands
from potboy.phones.host.service import Phones
from potboy.play.referee import Referee
from potboy.play.table import Table
from potboy.recording.recorder import Recorder
from potboy.store import bundle
from potboy.store.taught import TaughtStore

PAUSE, RESTING_PAUSE = 0.02, 0.12  # seconds from one turn of the loop to the next
RETRY = 5.0  # seconds between attempts to open the screen
log = logging.getLogger(__name__)


class Loop:
    """Devices and the clock are passed in, so tests and the demo run this same loop.

    With no `open_source` there is no camera, and with no `taught_file` what is learnt is not kept.
    """

    def __init__(
        self,
        table: Table,
        open_source: Callable[[], Source] | None = None,
        *,
        is_film: bool = False,
        taught_file: Path | None = None,
        keeps_lessons: bool = True,
        voice: VoiceOutput | None = None,
        inbox: Inbox | None = None,
        open_window: Callable[[], Window] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        table.settings = journal_notes.adopt(table.session.journal, table.settings, table.settings_file)
        taught, self.inbox = TaughtStore(taught_file, keeps_lessons), inbox or Inbox()
        self.table, self.camera = table, CameraWorker(open_source, taught.taught, self.inbox, is_film)
        taught.on_answer = self.camera.answered
        self.devices = Devices(self.camera, taught)
        self.panel = Panel(table, Referee(table, taught, holds_results=not is_film), self.devices, voice)
        self.controls = Controls(self.panel, self.inbox, clock)
        self.phones: Phones | None = None
        self.window: Window | None = None
        self._listener: Callable[[Observation], None] = lambda observation: None
        self.closable = True  # by closing its window
        self._taught_file, self._open_window, self._clock = taught_file, open_window, clock
        self._tried = self._fed = -RETRY * 2
        self._screen_fault = ""

    def connect_phones(self, file: Path | None = None) -> Phones:
        """They are off. Their links are kept in `file`."""
        errands = Errands(self.table, self.camera, self._taught_file)
        if self.table.session.journal.path == paths.journal().resolve():
            errands.restart = partial(setattr, self.devices, "leaving", Leaving.RESTART)
        self.phones = self.devices.phones = Phones(self.table, self.inbox, errands, file)
        return self.phones

    def resume_phones(self, seconds: float | None = None) -> None:
        """As they were left. If `--phones` has them listening already, the screen shows their code."""
        assert self.phones
        asked = self.phones.on
        self.phones.resume()
        if asked:
            self.panel.ui.open(Showing(self.panel.ui, self.phones, seconds))

    def watch_for_stick(self) -> StickWatch:
        """Only for a table that keeps its data in the data folder."""
        others = partial(paths.with_a_backup, self.table.settings_file, self._taught_file)
        offer = partial(rescue.offer_restore, self.panel.ui, self.restore)
        return StickWatch(self.table.session.journal, self.inbox, others, offer)

    def restore(self, backup: Path) -> None:
        with self.table.session.journal.busy():
            bundle.stage(backup, paths.folder())
        self.devices.leaving = Leaving.RESTART

    def record(self, folder: Path) -> Recorder:
        recorder = Recorder(folder, self.table, self.devices.taught.taught.samples, self.inbox)
        self.camera.tap, self._listener = recorder.frame, recorder.observation
        return recorder

    @contextmanager
    def stopping_on_signals(self) -> Iterator[None]:
        """Must be in place before SDL starts, which would otherwise turn SIGTERM into an event."""

        def stop(number: int, frame: object) -> None:
            self.devices.leaving = Leaving.QUIT

        before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def run(self, between: Callable[[], object] = lambda: None) -> None:
        system.notify("READY=1")
        while True:
            began = time.monotonic()
            self.step()
            between()
            self._ask_to_leave()
            if self.devices.leaving or self._deserted():
                break
            self.camera.resting = self.panel.resting
            pause = RESTING_PAUSE if self.camera.resting else PAUSE
            time.sleep(max(PAUSE / 4, began + pause - time.monotonic()))
        system.notify("STOPPING=1")

    def _ask_to_leave(self) -> None:
        asked = self.devices.leaving
        if asked is Leaving.POWER_OFF and not self.closable and (why_not := system.power_off()):
            refusal = phrase("The Pi would not shut down: {why}", why=why_not)
        elif asked is Leaving.CONSOLE and (why_not := system.open_console()):
            refusal = phrase("There is no login prompt: {why}", why=why_not)
        else:
            return
        if self.devices.leaving is asked:  # or else systemd has told us to stop meanwhile, which must stand
            self.devices.leaving = None
            self.table.tell(refusal)

    def _deserted(self) -> bool:
        """A film has run out, and nobody has a screen or a button with which to go on."""
        ended, seen = self.camera.state is CameraState.ENDED, self.window and self.window.driver not in UNSEEN
        return self.closable and ended and self.inbox.empty() and not (seen or self.controls.buttons)

    def step(self) -> None:
        now = self._clock()
        if now - self._fed >= 1:
            self._fed = now
            self.camera.check_pulse()
            # Only a new process frees a camera from a hung thread. That must not cost the night or the table.
            if not (self.camera.needs_restart and self.table.session.journal.saving and system.may_crash()):
                system.notify("WATCHDOG=1")
        self.panel.tick(now)
        self.controls.poll(self.window)
        if self.window and self.window.closed and self.closable:
            self.devices.leaving = Leaving.QUIT
        self._take_messages()
        self.controls.tend(now)
        self._show(now)
        if self.phones:  # after the screen, which must not wait for them
            self.phones.tend()

    def _take_messages(self) -> None:
        while not self.inbox.empty():
            message = self.inbox.get()
            if isinstance(message, Edge):
                self.controls.take(message)
                continue
            if isinstance(message, Observation):
                self._listener(message)
            self.panel.receive(message)

    def _show(self, now: float) -> None:
        page = self.controls.page()
        if self.controls.buttons:
            self.controls.buttons.light([label.live for label in page.labels])
        try:
            if self.window is None and self._open_window and now - self._tried >= RETRY:
                self._tried = now
                self.window, self._screen_fault = self._open_window(), ""
            if self.window:
                self.devices.screen = self.window.driver
                self.window.rotate(self.table.settings.rotation)
                self.window.show(page, now, self.panel.ui.screen)
        except NoScreen as error:
            if str(error) != self._screen_fault:
                log.warning("No screen: %s. Play goes on, and it is tried again every %g seconds.", error, RETRY)
            self._screen_fault = str(error)
            self._close_window()
        except Exception:
            with self.panel.guard(showing=True):
                raise

    def _close_window(self) -> None:
        if self.window:
            self.window.close()
        self.window = None
        self.controls.keys_down.clear()

    def close(self) -> None:
        self.camera.stop()
        if self.phones:
            self.phones.close()
        if self.controls.buttons:
            self.controls.buttons.close()
        self._close_window()
        self.table.session.journal.close()
