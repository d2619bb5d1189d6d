"""The players round a game: each one's emblem, name and purse."""

from collections.abc import Sequence

from pygame import Rect

from display import art
from display.art import tavern
from display.art.emblems import Emblem
from display.art.palette import BLACK, EDGE, GOLD, INK, SHADE, WOOD, Colour
from display.page import Scene
from display.screen import money
from display.screen.canvas import EM, LINE, Canvas, centred, columns, fit, rows, split
from display.screen.touch import Part
from games.engine.events import Purse

ROW, TWO_LINES, PORTRAIT = 32, 70, 170  # the least heights of a seat in each of its three forms
LIST, NAMED = 250, 200  # the width of a column of them, and the least at which one has room for its name


def shield(canvas: Canvas, area: Rect, emblem: Emblem, crowned: bool = False) -> None:
    place = fit(area, 100, 116)
    if crowned and place.height > 44:
        crown, place = split(place, top=place.height // 4)
        place = fit(place, 100, 116)
        canvas.art(art.emblem(emblem), place)
        canvas.art(tavern.crown(), centred(crown, place.width * 4 // 5, crown.height * 3 // 2).move(0, 1))
    else:
        canvas.art(art.emblem(emblem), place)


def emblem(canvas: Canvas, area: Rect, scene: Scene, name: str) -> None:
    shield(canvas, area, scene.emblems.get(name) or Emblem.of(name), name in scene.winners)


def plate(canvas: Canvas, area: Rect, scene: Scene, name: str, active: bool) -> Colour:
    """A winner's is gold, and whoever is to play has a thick frame. Returns the ink for what goes on it."""
    canvas.touchable(area, Part.SEAT)
    if name in scene.winners:
        canvas.plate(area, GOLD, INK)
        return BLACK
    if active:
        canvas.plate(area, WOOD, GOLD, 3 if area.height > 40 else 2)
    else:
        canvas.plate(area, SHADE, EDGE if area.height > 40 else None, 1)
    return GOLD if active else INK


def purse(canvas: Canvas, area: Rect, scene: Scene, name: str, align: str = "right", size: int = EM) -> None:
    coin = money.purse(canvas, area, dict(scene.purses)[name], BLACK if name in scene.winners else INK, align, size)
    canvas.accounts[Purse(name)] = canvas.pixels(coin).center


def seat(canvas: Canvas, area: Rect, scene: Scene, name: str, active: bool, spare: int = 0) -> Rect:
    """Returns the `spare` room at its right, which is the caller's."""
    area = area.inflate(0, -2 if area.height < TWO_LINES else -4)
    ink = plate(canvas, area, scene, name, active)
    inside, rest = split(area.inflate(-12, 0), left=area.width - 12 - spare)
    if area.height >= PORTRAIT and not spare:
        badge, words = split(inside.inflate(0, -20), top=-2 * LINE - 12)
        label, amount = rows(words, 2)
        canvas.text(name, label, ink, "centerx", 44, name=True)
        purse(canvas, amount, scene, name, "centerx")
    elif area.height >= TWO_LINES - 4 and area.width >= NAMED:
        badge, words = split(inside, left=min(area.height * 3 // 4, inside.width // 3))
        size = 44 if area.height > 100 else EM
        label, amount = rows(centred(words, words.width - 12, min(area.height - 2, 2 * size + 2)), 2)
        badge = badge.inflate(0, -12)
        canvas.text(name, label, ink, size=size, name=True)
        purse(canvas, amount, scene, name, "left")
    elif area.width - spare < NAMED and canvas.page(2):  # the name takes turns with the shield and the purse
        canvas.text(name, inside, ink, name=True)
        canvas.accounts[Purse(name)] = canvas.pixels(inside).center
        return rest
    elif area.width - spare < NAMED:
        badge, amount = split(inside, left=min(area.height * 3 // 4, inside.width // 3))
        badge = badge.inflate(0, -4)
        purse(canvas, amount.inflate(-4, 0), scene, name)
    else:
        badge, words = split(inside, left=min(area.height, 44) * 5 // 6)
        badge = badge.inflate(0, -4)
        label, amount = split(words, left=-min(money.purse_width(canvas, dict(scene.purses)[name]), words.width // 2))
        canvas.text(name, label.inflate(-12, 0).move(-2, 0), ink, name=True)
        purse(canvas, amount.move(-4 if spare else 0, 0), scene, name)
    emblem(canvas, badge, scene, name)
    return rest


def shown(canvas: Canvas, scene: Scene, room: int, active: str, order: Sequence[str] = ()) -> list[str]:
    """The players to show when there is room for only so many. The pages turn, and the one who matters stays."""
    seated = [name for name, _ in scene.purses]
    names = list(dict.fromkeys([*(name for name in order if name in seated), *seated]))
    if len(names) <= room:
        return names
    staying = [name for name in (*scene.winners, active) if name in names][: min(1, room - 1)]
    others, each = [name for name in names if name not in staying], room - len(staying)
    start = min(canvas.page(-(-len(others) // each)) * each, len(others) - each)
    return [name for name in names if name in staying + others[start : start + each]]


def lines(area: Rect, count: int, tallest: int = 130) -> list[Rect]:
    return rows(centred(area, area.width, min(area.height, tallest * count)), count)


def bench(
    canvas: Canvas, sides: Sequence[Rect], scene: Scene, active: str, order: Sequence[str] = ()
) -> list[tuple[Rect, str]]:
    """Each one's place, down the `sides`. Those are halved if they would not hold everyone."""
    sides = [side.inflate(0, 6) if side.height * len(sides) < ROW * len(scene.purses) else side for side in sides]
    room = max(1, sides[0].height // ROW)
    if len(scene.purses) > room * len(sides):
        sides = [half.inflate(-2, 0) for side in sides for half in columns(side, 2)]
    names = shown(canvas, scene, room * len(sides), active, order)
    down = -(-len(names) // len(sides))
    places = (line for side in sides for line in lines(side, down, 240 if down == 1 else 130))
    return list(zip(places, names, strict=False))


def around(canvas: Canvas, area: Rect, scene: Scene, least: tuple[int, int]) -> Rect:
    """Seats everyone, and returns the room that is left, which is no smaller than `least`."""
    count = len(scene.purses)
    if canvas.narrow:
        stage, foot = split(area, top=max(least[1], area.height - -(-count // 2) * 80))
        sides = [side.inflate(-4, 0) for side in columns(foot, 2)]
    else:
        width = LIST + (40 if canvas.roomy else 0)
        first, stage = split(area, left=width)
        sides = [first]
        if (count > 5 or (count == 2 and canvas.roomy)) and stage.width - width >= least[0]:
            stage, second = split(stage, left=-width)
            sides.append(second)
    for line, name in bench(canvas, sides, scene, scene.turn):
        seat(canvas, line, scene, name, name == scene.turn)
    return stage.inflate(-12, -4)
