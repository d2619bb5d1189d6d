"""Dublets: half a tables board. The men that the last throw moved are ringed, so that a real board can follow."""

from pygame import Rect

from display.art import boards as board_art
from display.art import dice
from display.art.palette import BLACK, GOLD, INK
from display.page import Scene
from display.screen import money, pieces, seats
from display.screen.canvas import LINE, Canvas, centred, columns, fit, rows, split
from display.screen.sprites import sprite
from games.engine.events import MenMoved
from games.rules.dublets import START, DubletsBoard, Men

ALL_MEN = sum(START[1])


def _side(canvas: Canvas, half: Rect, tray: Rect, side: int, men: Men, moved: MenMoved) -> None:
    size, way = min(half.height // 3, half.width // 6 - 10), 1 - 2 * side
    lean, edge = size // 4, (half.top, half.bottom)[side]
    image = sprite(dice.man(side), canvas.pixels(Rect(0, 0, size, size)).size)
    for point, (column, stacked, left) in enumerate(zip(columns(half, 6), *men, strict=True), 1):
        base = Rect(column.centerx - size // 2, edge - size * side, size, size)
        down, gone = left - stacked, moved.borne_off.count(point)
        for level in range(stacked + 1 if left else 0):
            canvas.image(image, base.move(0, lean * (stacked * (1 - side) - level)))
        for man in range(min(1, left), down + gone):
            place = base.move(0, way * (man * size + stacked * lean))
            if man >= down:
                canvas.art(board_art.borne_off(), place)
            elif man >= down + gone - moved.played_down.count(point):
                canvas.art(board_art.halo(), place.inflate(size // 3, size // 3))
                canvas.arrive(image, place, base.center)
            else:
                canvas.image(image, place)
    slots, off = rows(tray, ALL_MEN)[::way], ALL_MEN - sum(men[1])
    for number, slot in enumerate(slots[:off]):
        slot.height = tray.height // ALL_MEN
        edge_on = sprite(dice.man_on_edge(side), canvas.pixels(slot).size)
        if (recent := number - off + len(moved.borne_off)) >= 0:
            canvas.arrive(edge_on, slot, columns(half, 6)[moved.borne_off[recent] - 1].center)
        else:
            canvas.image(edge_on, slot)


def draw(canvas: Canvas, area: Rect, scene: Scene, board: DubletsBoard) -> None:
    if canvas.narrow:
        first, area = split(area, top=76)
        area, second = split(area, top=-76)
        (first, throw), (second, pot) = split(first, left=-170), split(second, left=-170)
    else:
        side, area = split(area, left=seats.LIST + (90 if canvas.roomy else 0))
        first, middle, second = rows(split(side, left=-8)[0], 3)
        throw, pot = split(middle, left=middle.width * 3 // 5)
    pieces.row(canvas, throw.inflate(-4, -10), scene.thrown, "d6", fresh=scene.just_thrown)
    for place in () if scene.thrown else columns(throw.inflate(-4, -10), 2):
        pieces.awaited(canvas, place.inflate(-4, 0), "d6")
    money.pot(canvas, centred(pot, min(pot.width - 4, 130), 56), scene, "pot")
    tray = area.width // 9
    canvas.art(board_art.tables(area.width, area.height, tray, LINE), area)
    field, trays = split(area.inflate(-16, -14), left=-tray)
    halves = [split(field, top=(field.height - LINE) // 2)[0], split(field, top=-((field.height - LINE) // 2))[1]]
    moved = next((event for event in scene.events if isinstance(event, MenMoved)), MenMoved("", (), ()))
    for point, column in enumerate(columns(field, 6), 1):
        number, lit = centred(column, 38, LINE - 4), point in (*moved.played_down, *moved.borne_off)
        if lit:
            canvas.plate(number, GOLD)
        canvas.text(str(point), number, BLACK if lit else INK, "centerx")
    # The board's own order, which a change of seats in mid-round does not touch.
    names = [name for name in board.men if name in dict(scene.purses)]
    for colour, (name, plate, half) in enumerate(zip(names, (first, second), halves, strict=False)):
        spare = seats.seat(canvas, plate, scene, name, name == scene.turn, plate.width // 7)
        canvas.art(dice.man(colour), fit(spare))
        own = Rect(trays.x + 12, half.y + 2, trays.width - 16, half.height - 4)
        _side(canvas, half, own, colour, board.men[name], moved if moved.player == name else MenMoved(name, (), ()))
