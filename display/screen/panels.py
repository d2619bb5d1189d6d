"""Menus, pictures, wheels, codes and charts."""

import pygame
from pygame import Rect

from display.art import tavern
from display.art.palette import BLACK, BRASS, EDGE, FADED, GOLD, GROUND, INK, PAPER, WINE
from display.page import Code, Menu, Picture, Pieces, Slip, Wheel
from display.screen import pieces, seats
from display.screen.canvas import EM, LINE, SNUG, Canvas, centred, columns, fit, rows, split
from display.screen.touch import Part
from games.engine.fairness import Audit

ITEM = 44
QUIET = 4  # the margin that a QR code needs, in modules


def _in_view(heights: list[int], cursor: int, room: int) -> range:
    """As many as fit, with the cursor near their middle."""
    first, end = cursor, min(cursor + 1, len(heights))
    while end - first < len(heights):
        earlier = first > 0 and (end == len(heights) or cursor - first < end - cursor)
        wider = (first - 1, end) if earlier else (first, end + 1)
        if sum(heights[slice(*wider)]) > room:
            break
        first, end = wider
    return range(first, end)


def listing(canvas: Canvas, area: Rect, body: Menu) -> None:
    """A long item runs on to further lines."""
    size, measure = EM + (6 if canvas.roomy else 0), (area.width - 70 - (ITEM if body.emblems else 0)) / SNUG
    heights = [
        ITEM + (12 if canvas.roomy else 0) + LINE * len(canvas.wrapped(item, measure)[1:]) for item in body.items
    ]
    shown = _in_view(heights, body.cursor, area.height + 8)
    padding = min(12, (area.height - sum(heights[index] for index in shown)) // max(1, len(shown)))
    lines, rail = split(area, left=area.width - (14 if len(shown) < len(heights) else 0))
    for index in shown:
        line, lines = split(lines, top=heights[index] + padding)
        canvas.touchable(line, Part.ITEM, index)
        chosen, line = index == body.cursor, line.inflate(0, -4)
        canvas.plate(line, WINE if chosen else GROUND, GOLD if chosen else EDGE, 2 if chosen else 1)
        pointer, words = split(line.inflate(-12, 0), left=44)
        if chosen:
            canvas.art(tavern.pointer(), centred(pointer, 38, 23).move(-2, 0))
        if index < len(body.emblems) and (emblem := body.emblems[index]):
            badge, words = split(words, left=ITEM)
            seats.shield(canvas, badge.inflate(0, -6).move(-4, 0), emblem)
        canvas.paragraph(body.items[index], words, GOLD if chosen else INK, "left", size)
    if rail.width:
        step = rail.height / len(body.items)
        canvas.plate(Rect(rail.right - 8, rail.y, 8, rail.height), GROUND)
        top, length = rail.y + round(shown.start * step), max(8, round(len(shown) * step))
        canvas.plate(Rect(rail.right - 8, top, 8, length), BRASS)
    elif canvas.narrow and lines.height >= 170:
        canvas.art(tavern.still_life(), fit(split(lines, top=-min(300, lines.height))[1], 2, 3))


def beside_a_candle(canvas: Canvas, area: Rect, needed: int) -> Rect:
    """Puts a still life in the room that is not `needed`, and returns the rest."""
    width = min(area.height * 2 // 3, area.width - needed)
    if width < 130:
        return area
    area, side = split(area, left=-width)
    picture = fit(side, 2, 3)
    picture.bottom = side.bottom
    canvas.art(tavern.still_life(), picture)
    return area


def menu(canvas: Canvas, area: Rect, body: Menu) -> None:
    area = area.inflate(-16, -8)
    longest = max(map(canvas.width, body.items), default=0) * (EM + (6 if canvas.roomy else 0)) // EM
    listing(canvas, beside_a_candle(canvas, area, max(560, longest + 80)), body)


def surface(picture: Picture) -> pygame.Surface:
    rgb = bytearray(picture.bgr)
    rgb[0::3], rgb[2::3] = rgb[2::3], rgb[0::3]
    return pygame.image.frombuffer(rgb, picture.size, "RGB")


def large_pieces(canvas: Canvas, area: Rect, body: Pieces) -> None:
    if body.picture:
        frame = area
        if body.items:
            frame, area = rows(area, 2) if canvas.narrow else columns(area, 2)
        place = Rect((0, 0), body.picture.size).fit(frame.inflate(-16, -16))
        canvas.image(surface(body.picture), place)
        canvas.plate(place.inflate(10, 10), None, BRASS, 6)
        if body.area:
            left, top, right, bottom = body.area
            size = max(8, (right - left) * place.w), max(8, (bottom - top) * place.h)
            canvas.plate(Rect(place.x + left * place.w, place.y + top * place.h, *size), None, GOLD, 4)
    tallest = 300 if canvas.roomy else 190
    pieces.row(canvas, area.inflate(-16, -24), body.items, body.die, tallest=tallest, cursor=body.cursor)


def slip(canvas: Canvas, area: Rect, body: Slip) -> None:
    size = min(area.height - 12, 96 if canvas.roomy else 64)
    paper = centred(area, min(area.width, canvas.width(body.words, size) + 60), size + 8)
    canvas.plate(paper, PAPER, EDGE)
    canvas.text(body.words, paper.inflate(-20, 0), BLACK, "centerx", max(EM, size - 8), name=True)


def pad(canvas: Canvas, area: Rect, keys: tuple[str, ...]) -> Rect:
    """At the foot of `area`. Returns what is left above it."""
    if not keys:
        return area
    across = max(1, area.width // max(56, round(max(map(canvas.width, keys)) * SNUG) + 12))
    down = -(-len(keys) // across)
    across, (above, foot) = -(-len(keys) // down), split(area, top=-down * (ITEM + (16 if canvas.roomy else 0)))
    for index, (place, words) in enumerate(
        zip((key for row in rows(foot, down) for key in columns(row, across)), keys, strict=False)
    ):
        canvas.touchable(place, Part.PAD, index)
        canvas.plate(place.inflate(-4, -4), GROUND, BRASS, 1)
        canvas.text(words, place.inflate(-8, -4), INK, "centerx")
    return above


def wheel(canvas: Canvas, area: Rect, body: Wheel) -> None:
    size = 96 if canvas.roomy else 64
    strip = centred(area, area.width, min(area.height - 8, size * 3 // 2))
    widest = min(strip.width, max(canvas.width(value, size) for value in body.values) + 30)
    count = min(7, len(body.values) + 1, max(1, strip.width // widest))
    count -= 1 - count % 2
    canvas.plate(strip.inflate(0, -size // 3), GROUND, BRASS)
    for place, cell in enumerate(columns(strip, count), -(count // 2)):
        index = (body.cursor + place) % len(body.values)
        canvas.touchable(cell, Part.ITEM, index)
        if not place:
            canvas.plate(centred(cell, max(widest, min(cell.width, cell.height)), cell.height), WINE, GOLD, 3)
        canvas.text(body.values[index], cell, FADED if place else GOLD, "centerx", size * 2 // 3 if place else size)


def qr(canvas: Canvas, area: Rect, modules: tuple[bytes, ...]) -> None:
    """Each module is a whole number of pixels."""
    room, count = canvas.pixels(area), len(modules) + 2 * QUIET
    step = max(1, min(room.size) // count)
    square = centred(room, step * count, step * count)
    canvas.surface.fill(PAPER, square)
    for y, row in enumerate(modules, QUIET):
        for x in (x for x, dark in enumerate(row, QUIET) if dark):
            canvas.surface.fill(BLACK, (square.x + x * step, square.y + y * step, step, step))


def code(canvas: Canvas, area: Rect, body: Code) -> None:
    area = area.inflate(-20, -10)
    if canvas.narrow:
        needed = sum(len(canvas.wrapped(line, area.width)) for line in body.lines) * LINE + 16
        square, words = split(area, top=min(area.width, max(area.height // 2, area.height - needed)))
    else:
        square, words = split(area, left=min(area.height, area.width // 2))
        words = split(words, left=16)[1]
    qr(canvas, square, body.modules)
    size = EM + (10 if canvas.roomy else 0)
    counts = [len(canvas.wrapped(line, words.width, size)) for line in body.lines]
    words = centred(words, words.width, min(words.height, sum(counts) * size + 24 * len(counts)))
    for number, line in enumerate(body.lines):
        place, words = split(words, top=words.height * counts[number] // max(1, sum(counts[number:])))
        canvas.paragraph(line, place, size=size)


def chart(canvas: Canvas, area: Rect, body: Audit) -> None:
    """A bar a face, over the band in which a fair die's counts stay."""
    bars, labels = split(area.inflate(-8, -4), top=-LINE)
    scale = bars.height / max(*body.counts, body.band[1], 1)
    low, high = (bars.bottom - round(count * scale) for count in body.band)
    canvas.bar(Rect(bars.x, high, bars.width, low - high), GROUND)
    faces = list(map(str, body.faces))
    every = 1 + (max(map(canvas.width, faces)) + 6) * len(faces) // bars.width
    for place, (column, count, face) in enumerate(
        zip(columns(bars, len(body.counts)), body.counts, faces, strict=True)
    ):
        height, outside = round(count * scale), not body.band[0] <= count <= body.band[1]
        canvas.bar(
            Rect(column.x + column.w // 5, bars.bottom - height, column.w * 3 // 5, height), GOLD if outside else FADED
        )
        if place % every == 0:
            canvas.text(face, Rect(column.x - 30, labels.y, column.w + 60, LINE), GOLD if outside else INK, "centerx")
    for y in (low, high):
        canvas.bar(Rect(bars.x, y - 1, bars.width, 2), INK)
