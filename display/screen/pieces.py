"""Dice and cards."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import pygame
from pygame import Rect

from display.art import cards as card_art
from display.art import dice as dice_art
from display.art.palette import BLACK, FADED, GOLD, Colour
from display.page import Piece
from display.screen import lettering
from display.screen.canvas import EM, Canvas, fit
from display.screen.sprites import rasterised
from display.screen.touch import Part
from games.engine import cards
from games.engine.actions import DREIDEL_LETTERS
from games.engine.board import FACE_DOWN
from games.engine.words import ENGLISH, Language

GAP = 4
STANDING, PLAIN, FULL = 48, 70, 110  # the least heights of a card in each of its forms. Any smaller one is a tile.
TILE = 44  # the greatest height of a tile
NUMERALS = {"d4": (0.42, 0.5, 0.62), "d8": (0.48, 0.5, 0.5), "d20": (0.36, 0.5, 0.5), "dreidel": (0.56, 0.455, 0.47)}
USUAL_NUMERAL = 0.54, 0.5, 0.49  # its size and its middle, in a die's widths
Printed = tuple[str, Rect, int]


def is_card(item: Piece) -> bool:
    """A card may be face down, or have its suit still to be chosen."""
    return isinstance(item, str) and (
        item == FACE_DOWN or (item[:-1] in cards.RANKS and item[-1] in (*cards.SUITS, "?"))
    )


def size(piece: Piece, height: int) -> tuple[int, int]:
    if isinstance(piece, int):
        return height, height
    if height >= STANDING or piece == FACE_DOWN:
        return height * 7 // 10, height
    return 34 + min(height, TILE) * 3 // 5, min(height, TILE)


@lru_cache(maxsize=96)
def _made(piece: Piece, die: str, height: int, unit: float, index: str) -> tuple[pygame.Surface, Printed | None]:
    width, height = size(piece, height)
    if isinstance(piece, int):
        pips = piece if die == "d6" and piece in dice_art.PIPS else 0
        svg, ink = dice_art.die(die, pips), BLACK
        words = "" if pips else numeral(piece, die)
        scale, x, y = NUMERALS.get(die, USUAL_NUMERAL)
        em, room = scale * height, 0.8 * width
    elif piece == FACE_DOWN:
        svg, words = card_art.back(), ""
    else:
        rank, suit = cards.rank(piece), cards.suit(piece)
        words, ink = index, card_art.ink(suit)
        if height < STANDING:
            svg, em, room, x, y = card_art.tile(suit, 100 * width // height), EM, 28, 18 / width, 0.5
        elif height < PLAIN:
            svg, em, room, x, y = card_art.small_face(suit), 0.52 * height, 0.84 * width, 0.48, 0.27
        elif height < FULL:
            svg, em, room, x, y = card_art.plain_face(rank, suit), 0.44 * height, 0.56 * width, 0.34, 0.25
        else:
            svg, em, room, x, y = card_art.full_face(rank, suit), 0.27 * height, 0.29 * width, 0.185, 0.17
    image = rasterised(svg, (round(width * unit), round(height * unit)))
    if not words:
        return image, None
    pixels = round(max(EM, em) * unit)
    sign, inked = lettering.narrowed(words, pixels, ink, round(room * unit))
    place = sign.get_rect(center=(round(x * image.get_width()), round(y * image.get_height())))
    image.blit(sign, place)
    words += f" {cards.SIGNS.get(cards.suit(piece), '?')}" if isinstance(piece, str) else ""
    return image, (words, inked.move(place.topleft), pixels)


def numeral(piece: Piece, die: str) -> str:
    return DREIDEL_LETTERS[piece - 1] if die == "dreidel" and isinstance(piece, int) and 1 <= piece <= 4 else str(piece)


def index(piece: Piece, language: Language) -> str:
    """The rank as it is printed in a card's corner."""
    return language.say(cards.INDEXES.get(cards.rank(piece), "")) if isinstance(piece, str) else ""


def image(piece: Piece, die: str, height: int, language: Language = ENGLISH) -> pygame.Surface:
    """A die or a card by itself, `height` pixels high."""
    return _made(piece, die, 200, height / 200, index(piece, language))[0]


