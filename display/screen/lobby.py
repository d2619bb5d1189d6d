"""Before the game: the inn sign, the list of games and the bench."""

from pygame import Rect

from display.art import inn, tavern
from display.art.palette import BLACK, BRASS, EDGE, FADED, GOLD, GROUND, INK, RED, WINE, WOOD
from display.page import Bill, Games, Guest, Page, Piece, Seating, Sign
from display.screen import money, panels, pieces, prose, seats
from display.screen.canvas import EM, LINE, SNUG, SQUEEZED, Canvas, centred, columns, fit, rows, split
from display.screen.touch import Part, Swipe

PICTURES: dict[str, tuple[tuple[Piece, ...], str]] = {  # pieces that stand for each game, and their kind of die
    "blackjack": ((11, 13), "d13"),
    "one-and-thirty": (("KS", "QH", "10C", "AD"), ""),
    "bone-ace": (("?", "?", "AH"), ""),
    "alouette": (("KC", "QD", "3D"), ""),
    "maw": (("5S", "JS", "AH"), ""),
    "ruff": (("AD", "KD", "QD", "JD"), ""),
    "beast": (("KH", "KS", "KC"), ""),
    "dreidel": ((1, 2, 3, 4), "dreidel"),
    "gluckhaus": ((6, 6), "d6"),
    "dublets": ((4, 4), "d6"),
}
HOUSE_GAME = ((5, "?"), "d6")
MOST_GUESTS = 12  # in view at once


def _sky(canvas: Canvas, area: Rect, camera: str, motto: str) -> None:
    """The motto is an ornament, and gives way to what is said of the camera."""
    top, below = split(area, top=LINE)
    beside, corner = split(top, left=-canvas.width(camera) - 16)
    canvas.text(camera, corner, FADED, "right")
    place = below if canvas.narrow else beside
    if len(canvas.wrapped(motto, place.width / SQUEEZED)) * LINE <= place.height:
        canvas.paragraph(motto, place, GOLD)


