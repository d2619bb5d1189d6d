"""The real screen, its keys and its touches."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pygame

from display.errors import DisplayError
from display.page import Page
from display.screen.canvas import Canvas
from display.screen.frames import Frames, still
from display.screen.painter import button_places
from display.screen.touch import Gesture, Swipe

LARGEST = (1920, 1080)  # a larger screen is drawn at this size and enlarged, since drawing holds up presses
SWIPE = 44  # layout units that a finger drags for each step: a line of a list
MOUSE = (-1, -1)  # in place of a finger's panel and number
UNSEEN = ("offscreen", "dummy")
KEYS = {
    key: button
    for button, keys in enumerate(
        ((pygame.K_1, pygame.K_s), (pygame.K_2, pygame.K_t), (pygame.K_3, pygame.K_p), (pygame.K_4, pygame.K_b))
    )
    for key in keys
}


class NoScreen(DisplayError):
    pass


@dataclass(frozen=True)
class Touch:
    """A key going down or up, or (with `down` None) a whole tap or hold on a label."""

    button: int
    down: bool | None = None
    held: bool = False


@dataclass(frozen=True)
class Tap:
    """A gesture on the page itself."""

    gesture: Gesture
    tag: int  # of the page that was shown when the finger landed


@dataclass(frozen=True)
class _Contact:
    """A finger, or the mouse's button, that is down."""

    at: tuple[float, float]
    tag: int
    button: int | None = None  # whose label it is on
    pressing: bool = False  # and whether it keeps that button down
    spot: Gesture | None = None


def drawn_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1, max(LARGEST) / max(*size, 1), min(LARGEST) / max(min(size), 1))
    return round(size[0] * scale), round(size[1] * scale)


def screenshot(page: Page, path: Path, size: tuple[int, int] = (800, 480)) -> None:
    with path.open("wb") as file:
        pygame.image.save(still(page, size), file, "png")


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
            if console:
                whole = pygame.display.get_desktop_sizes()[0]
                os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
                # With SCALED, the graphics chip does the enlarging.
                pygame.display.set_mode(
                    drawn_size(whole), pygame.FULLSCREEN | (pygame.SCALED if drawn_size(whole) != whole else 0)
                )
            else:
                pygame.display.set_mode((800, 480) if rotation % 180 == 0 else (480, 800), pygame.RESIZABLE)
        except (pygame.error, IndexError) as error:
            pygame.display.quit()
            raise NoScreen(f"the display would not open: {error}") from None
        pygame.display.set_caption("Potboy")
        pygame.mouse.set_visible(not console)
        self._frames: Frames | None = None
        self._tag, self._stale = 0, True
        self._contacts: dict[tuple[int, int], _Contact] = {}

    def rotate(self, rotation: int) -> None:
        self._stale |= rotation != self._rotation
        self._rotation = rotation

    def show(self, page: Page, now: float, tag: int = 0) -> bool:
        """Draws whatever would look different from what is on the screen. Returns whether it drew."""
        self._tag = tag
        try:
            screen = pygame.display.get_surface()
            width, height = (max(side, 80) for side in drawn_size(screen.get_size()))
            size = (height, width) if self._rotation % 180 else (width, height)
            if self._frames is None or self._frames.image.get_size() != size:
                self._frames = Frames(size)
            changed, image = self._frames.advance(page, now), self._frames.image
            if not (changed or self._stale):
                return False
            if (width, height) != screen.get_size():
                screen.blit(pygame.transform.scale(self._turned(image), screen.get_size()), (0, 0))
            else:
                part = changed if changed and not self._stale else image.get_rect()
                right, foot = size[0] - part.right, size[1] - part.bottom
                corners = {0: part.topleft, 90: (foot, part.x), 180: (right, foot), 270: (part.y, right)}
                screen.blit(self._turned(image.subsurface(part)), corners[self._rotation])
            self._stale = False
            pygame.display.flip()
        except pygame.error as error:
            raise NoScreen(f"the display was lost: {error}") from None
        return True

    def _turned(self, image: pygame.Surface) -> pygame.Surface:
        return pygame.transform.rotate(image, -self._rotation) if self._rotation else image

    @property
    def _canvas(self) -> Canvas | None:
        return self._frames.canvas if self._frames else None

    def touches(self) -> Iterator[Touch | Tap]:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                self.closed = True
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in KEYS:
                yield Touch(KEYS[event.key], event.type == pygame.KEYDOWN)
            elif event.type in (pygame.FINGERDOWN, pygame.FINGERUP):
                if self.driver != "cocoa":  # where fingers are on the trackpad, and not on the screen
                    move = self._land if event.type == pygame.FINGERDOWN else self._lift
                    yield from move((event.touch_id, event.finger_id), self._upright(event.x, event.y))
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                # On a desktop a finger raises these too. Under KMSDRM it does not.
                if event.button == pygame.BUTTON_LEFT and not getattr(event, "touch", False):
                    width, height = pygame.display.get_surface().get_size()
                    move = self._land if event.type == pygame.MOUSEBUTTONDOWN else self._lift
                    yield from move(MOUSE, self._upright(event.pos[0] / width, event.pos[1] / height))
            elif event.type in (pygame.VIDEORESIZE, pygame.VIDEOEXPOSE):
                self._stale = True

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        """From fractions of the panel to pixels of the page."""
        x, y = {0: (x, y), 90: (y, 1 - x), 180: (1 - x, 1 - y), 270: (1 - y, x)}[self._rotation]
        width, height = self._canvas.surface.get_size() if self._canvas else (0, 0)
        return min(x * width, width - 1), min(y * height, height - 1)

    def _land(self, finger: tuple[int, int], at: tuple[float, float]) -> Iterator[Touch]:
        """A label acts as its button, and its "hold" line as a hold."""
        canvas, page = self._canvas, self._frames and self._frames.page
        if not (canvas and page):
            return
        self._contacts.pop(finger, None)  # its lifting was lost
        for button, place in enumerate(map(canvas.pixels, button_places(canvas.area))):
            if place.collidepoint(at):
                if any(contact.button == button for contact in self._contacts.values()):
                    return  # a second finger on one label
                on_hold = page.labels[button].hold and at[1] > place.centery + place.height // 10
                self._contacts[finger] = _Contact(at, self._tag, button, not on_hold)
                yield Touch(button, held=True) if on_hold else Touch(button, True)
                return
        spots = [spot for place, spot in canvas.spots if place.collidepoint(at)]
        if spots:
            self._contacts[finger] = _Contact(at, self._tag, spot=spots[-1])

    def _lift(self, finger: tuple[int, int], at: tuple[float, float]) -> Iterator[Touch | Tap]:
        contact = self._contacts.pop(finger, None)
        if contact and contact.spot and self._canvas:
            dragged = max((start - end for start, end in zip(contact.at, at, strict=True)), key=abs)
            steps = round(dragged / self._canvas.unit / SWIPE)
            yield Tap(Swipe(steps) if steps else contact.spot, contact.tag)
        elif contact and contact.button is not None and contact.pressing:
            yield Touch(contact.button, False)

    def close(self) -> None:
        pygame.display.quit()