def draw(canvas: Canvas, rect: Rect, piece: Piece, die: str = "", fresh: bool = False) -> None:
    """A `fresh` die is thrown to its place, and a fresh card slid there."""
    picture, printed = _made(piece, die, rect.height, canvas.unit, index(piece, canvas.language))
    if fresh:
        thrown = isinstance(piece, int)
        canvas.arrive(picture, rect, (rect.centerx - (130 if thrown else 0), rect.centery + 90), thrown)
    else:
        canvas.image(picture, rect)
    if printed:
        canvas.written.append((printed[0], printed[1].move(canvas.pixels(rect).topleft), printed[2]))


@lru_cache(maxsize=8)
def _ghost(die: str, pixels: tuple[int, int]) -> pygame.Surface:
    ghost = rasterised(dice_art.die(die), pixels)
    ghost.fill((255, 255, 255, 50), special_flags=pygame.BLEND_RGBA_MULT)
    return ghost


def awaited(canvas: Canvas, area: Rect, die: str = "") -> None:
    """The empty place of a die, or else of a card."""
    if die:
        canvas.image(_ghost(die, canvas.pixels(fit(area)).size), fit(area))
    else:
        canvas.art(card_art.awaited(), fit(area, 7, 10))


def _laid_out(canvas: Canvas, items: Sequence[Piece], height: int, room: int) -> list[list[Rect]]:
    """In lines from the origin. A hand of cards is fanned rather than broken, if its corners would still show."""
    sizes = [
        size(item, height) if isinstance(item, int) or is_card(item) else (min(room, canvas.width(item) + 8), height)
        for item in items
    ]
    if len(items) > 1 and height >= PLAIN and all(map(is_card, items)):
        width = sizes[0][0]
        step = min(width + GAP, (room - width) // (len(items) - 1))
        if step >= width * (0.37 if height >= FULL else 0.64):
            return [[Rect(step * place, 0, *each) for place, each in enumerate(sizes)]]
    lines: list[list[Rect]] = [[]]
    for each in sizes:
        x = lines[-1][-1].right + min(GAP, height // 20) if lines[-1] else 0
        if x and x + each[0] > room:
            lines, x = [*lines, []], 0
        lines[-1].append(Rect(x, 0, *each))
    return lines


def _fitting(canvas: Canvas, area: Rect, items: Sequence[Piece], tallest: int) -> tuple[int, list[list[Rect]]] | None:
    """One line is preferred, unless several make the pieces much larger."""
    best = None
    for height in range(max(EM, min(area.height, tallest)), EM - 1, -1):
        if best and height * 1.4 < best[0]:
            break
        lines = _laid_out(canvas, items, height, area.width)
        if len(lines) * height <= max(area.height, EM) and all(line[-1].right <= area.width for line in lines):
            if len(lines) == 1:
                return height, lines
            best = best or (height, lines)
    return best


def fits(canvas: Canvas, area: Rect, items: Sequence[Piece]) -> bool:
    return not items or _fitting(canvas, area, items, EM) is not None


def row(
    canvas: Canvas,
    area: Rect,
    items: Sequence[Piece],
    die: str = "",
    *,
    align: str = "centerx",
    tallest: int = 150,
    lit: Collection[int] = (),
    cursor: int | None = None,
    fresh: int = 0,
    ink: Colour = FADED,
    light: Colour = GOLD,
) -> None:
    """Pieces as large as fit, of which the last few may be `fresh`. If the smallest do not, the first become "…"."""
    if not fits(canvas, area, items):
        canvas.cut.append(" ".join(map(str, items)))
        while len(items) > 2 and not fits(canvas, area, items):
            items, cursor, lit = ["…", *items[2:]], None, ()
    if not (items and (found := _fitting(canvas, area, items, tallest))):
        return
    height, lines = found
    places = []
    for number, line in enumerate(lines):
        span = Rect(0, 0, line[-1].right, height)
        setattr(span, align, getattr(area, align))
        y = area.centery + height * (2 * number + 1 - len(lines)) // 2
        places += [rect.move(span.x, y - rect.centery) for rect in line]
    for place, (item, rect) in enumerate(zip(items, places, strict=True)):
        if place in lit or place == cursor:
            canvas.plate(rect.inflate(8, 8), None, light, 4)
        if isinstance(item, int) or is_card(item):
            draw(canvas, rect, item, die, place >= len(items) - fresh)
        else:
            canvas.text(item, rect, ink, "centerx")
        if cursor is not None:
            canvas.touchable(rect, Part.ITEM, place)
