"""Frames in, one reading a throw or a card out."""

import math
from dataclasses import replace

from vision import crops
from vision.detect.reader import Reader
from vision.labels import Array
from vision.reading import Detection, Reading, Request, WatchState
from vision.track.cards import LaidCards
from vision.track.evidence import Evidence
from vision.track.throws import Throws
from vision.track.tracker import Tracker, TrackState
from vision.watch.observer import Observer
from vision.watch.pictures import Snapshot
from vision.watch.targets import shifted_by


def tracker_for(request: Request) -> Tracker:
    return LaidCards(request) if request.kind == "cards" else Throws(request)


class Watcher:
    """Whatever lies in the first frame, or in the first after darkness, was not thrown and is not counted.

    `kept`, if it is given, gets all the evidence, with None wherever watching starts afresh.
    """

    def __init__(self, request: Request, reader: Reader, kept: list[Evidence | None] | None = None) -> None:
        self._reader, self._kept, self._tracker, self.state = reader, kept, tracker_for(request), WatchState.READY
        self._observer: Observer | None = None
        self._read = self._moved = self._offered = -math.inf

    def expect(self, request: Request) -> None:
        if self._observer and (request.kind == "cards") == (self._tracker.request.kind == "cards"):
            self._observer.expect(request)
            self._tracker.expect(request)
        else:
            self._observer, self._tracker = None, tracker_for(request)

    def feed(self, frame: Array, t: float) -> list[Reading]:
        """The readings that this frame decides, in the order in which their pieces came."""
        observer, step, self._offered = self._observer, t - self._offered, t
        if observer and 0 <= t - observer.history.now.t <= observer.step - step:
            return []  # the next frame will do
        picture, readings = Snapshot(frame, t), []
        if observer and observer.passes_over(picture):
            self.state = WatchState.DARK
            return []
        if observer and observer.continues_to(picture):
            readings = self._decided(observer.feed(picture), picture)
        else:
            self._tracker = tracker_for(self._tracker.request)
            self._observer = observer = Observer(picture, self._tracker.request, self._reader)
            if self._kept is not None:
                self._kept.append(None)
        self._read = t if readings else self._read
        self._moved = t if picture.moving.any() else self._moved
        states = {
            WatchState.DARK: picture.dark,
            WatchState.READ: 0 <= t - self._read < 1,
            WatchState.MOVING: 0 <= t - self._moved < 0.2,
            WatchState.CLUTTERED: self._tracker.cluttered,
        }
        self.state = next((state for state, holds in states.items() if holds), WatchState.READY)
        return readings

    @property
    def taken(self) -> tuple[Detection, ...]:
        """The counted pieces that are in sight, at their places in the last frame."""
        origin = self._observer.history.now.origin.tolist() if self._observer else (0, 0)
        traces = (track.trace for track in self._tracker.having(TrackState.COUNTED))
        return tuple(shifted_by(one.detection, *origin) for one in traces if one.in_sight and not one.entrance.old)

    def finish(self) -> list[Reading]:
        """The film has ended: what was still awaited will not come."""
        return self._decided(self._observer.finish(), self._observer.history.now) if self._observer else []

    def _decided(self, evidence: Evidence, picture: Snapshot) -> list[Reading]:
        if self._kept is not None:
            self._kept.append(evidence)
        return [_pictured(reading, picture) for reading in self._tracker.feed(evidence)]


def _pictured(reading: Reading, picture: Snapshot) -> Reading:
    """With its places in the frame, and a picture of what was read, at most 360 pixels long."""
    found = tuple(shifted_by(one, *picture.origin.tolist()) for one in reading.detections)
    reach = max(one.size for one in found) * (2.5 if reading.request.kind == "cards" else 1)
    xs, ys = [one.x for one in found], [one.y for one in found]
    part = picture.frame[
        max(0, int(min(ys) - reach)) : int(max(ys) + reach), max(0, int(min(xs) - reach)) : int(max(xs) + reach)
    ]
    part = part if part.size else picture.frame
    return replace(reading, detections=found, picture=crops.shrink(part, min(1, 360 / max(part.shape))))
