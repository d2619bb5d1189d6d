"""Drawing in layout units: the short side of the screen is at least 480 of them, and type is at least 34."""

from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import Rect

from display.art import tavern
from display.art.palette import INK, Colour
from display.screen import lettering
from display.screen.sprites import sprite
from display.screen.touch import Gesture, Part, TouchSpot
from games.engine.events import Account
from games.engine.words import ENGLISH, Language

EM = LINE = 34
SNUG, SQUEEZED = 0.86, 0.7  # how far type is narrowed to save a line, and before it is cut. Its height never gives.
LARGE_UNIT = 1.62  # pixels. It makes 34 units 18 points on a 10-inch 1080p screen, and leaves the rest as room.
Point = tuple[float, float]


@dataclass(frozen=True)
class Arrival:
    """A piece that has just come to its place. All in pixels."""

    image: pygame.Surface
    place: Rect
    origin: Point
    tumbles: bool


def unit_for(size: tuple[int, int], large_type: bool) -> float:
    filling = min(min(size) / 480, max(size) / 800)
    return filling if large_type else min(filling, max(LARGE_UNIT, filling * LARGE_UNIT / 2.25))


@lru_cache(maxsize=1024)
def _wrapped(text: str, room: float, pixels: int) -> tuple[str, ...]:
    lines: list[str] = []
    for word in filter(None, text.replace("\n", " ").split(" ")):  # never at a no-break space
        if lines and lettering.width(f"{lines[-1]} {word}", pixels) <= room:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return tuple(lines)


