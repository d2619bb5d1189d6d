"""Dice, cards and coins."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, pi, sin

import pygame
from pygame import Rect

from display.canvas import BLACK, EDGE, EM, FADED, GOLD, PAPER, RED, Canvas, Colour
from display.touch import Part
from games import cards
from games.board import FACE_DOWN

SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
LETTERS = "נהשג"
CORNERS = {"d4": 3, "d8": 6, "d12": 5, "d13": 13, "d14": 14, "d20": 6}
PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
GAP = 4


@lru_cache(maxsize=128)
def _sprite(shape: str, pips: int, pixels: int, colour: Colour) -> pygame.Surface:
    """Drawn large and shrunk, since pygame's shapes have jagged edges."""
    side, half = pixels * 3, pixels * 1.5
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill((*EDGE, 0))
    if shape == "coin":
        for radius, shade in ((1, EDGE), (0.9, colour), (0.68, EDGE), (0.6, colour)):
            pygame.draw.circle(image, shade, (half, half), half * radius)
    elif shape == "d6":
        pygame.draw.rect(image, colour, image.get_rect().inflate(-side // 12, -side // 12), border_radius=side // 6)
        for pip in PIPS[pips]:
            pygame.draw.circle(
                image, BLACK, (half + (pip % 3 - 1) * side / 4.1, half + (pip // 3 - 1) * side / 4.1), side / 11.5
            )
    else:
        count = CORNERS.get(shape, 13)
        outline = [(half + half * sin(2 * pi * i / count), half - half * cos(2 * pi * i / count)) for i in range(count)]
        if shape == "d4":
            outline = [(half * 0.7, 0), (half * 1.3, 0), (side, side * 0.9), (0, side * 0.9)]
        elif shape == "dreidel":
            outline = [
                (side * x, side * y)
                for x, y in (
                    (0.45, 0),
                    (0.55, 0),
                    (0.55, 0.18),
                    (0.84, 0.18),
                    (0.84, 0.76),
                    (0.5, 1),
                    (0.16, 0.76),
                    (0.16, 0.18),
                    (0.45, 0.18),
                )
            ]
        pygame.draw.polygon(image, colour, outline)
    return pygame.transform.smoothscale(image, (pixels, pixels))


def _draw(canvas: Canvas, rect: Rect, shape: str, pips: int = 0, colour: Colour = PAPER) -> None:
    canvas.image(_sprite(shape, pips, canvas.pixels(rect).width, colour), rect)


def coin(canvas: Canvas, centre: tuple[int, int], size: int = 30, colour: Colour = GOLD) -> None:
    _draw(canvas, Rect(centre[0] - size // 2, centre[1] - size // 2, size, size), "coin", colour=colour)


def die(canvas: Canvas, rect: Rect, value: int, kind: str) -> None:
    kind = kind if kind != "d6" or value in PIPS else ""
    _draw(canvas, rect, kind, value * (kind == "d6"))
    if kind != "d6":
        sign = LETTERS[value - 1] if kind == "dreidel" and 1 <= value <= 4 else str(value)
        canvas.text(
            sign,
            rect.inflate(40, 0).move(0, -rect.height // 14 * (kind == "dreidel")),
            BLACK,
            "centerx",
            max(EM, rect.height * 5 // 9),
        )


def card(canvas: Canvas, rect: Rect, name: str) -> None:
    if name == FACE_DOWN:
        canvas.box(rect, RED, PAPER)
        canvas.box(rect.inflate(-12, -12), None, GOLD, 1)
        return
    canvas.box(rect, PAPER, EDGE, 1)
    rank, sign, colour = cards.rank(name), SIGNS.get(cards.suit(name), "?"), RED if cards.suit(name) in "HD" else BLACK
    if rect.height < 70:
        canvas.text(rank + sign, rect.inflate(20, 0), colour, "centerx")
        return
    size = max(EM, rect.height * 2 // 5)
    canvas.text(rank, Rect(rect.x, rect.y + 3, rect.width, rect.height // 2), colour, "centerx", size)
    canvas.text(sign, Rect(rect.x, rect.centery - 5, rect.width, rect.height // 2), colour, "centerx", size * 6 // 5)


def _is_card(item: str) -> bool:
    """A card may be face down, or have its suit still to be chosen."""
    return item == FACE_DOWN or (item[:-1] in cards.RANKS and item[-1] in (*SIGNS, "?"))


def _width(canvas: Canvas, item: int | str, height: int) -> int:
    if isinstance(item, int):
        return height
    if _is_card(item):
        return height * 7 // 10 if item == FACE_DOWN or height >= 70 else 68 if item.startswith("10") else 58
    return canvas.width(item) + 8


def row(
    canvas: Canvas,
    area: Rect,
    items: Sequence[int | str],
    kind: str,
    centred: bool = False,
    cursor: int | None = None,
    tallest: int = 150,
) -> None:
    """Pieces side by side, as large as fit. When even the smallest do not, the earliest give way to "…"."""

    def needed(height: int) -> int:
        return sum(_width(canvas, item, height) + GAP for item in items)

    height = min(area.height, tallest)
    while height > 42 and needed(height) > area.width:
        height -= 2
    while len(items) > 2 and needed(height) > area.width:
        items, cursor = ["…", *items[2:]], None
    x = area.x + centred * (area.width - needed(height) + GAP) // 2
    for place, item in enumerate(items):
        rect = Rect(x, area.centery - height // 2, _width(canvas, item, height), height)
        if isinstance(item, int):
            die(canvas, rect, item, kind)
        elif _is_card(item):
            card(canvas, rect, item)
        else:
            canvas.text(item, rect, FADED, "centerx")
        if cursor is not None:
            canvas.touchable(rect, Part.ITEM, place)
        if place == cursor:
            canvas.bar(Rect(rect.x, rect.bottom + 5, rect.width, 6), GOLD)
        x += rect.width + GAP
