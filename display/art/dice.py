"""Dice of bone, a dreidel and the men of Dublets, each in a square of 100. Numerals are set on them afterwards."""

from functools import cache

from display.art.svg import Point, box, fade, glow, line, oval, picture, polygon, ring, shape

PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
_OUTLINE, _SEAM = "#4a3218", "#c9b283"
_BONE = fade("face", (20, 10), (80, 90), "#fffcf0", "#f2e4c2") + glow(
    "side", (34, 28), 78, "#fdf5dc", "#f0dfb6", "#d5bc88", "#96784a"
)
_FACETED: dict[str, tuple[list[Point], list[Point]]] = {  # the outline, and the top face
    "d4": ([(50, 3), (98, 90), (2, 90)], [(50, 14), (88, 84), (12, 84)]),
    "d8": (ring(6, 48), ring(3, 48)),
    "d12": (ring(10, 47), ring(5, 36)),
    "d20": (ring(6, 48), ring(3, 38)),
}


def _shadowed(outline: str, *parts: str) -> str:
    shadow = f'<g transform="translate(1.5 2.5)">{shape(outline, "#000", opacity=0.4)}</g>'
    return picture(100, 100, _BONE, shadow, shape(outline, "url(#side)"), *parts, line(outline, _OUTLINE, 1.5))


@cache
def die(kind: str, pips: int = 0) -> str:
    if kind == "dreidel":
        return _dreidel()
    if kind == "d6":
        spots = [(48 + (pip % 3 - 1) * 22, 48 + (pip // 3 - 1) * 22) for pip in PIPS.get(pips, ())]
        colour, radius = ("#9c1620", 12) if pips == 1 else ("#1d130b", 8.5)
        return _shadowed(
            box(4, 4, 91, 91, 20),
            shape(box(9, 9, 79, 79, 18), "url(#face)"),
            *(shape(oval(x + 0.8, y + 1, radius), "#fff") + shape(oval(x, y, radius), colour) for x, y in spots),
        )
    outline, face = _FACETED.get(kind, (ring(13, 47), ring(13, 35, 180 / 13)))
    seams = (
        polygon([corner, near])
        for corner in outline
        for near in face
        if abs(complex(*corner) - complex(*near)) < 1.1 * min(abs(complex(*corner) - complex(*at)) for at in face)
    )
    return _shadowed(polygon(outline), line("".join(seams), _SEAM, 1), shape(polygon(face), "url(#face)", "#e2d0a4"))


def _dreidel() -> str:
    return picture(
        100,
        100,
        _BONE,
        fade("wood", (20, 0), (86, 0), "#d79a4e", "#a9682a", "#6d3d16"),
        shape(oval(52, 96, 22, 3.5), "#000", opacity=0.4),
        shape(box(45, 2, 10, 22, 4), "url(#wood)", _OUTLINE, 1.2),
        shape("M18 24L28 18H76L84 22V70L51 97L18 74Z", "url(#wood)", _OUTLINE, 1.2),
        shape("M72 25L84 22V70L51 97L72 75Z", "#000", opacity=0.25),
        shape(box(21, 27, 49, 46, 4), "url(#face)", _OUTLINE, 0.8),
    )


MEN = (("#fffaf0", "#dcc9a0", "#8d7448"), ("#e0503c", "#a3221e", "#4d0d0c"))  # light, shade and line


@cache
def man(side: int) -> str:
    """Turned from bone, and from red wood with a cross cut in it, so that the two differ by more than colour."""
    light, dark, edge = MEN[side]
    return picture(
        100,
        100,
        glow("top", (38, 30), 70, light, dark),
        shape(oval(50, 56, 46, 42), edge),
        shape(oval(50, 46, 46, 42), "url(#top)", edge, 3),
        line(oval(50, 46, 30, 27), edge, 3, 0.6),
        line("M36 46H64M50 33V59" if side else oval(50, 46, 10, 9), edge, 4, 0.7),
    )


@cache
def man_on_edge(side: int) -> str:
    """100 wide and 16 high."""
    light, dark, edge = MEN[side]
    return picture(
        100, 16, fade("rim", (0, 0), (100, 0), dark, light, dark), shape(box(1, 1, 98, 14, 6), "url(#rim)", edge, 2)
    )
