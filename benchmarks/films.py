"""Each throw and each card once: watches rendered films, and counts what is lost, doubled or misread."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.watching import PACES, judge, replay, show, watch
from hardware.source import Frame
from training import kept_films
from training.kept_films import ObservedFilm
from training.render.filming import Conditions
from training.render.films import CardFilm, DiceFilm, Film, Frames
from vision.reading import Request

TABLES = (("d6", 2), ("d13", 1), ("d8", 1), ("d6", 2), ("dreidel", 1), ("d20", 1), ("d4", 1), ("d6", 1), ("d12", 1))
THROWS_A_FILM, TRICKS_A_FILM = 10, 3
Acts = Iterator[tuple[str, Frames]]


def _perhaps_a_distraction(film: Film, chance: float) -> Acts:
    if film.rng.random() < chance:
        name = str(film.rng.choice(film.DISTRACTIONS))
        yield name, getattr(film, name)()


def dice_acts(film: DiceFilm, kind: str, count: int) -> Acts:
    for _ in range(THROWS_A_FILM):
        cup, again = film.rng.random(2) < (0.15, 0.3)
        yield "cup" if cup else "throw", film.throw(again=again, cup=cup, rest=0.4)
        yield from _perhaps_a_distraction(film, 0.5)
    faults = [
        *["cut off"] * (not film.conditions.drift),
        "wrong kind",
        *["short"] * (count > 1),
        *["cocked"] * (kind in ("d6", "d8", "d12")),
    ]
    fault = str(film.rng.choice(faults))
    yield fault, film.throw(fault)


def meddling_acts(film: DiceFilm) -> Acts:
    """What is hardest to tell from a throw, and the throws that are hardest to tell from that."""
    for _ in range(THROWS_A_FILM):
        way, again = str(film.rng.choice(["toss", "cup"], p=(0.8, 0.2))), film.rng.random() < 0.7
        yield way, film.toss(again) if way == "toss" else film.throw(again=again, cup=True, rest=0.4)
        name = str(film.rng.choice(["drag", "slide", "tip"], p=(0.65, 0.25, 0.1)))
        yield name, getattr(film, name)()


def card_acts(film: CardFilm) -> Acts:
    yield "card", film.lay(trump=True)
    for _ in range(TRICKS_A_FILM):
        for _ in range(3):
            yield "card", film.lay(rest=film.rng.uniform(0.2, 0.6))
            yield from _perhaps_a_distraction(film, 0.35)
        yield "card", film.lay(rest=0.2)
        yield "sweep", film.sweep()


def staged(what: str, seed: int) -> tuple[Film, Request, Acts]:
    rng = np.random.default_rng(seed)
    conditions = Conditions.any(rng)
    if what == "cards":
        cards = CardFilm(rng, conditions=conditions)
        return cards, Request("cards"), card_acts(cards)
    kind, count = TABLES[seed % len(TABLES)]
    dice = DiceFilm(rng, kind, count, conditions=conditions)
    return dice, Request(kind, count), dice_acts(dice, kind, count) if what == "dice" else meddling_acts(dice)


def filmed(film: Film, acts: Acts, starts: dict[float, str]) -> Iterator[Frame]:
    """Notes in `starts` when each act began."""
    yield from (Frame(image, film.t) for image in film.rest(0.3))
    for name, frames in acts:
        starts[film.t] = name
        yield from (Frame(image, film.t) for image in frames)


def observed(what: str, seed: int, pace: str, yardstick: float, kept: Path | None) -> ObservedFilm:
    """A film is rendered and watched, unless its evidence is in the folder `kept`."""
    path = kept and kept / f"{what}-{seed}-{pace}.pickle"
    if path and path.exists():
        return kept_films.load(path)
    film, request, acts = staged(what, seed)
    starts: dict[float, str] = {}
    watched = watch(filmed(film, acts, starts), request, pace, yardstick)
    result = ObservedFilm(request, watched.evidence, film.truth, starts, watched.seconds, watched.yardsticks)
    if path:
        kept_films.save(result, path)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["dice", "cards", "meddling"])
    parser.add_argument("yardstick", type=float, help="milliseconds for one MobileNetV2 pass on this machine")
    parser.add_argument("--films", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="of the first film")
    parser.add_argument("--pace", choices=PACES, default="all")
    parser.add_argument(
        "--keep", type=Path, help="a folder of evidence; empty it when anything but vision/track changes"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    delays, costs = [], []
    for seed in range(args.seed, args.seed + args.films):
        film = observed(args.what, seed, args.pace, args.yardstick, args.keep)
        costs.append(film.yardsticks / film.seconds)
        for outcome, event, report in judge(film.events, replay(film)):
            tallies[event.fault if event and event.fault else args.what][outcome] += 1
            if event and report and outcome == "right":
                delays.append(report.t - event.t)
            elif not (event and event.fault and outcome == "asked"):
                when = event.t if event else report.t if report else 0
                act = film.act_at(when)
                said = report and (report.values, report.doubt)
                print(f"film {seed}, {when:.2f} s, {act}: {outcome} {event and event.values} as {said}", flush=True)
    show(tallies)
    print("Seconds from rest to report: median {:.2f}, 99 in 100 {:.2f}".format(*np.percentile(delays, (50, 99))))
    print(f"Later than 0.25 s: {sum(delay > 0.25 for delay in delays)} of {len(delays)}")
    print(f"Yardsticks a second: median film {np.median(costs):.1f}, dearest {max(costs):.1f}")


if __name__ == "__main__":
    main()
