"""Fits the chances of being right to the present weights: python -m training.calibrate cards|dice|taught.

It reads renders in fonts that no network trains on, and the photos that are held out of training.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from training import photos, shards, trials
from training.spoil import SPOILERS
from training.trials import Trial
from vision.detect import calibration
from vision.detect.outputs import sigmoid
from vision.labels import Array

RIDGE = 0.5
REAL = 8  # a real photo counts for so many renders
MISREAD = 6  # so many times over counts a prism that is misread, as it is far more often than any other die
# Renders are strewn with pieces too faint to read. How common those are is taken from the real photos.
RARE = ("hides a card", "is an unread card", "is a die")


def fit(clues: Array, truths: Array, counts: Array) -> Array:
    """Logistic regression by Newton's method. The last weight is the bias."""
    rows = np.c_[clues, np.ones(len(clues))]
    weights, ridge = np.zeros(rows.shape[1]), RIDGE * np.eye(rows.shape[1])
    for _ in range(25):
        chances = sigmoid(rows @ weights)
        curvature = (rows.T * (counts * chances * (1 - chances))) @ rows + ridge
        weights += np.linalg.solve(curvature, rows.T @ (counts * (truths - chances)) - ridge @ weights)
    return weights


def _report(question: str, chances: Array, truths: Array) -> None:
    bands = np.digitize(chances, [0.01, 0.1, 0.5, 0.9, 0.99])
    cells = [f"{chances[b].mean():.3f} {truths[b].mean():.3f} ({b.sum()})" for n in range(6) if (b := bands == n).any()]
    print(f"{question}, as said and as found: " + ", ".join(cells))


def _real(folder: Path | None, what: str, trial: Callable[[Array, photos.Photo], Iterator[Trial]]) -> Iterator[Trial]:
    """Each photo as it is. One that holds what is sought is also read spoilt, and the rarer cards in two ways."""
    spoilers = list(SPOILERS.values())
    for number, photo in enumerate(photo for photo in photos.listed(folder) if photo.held_out):
        image, sought = photo.image(1600), (photo.expect == "cards") == (what == "cards")
        yield from trial(image, photo)
        for step in (0, 3)[: 2 if what == "cards" else 1] if sought else ():
            yield from trial(spoilers[(number + step) % len(spoilers)](image), photo)


def _trials(args: argparse.Namespace) -> Iterator[tuple[Iterator[Trial], int]]:
    if args.what == "taught":
        yield trials.likenesses(np.random.default_rng(0)), 1
        return
    render, rendered, real = trials.TABLES[args.what]
    if not (scenes := shards.load(args.work, f"trial{args.what}")):
        scenes = render(np.random.default_rng(10**6))
        shards.save(args.work, f"trial{args.what}-0", scenes)
    for scene in scenes:
        yield rendered(scene), 1
    if args.what == "dice":
        yield trials.rig_throws(np.random.default_rng(0)), 1
    yield _real(args.photos, args.what, real), REAL


def _fit_all(args: argparse.Namespace) -> None:
    asked = defaultdict(list)
    for source, count in _trials(args):
        for question, clues, truth in source:
            asked[question].append((clues, truth, count))
    models = json.loads(calibration.FILE.read_text())
    for question, cases in asked.items():
        names, truths = list(cases[0][0]), np.array([truth for _, truth, _ in cases], float)
        rows = np.array([[clues[name] for name in names] for clues, _, _ in cases], float)
        rows = np.stack([np.minimum(rows, 0), np.maximum(rows, 0)], 2).reshape(len(rows), -1)
        counts = np.array([count for _, _, count in cases])
        rows = np.c_[rows, (counts != REAL) * (question in RARE)]
        costs = [MISREAD if clues.get("prism") and not truth else 1 for clues, truth, _ in cases]
        weights = fit(rows, truths, counts * costs)
        _report(question, sigmoid(rows @ weights[:-1] + weights[-1]), truths)
        weights = np.delete(weights, -2)
        if args.what == "taught":  # a likelihood ratio, whatever share of the pairs were alike
            weights[-1] -= np.log(truths.mean() / (1 - truths.mean()))
        models[question] = {
            "bias": round(weights[-1], 3),
            "clues": dict(zip(names, weights[:-1].round(3).reshape(-1, 2).tolist(), strict=True)),
        }
    calibration.FILE.write_text(
        "{\n" + ",\n".join(f" {json.dumps(q)}: {json.dumps(m)}" for q, m in models.items()) + "\n}\n"
    )
    calibration.reload()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=[*trials.TABLES, "taught"])
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--photos", type=Path, help="real training photos, of which the held-out fifth is read")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for _ in range(2 if args.what == "cards" else 1):  # one question about cards builds on the answers to the others
        _fit_all(args)


if __name__ == "__main__":
    main()
