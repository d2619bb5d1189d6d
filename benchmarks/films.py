"""Each throw and each card once: watches rendered films, and counts what is lost, doubled or misread."""

import argparse
from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np

from training.render.films import RATE, CardFilm, DiceFilm, Film, Frames
from vision.detect.reader import Reader
from vision.reading import Reading, Request
from vision.watch import Watcher

TABLES = (("d6", 2), ("d13", 1), ("d8", 1), ("d6", 2), ("dreidel", 1), ("d20", 1), ("d4", 1), ("d6", 1), ("d12", 1))
THROWS_A_FILM = 10


def dice_acts(film: DiceFilm, kind: str, count: int) -> Iterator[tuple[str, Frames]]:
    faults = ["cut off", "wrong kind", *["short"] * (count > 1), *["cocked"] * (kind in ("d6", "d8", "d12"))]
    for _ in range(THROWS_A_FILM):
        yield "throw", film.throw(again=film.rng.random() < 0.3)
        if film.rng.random() < 0.7:
            name = str(film.rng.choice(film.DISTRACTIONS))
            yield name, getattr(film, name)()
    fault = str(film.rng.choice(faults))
    yield fault, film.throw(fault)


def card_acts(film: CardFilm) -> Iterator[tuple[str, Frames]]:
    yield "card", film.lay(trump=True)
    for _ in range(3):
        for _ in range(4):
            yield "card", film.lay()
            if film.rng.random() < 0.4:
                name = str(film.rng.choice(film.DISTRACTIONS))
                yield name, getattr(film, name)()
        yield "sweep", film.sweep()


def watch(
    film: Film, want: Request, acts: Iterator[tuple[str, Frames]], tally: Counter[str], delays: list[float]
) -> list[str]:
    """Adds to the tally, and returns a line for each thing that went wrong."""
    watcher, faults = Watcher(want, Reader()), []
    for frame in film.rest(0.3):
        watcher.feed(frame, (film.count - 1) / RATE)
    for name, frames in acts:
        known = len(film.truth)
        seen: list[tuple[float, Reading]] = []
        for frame in frames:
            for reading in watcher.feed(frame, (film.count - 1) / RATE):
                seen.append(((film.count - 1) / RATE, reading))
        event = film.truth[-1] if len(film.truth) > known else None
        if event is None:
            group, outcome = (
                "distractions",
                "counted" if any(r.sure for _, r in seen) else "asked" if seen else "ignored",
            )
        elif event.fault:
            group, outcome = (
                "spoilt throws",
                "counted" if any(r.sure for _, r in seen) else "told" if seen else "unnoticed",
            )
            if event.fault == "cut off" and [sorted(r.values) for _, r in seen if r.sure] == [event.values]:
                outcome = "right"  # enough of it showed
        else:
            group, outcome = name + "s", "lost" if not seen else "doubled" if len(seen) > 1 else "asked"
            if len(seen) == 1:
                delays.append(seen[0][0] - event.t)
                if seen[0][1].sure:
                    outcome = (
                        "right" if sorted(map(str, seen[0][1].values)) == sorted(map(str, event.values)) else "wrong"
                    )
        tally.update([group, f"{group} {outcome}"])
        if outcome not in ("ignored", "told", "right"):
            faults.append(
                f"{film.t:.1f} s {name}: {outcome}; {event and event.values} as {[r.values for _, r in seen]}"
            )
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["dice", "cards"])
    parser.add_argument("--films", type=int, default=54)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    tally: Counter[str] = Counter()
    delays: list[float] = []
    for seed in range(args.seed, args.seed + args.films):
        rng, (kind, count) = (
            np.random.default_rng(seed),
            TABLES[seed % len(TABLES)] if args.what == "dice" else ("cards", 1),
        )
        film = CardFilm(rng) if kind == "cards" else DiceFilm(rng, kind, count)
        acts = card_acts(film) if isinstance(film, CardFilm) else dice_acts(film, kind, count)
        for fault in watch(film, Request(kind, count), acts, tally, delays):
            print(f"film {seed} ({kind}) {fault}", flush=True)
    for name, number in sorted(tally.items()):
        print(f"{name:28}{number:6}")
    print(
        f"decided after {np.median(delays):.2f} s of film (median), {np.max(delays):.2f} s at most; "
        f"{sum(delay > 0.35 for delay in delays)} took over 0.35 s"
    )


if __name__ == "__main__":
    main()
