"""The furniture: coins, plates, ribbons, candles and the trappings of a win."""

from functools import cache, lru_cache

from display.art.heraldry import SHIELD, drawn_charge
from display.art.palette import BAIZE, SHADE, Colour
from display.art.svg import box, fade, glow, hexed, line, mirrored, oval, picture, placed, polygon, ring, shape, star

GILT = ("#fff0b4", "#e9b93f", "#a8701c")


@cache
def coin() -> str:
    """A long-cross penny."""
    pellets = "".join(oval(x, y, 4.5) for x, y in ring(4, 18, 45))
    return picture(
        100,
        100,
        fade("gold", (20, 10), (80, 95), *GILT),
        shape(oval(50, 50, 47), "url(#gold)", "#6b430e", 4),
        line(oval(50, 50, 35) + "M50 16V84M16 50H84", "#9a6616", 4),
        shape(pellets, "#9a6616"),
    )


@cache
def lying_coin() -> str:
    """100 wide and 70 high."""
    return picture(
        100,
        70,
        fade("gold", (20, 0), (80, 60), *GILT),
        fade("edge", (0, 0), (100, 0), "#8a5a14", "#e0ac3a", "#6b430e"),
        shape("M3 29V41A47 27 0 0 0 97 41V29Z", "url(#edge)", "#4d2f08", 3),
        shape(oval(50, 29, 47, 27), "url(#gold)", "#7a4e10", 2.5),
        line(oval(50, 29, 34, 19) + "M34 13L66 45M24 40L76 18", "#a8741c", 3),
    )


