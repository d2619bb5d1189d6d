"""Frames in, one reading a throw or a card out."""

from dataclasses import replace
from enum import Enum
from typing import Protocol

from vision import crops
from vision.detect.reader import Reader
from vision.labels import Array
from vision.laying import Laying
from vision.motion import SETTLE, Motion
from vision.reading import Reading, Request
from vision.throws import Throws


class WatchState(Enum):
    READY = "ready"
    MOVING = "moving"
    READ = "read"
    CLUTTERED = "clear the tray"
    DARK = "too dark"


class Tracker(Protocol):
    """Remembers what lies on the table."""

    patience: float  # seconds after which a motionless hand no longer holds up a look

    def expect(self, want: Request) -> None: ...

    def follow(self, motion: Motion) -> None:
        """Called for each frame until the table has settled."""

    def look(self, frame: Array, earlier: Array, motion: Motion, changes: Array | None) -> None:
        """Called when changes have settled. With None for `changes`, takes stock and counts nothing."""

    def verdict(self, still: float) -> Reading | None:
        """What is ready to report, after this many seconds of stillness."""

    @property
    def cluttered(self) -> bool: ...


class Watcher:
    """Whatever lies in the first frame, or in the first after darkness, was not thrown and is not counted."""

    def __init__(self, request: Request, reader: Reader) -> None:
        self._reader, self.state = reader, WatchState.READY
        self._start(request)

    def expect(self, request: Request) -> None:
        if (request.kind == "cards") != isinstance(self.tracker, Laying):
            self._start(request)
        else:
            self.tracker.expect(request)

    def _start(self, request: Request) -> None:
        self.tracker: Tracker = (Laying if request.kind == "cards" else Throws)(request, self._reader.taught)
        self._motion: Motion | None = None
        self._earlier: Array | None = None
        self._looked = self._read = -9.0
        self._hand_was_there = False

    def feed(self, frame: Array, t: float) -> list[Reading]:
        motion, earlier, self._earlier = self._motion, self._earlier, frame
        if motion is None or earlier is None or earlier.shape != frame.shape:
            self._take_stock(frame, t)
            return []
        was_dark, before = motion.dark, motion.now
        moved = motion.feed(frame, t)
        if was_dark and not motion.dark and (motion.now - before).mean() > 0.2:  # the lights, not a die on black felt
            self._take_stock(frame, t)
            return []
        if moved or t - motion.table_moved <= SETTLE:
            self.tracker.follow(motion)
        still = t - motion.table_moved
        if t - motion.moved > self.tracker.patience:
            motion.hand[:] = 0
        hand = bool(motion.hand.any() or motion.busy.any())
        reading = None
        if still >= SETTLE - 1e-6:
            if self._looked < motion.moved + SETTLE - 1e-6 or hand != self._hand_was_there or motion.busy.any():
                self._look(frame, earlier, motion, t, hand)
            reading = self.tracker.verdict(t - motion.moved)
        if reading is not None:
            self._read = t
            reading = replace(reading, picture=_picture(frame, reading))
        self.state = (
            WatchState.DARK
            if motion.dark
            else WatchState.READ
            if t - self._read < 1
            else WatchState.MOVING
            if still < SETTLE
            else WatchState.CLUTTERED
            if self.tracker.cluttered
            else WatchState.READY
        )
        return [reading] if reading else []

    def _look(self, frame: Array, earlier: Array, motion: Motion, t: float, hand: bool) -> None:
        if not hand and t - motion.moved < SETTLE - 1e-6:
            return  # what the hand let go of may not have stopped
        changes = motion.changes()
        if changes.any() or (self._hand_was_there and not hand):
            self.tracker.look(frame, earlier, motion, changes)
        if changes.any() or not hand:
            motion.accept()
        self._looked, self._hand_was_there = t, hand

    def _take_stock(self, frame: Array, t: float) -> None:
        self._motion = Motion(frame, t)
        self.tracker.look(frame, frame, self._motion, None)
        self.state = WatchState.DARK if self._motion.dark else WatchState.READY


def _picture(frame: Array, reading: Reading) -> Array:
    """What was read, with some table around it, at most 360 pixels long."""
    if reading.detections:
        reach = max(thing.size for thing in reading.detections) * (
            2.5 if isinstance(reading.detections[0].value, str) else 1
        )
        xs, ys = [thing.x for thing in reading.detections], [thing.y for thing in reading.detections]
        part = frame[
            max(0, int(min(ys) - reach)) : int(max(ys) + reach), max(0, int(min(xs) - reach)) : int(max(xs) + reach)
        ]
        frame = part if part.size else frame
    return crops.shrink(frame, min(1, 360 / max(frame.shape)))
