"""Turns the edges of buttons and keys, and touches, into presses of the panel. It also lights the lamps."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

from display.page import Hold, Page
from display.screen.window import Tap, Window
from games.engine.words import phrase
from hardware.buttons import HOLD, LINGER, SLOW_HOLD, Buttons, Press, Presses
from hardware.pins import PinError
from potboy.checks import BUTTONS, Component
from potboy.inbox import Edge, Inbox
from potboy.panel import touching
from potboy.panel.panel import Panel

DOUBLE_TAP = 0.5  # seconds for which a button is deaf to taps, once it has moved the game on
GLANCE = 0.2  # seconds before a hold shows, so that taps do not flicker


class Controls:
    def __init__(self, panel: Panel, inbox: Inbox, clock: Callable[[], float]) -> None:
        self._panel, self._ui, self._inbox, self._clock = panel, panel.ui, inbox, clock
        self.buttons: Buttons | None = None
        self.keys_down: set[int] = set()
        self._presses: Presses[int] = Presses()
        self._moved_on: dict[int, float] = {}  # when each button last moved the game on
        self._stuck: set[int] = set()
        self._polled = -inf

    def connect(self, factory: Callable[[], Any]) -> str:
        """Returns why there are no buttons, if there are none. Keys and touches still work."""
        settings = self._ui.table.settings
        try:
            self.buttons = Buttons(factory(), settings.pins, settings.lamps, self._on_edge)
        except PinError as error:
            return str(error)
        except Exception as error:  # lgpio and gpiozero raise errors of their own on a board that they do not know
            return f"The buttons cannot be used: {error!r}."
        self._note_stuck({button for button, down in enumerate(self.buttons.held_down()) if down})
        return ""

    def _on_edge(self, button: int, down: bool) -> None:
        self._inbox.put(Edge(button, down, self._clock(), self._ui.screen))

    def poll(self, window: Window | None) -> None:
        """Keys and touches bear no time. A release is dated as early as it can be, or a slow redraw would be a hold."""
        self._presses.hold = SLOW_HOLD if self._ui.dialog.slow_holds else HOLD
        before, self._polled = self._polled, self._clock()
        for touch in window.touches() if window else ():
            if isinstance(touch, Tap):
                touching.touch(self._panel, touch.gesture, touch.tag)
            elif touch.down is None:
                self._press(Press(touch.button, touch.held, self._ui.screen))
            else:
                (self.keys_down.add if touch.down else self.keys_down.discard)(touch.button)
                self._inbox.put(Edge(touch.button, touch.down, self._polled if touch.down else before, self._ui.screen))

    def take(self, edge: Edge) -> None:
        if press := self._presses.edge(edge.button, edge.down, edge.t, edge.screen):
            self._press(press)

    def tend(self, now: float) -> None:
        """Acts on holds that have lasted long enough, and reports a button that never comes up."""
        for hold in self._presses.holds(now, self._is_down):
            self._press(hold)
        self._note_stuck({*filter(self._is_down, self._stuck), *self._presses.stuck(now, self._is_down)})

    def _is_down(self, button: int) -> bool:
        return button in self.keys_down or bool(self.buttons and self.buttons.held_down()[button])

    def _note_stuck(self, stuck: set[int]) -> None:
        faults = self._panel.devices.faults
        if self._stuck and not stuck:
            faults.pop(Component.BUTTONS, None)
        for button in stuck - self._stuck:
            faults[Component.BUTTONS] = phrase("The {button} button is stuck down.", button=BUTTONS[button])
            self._ui.warn(faults[Component.BUTTONS])
        self._stuck = stuck

    def _press(self, press: Press[int]) -> None:
        """The second tap of a double would answer for the next player, so it does nothing."""
        screen, now = self._ui.screen, self._clock()
        doubled = not press.held and now - press.lasted - self._moved_on.get(press.button, -inf) < DOUBLE_TAP
        if not doubled:
            self._panel.press(press.button, press.held, press.tag, lingered=press.lasted >= LINGER)
        if self._ui.screen != screen and self._ui.dialog.decides:
            self._moved_on[press.button] = now

    def page(self) -> Page:
        """The panel's, with any hold that is under way."""
        page = self._panel.page()
        for button, lasted in self._presses.under_way(self._clock()).items():
            if lasted > GLANCE and page.labels[button].hold:
                return replace(page, hold=Hold(button, min(1, lasted / self._presses.hold)))
        return page
