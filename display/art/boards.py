"""The boards of the dice games, and the marks that go on them."""

from functools import cache, lru_cache

from display.art.svg import box, fade, glow, line, mirrored, oval, picture, polygon, shape

TIMBER = "#3a2210"


@lru_cache(maxsize=4)
def house(width: int, height: int) -> str:
    """Five storeys, of which the top one is the roof."""
    storey, third = height / 5, width / 3
    tiles = "".join(
        f"M{x} {y}q7 9 14 0"
        for y in range(8, int(storey) - 4, 9)
        for x in range(int(third * 0.8 * (1 - y / storey)) + 6 + y % 2 * 7, int(width / 2), 14)
    )
    low, window = 4 * storey, min(storey * 0.56, third * 0.3)
    braces = f"M8 {3 * storey}L{third / 2} {low}M{third / 2} {3 * storey}L8 {low}M8 {low}H{width / 2}"
    x, y = third / 2 - window / 2, low + storey / 2 - window / 2
    panes = f"M{x + window / 2} {y}v{window}M{x} {y + window / 2}h{window}"
    return picture(
        width,
        height,
        fade("plaster", (0, 0), (0, height), "#b89a66", "#dcc492"),
        fade("tiles", (0, 0), (0, storey), "#b5462c", "#7c2616"),
        shape(box(6, storey, width - 12, height - storey - 3), "url(#plaster)", TIMBER, 6),
        shape(box(width - third * 0.62, 3, third * 0.16, storey), "#6b6258", TIMBER, 2),
        shape(
            polygon([(1, storey), (third * 0.8, 1), (width - third * 0.8, 1), (width - 1, storey)]),
            "url(#tiles)",
            TIMBER,
            2,
        ),
        mirrored(
            line(tiles, "#4d150c", 1.2, 0.7)
            + line(braces, TIMBER, 5)
            + shape(box(x, y, window, window), "#ffc658", TIMBER, 3)
            + line(panes, TIMBER, 2),
            width,
        ),
    )


@lru_cache(maxsize=4)
def tables(width: int, height: int, tray: int, bar: int) -> str:
    """Six points a side, a `bar` between them for their numbers, and a `tray` at the right for the men borne off."""
    step, reach = (width - 16 - tray) / 6, (height - 14 - bar) / 2
    points = (
        shape(
            polygon([(8 + step * i + 3, edge), (8 + step * (i + 1) - 3, edge), (8 + step * (i + 0.5), edge + rise)]),
            "#cfa45e" if (i + side) % 2 else "#2f5d4a",
            "#160e09",
        )
        for side, (edge, rise) in enumerate(((7, reach), (height - 7, -reach)))
        for i in range(6)
    )
    return picture(
        width,
        height,
        fade("frame", (0, 0), (width, height), "#a9682a", "#5d3312"),
        glow("field", (width / 2, height / 2), width * 0.6, "#4c2e17", "#2a190c"),
        shape(box(0, 0, width, height, 6), "url(#frame)"),
        shape(box(8, 7, step * 6, height - 14), "url(#field)", "#160e09", 1.5),
        *points,
        *(shape(box(width - tray, y, tray - 8, reach, 3), "#160e09") for y in (7, height - 7 - reach)),
    )


@cache
def halo() -> str:
    return picture(100, 100, shape(oval(50, 50, 48), "#ffd068", "#160e09", 3))


@cache
def borne_off() -> str:
    """Where a man was."""
    arrow = line("M28 50H72M56 33L73 50L56 67", "#ffd068", 9)
    return picture(100, 100, shape(oval(50, 50, 45), "#160e09", "#ffd068", 7), arrow)


@cache
def dish() -> str:
    """Of pewter, 100 wide and 42 high."""
    return picture(
        100,
        42,
        fade("rim", (10, 0), (90, 42), "#d6d6d0", "#8d8f96", "#55565c"),
        fade("well", (0, 6), (0, 36), "#3c3d44", "#85878c"),
        shape(oval(51, 23, 49, 19), "#000", opacity=0.4),
        shape(oval(50, 20, 49, 19), "url(#rim)", "#2a2a2e", 0.6),
        shape(oval(50, 20.5, 41, 14.5), "url(#well)", "#e4e4de", 0.5),
    )


@cache
def stroke() -> str:
    """Through a total that is over."""
    return picture(100, 60, line("M6 52L94 8", "#ff8a70", 3))
