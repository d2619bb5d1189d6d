"""Reads the marks on a die's faces, and knows which dice bear which."""

from functools import cache

import numpy as np

from vision import crops
from vision.detect import nets, outputs
from vision.detect.outputs import MarkAnswers
from vision.detect.pointing import Sighting
from vision.labels import DICE, LETTERS, MARKS, SHAPES, Array

PLAIN = 0.985  # a chance that two more turns would hardly change


def look(patches: list[Array], counts: list[int]) -> MarkAnswers:
    """The mark reader's answers, averaged over runs of patches that show one mark."""
    each = outputs.decode_marks(nets.run("mark_reader", crops.pack(patches)))
    mean = np.repeat(np.eye(len(counts), dtype=np.float32) / np.array(counts, np.float32), counts, 1)
    return MarkAnswers(mean @ each.chances, mean @ each.mirrored, mean @ each.features)


def _at_turns(sighting: Sighting, marks: Array, counts: list[int], first: int) -> MarkAnswers:
    patches = [
        sighting.patch(mark, (step + 0.25) * np.pi / 2, (0.95, 1.05)[step % 2])
        for mark, count in zip(marks, counts, strict=True)
        for step in range(first, first + count)
    ]
    return look(patches, counts)


def read(sighting: Sighting, marks: Array, shares: Array, brisk: bool = False) -> MarkAnswers:
    """Each of `marks` at four quarter turns, or fewer if its share in deciding the die is small.

    `brisk` stops after two turns that leave no doubt, for a caller that will check another frame.
    """
    counts = [2 if share > 0.15 else 1 for share in shares]
    one = _at_turns(sighting, marks, counts, 0)
    if brisk and one.chances[0].max() > PLAIN:
        return one
    two = _at_turns(sighting, marks, counts, 2)
    return MarkAnswers(
        (one.chances + two.chances) / 2, (one.mirrored + two.mirrored) / 2, (one.features + two.features) / 2
    )


@cache
def meaning(kind: str) -> Array:
    """Which value of this die each mark stands for, as a matrix."""
    sides = DICE[kind]
    values = {str(value): value for value in range(1, sides + 1)}
    if kind == "d6":
        values |= {f"pips{value}": value for value in range(1, 7)}
    if kind in ("d6", "d8"):
        values["9"] = 6  # it has no 9, so its 6 needs no dot
    if kind == "dreidel":
        values |= LETTERS
    table = np.zeros((len(MARKS), sides), np.float32)
    for mark, value in values.items():
        table[MARKS.index(mark), value - 1] = 1
    return table


@cache
def usual() -> Array:
    """How readily each of SHAPES, but "none", bears each of MARKS. Only a top has letters, and only a cube has pips."""

    def readily(shape: str, mark: str) -> float:
        if mark in LETTERS:
            return 1 if shape == "dreidel" else 0.0005
        if mark.startswith("pips"):
            return 1 if shape == "d6" else 0.02
        if shape in ("d6", "d8") and mark != "none" and not meaning(shape)[MARKS.index(mark)].any():
            return 0.1  # so a 1 with a long serif is no 7 on a cube
        return 0.15 if shape == "dreidel" and mark != "none" else 1

    return np.array([[readily(shape, mark) for mark in MARKS] for shape in SHAPES[1:]], np.float32)
