"""Finds the die or the card in a teaching picture, and adds it to what is taught."""

import cv2
import numpy as np

from vision import crops
from vision.detect import cards, indices, pointing
from vision.detect.finder import Spot
from vision.detect.taught import Taught, face_patch
from vision.labels import Array
from vision.reading import Value
from vision.samples import Sample


def teach(taught: Taught, kind: str, value: Value, image: Array) -> list[Sample]:
    """Learns from a picture of one die or one card. Returns what was added: nothing, if none was found."""
    if kind == "cards":
        return teach_card(taught, str(value), image)
    spots = pointing.search(image)
    sightings = pointing.sight(image, pointing.centre(image, spots))
    if not sightings:  # the picture is known to hold a die, so the finder's best will do
        sightings = pointing.sight(image, [spot for spot in spots if spot.heat > 0.4][:1])
    if not sightings:
        return []
    return [taught.add(kind, value, "die", max(sightings, key=lambda one: one.is_die * one.spot.heat).crop)]


def teach_card(taught: Taught, name: str, image: Array, source: str = "taught") -> list[Sample]:
    spots, faces = indices.search(image)
    face = faces[0] if faces and faces[0].heat > 0.35 else _outline(image)
    added = [taught.add("cards", name, "face", face_patch(image, face), source)] if face else []
    corners = [
        i for i in indices.read(image, spots) if i.spot.heat > 0.45 and (not face or cards.on_face(face, i.spot))
    ]
    return added + [taught.add("cards", name, "index", index.patch, source) for index in corners[:1]]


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
