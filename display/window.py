"""The real screen, its keys and its touches."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pygame

from display.canvas import Canvas
from display.page import Page
from display.painter import button_places, paint
from potboy.errors import PotboyError

BEAT = 3.0  # seconds for which each page of a long message or list is shown
UNSEEN = ("offscreen", "dummy")
KEYS = {
    key: button
    for button, keys in enumerate(
        ((pygame.K_1, pygame.K_s), (pygame.K_2, pygame.K_t), (pygame.K_3, pygame.K_p), (pygame.K_4, pygame.K_b))
    )
    for key in keys
}


class NoScreen(PotboyError):
    pass


@dataclass(frozen=True)
class Touch:
    """A key going down or up, or (with `down` None) a whole tap or hold on a label."""

    button: int
    down: bool | None = None
    held: bool = False


def screenshot(page: Page, path: Path, size: tuple[int, int] = (800, 480)) -> None:
    surface = pygame.Surface(size)
    paint(surface, page)
    with path.open("wb") as file:
        pygame.image.save(surface, file, "png")


def _start_video() -> None:
    """SDL falls back to an invisible screen in silence. That is accepted only when it was asked for."""
    asked = os.environ.get("SDL_VIDEODRIVER")
    desktop = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    for driver in (asked,) if asked else (None, "kmsdrm") if desktop else ("kmsdrm",):
        try:
            if driver:
                os.environ["SDL_VIDEODRIVER"] = driver
            pygame.display.init()
            if asked or pygame.display.get_driver() not in UNSEEN:
                return
        except pygame.error:
            pass
        finally:
            if not asked:
                os.environ.pop("SDL_VIDEODRIVER", None)
        pygame.display.quit()
    raise NoScreen("no display was found")


class Window:
    def __init__(self, rotation: int = 0) -> None:
        _start_video()
        self.driver, self.closed, self._rotation = pygame.display.get_driver(), False, rotation
        console = self.driver.lower() == "kmsdrm"
        try:
            pygame.display.set_mode(
                (0, 0) if console else (800, 480) if rotation % 180 == 0 else (480, 800),
                pygame.FULLSCREEN if console else pygame.RESIZABLE,
            )
        except pygame.error as error:
            pygame.display.quit()
            raise NoScreen(f"the display would not open: {error}") from None
        pygame.display.set_caption("Potboy")
        pygame.mouse.set_visible(not console)
        self._shown: Page | None = None
        self._since, self._beat, self._turning = 0.0, 0, False
        self._pressed: Touch | None = None

    def _upright(self) -> pygame.Surface:
        width, height = pygame.display.get_surface().get_size()
        return pygame.Surface((max(width, 80), max(height, 80))[:: -1 if self._rotation % 180 else 1])

    def show(self, page: Page, now: float) -> bool:
        """Draws a page, unless it would look as the screen already does. Returns whether it drew."""
        if self._shown is None or (page.news, page.prompt) != (self._shown.news, self._shown.prompt):
            self._since = now
        beat = int((now - self._since) / BEAT)
        if page == self._shown and not (self._turning and beat != self._beat):
            return False
        surface = self._upright()
        self._shown, self._beat, self._turning = page, beat, paint(surface, page, beat).turns_pages
        try:
            pygame.display.get_surface().blit(pygame.transform.rotate(surface, -self._rotation), (0, 0))
            pygame.display.flip()
        except pygame.error as error:
            raise NoScreen(f"the display was lost: {error}") from None
        return True

    def touches(self) -> Iterator[Touch]:
        """A finger also raises mouse events, so only those are used."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                self.closed = True
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in KEYS:
                yield Touch(KEYS[event.key], event.type == pygame.KEYDOWN)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
                self._pressed = touch = self._label_at(event.pos)
                if touch:
                    yield touch
            elif event.type == pygame.MOUSEBUTTONUP and event.button == 1 and self._pressed:
                if self._pressed.down:
                    yield Touch(self._pressed.button, False)
                self._pressed = None
            elif event.type in (pygame.VIDEORESIZE, pygame.VIDEOEXPOSE):
                self._shown = None

    def _label_at(self, position: tuple[int, int]) -> Touch | None:
        """A label acts as its button, and its "hold" line as a hold."""
        (x, y), (width, height) = position, pygame.display.get_surface().get_size()
        x, y = {0: (x, y), 90: (y, width - x), 180: (width - x, height - y), 270: (height - y, x)}[self._rotation]
        canvas = Canvas(self._upright())
        for button, place in enumerate(map(canvas.pixels, button_places(canvas.area))):
            if place.collidepoint(x, y):
                on_hold = y > place.centery + place.height // 10 and self._shown and self._shown.labels[button].hold
                return Touch(button, held=True) if on_hold else Touch(button, True)
        return None

    def close(self) -> None:
        pygame.display.quit()
