"""Purses, pots and heaps of coins."""

from pygame import Rect

from display.art import tavern
from display.art.palette import BLACK, EDGE, GOLD, INK, Colour
from display.page import Scene
from display.screen.canvas import EM, LINE, Canvas, centred, split
from games.engine.events import Pot
from games.engine.words import signed

STACKS = {  # where each stands in a heap of so many, across and back, in coins
    1: ((0, 0),),
    2: ((-0.5, 0), (0.5, 0)),
    3: ((0, 1), (-0.5, 0), (0.5, 0)),
    5: ((-0.5, 1), (0.5, 1), (0, 0), (-1, 0), (1, 0)),
}
MOST_IN_A_HEAP = 30


def purse_width(canvas: Canvas, coins: int, size: int = EM) -> int:
    return canvas.width(signed(coins), size) + size * 3 // 4


def purse(canvas: Canvas, area: Rect, coins: int, ink: Colour = INK, align: str = "right", size: int = EM) -> Rect:
    """An amount and a coin. Returns where the coin is."""
    place = Rect(0, area.y, min(area.width, purse_width(canvas, coins, size)), area.height)
    setattr(place, align, getattr(area, align))
    amount, coin = split(place, left=-size * 3 // 4)
    coin = centred(coin, size * 2 // 3, size * 2 // 3).move(1, 0)
    canvas.text(signed(coins), amount, ink, "right", size)
    canvas.art(tavern.coin(), coin)
    return coin


def heap(canvas: Canvas, area: Rect, coins: int) -> None:
    """Every coin is drawn, up to as many as make a large heap."""
    count = min(coins, MOST_IN_A_HEAP)
    if not count:
        return
    stacks = STACKS[5 if count > 9 and area.width > 1.4 * area.height else min(count, 3)]
    tallest, deep = -(-count // len(stacks)), stacks[0][1]
    width = min(area.width / max(1.6, 1 + 2 * stacks[-1][0]), area.height / (1.25 if deep else 0.95), 84)
    depth = width * (0.7 + 0.36 * deep)
    rise = min(width / 7, (area.height - depth) / max(1, tallest - 1))
    foot = area.centery + (depth + rise * (tallest - 1)) / 2 - 0.7 * width
    for stack, (across, back) in enumerate(stacks):
        for level in range(-(-(count - stack) // len(stacks))):
            x = area.centerx + (across - 0.5) * width * 0.96 + (level * 7 + stack) % 3 * width / 40
            canvas.art(tavern.lying_coin(), Rect(x, foot - back * width * 0.36 - level * rise, width, width * 0.7))


def tally_width(canvas: Canvas, coins: int) -> int:
    return max(LINE, canvas.width(str(coins)) + 12)


def tally(canvas: Canvas, area: Rect, coins: int) -> None:
    """How many are in a heap, on gold, so that it is never read as part of another number."""
    place = centred(area, min(area.width, tally_width(canvas, coins)), LINE)
    canvas.art(tavern.plate(place.width, place.height, GOLD, EDGE, 1.5, LINE), place)
    canvas.text(str(coins), place.inflate(-6, 0), BLACK, "centerx")


def pot(canvas: Canvas, area: Rect, scene: Scene, name: str, counted_from: int = 1) -> None:
    coins = scene.pots.get(name, 0)
    if coins >= counted_from:
        area, number = split(area, left=-min(tally_width(canvas, coins), area.width * 3 // 4))
        tally(canvas, number, coins)
    canvas.accounts[Pot(scene.game, name)] = canvas.pixels(area).center
    heap(canvas, area, coins)


def filled(scene: Scene) -> list[str]:
    return [name for name, coins in scene.pots.items() if coins]


def pots(canvas: Canvas, area: Rect, scene: Scene) -> Rect:
    """At the right of `area`, by name if there are several. Returns what is left."""
    names, width = filled(scene), min(area.height * 8 // 5, 130)
    for name in scene.pots:
        canvas.accounts[Pot(scene.game, name)] = canvas.pixels(split(area, left=-width)[1]).center
    labels = [scene.pot_names.get(name, name) if len(scene.pots) > 1 and names != ["pot"] else "" for name in names]
    for words, name in zip(reversed(labels), reversed(names), strict=True):
        earlier = labels[: names.index(name) + 1]  # with which it shares what is left, as each one needs
        share = area.width * (canvas.width(words) + 60) // sum(canvas.width(label) + 60 for label in earlier)
        area, own = split(area, left=-min(share, canvas.width(words) + width + 50))
        least = tally_width(canvas, scene.pots[name]) + 14
        label, own = split(own, left=min(canvas.width(words) + 10, own.width - least) if words else 0)
        canvas.text(words, label.inflate(-6, 0).move(1, 0), INK, "right")
        pot(canvas, own.inflate(0, -4), scene, name)
    return area
