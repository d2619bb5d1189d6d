"""Frames in, one reading a throw or a card out."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from vision import crops
from vision.detect.reader import Reader
from vision.labels import Array
from vision.reading import Detection, Reading, Request, WatchState
from vision.track.cards import INDEX_SHIVER, SHORT, LaidCards
from vision.track.throws import Throws
from vision.track.tracker import Tracker
from vision.watch.changes import Changes
from vision.watch.follower import Follower
from vision.watch.pictures import History, Picture
from vision.watch.scouts import CardScout, DiceScout

# The most seconds between the frames that are used: while a piece is undecided, while anything stirs, and otherwise.
BRISK, USUAL, IDLE = 0.07, 0.105, 0.14
LIGHTS_ON = 0.2  # the rise in log brightness that tells a lamp being lit from a die on black felt


class _Scene:
    """What is known of the table since one frame, in which nothing was thrown."""

    def __init__(self, picture: Picture, request: Request, reader: Reader) -> None:
        cards = request.kind == "cards"
        self._tracker = tracker = Tracker(INDEX_SHIVER) if cards else Tracker()
        self.history, self.changes = History(), Changes(picture)
        self.follower = Follower(tracker, self.history, self.changes, loose=not cards)
        self.scout = (CardScout if cards else DiceScout)(reader, request.kind, tracker, self.follower, self.history)
        self.decider = LaidCards(tracker, request) if cards else Throws(tracker, request)
        self.history.add(picture)
        self.scout.take_stock()

    @property
    def step(self) -> float:
        if any(track.in_sight and not track.counted and track.rest < 1 for track in self._tracker.tracks):
            return BRISK
        return IDLE if self.changes.idle else USUAL

    def feed(self, picture: Picture) -> list[Reading]:
        self.changes.feed(picture)
        self.history.add(picture)
        self.follower.follow()
        self.scout.look(self.changes)
        if self.decider.short(picture.t):
            self.scout.look_again(self.changes)
        return self._decided(picture.t, partial(self.scout.rolling, self.changes))

    @property
    def taken(self) -> tuple[Detection, ...]:
        dx, dy = self.history.pictures[-1].origin.tolist()
        lying = (one for one in self._tracker.tracks if one.counted and one.in_sight and not one.arrival.old)
        return tuple(replace(one.detection, x=one.x + dx, y=one.y + dy) for one in lying)

    def finish(self) -> list[Reading]:
        later = self.history.pictures[-1].t + SHORT
        self._tracker.forget(track for track in self._tracker.tracks if not (track.counted or track.free))
        self._tracker.follow(later, {})
        return self._decided(later, bool)

    def _decided(self, t: float, rolling: Callable[[], bool]) -> list[Reading]:
        return [_pictured(reading, self.history.pictures[-1]) for reading in self.decider.decide(t, rolling)]


class Watcher:
    """Whatever lies in the first frame, or in the first after darkness, was not thrown and is not counted."""

    def __init__(self, request: Request, reader: Reader) -> None:
        self._request, self._reader, self.state = request, reader, WatchState.READY
        self._scene: _Scene | None = None
        self._read = self._moved = self._offered = -math.inf

    def expect(self, request: Request) -> None:
        if self._scene and (request.kind == "cards") == (self._request.kind == "cards"):
            self._scene.scout.kind = request.kind
            self._scene.decider.expect(request)
        else:
            self._scene = None
        self._request = request

    def feed(self, frame: Array, t: float) -> list[Reading]:
        """The readings that this frame decides, in the order in which their pieces came."""
        last = self._scene.history.pictures[-1] if self._scene else None
        step, self._offered = t - self._offered, t
        if self._scene and last and 0 <= t - last.t <= self._scene.step - step:
            return []  # the next frame will do
        picture, readings = Picture(frame, t), []
        if self._scene and last and _continues(picture, last):
            readings = self._scene.feed(picture)
        else:
            self._scene = _Scene(picture, self._request, self._reader)
        self._read = t if readings else self._read
        self._moved = t if self._scene.changes.moving.any() else self._moved
        states = {
            WatchState.DARK: picture.dark,
            WatchState.READ: 0 <= t - self._read < 1,
            WatchState.MOVING: 0 <= t - self._moved < 0.2,
            WatchState.CLUTTERED: self._scene.decider.cluttered,
        }
        self.state = next((state for state, holds in states.items() if holds), WatchState.READY)
        return readings

    @property
    def taken(self) -> tuple[Detection, ...]:
        """The counted pieces that are in sight, at their places in the last frame."""
        return self._scene.taken if self._scene else ()

    def finish(self) -> list[Reading]:
        """The film has ended: what was still awaited will not come."""
        return self._scene.finish() if self._scene else []


def _continues(picture: Picture, last: Picture) -> bool:
    lit = last.dark and not picture.dark and (picture.light - last.light).mean() > LIGHTS_ON
    return picture.t > last.t and picture.frame.shape == last.frame.shape and not lit


def _pictured(reading: Reading, picture: Picture) -> Reading:
    """With its places in the frame, and a picture of what was read, at most 360 pixels long."""
    dx, dy = picture.origin.tolist()
    found = tuple(replace(one, x=one.x + dx, y=one.y + dy) for one in reading.detections)
    reach = max(one.size for one in found) * (2.5 if reading.request.kind == "cards" else 1)
    xs, ys = [one.x for one in found], [one.y for one in found]
    part = picture.frame[
        max(0, int(min(ys) - reach)) : int(max(ys) + reach), max(0, int(min(xs) - reach)) : int(max(xs) + reach)
    ]
    part = part if part.size else picture.frame
    return replace(reading, detections=found, picture=crops.shrink(part, min(1, 360 / max(part.shape))))
