"""Times the reader on one thread, as multiples of a yardstick: a program that prints MobileNetV2's milliseconds."""

import argparse
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from training import photos
from training.render.films import RATE, CardFilm, DiceFilm, Film, Frames
from vision.detect import stills
from vision.detect.reader import Reader
from vision.reading import Request
from vision.watch import Watcher, WatchState

SIZE = (1280, 960)


def _watch(film: Film, want: Request, acts: list[Frames], name: str, times: dict[str, list[float]]) -> None:
    watcher = Watcher(want, Reader())
    for act in [film.rest(0.2), *acts]:
        for frame in act:
            before, started = watcher.state, time.perf_counter()
            reading = watcher.feed(frame, film.count / RATE)
            took = time.perf_counter() - started
            still = before == watcher.state == WatchState.READY
            times[name if reading else "a frame of a still table" if still else "a frame with movement"].append(took)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yardstick", type=Path)
    parser.add_argument("photos", type=Path, help="a folder of labelled photos")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    yardstick = float(subprocess.check_output([sys.executable, args.yardstick]))
    times: dict[str, list[float]] = defaultdict(list)
    for seed, (kind, count) in enumerate((("d13", 1), ("d6", 2))):
        dice = DiceFilm(np.random.default_rng(seed), kind, count, SIZE, 90)
        _watch(
            dice,
            Request(kind, count),
            [*(dice.throw() for _ in range(7)), dice.rest(3)],
            f"a throw of {count} {kind}",
            times,
        )
    cards = CardFilm(np.random.default_rng(2), SIZE, 260)
    _watch(
        cards, Request("cards"), [cards.lay(trump=True), *(cards.lay() for _ in range(6))], "a newly laid card", times
    )
    for photo in photos.listed(args.photos):
        if photo.expect == "cards" or len(photo.values) == 1:
            image, started = photo.image(), time.perf_counter()
            stills.read(image, photo.expect)
            times["a still of cards" if photo.expect == "cards" else "a still of one die"].append(
                time.perf_counter() - started
            )
    print(f"yardstick: {yardstick} ms\n{'':28}median  9 in 10")
    for name, taken in times.items():
        print(f"{name:28}" + "".join(f"{ms / yardstick:6.2f}   " for ms in np.percentile(taken, (50, 90)) * 1000))


if __name__ == "__main__":
    main()
