"""Playing cards, 70 wide and 100 high. The rank is set in the corner afterwards."""

from functools import cache

from display.art.heraldry import drawn_charge
from display.art.palette import BLACK, RED, Colour
from display.art.svg import box, fade, line, oval, picture, placed, shape

_STEM = "M50 56Q48 84 34 96H66Q52 84 50 56Z"
_SUITS = {
    "S": ("M50 2C62 26 94 40 94 62C94 84 62 88 50 66C38 88 6 84 6 62C6 40 38 26 50 2Z", _STEM),
    "H": ("M50 96C38 72 4 56 4 30C4 2 42 -2 50 26C58 -2 96 2 96 30C96 56 62 72 50 96Z",),
    "D": ("M50 0Q66 28 88 50Q66 72 50 100Q34 72 12 50Q34 28 50 0Z",),
    "C": (oval(50, 25, 22), oval(25, 59, 22), oval(75, 59, 22), oval(50, 50, 14), _STEM),
}
_SIDES = {4: (0, 6), 6: (0, 3, 6), 8: (0, 2, 4, 6)}  # the rows, of seven, that hold a pair of pips
_PIPS = {  # how many pips are in pairs, and the rows of the others
    "2": (0, (0, 6)),
    "3": (0, (0, 3, 6)),
    "4": (4, ()),
    "5": (4, (3,)),
    "6": (6, ()),
    "7": (6, (1.5,)),
    "8": (6, (1.5, 4.5)),
    "9": (8, (3,)),
    "10": (8, (1, 5)),
}
_LINE, _GILT, _SKIN = "#2a1a10", "#e8b440", "#f6d7b0"
_HAIR = {"K": "#d8d4cc", "Q": "#b5651d", "J": "#5a3416"}


def ink(suit: str) -> Colour:
    return RED if suit in "HD" else BLACK


def _pip(suit: str, x: float, y: float, size: float, turn: float = 0) -> str:
    colour = "#b3161c" if suit in "HD" else "#1a1410"
    sign = placed("".join(shape(path, colour) for path in _SUITS.get(suit, ())), -50, -50)
    return placed(sign, x, y, size / 100, turn)


@cache
def suit(suit: str) -> str:
    return picture(100, 100, _pip(suit, 50, 50, 100))


def _court(rank: str, suit: str) -> str:
    """A half-length figure, 42 wide and 62 high."""
    robe, lining = ("#b3202a", "#24529e") if suit in "HD" else ("#24529e", "#b3202a")
    locks = "M11 18Q5 34 7 44H35Q37 34 31 18Z" if rank == "Q" else "M11 18Q7 30 10 34H32Q35 30 31 18Z"
    hats = {
        "K": shape("M11 19L8 5L15 11L21 2L27 11L34 5L31 19Z", _GILT, _LINE, 0.7) + shape(oval(21, 14, 1.8), lining),
        "Q": shape("M12 19L11 10L16 14L21 7L26 14L31 10L30 19Q21 16 12 19Z", _GILT, _LINE, 0.7)
        + shape(oval(21, 6, 1.6) + oval(11, 9, 1.4) + oval(31, 9, 1.4), "#fff", _LINE, 0.5),
        "J": shape("M24 13Q30 0 40 3Q36 12 27 16Z", _GILT, _LINE, 0.6)
        + shape("M7 18Q10 8 22 10Q34 10 34 19Q21 21 7 18Z", robe, _LINE, 0.7),
    }
    beard = shape("M13 27Q21 31 29 27Q29 39 21 43Q13 39 13 27Z", _HAIR[rank], _LINE, 0.6)
    return "".join(
        (
            shape(locks, _HAIR[rank], _LINE, 0.7),
            shape("M0 62V52Q2 41 15 38H27Q40 41 42 52V62Z", robe, _LINE, 0.7),
            shape("M14 40H28L25 62H17Z", lining),
            line("M13 40L17 61M29 40L25 61M3 52L9 55M39 52L33 55", _GILT, 2),
            shape("M11 38Q21 32 31 38Q21 48 11 38Z", "#fff", _LINE, 0.6),
            shape(oval(21, 25, 8.5, 10.5), _SKIN, _LINE, 0.7),
            beard if rank == "K" else "",
            shape(oval(17.5, 23.5, 1) + oval(24.5, 23.5, 1), _LINE),
            line("M21 24L20 28H21.5", _LINE, 0.5),
            line("M18.5 31Q21 32.5 23.5 31", "#9c1620", 1),
            hats[rank],
        )
    )


def _blank(width: float, *parts: str) -> str:
    return picture(
        width,
        100,
        fade("paper", (0, 0), (width, 100), "#fffbee", "#f1e3c0"),
        shape(box(1.5, 2, width - 1.5, 98, 7), "#000", opacity=0.45),
        shape(box(0.6, 0.6, width - 2.6, 97, 7), "url(#paper)", "#6b4e28", 0.9),
        *parts,
    )


@cache
def small_face(suit: str) -> str:
    return _blank(70, _pip(suit, 34, 73, 42))


@cache
def plain_face(rank: str, suit: str) -> str:
    """It leaves the room to a large index."""
    if rank in _HAIR:
        return _blank(70, _pip(suit, 17, 58, 22), placed(_court(rank, suit), 31, 44, 0.82))
    return _blank(70, _pip(suit, 32, 71, 42))


@cache
def full_face(rank: str, suit: str) -> str:
    """The pips are in a frame, so that the one in the corner is not counted with them."""
    if rank in _HAIR:
        middle = placed(_court(rank, suit), 24.5, 34, 0.94) + _pip(suit, 44, 20, 17)
    elif rank in _PIPS:
        paired, rows = _PIPS[rank]
        places = [*((x, row) for row in _SIDES.get(paired, ()) for x in (33, 55)), *((44, row) for row in rows)]
        middle = "".join(_pip(suit, x, 16 + row * 11, 14, 180 if row > 3 else 0) for x, row in places)
    else:
        middle = _pip(suit, 44, 49, 33)
    frame = shape(box(24, 5.5, 40, 87, 2), "#f1dfb2", "#b08a44", 0.7)
    return _blank(70, _pip(suit, 12.5, 38, 15), frame, middle)


@cache
def tile(suit: str, width: int) -> str:
    """A card too small to stand up: its rank goes at the left."""
    return _blank(width, _pip(suit, width - 36, 50, 54))


@cache
def back() -> str:
    lattice = "".join(
        f"M{x} {y - 7}L{x + 6.5} {y}L{x} {y + 7}L{x - 6.5} {y}Z" for x in range(15, 60, 13) for y in range(14, 90, 14)
    )
    return _blank(
        70,
        shape(box(5, 5, 59, 88, 4), "#7c141c"),
        line(lattice, _GILT, 0.7, 0.6),
        shape(oval(34.5, 49, 16), "#5c1016", _GILT, 1.4),
        placed(drawn_charge("tankard", _GILT, "#5c1016"), 24, 38, 0.21),
    )


@cache
def awaited() -> str:
    outline = box(1.5, 1.5, 66, 96, 7)
    return picture(70, 100, shape(outline, "#000", opacity=0.2), line(outline, "#d9b25e", 1.2, 0.5))
