"""The main loop: it joins the panel to its screen, buttons, lamps and systemd."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import Any

from display.page import Hold, Page
from display.screen.window import UNSEEN, NoScreen, Tap, Window
from games.engine.words import phrase
from hardware import system
from hardware.buttons import HOLD, LINGER, SLOW_HOLD, Buttons, Press, Presses
from hardware.pins import PinError
from potboy.inbox import CameraState, Edge, Inbox, Observation
from potboy.panel import touching
from potboy.panel.devices import BUTTONS, Component
from potboy.panel.panel import Leaving, Panel

PAUSE = 0.02
DOUBLE_TAP = 0.5  # seconds for which a button is deaf to taps, once it has moved the game on
GLANCE = 0.2  # seconds before a hold shows, so that taps do not flicker
RETRY = 5.0  # seconds between attempts to open the screen
log = logging.getLogger(__name__)


@contextmanager
def stopping_on_signals(panel: Panel) -> Iterator[None]:
    """Must be in place before SDL starts, which would otherwise turn SIGTERM into an event."""

    def stop(number: int, frame: object) -> None:
        panel.leaving = Leaving.QUIT

    before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Loop:
    """`listener` is told of each observation, just before the panel is."""

    def __init__(
        self,
        panel: Panel,
        inbox: Inbox,
        open_window: Callable[[], Window] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.panel, self._open_window, self._clock = panel, open_window, clock
        self.inbox = inbox
        self.window: Window | None = None
        self.listener: Callable[[Observation], None] = lambda observation: None
        self.closable = True  # by closing its window
        self._buttons: Buttons | None = None
        self._presses: Presses[int] = Presses()
        self._moved_on: dict[int, float] = {}  # when each button last did that
        self._keys: set[int] = set()
        self._stuck: set[int] = set()
        self._tried = self._fed = self._polled = -RETRY * 2
        self._screen_fault = ""

    def connect_buttons(self, factory: Callable[[], Any]) -> str:
        """Returns why there are none, if there are none. Keys and touches still work."""
        settings = self.panel.settings
        try:
            self._buttons = Buttons(factory(), settings.pins, settings.lamps, self._edge)
        except PinError as error:
            return str(error)
        except Exception as error:  # lgpio and gpiozero raise errors of their own on a board that they do not know
            return f"The buttons cannot be used: {error!r}."
        self._note_stuck({button for button, down in enumerate(self._buttons.held_down()) if down})
        return ""

    def _note_stuck(self, stuck: set[int]) -> None:
        faults = self.panel.appliance.faults
        if self._stuck and not stuck:
            faults.pop(Component.BUTTONS, None)
        for button in stuck - self._stuck:
            faults[Component.BUTTONS] = phrase("The {button} button is stuck down.", button=BUTTONS[button])
            self.panel.warn(faults[Component.BUTTONS])
        self._stuck = stuck

    def instruct_camera(self) -> None:
        """So that the first frame has its order."""
        self.panel.tick(0)
        self.panel.camera.settings = self.panel.settings

    def _edge(self, button: int, down: bool) -> None:
        self.inbox.put(Edge(button, down, self._clock(), self.panel.screen))

    def _is_down(self, button: int) -> bool:
        return button in self._keys or bool(self._buttons and self._buttons.held_down()[button])

    def run(self, between: Callable[[], object] = lambda: None) -> None:
        system.notify("READY=1")
        while True:
            began = time.monotonic()
            self.step()
            between()
            self._ask_to_leave()
            if self.panel.leaving or self._deserted():
                break
            time.sleep(max(PAUSE / 4, began + PAUSE - time.monotonic()))
        system.notify("STOPPING=1")

    def _ask_to_leave(self) -> None:
        panel, asked = self.panel, self.panel.leaving
        if asked is Leaving.POWER_OFF and not self.closable and (why_not := system.power_off()):
            refusal = phrase("The Pi would not shut down: {why}", why=why_not)
        elif asked is Leaving.CONSOLE and (why_not := system.open_console()):
            refusal = phrase("There is no login prompt: {why}", why=why_not)
        else:
            return
        if panel.leaving is asked:  # or else systemd has told us to stop meanwhile, which must stand
            panel.leaving = None
            panel.warn(refusal)

    def _deserted(self) -> bool:
        """A film has run out, and nobody has a screen or a button with which to go on."""
        ended, seen = self.panel.camera.state is CameraState.ENDED, self.window and self.window.driver not in UNSEEN
        return self.closable and ended and self.inbox.empty() and not (seen or self._buttons)

    def step(self) -> None:
        panel, now = self.panel, self._clock()
        if now - self._fed >= 1:
            self._fed = now
            panel.camera.check_pulse()
            # Only a new process frees a camera from a hung thread. That must not cost the night or the table.
            if not (panel.camera.needs_restart and panel.session.journal.saving and system.may_crash()):
                system.notify("WATCHDOG=1")
        panel.tick(now)
        self._presses.hold = SLOW_HOLD if panel.dialog.slow_holds else HOLD
        self._take_touches()
        self._take_messages()
        for hold in self._presses.holds(now, self._is_down):
            self._press(hold)
        self._note_stuck({b for b in self._stuck if self._is_down(b)} | set(self._presses.stuck(now, self._is_down)))
        panel.camera.settings = panel.settings
        self._show(now)
        if panel.appliance.phones:  # after the screen, which must not wait for them
            panel.appliance.phones.tend()

    def _take_messages(self) -> None:
        while not self.inbox.empty():
            message = self.inbox.get()
            if isinstance(message, Edge):
                self._press(self._presses.edge(message.button, message.down, message.t, message.screen))
                continue
            if isinstance(message, Observation):
                self.listener(message)
            self.panel.receive(message)

    def _take_touches(self) -> None:
        """These bear no time, so a release is dated as early as it can be: a slow redraw must not make a tap a hold."""
        before, self._polled = self._polled, self._clock()
        for touch in self.window.touches() if self.window else ():
            if isinstance(touch, Tap):
                touching.touch(self.panel, touch.gesture, touch.tag)
            elif touch.down is None:
                self._press(Press(touch.button, touch.held, self.panel.screen))
            else:
                (self._keys.add if touch.down else self._keys.discard)(touch.button)
                self.inbox.put(
                    Edge(touch.button, touch.down, self._polled if touch.down else before, self.panel.screen)
                )
        if self.window and self.window.closed and self.closable:
            self.panel.leaving = Leaving.QUIT

    def _press(self, press: Press[int] | None) -> None:
        """The second tap of a double would answer for the next player, so it does nothing."""
        if press is None:
            return
        panel, now = self.panel, self._clock()
        screen = panel.screen
        doubled = not press.held and now - press.lasted - self._moved_on.get(press.button, -inf) < DOUBLE_TAP
        if not doubled:
            panel.press(press.button, press.held, press.tag, lingered=press.lasted >= LINGER)
        if panel.screen != screen and panel.dialog.decides:
            self._moved_on[press.button] = now

    def page(self) -> Page:
        """The panel's, with any hold that is under way."""
        page = self.panel.page()
        for button, lasted in self._presses.under_way(self._clock()).items():
            if lasted > GLANCE and page.labels[button].hold:
                return replace(page, hold=Hold(button, min(1, lasted / self._presses.hold)))
        return page

    def _show(self, now: float) -> None:
        page = self.page()
        if self._buttons:
            self._buttons.light([label.live for label in page.labels])
        try:
            if self.window is None and self._open_window and now - self._tried >= RETRY:
                self._tried = now
                self.window, self._screen_fault = self._open_window(), ""
            if self.window:
                self.panel.appliance.screen = self.window.driver
                self.window.rotate(self.panel.settings.rotation)
                self.window.show(page, now, self.panel.screen)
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
        self._keys.clear()

    def close(self) -> None:
        self.panel.camera.stop()
        if self.panel.appliance.phones:
            self.panel.appliance.phones.close()
        if self._buttons:
            self._buttons.close()
        self._close_window()
        self.panel.session.journal.close()
