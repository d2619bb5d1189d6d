"""Turns pages into frames: a page is painted once, and only what moves over it is drawn again."""

from dataclasses import replace

import pygame
from pygame import Rect

from display.page import Page, Scene
from display.screen import overlays
from display.screen.canvas import Canvas
from display.screen.motion import Motion
from display.screen.painter import paint

BEAT = 3.0  # seconds for which each page of a long message or list is shown
FRAME = 1 / 40  # the least seconds between two frames of a motion


def _under_the_overlays(page: Page) -> tuple[Page, bool]:
    return replace(page, hold=None, preview=None), page.preview is not None


class Frames:
    """`image` is the present frame. A scene is acted out only if it follows from one that was seen."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.image, self._still = pygame.Surface(size), pygame.Surface(size)
        self.page: Page | None = None
        self.canvas: Canvas | None = None
        self._motion: Motion | None = None
        self._serial: int | None = None
        self._since = self._began = self._drawn = 0.0
        self._beat, self._moved = 0, list[Rect]()
        self._overlaid: list[Rect] = []

    def advance(self, page: Page, now: float) -> Rect | None:
        """Returns the part of the image that has changed, if any has."""
        shown, self.page = self.page, page
        if shown is None or (page.news, page.prompt) != (shown.news, shown.prompt):
            self._since = now
        beat = int((now - self._since) / BEAT)
        turning = self.canvas and self.canvas.turns_pages and beat != self._beat
        changed = []
        if shown is None or turning or (page != shown and _under_the_overlays(page) != _under_the_overlays(shown)):
            self._paint(page, now, beat)
            changed.append(self.image.get_rect())
        if self._motion and (changed or now - self._drawn >= FRAME):
            changed += self._move(self._motion, now)
        if self.canvas and (page != shown or turning):
            changed += self._overlay(self.canvas, page)
        changed = list(filter(None, changed))
        return changed[0].unionall(changed) if changed else None

    def _paint(self, page: Page, now: float, beat: int) -> None:
        scene = page.body if isinstance(page.body, Scene) else None
        fresh = scene is not None and self._serial not in (None, scene.serial)
        acting = scene is not None and (fresh or self._motion is not None)
        self._began = now if fresh else self._began
        self._serial = scene.serial if scene else self._serial
        self._beat, self._moved, self._overlaid, self._motion = beat, [], [], None
        self.canvas = paint(self.image, page, beat, acting)
        self._still.blit(self.image, (0, 0))
        if scene and acting:
            self._motion = Motion(self.canvas, scene)

    def _wipe(self, places: list[Rect]) -> list[Rect]:
        for place in places:
            self.image.blit(self._still, place, place)
        return places

    def _move(self, motion: Motion, now: float) -> list[Rect]:
        before, self._drawn = self._wipe(self._moved), now
        self._moved = motion.draw(self.image, now - self._began)
        if now - self._began >= motion.length:
            self._motion = None
        return before + self._moved

    def _overlay(self, canvas: Canvas, page: Page) -> list[Rect]:
        before = self._wipe(self._overlaid)
        places = page.hold and overlays.hold(canvas, page.hold), page.preview and overlays.preview(canvas, page.preview)
        self._overlaid = [place for place in places if isinstance(place, Rect)]
        return before + self._overlaid


def still(page: Page, size: tuple[int, int]) -> pygame.Surface:
    """The page once everything has come to rest."""
    frames = Frames(size)
    frames.advance(page, 0)
    return frames.image
