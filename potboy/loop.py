"""The main loop: it joins a table to its screen, buttons, lamps and systemd."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from display.window import UNSEEN, NoScreen, Window
from hardware import system
from hardware.buttons import Panel, Press, Presses
from hardware.pins import PinError
from potboy.dialogs.guide import BUTTONS
from potboy.eye import Seen
from potboy.table import Table

PAUSE = 0.02
RETRY = 5.0  # seconds between attempts to open the screen
log = logging.getLogger(__name__)


@contextmanager
def stopping_on_signals(table: Table) -> Iterator[None]:
    """Must be in place before SDL starts, which would otherwise turn SIGTERM into an event."""

    def stop(number: int, frame: object) -> None:
        table.leaving = "quit"

    before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Loop:
    """`listener` is told of each press and each reading, in the order in which the table takes them."""

    def __init__(
        self, table: Table, open_window: Callable[[], Window] | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.table, self._open_window, self._clock = table, open_window, clock
        self.window: Window | None = None
        self.listener: Callable[[Press[int] | Seen], None] = lambda event: None
        self.closable = True  # by closing its window
        self._panel: Panel | None = None
        self._edges: SimpleQueue[tuple[int, bool, float, int]] = SimpleQueue()
        self._presses: Presses[int] = Presses()
        self._keys: set[int] = set()
        self._stuck: set[int] = set()
        self._tried = self._fed = -RETRY * 2
        self._screen_fault = ""

    def connect_buttons(self, factory: Callable[[], Any]) -> str:
        """Returns why there are none, if there are none. Keys and touches still work."""
        settings = self.table.settings
        try:
            self._panel = Panel(factory(), settings.pins, settings.lamps, self._edge)
        except PinError as error:
            return str(error)
        self._stuck = {button for button, down in enumerate(self._panel.held_down()) if down}
        for button in self._stuck:
            self.table.warn(f"The {BUTTONS[button]} button is stuck down.")
        return ""

    def _edge(self, button: int, down: bool) -> None:
        self._edges.put((button, down, self._clock(), self.table.screen))

    def _is_down(self, button: int) -> bool:
        return button in self._keys or bool(self._panel and self._panel.held_down()[button])

    def run(self, between: Callable[[], object] = lambda: None) -> None:
        system.notify("READY=1")
        while True:
            self.step()
            between()
            if self.table.leaving == "power off" and (why_not := system.power_off()) and not self.closable:
                self.table.leaving = ""
                self.table.warn(f"The Pi would not shut down: {why_not}.")
            if self.table.leaving or self._deserted():
                break
            time.sleep(PAUSE)
        system.notify("STOPPING=1")

    def _deserted(self) -> bool:
        """A film has run out, and nobody has a screen or a button with which to go on."""
        eye, seen = self.table.eye, self.window and self.window.driver not in UNSEEN
        return self.closable and eye.state == "film ended" and eye.events.empty() and not (seen or self._panel)

    def step(self) -> None:
        table, now = self.table, self._clock()
        if now - self._fed >= 1:
            self._fed = now
            system.notify("WATCHDOG=1")
        table.tick(now)
        self._take_touches()
        while not self._edges.empty():
            self._press(self._presses.edge(*self._edges.get()))
        for hold in self._presses.holds(now, self._is_down):
            self._press(hold)
        stuck = {b for b in self._stuck if self._is_down(b)} | set(self._presses.stuck(now, self._is_down))
        for button in stuck - self._stuck:
            table.warn(f"The {BUTTONS[button]} button is stuck down.")
        self._stuck = stuck
        while not table.eye.events.empty():
            event = table.eye.events.get()
            if isinstance(event, Seen):
                self.listener(event)
            table.see(event)
        self._show(now)

    def _take_touches(self) -> None:
        for touch in self.window.touches() if self.window else ():
            if touch.down is None:
                self._press(Press(touch.button, touch.held, self.table.screen))
            else:
                (self._keys.add if touch.down else self._keys.discard)(touch.button)
                self._edge(touch.button, touch.down)
        if self.window and self.window.closed and self.closable:
            self.table.leaving = "quit"

    def _press(self, press: Press[int] | None) -> None:
        if press:
            if press.tag == self.table.screen:
                self.listener(press)
            self.table.press(press.button, press.held, press.tag)

    def _show(self, now: float) -> None:
        page = self.table.page()
        if self._panel:
            self._panel.light([label.live for label in page.labels])
        try:
            if self.window is None and self._open_window and now - self._tried >= RETRY:
                self._tried = now
                self.window, self._screen_fault = self._open_window(), ""
            if self.window:
                self.window.show(page, now)
        except NoScreen as error:
            if str(error) != self._screen_fault:
                log.warning("No screen: %s. Play goes on, and it is tried again every %g seconds.", error, RETRY)
            self._screen_fault = str(error)
            self._close_window()

    def _close_window(self) -> None:
        if self.window:
            self.window.close()
        self.window = None

    def close(self) -> None:
        self.table.eye.stop()
        if self._panel:
            self._panel.close()
        self._close_window()
        self.table.keeper.journal.close()
