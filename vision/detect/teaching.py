"""Finds the die or the card in a teaching picture, and adds it to what is taught."""

import cv2
import numpy as np

from vision import crops
from vision.detect import cards, dice, indices
from vision.detect.faces import face_patch
from vision.detect.finder import Spot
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
        face = faces[0] if faces and faces[0].heat > FOUND else _outline(image)
        corners = [
            i for i in indices.read(image, spots) if i.spot.heat > FOUND and (not face or cards.on_face(face, i.spot))
        ]
        return [face_patch(image, one) for one in [face] if one] + [index.patch for index in corners[:2]]
    # The picture is known to hold a die, so either network's word will do.
    found = [one for one in dice.sight_dice(image) if one.spot.heat > FOUND or one.odds > 0]
    read = [dice.read_die(one, kind, image.shape, pose or CameraPose(), brisk=True) for one in found[:1]]
    return [mark_patch(die.sighting, die.top) for die in read if die.settled]


def _outline(image: Array) -> Spot | None:
    """The largest pale oblong of a card's proportions, for a face so odd that the finder passes it over."""
    small = crops.shrink(image, 300 / max(image.shape))
    _, pale = cv2.threshold(small.min(2), 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    for outline in sorted(cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)[
        ::-1
    ]:
        corners = cv2.boxPoints(cv2.minAreaRect(outline)) * image.shape[1] / small.shape[1]
        short, long = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=np.linalg.norm)
        wide, tall = float(np.linalg.norm(short)), float(np.linalg.norm(long))
        filled = cv2.contourArea(outline) * (image.shape[1] / small.shape[1]) ** 2
        if 0.5 * tall < wide < 0.8 * tall and 0.9 * wide * tall < filled < 0.9 * image.size / 3 and tall > 60:
            x, y = corners.mean(0).tolist()
            return Spot(x, y, tall, float(np.arctan2(long[0], -long[1])), 1)
    return None
