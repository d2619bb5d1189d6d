"""Cards that lie together are one hand, and hands that lie apart are several."""

from cmath import rect
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from vision.reading import Detection, Reading, Request

APART = 1.4  # card lengths between the middles of two cards, at which they are no longer of one hand
INDICES_A_CARD, TO_THE_MIDDLE = 5, 0.28 + 0.38j  # for a card whose face was not found: across and down, in lengths


def joined(readings: Sequence[Reading], request: Request) -> Reading:
    read = [reading for reading in readings if reading.values] or readings
    return Reading(
        request,
        tuple(dict.fromkeys([*request.holding, *(value for reading in read for value in reading.values)])),
        next((reading.doubt for reading in read if reading.doubt), None),
        tuple(found for reading in read for found in reading.detections),
        picture=read[-1].picture,
    )


def place(found: Detection) -> tuple[complex, float]:
    """The middle and the length of the card that bears an index."""
    if found.face:
        return complex(*found.face[:2]), found.face[2]
    length = INDICES_A_CARD * found.size
    return complex(found.x, found.y) + length * TO_THE_MIDDLE * rect(1, found.turn), length


def _gap(one: Detection, other: Detection) -> float:
    (here, length), (there, other_length) = place(one), place(other)
    return abs(here - there) / max(length, other_length, 1)


def apart(reading: Reading, holding: tuple[str, ...]) -> list[Reading]:
    """Its hands, in the order in which they were laid. A card that lies alone goes with the nearest."""
    loose = [found for found in reading.detections if found.value not in holding]
    if not set(reading.values) <= {*holding, *(found.value for found in loose)}:
        return [reading]
    hands = [[found] for found in loose]
    for one, other in sorted(combinations(loose, 2), key=lambda pair: _gap(*pair)):
        first, second = sorted(next(n for n, hand in enumerate(hands) if found in hand) for found in (one, other))
        if first != second and (_gap(one, other) < APART or min(len(hands[first]), len(hands[second])) == 1):
            hands[first] += hands.pop(second)
    if len(hands) < 2:
        return [reading]
    return [
        replace(
            reading,
            values=tuple(dict.fromkeys(found.value for found in hand if found.value)),
            doubt=next((found.doubt for found in hand if found.doubt), None),
            detections=tuple(hand),
        )
        for hand in hands
    ]
