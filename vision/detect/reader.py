"""The reader as a table uses it: in steps, so that a watcher pays only for what it needs."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from vision.detect import cards, dice, heaps, indices, lettering, oblongs, pointing
from vision.detect.calibration import SURE
from vision.detect.finder import Spot
from vision.detect.pose import CameraPose
from vision.detect.taught import Taught
from vision.labels import Array
from vision.reading import Detection, Doubt

PASSING = 0.3  # what is less likely to be a piece is left for a later frame to show better
REMEMBERED = 40  # looks at dice, about which the players may yet answer
SIZES = 9  # outlines, of which the middling one is taken for the size of a card
Wanted = Callable[[Spot, bool], bool]  # of a spot, and of whether it is a face and no index


class Reader:
    """Holds what one table knows of its pieces. `span` is a die's width or an index's height, where that is known."""

    def __init__(
        self, taught: Taught | None = None, pose: CameraPose | None = None, v_means: str | None = None
    ) -> None:
        """`v_means` is "J" or "Q" where a setting says what a card marked V is. `pose` goes on learning from play."""
        self.taught, self.pose, self.v_means = taught, pose or CameraPose(), v_means
        self._v_in_deck: str | None = None
        self.indexed = False  # whether the last card that was sure had an index
        self._lone: deque[heaps.Deck] = deque(maxlen=SIZES)  # cards that lay alone, and had none
        self._lately: deque[dice.DieReading] = deque(maxlen=REMEMBERED)

    def find_dice(self, image: Array, span: float | None, bordered: bool = False) -> list[Spot]:
        """Likely dice in any part of a frame, by the finder alone. One that is `bordered` has table all round them."""
        return pointing.search(image, span, bordered=bordered)[: pointing.MOST_DICE + 1]

    def read_die(self, frame: Array, spot: Spot, kind: str) -> Detection | None:
        """One brisk look at a spot in a whole frame, for a caller that will look again. None if it is no die."""
        for sighting in pointing.sight(frame, pointing.centre(frame, [spot]), brisk=True):
            if dice.likelihood_at_best(sighting) < PASSING and not (self.taught and self.taught.knows(kind)):
                return None
            die = dice.read_die(sighting, kind, frame.shape, self.pose, self.taught, brisk=True)
            detection = dice.detection(die, frame.shape)
            if die.throw and detection.doubt in (None, Doubt.UNCLEAR) and self.pose.cocked(die.throw) > 1 - SURE:
                detection = replace(detection, doubt=Doubt.COCKED, crop=None)
            if die.throw and die.presence > SURE and detection.doubt is not Doubt.CUT_OFF:
                self.pose.learn(die.throw)
                self._lately.append(die)
            return detection if die.presence > PASSING else None
        return None

    def answer(self, seen: Detection, kind: str, value: int | None) -> None:
        """Learns the pose from what the players say that a die showed. None takes that back."""
        for die in reversed(self._lately):
            if die.throw and die.throw.place == seen.place:
                self.pose.answer(die.throw, dice.face_showing(die.sighting, kind, value) if value else None)
                return

    def survey(self, frame: Array) -> int:
        """Learns the camera's pose from the dice at rest in a whole frame, and says how many there are."""
        found = dice.sight_dice(frame)
        plain = [one for one in found if dice.likelihood(one, found) > SURE]
        for throw in filter(None, (dice.throw_of(one, frame.shape) for one in plain)):
            self.pose.learn(throw)
        return len(plain)

    def read_cards(
        self,
        image: Array,
        span: float | None,
        known: Sequence[Detection] = (),
        wanted: Wanted = lambda spot, is_face: True,
        thorough: bool = False,
    ) -> list[Detection]:
        """Every index in any part of a frame, so perhaps several for a card, and each face that will not read.

        `known` indices, placed as in `image`, are neither read nor reported, and their faces are not unread.
        Only the indices and faces that are `wanted` get a closer look. Cards are sought by their outlines if the look
        is `thorough` or the finder has seen a face. In a deck with no indices they are sought by their corners.
        """
        heaped = heaps.find(image, self._deck) if self.by_faces else []
        heaped = [card for card in heaped if not wanted(card, True) or heaps.face_up(image, card)]
        brisk = self.by_faces and not thorough
        if brisk and not any(wanted(card, True) for card in heaped):
            return []
        spots, faces = indices.search(image, span)
        spots, sought = [spot for spot in spots if wanted(spot, False)], [face for face in faces if wanted(face, True)]
        if not (spots or sought or thorough or heaped):
            return []
        read = indices.read(image, spots, known)
        self._v_in_deck = lettering.settle_v(read, self._v_in_deck)
        v = self.v_means or self._v_in_deck or (self.taught.v_means() if self.taught else None)
        if self.by_faces and all(one.doubt for one in cards.detect(cards.corners(read, faces, v))):
            read = []  # they are pips
        outlines = not brisk and (thorough or any(face.heat > cards.FACE for face in sought))
        lone = cache(lambda: oblongs.find(image) if outlines else [])
        judged = cards.judge(
            image, read, faces, v, self.taught, lambda face: wanted(face, True), lambda: heaps.merged(lone(), heaped)
        )
        judged = [one for one in judged if one.presence > PASSING]
        self.indexed = next((not one.whole for one in judged if not one.doubt), self.indexed)
        if self.indexed:
            self._lone.clear()
        elif any(one.whole for one in judged):
            self._lone.extend(filter(None, (heaps.measured(image, card) for card in lone() if wanted(card, True))))
        return judged

    @property
    def by_faces(self) -> bool:
        """Whether the deck in use has been seen to have no indices."""
        return bool(self._lone)

    @property
    def _deck(self) -> heaps.Deck:
        return sorted(self._lone, key=lambda deck: deck.length)[len(self._lone) // 2]
