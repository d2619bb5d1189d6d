"""The street outside the inn, and its sign."""

from functools import lru_cache
from random import Random

from display.art.heraldry import drawn_charge
from display.art.svg import box, fade, glow, line, mirrored, oval, picture, placed, shape, star
from display.art.tavern import GILT, drawn_tankard

IRON, TIMBER, LIT = "#07060a", "#1c110a", "#ffc658"


def _window(x: float, y: float, width: float, height: float) -> str:
    panes = "".join(
        f"M{x + width * (i + 0.5) / 3} {y + height * j / 3}l{width / 6} {height / 6}l{-width / 6} {height / 6}"
        f"l{-width / 6} {-height / 6}Z"
        for i in range(3)
        for j in range(3)
    )
    return shape(box(x, y, width, height), LIT, TIMBER, 6) + line(panes, "#6b430e", 1.5)


def _roofs(width: int, height: int, chance: Random, tallest: int, colour: str) -> str:
    parts, x = "", -20
    while x < width:
        across, top = chance.randint(60, 110), height - chance.randint(tallest // 2, tallest)
        parts += shape(f"M{x} {height}V{top}h-6l{across / 2 + 6} -44l{across / 2 + 6} 44h-6V{height}Z", colour)
        parts += shape(box(x + across * 0.7, top - 44, 9, 34), colour)
        for place in (0.25, 0.6):
            if chance.random() < 0.6:
                parts += shape(box(x + across * place, top + 8, 10, 15), LIT, opacity=0.8)
        x += across
    return parts


@lru_cache(maxsize=2)
def street(width: int, height: int, wall: int) -> str:
    """Roofs under the moon, and at the left the inn's own `wall`. The top 70 are left dark, for words."""
    chance = Random(4)
    stars = (
        shape(star(4, size, size / 3.5, 0, chance.uniform(0, width), chance.uniform(80, height * 0.6)), "#e8e4ff")
        for size in (chance.uniform(1.5, 4.5) for _ in range(width * height // 4000))
    )
    storey, lamp = height * 0.42, (wall + 34, height * 0.56)
    beams = f"M{wall} 0V{height}M0 {storey}H{wall}M0 {storey}L{wall} 30M0 30H{wall}M0 {height - 40}H{wall}"
    lantern = (
        line("M-34 -46H0V-34M-34 -26L-14 -46", IRON, 4)
        + shape("M-15 -20H15L11 20H-11Z", LIT, IRON, 3)
        + shape("M-19 -20L0 -36L19 -20Z", IRON)
        + shape("M0 -10Q9 6 0 13Q-9 6 0 -10Z", "#fffbe6")
    )
    return picture(
        width,
        height,
        fade("sky", (0, 0), (0, height), "#0b1030", "#1d2a5c", "#54406a", "#a8603e"),
        fade("plaster", (0, 0), (wall, height * 0.6), "#3d2c1e", "#a67c48"),
        glow("lamp", lamp, 130, "#ffd068/.65", "#ff9a30/.2", "#ff9a30/0"),
        shape(box(0, 0, width, height), "url(#sky)"),
        *stars,
        placed(
            shape("M58 6A44 44 0 1 0 92 66A35 35 0 0 1 58 6Z", "#fbf0c8"),
            width - 84,
            112 if width < height else 66,
            0.6,
        ),
        _roofs(width, height, chance, height // 3, "#1a1630"),
        _roofs(width, height, chance, height // 6, "#0c0a16"),
        shape(box(0, 0, wall, height), "url(#plaster)"),
        line(beams, TIMBER, 14),
        _window(wall - 86, storey + 26, 62, 84),
        shape(oval(*lamp, 130), "url(#lamp)"),
        placed(lantern, *lamp) if wall > 60 else "",
    )


@lru_cache(maxsize=2)
def bracket(width: int) -> str:
    """Wrought iron, 60 high, with its bar along y = 12."""
    scroll = "M2 58Q24 22 70 18Q96 18 94 32Q90 42 80 38Q74 32 82 29M4 20Q22 18 24 30Q22 38 15 34"
    bar = f"M0 12H{width - 22}"
    tip = f"M{width - 26} 12l9 -9l16 9l-16 9Z"
    return picture(
        width, 60, line(scroll + bar, "#8d7448", 7.5), line(scroll + bar, IRON, 5), shape(tip, IRON, "#8d7448", 1.2)
    )


@lru_cache(maxsize=4)
def chain(height: int) -> str:
    """12 wide."""
    links = "".join(oval(6, y, 3.5, 6) for y in range(4, height + 4, 9))
    return picture(12, height, line(links, IRON, 4), line(links, "#b9a070", 1.6))


def signboard() -> str:
    """400 wide and 240 high. The name goes in its lower half."""
    board = "M8 44Q40 44 44 22H130Q200 -12 270 22H356Q360 44 392 44V206Q364 206 360 234H40Q36 206 8 206Z"
    scroll = line("M142 92Q112 104 88 88Q66 72 50 90Q44 104 58 106Q68 102 62 94", "url(#gold)", 2.5)
    return picture(
        400,
        240,
        fade("gold", (60, 0), (340, 240), *GILT),
        glow("paint", (200, 70), 230, "#74121c", "#400a10"),
        shape(board, "url(#paint)", "#2a1a10", 10),
        line(board, "url(#gold)", 6),
        placed(line(board, "url(#gold)", 1.4), 11, 10, 0.945),
        mirrored(scroll + placed(drawn_charge("rose", "url(#gold)", "#560e15"), 52, 42, 0.3), 400),
        placed(drawn_tankard(), 152, 12, 1.08),
    )


def arrow(way: int) -> str:
    """To the left or the right."""
    return picture(100, 100, shape(f"M{50 - 26 * way} 12l{58 * way} 38l{-58 * way} 38Z", LIT, IRON, 8))
