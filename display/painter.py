"""Lays out a page: title, body, words and the four buttons."""

import pygame
from pygame import Rect

from display import boards, panels
from display.canvas import BLACK, EDGE, FADED, GOLD, GROUND, INK, LINE, WOOD, Canvas, columns, rows, split
from display.page import Code, Menu, Page, Pieces, Ranking, Scene, Seating, Text, Wheel
from display.touch import Part

BUTTON, HEADER = 78, 42


def button_places(area: Rect) -> list[Rect]:
    """In a row, or two by two on an upright screen."""
    if area.width > 600:
        return columns(split(area, top=-BUTTON)[1], 4)
    return [place for line in rows(split(area, top=-2 * BUTTON)[1], 2) for place in columns(line, 2)]


def paint(surface: pygame.Surface, page: Page, beat: int = 0) -> Canvas:
    canvas = Canvas(surface, beat)
    surface.fill(GROUND)
    places = button_places(canvas.area)
    for place, label in zip(places, page.labels, strict=True):
        place = place.inflate(-6, -2)
        canvas.box(place, WOOD if label.live else None, GOLD if label.live else EDGE, 2 if label.live else 1)
        tap, hold = rows(place.inflate(-6, -4), 2)
        canvas.text(
            label.tap if label.live else "—",
            tap if label.hold else tap.union(hold),
            INK if label.live else FADED,
            "centerx",
        )
        canvas.text(label.hold and f"hold: {label.hold}", hold, FADED, "centerx")
    area = _header(canvas, split(canvas.area, top=places[0].top - 2)[0], page)
    area = _words(canvas, area.inflate(-16, 0), page).inflate(0, -6)
    body = page.body
    canvas.touchable(area, Part.BODY)
    if isinstance(body, Scene):
        boards.draw(canvas, area, body)
    elif isinstance(body, Menu):
        panels.menu(canvas, area, body)
    elif isinstance(body, Text):
        panels.text(canvas, area, body)
    elif isinstance(body, Seating):
        panels.menu(canvas, area, Menu((*(guest.name for guest in body.guests), body.vacant), body.cursor or 0))
    elif isinstance(body, Ranking):
        lines = [f"{guest.name} {guest.coins}" for guest in body.guests]
        lines += [f"{debt.payer.name} → {debt.payee.name} {debt.coins}" for debt in body.payments]
        panels.text(canvas, area, Text((*lines, *body.paragraphs), body.page))
    elif isinstance(body, Code):
        panels.text(canvas, area, Text(body.lines))
    elif isinstance(body, Pieces):
        panels.large_pieces(canvas, area, body)
    elif isinstance(body, Wheel):
        panels.wheel(canvas, area, body)
    else:
        panels.chart(canvas, area, body)
    return canvas


def _header(canvas: Canvas, area: Rect, page: Page) -> Rect:
    narrow = area.width < 600
    header, rest = split(area, top=HEADER * (1 + narrow))
    canvas.bar(header, WOOD)
    canvas.bar(Rect(header.x, header.bottom - 2, header.width, 2), EDGE)
    line = header.inflate(-20, -2)
    title, status = (
        rows(line, 2)
        if narrow
        else split(line, left=-max(canvas.width(page.camera), 230) - canvas.width(page.pot) - 50)
    )
    canvas.text(page.title, title, GOLD)
    canvas.text(page.pot, status.move(0 if narrow else 16, 0), INK)
    canvas.text(page.camera, status, FADED, "right")
    return rest


def _words(canvas: Canvas, area: Rect, page: Page) -> Rect:
    """The news and then the prompt, at the foot of `area`. Returns what is left above them."""
    narrow = area.width < 600
    prompt, news = (
        canvas.wrapped(page.prompt, area.width - 12),
        canvas.wrapped(f"{page.news} {page.coach}", area.width - 12),
    )
    most = 4 if narrow else 3
    prompt = prompt if len(prompt) <= most else [*prompt[: most - 1], " ".join(prompt[most - 1 :])]
    room = max(1, (5 if narrow else 3) - len(prompt))
    if len(news) > room:
        start = canvas.page(-(-len(news) // room)) * room
        news = (news[start:] + [""] * room)[:room]
    # A game's board keeps its size whatever is said under it.
    count = room + len(prompt) if isinstance(page.body, Scene) else len(news) + len(prompt)
    if not count:
        return area
    above, below = split(area, top=-count * LINE - 2)
    lines = rows(below, count)[count - len(news) - len(prompt) :]
    if news and page.urgent:
        canvas.box(lines[0].unionall(lines[: len(news)]), GOLD)
    for line, words in zip(lines, news, strict=False):
        canvas.text(words, line, BLACK if page.urgent else INK, "centerx")
    for line, words in zip(lines[len(news) :], prompt, strict=True):
        canvas.text(words, line, GOLD, "centerx")
    return above
