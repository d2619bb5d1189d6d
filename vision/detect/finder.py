"""Finds likely dice, card indices and card faces, by their centres."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import crops
from vision.detect import nets, outputs
from vision.labels import Array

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
    return find_at(network, image, [zoom], least_heat)


def find_at(
    network: str, image: Array, zooms: list[float], least_heat: float, bordered: bool = False
) -> list[list[Spot]]:
    """The same at several zooms, from the largest down. A `bordered` picture has table all round what is sought."""
    found: dict[int, list[Spot]] = {}
    small = image
    for zoom in zooms:
        small = crops.shrink(small, min(zoom, LONGEST / max(image.shape)) * max(image.shape[:2]) / max(small.shape[:2]))
        h, w = small.shape[:2]
        margin = 16 if max(h, w) < 200 and not bordered else 0  # a thing that fills the picture needs table around it
        padded = cv2.copyMakeBorder(small, margin, margin + -h % 16, margin, margin + -w % 16, cv2.BORDER_REPLICATE)
        output = nets.run(network, crops.pack_scenes([padded]))[0]
        kx, ky = image.shape[1] / w, image.shape[0] / h
        for kind, planes in enumerate(output.reshape(-1, outputs.FINDER_PLANES, *output.shape[1:])):
            peaks = outputs.decode_finder(kind, planes, least_heat) + (0.5 - margin, 0.5 - margin, 0, 0, 0)
            found.setdefault(kind, []).extend(
                Spot(x * kx - 0.5, y * ky - 0.5, size * kx, turn, heat)
                for x, y, size, turn, heat in peaks.tolist()
                if -4 <= x <= w + 4 and -4 <= y <= h + 4
            )
    return [sorted(spots, key=lambda spot: -spot.heat) for spots in found.values()]


def same(spot: Spot, other: Spot, apart: float) -> bool:
    """Whether `other` is another sighting of `spot`: of about its size, and within `apart` sizes of it."""
    return other.distance(spot) < apart * spot.size and 0.6 < other.size / spot.size < 1.67


def distinct(spots: list[Spot], apart: float = 0.4) -> list[Spot]:
    """Drops each spot that is a cooler sighting of another."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.heat):
        if not any(same(one, spot, apart) for one in kept):
            kept.append(spot)
    return kept
