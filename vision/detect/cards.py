"""Reads the cards in a picture from their indices, and decides whether the reading is sure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from vision.detect import calibration, heaps, indices, inspector, lettering, pips
from vision.detect.calibration import SURE, Clues, logit
from vision.detect.faces import face_patch, pictured
from vision.detect.finder import Spot, same
from vision.detect.indices import Index
from vision.detect.oblongs import Oblong
from vision.detect.taught import Taught
from vision.labels import CARDS, SUITS, Array
from vision.reading import Detection, Doubt, Reading, Request

LIKELY = 1 / 3  # the least chance at which a card is named as a guess. A V, which may be either of two, is named
FACE = 0.35  # the least heat at which a face is taken for a card's
HOTTEST = 0.75  # more heat than this says only how squarely an index sits in the finder's cell
INDICES_A_FACE = 5  # a face is usually about this many indices tall


@dataclass(frozen=True)
class Corner:
    """An index as judged among the others."""

    index: Index
    chances: Array  # of each of CARDS, if it is an index
    ends: list[int]  # which other corners are surely of the same card
    face: Spot | None
    clues: Clues

    @property
    def presence(self) -> float:
        return calibration.chance("is an index", self.clues)

    @property
    def overruled(self) -> bool:
        """Whether it plainly reads as another card than its supposed other end, which may be a neighbour in a fan."""
        return self.index.plain and self.index.is_index > 0.5 and self.clues["own"] < logit(1 - SURE)

    @property
    def right(self) -> float:
        """The chance that it is an index, and of the card that it seems to be."""
        return self.presence * calibration.chance("is that card", self.clues)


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
        and 0.08 < index.size / face.size < 0.9
    )


def _amid(face: Spot, spot: Spot) -> bool:
    across, down = np.abs(offset(face, spot)) / face.size
    return bool(across < 0.33 and down < 0.45 and (across < 0.2 or down < 0.22) and spot.size < face.size)


def _opposite(a: Spot, b: Spot) -> bool:
    """Whether two indices could be the two ends of one card."""
    across, down = offset(a, b)
    return bool(
        np.cos(a.turn - b.turn) < -0.9
        and 0.5 * a.size < down < 7 * a.size
        and abs(across) < 1.3 * down
        and 0.6 < a.size / b.size < 1.6
    )


def twins(a: Spot, b: Spot, faces: list[Spot]) -> bool:
    """Whether two indices are surely of one card: they mirror each other about the middle of a face."""
    return _opposite(a, b) and any(
        np.hypot((a.x + b.x) / 2 - f.x, (a.y + b.y) / 2 - f.y) < 0.06 * f.size and on_face(f, a) and on_face(f, b)
        for f in faces
    )


def _pooled(each: list[Array]) -> Array:
    """The ends of one card have one value. Neither can overrule the other outright, since twins may be mistaken."""
    product = np.prod([np.append(one, max(0, 1 - one.sum())) + 0.003 * (len(each) > 1) for one in each], 0)
    return product[:-1] / product.sum()


def _other_ends(read: list[Index], opposites: list[list[int]], own: list[Array], faces: list[Spot]) -> list[list[int]]:
    """For each index, its twins. In a fan a neighbour may lie as a twin would, but one that reads alike comes first."""
    each = [[m for m in others if twins(read[n].spot, read[m].spot, faces)] for n, others in enumerate(opposites)]
    alike = [[m for m in ends if own[n] @ own[m] > SURE] for n, ends in enumerate(each)]
    return [alike[n] or [m for m in ends if not alike[m]] for n, ends in enumerate(each)]


def corners(read: list[Index], faces: list[Spot], v: str | None, taught: Taught | None = None) -> list[Corner]:
    own = [lettering.card_chances(index.signs, index.suits, v) for index in lettering.right_way_round(read)]
    if taught is not None:
        revised = [taught.revise_index(index, chances) for index, chances in zip(read, own, strict=True)]
        own, known = [chances for chances, _ in revised], [known for _, known in revised]
    else:
        known = [0.0] * len(read)
    seen = np.maximum([index.is_index for index in read], known)
    sizes, weights = np.array([i.spot.size for i in read]), seen * [i.spot.heat for i in read]
    # A face with a plain index on it is taken, so what else lies in its middle is pips or a picture.
    claims = [(f, f.heat * weights * [on_face(f, i.spot) and not _amid(f, i.spot) for i in read]) for f in faces]
    opposites = [[m for m, other in enumerate(read) if _opposite(index.spot, other.spot)] for index in read]
    judged = []
    for n, ends in enumerate(_other_ends(read, opposites, own, faces)):
        index, spot, others = read[n], read[n].spot, opposites[n]
        chances = _pooled([own[n], *(own[m] for m in ends if seen[m] > 0.5)])
        face = max((face for face in faces if on_face(face, spot)), key=lambda face: face.heat, default=None)
        clues = {
            "heat": logit(min(spot.heat, HOTTEST)),
            "index": logit(seen[n]),
            "on a face": face.heat if face else 0,
            "seconded": max((seen[m] * own[m][chances.argmax()] for m in others), default=0),
            "odd size": calibration.oddness(spot.size, np.delete(sizes, n), np.delete(weights, n)),
            "amid a card": max(
                (np.delete(each, n).max(initial=0) for one, each in claims if _amid(one, spot)), default=0
            ),
            "best": logit(chances.max()),
            "own": logit(own[n][chances.argmax()]),
            "small": max(0, np.log(32 / spot.size)),
        }
        judged.append(Corner(index, chances, ends, face, clues))
    return judged


def bare_faces(faces: list[Spot], detections: list[Detection]) -> list[tuple[Spot, Clues]]:
    """The faces on which no index counts, with the clues to whether each is a card that would be missed."""
    spots = [Spot(one.x, one.y, one.size, one.turn, one.presence) for one in detections if one.presence > 0.5]
    read = [face for face in faces if any(on_face(face, spot) for spot in spots)]
    sizes, weights = np.array([face.size for face in read]), np.array([face.heat for face in read])
    return [
        (
            face,
            {
                "heat": logit(face.heat),
                "odd size": calibration.oddness(face.size, sizes, weights),
                "amid a card": max((one.heat for one in read if _amid(one, face)), default=0),
            },
        )
        for face in faces
        if face not in read
    ]


def unread_faces(
    image: Array, faces: list[Spot], detections: list[Detection], wanted: Callable[[Spot], bool] = lambda face: True
) -> list[tuple[Spot, Clues]]:
    """The bare faces, with the inspector's word on each."""
    bare = bare_faces(faces, detections)
    return [(face, clues | {"inspected": inspector.odds(image, face, "face")}) for face, clues in bare if wanted(face)]


