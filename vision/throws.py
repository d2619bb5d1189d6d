"""Keeps track of the dice on the table, so that only thrown ones count, and each throw once."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import crops
from vision.detect import dice, pointing
from vision.detect.dice import Die
from vision.detect.pointing import Sighting
from vision.detect.taught import Taught
from vision.labels import DIE_CROP, DIE_SPAN, SHAPES, Array
from vision.motion import FURNITURE, Motion
from vision.reading import Doubt, Reading, Request

NUDGE = 1.7  # in die widths: how far a die may slide and still be the one that lay there
STRAGGLER = 1.2  # seconds to wait for the rest of a throw
STEEPEST = np.radians(40)  # a top face tilted further is cocked, since a mount leans 30 degrees at most


@dataclass
class _Lying:
    die: Die
    fresh: bool = False  # thrown, and not yet counted
    nudged: bool = False  # at the last look
    absent: int = 0  # frames running in which its place has been bare


def _likeness(a: Sighting, b: Sighting) -> float:
    """How alike two dice look, allowing for a slight turn."""
    middle = (DIE_CROP - 1) / 2
    whole = crops.cut(a.crop, middle, middle, 0.33, (32, 32))[0]
    return max(
        float(
            cv2.matchTemplate(
                whole, crops.cut(b.crop, middle, middle, 0.33, (24, 24), turn)[0], cv2.TM_CCOEFF_NORMED
            ).max()
        )
        for turn in (0, 0.2, -0.2)
    )


class Throws:
    patience = FURNITURE

    def __init__(self, want: Request, taught: Taught | None = None) -> None:
        self._want, self._taught = want, taught
        self._lying: list[_Lying] = []
        self._buried: list[Die] = []
        self._span: float | None = None
        self._news = False
        self._spoilt: list[_Lying] = []

    @property
    def cluttered(self) -> bool:
        return len(self._lying) > 8 or any(one is bad for one in self._lying for bad in self._spoilt)

    def expect(self, want: Request) -> None:
        self._want, self._news, self._spoilt = want, False, []
        for one in self._lying:
            one.fresh = False

    def follow(self, motion: Motion) -> None:
        for one in self._lying:
            spot = one.die.sighting.spot
            if one.absent < 2:
                one.absent = one.absent + 1 if motion.vacated(spot.x, spot.y, spot.size) else 0

    def look(self, frame: Array, earlier: Array, motion: Motion, changes: Array | None) -> None:
        if changes is None:
            self._buried = []
            self._lying = [
                _Lying(self._read(one, frame)) for one in dice.sight_dice(frame, self._want.kind, self._taught)
            ]
            self._span = self._lying[0].die.detection.size if self._lying else self._span
            return
        kept, disturbed = [], []
        for one in self._lying:
            spot, one.nudged = one.die.sighting.spot, False
            changed = changes[motion.disc(spot.x, spot.y, spot.size * 0.5)].mean() > 0.04
            hidden = motion.hand_near(spot.x, spot.y, spot.size * 0.5 + 5 / motion.zoom)
            if hidden:
                motion.hold(spot.x, spot.y, spot.size * 0.7)
            if one.absent >= 2 and not (changed or hidden):  # thrown back into the very same place
                changes = changes | motion.disc(spot.x, spot.y, spot.size * 0.5)
            if one.absent < 2 and (hidden or not changed):
                kept.append(one)
            else:
                disturbed.append(one)
        self._lying = kept
        found = self._find(frame, motion, changes, expected=not disturbed) if changes.any() else []
        pairs = sorted(
            (
                (new.spot.distance(old.die.sighting.spot), i, j)
                for i, new in enumerate(found)
                for j, old in enumerate(disturbed)
                if old.absent < 2
            )
        )
        read = [self._read(sighting, frame) for sighting in found]
        arrivals, taken = dict(enumerate(read)), set()
        for distance, i, j in pairs:
            if i in arrivals and j not in taken and self._same(disturbed[j].die, read[i], distance):
                taken.add(j)
                self._lying.append(replace(disturbed[j], die=arrivals.pop(i), nudged=True, absent=0))
        buried = [
            die
            for die in self._buried
            if any(new.spot.distance(die.sighting.spot) < 0.2 * new.spot.size for new in found)
        ]
        self._bury([old.die for j, old in enumerate(disturbed) if j not in taken and old.absent < 2], motion)
        for i, die in arrivals.items():
            spot = die.sighting.spot
            if any(spot.distance(old.sighting.spot) < 0.2 * spot.size and old.mark == die.mark for old in buried):
                self._lying.append(_Lying(die))
                continue
            tipped = motion.moving_frames > 2 and any(
                i == k and j not in taken and distance < 0.9 * spot.size for distance, k, j in pairs
            )
            if motion.reached(changes, spot.x, spot.y, spot.size):
                die = _troubled(die, Doubt.HELD)
            self._lying.append(
                _Lying(self._confirmed(_troubled(die, Doubt.TIPPED) if tipped else die, earlier), fresh=True)
            )
            self._news = True
        motion.occupy([one.die.sighting.spot for one in self._lying])

    def _bury(self, missing: list[Die], motion: Motion) -> None:
        """A die that vanished without its place being seen bare may be under something. It is kept until that moves."""
        missing = [die for die in missing if motion.upset(die.detection.x, die.detection.y, die.detection.size) > 0.3]
        self._buried = missing + [
            die
            for die in self._buried[:20]
            if np.abs(motion.difference()[motion.disc(die.detection.x, die.detection.y, die.detection.size * 0.5)])
            .max(1)
            .mean()
            < 0.1
        ]

    def _find(self, frame: Array, motion: Motion, changes: Array, expected: bool) -> list[Sighting]:
        """Dice where the table has changed. When none of the usual size is there and one is `expected`, any size."""
        for span in (self._span, None) if self._span else (None,):
            left, top, part = motion.box(changes, span or max(cv2.boundingRect(changes)[2:]) / motion.zoom, frame)
            spots = [replace(spot, x=spot.x + left, y=spot.y + top) for spot in pointing.search(part, span)]
            spots += [
                blob for blob in motion.blobs(changes) if not any(blob.distance(s) < 0.4 * blob.size for s in spots)
            ]
            spots = [
                spot
                for spot in spots
                if changes[motion.disc(spot.x, spot.y, spot.size * 0.5)].mean() > 0.04
                and not motion.hand_near(spot.x, spot.y, spot.size * 0.5 + 5 / motion.zoom)
                and not any(spot.distance(one.die.sighting.spot) < 0.4 * one.die.detection.size for one in self._lying)
            ]
            found = pointing.sight(frame, pointing.centre(frame, spots), views=2)
            found = dice.separate(dice.vouched(found, self._want.kind, self._taught))
            if found:
                self._span = float(np.median([one.spot.size for one in found]))
            if found or not expected:
                return found
        return []

    def _read(self, sighting: Sighting, frame: Array) -> Die:
        die = dice.read_die(sighting, self._want.kind, frame.shape, self._taught, brisk=True)
        flat_topped = SHAPES[sighting.shapes.argmax()] in ("d6", "arch", "d8")
        return _troubled(die, Doubt.COCKED) if flat_topped and sighting.tilt > STEEPEST else die

    @staticmethod
    def _same(old: Die, new: Die, distance: float) -> bool:
        span = old.detection.size
        if distance > NUDGE * span or not 0.7 < new.detection.size / span < 1.4:
            return False
        if old.mark == new.mark:
            return distance < 0.8 * span or _likeness(old.sighting, new.sighting) > 0.6
        unsure = min(old.detection.confidence, new.detection.confidence) < dice.SURE
        return unsure and _likeness(old.sighting, new.sighting) > 0.75

    def _confirmed(self, die: Die, earlier: Array) -> Die:
        """A sure die must read the same in the frame before, at another turn."""
        if die.detection.doubt or die.taught:
            return die
        spot = die.sighting.spot
        crop = crops.cut(earlier, spot.x, spot.y, DIE_SPAN / spot.size, (DIE_CROP, DIE_CROP))[0]
        again = dice.mark_chances(replace(die.sighting, crop=crop), turns=(2,)) @ dice.meaning(self._want.kind)
        return die if again[:, die.chances.argmax()].max() > 0.5 else _troubled(die, Doubt.UNCLEAR)

    def verdict(self, still: float) -> Reading | None:
        want = self._want
        fresh = [one for one in self._lying if one.fresh]
        if not (self._news and fresh):
            return None
        right = [one for one in fresh if one.die.fit >= 0.3]
        firm = [one for one in right if _surely_a_die(one.die)]
        thrown = firm if len(firm) == want.count else right or fresh
        moved = [one for one in self._lying if one.nudged and not one.fresh and one.die.fit >= 0.3]
        note: Doubt | None = None
        if len(thrown) < want.count:
            if len(thrown) + len(moved) == want.count:
                thrown, note = thrown + moved, Doubt.UNMOVED
            elif still < STRAGGLER:
                return None
            else:
                note = Doubt.TOO_FEW
        elif len(thrown) > want.count > 0:
            note = Doubt.TOO_MANY
        thrown.sort(key=lambda one: one.die.detection.x)
        things = tuple(one.die.detection for one in thrown)
        doubt = next((thing.doubt for thing in things if thing.doubt), None)
        note = doubt if doubt and not right else note or doubt
        self._news = False
        self._spoilt = thrown if len(thrown) > want.count > 0 or doubt in (Doubt.COCKED, Doubt.CUT_OFF) else []
        for one in fresh:
            one.fresh = len(thrown) < want.count and not doubt  # the missing die may yet be thrown
        void = len(thrown) != want.count or not right or doubt in (Doubt.COCKED, Doubt.CUT_OFF)
        return Reading(want, tuple(thing.value for thing in things), note, things, void)


def _surely_a_die(die: Die) -> bool:
    """A doubtful thing may be passed over as a coin, but not when the finder is sure and it bears a clear value."""
    return die.sighting.is_die >= dice.DIE or (die.sighting.spot.heat > 0.6 and die.detection.confidence >= dice.SURE)


def _troubled(die: Die, doubt: Doubt) -> Die:
    return (
        die
        if die.detection.doubt not in (None, Doubt.UNCLEAR)
        else replace(die, detection=replace(die.detection, doubt=doubt))
    )
