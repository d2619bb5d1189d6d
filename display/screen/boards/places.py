"""A board that is only its places: what lies before each player, and a few words."""

from pygame import Rect

from display.art.palette import INK
from display.page import Scene
from display.screen import money, pieces, seats
from display.screen.canvas import Canvas, split
from games.engine.board import Place

ROW = 42


def draw(canvas: Canvas, area: Rect, scene: Scene) -> None:
    places = scene.board.places
    if not any(place.items or place.note for place in places.values()):
        top, stage = split(seats.around(canvas, area, scene, (260, 200)), top=60)
        money.pots(canvas, top, scene)
        pieces.row(canvas, stage.inflate(0, -12), scene.thrown, scene.die, fresh=scene.just_thrown)
        return
    height = 2 * ROW if canvas.narrow else ROW
    if area.height - ROW >= height * len(scene.purses):
        top, area = split(area, top=ROW)
        money.pots(canvas, top, scene)
    names = seats.shown(canvas, scene, max(1, area.height // height), scene.turn, list(places))
    for line, name in zip(seats.lines(area, len(names)), names, strict=True):
        place = places.get(name, Place())
        seat, hand = split(line, top=min(ROW, line.height // 2)) if canvas.narrow else split(line, left=seats.LIST + 20)
        seats.seat(canvas, seat, scene, name, name == scene.turn)
        hand = hand.inflate(-16, -2)
        longest = hand.width // 2 if place.items else hand.width
        hand, note = split(hand, left=-min(canvas.width(str(place.note)) + 8, longest))
        pieces.row(canvas, hand, place.items, scene.die, align="left")
        canvas.paragraph(str(place.note), note, INK, "right")
