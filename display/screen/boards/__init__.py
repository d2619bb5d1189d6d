"""The games in play, each on its own board."""

from pygame import Rect

from display.art.palette import BRASS, GOLD
from display.page import Podium, Scene
from display.screen import sprites
from display.screen.boards import dreidel, dublets, gluckhaus, hands, places, podium, tricks
from display.screen.canvas import Canvas
from games.rules.blackjack import BlackJackBoard
from games.rules.dreidel import DreidelBoard
from games.rules.dublets import DubletsBoard
from games.rules.gluckhaus import GluckhausBoard
from games.rules.thirty_one import BONE_ACE, ONE_AND_THIRTY
from games.rules.tricks import TrickBoard


def cloth(canvas: Canvas, area: Rect, festive: bool = False) -> Rect:
    """Returns the room on it."""
    canvas.cloth = area
    canvas.image((sprites.sunburst if festive else sprites.baize)(canvas.pixels(area).size, canvas.unit), area)
    canvas.frame(area, GOLD if festive else BRASS)
    return area.inflate(-20, -20) if canvas.roomy else area.inflate(-12, -8)


def draw(canvas: Canvas, area: Rect, scene: Scene) -> None:
    """Any other board, such as a house game's, is drawn as its places."""
    area = cloth(canvas, area, bool(scene.winners))
    if not scene.purses:
        return
    match scene.board:
        case Podium():
            podium.draw(canvas, scene)
        case BlackJackBoard() as board:
            hands.black_jack(canvas, area, scene, board)
        case TrickBoard() as board:
            tricks.draw(canvas, area, scene, board)
        case DreidelBoard():
            dreidel.draw(canvas, area, scene)
        case GluckhausBoard() as board:
            gluckhaus.draw(canvas, area, scene, board)
        case DubletsBoard() as board:
            dublets.draw(canvas, area, scene, board)
        case _ if scene.game in (ONE_AND_THIRTY.key, BONE_ACE.key):
            hands.thirty_one(canvas, area, scene)
        case _:
            places.draw(canvas, area, scene)