def _place(face: Spot) -> tuple[float, float, float]:
    return face.x, face.y, face.size


def loose_ends(judged: list[Corner]) -> dict[int, Clues]:
    """The corners that are no card's best witness, with the clues to whether each hides a card that is not named."""
    rights, surest = [corner.right for corner in judged], np.zeros(len(CARDS))
    for corner, right in zip(judged, rights, strict=True):
        surest[corner.chances.argmax()] = max(surest[corner.chances.argmax()], right * (right >= LIKELY))
    return {
        n: corner.clues
        | {
            "presence": logit(corner.presence),
            "named": corner.chances @ surest * (not corner.overruled),
            "other end": max((rights[end] for end in corner.ends), default=0),
        }
        for n, (corner, right) in enumerate(zip(judged, rights, strict=True))
        if right < SURE and (right < LIKELY or right < surest[corner.chances.argmax()])
    }


def detect(judged: list[Corner]) -> list[Detection]:
    """The corners that name a card, and those that may hide another. The presence of such a one is that risk."""
    detections, loose = [], loose_ends(judged)
    for n, corner in enumerate(judged):
        spot, best, right = corner.index.spot, int(corner.chances.argmax()), corner.right
        presence = calibration.chance("hides a card", loose[n]) if n in loose else corner.presence
        value = CARDS[best] if corner.chances[best] > 0.1 else ""
        doubt = (
            None if right >= SURE else Doubt.MAYBE_PIECE if presence < 0.5 else Doubt.UNCLEAR if value else Doubt.UNREAD
        )
        face = _place(corner.face) if corner.face and corner.face.heat > FACE else None
        crop, other = corner.index.patch, CARDS[np.argsort(corner.chances)[-2]] if value and doubt else ""
        detections.append(
            Detection(value, spot.x, spot.y, spot.size, right, doubt, spot.turn, crop, presence, face=face, other=other)
        )
    return detections


def _beside_its_face(image: Array, index: Index, faces: list[Spot]) -> Index:
    """A 1 is an ace only on a face that is seen to bear no picture."""
    if not lettering.may_be_one(index.signs):
        return index
    pictures = [pictured(image, face) for face in faces if on_face(face, index.spot)]
    return index if pictures and not any(pictures) else replace(index, signs=lettering.one_or_jack(index.signs))


def whole(image: Array, face: Spot, taught: Taught | None, indexed: bool) -> Detection:
    """A card as read by its pips, or by a taught picture of its face. An `indexed` court may bear a single pip."""
    by_pips = (pips.read(image, face) if isinstance(face, Oblong) and not indexed else None) or ""
    suit = by_pips if by_pips in SUITS else ""
    name, sure = (taught or Taught()).name_face(image, face, by_pips if by_pips in CARDS else None)
    if suit and not (name[:1] in ("J", "Q", "K") and name.endswith(suit)):
        name, sure = name * sure, False
    confidence, doubt = (1.0, None) if sure else (0.5, Doubt.UNCLEAR) if name else (0.0, Doubt.UNREAD)
    size, crop = face.size / INDICES_A_FACE, face_patch(image, face)
    presence = 1.0 if sure or isinstance(face, Oblong) else face.heat
    return Detection(
        name, face.x, face.y, size, confidence, doubt, face.turn, crop, presence, face=_place(face), suit=suit
    )