class Canvas:
    """While it is `acting`, pieces that have just come are left out of the picture, for a `Motion` to bring in."""

    def __init__(
        self,
        surface: pygame.Surface,
        beat: int = 0,
        language: Language = ENGLISH,
        acting: bool = False,
        large_type: bool = False,
    ) -> None:
        self.surface, self._beat, self.language, self._acting = surface, beat, language, acting
        self.unit = unit_for(surface.get_size(), large_type)
        self.area = Rect(0, 0, int(surface.get_width() / self.unit), int(surface.get_height() / self.unit))
        self.narrow, self.roomy = self.area.width < self.area.height, min(self.area.size) > 600
        self.turns_pages = False  # so it must be drawn again at the next beat
        self.written: list[tuple[str, Rect, int]] = []
        self.cut: list[str] = []  # what could not be shown whole at once, other than names
        self.spots: list[tuple[Rect, Gesture]] = []  # in pixels; later ones lie on top
        self.accounts: dict[Account, Point] = {}  # where each one's coins are, in pixels
        self.arrivals: list[Arrival] = []
        self.cloth = self.area  # on which a game is drawn
        self.peephole: Rect | None = None  # kept for the camera's picture

    def touchable(self, rect: Rect, part: Part, index: int = 0) -> None:
        self.spots.append((self.pixels(rect), TouchSpot(part, index)))

    def page(self, count: int) -> int:
        """Which of several pages to show now, when they turn by themselves."""
        self.turns_pages |= count > 1
        return self._beat % max(count, 1)

    def pixels(self, rect: Rect) -> Rect:
        return Rect(*(round(side * self.unit) for side in rect))

    def width(self, text: str, size: int = EM) -> int:
        return -int(-lettering.width(text, round(size * self.unit)) // self.unit)

    def fitted(self, text: str, width: float, size: int = EM) -> str:
        """Cut in the middle if need be, since names more often differ at their ends."""
        kept, cut = len(text), text
        while kept > 1 and self.width(cut, size) > width:
            kept -= 1
            cut = text[: kept - kept // 3].rstrip() + "…" + text[len(text) - kept // 3 :].lstrip()
        return cut

    def wrapped(self, text: str, width: float, size: int = EM) -> list[str]:
        return list(_wrapped(text, width * self.unit, round(size * self.unit)))

    def text(
        self, text: str, box: Rect, colour: Colour = INK, align: str = "left", size: int = EM, name: bool = False
    ) -> None:
        """To fit, large type is made smaller, and then any type narrower.

        A name that is still too long is cut. Other words are shown a part at a time, so that none is lost.
        """
        if not (whole := lettering.drawable(text)):
            return
        while size > EM and self.width(whole, size) * SNUG > box.width:
            size = max(EM, size - 4)
        if not name and self.width(whole, size) > box.width / SQUEEZED:
            self.cut.append(whole)
            parts = self.wrapped(whole, box.width / SQUEEZED - self.width("…"))
            part = self.page(len(parts))
            whole = parts[part] + ("…" if part < len(parts) - 1 else "") if parts else ""
        text = self.fitted(whole, box.width / SQUEEZED, size)
        if not self.width(text, size):
            return
        room, pixels = self.pixels(box), round(size * self.unit)
        image, ink = lettering.narrowed(text, pixels, colour, room.width)
        place = image.get_rect(centery=room.centery)
        setattr(place, align, getattr(room, align))
        self.surface.blit(image, place)
        self.written.append((text, ink.move(place.topleft), pixels))

    def paragraph(
        self, text: str, box: Rect, colour: Colour = INK, align: str = "centerx", size: int = EM, name: bool = False
    ) -> None:
        """On as few lines as it needs, in the middle of `box`."""
        size = size if len(self.wrapped(text, box.width / SNUG, size)) * size <= box.height else EM
        room, lines = max(1, (box.height + 4) // size), self.wrapped(text, box.width / SNUG, size)
        lines = lines if len(lines) <= room else self.wrapped(text, box.width / SQUEEZED, size)
        lines = lines if len(lines) <= room else [*lines[: room - 1], " ".join(lines[room - 1 :])]
        block = centred(box, box.width, min(box.height, size * len(lines)))
        for words, line in zip(lines, rows(block, len(lines)), strict=True):
            self.text(words, line, colour, align, size, name)

    def plate(self, rect: Rect, fill: Colour | None, edge: Colour | None = None, weight: float = 2) -> None:
        self.art(tavern.plate(rect.width, rect.height, fill, edge, weight), rect)

    def frame(self, rect: Rect, colour: Colour) -> None:
        pygame.draw.rect(self.surface, colour, self.pixels(rect), max(1, round(2 * self.unit)))

    def bar(self, rect: Rect, colour: Colour) -> None:
        self.surface.fill(colour, self.pixels(rect))

    def art(self, svg: str, rect: Rect) -> None:
        room = self.pixels(rect)
        self.surface.blit(sprite(svg, room.size), room)

    def image(self, image: pygame.Surface, rect: Rect) -> None:
        room = self.pixels(rect)
        self.surface.blit(
            image if image.get_size() == room.size else pygame.transform.smoothscale(image, room.size), room
        )

    def arrive(self, image: pygame.Surface, rect: Rect, origin: Point, tumbles: bool = False) -> None:
        if self._acting:
            start = origin[0] * self.unit, origin[1] * self.unit
            self.arrivals.append(Arrival(image, self.pixels(rect), start, tumbles))
        else:
            self.image(image, rect)


def columns(area: Rect, count: int) -> list[Rect]:
    return [Rect(area.x + area.width * i // count, area.y, area.width // count, area.height) for i in range(count)]


def rows(area: Rect, count: int) -> list[Rect]:
    return [Rect(area.x, area.y + area.height * i // count, area.width, area.height // count) for i in range(count)]


def split(area: Rect, *, left: int | None = None, top: int = 0) -> tuple[Rect, Rect]:
    """An area cut in two. A negative measure is from the far side."""
    if left is None:
        top = min(top, area.height) if top >= 0 else max(0, area.height + top)
        return Rect(area.x, area.y, area.width, top), Rect(area.x, area.y + top, area.width, area.height - top)
    left = min(left, area.width) if left >= 0 else max(0, area.width + left)
    return Rect(area.x, area.y, left, area.height), Rect(area.x + left, area.y, area.width - left, area.height)


def centred(area: Rect, width: int, height: int) -> Rect:
    return Rect(area.centerx - width // 2, area.centery - height // 2, width, height)


def fit(area: Rect, width: int = 1, height: int = 1) -> Rect:
    """The largest rectangle of a shape, in the middle of `area`."""
    return Rect(0, 0, width * 100, height * 100).fit(area)
