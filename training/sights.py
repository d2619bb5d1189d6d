"""Close-ups for the inspector: dice and card faces, and whatever the present finders wrongly take for one."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from training.render.scenes import DECOY, FACE, NO_FACE, Specimen, encode
from vision.detect import finder, inspector, pointing
from vision.detect.finder import Spot
from vision.labels import INSPECTED, Array

SIDE = 100  # leaves room to shift and turn the inspector's patch


def close_ups(rng: Generator, image: Array, what: str, spots: list[Spot], truth: bool, most: int) -> Iterator[Specimen]:
    inside = [s for s in spots if 0 <= s.x < image.shape[1] and 0 <= s.y < len(image)]
    for number in rng.permutation(len(inside))[:most]:
        row = np.array([[list(INSPECTED).index(what), SIDE / 2, SIDE / 2, INSPECTED[what], 0, truth, 1]], np.float32)
        yield Specimen(encode(inspector.patch(image, inside[number], what, SIDE)), row)


def _spots(things: Array) -> list[Spot]:
    return [Spot(x, y, size, turn, 1) for _, x, y, size, turn, _, _ in things.tolist()]


def mistaken(spots: list[Spot], true: list[Spot], apart: float) -> list[Spot]:
    return [spot for spot in spots if not any(finder.same(piece, spot, apart) for piece in true)]


def whole(rng: Generator, image: Array, dice: list[Spot]) -> Iterator[Specimen]:
    """A picture that no die fills, which is looked at all the same before it is called empty."""
    yield from close_ups(rng, image, "die", mistaken([pointing.whole(image)], dice, 1), False, 1)


def of_dice(rng: Generator, table: Specimen) -> Iterator[Specimen]:
    """Of the finder's mistakes, mostly those that get past the pointer too."""
    image, dice = table.image(), table.things[table.things[:, 0] == 0]
    zoom, true = pointing.FOUND_SPAN / 50, _spots(dice)
    found = mistaken(finder.distinct(finder.find_at("dice_finder", image, [zoom, zoom / 2.3], 0.04)[0]), true, 0.4)
    decoys = mistaken(_spots(table.things[table.things[:, 0] == DECOY]), true, 0.6)
    yield from close_ups(rng, image, "die", _spots(dice[dice[:, 6] == 1]), True, 4)
    yield from close_ups(rng, image, "die", mistaken(pointing.centre(image, found[:5]), true, 0.4), False, 4)
    yield from close_ups(rng, image, "die", found, False, 1)
    yield from close_ups(rng, image, "die", decoys, False, 3)
    if not true or rng.random() < 0.2:
        yield from whole(rng, image, true)


def of_faces(rng: Generator, table: Specimen) -> Iterator[Specimen]:
    image, faces = table.image(), table.things[table.things[:, 0] == FACE]
    found = finder.find("card_finder", image, 0.4, 0.06)[1]
    others = table.things[(table.things[:, 0] == NO_FACE) & (table.things[:, 6] > 0.6)]
    yield from close_ups(rng, image, "face", _spots(faces[(faces[:, 6] > 0.7) & (faces[:, 3] > 50)]), True, 2)
    yield from close_ups(rng, image, "face", mistaken(found[:6] + _spots(others), _spots(faces), 0.25), False, 3)
