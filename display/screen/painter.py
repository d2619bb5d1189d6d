"""Lays out a page: title, body, words and the four buttons."""

import re

import pygame
from pygame import Rect

from display.art import tavern
from display.art.palette import BLACK, BRASS, COACH, EDGE, FADED, GOLD, GROUND, INK, WOOD, Colour
from display.page import Code, Games, Label, Menu, Page, Pieces, Ranking, Scene, Seating, Sign, Slip, Text, Wheel
from display.screen import boards, lobby, panels, pieces, prose, sprites
from display.screen.canvas import EM, LINE, SNUG, SQUEEZED, Canvas, centred, columns, rows, split
from display.screen.touch import Part
from games.engine.words import phrase

BUTTON, HEADER = 72, 40


def button_places(area: Rect) -> list[Rect]:
    """In a row, or two by two on an upright screen."""
    height = BUTTON + (10 if min(area.size) > 600 else 0)
    if area.width > area.height:
        return columns(split(area, top=-height)[1], 4)
    return [place for line in rows(split(area, top=-2 * height)[1], 2) for place in columns(line, 2)]


def paint(surface: pygame.Surface, page: Page, beat: int = 0, acting: bool = False) -> Canvas:
    """All but the overlays, which change too often to be painted with the rest."""
    canvas, body = Canvas(surface, beat, page.language, acting, page.large_type), page.body
    surface.blit(sprites.oak(surface.get_size(), canvas.unit), (0, 0))
    places = button_places(canvas.area)
    _buttons(canvas, places, page.labels)
    area = split(canvas.area, top=places[0].top)[0]
    if isinstance(body, Sign):
        lobby.sign(canvas, _words(canvas, area, page), page, body)
        return canvas
    area = _words(canvas, _header(canvas, panels.pad(canvas, area, page.pad), page), page)
    canvas.touchable(area, Part.BODY)
    match body:
        case Scene():
            boards.draw(canvas, area, body)
        case Games():
            lobby.games(canvas, area, body)
        case Seating():
            lobby.seating(canvas, area, body)
        case Menu():
            panels.menu(canvas, area, body)
        case Text():
            prose.text(canvas, area, body)
        case Ranking():
            prose.ranking(canvas, boards.cloth(canvas, area), body)
        case Code():
            panels.code(canvas, area, body)
        case Pieces():
            panels.large_pieces(canvas, boards.cloth(canvas, area), body)
        case Slip():
            panels.slip(canvas, boards.cloth(canvas, area), body)
        case Wheel():
            panels.wheel(canvas, boards.cloth(canvas, area), body)
        case _:
            panels.chart(canvas, boards.cloth(canvas, area), body)
    return canvas


def _buttons(canvas: Canvas, places: list[Rect], labels: tuple[Label, ...]) -> None:
    holds = [canvas.language.say(phrase("hold: {action}", action=label.hold)) for label in labels]
    in_words = all(canvas.width(hold) * SNUG * SNUG < places[0].width - 16 for hold in holds)
    for place, label, words in zip(places, labels, holds, strict=True):
        place = place.inflate(-6, -6 if canvas.roomy else -2)
        canvas.plate(place, WOOD if label.live else GROUND, GOLD if label.live else EDGE, 2 if label.live else 1)
        inside, ink = place.inflate(-10, -4), INK if label.live else FADED
        if not label.hold:
            canvas.paragraph(label.tap if label.live else "—", inside, ink, size=40)
            continue
        tap, hold = rows(inside, 2)
        canvas.text(label.tap if label.live else "—", tap, ink, "centerx")
        if not in_words:
            hold = centred(hold, min(hold.width, canvas.width(label.hold) + 22), hold.height)
            sign, hold = split(hold, left=22)
            canvas.art(tavern.hourglass(), centred(sign, 15, 25).move(-2, 0))
        canvas.text(words if in_words else label.hold, hold, FADED, "centerx")


