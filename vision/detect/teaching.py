"""Finds the die or the card in a teaching picture, and adds it to what is taught."""

from vision.detect import cards, dice, indices, oblongs
from vision.detect.faces import face_patch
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


def pictures(kind: str, image: Array, pose: CameraPose | None = None) -> list[Array]:
    """The parts of a picture of one die or one card that are worth keeping."""
    if kind == "cards":
        spots, faces = indices.search(image)
        read = [one for one in indices.read(image, spots) if one.spot.heat > FOUND and one.is_index > 0.5]
        found = [one for one in faces if one.heat > FOUND]
        indexed = [one for one in found[:1] if any(cards.on_face(one, index.spot) for index in read)]
        face = next(iter(indexed or oblongs.find(image) or found), None)
        corners = [index.patch for index in read if not face or cards.on_face(face, index.spot)]
        return [face_patch(image, one) for one in [face] if one] + corners[:2]
    # The picture is known to hold a die, so either network's word will do.
    sighted = [one for one in dice.sight_dice(image) if one.spot.heat > FOUND or one.odds > 0]
    seen = [dice.read_die(one, kind, image.shape, pose or CameraPose(), brisk=True) for one in sighted[:1]]
    return [mark_patch(die.sighting, die.top) for die in seen if die.settled]
