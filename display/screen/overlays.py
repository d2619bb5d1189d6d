"""What changes many times a second over a page that does not: a hold's progress, and the camera's picture."""

import pygame
from pygame import Rect

from display.art import cards as card_art
from display.art.palette import BLACK, BRASS, GOLD, GROUND, PAPER
from display.page import Hold, Mark, Preview
from display.screen import lettering, panels, pieces
from display.screen.canvas import EM, Canvas
from display.screen.painter import button_places
from display.screen.sprites import sprite
from games.engine import cards

TAG = 29  # a tag's height, which a numeral fills


def hold(canvas: Canvas, held: Hold) -> Rect:
    """Gold fills the button from the left, and what it passes turns dark. Returns the pixels that it may touch."""
    place = canvas.pixels(button_places(canvas.area)[held.button].inflate(-10, -6))
    done = Rect(place.x, place.y, round(place.width * min(1, held.progress)), place.height)
    if done.width > 0:
        under = canvas.surface.subsurface(done).copy()
        under.blit(under.copy(), (0, 0), special_flags=pygame.BLEND_RGB_MULT)  # which takes the wood to black
        canvas.surface.fill(GOLD, done)
        for _ in range(2):
            canvas.surface.blit(under, done, special_flags=pygame.BLEND_RGB_SUB)
    return place


def _tag(canvas: Canvas, mark: Mark, die: str) -> pygame.Surface:
    suit = cards.suit(mark.value) if isinstance(mark.value, str) and pieces.is_card(mark.value) else ""
    words = pieces.index(mark.value, canvas.language) if suit else pieces.numeral(mark.value, die)
    words += "" if mark.sure and words else "?"
    unit = canvas.unit
    sign = lettering.narrowed(
        words, round(EM * unit), card_art.ink(suit) if suit else BLACK, round(32 * unit if mark.sure else 44 * unit)
    )[0]
    tag = pygame.Surface((sign.get_width() + round((22 if suit else 6) * unit), round(TAG * unit)))
    tag.fill(PAPER)
    tag.blit(sign, (round(2 * unit), (tag.get_height() - sign.get_height()) // 2 - round(unit)))
    if suit:
        tag.blit(sprite(card_art.suit(suit), (round(18 * unit),) * 2), (sign.get_width() + 3 * unit, 5 * unit))
    return tag


def _lined_up(frame: Rect, tags: list[tuple[pygame.Surface, Rect]]) -> list[Rect]:
    """Along the frame's top, in order, each as near its ring as the others allow."""
    places, left, owed = [], frame.x, sum(tag.get_width() + 1 for tag, _ in tags)
    for tag, ring in tags:
        x = max(left, min(ring.centerx - tag.get_width() // 2, frame.right - owed))
        places.append(tag.get_rect(x=x, y=frame.y))
        left, owed = places[-1].right + 1, owed - tag.get_width() - 1
    return places


def _tagged(frame: Rect, tags: list[tuple[pygame.Surface, Rect]]) -> list[tuple[pygame.Surface, Rect, Rect]]:
    """From left to right, above and below by turns, so that no lines cross. The oldest go if there is no room."""
    across = sorted(tags, key=lambda tag: tag[1].centerx)
    lines = across[::2], across[1::2]
    if any(sum(tag.get_width() + 1 for tag, _ in line) > frame.width for line in lines):
        return _tagged(frame, tags[1:])
    return [
        (tag, ring, place.move(0, below * (frame.height - place.height)))
        for below, line in enumerate(lines)
        for (tag, ring), place in zip(line, _lined_up(frame, line), strict=True)
    ]


def preview(canvas: Canvas, seen: Preview) -> Rect | None:
    """Each piece is ringed, and tagged with what it was taken for."""
    if canvas.peephole is None:
        return None
    surface, frame, weight = canvas.surface, canvas.pixels(canvas.peephole), max(1, round(2 * canvas.unit))
    view = Rect((0, 0), seen.picture.size).fit(frame)
    surface.set_clip(frame)
    surface.fill(GROUND, frame)
    surface.blit(pygame.transform.smoothscale(panels.surface(seen.picture), view.size), view)
    rings = [Rect(0, 0, 2 * mark.radius * view.width, 2 * mark.radius * view.width) for mark in seen.marks]
    for ring, mark in zip(rings, seen.marks, strict=True):
        ring.center = round(view.x + mark.x * view.width), round(view.y + mark.y * view.height)
        pygame.draw.ellipse(surface, GOLD, ring, weight)
    tags = [(_tag(canvas, mark, seen.die), ring) for ring, mark in zip(rings, seen.marks, strict=True)]
    for tag, ring, place in _tagged(frame.inflate(-2 * weight, -2 * weight), tags):
        middle = pygame.Vector2(ring.center)
        way = pygame.Vector2(place.center) - middle
        pygame.draw.line(surface, GOLD, middle + way * ring.width / 2 / max(way.length(), 1), middle + way, weight)
        surface.blit(tag, place)
    pygame.draw.rect(surface, BRASS, frame, weight)
    surface.set_clip(None)
    return frame
