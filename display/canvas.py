"""Drawing in layout units: the short side of the screen is at least 480 of them, and type is at least 34."""

import pygame
from pygame import Rect

from display import lettering
from display.lettering import Colour
from display.touch import Part, Spot

GROUND, WOOD, EDGE = (22, 14, 9), (50, 32, 19), (122, 86, 48)
INK, GOLD, FADED = (246, 231, 200), (255, 203, 92), (200, 178, 146)
PAPER, BLACK, RED = (250, 242, 222), (24, 17, 12), (150, 10, 14)
EM, LINE = 34, 36


class Canvas:
    def __init__(self, surface: pygame.Surface, beat: int = 0) -> None:
        self.surface, self._beat = surface, beat
        short, long = sorted(surface.get_size())
        self.unit = min(short / 480, long / 800)
        self.area = Rect(0, 0, int(surface.get_width() / self.unit), int(surface.get_height() / self.unit))
        self.turns_pages = False  # so it must be drawn again at the next beat
        self.written: list[tuple[str, Rect, int]] = []
        self.spots: list[tuple[Rect, Spot]] = []  # in pixels; later ones lie on top

    def touchable(self, rect: Rect, part: Part, index: int = 0) -> None:
        self.spots.append((self.pixels(rect), Spot(part, index)))

    def page(self, count: int) -> int:
        """Which of several pages to show now, when they turn by themselves."""
        self.turns_pages |= count > 1
        return self._beat % max(count, 1)

    def pixels(self, rect: Rect) -> Rect:
        return Rect(*(round(side * self.unit) for side in rect))

    def width(self, text: str, size: int = EM) -> int:
        return round(lettering.width(text, round(size * self.unit)) / self.unit)

    def fitted(self, text: str, width: int, size: int = EM) -> str:
        """Cut in the middle if need be, since names more often differ at their ends."""
        kept, cut = len(text), text
        while kept > 1 and self.width(cut, size) > width:
            kept -= 1
            cut = text[: kept - kept // 3].rstrip() + "…" + text[len(text) - kept // 3 :].lstrip()
        return cut

    def wrapped(self, text: str, width: int) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += " " + word
            else:
                lines.append(word)
        return lines

    def text(self, text: str, box: Rect, colour: Colour = INK, align: str = "left", size: int = EM) -> None:
        text = self.fitted(lettering.drawable(text), box.width, size)
        if not self.width(text, size):
            return
        image, room = lettering.rendered(text, round(size * self.unit), colour), self.pixels(box)
        place = image.get_rect(centery=room.centery)
        setattr(place, align, getattr(room, align))
        self.surface.blit(image, place)
        self.written.append((text, image.get_bounding_rect().move(place.topleft), round(size * self.unit)))

    def box(self, rect: Rect, fill: Colour | None, edge: Colour | None = None, weight: int = 2) -> None:
        radius = round(8 * self.unit)
        if fill:
            pygame.draw.rect(self.surface, fill, self.pixels(rect), border_radius=radius)
        if edge:
            pygame.draw.rect(
                self.surface, edge, self.pixels(rect), max(1, round(weight * self.unit)), border_radius=radius
            )

    def bar(self, rect: Rect, colour: Colour) -> None:
        self.surface.fill(colour, self.pixels(rect))

    def image(self, image: pygame.Surface, rect: Rect) -> None:
        room = self.pixels(rect)
        self.surface.blit(
            image if image.get_size() == room.size else pygame.transform.smoothscale(image, room.size), room
        )


def columns(area: Rect, count: int) -> list[Rect]:
    return [Rect(area.x + area.width * i // count, area.y, area.width // count, area.height) for i in range(count)]


def rows(area: Rect, count: int) -> list[Rect]:
    return [Rect(area.x, area.y + area.height * i // count, area.width, area.height // count) for i in range(count)]


def split(area: Rect, *, left: int = 0, top: int = 0) -> tuple[Rect, Rect]:
    """An area cut in two. A negative measure is from the far side."""
    if top:
        top %= area.height
        return Rect(area.x, area.y, area.width, top), Rect(area.x, area.y + top, area.width, area.height - top)
    left %= area.width
    return Rect(area.x, area.y, left, area.height), Rect(area.x + left, area.y, area.width - left, area.height)
