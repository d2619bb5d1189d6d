"""Finds the die or the cards in a teaching picture, and adds it to what is taught."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.detect import cards, dice, indices, oblongs
from vision.detect.faces import face_patch
from vision.detect.finder import Spot
from vision.detect.indices import Index
from vision.detect.pose import CameraPose
from vision.detect.taught import Taught, mark_patch
from vision.labels import Array
from vision.reading import Value
from vision.samples import Sample

FOUND = 0.35  # the least heat that shows where the one piece in a picture is


def teach(taught: Taught, kind: str, value: Value, image: Array, pose: CameraPose | None = None) -> list[Sample]:
    """Learns from a picture of one die or one card, and returns what was added.

    That is nothing if none was found, or if it is not plain which face is on top. `pose` is of the camera that took it.
    """
    return [taught.add(kind, value, picture) for picture in pictures(kind, image, pose)]


def _indices(image: Array, spots: list[Spot]) -> list[Index]:
    return [one for one in indices.read(image, spots) if one.spot.heat > FOUND and one.is_index > 0.5]


@dataclass(frozen=True)
class LaidCard:
    pictures: list[Array]  # its face comes first
    seen: str  # what it surely reads as untaught: a card, a suit or ""


def laid_out(image: Array) -> list[LaidCard]:
    """Cards that lie apart in rows, in the order of words on a page. The page may be upside down."""
    if not (faces := oblongs.find(image)):
        return []
    size = np.median([face.size for face in faces])
    faces, read = [face for face in faces if 0.75 < face.size / size < 1.33], _indices(image, indices.search(image)[0])
    # A card may be either way up, so turns are averaged doubled.
    page = Spot(0, 0, 0, float(np.angle(sum(np.exp(2j * face.turn) for face in faces))) / 2, 0)
    across, down = np.array([cards.offset(page, face) for face in faces]).reshape(-1, 2).T
    heights = np.sort(down)
    rows = np.searchsorted(heights[1:][np.diff(heights) > size / 2], down, "right")
    laid = []
    for face in (faces[n] for n in np.lexsort((across, rows))):
        own = [index for index in read if cards.on_face(face, index.spot)]
        named = [one for one in cards.detect(cards.corners(own, [face], None)) if not one.doubt]
        seen = named[0] if named else cards.whole(image, face, None, indexed=False)
        corners = [] if seen.whole and (seen.value or seen.suit) else [index.patch for index in own[:2]]
        laid.append(LaidCard([face_patch(image, face), *corners], str(seen.value or seen.suit)))
    return laid


def at_odds(laid: Sequence[LaidCard], values: Sequence[Value]) -> list[Value]:
    """The values in whose place some other card surely lies."""
    return [value for card, value in zip(laid, values, strict=True) if card.seen not in ("", value, str(value)[-1])]


def pictures(kind: str, image: Array, pose: CameraPose | None = None) -> list[Array]:
    """The parts of a picture of one die or one card that are worth keeping."""
    if kind == "cards":
        spots, faces = indices.search(image)
        read = _indices(image, spots)
        found = [one for one in faces if one.heat > FOUND]
        indexed = [one for one in found[:1] if any(cards.on_face(one, index.spot) for index in read)]
        face = next(iter(indexed or oblongs.find(image) or found), None)
        corners = [index.patch for index in read if not face or cards.on_face(face, index.spot)]
        return [face_patch(image, one) for one in [face] if one] + corners[:2]
    # The picture is known to hold a die, so either network's word will do.
    sighted = [one for one in dice.sight_dice(image) if one.spot.heat > FOUND or one.odds > 0]
    seen = [dice.read_die(one, kind, image.shape, pose or CameraPose(), brisk=True) for one in sighted[:1]]
    return [mark_patch(die.sighting, die.top) for die in seen if die.settled]
