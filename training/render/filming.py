"""What a real table does to a film: a camera that wobbles, drifts and hunts for focus, under lamps that flicker."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.labels import Array


@dataclass(frozen=True)
class Conditions:
    """What lasts for a whole film."""

    wobble: float = 0.0  # pixels
    drift: float = 0.0  # pixels a second
    banding: float = 0.0  # the depth of a lamp's rolling bands
    shadows: float = 0.0  # the depth of each piece's hard shadow
    busy: bool = False  # someone's hand is always astir

    @classmethod
    def any(cls, rng: Generator) -> "Conditions":
        wobble, drift, banding, shadows, busy = (rng.random(5) < (0.3, 0.25, 0.2, 0.3, 0.35)).tolist()
        return cls(
            wobble * rng.uniform(1, 3),
            drift * rng.uniform(5, 17),
            banding * rng.uniform(0.05, 0.18),
            shadows * rng.uniform(0.4, 0.75),
            busy,
        )


class Camera:
    """Acts set `aim`, `blur`, `gain` and `flicker` as they go."""

    def __init__(self, rng: Generator, size: tuple[int, int], conditions: Conditions) -> None:
        self._rng, self._size, self._conditions = rng, size, conditions
        self.aim, self.blur, self.gain, self.flicker = np.zeros(2), 0.0, np.ones(3), rng.uniform(0, 0.03)
        grain = (rng.standard_normal((size[1] // 2, size[0] // 2, 3), np.float32) for _ in range(5))
        self._noise = [cv2.resize(np.clip(one * 2.5 + 12, 0, 24).astype(np.uint8), size) for one in grain]
        self._phase, self._bands = rng.uniform(0, 7, 3), rng.uniform(3, 6) * 2 * np.pi
        self._slope = np.linspace(0.3, 1, 8)

    def take(self, scene: Array, t: float, shade: Array | None = None) -> Array:
        """`scene` is bytes. `shade` is any grid of the light that is left, stretched over the picture."""
        rng, conditions = self._rng, self._conditions
        offset = self.aim + rng.uniform(-1, 1, 2) * conditions.wobble
        offset += conditions.drift * 1.5 * np.sin(t / 1.5 * np.array([0.8, 0.6]) + self._phase[:2])
        if offset.any():
            middle = (np.array(self._size) - 1) / 2 - offset
            scene = cv2.getRectSubPix(scene, self._size, middle.tolist())
        if self.blur:
            scene = cv2.blur(cv2.blur(scene, (round(self.blur),) * 2), (round(self.blur),) * 2)
        rows = np.sin(np.linspace(0, self._bands, 60) + self._phase[2] + t * 9)[:, None]
        light = (1 + self.flicker * rng.normal() * self._slope) * (1 + conditions.banding * rows)
        light = cv2.resize(np.clip(light * 170, 0, 255).astype(np.uint8), self._size)
        if shade is not None:
            light = cv2.multiply(light, cv2.resize((shade * 255).astype(np.uint8), self._size), scale=1 / 255)
        image = cv2.multiply(scene, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 170)
        if (self.gain != 1).any():
            image = cv2.transform(image, np.diag(self.gain))
        return cv2.addWeighted(image, 1, self._noise[rng.integers(5)], 1, -11.5)
