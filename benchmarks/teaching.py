"""Dice and decks before and after teaching: rendered runic dice, and any named sets of real photos.

A set is a subfolder that shows one die of each kind, or one deck. Up to three pictures of each face are taught, and
the face's other pictures are tested. "Renamed" teaches every face as the next value up, which the reader alone always
gets wrong: it stands for dice whose signs look like numerals but mean something else.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.renders import look, outcome, rates
from training import photos
from training.render import glyphs
from training.render.dice import Die
from training.render.rigs import Rig, value_of
from vision.detect import stills, teaching
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.labels import CARDS, DICE
from vision.reading import Value

RUNIC = {"tetra": "d4", "d6": "d6", "d8": "d8", "d12": "d12", "ball": "d13", "d20": "d20"}
TESTS_A_DIE = 25


def _next(kind: str, value: Value) -> Value:
    return CARDS[(CARDS.index(str(value)) + 4) % len(CARDS)] if kind == "cards" else int(value) % DICE[kind] + 1


def real(folder: Path, name: str) -> None:
    faces = defaultdict(list)
    for photo in photos.listed(folder):
        if photo.path.parent.name == name and len(photo.values) == 1 and photo.expect != "d10":
            faces[photo.expect, photo.values[0]].append(photo)
    taught, tests = Taught(), []
    for (kind, value), group in faces.items():
        lessons = max(1, min(3, len(group) // 2))
        while group and lessons:  # a picture that teaching turns down is taken again
            lessons -= bool(teaching.teach(taught, kind, value, group.pop(0).image()))
        tests += group
    renamed = Taught([replace(sample, value=_next(sample.kind, sample.value)) for sample in taught.samples])
    print(f"{name}: {len(taught.samples)} pictures taught, {len(tests)} tested")
    for label, known in (("before", None), ("after", taught), ("renamed", renamed)):
        outcomes: Counter[str] = Counter()
        for photo in tests:
            meant = replace(photo, values=[_next(photo.expect, photo.values[0])]) if known is renamed else photo
            outcomes[meant.outcome(stills.read(photo.image(), photo.expect, known))] += 1
        print(
            f"  {label:8}" + ", ".join(f"{outcomes[name]} {name}" for name in ("right", "asked", "wrong")), flush=True
        )


def rendered(dice: int, seed: int) -> None:
    """Futhark dice, each on its own rig. Three pictures a face are taught near the middle; tests fall anywhere."""
    rng, outcomes = np.random.default_rng(seed), Counter[str]()
    for number in range(dice):
        shape, kind = list(RUNIC.items())[number % len(RUNIC)]
        die = Die(rng, shape, runic=True, alphabet=glyphs.FUTHARK, plain=True)
        rig, reader, taught = Rig(rng, rng.uniform(0, 20), steady=True), Reader(), Taught()
        for _ in range(12):
            look(reader, *rig.throw(die, int(rng.integers(len(die.names))), rig.anywhere()), kind)
        for face in [*range(len(die.names))] * 3:
            seen = look(reader, *rig.throw(die, face, (rig.anywhere() + (640, 480)) / 2), kind)
            if seen and seen.crop is not None:
                taught.add(kind, value_of(die, face), seen.crop)
        reader.taught = taught
        for face in rng.integers(len(die.names), size=TESTS_A_DIE).tolist():
            outcomes[outcome(look(reader, *rig.throw(die, face, rig.anywhere()), kind), value_of(die, face))] += 1
    print(f"rendered runes: {rates(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="*", help="subfolders of a folder of labelled photos")
    parser.add_argument("--runic", type=int, default=12, help="rendered dice")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for path in args.sets:
        real(path.parent, path.name)
    if args.runic:
        rendered(args.runic, args.seed)


if __name__ == "__main__":
    main()
