"""Reads the cards in a picture from their indices, and decides whether the reading is sure."""

import numpy as np

from vision.detect import indices
from vision.detect.finder import Spot
from vision.detect.indices import Index
from vision.detect.taught import Taught
from vision.labels import CARDS, Array
from vision.reading import Detection, Doubt, Reading, Request

SURE = 0.9


def offset(origin: Spot, other: Spot) -> tuple[float, float]:
    """Where `other` lies to the right of `origin` and below it, with `origin` upright."""
    dx, dy, cos, sin = other.x - origin.x, other.y - origin.y, np.cos(origin.turn), np.sin(origin.turn)
    return dx * cos + dy * sin, dy * cos - dx * sin


def on_face(face: Spot, index: Spot) -> bool:
    """Whether an index sits at a corner of this face, the right way up."""
    across, down = offset(face, index)
    upright = np.cos(index.turn - face.turn)
    return bool(
        abs(upright) > 0.85
        and abs(across) < 0.48 * face.size
        and 0.1 < -down * np.sign(upright) / face.size < 0.55
        and 0.08 < index.size / face.size < 0.5
    )


def _opposite(a: Spot, b: Spot) -> bool:
    """Whether two indices could be the two ends of one card."""
    across, down = offset(a, b)
    return bool(
        np.cos(a.turn - b.turn) < -0.9
        and 1.3 * a.size < down < 7 * a.size
        and abs(across) < 1.3 * down
        and 0.6 < a.size / b.size < 1.6
    )


def twins(a: Spot, b: Spot, faces: list[Spot]) -> bool:
    """Whether two indices are surely of one card: they mirror each other about the middle of a face."""
    return _opposite(a, b) and any(
        np.hypot((a.x + b.x) / 2 - f.x, (a.y + b.y) / 2 - f.y) < 0.06 * f.size and on_face(f, a) and on_face(f, b)
        for f in faces
    )


def sight_cards(image: Array, span: float | None = None, taught: Taught | None = None) -> list[Detection]:
    """Every index that counts, so perhaps several for a card. A face that will not read has the value ""."""
    spots, faces = indices.search(image, span)
    read = indices.read(image, spots)
    faces = [face for face in faces if face.heat > 0.35]
    if taught is not None:
        read = [taught.revise_index(index) for index in read]
    things = _judge(read, faces)
    sizes = [f.size for f in faces if any(not t.doubt and on_face(f, _spot(t)) for t in things)]
    for face in faces:
        known = taught.name_face(image, face) if taught is not None else None
        if known:
            things = [t for t in things if not (t.doubt and on_face(face, _spot(t)))]
            things.append(Detection(known, face.x, face.y, face.size / 5, 1.0, None, face.turn))
        elif any(on_face(face, _spot(thing)) for thing in things):
            continue
        elif face.heat > (0.55 if things else 0.4) and (not sizes or min(sizes) / 1.35 < face.size < max(sizes) * 1.35):
            things.append(Detection("", face.x, face.y, face.size / 5, 0.0, Doubt.UNREAD, face.turn))
    return things


def _spot(thing: Detection) -> Spot:
    return Spot(thing.x, thing.y, thing.size, thing.turn, 1)


def _judge(read: list[Index], faces: list[Spot]) -> list[Detection]:
    clear = [index for index in read if index.chances.max() >= SURE and index.spot.heat > 0.3]
    named = {int(index.chances.argmax()) for index in clear}
    sizes = [index.spot.size for index in clear if index.spot.heat > 0.5]
    if sizes:  # cards on one table are of about one size
        read = [index for index in read if min(sizes) / 1.6 < index.spot.size < max(sizes) * 1.6]
    things = []
    for index in read:
        spot, best, doubt = index.spot, int(index.chances.argmax()), None
        others = [other for other in read if other is not index and _opposite(spot, other.spot)]
        ends = [other for other in others if other.is_index > 0.5 and twins(spot, other.spot, faces)]
        if any(index is one for one in clear):
            agreed = any(other.chances[best] > 0.5 for other in others)
            peers = [one for one in clear if one is not index and 1 / 1.5 < one.spot.size / spot.size < 1.5]
            stray = len(clear) > 3 and not peers  # a card's pips can spell an index of another size
            if stray or (not agreed and any(twin.chances[best] < 0.05 for twin in ends)):
                doubt = Doubt.UNCLEAR
        elif (best in named and index.chances[best] > 0.3 * index.is_index) or any(
            t.chances.max() >= SURE for t in ends
        ):
            continue  # a poor view of a card that is read elsewhere
        elif index.chances[best] > 0.7 and any(other.chances[best] > 0.7 for other in others):
            pass  # both ends say the same
        elif index.is_index * min(1, spot.heat / 0.4) > 0.4:
            doubt = Doubt.UNCLEAR
        elif spot.heat > 0.55 and not any(other.chances.max() >= SURE for other in others):
            things.append(Detection("", spot.x, spot.y, spot.size, 0.0, Doubt.UNREAD, spot.turn))
            continue
        else:
            continue
        things.append(
            Detection(CARDS[best], spot.x, spot.y, spot.size, float(index.chances[best]), doubt, spot.turn, index.patch)
        )
    return things


def summarise(things: list[Detection]) -> Reading:
    """Each card once, from left to right."""
    named = [thing for thing in things if thing.value and thing.confidence > 0.35]
    values = tuple(dict.fromkeys(thing.value for thing in sorted(named, key=lambda thing: thing.x)))
    note = next((thing.doubt for thing in things if thing.doubt), None)
    return Reading(Request("cards"), values, note, tuple(things))


def read_cards(image: Array, taught: Taught | None = None) -> Reading:
    return summarise(sight_cards(image, taught=taught))
