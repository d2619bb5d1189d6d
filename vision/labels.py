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

DIE_CROP = 128  # every die is first cut out at this size,
DIE_SPAN = 96  # with its enclosing circle this wide
POINTER_SIZE = 64
POINTER_SPAN = 116  # how much of the die's crop the pointer sees
MARK_SIZE = 32
INDEX_SHAPE = (32, 48)  # width and height of an upright card index's patch,
INDEX_SPAN = 34  # in which rank and suit together stand this tall
FINDER_STRIDE = 8
