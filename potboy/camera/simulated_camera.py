"""A camera for the demo and the tests: it films throws and cards from the pack of pictures that ships with Potboy."""

import time
from collections import deque
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from hardware.source import Frame
from vision.labels import Array

PACK = Path(__file__).parent / "pack"
RATE = 15
Piece = tuple[str, float, float, float]  # a picture's name, x, y, and degrees of turn
TRUMP = (90.0, 130.0)
SLOTS = [(235.0 + 138 * (i % 5), 210.0 + 250 * (i // 5)) for i in range(10)]


@cache
def _picture(name: str) -> Array:
    return np.asarray(cv2.imdecode(np.fromfile(PACK / f"{name}.webp", np.uint8), cv2.IMREAD_UNCHANGED))


def compose(pieces: Sequence[Piece]) -> Array:
    frame = _picture("table").copy()
    for name, x, y, turn in pieces:
        image = _picture(name)
        reach = int(np.hypot(*image.shape[:2]) / 2)
        left, top = max(0, int(x) - reach), max(0, int(y) - reach)
        part = frame[top : max(0, int(y) + reach), left : max(0, int(x) + reach)]
        if part.size:
            place = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), turn, 1)
            place[:, 2] += x - left - image.shape[1] / 2, y - top - image.shape[0] / 2
            turned = cv2.warpAffine(image, place, part.shape[1::-1])
            alpha = turned[..., 3] / np.float32(255)
            part[:] = cv2.blendLinear(np.ascontiguousarray(turned[..., :3]), part, alpha, 1 - alpha)
    return frame


class SimulatedCamera:
    """A frame source. When `live`, it keeps to the clock as a camera does."""

    def __init__(self, chance: Random, live: bool = False) -> None:
        self.live, self._chance = live, chance
        self.lying: list[Piece] = []
        self._film: deque[list[Piece]] = deque()
        self._shown: list[Piece] = []
        self._image, self._count = compose([]), 0

    @property
    def idle(self) -> bool:
        return not self._film

    def rest(self, seconds: float) -> None:
        self._film.extend([self.lying] * round(seconds * RATE))

    def sweep(self, keep: int = 0) -> None:
        """Clears the table, but for its first `keep` pieces."""
        if len(self.lying) > keep:
            self.lying = self.lying[:keep]
            self.rest(0.4)

    def throw(self, die: str, values: Sequence[int]) -> None:
        self.sweep()
        chance, faces = self._chance, sorted(path.stem for path in PACK.glob(f"{die}-*"))
        first = 330 if die == "d13" else 250  # a ball shows its top squarely, as it is drawn, only near the middle
        ends = [
            (
                f"{die}-{value}",
                first + 130 * (place % 5) + chance.uniform(0, 20) + (90 * place if len(values) < 3 else 0),
                250 + 200 * (place // 5) + chance.uniform(-40, 40),
                chance.uniform(0, 360),
            )
            for place, value in enumerate(values)
        ]
        for left in (0.8, 0.5, 0.25, 0.1):
            self._film.append(
                [(chance.choice(faces), x - 200 * left, y + 330 * left, turn + 300 * left) for _, x, y, turn in ends]
            )
        self.lying = ends
        self.rest(0.5)

    def lay(self, cards: Sequence[str], trump: bool = False) -> None:
        used = len([piece for piece in self.lying if piece[1:3] != TRUMP])
        if used + len(cards) > len(SLOTS):
            self.sweep()
            used = 0
        places = (
            [TRUMP]
            if trump
            else SLOTS[used:]
            if len(cards) <= len(SLOTS)
            else [(130.0 + 60 * (i % 11), 210.0 + 250 * (i // 11)) for i in range(len(cards))]
        )
        ends = [(card, x, y, self._chance.uniform(-5, 5)) for card, (x, y) in zip(cards, places, strict=False)]
        for left in (0.5, 0.15):
            self._film.append(self.lying + [(card, x, y + 160 * left, turn + 20 * left) for card, x, y, turn in ends])
        self.lying = self.lying + ends
        self.rest(0.5 if len(cards) == 1 else 1.2)

    def read(self) -> Frame:
        if self.live:
            time.sleep(1 / RATE)
        pieces = self._film.popleft() if self._film else self._shown
        if pieces != self._shown:
            self._shown, self._image = pieces, compose(pieces)
        self._count += 1
        return Frame(self._image, self._count / RATE)

    def settle(self) -> None:
        """Its light never changes."""

    def close(self) -> None:
        self._film.clear()