@lru_cache(maxsize=256)
def plate(width: int, height: int, fill: Colour | None, edge: Colour | None, weight: float = 2, radius: int = 8) -> str:
    """It is lit from above, and nowhere lighter than `fill`."""
    outline = box(weight / 2, weight / 2, width - weight, height - weight, min(radius, height // 2))
    lit = fill or (0, 0, 0)
    depth = 0.94 if sum(lit) > 400 else 0.6
    shade = hexed((int(lit[0] * depth), int(lit[1] * depth), int(lit[2] * depth)))
    return picture(
        width,
        height,
        fade("fill", (0, 0), (0, height), hexed(lit), shade),
        shape(outline, "url(#fill)" if fill else "none", hexed(edge) if edge else "none", weight),
    )


@lru_cache(maxsize=16)
def ribbon(width: int, height: int) -> str:
    """With swallow tails, which take 22 at each end."""
    tail = shape(f"M30 5H1L11 {height / 2 + 2}L1 {height - 1}H30Z", "#470a10", "#c49442", 1.5)
    return picture(
        width,
        height,
        fade("silk", (0, 0), (0, height), "#74121c", "#560e15"),
        mirrored(tail, width),
        shape(box(18, 1, width - 36, height - 3, 3), "url(#silk)", "#f0c660", 2),
    )


@cache
def medal(fill: Colour) -> str:
    """For a total."""
    return picture(
        100,
        100,
        fade("gold", (20, 0), (80, 100), *GILT),
        shape(star(32, 50, 47), "url(#gold)"),
        shape(oval(50, 50, 44), hexed(fill), "#6b430e", 1),
        line(oval(50, 50, 41.5), "#c49442", 0.5),
    )


@cache
def crown() -> str:
    outline = "".join(placed(drawn_charge("crown", "#4d2f08", "none"), x, y, 0.94) for x, y in ring(6, 3, 0, 3, 3))
    gold = placed(drawn_charge("crown", "url(#gold)", "#b3202a"), 3, 3, 0.94)
    return picture(100, 100, fade("gold", (20, 0), (80, 100), *GILT), outline, gold)


@cache
def laurel() -> str:
    leaf = shape("M0 0Q5 -6 0 -14Q-5 -6 0 0Z", "url(#leaf)", "#6b430e", 0.4)
    sprigs = (
        placed(leaf, x, y, 1 - step / 50, 290 + 12 * step + spread)
        for step, (x, y) in enumerate(ring(30, 39, 192)[:11])
        for spread in (-38, 22)
    )
    return picture(100, 100, fade("leaf", (0, -14), (0, 0), *GILT), mirrored("".join(sprigs)))


@cache
def rays() -> str:
    tips = ring(36, 50)
    beams = "".join(polygon([(50, 50), a, b]) for a, b in zip(tips[::2], tips[1::2], strict=True))
    return picture(
        100,
        100,
        glow("dusk", (50, 50), 50, "#160e09", "#160e09/.95", "#160e09/.8", "#160e09/0"),
        glow("light", (50, 50), 50, "#fff0b4", "#ffd068/.7", "#ffd068/0"),
        shape(oval(50, 50, 50), "url(#dusk)"),
        shape(beams, "url(#light)"),
    )


@cache
def gleam() -> str:
    return picture(
        100,
        100,
        glow("light", (50, 50), 50, "#ffd068", "#ffd068/.8", "#ffd068/0"),
        shape(oval(50, 50, 50), "url(#light)"),
    )


@cache
def spark() -> str:
    return picture(100, 100, shape(star(4, 50, 11), "#fff3c4"), shape(star(4, 26, 8, 45), "#ffd068"))


@cache
def hourglass() -> str:
    """The sign for holding a button. 60 wide and 100 high."""
    glass = "M10 8H50Q50 36 32 50Q50 64 50 92H10Q10 64 28 50Q10 36 10 8ZM4 6H56M4 94H56"
    return picture(60, 100, shape("M14 90Q30 62 46 90ZM18 28H42L30 46Z", "#ffd068"), line(glass, "#e2d0b0", 8))


@cache
def pointer() -> str:
    """A pointing hand, 100 wide and 60 high."""
    hand = "M20 16Q34 4 48 12H92Q100 18 92 24H62Q68 30 61 34Q66 41 58 44Q61 52 52 54H34Q26 54 20 48Z"
    return picture(
        100,
        60,
        shape(hand, "#fbeec8", "#4a3218", 2),
        line("M62 24H46M61 34H46M58 44H45", "#4a3218", 2),
        shape(box(3, 10, 17, 44, 3), "#e9b93f", "#4a3218", 2),
    )


@cache
def tick() -> str:
    return picture(
        100, 100, shape(oval(50, 50, 46), "#ffd068", "#4a3218", 6), line("M28 52L44 68L73 33", "#24160c", 12)
    )


@cache
def empty_shield() -> str:
    return picture(100, 116, shape(SHIELD, "#160e09", "#c49442", 4), line("M50 32V72M30 52H70", "#ffd068", 9))


@lru_cache(maxsize=4)
def table(width: int, height: int) -> str:
    radius = min(width, height) // 2
    return picture(
        width,
        height,
        fade("rim", (0, 0), (width, height), "#4e2f18", "#3a2210"),
        glow("cloth", (width / 2, height / 2), max(width, height) * 0.7, hexed(BAIZE), hexed(SHADE)),
        shape(box(1, 1, width - 2, height - 2, radius - 1), "url(#rim)", "#160e09", 2),
        shape(box(7, 7, width - 14, height - 14, radius - 7), "url(#cloth)", "#c49442", 1.5),
    )


def drawn_tankard() -> str:
    """In a square of 100."""
    foam = [(22, 27, 10), (34, 19, 12), (50, 17, 12), (63, 25, 10), (42, 28, 10), (54, 29, 8), (20, 38, 5), (21, 45, 4)]
    return "".join(
        (
            fade("staves", (16, 0), (70, 0), "#8a5424", "#d79a4e", "#a9682a", "#5d3312"),
            fade("hoop", (16, 0), (70, 0), "#8d8f96", "#f0f0ea", "#a4a6aa", "#55565c"),
            line("M66 44Q93 40 91 61Q89 79 68 79", "#2a1a10", 10),
            line("M66 44Q93 40 91 61Q89 79 68 79", "#b9bbbd", 7),
            shape("M19 30H67L71 92Q43 100 15 92Z", "url(#staves)", "#2a1a10", 1.5),
            line("M30 34L28 95M43 34V96M56 34L58 95", "#4a2a10", 1, 0.7),
            shape("M18 44Q43 50 68 44V51Q43 57 17.5 51ZM16 79Q43 86 70 79V86Q43 93 15.5 86Z", "url(#hoop)", "#2a1a10"),
            *(shape(oval(x, y + 1, r + 0.8), "#c9b283") for x, y, r in foam),
            *(shape(oval(x, y, r), "#fffaea") for x, y, r in foam),
        )
    )


@cache
def still_life() -> str:
    """A candle, a tankard and some coins, 200 wide and 300 high."""
    coins = (
        shape(oval(x, y + 3, 15, 7), "#8a5a14", "#4d2f08") + shape(oval(x, y, 15, 7), "url(#gold)", "#7a4e10")
        for x, y in ((40, 286), (40, 281), (41, 276), (74, 289))
    )
    return picture(
        200,
        300,
        glow("halo", (76, 76), 76, "#ffd068/.6", "#ff9a30/.2", "#ff9a30/.06", "#ff9a30/0"),
        fade("wax", (60, 0), (92, 0), "#e2cfa0", "#fff8e0", "#cdb684"),
        fade("gold", (20, 0), (130, 0), "#a8701c", "#fff0b4", "#e9b93f", "#7a4e10"),
        shape(oval(76, 76, 76), "url(#halo)"),
        shape(oval(104, 276, 94, 20), "#000", opacity=0.35),
        shape("M61 104Q76 110 91 102V214H61Z", "url(#wax)"),
        shape("M59 104Q76 112 93 101V126Q89 132 86 124V116Q80 112 70 116V140Q65 148 62 138Z", "#fff8e0"),
        line("M76 106V94", "#2a1a10", 2),
        shape("M77 48Q96 82 84 96Q76 102 68 96Q58 82 77 48Z", "#ffb636"),
        shape("M76 68Q86 86 80 95Q76 98 72 95Q67 86 76 68Z", "#fffbe6"),
        shape("M52 210H100L90 224H83Q92 236 82 246Q108 252 116 266H36Q44 252 70 246Q60 236 69 224H62Z", "url(#gold)"),
        placed(drawn_tankard(), 86, 178, 1.16),
        *coins,
    )
