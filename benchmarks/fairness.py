"""The audit, looked at after every throw: how often it accuses a fair die, and how soon it catches a loaded one."""

from math import log

import numpy as np

from games.engine import fairness

THRESHOLD = log(1 / fairness.ALPHA)


def caught_after(rng: np.random.Generator, chances: list[float], most: int) -> float:
    sides = len(chances)
    counts = np.eye(sides, dtype=int)[rng.choice(sides, most, p=chances)].cumsum(0)
    # No mixture of dice explains the throws better than the best single one, so most looks need no more than this.
    ceiling = (counts * np.log(np.maximum(counts, 1) * sides / np.arange(1, most + 1)[:, None])).sum(1)
    return next(
        (
            int(look) + 1
            for look in np.flatnonzero(ceiling >= THRESHOLD)
            if fairness.log_evidence(counts[look].tolist()) >= THRESHOLD
        ),
        np.inf,
    )


def main() -> None:
    rng = np.random.default_rng(0)
    for sides in (4, 6):
        accused = sum(caught_after(rng, [1 / sides] * sides, 3000) < np.inf for _ in range(1000))
        print(f"d{sides}: {accused} of 1000 fair dice accused in 3000 throws")
    for sides in (4, 6, 8, 13):
        for times in (2, 1.5, 1.25):
            chances = [times / sides, *[(1 - times / sides) / (sides - 1)] * (sides - 1)]
            throws = sorted(caught_after(rng, chances, 30_000) for _ in range(40))
            print(
                f"d{sides}, one face {times} times as likely: half caught by {throws[19]}, nine in ten by {throws[35]}"
            )


if __name__ == "__main__":
    main()
