"""The games in play."""

from pygame import Rect

from display import pieces
from display.canvas import BLACK, EDGE, FADED, GOLD, INK, LINE, PAPER, WOOD, Canvas, columns, split
from display.page import Scene
from display.touch import Part
from games.blackjack import BlackJackBoard
from games.board import FACE_DOWN, Place
from games.dreidel import DreidelBoard
from games.dublets import DubletsBoard
from games.events import Reneged
from games.gluckhaus import GluckhausBoard
from games.tricks import TrickBoard

ROW = 44


def _signed(coins: int) -> str:
    return str(coins).replace("-", "−")


def _in_play(scene: Scene) -> str:
    return (scene.board.focus if isinstance(scene.board, BlackJackBoard) else "") or scene.turn


def _seats(canvas: Canvas, scene: Scene, room: int, first: bool = False) -> list[tuple[str, int]]:
    """The players to show when there is room for only so many. The pages turn, starting at whoever is to play."""
    names = [name for name, _ in scene.purses]
    order = [name for name in scene.board.places if name in names] if first else []
    seats = sorted(scene.purses, key=lambda seat: order.index(seat[0]) if seat[0] in order else len(order))
    if len(seats) <= room:
        return seats
    active = [seat for seat in seats if seat[0] == _in_play(scene)] * (room > 1)
    others, each = [seat for seat in seats if seat not in active], room - len(active)
    start = min(canvas.page(-(-len(others) // each)) * each, len(others) - each)
    return [seat for seat in seats if seat in active + others[start : start + each]]


def _seat(canvas: Canvas, area: Rect, scene: Scene, name: str, coins: int) -> None:
    """A name and its purse. Whoever is to play has a pointer as well as a colour."""
    mine = name == scene.turn
    canvas.touchable(area, Part.SEAT)
    label, purse = split(area, left=-canvas.width(_signed(coins)) - 36)
    canvas.text("›" * mine, Rect(label.x, label.y, 18, label.height), GOLD)
    canvas.text(name, split(label, left=16)[1].inflate(-4, 0), GOLD if mine else INK)
    canvas.text(_signed(coins), split(purse, left=-32)[0], INK, "right")
    pieces.coin(canvas, (purse.right - 16, purse.centery), 22)


def _lines(area: Rect, count: int, tallest: int) -> list[Rect]:
    height = min(tallest, area.height // count)
    return [Rect(area.x, area.y + height * i, area.width, height) for i in range(count)]


def _purses(canvas: Canvas, area: Rect, scene: Scene) -> None:
    seats = _seats(canvas, scene, max(1, area.height // LINE))
    for line, seat in zip(_lines(area, len(seats), ROW), seats, strict=True):
        _seat(canvas, line, scene, *seat)


def _hands(canvas: Canvas, area: Rect, scene: Scene) -> None:
    narrow = area.width < 600
    seats = _seats(canvas, scene, max(1, area.height // (ROW * (1 + narrow))), first=True)
    if scene.thrown and not any(row.items for row in scene.board.places.values()) and not narrow:
        area, dice = split(area, left=-260)
        pieces.row(canvas, dice, scene.thrown, scene.die, True, tallest=110)
        return _purses(canvas, area, scene)
    for line, (name, coins) in zip(_lines(area, len(seats), 100 if narrow else 62), seats, strict=True):
        row = scene.board.places.get(name, Place())
        if name == _in_play(scene):
            canvas.box(line, WOOD)
        seat, hand = split(line, top=line.height // 2) if narrow else split(line, left=280)
        _seat(canvas, seat, scene, name, coins)
        hand, note = split(hand.inflate(-16, -2), left=-min(canvas.width(str(row.note)) + 8, 300))
        pieces.row(canvas, hand, row.items, scene.die)
        canvas.text(str(row.note), note, INK, "right")
    return None


def _trick(canvas: Canvas, area: Rect, scene: Scene, board: TrickBoard) -> None:
    if renege := next((event for event in scene.events if isinstance(event, Reneged)), None):
        top, rest = split(area, top=LINE)
        canvas.text(f"Renege by {renege.player}", top, GOLD, "centerx")
        return pieces.row(canvas, rest.inflate(0, -12), ["played", renege.played, "but held", renege.held], "", True)
    if board.trump or len(scene.pots) > 1:
        top, area = split(area, top=ROW)
        if len(scene.pots) > 1:
            piles = "  ".join(f"{name.capitalize()} {coins}" for name, coins in scene.pots.items())
            top, line = (
                split(top, left=-canvas.width(piles) - 8) if area.width > 600 else (top, split(area, top=ROW)[0])
            )
            area = area if area.width > 600 else split(area, top=ROW)[1]
            canvas.text(piles, line, GOLD, "right")
        best = board.ranking[: 7 if area.width > 600 else 4]
        if board.trump:
            pieces.row(canvas, top.inflate(0, -4), ["Trumps", *(("›", *best, "…") if best else (board.trump,))], "")
    if len(scene.purses) <= area.width // 190 and area.height > 170:
        for place, (name, coins) in zip(columns(area, len(scene.purses)), scene.purses, strict=True):
            row, mine = board.places.get(name, Place()), name == scene.turn
            canvas.touchable(place, Part.SEAT)
            canvas.box(place.inflate(-6, -2), WOOD, GOLD if mine else None)
            label, rest = split(place.inflate(-18, -6), top=LINE)
            face, note = split(rest, top=-LINE)
            face, purse = split(face, left=face.width // 2)
            canvas.text("› " * mine + name, label, GOLD if mine else INK, "centerx")
            pieces.row(canvas, face.inflate(0, -4), row.items, "", True)
            pieces.coin(canvas, (purse.centerx, purse.centery - 18), 26)
            canvas.text(_signed(coins), purse.move(0, 16), INK, "centerx")
            canvas.text(str(row.note), note, FADED, "centerx")
        return None
    across = 2 if area.width > 600 else 1
    down = max(1, area.height // 40)
    seats = _seats(canvas, scene, across * down)
    down = -(-len(seats) // across)
    for line, (name, coins) in zip(
        [line for column in columns(area, across) for line in _lines(column, down, 52)], seats, strict=False
    ):
        row = board.places.get(name, Place())
        seat, rest = split(line, left=-132)
        face, note = split(rest, left=74)
        _seat(canvas, seat, scene, name, coins)
        pieces.row(canvas, face.inflate(0, -3), row.items, "")
        if tricks := board.won.get(name):  # a face-down pile, and how many tricks are in it
            pieces.card(canvas, Rect(note.x, note.centery - 14, 20, 28), FACE_DOWN)
            canvas.text(str(tricks), split(note, left=22)[1], FADED)
    return None


def _beside_purses(canvas: Canvas, area: Rect, scene: Scene) -> Rect:
    """Draws the purses, and returns the room that is left."""
    purses, rest = split(area, left=280) if area.width > 600 else split(area, top=ROW * min(3, len(scene.purses)))
    _purses(canvas, purses, scene)
    return rest.inflate(-12, -4)


def _dreidel(canvas: Canvas, area: Rect, scene: Scene) -> None:
    top, pot = columns(_beside_purses(canvas, area, scene), 2)
    pieces.row(canvas, top.inflate(0, -16), scene.thrown, "dreidel", True, tallest=190)
    coins = scene.pots.get("pot", 0)
    heap, label = split(Rect(pot.x, pot.centery - 95, pot.width, 190), top=-LINE)
    places = [(column - (4 - layer) / 2, layer) for layer in range(5) for column in range(5 - layer)]
    for column, layer in places[:coins]:
        pieces.coin(canvas, (heap.centerx + round(column * 42), heap.bottom - 24 - layer * 26), 42)
    canvas.text(f"Pot {coins}", label, GOLD, "centerx")


def _gluckhaus(canvas: Canvas, area: Rect, scene: Scene, board: GluckhausBoard) -> None:
    house = _beside_purses(canvas, area, scene)
    for storey, totals in zip(_lines(house, len(board.storeys), 60), board.storeys, strict=True):
        width = min(160, storey.width // 3)
        line = Rect(storey.centerx - width * len(totals) // 2, storey.y, width * len(totals), storey.height)
        for room, total in zip(columns(line, len(totals)), totals, strict=True):
            room, hit, coins = room.inflate(-8, -4), total == sum(scene.thrown), scene.pots.get(str(total), 0)
            canvas.box(room, PAPER if hit else WOOD, GOLD if hit else EDGE)
            number, pile = split(room.inflate(-14, 0), left=40)
            canvas.text(str(total), number, BLACK if hit else INK)
            if coins:
                pieces.coin(canvas, (pile.right - 14, pile.centery), 28)
                canvas.text(str(coins), split(pile, left=-32)[0], BLACK if hit else GOLD, "right")
    pieces.row(canvas, Rect(house.right - 150, house.y, 150, min(58, house.height // 5)), scene.thrown, "d6", True)


def _dublets(canvas: Canvas, area: Rect, scene: Scene, board: DubletsBoard) -> None:
    if area.width > 600:
        side, field = split(area, left=280)
    else:
        side, field = split(area, top=190)
    first, rest = split(side, top=ROW)
    dice, second = split(rest, top=-ROW)
    pieces.row(canvas, dice.inflate(0, -16), scene.thrown, "d6", True, tallest=84)
    field = Rect(field.x + 8, field.y, field.width - 8, min(field.height, 290))
    canvas.box(field, WOOD, EDGE)
    size = min(36, (field.height - LINE - 12) // 6)
    for point, column in enumerate(columns(field, 6), 1):
        canvas.text(str(point), column, FADED, "centerx")
    for line, way, (name, coins) in zip((first, second), (1, -1), scene.purses, strict=False):
        _seat(canvas, line, scene, name, coins)
        for column, stacked, men in zip(columns(field, 6), *board.men.get(name, ((), ())), strict=False):
            edge = column.top + 6 if way > 0 else column.bottom - 6
            for man in range(men):  # those not yet played down lean on the first
                x, step = (
                    (column.centerx + (man - men + stacked + 1) * 9, 0)
                    if man >= men - stacked
                    else (column.centerx, man)
                )
                pieces.coin(canvas, (x, edge + way * (size * step + size // 2)), size, PAPER if way > 0 else GOLD)


def draw(canvas: Canvas, area: Rect, scene: Scene) -> None:
    """Any other board, such as a house game's, is drawn as its places."""
    match scene.board:
        case TrickBoard() as board:
            _trick(canvas, area, scene, board)
        case DreidelBoard():
            _dreidel(canvas, area, scene)
        case GluckhausBoard() as board:
            _gluckhaus(canvas, area, scene, board)
        case DubletsBoard() as board:
            _dublets(canvas, area, scene, board)
        case _:
            _hands(canvas, area, scene)