def _header(canvas: Canvas, area: Rect, page: Page) -> Rect:
    height = HEADER + (10 if canvas.roomy else 0)
    header, rest = split(area, top=2 * height if canvas.narrow else height)
    line = header.inflate(-20, -2)
    if page.preview and canvas.narrow:
        line, canvas.peephole = split(line.inflate(0, -4), left=-line.height * 3 // 2)
        line.width -= 8
    stakes = " · ".join(filter(None, (page.money, page.pot)))
    widths = canvas.width(stakes) + (24 if stakes else 0), canvas.width(page.camera) + 24
    title, status = (
        rows(line, 2) if canvas.narrow else split(line, left=-widths[0] - max(widths[1], 150 if page.pot else 0))
    )
    pot, camera = split(status, left=min(widths[0], status.width * widths[0] // sum(widths)))
    canvas.text(page.title, title, GOLD, size=height - 4)
    canvas.text(stakes, pot, INK, "left" if canvas.narrow else "right")
    canvas.text(page.camera, camera, FADED, "right")
    canvas.bar(Rect(0, header.bottom - 1, header.width, 1), BRASS)
    return rest


def _lines(canvas: Canvas, text: str, width: int, most: int = 100) -> list[str]:
    """As few as a little narrowing allows, broken between sentences if that takes no more, or else evenly."""
    count = len(canvas.wrapped(text, width / SNUG))
    if count > most:
        lines = canvas.wrapped(text, width / SQUEEZED)
        return [*lines[: most - 1], " ".join(lines[most - 1 :])] if len(lines) > most else lines
    sentences = re.split(r"(?<=[.!?]) ", text)
    if count > 1 and len(sentences) > 1:
        apart = [line for sentence in sentences for line in _lines(canvas, sentence, width)]
        if len(apart) <= count:
            return apart
    narrower = (canvas.wrapped(text, width * share) for share in (0.6, 0.7, 0.8, 0.9, 1, 1 / SNUG))
    return next(lines for lines in narrower if len(lines) <= count)


def _words(canvas: Canvas, area: Rect, page: Page) -> Rect:
    """What waits, the news, the coach and then the prompt, at the foot of `area`. Returns what is left above them."""
    scene = page.body if isinstance(page.body, Scene) else None
    usual, line = (4 if canvas.narrow else 3) - bool(scene and page.pad), LINE + (6 if canvas.roomy else 0)
    beside = usual * line * 7 // 5 + 8 if page.preview and not canvas.narrow else 0
    festive = bool(scene and scene.winners) and not page.urgent
    width = area.width - beside - 24
    inset = 44 if festive else 20 if page.urgent else 0  # so that the words keep within their banner
    news, coach = (_lines(canvas, text, width - inset) for text in (page.news, page.coach))
    prompt = _lines(canvas, page.prompt, width, usual)
    told = [(words, True) for words in news] + [(words, False) for words in coach]
    fixed = len(prompt) + (1 if page.waiting else 0)  # lines that never give way
    most = usual + (1 if coach or page.waiting else 0) + (1 if canvas.narrow else 0)
    room = max(1, most - fixed)
    pages = -(-len(told) // room)
    needed = min(room, len(told)) + fixed
    told = told[canvas.page(pages) * room :][:room]
    count = max(needed, usual if scene or beside else 0)  # a game's board keeps its size whatever is said under it
    if not count:
        return split(area, top=-4)[0]
    above, below = split(area, top=-count * line - 8)
    if beside:
        below, side = split(below, left=-beside)
        canvas.peephole = centred(side, beside - 8, usual * line)
    used = len(told) + fixed
    places = rows(centred(below, below.width - 24, min(count * line, used * (line + 10))), used)
    if page.waiting:
        _waiting(canvas, places.pop(0), page)
    ink: Colour = BLACK if page.urgent else GOLD if festive else INK
    if band := [place for place, (_, is_news) in zip(places, told, strict=False) if is_news]:
        if page.urgent:
            canvas.plate(band[0].unionall(band).inflate(14, 0), GOLD)
        elif festive:
            ribbon = band[0].unionall(band).inflate(16, 4).move(0, -1)
            canvas.art(tavern.ribbon(*ribbon.size), ribbon)
    size = line if canvas.roomy else EM  # only a name is so long as to fill a line by itself
    for place, (words, is_news) in zip(places, told, strict=False):
        canvas.text(words, place.inflate(-inset, 0), ink if is_news else COACH, "centerx", name=" " not in words)
    for place, words in zip(places[len(told) :], prompt, strict=True):
        larger = 4 * (len(prompt) == 1 and used < count)
        canvas.text(words, place, INK if festive else GOLD, "centerx", size + larger, name=" " not in words)
    return above


def _waiting(canvas: Canvas, area: Rect, page: Page) -> None:
    widths = [sum(pieces.size(item, LINE)[0] + pieces.GAP for item in early.items) + 12 for early in page.waiting]
    words = min(canvas.width(page.waiting_label) + 12, max(area.width - sum(widths), area.width // 3))
    label, rest = split(centred(area, min(area.width, words + sum(widths)), LINE), left=words)
    canvas.text(page.waiting_label, label.inflate(-6, 0), INK)
    for number, (early, width) in enumerate(zip(page.waiting, widths, strict=True), 1):
        if width + (LINE if number < len(widths) else 0) > rest.width:
            return canvas.text("…", rest, INK)
        place, rest = split(rest, left=width)
        pieces.row(canvas, place, early.items, early.die)
    return None
