"""Menus, text, pictures, wheels and charts."""

import pygame
from pygame import Rect

from display import pieces
from display.canvas import EDGE, FADED, GOLD, INK, LINE, WOOD, Canvas, columns, split
from display.page import Heading, Menu, Pieces, Text, Wheel
from display.touch import Part
from games.fairness import Audit

ITEM = 44


def menu(canvas: Canvas, area: Rect, body: Menu) -> None:
    room = max(1, area.height // ITEM)
    first = max(0, min(body.cursor - room // 2, len(body.items) - room))
    for place, item in enumerate(body.items[first : first + room]):
        line, chosen = Rect(area.x, area.y + place * ITEM, area.width - 16, ITEM), first + place == body.cursor
        canvas.touchable(line, Part.ITEM, first + place)
        if chosen:
            canvas.box(line, WOOD, GOLD)
        pointer, words = split(line.inflate(-16, 0), left=24)
        canvas.text("›" * chosen, pointer, GOLD)
        canvas.text(item, words, GOLD if chosen else INK)
    if len(body.items) > room:
        step = room * ITEM / len(body.items)
        canvas.box(Rect(area.right - 8, area.y, 8, room * ITEM), WOOD)
        canvas.box(Rect(area.right - 8, area.y + round(first * step), 8, round(room * step)), FADED)


def text(canvas: Canvas, area: Rect, body: Text) -> None:
    area, y = area.inflate(-12, 0), 0
    pages: list[list[tuple[int, str]]] = [[]]
    room = area.height - LINE
    for paragraph in body.paragraphs:
        lines = canvas.wrapped(
            paragraph
            if isinstance(paragraph, str)
            else paragraph.words
            if isinstance(paragraph, Heading)
            else paragraph.caption,
            area.width,
        )
        for number, line in enumerate(lines):
            needed = LINE * (len(lines) if number == 0 and len(lines) < 4 else 1)  # short paragraphs stay whole
            if y and y + needed > room:
                pages, y = [*pages, []], 0
            pages[-1].append((y, line))
            y += LINE
        y += 8
    for y, line in pages[body.page % len(pages)]:
        canvas.text(line, Rect(area.x, area.y + y, area.width, LINE))
    if len(pages) > 1:
        canvas.text(f"{body.page % len(pages) + 1} of {len(pages)}", split(area, top=-LINE)[1], FADED, "right")


def large_pieces(canvas: Canvas, area: Rect, body: Pieces) -> None:
    if body.picture:
        frame = area
        if body.items:
            frame, area = columns(area, 2) if area.width > 600 else split(area, top=area.height // 2)
        place = Rect((0, 0), body.picture.size).fit(frame.inflate(-8, -8))
        rgb = bytearray(body.picture.bgr)
        rgb[0::3], rgb[2::3] = rgb[2::3], rgb[0::3]
        canvas.image(pygame.image.frombuffer(rgb, body.picture.size, "RGB"), place)
        canvas.box(place.inflate(6, 6), None, EDGE, 4)
        if body.area:
            left, top, right, bottom = body.area
            canvas.box(
                Rect(
                    place.x + left * place.w,
                    place.y + top * place.h,
                    (right - left) * place.w,
                    (bottom - top) * place.h,
                ),
                None,
                GOLD,
                4,
            )
    pieces.row(canvas, area.inflate(-8, -28), body.items, body.die, True, body.cursor)


def wheel(canvas: Canvas, area: Rect, body: Wheel) -> None:
    area = Rect(area.x, area.centery - 85, area.width, 170)
    entered, strip = split(area, top=80)
    canvas.text(body.entered, entered, INK, "centerx", 48)
    widest = max(canvas.width(value, 56) for value in body.values) + 30
    count = min(7, len(body.values), max(1, strip.width // widest))
    count -= 1 - count % 2
    for place, cell in enumerate(columns(strip, count), -(count // 2)):
        index = (body.cursor + place) % len(body.values)
        canvas.touchable(cell, Part.ITEM, index)
        if not place:
            canvas.box(Rect(cell.centerx - widest // 2, cell.y, widest, cell.height), WOOD, GOLD)
        canvas.text(body.values[index], cell, FADED if place else GOLD, "centerx", 40 if place else 56)


def chart(canvas: Canvas, area: Rect, body: Audit) -> None:
    """A bar a face, over the band in which a fair die's counts stay."""
    bars, labels = split(area.inflate(-8, -4), top=-LINE)
    scale = bars.height / max(*body.counts, body.band[1], 1)
    low, high = (bars.bottom - round(count * scale) for count in body.band)
    canvas.bar(Rect(bars.x, high, bars.width, low - high), WOOD)
    every = 1 + (max(map(canvas.width, body.faces)) + 6) * len(body.faces) // bars.width
    for place, (column, count, face) in enumerate(
        zip(columns(bars, len(body.counts)), body.counts, body.faces, strict=True)
    ):
        height, outside = round(count * scale), not body.band[0] <= count <= body.band[1]
        canvas.bar(
            Rect(column.x + column.w // 5, bars.bottom - height, column.w * 3 // 5, height), GOLD if outside else FADED
        )
        if place % every == 0:
            canvas.text(face, Rect(column.x - 30, labels.y, column.w + 60, LINE), GOLD if outside else INK, "centerx")
    for y in (low, high):
        canvas.bar(Rect(bars.x, y - 1, bars.width, 2), INK)
