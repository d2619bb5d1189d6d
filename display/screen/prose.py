"""Bodies that run over several pages: text on parchment, with its examples, and the reckoning."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from display.art import tavern
from display.art.palette import BLACK, BRASS, EDGE, GOLD, INK, RED, SHADE, WINE, WOOD, Colour
from display.page import Debt, Example, Guest, Heading, Paragraph, Ranking, Text
from display.screen import money, panels, pieces, seats, sprites
from display.screen.canvas import EM, LINE, SNUG, Canvas, centred, columns, fit, rows, split

MEASURE = 860  # the widest that a sheet is
ROW, PODIUM, DEBT = 36, 176, 52


@dataclass(frozen=True)
class _Block:
    """What is never broken between pages."""

    height: int
    draw: Callable[[Rect], object]
    gap: int = 0  # above it, unless it starts a page
    with_next: bool = False
    grows: int = 0  # by up to this much, into room that its page leaves


def _paged(blocks: Sequence[_Block], room: int) -> list[list[_Block]]:
    pages: list[list[_Block]] = [[]]
    y = 0
    for number, block in enumerate(blocks):
        needed, last = block.gap + block.height, number
        while blocks[last].with_next and last + 1 < len(blocks):
            last += 1
            needed += blocks[last].gap + blocks[last].height
        joined = number and blocks[number - 1].with_next
        if y and y + (block.gap + block.height if joined else needed) > room:
            pages, y = [*pages, []], 0
        y += block.height + (block.gap if y else 0)
        pages[-1].append(block)
    return pages


def _flow(canvas: Canvas, area: Rect, blocks: Sequence[_Block], page: int, ink: Colour) -> None:
    pages = _paged(blocks, area.height)
    if len(pages) > 1:
        area, foot = split(area, top=-LINE + 4)
        pages = _paged(blocks, area.height)
        canvas.text(f"{page % len(pages) + 1} / {len(pages)}", foot, ink, "right")
    shown = pages[page % len(pages)]
    spare = max(0, area.height - sum(block.height for block in shown) - sum(block.gap for block in shown[1:]))
    wanted = sum(block.grows for block in shown)
    grown = min(spare, wanted)
    y = area.y + ((spare - grown) // 3 if len(pages) == 1 else 0)
    for number, block in enumerate(shown):
        height = block.height + block.grows * grown // max(1, wanted)
        place = Rect(area.x, y + (block.gap if number else 0), area.width, height)
        block.draw(place)
        y = place.bottom


def _example(canvas: Canvas, example: Example, beside: bool, inks: tuple[Colour, Colour], area: Rect) -> None:
    lines = len(canvas.wrapped(example.caption, area.width))
    picture, caption = split(area, left=area.width * 2 // 5) if beside else split(area, top=area.height - lines * LINE)
    picture = picture.inflate(-28, -10)
    unfanned = (picture.width // max(1, len(example.items)) - pieces.GAP) * 10 // 7
    picture = centred(picture, picture.width, min(picture.height, max(unfanned, pieces.PLAIN)))
    pieces.row(canvas, picture, example.items, example.die, lit=example.lit, ink=inks[0], light=inks[1])
    canvas.paragraph(example.caption, caption, inks[0], "left" if beside else "centerx")


def _heading(canvas: Canvas, words: str, colour: Colour, area: Rect) -> None:
    canvas.text(words, area, colour, "centerx", 40)
    rule = (area.width - canvas.width(words, 40)) // 2 - 16
    for x in (area.x, area.right - rule) if rule > 0 else ():
        canvas.bar(Rect(x, area.centery, rule, 2), BRASS)


def _blocks(
    canvas: Canvas, paragraphs: Sequence[Paragraph], width: int, inks: tuple[Colour, Colour]
) -> Iterator[_Block]:
    for paragraph in paragraphs:
        if isinstance(paragraph, Heading):
            yield _Block(42, partial(_heading, canvas, paragraph.words, inks[1]), 6, True)
        elif isinstance(paragraph, Example):
            beside = not canvas.narrow and len(paragraph.items) <= 5
            lines = len(canvas.wrapped(paragraph.caption, width * 3 // 5 / SNUG if beside else width))
            height = max(100, lines * LINE) if beside else 84 + lines * LINE
            yield _Block(height, partial(_example, canvas, paragraph, beside, inks), 6, grows=50)
        else:
            wrapped, leading = canvas.wrapped(paragraph, width), LINE + (4 if canvas.roomy else 0)
            for number, words in enumerate(wrapped):  # short paragraphs stay whole
                draw = partial(canvas.text, words, colour=inks[0])
                yield _Block(leading, draw, 0 if number else 8, number < len(wrapped) - 1 < 3)


def sheet(canvas: Canvas, area: Rect) -> Rect:
    """Parchment. Returns the room within its margins."""
    canvas.image(sprites.parchment(canvas.pixels(area).size, canvas.unit), area)
    return area.inflate(-64, -40) if canvas.roomy else area.inflate(-32, -20)


def text(canvas: Canvas, area: Rect, body: Text) -> None:
    area = sheet(canvas, panels.beside_a_candle(canvas, area.inflate(-12, -6).move(0, 1), MEASURE))
    _flow(canvas, area, list(_blocks(canvas, body.paragraphs, area.width, (BLACK, RED))), body.page, BLACK)


def _podium(canvas: Canvas, best: Sequence[tuple[int, Guest]], area: Rect) -> None:
    """The first in the middle. Those who tie stand as high as each other."""
    cells = columns(centred(area, min(area.width, 300 * len(best)), area.height), len(best))
    sole = [rank for rank, _ in best].count(1) < len(best)
    for cell, (rank, guest) in zip([cells[1], cells[0], cells[2]] if len(best) == 3 else cells, best, strict=True):
        first, size = rank == 1 and sole, 44 if area.height > 270 else EM
        badge, block = split(cell.inflate(-6, -4), top=-(2 * size + 4 + (3 - rank) * area.height // 16))
        badge = centred(badge, badge.width, badge.height - 6)
        if first:
            canvas.art(tavern.laurel(), fit(badge.inflate(0, badge.height // 6)))
        seats.shield(canvas, badge.inflate(0, -badge.height // 8), guest.emblem, first)
        canvas.plate(block, GOLD if first else WOOD, INK if first else BRASS)
        name, score = rows(centred(block, block.width - 12, 2 * size), 2)
        ink = BLACK if first else INK
        canvas.text(guest.name, name, ink, "centerx", size, name=True)
        number, score = split(centred(score, min(score.width, 150), score.height), left=LINE + 4)
        canvas.art(tavern.medal(WINE), centred(number, 38, 38).move(0, 1))
        canvas.text(str(rank), number, INK, "centerx")
        money.purse(canvas, score, guest.coins or 0, ink, "right", size)


def _named(canvas: Canvas, area: Rect, guest: Guest) -> None:
    badge, label = split(area, left=area.height)
    seats.shield(canvas, badge.inflate(0, -6), guest.emblem)
    canvas.text(guest.name, label.inflate(-4, 0), name=True)


def _ranks(canvas: Canvas, guests: Sequence[tuple[int, Guest]], across: int, area: Rect) -> None:
    for cell, (rank, guest) in zip(columns(area, across), guests, strict=False):
        canvas.plate(cell.inflate(-6, -3), SHADE)
        number, rest = split(cell.inflate(-20, 0), left=max(LINE, canvas.width(str(rank))))
        canvas.text(str(rank), number, GOLD, "centerx")
        name, coins = split(rest, left=-money.purse_width(canvas, guest.coins or 0) - 6)
        _named(canvas, name, guest)
        money.purse(canvas, coins, guest.coins or 0)


def _handing_over(canvas: Canvas, area: Rect, payment: Debt) -> None:
    """Two people, and the coins that pass between them."""
    payer, between, payee = columns(area.inflate(-12, -8), 3)
    size = 44 if area.height > 170 else EM
    for place, guest in ((payer, payment.payer), (payee, payment.payee)):
        badge, label = split(place, top=-size)
        seats.shield(canvas, badge.inflate(-24, -4), guest.emblem)
        canvas.text(guest.name, label, INK, "centerx", size, name=True)
    coins, line = split(between, top=-size - 4)
    money.heap(canvas, coins.inflate(-8, -4), payment.coins)
    width = money.purse_width(canvas, payment.coins, size) + 56
    amount, hand = split(centred(line, min(line.width, width), line.height), left=-56)
    money.purse(canvas, amount, payment.coins, GOLD, size=size)
    canvas.art(tavern.pointer(), centred(hand, 48, 29))


def _debts(canvas: Canvas, payments: Sequence[Debt], across: int, area: Rect) -> None:
    for cell, payment in zip(columns(area, min(across, len(payments))), payments, strict=True):
        cell = centred(cell, min(cell.width - 6, 760), cell.height - 4)
        canvas.plate(cell, SHADE, EDGE, 1)
        if cell.height >= 100:
            _handing_over(canvas, cell, payment)
            continue
        inside, middle = cell.inflate(-10, 0), money.purse_width(canvas, payment.coins) + 56
        payer, rest = split(inside, left=(inside.width - middle) // 2)
        amount, payee = split(rest, left=middle)
        amount, hand = split(amount, left=-48)
        _named(canvas, centred(payer, payer.width, ROW), payment.payer)
        money.purse(canvas, amount, payment.coins, GOLD)
        canvas.art(tavern.pointer(), centred(hand, 38, 23))
        _named(canvas, centred(payee, payee.width, ROW), payment.payee)


def ranking(canvas: Canvas, area: Rect, body: Ranking) -> None:
    area, ranks = area.inflate(-8, -4), dict[int | None, int]()
    ranked = [(ranks.setdefault(guest.coins, place), guest) for place, guest in enumerate(body.guests, 1)]
    blocks: list[_Block] = []
    across = max(1, area.width // 360)
    for start in range(3, len(ranked), across):
        blocks.append(_Block(ROW, partial(_ranks, canvas, ranked[start : start + across], across)))
    blocks += _blocks(canvas, [Heading(body.settling)] if body.settling else [], area.width, (INK, GOLD))
    across = max(1, area.width // 560) if ranked or len(body.payments) > 2 else 1
    for start in range(0, len(body.payments), across):
        draw = partial(_debts, canvas, body.payments[start : start + across], across)
        blocks.append(_Block(DEBT, draw, grows=0 if ranked else 200))
    if ranked:  # it takes room from the paragraphs, but not from the coins
        spare = area.height - sum(block.gap + block.height for block in blocks) - LINE - (0 if body.payments else DEBT)
        blocks.insert(0, _Block(min(max(PODIUM, spare), 330), partial(_podium, canvas, ranked[:3]), grows=100))
    blocks += _blocks(canvas, body.paragraphs, area.width, (INK, GOLD))
    _flow(canvas, area, blocks, body.page, INK)
