"""Who laid it: on rendered tricks, how often a card is asked about when it is out of turn, and when it is not.

A card looks the same whoever's turn it is, so each is judged once in turn and once for each other player's turn.
"""

import argparse
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.films import Acts, filmed
from benchmarks.watching import watch
from potboy.play.sides import Sides
from training.render.filming import Conditions
from training.render.films import CardFilm, Frames, Piece
from vision.labels import Array
from vision.reading import Detection, Reading, Request

CARDS = 40
Laid = list[tuple[str, int | None]]  # each card's player, and the bearing that the tracker gave it


class Company(CardFilm):
    """Players sit unevenly round the table, and lean this way and that."""

    def __init__(self, rng: Generator, players: int) -> None:
        super().__init__(rng, conditions=Conditions.any(rng))
        places = (
            rng.uniform(0, 2 * np.pi) + (np.arange(players) + rng.uniform(-0.15, 0.15, players)) * 2 * np.pi / players
        )
        self._seats = self.size / 2 + np.stack([np.sin(places), -np.cos(places)], 1) * self.size[0]
        self._shoulder = self._seats[0]
        self.layers: list[str] = []

    def reach(self, to: Array, back: bool = False, carrying: list[Piece] | None = None) -> Frames:
        way = self._shoulder - to
        for share in np.linspace(1, 0, int(self.rng.integers(5, 9)))[:: -1 if back else 1]:
            hand = Piece(self._hand, (92, 45), np.hypot(*way) / 350, to + way * share, np.arctan2(-way[0], way[1]))
            yield self.frame([*(replace(one, at=one.at + way * share) for one in carrying or []), hand])

    def tricks(self) -> Acts:
        players = len(self._seats)
        for leader in self.rng.integers(players, size=CARDS // players):
            for seat in np.roll(range(players), -leader):
                self._shoulder = self._seats[seat] + self.rng.normal(0, self.size[0] / 10, 2)
                self.layers.append(str(seat))
                yield "card", self.lay(rest=self.rng.uniform(0.2, 0.6))
            yield "sweep", self.sweep()


def watched(players: int, seed: int) -> Laid:
    film = Company(np.random.default_rng(seed), players)
    bearings = watch(filmed(film, film.tricks(), {}), Request("cards"), "all", 1).bearings
    return [(player, bearings.get(event.values[0])) for player, event in zip(film.layers, film.truth, strict=True)]


def judged(laid: Laid) -> Counter[tuple[str, bool]]:
    sides, players, asked = Sides(), sorted({player for player, _ in laid}), Counter[tuple[str, bool]]()
    for place, (player, bearing) in enumerate(laid):
        reading = Reading(Request("cards"), ("AS",), None, (Detection("AS", 0, 0, 1, 1, bearing=bearing),))
        for turn in players:
            early = "out of turn, in the first trick" if place < len(players) else "out of turn, later"
            asked["in turn" if turn == player else early, bool(sides.suspect(reading, turn, players))] += 1
        if sides.suspect(reading, player, players):
            sides.answered(right=False)
        sides.learn(place, player, reading)
    return asked


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=int)
    parser.add_argument("--films", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="of the first film")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    films = (judged(watched(args.players, args.seed + number)) for number in range(args.films))
    tally = sum(films, Counter[tuple[str, bool]]())
    for how in sorted({how for how, _ in tally}):
        print(f"Laid {how}: {tally[how, True]} of {tally[how, True] + tally[how, False]} are asked about.")
