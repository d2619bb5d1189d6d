"""What the networks' outputs mean, and the crops they expect. Training and reading share this."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

DICE = {"d4": 4, "d6": 6, "d8": 8, "d12": 12, "d13": 13, "d14": 14, "d20": 20, "dreidel": 4}
KINDS = (*DICE, "cards")

# The pointer's classes: what a crop is centred on.
SHAPES = ("none", "tetra", "arch", "d6", "d8", "d10", "d12", "d20", "ball", "prism", "dreidel")

# The mark reader's classes. A numeral's index is its value.
LETTERS = {"nun": 1, "heh": 2, "shin": 3, "gimel": 4, "peh": 3}
MARKS = (*map(str, range(21)), *(f"pips{n}" for n in range(1, 7)), *LETTERS, "none")
NO_MARK = MARKS.index("none")

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "SHDC"
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)

# What an index may print, and the rank that it means. The Russian Т, В and К look just like T, B and K.
MEANINGS = {
    **{rank: rank for rank in RANKS},
    **dict.fromkeys(("1", "E", "T"), "A"),
    **dict.fromkeys(("B", "Kn", "G", "W", "11"), "J"),
    **dict.fromkeys(("D", "Д", "12"), "Q"),
    **dict.fromkeys(("H", "R", "13"), "K"),
}
# The index reader's classes. V is a French jack and a Dutch queen. "other" is an index that we cannot name.
SIGNS = (*MEANINGS, "V", "other", "mirrored", "none")
SYMMETRIC_SIGNS = {"A", "8", "H", "V", "T", "W", "Q", "Д", "1", "11", "other"}  # a mirror hardly changes these

DIE_CROP = 128  # every die is first cut out at this size,
DIE_SPAN = 96  # with its enclosing circle this wide
POINTER_SIZE = 64
POINTER_SPAN = 116  # how much of the die's crop the pointer sees
INSPECTOR_SIZE = 80
INSPECTED = {"die": 46, "face": 62}  # how many pixels of the inspector's patch each spans
MARK_SIZE = 32
MARK_PICTURE = 48  # a taught mark is kept at that scale, with a margin
FOREIGN_MARKS = 160  # the mark reader also tells this many signs apart, so that its features suit any taught one
INDEX_SHAPE = (32, 48)  # width and height of an upright card index's patch,
INDEX_SPAN = 34  # in which rank and suit together stand this tall,
INDEX_WIDTH = 29  # or this wide, if the suit is beside the rank
FACE_SHAPE = (64, 104)
FINDER_STRIDE = 8


def values_of(kind: str) -> list[int | str]:
    return [*CARDS] if kind == "cards" else [*range(1, DICE[kind] + 1)]
