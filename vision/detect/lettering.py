"""What the signs on a deck's indices mean. Only V is in doubt: it is a French jack and a Dutch queen."""

import numpy as np

from vision.detect.calibration import SURE
from vision.detect.indices import NO_INDEX, Index
from vision.labels import MEANINGS, RANKS, SIGNS, Array

BESIDE_V = {"D": "J", "R": "J", "B": "Q", "H": "Q"}  # what V means in a deck that has this sign
_RANK_OF = np.array([[MEANINGS.get(sign) == rank for rank in RANKS] for sign in SIGNS], np.float32)


def sign_of(signs: Array) -> str | None:
    return SIGNS[signs.argmax()] if signs.max() >= SURE else None


def settle_v(read: list[Index], otherwise: str | None) -> str | None:
    """What the other indices in view make of V. With two decks mixed it stays in doubt."""
    meanings = {BESIDE_V[sign] for index in read if (sign := sign_of(index.signs)) in BESIDE_V}
    return otherwise if not meanings else meanings.pop() if len(meanings) == 1 else None


def card_chances(signs: Array, suits: Array, v: str | None) -> Array:
    """The chance of each of CARDS, if this is an index. What is missing from 1 is a sign that we cannot name."""
    ranks = signs @ _RANK_OF
    for rank in v or "JQ":
        ranks[RANKS.index(rank)] += signs[SIGNS.index("V")] / len(v or "JQ")
    return np.outer(ranks, suits).ravel() / (signs[:NO_INDEX].sum() + 1e-9)
