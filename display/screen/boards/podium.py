"""A winner's trophy, and the champions' board."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import pygame
from pygame import Rect

from display import art
from display.art import tavern
from display.art.emblems import Emblem
from display.art.palette import GOLD
from display.page import Scene
from display.screen import lettering
from display.screen.canvas import Canvas, centred, columns
from display.screen.sprites import sprite

MOST_TROPHIES = 3


@lru_cache(maxsize=MOST_TROPHIES)
def _trophy(emblem: Emblem, name: str, side: int, unit: float) -> pygame.Surface:
    """The winner's arms in a wreath, over their name."""
    image = pygame.Surface((side * 3 // 2, side), pygame.SRCALPHA)
    whole, pixels = image.get_rect(), max(round(34 * unit), side // 6)
    words = lettering.narrowed(lettering.drawable(name), pixels, GOLD, whole.width - round(60 * unit))[0]
    ribbon = centred(whole, max(side * 2 // 3, words.get_width() + round(60 * unit)), pixels * 5 // 4)
    ribbon.bottom = side - side // 24
    for picture, place in (
        (tavern.rays(), centred(whole, side, side)),
        (tavern.laurel(), centred(whole, side * 4 // 5, side * 4 // 5).move(0, -side // 16)),
        (art.emblem(emblem), centred(whole, side * 40 // 100, side * 46 // 100)),
        (tavern.crown(), centred(whole, side * 30 // 100, side * 22 // 100).move(0, -side * 31 // 100)),
        (tavern.ribbon(round(ribbon.width / unit), round(ribbon.height / unit)), ribbon),
    ):
        image.blit(sprite(picture, place.size), place)
    image.blit(words, words.get_rect(center=ribbon.center))
    return image


def trophies(canvas: Canvas, scene: Scene, names: Sequence[str]) -> Iterator[tuple[pygame.Surface, Rect]]:
    """Side by side on the cloth, each with its place in pixels."""
    names = names[: MOST_TROPHIES - (1 if canvas.narrow else 0)]
    for name, place in zip(names, columns(canvas.pixels(canvas.cloth), len(names)), strict=True):
        side = min(place.height, place.width * 2 // 3)
        yield _trophy(scene.emblems.get(name) or Emblem.of(name), canvas.fitted(name, 330), side, canvas.unit), place


def draw(canvas: Canvas, scene: Scene) -> None:
    for trophy, place in trophies(canvas, scene, scene.winners):
        canvas.surface.blit(trophy, trophy.get_rect(center=place.center))