def _upon(face: Spot, thing: Spot | Detection) -> bool:
    across, down = np.abs(offset(face, Spot(thing.x, thing.y, 0, 0, 0)))
    return bool(across < (face.width if isinstance(face, Oblong) else 0.6 * face.size) / 2 and down < face.size / 2)


def judge(
    image: Array,
    read: list[Index],
    faces: list[Spot],
    v: str | None,
    taught: Taught | None,
    wanted: Callable[[Spot], bool] = lambda face: True,
    outlines: Callable[[], list[Oblong]] = list,
) -> list[Detection]:
    """Every index, so perhaps several for a card, and each `wanted` face that will not read, however unlikely.

    An index that was given speaks for its card and its face, but is not reported again.
    Where no index is sure the deck may have none, so cards are also sought by their `outlines`.
    """
    every = detect(corners([_beside_its_face(image, index, faces) for index in read], faces, v, taught))
    given = [replace(one, presence=1) for one, index in zip(every, read, strict=True) if index.given]
    detections = [one for one, index in zip(every, read, strict=True) if not index.given]
    sure = given + [one for one in detections if one.doubt is None]
    outlined = [] if sure else outlines()
    found = [face for face, _ in bare_faces(faces, sure) if taught is not None and face.heat > FACE]
    taken: list[Spot] = []
    for face in (*outlined, *found):
        if not wanted(face) or (face not in outlined and any(_upon(other, face) for other in (*taken, *outlined))):
            continue
        likely = [one for one, index in zip(every, read, strict=True) if one.presence > 0.5 or index.is_index > SURE]
        indexed = any(_upon(face, one) for one in likely)
        card = whole(image, face, taught, indexed)
        if not card.doubt or (not indexed and (card.value or face in outlined)):  # one card is one card
            detections = [one for one in detections if one.whole or not (one.doubt and _upon(face, one))] + [card]
            taken.append(face)
    covered = [one for one in outlined if one.under and not wanted(one)]
    # What is of a card's size and lies off its middle is a card beneath it.
    faces = [
        face
        for face in faces
        if not any(
            _upon(one, face) and (face.size < 0.7 * one.size or same(one, face, 0.25)) for one in (*taken, *covered)
        )
    ]
    for face, clues in unread_faces(image, faces, given + detections, wanted):
        presence = calibration.chance("is an unread card", clues)
        doubt = Doubt.UNREAD if presence > 0.5 else Doubt.MAYBE_PIECE
        size, crop = face.size / INDICES_A_FACE, face_patch(image, face)
        detections.append(Detection("", face.x, face.y, size, 0.0, doubt, face.turn, crop, presence, face=_place(face)))
    return detections


def worth_a_word(detections: list[Detection]) -> list[Detection]:
    return [one for one in detections if one.presence > 1 - SURE]


def summarise(detections: list[Detection]) -> Reading:
    """Each card once, from left to right."""
    named = [one for one in detections if one.value and one.confidence >= LIKELY]
    values = tuple(dict.fromkeys(one.value for one in sorted(named, key=lambda one: one.x)))
    doubt = max((one for one in detections if one.doubt), key=lambda one: one.presence, default=None)
    return Reading(Request("cards"), values, doubt.doubt if doubt else None, tuple(detections))


def chance_right(detections: list[Detection]) -> float:
    """That every card named is there, and that no other is."""
    named: dict[object, Detection] = {}
    for one in sorted(detections, key=lambda one: one.confidence):
        if one.value and one.confidence >= LIKELY:
            named[one.value] = one
    risks = [one.presence for one in detections if one.doubt and named.get(one.value) is not one]
    return float(np.prod([one.confidence for one in named.values()]) * np.prod(1 - np.array(risks)))


def read_cards(image: Array, taught: Taught | None = None, v: str | None = None) -> Reading:
    spots, faces = indices.search(image)
    read = indices.read(image, spots)
    v = v or lettering.settle_v(read, taught.v_means() if taught else None)
    outlined = cache(lambda: heaps.in_a_still(image))
    detections = judge(image, read, faces, v, taught, outlines=outlined)
    reading = summarise(worth_a_word(detections))
    bare = reading.sure and all(one.whole for one in reading.detections)
    if bare and outlined() and heaps.hide_more(image, outlined()):
        return replace(reading, doubt=Doubt.MAYBE_PIECE)
    return replace(reading, doubt=Doubt.UNCLEAR) if reading.sure and chance_right(detections) < SURE else reading
