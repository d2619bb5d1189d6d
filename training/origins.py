"""Fits the weights in vision/track/origins.py to the evidence of rendered films: python -m training.origins FILE...

The files are those that `benchmarks.films --keep` writes. The weights are printed, to be pasted in.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.kept_films import ObservedFilm, load
from vision.labels import Array
from vision.track import origins
from vision.track.evidence import Trace, widths
from vision.track.throws import Throws
from vision.track.tracker import TrackState
from vision.track.tuning import TUNING

RIDGE = 0.1  # draws each weight to what is expected of it, which decides wherever the films are silent
EXPECTED = {
    "landed": 3,
    "landed alone": 3,
    "time unseen": 3,
    "time bare": 8,
    "other face": 4,
    "slid": -5,
    "alike": -2,
    "as it lay": -7,
    "never left": -8,
}
MISLABELLED = 0.003  # the share of examples that are wrongly labelled, or lack the die that they really are
NEVER_BARE = 20  # a real table often fails to look bare, so in one example of so many no place is seen to be
UNTOLD = ("held", "cocked", "cut off")  # acts in which a value does not tell whether a die was thrown
Example = tuple[Array, bool]  # a row of clues for each old die that a trace may be, and whether it was thrown


def _thrown(film: ObservedFilm, trace: Trace, cast: list[Trace]) -> bool:
    """Whether a trace is the first of some die of a true throw. `cast` are those that have been."""
    since = trace.entrance.since
    for event in film.events:
        if event.t - event.early - TUNING.die_rest <= since <= event.t + TUNING.die_doubt and event.fault != "tipped":
            fellows = [
                one for one in cast if one.entrance.since >= event.t - event.early and one.number != trace.number
            ]
            again = any(widths(one.detection, trace.detection) < 0.5 for one in fellows)
            return trace.detection.value in event.values and not again
    return False


def examples(film: ObservedFilm) -> Iterator[Example]:
    """Of each clear, free die: when it could first have been counted, and when a doubt would have been told."""
    tracker, cast, taken = Throws(film.request), list[Trace](), set[tuple[int, bool]]()
    for evidence in film.evidence:
        if evidence is None:
            tracker, cast, taken = Throws(film.request), [], set()
            continue
        tracker.update(evidence)
        for new in tracker.having(TrackState.ARRIVING):
            trace = new.trace
            moment = trace.number, trace.rest >= TUNING.die_doubt
            if trace.in_sight and trace.free and not trace.detection.doubt and moment not in taken:
                taken.add(moment)
                thrown = _thrown(film, trace, cast)
                cast += [trace] * thrown
                olds = [old.trace for old in tracker.elders(new)]
                if trace.number % NEVER_BARE == 0:
                    olds = [replace(old, bare_since=None) for old in olds]
                rows = [list(clues.values()) for old in olds if (clues := tracker.clues(old, trace))]
                if rows and film.act_at(trace.entrance.since) not in UNTOLD:
                    yield np.array(rows, float), thrown
        tracker.feed(evidence)


def fit(found: list[Example]) -> tuple[Array, Array]:
    """The weights that make the truth likeliest, by Gauss and Newton's method, and each example's chance by them."""
    rows, thrown = np.vstack([rows for rows, _ in found]), np.array([thrown for _, thrown in found])
    owners = np.repeat(np.eye(len(found)), [len(rows) for rows, _ in found], axis=1)
    weights = expected = np.array([EXPECTED.get(name, 0.0) for name in origins.WEIGHTS])
    for _ in range(100):
        odds = np.exp(-rows @ weights)
        against = owners @ odds
        chances, slopes = 1 / (1 + against), owners @ (rows * odds[:, None]) / against[:, None]
        truth = np.where(thrown, chances, 1 - chances)
        trust = truth / (truth + MISLABELLED)
        curvature = (slopes.T * (trust * chances * (1 - chances))) @ slopes + RIDGE * np.eye(len(weights))
        gradient = slopes.T @ (trust * (thrown - chances)) - RIDGE * (weights - expected)
        weights = weights + 0.2 * np.linalg.solve(curvature, gradient)
    return weights, chances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    found = [example for path in parser.parse_args().files for example in examples(load(path))]
    weights, chances = fit(found)
    for name, weight in zip(origins.WEIGHTS, weights, strict=True):
        print(f'    "{name}": {weight:.1f},')
    thrown, bands = np.array([one for _, one in found]), np.digitize(chances, [TUNING.same, TUNING.thrown])
    for band, name in enumerate(("taken for an old die", "asked about", "counted")):
        print(f"{name}: {(bands == band).sum()}, of which {thrown[bands == band].sum()} were thrown")


if __name__ == "__main__":
    main()
