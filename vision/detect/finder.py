"""Finds likely dice, card indices and card faces, by their centres."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import crops
from vision.detect import nets
from vision.labels import FINDER_STRIDE, Array

LONGEST = 1600  # pixels given to a finder along one side, whatever the picture's shape


@dataclass(frozen=True)
class Spot:
    x: float
    y: float
    size: float
    turn: float
    heat: float

    def distance(self, other: "Spot") -> float:
        return float(np.hypot(self.x - other.x, self.y - other.y))


def find(network: str, image: Array, zoom: float, least_heat: float) -> list[list[Spot]]:
    """For each of the network's classes, the peaks of its heat in `image` scaled by `zoom`, hottest first."""
    small = crops.shrink(image, min(zoom, LONGEST / max(image.shape)))
    h, w = small.shape[:2]
    margin = 16 if max(h, w) < 200 else 0  # a thing that fills the picture needs some table around it
    padded = cv2.copyMakeBorder(small, margin, margin + -h % 16, margin, margin + -w % 16, cv2.BORDER_REPLICATE)
    output = nets.run(network, crops.pack_scenes([padded]))[0]
    kx, ky = image.shape[1] / w, image.shape[0] / h
    found = []
    for kind, maps in enumerate(output.reshape(-1, 6, *output.shape[1:])):
        heat = 1 / (1 + np.exp(-np.clip(maps[0], -30, 30)))
        rows, columns = np.nonzero((heat >= least_heat) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
        spots = []
        for row, column in zip(rows, columns, strict=True):
            _, dx, dy, size, cos, sin = maps[:, row, column].tolist()
            x, y = ((cell + 0.5 + shift) * FINDER_STRIDE - margin for cell, shift in ((column, dx), (row, dy)))
            turn = np.arctan2(sin, cos) / (kind + 1)  # a card's face, the second class, reports twice its turn
            if -4 <= x <= w + 4 and -4 <= y <= h + 4:
                spots.append(
                    Spot(x * kx - 0.5, y * ky - 0.5, 32 * np.exp(size / 2) * kx, turn, float(heat[row, column]))
                )
        found.append(sorted(spots, key=lambda spot: -spot.heat))
    return found


def distinct(spots: list[Spot], apart: float = 0.4) -> list[Spot]:
    """Drops each spot that is a cooler sighting of another."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.heat):
        if not any(spot.distance(k) < apart * k.size and 0.6 < spot.size / k.size < 1.67 for k in kept):
            kept.append(spot)
    return kept
