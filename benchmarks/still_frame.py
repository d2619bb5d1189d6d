"""Times the watcher on frames of a table where pieces lie and nothing moves."""

import argparse

import cv2
import numpy as np

from benchmarks.watching import watch
from hardware.source import Frame
from training.render.films import RATE, CardFilm, DiceFilm
from vision.reading import Request

SIZE, FRAMES = (1280, 960), 150


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yardstick", type=float, help="milliseconds for one MobileNetV2 pass on this machine")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    dice, cards = DiceFilm(np.random.default_rng(0), "d6", 2, SIZE, 90), CardFilm(np.random.default_rng(1), SIZE, 260)
    for film, act, request in ((dice, dice.throw(), Request("d6", 2)), (cards, cards.lay(count=3), Request("cards"))):
        for _ in act:
            pass
        frames = (Frame(image, film.t) for image in film.rest((FRAMES + 1) / RATE))
        cost = watch(frames, request, "all", args.yardstick).yardsticks / FRAMES
        print(f"{request.kind}: {cost:.3f} yardsticks a frame")


if __name__ == "__main__":
    main()
