"""Glückhaus: a timbered house, with a heap of coins in each room."""

from pygame import Rect

from display import art
from display.art import boards as board_art
from display.art.palette import BLACK, EDGE, GOLD, GROUND, INK, PAPER, WOOD
from display.page import Scene
from display.screen import money, pieces, seats
from display.screen.canvas import EM, Canvas, centred, columns, fit, rows, split
from games.rules.gluckhaus import GluckhausBoard

TENANTS = {12: ("crown", "#f2c455"), 2: ("pig", "#f2b8a8")}  # of the rooms that never hold coins
COUNTED_FROM = 4  # fewer are taken in at a glance


def _room(canvas: Canvas, area: Rect, scene: Scene, total: int) -> None:
    hit = total == sum(scene.thrown)
    canvas.plate(area, WOOD if hit else GROUND, GOLD if hit else EDGE, 4 if hit else 2)
    door, floor = split(area.inflate(-8, -8), left=max(36, area.height * 2 // 3))
    canvas.plate(door, GOLD if hit else PAPER)
    canvas.text(str(total), door.inflate(-2, 0), BLACK, "centerx", max(EM, door.height * 2 // 3))
    if total in TENANTS:
        canvas.art(art.charge(*TENANTS[total], "#160e09"), fit(floor))
    else:
        money.pot(canvas, floor.inflate(-4, 0).move(2, 0), scene, str(total), COUNTED_FROM)


def draw(canvas: Canvas, area: Rect, scene: Scene, board: GluckhausBoard) -> None:
    stage = seats.around(canvas, area, scene, (560, 256))
    house, dice = split(stage, left=-(120 if canvas.roomy else 70))
    house = centred(house, min(house.width - 6, house.height * 9 // 5), min(house.height, house.width))
    canvas.art(board_art.house(house.width, house.height), house)
    for storey, totals in zip(rows(house.inflate(-16, 0), len(board.storeys)), board.storeys, strict=True):
        line = centred(storey, storey.width // 3 * len(totals), storey.height - 4)
        for room, total in zip(columns(line, len(totals)), totals, strict=True):
            _room(canvas, room.inflate(-4, 0), scene, total)
    *places, foot = rows(centred(dice, dice.width, dice.width * 3).move(2, 0), 3)
    for number, place in enumerate(places):
        if scene.thrown:
            pieces.draw(canvas, fit(place.inflate(-4, -4)), scene.thrown[number], "d6", bool(scene.just_thrown))
        else:
            pieces.awaited(canvas, place.inflate(-4, -4), "d6")
    if scene.thrown:
        canvas.text(str(sum(scene.thrown)), foot, INK, "centerx", foot.height * 9 // 10)