def sign(canvas: Canvas, area: Rect, page: Page, body: Sign) -> None:
    wall = area.width // 16 if canvas.narrow else area.width // 7
    canvas.art(inn.street(area.width, area.height, wall), area)
    canvas.bar(Rect(0, area.bottom - 2, area.width, 2), BRASS)
    canvas.touchable(area, Part.BODY)
    room = split(area, top=2 * LINE + 2 if canvas.narrow else 0)[1]
    plank_height = 84 if canvas.roomy or canvas.narrow else 62
    bar = room.y + (10 if canvas.narrow else LINE - 2)
    board = fit(Rect(wall + 10, bar + 24, area.width - 2 * wall - 20, area.bottom - bar - plank_height - 62), 400, 240)
    board.top = min(board.top, bar + 70)
    plank = Rect(0, board.bottom + 10, min(area.width - 100, board.width + 110), plank_height)
    plank.centerx = board.centerx
    for x in (board.left + board.width // 5, board.right - board.width // 5):
        canvas.art(inn.chain(plank.top - bar - 10), Rect(x - 6, bar + 12, 12, plank.top - bar - 10))
    canvas.art(inn.bracket(board.right + 20 - wall), Rect(wall, bar, board.right + 20 - wall, 60))
    canvas.art(inn.signboard(), board)
    lower = Rect(board.x + board.w // 12, board.y + board.h * 46 // 100, board.w * 5 // 6, board.h * 48 // 100)
    painted = canvas.width(body.motto) * SNUG <= board.w * 11 // 15  # or else it is written in the sky
    _sky(canvas, Rect(wall + 12, 2, area.width - wall - 22, 2 * LINE), page.camera, "" if painted else body.motto)
    name, motto = split(lower, top=lower.height - (LINE if body.motto and painted else 0))
    canvas.text(page.title, name, GOLD, "centerx", max(EM, name.height * 9 // 10))
    canvas.text(body.motto if painted else "", motto.inflate(-board.w // 10, 0), INK, "centerx")
    canvas.plate(plank, WOOD, GOLD, 3)
    canvas.touchable(plank, Part.ITEM, body.cursor)
    canvas.paragraph(body.items[body.cursor], plank.inflate(-20, -6), INK, size=52 if canvas.roomy else 44)
    for way, x in ((-1, plank.left - 48), (1, plank.right)):
        arrow = Rect(x, plank.y, 48, plank.height)
        canvas.art(inn.arrow(way), centred(arrow, 40, 40))
        canvas.spots.append((canvas.pixels(arrow), Swipe(way)))
    count = len(body.items)
    for index, stud in enumerate(columns(Rect(plank.centerx - 10 * count, plank.bottom + 4, 20 * count, 16), count)):
        canvas.art(tavern.coin(), centred(stud, *(16, 16) if index == body.cursor else (7, 7)))
    if body.code:
        side = min(area.right - plank.right - 52, 200) if not canvas.narrow else area.bottom - plank.bottom - 32
        side = max(side, min(area.right - board.right - 16, board.height))
        corner = Rect(area.right - side - 8, board.bottom - side, side, side)
        panels.qr(canvas, corner.move(0, area.bottom - 8 - corner.bottom) if canvas.narrow else corner, body.code)


def _bill(canvas: Canvas, area: Rect, bill: Bill) -> None:
    area = prose.sheet(canvas, area)
    parts = [(text, ink) for text, ink in ((bill.needs, BLACK), (bill.length, BLACK), (bill.origin, RED)) if text]
    counts = [len(canvas.wrapped(text, area.width / SNUG)) for text, _ in parts]
    spare = area.height - sum(counts) * LINE
    if spare >= 56:
        picture, area = split(area, top=min(spare - 4, max(spare * 3 // 4, 56), 230))
        pieces.row(canvas, picture.inflate(0, -4), *PICTURES.get(bill.key, HOUSE_GAME), tallest=220)
    for number, (text, ink) in enumerate(parts):
        place, area = split(area, top=area.height * counts[number] // sum(counts[number:]))
        canvas.paragraph(text, place, ink, size=EM + (12 if canvas.roomy else 0))


def games(canvas: Canvas, area: Rect, body: Games) -> None:
    area = area.inflate(-16, -8)
    names, side = split(area, top=area.height * 2 // 5) if canvas.narrow else split(area, left=area.width * 2 // 5)
    panels.listing(canvas, names, body)
    side = split(side, top=6)[1] if canvas.narrow else split(side, left=8)[1]
    if bill := body.bills[body.cursor]:
        _bill(canvas, side, bill)
    else:
        canvas.art(tavern.still_life(), fit(side, 2, 3))


def _guest(canvas: Canvas, cell: Rect, guest: Guest | None, words: str, lines: int, far: bool, chosen: bool) -> None:
    """The emblem is at the table's edge, and the name is outside it. The `far` side is the bottom or the left."""
    way = 1 if far else -1
    if canvas.narrow:
        label, badge = split(cell, left=-way * min(cell.height, 70))[::way]
        plate = label = centred(label, label.width, min(label.height, (lines + 1) * LINE + 14))
        noted = guest and (guest.note or guest.coins is not None) and label.height >= 2 * LINE
        label, note = split(label, top=label.height - (LINE + 2 if noted else 0))
    else:
        rest, label = split(cell, top=-way * (lines * (LINE - 2) + 8))[::way]
        (note, badge), plate = split(rest, top=way * LINE)[::way], label
    canvas.plate(plate, WINE if chosen else GROUND, GOLD if chosen else EDGE, 3 if chosen else 1)
    ink = GOLD if chosen else FADED if not guest or guest.away else INK
    canvas.paragraph(words, label.inflate(-12, -4), ink, name=bool(guest))
    badge = fit(centred(badge, badge.width, min(badge.height - 4, 150)), 100, 116)
    if chosen:
        canvas.art(tavern.gleam(), centred(badge, badge.height * 3 // 2, badge.height))
    if guest is None:
        return canvas.art(tavern.empty_shield(), badge)
    seats.shield(canvas, badge.inflate(-badge.width // 3, 0) if guest.away else badge, guest.emblem)
    if guest.chosen:
        canvas.art(tavern.tick(), Rect(badge.right - 20, badge.bottom - 32, 32, 32))
    if note.height and guest.note:
        canvas.text(guest.note, note.inflate(-8, 0), INK, "centerx")
    elif note.height and guest.coins is not None:
        money.purse(canvas, note, guest.coins, INK, "centerx")
    return None


def seating(canvas: Canvas, area: Rect, body: Seating) -> None:
    """Round a long table."""
    area, everyone = area.inflate(-8, -8), [*body.guests, *([None] if body.vacant else [])]
    first = (body.cursor or 0) // MOST_GUESTS * MOST_GUESTS
    here = everyone[first : first + MOST_GUESTS]
    near, names = -(-len(here) // 2), [guest.name if guest else body.vacant for guest in here]
    width = area.width // 2 if canvas.narrow else min(280, area.width // max(1, near))
    lines = 2 if any(canvas.width(name) * SNUG > width - (88 if canvas.narrow else 18) for name in names) else 1
    if canvas.narrow:
        table, sides, cut = centred(area, 110, area.height), columns(area, 2)[::-1], rows
    else:
        table, sides, cut = area.inflate(0, -2 * lines * LINE - area.height // 6), rows(area, 2), columns
    canvas.art(tavern.table(*table.size), table)
    cells = cut(sides[0], near) + cut(sides[1], len(here) - near)[::-1]
    for place, (cell, guest, name) in enumerate(zip(cells, here, names, strict=True)):
        canvas.touchable(cell, Part.ITEM, first + place)
        cell = centred(cell, width - 6, cell.height - (4 if canvas.narrow else 0))
        _guest(canvas, cell, guest, name, lines, place >= near, first + place == body.cursor)
