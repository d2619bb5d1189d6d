"""The table's colours, which its screen, its phone pages and its printed sheets share."""

Colour = tuple[int, int, int]

# Grounds. Any of the four inks has a contrast of 7:1 or more on any of them.
GROUND, WOOD, BAIZE, WINE = (22, 14, 9), (78, 47, 24), (16, 70, 44), (112, 18, 26)
SHADE = (10, 36, 24)  # on the baize
INK, GOLD, FADED = (250, 238, 212), (255, 208, 104), (226, 208, 176)
COACH = (184, 232, 196)
# Parchment, and the inks that go on it.
PAPER, BLACK, RED = (250, 242, 222), (24, 17, 12), (140, 10, 14)
# Frames and rules. No type is set in or on these.
EDGE, BRASS = (122, 86, 48), (196, 148, 66)
