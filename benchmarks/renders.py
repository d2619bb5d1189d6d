"""Reads rendered throws of the d13, the d20 and the dreidel, anywhere under a fixed camera on a tilted mount.

Each throw is a new die, in a font that no network trains on. Each rig begins with no pose, and whatever is asked about
is answered. Half way through, its camera is tilted anew, and nothing in the picture says so.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from training.render.dice import Die
from training.render.rigs import Rig, value_of
from vision.detect.reader import Reader
from vision.labels import Array
from vision.reading import Detection

DICE = {"ball": "d13", "prism": "d13", "d20": "d20", "dreidel": "dreidel"}
THROWS_A_RIG, MOST_TO_LEARN, SPAN = 50, 20, 120
FIRST = 5  # throws that are counted apart, at the start and after the move


def look(reader: Reader, frame: Array, drawn: tuple[slice, slice], kind: str) -> Detection | None:
    """As a table looks at a place where something has come to rest."""
    for spot in reader.find_dice(frame[drawn], SPAN):
        placed = replace(spot, x=spot.x + drawn[1].start, y=spot.y + drawn[0].start)
        if seen := reader.read_die(frame, placed, kind):
            return seen
    return None


def outcome(seen: Detection | None, value: int) -> str:
    return "missed" if seen is None else "asked" if seen.doubt else "right" if seen.value == value else "wrong"


def rates(outcomes: Counter[str]) -> str:
    shares = ", ".join(
        f"{outcomes[name] / outcomes.total():.2%} {name}" for name in ("right", "asked", "missed", "wrong")
    )
    return f"{shares} of {outcomes.total()}"


def measure(rng: Generator, shape: str, rigs: int, plain: bool) -> None:
    kind, tallies = DICE[shape], defaultdict[str, Counter[str]](Counter)
    for _ in range(rigs):
        reader = Reader()
        for since in ("the start", "a move"):
            rig = Rig(rng, rng.uniform(0, 20))
            for number in range(THROWS_A_RIG):
                die = Die(rng, shape, held_out=True, plain=plain)
                face = int(rng.integers(len(die.names)))
                seen = look(reader, *rig.throw(die, face, rig.anywhere(), glare=not plain), kind)
                stage = f"{FIRST} throws from {since}" if number < FIRST else "later"
                tallies[stage][outcome(seen, value_of(die, face))] += 1
                if seen and seen.doubt:
                    reader.answer(seen, kind, value_of(die, face))
    for stage, outcomes in tallies.items():
        print(f"{shape:8} {stage}: {rates(outcomes)}", flush=True)


def cocked(rng: Generator, shape: str, rigs: int, plain: bool) -> None:
    """Dice that lean from a third of the way over to another face up to half way, and others that lie flat."""
    outcomes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for _ in range(rigs):
        rig, reader = Rig(rng, rng.uniform(0, 20)), Reader()
        for number in range(MOST_TO_LEARN + THROWS_A_RIG):
            die = Die(rng, shape, pips=shape == "d6", held_out=True, plain=plain)
            face, leans = int(rng.integers(len(die.names))), number >= MOST_TO_LEARN and number % 2 == 0
            seen = look(reader, *rig.throw(die, face, rig.anywhere(), not plain, leans * rng.uniform(0.33, 0.5)), shape)
            outcomes[leans][outcome(seen, value_of(die, face))] += number >= MOST_TO_LEARN
    print(f"{shape:8} cocked: {rates(outcomes[True])}\n{'':8} flat: {rates(outcomes[False])}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=", ".join(DICE))
    parser.add_argument(
        "--rigs", type=int, default=20, help=f"of {THROWS_A_RIG} throws before the move, and as many after"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--any-finish", action="store_true", help="marbled, clear, worn and ornate dice, with glare")
    parser.add_argument("--cocked", action="store_true", help="cock every second throw of a d6, d8, d12 or d20")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for shape in args.shapes or (("d6", "d8", "d12", "d20") if args.cocked else DICE):
        (cocked if args.cocked else measure)(np.random.default_rng(args.seed), shape, args.rigs, not args.any_finish)


if __name__ == "__main__":
    main()
