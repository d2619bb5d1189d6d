"""Cards with no indices, drawn from plain polygons that the reader's own shapes owe nothing to."""

import cv2
import numpy as np

PAPER, RED, BLACK = (185, 210, 220), (50, 60, 190), (40, 40, 45)
FOUR = [(x, y) for x in (-1, 1) for y in (-1, 1)]
SIX = [*FOUR, (-1, 0), (1, 0)]
PLACES = {"A": [(0, 0)], "2": [(0, -1), (0, 1)], "4": FOUR, "5": [*FOUR, (0, 0)], "6": SIX, "7": [*SIX, (0, -0.5)]}
PLACES |= {"3": [(0, -1), (0, 0), (0, 1)], "8": [*SIX, (0, -0.5), (0, 0.5)]}


def pip(page, suit, x, y):
    """Any other suit is a cup of three colours."""
    t = np.linspace(0, 2 * np.pi, 60)
    heart = np.c_[16 * np.sin(t) ** 3, -13 * np.cos(t) + 5 * np.cos(2 * t) + 2 * np.cos(3 * t) + np.cos(4 * t)] * 1.25
    leaves = [np.c_[np.cos(t), np.sin(t)] * 10 + at for at in ((0, -13), (-11, 4), (11, 4))]
    foot = [(-2, -6), (2, -6), (2, 10), (7, 23), (-7, 23), (-2, 10)]
    parts = {
        "H": [(heart, RED)],
        "D": [([(0, -24), (18, 0), (0, 24), (-18, 0)], RED)],
        "S": [(heart * (0.95, -1) - (0, 1), BLACK), (foot, BLACK)],
        "C": [(part, BLACK) for part in (*leaves, foot)],
    }
    cup = [(foot, RED), (leaves[0] * (2, 1.3) + (0, 10), (40, 110, 30)), (leaves[0] * (2, 0.5) - (0, 8), (0, 200, 230))]
    for outline, colour in parts.get(suit, cup):
        cv2.fillPoly(page, [(np.add(outline, (x, y)) * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)


def face(card):
    page = np.full((300, 190, 3), PAPER, np.uint8)
    for x, y in PLACES.get(card[:-1], [(-1, -1)]):
        pip(page, card[-1], 95 + 58 * x, 150 + 108 * y)
    if card[0] in "JQK":  # each has its own patchwork of a figure
        patches = np.random.default_rng(list(card.encode())).choice([RED, BLACK, (150, 70, 30), (20, 150, 190)], (8, 3))
        page[60:276, 70:151] = patches.repeat(27, 0).repeat(27, 1)
    return page


def edged(page):
    """As its shadow makes it look on another card."""
    return cv2.rectangle(page, (0, 0), (189, 299), (150, 170, 180), 3)


def laid(page, turn=25, x=430, y=330, table=None, zoom=0.8):
    place = cv2.getRotationMatrix2D((95, 150), turn, zoom)
    place[:, 2] += x - 95, y - 150
    table = np.full((660, 880, 3), (40, 70, 95), np.uint8) if table is None else table.copy()
    return cv2.warpAffine(page, place, (880, 660), table, borderMode=cv2.BORDER_TRANSPARENT)


def in_rows(cards, across):
    table = None
    for place, card in enumerate(cards):
        x, y = 90 + place % across * 135, 150 + place // across * 190 + place % 3 * 9
        table = laid(face(card), place * 37 % 11 - 5 + place % 2 * 180, x, y, table, 0.52)
    return table
