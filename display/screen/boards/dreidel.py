"""Dreidel: the top, and the pot on its dish."""

from pygame import Rect

from display.art import boards as board_art
from display.art.palette import GOLD
from display.page import Scene
from display.screen import money, pieces, seats
from display.screen.canvas import Canvas, centred, columns, fit, split
from games.engine.actions import face


def draw(canvas: Canvas, area: Rect, scene: Scene) -> None:
    stage = seats.around(canvas, area, scene, (260, 220))
    if stage.width > stage.height * 1.4:
        top, pot = columns(stage, 2)
        top, name = split(centred(top, top.width, min(top.height, top.width + 44)), top=-44)
    else:
        top, pot = split(stage, top=stage.height * 58 // 100)
        top, name = split(top, left=top.width * 3 // 5)
    if scene.thrown:
        pieces.row(canvas, top, scene.thrown[:1], "dreidel", tallest=top.height, fresh=scene.just_thrown)
        canvas.text(canvas.language.say(face("dreidel", scene.thrown[0])), name, GOLD, "centerx", 52)
    else:
        pieces.awaited(canvas, top.union(name).inflate(-12, -12), "dreidel")
    pot = fit(pot, 100, 52)
    canvas.art(board_art.dish(), split(pot, top=pot.height // 5)[1])
    money.pot(canvas, centred(pot, pot.width * 4 // 5, pot.height * 3 // 4), scene, "pot")
