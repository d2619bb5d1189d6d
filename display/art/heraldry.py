"""Shields, and the charges that they bear, each in a square of 100."""

from dataclasses import dataclass
from functools import cache

from display.art.emblems import COLOURS, Emblem
from display.art.svg import fade, line, mirrored, oval, picture, placed, polygon, ring, shape, star

SHIELD = "M5 6Q50 0 95 6V54C95 86 68 102 50 111C32 102 5 86 5 54Z"


@dataclass(frozen=True)
class _Charge:
    solid: str = ""
    lines: str = ""
    holes: str = ""
    scratches: str = ""
    halved: bool = False  # only the left half is given


def _dots(points: list[tuple[float, float]], radius: float) -> str:
    return "".join(oval(x, y, radius) for x, y in points)


_CHARGES = {
    "bell": _Charge(
        "M50 14C30 14 28 34 27 50C26 62 18 68 12 78H88C82 68 74 62 73 50C72 34 70 14 50 14Z"
        + oval(50, 85, 10)
        + oval(50, 10, 8),
        scratches="M22 67H78M36 79H64",
    ),
    "key": _Charge("M50 68H76V77H66V83H76V93H50Z", oval(50, 22, 16) + "M50 39V92M39 49H61"),
    "crown": _Charge(
        "M16 70L8 30L32 50L50 20L68 50L92 30L84 70ZM16 75H84V87H16Z" + _dots([(8, 25), (50, 15), (92, 25)], 7),
        holes=oval(50, 57, 5),
    ),
    "star": _Charge(star(5, 50, 21, y=52)),
    "moon": _Charge("M58 6A44 44 0 1 0 92 66A35 35 0 0 1 58 6Z" + star(5, 14, 6, 10, 74, 38)),
    "sun": _Charge(star(12, 50, 29), scratches=oval(50, 50, 23)),
    "anchor": _Charge("M6 74L11 48L31 65Z", oval(50, 13, 8) + "M50 22V90M31 34H50M16 64Q24 88 50 88", halved=True),
    "tower": _Charge(
        "M22 92L29 38L20 32V8H32V18H44V8H56V18H68V8H80V32L71 38L78 92Z",
        holes="M41 93V73A9 9 0 0 1 59 73V93ZM47 42H53V55H47Z",
        scratches="M28 35H72",
    ),
    "ship": _Charge(
        "M3 56Q12 70 26 70H74Q88 70 97 56Q92 92 70 92H30Q8 92 3 56ZM24 22H72Q86 42 72 63H24Q36 42 24 22Z"
        "M48 2L74 9L48 16Z",
        "M49 6V70",
        _dots([(34, 80), (50, 80), (66, 80)], 3.5),
    ),
    "tankard": _Charge(
        "M20 36H66L70 92H16Z" + _dots([(24, 24), (37, 16), (51, 18), (62, 24), (42, 24)], 10),
        "M67 45Q92 42 90 60Q88 76 69 77",
        scratches="M18 36H68M19 49H63M18 80H65",
    ),
    "oak": _Charge(
        _dots([(50, 22), (28, 30), (72, 30), (20, 48), (80, 48), (38, 48), (62, 48), (50, 40)], 17)
        + "M43 56H57Q56 84 72 94H28Q44 84 43 56Z",
        holes=_dots([(50, 22), (28, 44), (72, 44), (50, 46)], 4),
    ),
    "rose": _Charge(
        _dots(ring(5, 25), 20) + star(5, 50, 26, 36),
        scratches=oval(50, 50, 12)
        + "".join(polygon(ends) for ends in zip(ring(5, 13, 36), ring(5, 32, 36), strict=True)),
    ),
    "fish": _Charge(
        "M2 50Q34 12 72 43L97 24Q88 50 97 76L72 57Q34 88 2 50ZM34 34L56 14L60 38ZM40 66L54 84L58 62Z",
        holes=oval(20, 46, 4),
        scratches="M31 37Q39 50 31 63",
    ),
    "swan": _Charge(
        "M16 66Q26 54 44 58Q56 30 96 32Q90 42 86 46L97 48Q92 88 56 88H36Q14 86 16 66ZM22 14L2 32L24 27Z",
        "M22 70C18 52 44 42 41 22C39 8 22 10 21 21",
        scratches="M42 68Q60 82 80 58",
    ),
    "fox": _Charge(
        "M51 94L32 70L4 56L18 42L13 5L39 27H51Z",
        holes="M26 47L42 52L40 59Q30 58 26 47ZM22 20L32 30L24 36Z" + oval(50, 81, 5),
        halved=True,
    ),
    "owl": _Charge(
        "M51 16Q34 14 20 4Q18 16 21 24Q10 62 30 84L51 90Z",
        "M16 93H50",
        "M44 46H51V60Z",
        oval(36, 35, 9) + "M26 56Q38 64 37 80",
        halved=True,
    ),
    "stag": _Charge(
        "M51 44L36 46Q24 42 12 48Q22 60 35 58L43 90Q46 96 51 96Z",
        "M42 45Q20 34 16 8M29 35L35 16M21 26L6 24",
        oval(42, 62, 3),
        halved=True,
    ),
    "cat": _Charge(
        "M20 4L33 15H43L56 4L58 28Q57 38 50 42Q76 56 70 94H22Q28 84 24 66Q22 52 28 42Q18 36 18 26Z",
        "M66 90Q92 90 86 68Q80 54 90 46",
        _dots([(30, 26), (46, 26)], 3.5),
        "M39 70V94",
    ),
    "hare": _Charge(
        "M8 50Q12 34 28 32Q26 10 38 2Q44 14 38 30Q48 10 62 8Q60 26 42 40L46 48Q84 42 84 78Q84 92 72 92H18"
        "Q18 85 28 84L26 60Q12 60 8 50Z" + oval(88, 80, 9),
        holes=oval(25, 44, 3.5),
        scratches="M66 64Q48 68 54 84L44 91",
    ),
    "axe": _Charge("M38 20Q60 24 74 6Q98 34 74 64Q62 42 38 44ZM38 24L14 32L38 40Z", "M40 8V94"),
    "hammer": _Charge("M14 12H70Q88 16 92 40Q80 30 66 38H14ZM42 40H56L58 96H40Z", scratches="M30 12V38"),
    "harp": _Charge(
        "M32 20H35V78H32ZM44 24H47V66H44ZM56 30H59V56H56Z", "M18 10Q36 8 48 22Q62 32 84 18L28 90Q10 56 18 10M18 92H50"
    ),
    "horseshoe": _Charge(
        "M51 6C12 6 2 50 24 80L16 84L20 94H42L43 82C24 56 28 27 51 27Z",
        holes=_dots([(38, 20), (24, 36), (22, 54), (29, 72)], 3.2),
        halved=True,
    ),
    "wheel": _Charge(
        oval(50, 50, 13),
        oval(50, 50, 41) + "".join(polygon([(50, 50), tip]) for tip in ring(6, 40)),
        oval(50, 50, 5),
    ),
    "candle": _Charge(
        "M39 42H61V80H39ZM50 0Q68 24 57 34Q50 39 43 34Q33 24 50 0ZM14 82H80Q74 95 47 95Q20 95 14 82Z", oval(82, 75, 8)
    ),
    "pig": _Charge(
        "M3 46L14 42L20 32L17 18L33 27Q92 14 88 56Q86 66 80 70V86H68L65 73H44L41 86H29V68Q18 64 3 61Z",
        "M86 42Q98 38 93 28",
        oval(23, 44, 3.5),
    ),
}


def drawn_charge(name: str, ink: str, ground: str) -> str:
    charge = _CHARGES[name]
    solid = "".join(shape("M" + part, ink) for part in charge.solid.split("M") if part)  # so that overlaps never cancel
    layers = solid + line(charge.lines, ink, 8), shape(charge.holes, ground) + line(charge.scratches, ground, 4)
    return "".join(map(mirrored, layers) if charge.halved else layers)


@cache
def charge(name: str, ink: str, ground: str = "#faf2de") -> str:
    return picture(100, 100, drawn_charge(name, ink, ground))


@cache
def emblem(emblem: Emblem) -> str:
    """100 wide and 116 high."""
    ground, ink = COLOURS[emblem.colour]
    return picture(
        100,
        116,
        fade("rim", (10, 0), (90, 110), "#fbe7a6", "#c8963c", "#8a5a1c"),
        fade("sheen", (10, 0), (80, 110), "#ffffff/.25", "#ffffff/0", "#000000/.3"),
        shape(SHIELD, ground),
        placed(drawn_charge(emblem.charge, ink, ground), 16, 15, 0.68),
        shape(SHIELD, "url(#sheen)", "url(#rim)", 6),
    )
