"""Finds the corner indices and the faces of cards, and reads each index."""

from dataclasses import dataclass, replace

import numpy as np

from vision import crops
from vision.detect import finder, nets
from vision.detect.finder import Spot
from vision.labels import INDEX_SHAPE, INDEX_SPAN, RANKS, SUITS, Array

MOST_INDICES = 160
VIEWS = ((1.05, 0.05), (0.95, -0.05))  # zoom and turn of each look at an index, once it is centred
_RANKS = len(RANKS) + 1


@dataclass(frozen=True)
class Index:
    spot: Spot
    chances: Array  # of each of CARDS; what is missing from 1 is the chance that it is no whole index
    patch: Array

    @property
    def is_index(self) -> float:
        return float(self.chances.sum())


def search(image: Array, span: float | None = None) -> tuple[list[Spot], list[Spot]]:
    """Likely indices and faces. `span` is an index's height in pixels, where that is known."""
    if span:
        zooms = [22 / span]
    else:
        first = min((880 * 660 / (image.shape[0] * image.shape[1])) ** 0.5, 1.25)
        least = min(110 / max(image.shape[:2]), first)
        zooms = [first, (first * least) ** 0.5, least]
    indices: list[Spot] = []
    faces: list[Spot] = []
    small = image
    for zoom in zooms:
        small = crops.shrink(small, zoom * image.shape[1] / small.shape[1])
        k = image.shape[1] / small.shape[1]
        for kept, spots in zip((indices, faces), finder.find("card_finder", small, 1, 0.18), strict=True):
            kept += [replace(s, x=(s.x + 0.5) * k - 0.5, y=(s.y + 0.5) * k - 0.5, size=s.size * k) for s in spots]
    return finder.distinct(indices, 0.25)[:MOST_INDICES], finder.distinct(faces, 0.25)


def _patch(image: Array, spot: Spot, zoom: float = 1, turn: float = 0) -> Array:
    return crops.cut(image, spot.x, spot.y, INDEX_SPAN / spot.size * zoom, INDEX_SHAPE, spot.turn + turn)[0]


def _chances(output: Array) -> Array:
    ranks, suits = nets.softmax(output[:, :_RANKS]), nets.softmax(output[:, _RANKS : _RANKS + len(SUITS)])
    return (ranks[:, :-1, None] * suits[:, None]).reshape(len(output), -1)


def _centred(spot: Spot, row: Array) -> Spot:
    dx, dy, scale, twist = row[_RANKS + len(SUITS) :][:4].tolist()
    cos, sin = np.array([np.cos(spot.turn), np.sin(spot.turn)]) * 4 * spot.size / INDEX_SPAN
    return Spot(
        spot.x + dx * cos - dy * sin,
        spot.y + dx * sin + dy * cos,
        spot.size * np.exp(scale / 5),
        spot.turn + twist / 4,
        spot.heat,
    )


def read(image: Array, spots: list[Spot]) -> list[Index]:
    if not spots:
        return []
    output = nets.run("index_reader", crops.pack([_patch(image, spot) for spot in spots]))
    centred = []
    for spot, row, chances in zip(spots, output, _chances(output), strict=True):
        if chances.sum() < 0.3 and spot.heat > 0.3:  # the finder may have it upside down
            turned = replace(spot, turn=spot.turn + np.pi)
            other = nets.run("index_reader", crops.pack([_patch(image, turned)]))
            if _chances(other).sum() > 0.8:
                spot, row, chances = turned, other[0], _chances(other)
        if chances.sum() > 0.03 or spot.heat > 0.45:
            centred.append(_centred(spot, row) if chances.sum() > 0.03 else spot)
    centred = finder.distinct(centred, 0.2)
    if not centred:
        return []
    patches = [_patch(image, spot, *view) for spot in centred for view in VIEWS]
    each = _chances(nets.run("index_reader", crops.pack(patches))).reshape(len(centred), len(VIEWS), -1).mean(1)
    return [Index(*parts) for parts in zip(centred, each, patches[:: len(VIEWS)], strict=True)]
