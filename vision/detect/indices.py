"""Finds the corner indices and the faces of cards, and reads each index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision import crops
from vision.detect import finder, nets, outputs
from vision.detect.finder import Spot
from vision.labels import INDEX_SHAPE, INDEX_SPAN, SIGNS, SUITS, Array
from vision.reading import Detection

MOST_INDICES = 160
FAINTEST = 0.14  # the least heat at which a spot is looked at
PLAIN = 0.98  # a chance that another look would hardly change
NO_INDEX = SIGNS.index("none")


@dataclass(frozen=True)
class Index:
    spot: Spot
    signs: Array  # the chance of each of SIGNS
    suits: Array
    features: Array
    patch: Array
    given: bool = False  # named by the caller, and not read, so it has no features and no patch

    @classmethod
    def named(cls, known: Detection) -> "Index":
        rank, suit, nothing = str(known.value)[:-1], str(known.value)[-1], np.zeros(0)
        signs, suits = np.eye(len(SIGNS))[SIGNS.index(rank)], np.eye(len(SUITS))[SUITS.index(suit)]
        return cls(Spot(known.x, known.y, known.size, known.turn, 1), signs, suits, nothing, nothing, given=True)

    @property
    def is_index(self) -> float:
        return float(1 - self.signs[NO_INDEX])

    @property
    def plain(self) -> bool:
        return bool(max(self.signs[NO_INDEX], self.signs.max() * self.suits.max()) > PLAIN)


def search(image: Array, span: float | None = None) -> tuple[list[Spot], list[Spot]]:
    """Likely indices and faces. `span` is an index's height in pixels, where that is known."""
    if span:
        zooms = [22 / span]
    else:
        first = min((840 * 630 / (image.shape[0] * image.shape[1])) ** 0.5, 1.25)
        least = min(110 / max(image.shape[:2]), first)
        zooms = [first, (first * least) ** 0.5, least]
    indices, faces = finder.find_at("card_finder", image, zooms, FAINTEST)
    return finder.distinct(indices, 0.25)[:MOST_INDICES], finder.distinct(faces, 0.25)


def look(patches: list[Array]) -> outputs.IndexAnswers:
    return outputs.decode_indices(nets.run("index_reader", crops.pack(patches)))


def _glance(image: Array, spots: list[Spot]) -> list[Index]:
    """Each spot as read, and moved to fit what was read there."""
    if not spots:
        return []
    patches = [crops.cut(image, s.x, s.y, INDEX_SPAN / s.size, INDEX_SHAPE, s.turn)[0] for s in spots]
    seen, read = look(patches), []
    for spot, signs, suits, fit, features, patch in zip(
        spots, seen.signs, seen.suits, seen.fits, seen.features, patches, strict=True
    ):
        dx, dy, scale, twist = (fit * (signs[NO_INDEX] < 0.97)).tolist()  # no fit is learnt where there is no index
        x, y = (np.array([dx, dy]) @ crops.turning(spot.turn) * spot.size / INDEX_SPAN + (spot.x, spot.y)).tolist()
        read.append(
            Index(Spot(x, y, spot.size * np.exp(scale), spot.turn + twist, spot.heat), signs, suits, features, patch)
        )
    return read


def read(image: Array, spots: list[Spot], known: Sequence[Detection] = ()) -> list[Index]:
    """A first look centres each likely index, and one or two more read it. Those that are `known` get no look."""
    given = [Index.named(one) for one in known if one.value]

    def fresh(some: list[Spot]) -> list[Spot]:
        return [spot for spot in some if not any(finder.same(one.spot, spot, 0.3) for one in given)]

    spots = fresh(spots)
    first = _glance(image, spots)
    # The finder may have one upside down.
    doubted = [n for n, index in enumerate(first) if index.is_index < 0.3 < index.spot.heat]
    turned = _glance(image, [replace(spots[n], turn=spots[n].turn + np.pi) for n in doubted])
    for n, index in zip(doubted, turned, strict=True):
        if index.is_index > 0.8:
            first[n] = index
    centred = finder.distinct([index.spot for index in first if index.is_index > 0.03 or index.spot.heat > 0.4], 0.2)
    second = _glance(image, fresh(centred))
    unsure = [n for n, index in enumerate(second) if not index.plain]
    third = _glance(image, [replace(second[n].spot, size=second[n].spot.size / 1.05) for n in unsure])
    for n, again in zip(unsure, third, strict=True):
        second[n] = replace(
            second[n], signs=(second[n].signs + again.signs) / 2, suits=(second[n].suits + again.suits) / 2
        )
    return given + second
