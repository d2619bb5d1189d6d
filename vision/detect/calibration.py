"""Turns what the networks say into chances, by logistic regressions that training.calibrate fits."""

import json
import math
from functools import cache
from typing import Any

import numpy as np

from vision.detect import nets
from vision.labels import Array

FILE = nets.WEIGHTS / "calibration.json"
SURE = 0.9  # the least chance of being right that is acted on
Clues = dict[str, Any]  # by name: a number, or an array of them


def logit(chance: Any) -> Any:
    """Bounded, since a network's odds beyond a few thousand to one tell nothing more."""
    return np.log((chance + 3e-4) / (1 - chance + 3e-4))


@cache
def _models() -> dict[str, dict[str, Any]]:
    return json.loads(FILE.read_text())


def reload() -> None:
    _models.cache_clear()


def log_odds(question: str, clues: Clues) -> Any:
    """Each clue has one weight for where it speaks against, below nought, and one for where it speaks in favour."""
    bias, weights = _models()[question]["bias"], _models()[question]["clues"]
    return sum((clues[name] * np.where(clues[name] < 0, low, high) for name, (low, high) in weights.items()), bias)


def chance(question: str, clues: Clues) -> float:
    """As `log_odds` gives it, but several times as quickly for single numbers."""
    model = _models()[question]
    odds = model["bias"] + sum(
        float(clues[name]) * both[int(clues[name] >= 0)] for name, both in model["clues"].items()
    )
    return 0.5 + 0.5 * math.tanh(odds / 2)


def oddness(size: float, sizes: Array, weights: Array) -> float:
    """How unlike the pieces on its table something is in size, given how surely each of those is one."""
    alike = np.clip(
        (0.65 - np.abs(np.log(sizes / size))) / 0.35, 0, 1
    )  # wholly within a third, and not at all at twice
    return float(
        weights.max(initial=0) * (1 - min(1, (weights * alike).max(initial=0) / (weights.max(initial=0) + 1e-6)))
    )
