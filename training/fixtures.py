"""Renders the films in fixtures/films, each with what a watcher should report: python -m training.fixtures."""

import json
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from training.render.films import RATE, CardFilm, DiceFilm, Film, Frames

FOLDER = Path(__file__).parent.parent / "fixtures" / "films"
DICE: dict[str, tuple[str, int, Callable[[DiceFilm], list[Frames]]]] = {
    "same-face-again": ("d13", 1, lambda f: [f.throw(), *(f.throw(again=True) for _ in range(4))]),
    "hands": ("d8", 1, lambda f: [f.throw(), f.hand_passes(), f.hand_rests(), f.nudge(), f.held(), f.throw()]),
    "light-and-knocks": (
        "d6",
        2,
        lambda f: [f.throw(), f.knock(), f.shadow(), f.flicker(), f.lights(), f.coin(), f.throw()],
    ),
    "spoilt": (
        "d6",
        2,
        lambda f: [*(f.throw(fault) for fault in ("short", "cocked", "cut off", "wrong kind")), f.throw()],
    ),
}


def _save(name: str, kind: str, count: int, film: Film, acts: list[Frames]) -> None:
    video = cv2.VideoWriter(str(FOLDER / f"{name}.mp4"), int.from_bytes(b"mp4v", "little"), RATE, film.size.tolist())
    for frame in chain(film.rest(0.3), *acts):
        video.write(frame)
    video.release()
    truth = {"expect": kind, "count": count, "events": [vars(event) for event in film.truth]}
    (FOLDER / f"{name}.json").write_text(json.dumps(truth) + "\n")


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for seed, (name, (kind, count, acts)) in enumerate(DICE.items(), 1):
        dice = DiceFilm(np.random.default_rng(seed), kind, count)
        _save(name, kind, count, dice, acts(dice))
    cards = CardFilm(np.random.default_rng(2))
    _save(
        "trick",
        "cards",
        1,
        cards,
        [
            cards.lay(trump=True),
            cards.lay(),
            cards.lay(),
            cards.nudge(),
            cards.lay(),
            cards.hand_rests(),
            cards.sweep(),
            cards.lay(count=2),
        ],
    )


if __name__ == "__main__":
    main()
