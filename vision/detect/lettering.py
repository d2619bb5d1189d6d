"""What the signs on a deck's indices mean. Only V is in doubt: it is a French jack and a Dutch queen."""

from dataclasses import replace

import numpy as np

from vision.detect.calibration import SURE
from vision.detect.indices import NO_INDEX, Index
from vision.labels import MEANINGS, RANKS, SIGNS, SYMMETRIC_SIGNS, Array

BESIDE_V = {"D": "J", "R": "J", "B": "Q", "H": "Q"}  # what V means in a deck that has this sign
_ONE, _JACK, _MIRRORED = SIGNS.index("1"), SIGNS.index("J"), SIGNS.index("mirrored")
# What each sign says of the picture: that it is the right way round, or that it is mirrored.
_FORWARDS = np.array([(sign in MEANINGS and sign not in SYMMETRIC_SIGNS) - (sign == "mirrored") for sign in SIGNS])
_RANK_OF = np.array([[MEANINGS.get(sign) == rank for rank in RANKS] for sign in SIGNS], np.float32)


def sign_of(signs: Array) -> str | None:
    return SIGNS[signs.argmax()] if signs.max() >= SURE else None


def settle_v(read: list[Index], otherwise: str | None) -> str | None:
    """What the other indices in view make of V. With two decks mixed it stays in doubt."""
    meanings = {BESIDE_V[sign] for index in read if (sign := sign_of(index.signs)) in BESIDE_V}
    return otherwise if not meanings else meanings.pop() if len(meanings) == 1 else None


def right_way_round(read: list[Index]) -> list[Index]:
    """A mirror turns every index or none. Those that read forwards take up to nine tenths off that doubt."""
    votes, settled = np.array([index.signs @ _FORWARDS * index.spot.heat for index in read]), []
    for index, others in zip(read, votes.sum() - votes, strict=True):
        signs = index.signs.copy()
        signs[_MIRRORED] *= 0.1 ** np.clip(others / 2, 0, 1)
        signs[:NO_INDEX] *= index.is_index / (signs[:NO_INDEX].sum() + 1e-9)
        settled.append(replace(index, signs=signs))
    return settled


def may_be_one(signs: Array) -> bool:
    return bool(signs[_ONE] > 0.1)


def one_or_jack(signs: Array) -> Array:
    """For an index beside a picture. Some fonts' J is very like a 1, and some aces are ornate, so it may be either."""
    either = signs.copy()
    either[[_ONE, _JACK]] += signs[_ONE] * np.array([-0.5, 0.5])
    return either


def card_chances(signs: Array, suits: Array, v: str | None) -> Array:
    """The chance of each of CARDS, if this is an index. What is missing from 1 is a sign that we cannot name."""
    ranks = signs @ _RANK_OF
    for rank in v or "JQ":
        ranks[RANKS.index(rank)] += signs[SIGNS.index("V")] / len(v or "JQ")
    return np.outer(ranks, suits).ravel() / (signs[:NO_INDEX].sum() + 1e-9)
